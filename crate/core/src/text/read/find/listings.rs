//! Finds the listings in a message: a commit message, a mail, a bug report or a comment.
//!
//! Words end a listing. A line that is neither words nor code stays in the listing if it is laid
//! out as part of it, so that a slip gets an error. Any other line that might be code gets a note.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::lines::Lines;
use crate::text::read::lexical::prose::{LineKind, is_sentence, names_value};
use crate::text::read::lexical::shape::{has_goto, is_fence, is_mesa_code};

pub struct Listings {
    pub ranges: Vec<Range<usize>>,
    /// The lines outside them that might be code, in order.
    pub doubtful: Vec<usize>,
}

struct Line<'a> {
    text: &'a str,
    indent: u32,
    kind: LineKind,
    starts_paragraph: bool,
    /// The least indent of the code in its paragraph, if that holds NIR.
    code_indent: Option<u32>,
    /// Its paragraph holds no NIR, and has a sentence at the same indent.
    is_among_sentences: bool,
}

/// `None` for a text that is no message about NIR. All of that is meant as code.
pub fn find(text: &Lines) -> Option<Listings> {
    let lines = classify(text);
    if !is_message(&lines) {
        return None;
    }
    // LLVM and SPIR-V number their values too, and messages quote them beside NIR.
    let has_printed_nir = lines.iter().any(Line::is_printed_nir);
    let is_wanted =
        |line: &Line| if has_printed_nir { line.is_printed_nir() } else { line.is_nir() };
    let mut listings = between_words(&lines);
    listings.retain(|listing| lines[listing.clone()].iter().any(is_wanted));
    let doubtful = doubtful_lines(&lines, &listings);
    Some(Listings { ranges: listings, doubtful })
}

fn classify(text: &Lines) -> Vec<Line<'_>> {
    let labels = Labels::of(text);
    let mut lines = Vec::new();
    for (index, line) in text.all().enumerate() {
        let kind = match LineKind::of(line) {
            LineKind::Words | LineKind::Other if labels.start(line) => LineKind::Statement,
            kind => kind,
        };
        lines.push(Line {
            text: line,
            indent: text.indent(index),
            kind,
            starts_paragraph: false,
            code_indent: None,
            is_among_sentences: false,
        });
    }
    for paragraph in lines.split_mut(|line| line.kind == LineKind::Blank || is_fence(line.text)) {
        describe_paragraph(paragraph);
    }
    lines
}

/// What tells the label `Head:` from the caption `Before:`.
struct Labels<'a> {
    has_typed_gotos: bool,
    /// Each with its colon.
    named_by_phis: FxHashSet<&'a str>,
}

impl<'a> Labels<'a> {
    fn of(text: &'a Lines) -> Self {
        // Mesa's own gotos name blocks that have headers.
        let has_typed_gotos = text.all().any(|line| has_goto(line) && !is_sentence(line))
            && !text.all().any(|line| line.starts_with("block b"));
        let mut named_by_phis = FxHashSet::default();
        for (_, sources) in text.all().filter_map(|line| line.split_once("= phi ")) {
            named_by_phis.extend(sources.split(' ').filter(|word| word.ends_with(':')));
        }
        Self { has_typed_gotos, named_by_phis }
    }

    /// Whether one of them starts the line.
    fn start(&self, line: &str) -> bool {
        let first_word = line.split(' ').next().unwrap_or_default();
        let may_be_label = first_word.ends_with(':') && !first_word.contains('/');
        may_be_label && (self.has_typed_gotos || self.named_by_phis.contains(first_word))
    }
}

fn describe_paragraph(lines: &mut [Line]) {
    let has_nir = lines.iter().any(Line::is_nir);
    let code_indent = lines.iter().filter(|line| line.kind.is_code()).map(|line| line.indent).min();
    let sentence = lines.iter().find(|line| line.kind == LineKind::Words && is_sentence(line.text));
    let sentence_indent = sentence.map(|line| line.indent);
    for (index, line) in lines.iter_mut().enumerate() {
        line.starts_paragraph = index == 0;
        line.code_indent = code_indent.filter(|_| has_nir);
        line.is_among_sentences = !has_nir && sentence_indent == Some(line.indent);
    }
}

/// The short form has `%1` too, so that alone counts only after an opening sentence.
fn is_message(lines: &[Line]) -> bool {
    let is_from_mesa = |line: &Line| line.is_printed_nir() && !line.text.starts_with('@');
    let first = lines.iter().find(|line| line.kind != LineKind::Blank);
    let opens_with_sentence = first.is_some_and(|line| line.kind == LineKind::Words);
    lines.iter().any(is_from_mesa) || (opens_with_sentence && lines.iter().any(Line::is_nir))
}

fn between_words(lines: &[Line]) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    // The indent of each line whose brace is still open.
    let mut open = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if line.ends_listing(open.first().copied()) {
            runs.push(start..index);
            start = index + 1;
            open.clear();
            continue;
        }
        if line.text.starts_with('}') {
            open.pop();
        }
        if line.text.ends_with('{') {
            open.push(line.indent);
        }
    }
    runs.push(start..lines.len());
    runs
}

fn doubtful_lines(lines: &[Line], listings: &[Range<usize>]) -> Vec<usize> {
    let mut is_listed = vec![false; lines.len()];
    for listing in listings {
        is_listed[listing.clone()].fill(true);
    }
    let nir_indent = lines.iter().filter(|line| line.is_nir()).map(|line| line.indent).min();
    let mut doubtful = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if !is_listed[index] && line.may_be_code(nir_indent.unwrap_or(0)) {
            doubtful.push(index);
        }
    }
    doubtful
}

impl Line<'_> {
    fn is_nir(&self) -> bool {
        self.kind == LineKind::Nir
    }

    /// NIR, in a form that no other language has.
    fn is_printed_nir(&self) -> bool {
        let text = self.text;
        self.is_nir() && (is_mesa_code(text) || text.contains("ssa_") || text.starts_with('@'))
    }

    /// Whether it touches NIR, and is indented as far.
    fn is_laid_out_as_code(&self) -> bool {
        self.code_indent.is_some_and(|code_indent| self.indent >= code_indent)
    }

    /// `brace_indent` is that of the outermost construct that is open.
    fn ends_listing(&self, brace_indent: Option<u32>) -> bool {
        // A listing may be cut off before its closing braces, so the layout has to agree.
        let is_within_braces =
            brace_indent.is_some_and(|indent| self.indent > indent || !self.starts_paragraph);
        match self.kind {
            _ if is_fence(self.text) => true,
            _ if is_within_braces => false,
            LineKind::Words => true,
            LineKind::Other => !self.is_laid_out_as_code(),
            LineKind::Statement => self.is_among_sentences && !self.text.contains(['{', '}']),
            LineKind::Blank | LineKind::Aside | LineKind::Nir => false,
        }
    }

    fn may_be_code(&self, nir_indent: u32) -> bool {
        match self.kind {
            LineKind::Nir | LineKind::Statement => true,
            LineKind::Other => self.code_indent.is_some() || names_value(self.text),
            LineKind::Words if names_value(self.text) && self.text.contains('=') => true,
            LineKind::Words if self.text.ends_with(':') => false,
            LineKind::Words => {
                self.is_laid_out_as_code() || (names_value(self.text) && self.indent >= nir_indent)
            }
            LineKind::Blank | LineKind::Aside => false,
        }
    }
}

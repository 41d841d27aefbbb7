//! The lines of a text, each without its decoration, and with wrapped instructions joined.

use std::ops::Range;

use super::decoration::{
    blank_pass_flags, code_in_backticks, log_prefix_at, normalize, without_bullet,
    without_log_prefix, without_quotes,
};
use crate::brackets::Brackets;
use crate::ir::{Module, Span};
use crate::text::read::lexical::prose::{LineKind, names_value};
use crate::text::read::lexical::shape::{SHADER, is_mesa_code};
use crate::text::read::lexical::{Cursor, ELLIPSES};

/// How many more lines a wrapped instruction may take.
const WRAPPED_LINES: usize = 8;

/// Line `n` of the text has the index `n - 1`.
pub struct Lines {
    text: String,
    lines: Vec<Line>,
}

struct Line {
    /// The bytes that are left, without the spaces around them.
    range: Range<usize>,
    /// How many characters came before them.
    indent: u32,
    /// If the next lines were joined to it, how many characters are its own.
    wraps_after: Option<u32>,
}

impl Lines {
    pub fn of(text: &str) -> Self {
        let mut text = normalize(text);
        blank_pass_flags(&mut text);
        let mut lines = Self { lines: split(&text), text };
        if !lines.has_header() {
            lines.join_wrapped();
        }
        lines
    }

    /// Whether a dump's header stands anywhere.
    pub fn has_header(&self) -> bool {
        self.text.contains(SHADER)
    }

    pub fn count(&self) -> usize {
        self.lines.len()
    }

    pub fn get(&self, index: usize) -> &str {
        &self.text[self.lines[index].range.clone()]
    }

    pub fn within(&self, range: &Range<usize>) -> impl Iterator<Item = &str> + use<'_> {
        range.clone().map(|index| self.get(index))
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.within(&(0..self.count()))
    }

    pub fn indent(&self, index: usize) -> u32 {
        self.lines[index].indent
    }

    pub fn cursor(&self, index: usize) -> Cursor<'_> {
        Cursor::new(self.get(index), index as u32 + 1, self.indent(index))
    }

    /// Mail and commit messages wrap long instructions.
    fn join_wrapped(&mut self) {
        for first in 0..self.count() {
            for next in (first + 1..self.count()).take(WRAPPED_LINES) {
                if !is_wrapped(self.get(first), self.get(next)) {
                    break;
                }
                self.join(first, next);
            }
        }
    }

    /// Blanks what lies between the two, and leaves the second empty.
    fn join(&mut self, first: usize, next: usize) {
        let length = self.get(first).chars().count() as u32;
        self.lines[first].wraps_after.get_or_insert(length);
        let gap = self.lines[first].range.end..self.lines[next].range.start;
        self.text.replace_range(gap.clone(), &" ".repeat(gap.len()));
        let end = self.lines[next].range.end;
        self.lines[first].range.end = end;
        self.lines[next].range.start = end;
    }

    /// A span lies on one line, so that of a wrapped instruction ends with its first.
    pub fn clip_wrapped_spans(&self, module: &mut Module) {
        for func in &mut module.functions {
            for inst in func.insts.values_mut() {
                self.clip(&mut inst.span);
            }
            for block in func.blocks.values_mut() {
                self.clip(&mut block.span);
                self.clip(&mut block.seam_span);
            }
        }
    }

    fn clip(&self, span: &mut Span) {
        let Span::Text { line, column, length } = span else { return };
        let Line { indent, wraps_after: Some(own_length), .. } = self.lines[*line as usize - 1]
        else {
            return;
        };
        let end = indent + 1 + own_length;
        if *column < end {
            *length = (*length).min(end - *column);
        } else {
            *column = indent + 1;
            *length = own_length;
        }
    }
}

fn split(text: &str) -> Vec<Line> {
    let raw: Vec<_> = text.split('\n').collect();
    let mut prefix = (0..raw.len()).find_map(|index| log_prefix_at(&raw, index)).unwrap_or("");
    // In a figure, a number before a line may be its label.
    let has_bullets = names_value(text);
    let mut lines = Vec::with_capacity(raw.len());
    let mut start = 0;
    for (index, &line) in raw.iter().enumerate() {
        let mut rest = match from_header_on(line) {
            Some(header) => {
                prefix = log_prefix_at(&raw, index).unwrap_or("");
                header
            }
            None => without_quotes(without_log_prefix(line, prefix).unwrap_or(line)),
        };
        if has_bullets {
            rest = without_bullet(rest);
        }
        let mut skipped = line.len() - rest.len();
        if let Some(code) = code_in_backticks(rest) {
            skipped += 1;
            rest = code;
        }
        lines.push(Line {
            range: start + skipped..start + skipped + rest.trim_end().len(),
            indent: line[..skipped].chars().count() as u32,
            wraps_after: None,
        });
        start += line.len() + 1;
    }
    lines
}

fn from_header_on(line: &str) -> Option<&str> {
    // `contains` is several times cheaper than `find`.
    if !line.contains(SHADER) {
        return None;
    }
    Some(&line[line.find(SHADER)?..])
}

/// Whether `tail` is the rest of the instruction that `head` starts.
fn is_wrapped(head: &str, tail: &str) -> bool {
    let is_instruction = (is_mesa_code(head) || head.starts_with('@')) && !head.contains("//");
    if !is_instruction || ELLIPSES.iter().any(|mark| head.ends_with(mark)) {
        return false;
    }
    let is_open = Brackets::ROUND.balance(head) > 0;
    let goes_on = tail.starts_with('(') || (head.ends_with([',', ':']) && head.contains(" = "));
    if !(is_open || goes_on) || tail.contains(" = ") || tail.starts_with(['@', '}', '/', '.']) {
        return false;
    }
    // An index such as `base=0` reads as an assignment, and `slots=1 high precision` as words.
    match LineKind::of(tail) {
        LineKind::Other => true,
        LineKind::Words => is_open || tail.contains('='),
        LineKind::Statement => is_open && tail.contains(['=', ')']) && !tail.ends_with('{'),
        LineKind::Blank | LineKind::Aside | LineKind::Nir => false,
    }
}

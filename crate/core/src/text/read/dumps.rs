//! Finds the dumps in a text.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::lines::{self, Line};
use super::prose::Kind;
use super::shape::{self, SHADER, is_fence, is_mesa_code};
use super::{Parsed, Read, listings, module, shaders};
use crate::error::Diagnostic;

pub struct Document {
    text: String,
    lines: Vec<Line>,
    /// Each shader's dumps, in order. Neither list is ever empty.
    pub shaders: Vec<Vec<Dump>>,
}

#[derive(Clone, Debug)]
pub struct Dump {
    /// The pass that printed it.
    pub pass: Option<String>,
    /// Its stage and name, for choosing among shaders.
    pub title: String,
    /// Counting from 0.
    pub lines: Range<usize>,
    /// About what was skipped just before and after it.
    notes: Vec<Diagnostic>,
}

impl Document {
    pub fn scan(text: &str) -> Read<Self> {
        let mut text = lines::normalize(text);
        lines::blank_pass_flags(&mut text);
        let mut lines = lines::split(&text);
        if !text.contains(SHADER) {
            lines::join_wrapped(&mut text, &mut lines);
        }
        let mut document = Self { lines, text, shaders: Vec::new() };
        let whole = document.whole_dumps();
        document.shaders = if whole.is_empty() {
            document.fragments().into_iter().map(|dump| vec![dump]).collect()
        } else {
            shaders::group(&document, document.dumps_with_code(whole))
        };
        if document.shaders.is_empty() {
            return Err(Diagnostic::new(
                1,
                1,
                "there is no IR here: paste a NIR dump, or pick an example",
            ));
        }
        Ok(document)
    }

    pub fn parse(&self, dump: &Dump) -> Read<Parsed> {
        let cursor = |index: usize| {
            Cursor::new(self.line(index), index as u32 + 1, self.lines[index].indent)
        };
        let mut parsed = module::read_module(dump.lines.clone().map(cursor).collect())?;
        parsed.notes.splice(..0, dump.notes.iter().cloned());
        Ok(parsed)
    }

    pub(super) fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn indent(&self, index: usize) -> u32 {
        self.lines[index].indent
    }

    pub(super) fn line(&self, index: usize) -> &str {
        &self.text[self.lines[index].range.clone()]
    }

    /// A dump starts at its header, or, lacking one, at a function that the last one already had.
    fn whole_dumps(&self) -> Vec<Range<usize>> {
        let (mut dumps, mut is_open) = (Vec::<Range<usize>>::new(), false);
        // Overloads share a name, but each is declared. The value is the bodies that may yet come.
        let (mut functions, mut has_header) = (FxHashMap::<&str, i32>::default(), false);
        for index in 0..self.lines.len() {
            let line = self.line(index);
            let function = shape::function_name(line);
            let start = match function {
                _ if line.starts_with(SHADER) => Some(index),
                Some(name) if !is_open || functions.get(name).is_some_and(|&left| left <= 0) => {
                    Some(self.declarations_before(index))
                }
                _ => None,
            };
            if let Some(start) = start {
                dumps.last_mut().into_iter().for_each(|last| last.end = last.end.min(start));
                dumps.push(start..self.lines.len());
                (functions, is_open, has_header) = (FxHashMap::default(), true, function.is_none());
            }
            let declared =
                line.strip_prefix("decl_function ").and_then(|rest| rest.split(' ').next());
            if let Some(name) = function.or(declared.filter(|_| has_header)) {
                *functions.entry(name).or_default() += if function.is_some() { -1 } else { 1 };
            }
            if let Some(last) = dumps.last_mut().filter(|_| is_open && is_fence(line)) {
                (last.end, is_open) = (index, false);
            }
        }
        dumps
    }

    fn declarations_before(&self, function: usize) -> usize {
        let belongs = |&index: &usize| {
            let line = self.line(index);
            line.is_empty()
                || line.starts_with("//")
                || shape::ELLIPSES.contains(&line)
                || shape::is_declaration(line)
        };
        (0..function).rev().take_while(belongs).last().unwrap_or(function)
    }

    /// Leaves out the dumps that are only a header, unless there are no others.
    fn dumps_with_code(&self, mut dumps: Vec<Range<usize>>) -> Vec<Dump> {
        let is_code = |index| {
            let line = self.line(index);
            shape::function_name(line).is_some() || is_mesa_code(line)
        };
        if dumps.iter().any(|lines| lines.clone().any(is_code)) {
            dumps.retain(|lines| lines.clone().any(is_code));
        }
        // A driver's log also holds the shader's source, whose statements are no news.
        let is_log = self.text.contains(SHADER);
        self.describe_all(&dumps, |index| {
            let line = self.line(index);
            line.starts_with(SHADER) || is_mesa_code(line) || (!is_log && Kind::of(line).is_code())
        })
    }

    /// The listings of a message; or what the Markdown fences hold; or else the whole text.
    fn fragments(&self) -> Vec<Dump> {
        if let Some(listings) = listings::find(self) {
            let is_doubtful = |index| listings.doubtful.binary_search(&index).is_ok();
            return self.describe_all(&listings.lines, is_doubtful);
        }
        let count = self.lines.len();
        let fences: Vec<_> = (0..count).filter(|&index| is_fence(self.line(index))).collect();
        let fenced = fences.chunks(2).map(|pair| pair[0] + 1..*pair.get(1).unwrap_or(&count));
        let mut fragments: Vec<_> = fenced.chain(fences.is_empty().then_some(0..count)).collect();
        fragments.retain(|lines| lines.clone().any(|index| !self.line(index).is_empty()));
        self.describe_all(&fragments, |index| Kind::of(self.line(index)).is_code())
    }

    /// Where a gap has lines that might be code, the dumps on both sides of it get a note.
    fn describe_all(
        &self,
        ranges: &[Range<usize>],
        is_doubtful: impl Fn(usize) -> bool,
    ) -> Vec<Dump> {
        let mut dumps: Vec<_> = ranges.iter().map(|lines| self.describe(lines.clone())).collect();
        for next in 0..=dumps.len() {
            let start = if next == 0 { 0 } else { ranges[next - 1].end };
            let end = ranges.get(next).map_or(self.lines.len(), |lines| lines.start);
            let doubtful: Vec<_> = (start..end).filter(|&index| is_doubtful(index)).collect();
            if let Some(note) = self.note_on_skipped(&doubtful) {
                for dump in &mut dumps[next.saturating_sub(1)..ranges.len().min(next + 1)] {
                    dump.notes.push(note.clone());
                }
            }
        }
        dumps
    }

    fn note_on_skipped(&self, doubtful: &[usize]) -> Option<Diagnostic> {
        let first = *doubtful.first()?;
        let last = *doubtful.last()?;
        let message = if doubtful.iter().all(|&index| self.line(index).starts_with(SHADER)) {
            "skipped this dump, which has no code".into()
        } else if first == last {
            "skipped this line, which does not read as part of a listing".into()
        } else {
            format!("skipped from here to line {}, which does not read as a listing", last + 1)
        };
        Some(Diagnostic::new(first as u32 + 1, self.indent(first) + 1, message))
    }

    fn describe(&self, lines: Range<usize>) -> Dump {
        let stage = self.header_value(&lines, SHADER).map(str::to_lowercase);
        let name = self.header_value(&lines, "name: ").map(|name| format!(" {name}"));
        let (stage, name) = (stage.as_deref().unwrap_or("code"), name.unwrap_or_default());
        let title = format!("{stage}{name} at line {}", lines.start + 1);
        let mut dump = Dump { pass: None, title, lines, notes: Vec::new() };
        let pass = self.passes_before(&dump).next().map(str::to_owned);
        dump.pass = pass;
        dump
    }

    /// The passes that are named between the dump before and this one, the latest first.
    pub(super) fn passes_before<'d>(
        &'d self,
        dump: &Dump,
    ) -> impl Iterator<Item = &'d str> + use<'d> {
        /// More lines than this that name no pass are a back end's assembly, or the dump before.
        const GAP: usize = 8;
        let above = (0..dump.lines.start).rev().map(|index| self.line(index));
        let mut gap = 0;
        let names = above.take_while(|line| *line != "}" && !line.starts_with(SHADER)).map_while(
            move |line| {
                let name = shape::pass_name(line);
                gap = if name.is_some() { 0 } else { gap + 1 };
                (gap <= GAP).then_some(name)
            },
        );
        names.flatten()
    }

    pub(super) fn header_value(&self, lines: &Range<usize>, key: &str) -> Option<&str> {
        let header = lines.clone().map(|index| self.line(index));
        header
            .take_while(|line| !line.starts_with("decl_") && !line.starts_with("impl "))
            .find_map(|line| line.strip_prefix(key))
    }
}

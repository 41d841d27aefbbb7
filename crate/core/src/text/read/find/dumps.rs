//! Finds the dumps in a text, and notes what is skipped between them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lines::Lines;
use super::listings;
use super::log::{Header, pass_above};
use crate::error::Diagnostic;
use crate::text::read::lexical::ELLIPSES;
use crate::text::read::lexical::prose::LineKind;
use crate::text::read::lexical::shape::{
    SHADER, function_name, is_declaration, is_fence, is_mesa_code,
};

#[derive(Clone, Debug)]
pub struct Dump {
    /// The pass that printed it.
    pub pass: Option<String>,
    /// Its stage and name, for choosing among shaders.
    pub title: String,
    /// Counting from 0.
    pub lines: Range<usize>,
    /// About what was skipped just before and after it.
    pub(in crate::text::read) notes: Vec<Diagnostic>,
}

/// The dumps that have a header or an `impl`. A header alone counts only if there are no others.
pub fn whole_dumps(lines: &Lines) -> Vec<Dump> {
    let mut ranges = whole_ranges(lines);
    if ranges.is_empty() {
        return Vec::new();
    }
    if ranges.iter().any(|range| has_code(lines, range)) {
        ranges.retain(|range| has_code(lines, range));
    }
    // A driver's log also holds the shader's source, so skipping its statements needs no note.
    let is_log = lines.has_header();
    describe_all(lines, &ranges, |index| {
        let line = lines.get(index);
        line.starts_with(SHADER) || is_mesa_code(line) || (!is_log && LineKind::of(line).is_code())
    })
}

/// The listings of a message; or what the Markdown fences hold; or else the whole text.
pub fn fragments(lines: &Lines) -> Vec<Dump> {
    if let Some(listings) = listings::find(lines) {
        let is_doubtful = |index| listings.doubtful.binary_search(&index).is_ok();
        return describe_all(lines, &listings.ranges, is_doubtful);
    }
    let mut ranges = fenced_ranges(lines);
    if ranges.is_empty() {
        ranges.push(0..lines.count());
    }
    ranges.retain(|range| !lines.within(range).all(str::is_empty));
    describe_all(lines, &ranges, |index| LineKind::of(lines.get(index)).is_code())
}

/// A dump starts at its header, or, lacking one, at a function that the last one already had.
/// It ends at a fence, or where the next starts.
fn whole_ranges(lines: &Lines) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut open: Option<OpenDump> = None;
    for (index, line) in lines.all().enumerate() {
        if line.starts_with(SHADER) {
            ranges.extend(open.map(|dump| dump.start..index));
            open = Some(OpenDump { start: index, has_header: true, ..OpenDump::default() });
        } else if let Some(name) = function_name(line)
            && open.as_ref().is_none_or(|dump| dump.has_had(name))
        {
            let start = declarations_before(lines, index);
            ranges.extend(open.map(|dump| dump.start..start));
            open = Some(OpenDump { start, ..OpenDump::default() });
        } else if is_fence(line) {
            ranges.extend(open.map(|dump| dump.start..index));
            open = None;
        }
        if let Some(dump) = &mut open {
            dump.count_functions(line);
        }
    }
    ranges.extend(open.map(|dump| dump.start..lines.count()));
    ranges
}

#[derive(Default)]
struct OpenDump<'a> {
    start: usize,
    has_header: bool,
    /// By name, the declarations less the bodies. Overloads share a name, but each is declared.
    bodies_to_come: FxHashMap<&'a str, i32>,
}

impl<'a> OpenDump<'a> {
    fn has_had(&self, function: &str) -> bool {
        self.bodies_to_come.get(function).is_some_and(|&count| count <= 0)
    }

    fn count_functions(&mut self, line: &'a str) {
        if let Some(name) = function_name(line) {
            *self.bodies_to_come.entry(name).or_default() -= 1;
        } else if self.has_header
            && let Some(declared) = line.strip_prefix("decl_function ")
        {
            let name = declared.split(' ').next().unwrap_or_default();
            *self.bodies_to_come.entry(name).or_default() += 1;
        }
    }
}

/// The first of the lines above a function that belong with it.
fn declarations_before(lines: &Lines, function: usize) -> usize {
    let mut start = function;
    while start > 0 && may_precede_function(lines.get(start - 1)) {
        start -= 1;
    }
    start
}

fn may_precede_function(line: &str) -> bool {
    line.is_empty() || line.starts_with("//") || ELLIPSES.contains(&line) || is_declaration(line)
}

fn has_code(lines: &Lines, range: &Range<usize>) -> bool {
    lines.within(range).any(|line| function_name(line).is_some() || is_mesa_code(line))
}

/// A fence that is never closed runs to the end.
fn fenced_ranges(lines: &Lines) -> Vec<Range<usize>> {
    let fences: Vec<_> = (0..lines.count()).filter(|&index| is_fence(lines.get(index))).collect();
    let mut ranges = Vec::new();
    for pair in fences.chunks(2) {
        let end = pair.get(1).copied().unwrap_or(lines.count());
        ranges.push(pair[0] + 1..end);
    }
    ranges
}

/// Where a gap has lines that might be code, the dumps on both sides of it get a note.
fn describe_all(
    lines: &Lines,
    ranges: &[Range<usize>],
    is_doubtful: impl Fn(usize) -> bool,
) -> Vec<Dump> {
    let mut dumps: Vec<_> = ranges.iter().map(|range| describe(lines, range)).collect();
    for next in 0..=ranges.len() {
        let start = if next == 0 { 0 } else { ranges[next - 1].end };
        let end = ranges.get(next).map_or(lines.count(), |range| range.start);
        let doubtful: Vec<_> = (start..end).filter(|&index| is_doubtful(index)).collect();
        let Some(note) = note_on_skipped(lines, &doubtful) else { continue };
        let neighbours = next.saturating_sub(1)..ranges.len().min(next + 1);
        for dump in &mut dumps[neighbours] {
            dump.notes.push(note.clone());
        }
    }
    dumps
}

fn describe(lines: &Lines, range: &Range<usize>) -> Dump {
    let header = Header::of(lines, range);
    let stage = header.stage.unwrap_or("code").to_lowercase();
    let line = range.start + 1;
    let title = match header.name {
        Some(name) => format!("{stage} {name} at line {line}"),
        None => format!("{stage} at line {line}"),
    };
    let pass = pass_above(lines, range.start).map(|(_, name)| name.to_owned());
    Dump { pass, title, lines: range.clone(), notes: Vec::new() }
}

fn note_on_skipped(lines: &Lines, doubtful: &[usize]) -> Option<Diagnostic> {
    let first = *doubtful.first()?;
    let last = *doubtful.last()?;
    let message = if doubtful.iter().all(|&index| lines.get(index).starts_with(SHADER)) {
        "skipped this dump, which has no code".into()
    } else if first == last {
        "skipped this line, which does not read as part of a listing".into()
    } else {
        format!("skipped from here to line {}, which does not read as a listing", last + 1)
    };
    Some(Diagnostic::new(first as u32 + 1, lines.indent(first) + 1, message))
}

//! What a log says about a dump: its header, and the names of the passes above it.

use std::ops::Range;

use super::lines::Lines;
use crate::text::read::lexical::shape::{SHADER, is_fence, pass_name};

/// More lines than this that name no pass are a back end's assembly, or the dump before.
const GAP: usize = 8;

/// The entries that tell one shader from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Header<'a> {
    /// Of the source, with its algorithm: `sha1: {0x1f, ...}`.
    pub hash: Option<&'a str>,
    pub stage: Option<&'a str>,
    pub name: Option<&'a str>,
    pub label: Option<&'a str>,
}

impl<'a> Header<'a> {
    pub fn of(lines: &'a Lines, dump: &Range<usize>) -> Self {
        Self {
            hash: header_value(lines, dump, "source_"),
            stage: header_value(lines, dump, SHADER),
            name: header_value(lines, dump, "name: "),
            label: header_value(lines, dump, "label: "),
        }
    }

    /// A driver that computes no hash prints zeros.
    pub fn has_hash(&self) -> bool {
        let Some((_, digits)) = self.hash.and_then(|hash| hash.split_once(':')) else {
            return false;
        };
        digits.contains(|c: char| c.is_ascii_hexdigit() && c != '0')
    }
}

/// Mesa has spelt its key in two ways.
pub fn workgroup_size<'a>(lines: &'a Lines, dump: &Range<usize>) -> Option<&'a str> {
    header_value(lines, dump, "workgroup-size: ").or(header_value(lines, dump, "workgroup_size: "))
}

/// The line that introduces a dump: a comment at its top, or else the last one above it.
pub fn caption<'a>(lines: &'a Lines, dump: &Range<usize>) -> &'a str {
    let has_text = |line: &&str| !line.is_empty() && !is_fence(line);
    if let Some(comment) = lines.within(dump).find(has_text).and_then(|top| top.strip_prefix("//"))
    {
        return comment.trim();
    }
    (0..dump.start).rev().map(|index| lines.get(index)).find(has_text).unwrap_or_default()
}

fn header_value<'a>(lines: &'a Lines, dump: &Range<usize>, key: &str) -> Option<&'a str> {
    for line in lines.within(dump) {
        if line.starts_with("decl_") || line.starts_with("impl ") {
            break;
        }
        if let Some(value) = line.strip_prefix(key) {
            return Some(value);
        }
    }
    None
}

/// The passes that are named between the dump before and the one that starts here, in order.
pub fn passes_before(lines: &Lines, mut start: usize) -> Vec<&str> {
    let mut passes = Vec::new();
    while let Some((index, name)) = pass_above(lines, start) {
        passes.push(name);
        start = index;
    }
    passes.reverse();
    passes
}

/// The nearest line that names a pass, and the name.
pub fn pass_above(lines: &Lines, start: usize) -> Option<(usize, &str)> {
    for index in (0..start).rev().take(GAP + 1) {
        let line = lines.get(index);
        if line == "}" || line.starts_with(SHADER) {
            break;
        }
        if let Some(name) = pass_name(line) {
            return Some((index, name));
        }
    }
    None
}

//! Whether a text stops short, as a log does when its driver crashes.
//!
//! Both tests count braces, but not the same ones. Sorting dumps goes by their layout, so a cut in
//! the middle of `source_sha1: {0x1f, ...}` does not count. Placing an error goes by every brace
//! of the last function, so a function on one line does.

use std::ops::Range;

use super::lines::Lines;
use crate::brackets::Brackets;

/// Whether the text ends inside a function of this dump.
pub fn is_cut_off(lines: &Lines, dump: &Range<usize>) -> bool {
    if dump.end != lines.count() {
        return false;
    }
    let opened = lines.within(dump).filter(|line| line.ends_with('{')).count();
    let closed = lines.within(dump).filter(|line| line.starts_with('}')).count();
    opened > closed
}

/// The line of the last function if it is never closed, or else the one after it.
pub fn unfinished_from(text: &str) -> Option<usize> {
    if text.trim_end().ends_with("\n}") {
        return None;
    }
    let (before, function) = text.split_at(text.rfind("impl ")?);
    let first_line = before.matches('\n').count() + 1;
    let mut still_open = 0;
    for (number, line) in (first_line..).zip(function.lines()) {
        still_open += Brackets::CURLY.balance(line);
        if still_open <= 0 && line.contains('}') {
            return Some(number + 1);
        }
    }
    Some(first_line)
}

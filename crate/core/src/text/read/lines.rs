//! Peels off what logs, mail and comments put before each line.

use std::ops::Range;

use super::prose::{Kind, names_value};
use super::shape::{ELLIPSES, SHADER, is_fence, is_mesa_code};

pub struct Line {
    /// The bytes that are left, without the spaces around them.
    pub range: Range<usize>,
    /// How many characters came before them.
    pub indent: u32,
}

/// One kind of line end and one kind of space, and no terminal colours.
pub fn normalize(text: &str) -> String {
    let mut plain = match text.contains('\r') {
        true => text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"),
        false => text.to_owned(),
    };
    if !plain.is_ascii() {
        plain = plain
            .replace(['\u{feff}', '\u{200b}'], "")
            .replace(|c: char| c != '\n' && !c.is_ascii() && c.is_whitespace(), " ");
    }
    if !plain.contains('\u{1b}') {
        return plain;
    }
    let mut pieces = plain.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default();
    let after_code = |piece| {
        str::split_once(piece, |c: char| c.is_ascii_alphabetic()).map_or(piece, |(_, rest)| rest)
    };
    [first].into_iter().chain(pieces.map(after_code)).collect()
}

/// For a language other than NIR: the text with mail quotes blanked, and all that is outside
/// Markdown fences, if it has any. Lines and columns stay as they were.
pub fn code_in(text: &str) -> String {
    let text = normalize(text);
    let mut is_inside = !text.lines().any(|line| is_fence(undecorated(line)));
    let mut code = String::with_capacity(text.len());
    for line in text.lines() {
        let rest = undecorated(line);
        is_inside ^= is_fence(rest);
        if is_inside && !is_fence(rest) {
            code.extend(std::iter::repeat_n(' ', line.len() - rest.len()));
            code.push_str(rest);
        }
        code.push('\n');
    }
    code
}

/// Line `n` of the text is at index `n - 1`.
pub fn split(text: &str) -> Vec<Line> {
    let raw: Vec<_> = text.split('\n').collect();
    let mut template = (0..raw.len()).find_map(|index| prefix_at(&raw, index)).unwrap_or_default();
    // In a figure, a number before a line may be its label.
    let has_lists = names_value(text);
    let mut end = 0;
    let peel = |(index, &line): (usize, &&str)| {
        // `contains` is several times cheaper than `find`.
        let own = line.contains(SHADER).then(|| line.find(SHADER)).flatten().map(|at| &line[at..]);
        if own.is_some() {
            template = prefix_at(&raw, index).unwrap_or_default();
        }
        let rest =
            own.unwrap_or_else(|| undecorated(without_prefix(line, template).unwrap_or(line)));
        let rest = if has_lists { without_bullet(rest) } else { rest };
        let (rest, length) = match quoted_code(rest) {
            Some(code) => (&rest[1..], code.len()),
            None => (rest, rest.len()),
        };
        let skipped = &line[..line.len() - rest.len()];
        let start = end + skipped.len();
        end += line.len() + 1;
        Line {
            range: start..start + rest[..length].trim_end().len(),
            indent: skipped.chars().count() as u32,
        }
    };
    raw.iter().enumerate().map(peel).collect()
}

/// Mail and commit messages wrap long instructions. This blanks what lies between their pieces.
pub fn join_wrapped(text: &mut String, lines: &mut [Line]) {
    const PIECES: usize = 8;
    for first in 0..lines.len() {
        for next in (first + 1..lines.len()).take(PIECES) {
            let (head, tail) = (lines[first].range.clone(), lines[next].range.clone());
            if !is_wrapped(&text[head.clone()], &text[tail.clone()]) {
                break;
            }
            text.replace_range(head.end..tail.start, &" ".repeat(tail.start - head.end));
            (lines[first].range.end, lines[next].range.start) = (tail.end, tail.end);
        }
    }
}

/// Whether `tail` is the rest of the instruction that `head` starts.
fn is_wrapped(head: &str, tail: &str) -> bool {
    let is_instruction = (is_mesa_code(head) || head.starts_with('@')) && !head.contains("//");
    if !is_instruction || ELLIPSES.iter().any(|mark| head.ends_with(mark)) {
        return false;
    }
    let is_open = head.matches('(').count() > head.matches(')').count();
    let goes_on = tail.starts_with('(') || (head.ends_with([',', ':']) && head.contains(" = "));
    if !(is_open || goes_on) || tail.contains(" = ") || tail.starts_with(['@', '}', '/', '.']) {
        return false;
    }
    // An index such as `base=0` reads as an assignment, and `slots=1 high precision` as words.
    match Kind::of(tail) {
        Kind::Other => true,
        Kind::Words => is_open || tail.contains('='),
        Kind::Statement => is_open && tail.contains(['=', ')']) && !tail.ends_with('{'),
        Kind::Blank | Kind::Aside | Kind::Nir => false,
    }
}

/// Any instruction may end in `(pass_flags: 0x1)`, which is a pass's scratch space.
pub fn blank_pass_flags(text: &mut String) {
    const MARK: &str = "(pass_flags: ";
    let starts: Vec<_> = text.match_indices(MARK).map(|(start, _)| start).collect();
    for start in starts {
        let number = &text[start + MARK.len()..];
        let after = number.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        if after.starts_with(')') {
            let end = text.len() - after.len() + 1;
            text.replace_range(start..end, &" ".repeat(end - start));
        }
    }
}

/// What stands before a line that is surely NIR, if the next line has the same.
fn prefix_at<'a>(lines: &[&'a str], index: usize) -> Option<&'a str> {
    let line = lines[index];
    let function = || line.find("impl ").filter(|_| line.trim_end().ends_with('{'));
    let in_body = || {
        let definition =
            line.find(" = ").and_then(|at| line[..at].find("vec").or(line[..at].find("32 ")));
        let at = line.find("block b").or(definition)?;
        let prefix = line[..at].trim_end();
        (prefix.is_empty() || (prefix.ends_with([':', ']']) && !prefix.contains("//")))
            .then_some(at)
    };
    let prefix = line[..line.find(SHADER).or_else(function).or_else(in_body)?].trim();
    // Quotes and stars are peeled off any line, and `*/` is no star.
    let prefix = if undecorated(prefix).is_empty() { "" } else { prefix };
    let next = lines[index + 1..].iter().take(4).find(|line| !line.trim().is_empty())?;
    without_prefix(next, prefix).map(|_| prefix)
}

/// Any run of digits matches any other, since prefixes hold times and process numbers.
fn without_prefix<'a>(line: &'a str, template: &str) -> Option<&'a str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (mut rest, mut template) = (line, template);
    while let Some(wanted) = template.chars().next() {
        rest = rest.trim_start();
        (rest, template) = match is_digit(wanted) {
            true => (
                rest.strip_prefix(is_digit)?.trim_start_matches(is_digit),
                template.trim_start_matches(is_digit),
            ),
            false => (rest.strip_prefix(wanted)?, &template[wanted.len_utf8()..]),
        };
        template = template.trim_start();
    }
    Some(rest)
}

/// Without the mark of an item in a list: `- `, `• `, `1. ` or `1) `. `+ ` would be a diff's.
fn without_bullet(line: &str) -> &str {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number.len() < line.len() { &['.', ')'] } else { &['-', '•'] };
    match after_number.strip_prefix(marks) {
        Some(item) if item.starts_with([' ', '\t']) => item.trim_start(),
        _ => line,
    }
}

/// What the backticks hold, in a line that is code in backticks, with at most a remark after it.
fn quoted_code(line: &str) -> Option<&str> {
    let (code, remark) = line.strip_prefix('`')?.split_once('`')?;
    let is_alone = !remark.contains(char::is_alphanumeric) && !code.is_empty();
    let has_remark = Kind::of(code) == Kind::Nir && !remark.contains(['`', '=', '@']);
    (is_alone || has_remark).then_some(code)
}

/// Without mail quotes, and the stars of a C comment.
fn undecorated(line: &str) -> &str {
    let rest = &line[line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count()..];
    match rest.strip_prefix('*') {
        _ if matches!(rest.trim_end(), "/*" | "/**" | "*/") => &rest[rest.len()..],
        Some(after) if after.is_empty() || after.starts_with([' ', '\t']) => after.trim_start(),
        _ => rest,
    }
}

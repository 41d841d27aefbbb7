//! What terminals, logs, mail, Markdown and comments put around code.

use crate::text::read::lexical::prose::LineKind;
use crate::text::read::lexical::shape::{SHADER, is_fence};

/// For a language other than NIR: the text with mail quotes blanked, and all that is outside
/// Markdown fences, if it has any. Lines and columns stay as they were.
pub fn code_in(text: &str) -> String {
    let text = normalize(text);
    let is_one_comment = text
        .trim()
        .strip_prefix("/*")
        .and_then(|rest| rest.find("*/").map(|end| end + 2 == rest.len()))
        == Some(true);
    let fences = fence_lines(&text, is_one_comment);
    let mut is_inside = !fences.contains(&true);
    // In a text that is no quote, a line may go on from the one before with `>` or `>=`.
    let filled_lines = || text.lines().map(str::trim_start).filter(|line| !line.is_empty());
    let quoted_count = filled_lines().filter(|line| line.starts_with('>')).count();
    let starts_quoted = filled_lines().next().is_some_and(|first| first.starts_with('>'));
    let is_quoted = starts_quoted || 2 * quoted_count >= filled_lines().count();
    let mut code = String::with_capacity(text.len());
    for (line, is_fence) in text.lines().zip(fences) {
        // Elsewhere a star may be code, as in `* p = 1`.
        let rest = if is_one_comment {
            without_quotes(line)
        } else if is_quoted {
            line.trim_start_matches([' ', '\t', '>'])
        } else {
            line
        };
        if is_fence {
            is_inside = !is_inside;
        } else if is_inside {
            code.push_str(&line[..line.len() - rest.len()].replace(['>', '/', '*'], " "));
            code.push_str(rest);
        }
        code.push('\n');
    }
    code
}

/// For each line, whether it opens or closes a fence. In a program's comment, `~~~` is an ornament.
fn fence_lines(text: &str, is_one_comment: bool) -> Vec<bool> {
    let mut fences = Vec::new();
    let mut is_in_comment = false;
    let last_closing = text.lines().enumerate().filter(|(_, line)| line.contains("*/")).last();
    for (index, line) in text.lines().enumerate() {
        // A comment that is never closed must not hide the end of its fence.
        let is_closed = last_closing.is_some_and(|(last, _)| index < last);
        let is_ornament = is_in_comment && is_closed && !is_one_comment;
        fences.push(!is_ornament && is_fence(without_quotes(line)));
        if line.contains("/*") || line.contains("*/") {
            is_in_comment = line.rfind("/*") > line.rfind("*/");
        }
    }
    fences
}

/// One kind of line end and one kind of space, and no terminal colours.
pub fn normalize(text: &str) -> String {
    let mut plain = text.to_owned();
    if plain.contains('\r') {
        plain = plain.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if !plain.is_ascii() {
        plain = plain.replace(['\u{feff}', '\u{200b}'], "");
        plain = plain.replace(|c: char| !c.is_ascii() && c.is_whitespace(), " ");
    }
    if plain.contains('\u{1b}') {
        plain = without_colours(&plain);
    }
    plain
}

/// A colour runs from `ESC [` to the next letter.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let at_letter = piece.split_once(|c: char| c.is_ascii_alphabetic());
        plain += at_letter.map_or(piece, |(_, after)| after);
    }
    plain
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

/// What a log puts before this line, if the line is surely NIR and the next has the same.
pub fn log_prefix_at<'a>(lines: &[&'a str], index: usize) -> Option<&'a str> {
    let line = lines[index];
    let mut prefix = line[..start_of_nir(line)?].trim();
    // Quotes and stars are peeled off any line, and `*/` is no star.
    if without_quotes(prefix).is_empty() {
        prefix = "";
    }
    let next = lines[index + 1..].iter().take(4).find(|line| !line.trim().is_empty())?;
    without_log_prefix(next, prefix).is_some().then_some(prefix)
}

fn start_of_nir(line: &str) -> Option<usize> {
    if let Some(header) = line.find(SHADER) {
        return Some(header);
    }
    if let Some(function) = line.find("impl ")
        && line.trim_end().ends_with('{')
    {
        return Some(function);
    }
    let start = line.find("block b").or_else(|| start_of_definition(line))?;
    let prefix = line[..start].trim_end();
    let is_from_log = prefix.ends_with([':', ']']) && !prefix.contains("//");
    (prefix.is_empty() || is_from_log).then_some(start)
}

fn start_of_definition(line: &str) -> Option<usize> {
    let (defined, _) = line.split_once(" = ")?;
    defined.find("vec").or(defined.find("32 "))
}

/// Any run of digits matches any other, since prefixes hold times and process numbers.
pub fn without_log_prefix<'a>(line: &'a str, mut prefix: &str) -> Option<&'a str> {
    let mut rest = line;
    while let Some(wanted) = prefix.chars().next() {
        rest = rest.trim_start();
        if is_digit(wanted) {
            rest = rest.strip_prefix(is_digit)?.trim_start_matches(is_digit);
            prefix = prefix.trim_start_matches(is_digit);
        } else {
            rest = rest.strip_prefix(wanted)?;
            prefix = &prefix[wanted.len_utf8()..];
        }
        prefix = prefix.trim_start();
    }
    Some(rest)
}

/// Without the indent, mail quotes, and the stars of a C comment.
pub fn without_quotes(line: &str) -> &str {
    let quotes = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count();
    let rest = &line[quotes..];
    if matches!(rest.trim_end(), "/*" | "/**" | "*/") {
        return "";
    }
    match rest.strip_prefix('*') {
        Some(after) if after.is_empty() || after.starts_with([' ', '\t']) => after.trim_start(),
        _ => rest,
    }
}

/// Without the mark of an item in a list: `- `, `• `, `1. ` or `1) `. `+ ` would be a diff's.
pub fn without_bullet(line: &str) -> &str {
    let after_number = line.trim_start_matches(is_digit);
    let marks = if after_number.len() < line.len() { ['.', ')'] } else { ['-', '•'] };
    match after_number.strip_prefix(marks) {
        Some(item) if item.starts_with([' ', '\t']) => item.trim_start(),
        _ => line,
    }
}

/// What the backticks hold, in a line that is code in backticks, with at most a remark after it.
pub fn code_in_backticks(line: &str) -> Option<&str> {
    let (code, remark) = line.strip_prefix('`')?.split_once('`')?;
    let is_alone = !remark.contains(char::is_alphanumeric) && !code.is_empty();
    let has_remark = LineKind::of(code) == LineKind::Nir && !remark.contains(['`', '=', '@']);
    (is_alone || has_remark).then_some(code)
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

//! Plurals, sizes, and the words for a name that is not known.

use std::fmt::Display;

/// `1 block`, `2 blocks`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// `line 3`, `lines 3 and 7`, `lines 3, 7, 8, 9 and 2 more`.
pub fn lines_in_words(lines: &[u32]) -> Option<String> {
    const NAMED: usize = 4;
    let named = if lines.len() > NAMED + 1 { &lines[..NAMED] } else { lines };
    let mut words: Vec<_> = named.iter().map(u32::to_string).collect();
    if named.len() < lines.len() {
        words.push(format!("{} more", lines.len() - NAMED));
    }
    let last = words.pop()?;
    if words.is_empty() {
        return Some(format!("line {last}"));
    }
    Some(format!("lines {} and {last}", words.join(", ")))
}

/// `12 B`, `3.4 kB`, `5.6 MB`.
pub fn size_in_words(bytes: usize) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// "there is no setting `stpe`; did you mean `step`?"
pub fn misspelt(kind: &str, word: &str, known: &[&str]) -> String {
    match closest(&word.to_lowercase(), known) {
        Some(meant) => format!("there is no {kind} `{word}`; did you mean `{meant}`?"),
        None => format!("there is no {kind} `{word}`; there are {}", known.join(", ")),
    }
}

/// The JSON reader's message without its line and column, which are often of a text that the
/// user never sees.
pub fn without_place(message: &str) -> &str {
    message.split(" at line ").next().unwrap_or(message)
}

/// The known name that `word` is most likely a slip for.
pub(crate) fn closest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let scored = known.iter().map(|&name| (strsim::damerau_levenshtein(word, name), name));
    let (distance, name) = scored.min()?;
    let is_near = distance <= 2 && 2 * distance < word.len();
    is_near.then_some(name)
}

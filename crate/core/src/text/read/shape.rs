//! What a line is, judged by its shape alone, before anything is parsed.

use super::cursor::is_word_char;

pub const SHADER: &str = "shader: MESA_SHADER_";

/// How people mark what they have left out.
pub const ELLIPSES: [&str; 9] =
    ["...", "…", "[...]", "[…]", "(...)", "<...>", "<snip>", "[snip]", "(snip)"];

/// The words that open a statement, and so no sentence.
pub const STATEMENTS: [&str; 20] = [
    "abort",
    "block",
    "break",
    "call",
    "con",
    "continue",
    "div",
    "else",
    "goto",
    "halt",
    "if",
    "impl",
    "intrinsic",
    "loop",
    "preamble",
    "print",
    "return",
    "struct",
    "use",
    "var",
];

pub fn function_name(line: &str) -> Option<&str> {
    let (head, _) = line.strip_prefix("impl ")?.split_once('{')?;
    head.split_ascii_whitespace().next()
}

pub fn is_declaration(line: &str) -> bool {
    let is_short = line.starts_with("var ") && line.contains(':');
    is_short
        || ["decl_var ", "decl_reg ", "decl_function ", "struct "]
            .iter()
            .any(|start| line.starts_with(start))
}

pub fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

/// A line that only Mesa would print: a block's header, or a definition with its size.
pub fn is_mesa_code(line: &str) -> bool {
    let line = ["con ", "div "].iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line);
    let mut words = line.split_ascii_whitespace();
    match words.next() {
        Some("block") => words.next().is_some_and(is_block_label),
        Some("intrinsic") => words.take(2).any(|word| word.contains('(')) && !is_prose(line),
        Some(first) if is_size(first) => {
            // Mesa 18 may put the value's name before it, in a comment.
            let is_before_value = |word: &&str| is_size(word) || matches!(*word, "con" | "div");
            let value = words.find(|word| !is_before_value(word)).unwrap_or_default();
            ["%", "ssa_", "/*"].iter().any(|mark| value.starts_with(mark)) && line.contains(" = ")
        }
        _ => false,
    }
}

/// `32`, `16x4` or `vec4`.
fn is_size(word: &str) -> bool {
    let digits = word.strip_prefix("vec").unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'x')
}

/// `b3:` or `block_3:`.
fn is_block_label(word: &str) -> bool {
    let number = word.strip_prefix("block_").or(word.strip_prefix('b')).unwrap_or_default();
    number.starts_with(|c: char| c.is_ascii_digit()) && number.contains(':')
}

pub fn has_goto(line: &str) -> bool {
    let is_statement = |(at, _): (usize, _)| {
        let before = &line[..at];
        let is_comment = before.contains("//")
            || before.contains("# ")
            || before.rfind("/*") > before.rfind("*/");
        !before.ends_with(is_word_char) && !is_comment
    };
    line.contains("goto ") && line.match_indices("goto ").take(4).any(is_statement)
}

/// Letters, with the punctuation of a sentence around them.
pub fn is_plain_word(word: &str) -> bool {
    let letters = word.trim_matches(|c| "\"`'(),.:;!?*".contains(c));
    letters.chars().all(|c| c.is_alphabetic() || "'-".contains(c))
        && letters.contains(char::is_alphabetic)
}

/// Words among the code. No statement starts with two plain words, unless the first is a keyword.
pub fn is_prose(line: &str) -> bool {
    let is_plain = |word: &&str| is_plain_word(word);
    let words = || line.split_ascii_whitespace();
    let is_keyword = |word: &str| STATEMENTS.contains(&word);
    match words().take(4).take_while(is_plain).count() {
        _ if line.ends_with(['{', ';']) => false,
        // A label, and a statement after it.
        _ if line.split_once(": ").is_some_and(|(_, rest)| rest.split(' ').any(is_keyword)) => {
            false
        }
        _ if words().next().is_some_and(is_keyword) => {
            words().take(5).filter(is_plain).count() == 5
                && !line.contains([',', '{'])
                && !line.contains("goto")
        }
        0 | 1 => false,
        2 => !line.contains(['=', '←']) && (words().count() > 2 || line.ends_with([':', '.'])),
        _ => true,
    }
}

/// `MESA: warning: ...`, which another thread may write into the middle of a dump.
pub fn is_message(line: &str) -> bool {
    let speaker = line.bytes().take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'-');
    line[speaker.count()..].strip_prefix(": ").is_some_and(is_prose)
}

/// Where a note of Mesa's validator starts: `error: CONDITION (FILE:LINE)`.
pub fn validation_error(line: &str) -> Option<usize> {
    let before_number =
        line.strip_suffix(')').map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_digit()));
    let has_place = before_number.is_some_and(|rest| rest.ends_with(':'));
    let is_trimmed =
        || line.starts_with("error: ") && !line.contains(" = ") && line.contains(['(', '_', '>']);
    (has_place || is_trimmed()).then(|| line.find("error: "))?
}

/// A line of a log that is a pass's name, or a sentence that ends in one.
pub fn pass_name(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("NIR validation failed ") {
        return rest.trim_start_matches("after ").split(" in ").next();
    }
    let line = line.trim_end_matches(" (finished)").trim_end_matches([':', '.']);
    let word = line.rsplit(' ').next()?;
    // `s_endpgm` is a back end's assembly.
    let is_name = word.find('_').is_some_and(|at| at > 1)
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_name && (word == line || word.contains("nir_")) && !line.starts_with("skipping"))
        .then_some(word)
}

//! Tells Bril from other languages by its first words. It uses nothing of the readers, so a
//! program that only asks does not link them.

use phiscope_core::text::code_in;

/// Whether the text opens as Bril does. A NIR fragment can start with `@` too.
pub fn is_text(text: &str) -> bool {
    let code = code_in(text);
    let start = skip_blanks(&code);
    if let Some(path) = after(start, "from") {
        return path.starts_with('"');
    }
    let Some(name) = start.strip_prefix('@') else { return false };
    let signature = after_name(name);
    let Some(parameters) = after(signature, "(") else { return signature.starts_with([':', '{']) };
    match after(parameters, ")") {
        Some(rest) => rest.starts_with([':', '{']),
        // Not the whole signature, so that a slip in it gets Bril's message and not NIR's.
        None => after_name(parameters).starts_with(':'),
    }
}

pub fn is_json(text: &str) -> bool {
    let code = code_in(text);
    let members = code.trim_start().strip_prefix('{');
    members.is_some_and(|members| members.trim_start().starts_with('"'))
}

fn after<'a>(text: &'a str, token: &str) -> Option<&'a str> {
    text.strip_prefix(token).map(skip_blanks)
}

fn after_name(text: &str) -> &str {
    skip_blanks(text.trim_start_matches(|c: char| c.is_alphanumeric() || "_%.".contains(c)))
}

/// Comments count as blanks.
fn skip_blanks(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n').map_or("", |(_, next_lines)| next_lines.trim_start());
    }
    rest
}

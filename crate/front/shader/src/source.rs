//! A shader's text before any reader has it: its words and signs.

/// C's comments are left out, and the lines stay.
pub fn without_comments(code: &str) -> String {
    let mut kept = String::with_capacity(code.len());
    let mut rest = code;
    while let Some(slash) = rest.find('/') {
        kept.push_str(&rest[..slash]);
        rest = &rest[slash..];
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(inside) = rest.strip_prefix("/*") {
            inside.find("*/").map_or(rest.len(), |end| end + "/**/".len())
        } else {
            kept.push('/');
            rest = &rest[1..];
            continue;
        };
        kept.push(' ');
        kept.extend(rest[..length].matches('\n'));
        rest = &rest[length..];
    }
    kept + rest
}

/// Names and runs of digits, and each other sign by itself.
pub fn tokens(code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = code.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word_length.max(first.len_utf8()));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| is_in_word(c) && !c.is_ascii_digit())
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

//! The names of modes and types. That of a type may hold spaces and commas: `coopmat<float, 8, 8>`.

use crate::brackets::Brackets;
use crate::ir::{Mode, Type};
use crate::text::read::lexical::{Cursor, Read};

pub fn read_type(line: &mut Cursor) -> Read<Type> {
    let length = word_length(line.rest, |c| c.is_whitespace() || ",;}=".contains(c));
    if length == 0 {
        return line.expected("a type");
    }
    Ok(Type::parse(line.advance(length)))
}

/// Old versions call `ssbo` `shader_storage`.
pub fn mode_named(name: &str) -> Mode {
    if name == "shader_storage" { Mode::Ssbo } else { Mode::parse(name) }
}

/// The words of a text, where a type counts as one.
pub fn words_and_types(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_length(rest, char::is_whitespace));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// In bytes. Nothing ends a word between `<` and its `>`, if it has one.
fn word_length(text: &str, ends_word: impl Fn(char) -> bool) -> usize {
    let plain = text.find(&ends_word).unwrap_or(text.len());
    if !text[..plain].contains('<') {
        return plain;
    }
    let mut still_open = 0;
    let mut counted = 0;
    for (end, _) in text.match_indices(ends_word) {
        still_open += Brackets::ANGLE.balance(&text[counted..end]);
        if still_open <= 0 {
            return end;
        }
        counted = end;
    }
    if Brackets::ANGLE.balance(text) == 0 { text.len() } else { plain }
}

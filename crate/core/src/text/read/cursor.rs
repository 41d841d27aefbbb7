//! A place in one line. It always rests on a token: spaces and `/* */` are skipped after each.

use super::Read;
use super::shape::ELLIPSES;
use crate::error::Diagnostic;
use crate::ir::{Size, Span};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The whole line, comments included.
    pub text: &'a str,
    pub rest: &'a str,
    pub line: u32,
    indent: u32,
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// In bytes, of the run of wanted characters that the text starts with.
pub fn length_of(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    // Decoding is the larger part of the cost, and nearly all text is ASCII.
    let ascii = text.bytes().take_while(|&byte| byte.is_ascii() && wanted(byte.into())).count();
    match text.as_bytes().get(ascii) {
        Some(0x80..) => text.find(|c| !wanted(c)).unwrap_or(text.len()),
        _ => ascii,
    }
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, line: u32, indent: u32) -> Self {
        let mut cursor = Self { text, rest: text, line, indent };
        cursor.advance(0);
        cursor
    }

    /// Moves on by some bytes, and returns them.
    pub fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_ascii_start();
        while let Some(comment) = self.rest.strip_prefix("/*") {
            self.rest = comment
                .split_once("*/")
                .map_or(&comment[comment.len()..], |(_, rest)| rest)
                .trim_ascii_start();
        }
        taken
    }

    /// Drops the end of the line from `mark` on, and returns it.
    pub fn cut_at(&mut self, mark: &str) -> Option<&'a str> {
        Some(self.cut(self.rest.find(mark)?))
    }

    pub fn cut(&mut self, kept_bytes: usize) -> &'a str {
        let (kept, cut) = self.rest.split_at(kept_bytes);
        (self.text, self.rest) = (&self.text[..self.text.len() - cut.len()], kept);
        cut
    }

    pub fn advance_one_character(&mut self) -> &'a str {
        self.advance(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    pub fn at_end(&self) -> bool {
        match self.rest.as_bytes() {
            [] | [b'#'] | [b'#', b' ', ..] | [b'/', b'/', ..] | [b'^', b'^', b'^', ..] => true,
            // After an operand, this would be someone's operator.
            [b'^', b'^', ..] => self.rest.len() == self.text.len(),
            _ => self.sees_arrow(),
        }
    }

    /// People point at what matters, with an arrow or with `^^^`.
    pub fn sees_arrow(&self) -> bool {
        self.sees("<--") || self.sees("<==") || self.sees("<<<")
    }

    pub fn at_statement_end(&self) -> bool {
        self.at_end() || self.rest.starts_with([';', '}', '{'])
    }

    pub fn expect_end(&mut self) -> Read {
        self.eat(";");
        if self.at_end() { Ok(()) } else { self.expected("the end of the line") }
    }

    #[inline]
    pub fn sees(&self, mark: &str) -> bool {
        self.rest.starts_with(mark)
    }

    /// Whether no space stands before the next token.
    pub fn touches(&self) -> bool {
        !self.text[..self.text.len() - self.rest.len()].ends_with([' ', '\t'])
    }

    #[inline]
    pub fn eat(&mut self, mark: &str) -> bool {
        self.sees(mark).then(|| self.advance(mark.len())).is_some()
    }

    pub fn eat_ellipsis(&mut self) -> bool {
        let may_be = self.rest.as_bytes().first().is_some_and(|first| b".[(<\xe2".contains(first));
        let found = may_be && ELLIPSES.iter().any(|mark| self.eat(mark));
        while found && self.eat(".") {}
        found
    }

    pub fn expect(&mut self, mark: &str) -> Read {
        if self.eat(mark) { Ok(()) } else { self.expected(&format!("`{mark}`")) }
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.advance(length_of(self.rest, wanted))
    }

    pub fn word(&mut self) -> &'a str {
        self.take_while(is_word_char)
    }

    pub fn peek_word(&self) -> &'a str {
        &self.rest[..length_of(self.rest, is_word_char)]
    }

    /// `f(`, as a textbook writes an operation.
    pub fn sees_application(&self) -> bool {
        let name = self.peek_word();
        !name.is_empty() && self.rest[name.len()..].starts_with('(')
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.rest.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_word_char))
            && self.eat(word)
    }

    pub fn until_space(&mut self) -> &'a str {
        self.take_while(|c| !c.is_ascii_whitespace())
    }

    /// A variable's or a field's name, which may be in quotes.
    pub fn name(&mut self) -> Read<&'a str> {
        if let Some(quoted) = self.rest.strip_prefix('"') {
            let Some(length) = quoted.find('"') else {
                return self.fail("this quote is never closed");
            };
            if quoted[..length].contains(char::is_whitespace) {
                return self.fail("a name cannot hold a space");
            }
            return Ok(&self.advance(length + 2)[1..=length]);
        }
        match self.rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            true => Ok(self.take_while(|c| is_word_char(c) || c == '#' || c == '@')),
            false => self.expected("a name"),
        }
    }

    /// What the parentheses here hold.
    pub fn group(&mut self) -> Read<&'a str> {
        let mut depth = 0;
        let closes = |byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        };
        match self.rest.bytes().position(closes) {
            _ if !self.sees("(") => self.expected("`(`"),
            Some(end) => Ok(self.advance(end + 1)[1..end].trim()),
            None => self.fail("this `(` is never closed"),
        }
    }

    /// `32`, `16x4`, or the old `vec4 16` and `vec4`.
    pub fn size(&mut self) -> Read<Size> {
        let (start, word) = (*self, self.word());
        let (bits, width) = match word.strip_prefix("vec") {
            Some(width) if self.rest.starts_with(|c: char| c.is_ascii_digit()) => {
                (self.word(), width)
            }
            Some(width) => ("32", width),
            None => word.split_once('x').unwrap_or((word, "1")),
        };
        match (bits.parse(), width.parse()) {
            (Ok(bits @ (1 | 8 | 16 | 32 | 64)), Ok(width @ 1..=16)) => Ok(Size { bits, width }),
            _ => start.fail(
                "a size is 1, 8, 16, 32 or 64 bits, with up to 16 components, as in `32` or `16x4`",
            ),
        }
    }

    /// The whole line, without its indent.
    pub fn span(&self) -> Span {
        Span::Text { line: self.line, column: self.indent + 1, length: self.text.len() as u32 }
    }

    pub fn note(&self, message: impl Into<String>) -> Diagnostic {
        let before = self.text[..self.text.len() - self.rest.len()].chars().count() as u32;
        Diagnostic::new(self.line, self.indent + before + 1, message)
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Read<T> {
        Err(self.note(message))
    }

    pub fn expected<T>(&self, what: &str) -> Read<T> {
        let found: String = self.rest.chars().take_while(|c| !c.is_whitespace()).take(24).collect();
        match self.at_end() {
            true => self.fail(format!("expected {what}, but the line ends")),
            false => self.fail(format!("expected {what}, found `{}`", found.escape_debug())),
        }
    }
}

//! A place in one line. It always rests on a token: spaces and `/* */` are skipped after each.
//!
//! `sees` only looks, `eat` moves on if the thing is there, and `expect` fails if it is not.
//! To look further ahead, copy the cursor.

use std::ops::Range;

use super::mistake::{Mistake, Read};
use crate::brackets::Brackets;
use crate::error::Diagnostic;
use crate::ir::Size;
use crate::text::words::{DivergenceMark, Keyword};

/// How people mark what they have left out.
pub const ELLIPSES: [&str; 9] =
    ["...", "…", "[...]", "[…]", "(...)", "<...>", "<snip>", "[snip]", "(snip)"];

const ASSIGNMENT_MARKS: [&str; 4] = ["=", ":=", "←", "<- "];

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The whole line, comments included.
    pub text: &'a str,
    pub rest: &'a str,
    pub line: u32,
    /// How many characters stood before `text`.
    pub indent: u32,
}

/// Moving.
impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, line: u32, indent: u32) -> Self {
        Self { text, rest: from_next_token(text), line, indent }
    }

    /// For text whose place does not matter.
    pub fn over(text: &'a str) -> Self {
        Self::new(text, 0, 0)
    }

    /// Moves on by some bytes, and returns them.
    pub fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = from_next_token(rest);
        taken
    }

    pub fn advance_one_character(&mut self) -> &'a str {
        self.advance(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.advance(length_of(self.rest, wanted))
    }

    /// Drops the end of the line, and returns it.
    pub fn cut(&mut self, kept_bytes: usize) -> &'a str {
        let (kept, cut) = self.rest.split_at(kept_bytes);
        self.text = &self.text[..self.text.len() - cut.len()];
        self.rest = kept;
        cut
    }

    #[inline]
    pub fn eat(&mut self, mark: &str) -> bool {
        let is_there = self.sees(mark);
        if is_there {
            self.advance(mark.len());
        }
        is_there
    }

    pub fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let is_there = self.sees_keyword(keyword);
        if is_there {
            self.advance(keyword.name().len());
        }
        is_there
    }

    pub fn eat_ellipsis(&mut self) -> bool {
        let Some(ellipsis) = self.peek_ellipsis() else { return false };
        self.advance(ellipsis.len());
        while self.sees(".") {
            self.advance(1);
        }
        true
    }

    pub fn expect(&mut self, mark: &str) -> Read {
        if self.eat(mark) { Ok(()) } else { self.expected(&format!("`{mark}`")) }
    }

    pub fn expect_assignment_mark(&mut self) -> Read {
        self.expect(self.peek_assignment_mark().unwrap_or("="))
    }

    pub fn expect_end(&mut self) -> Read {
        self.eat(";");
        if self.at_end() { Ok(()) } else { self.expected("the end of the line") }
    }
}

/// Looking.
impl<'a> Cursor<'a> {
    #[inline]
    pub fn sees(&self, mark: &str) -> bool {
        self.rest.starts_with(mark)
    }

    pub fn sees_keyword(&self, keyword: Keyword) -> bool {
        self.rest.strip_prefix(keyword.name()).is_some_and(|rest| !rest.starts_with(is_word_char))
    }

    pub fn sees_digit(&self) -> bool {
        starts_with_digit(self.rest)
    }

    /// Whether nothing but a comment or a remark is left.
    pub fn at_end(&self) -> bool {
        match self.rest.as_bytes() {
            [] | [b'#'] | [b'#', b' ', ..] | [b'/', b'/', ..] | [b'^', b'^', b'^', ..] => true,
            // After an operand, this would be someone's operator.
            [b'^', b'^', ..] => self.offset() == 0,
            _ => self.sees_arrow(),
        }
    }

    pub fn at_statement_end(&self) -> bool {
        self.at_end() || self.rest.starts_with([';', '}', '{'])
    }

    /// People point at what matters, with an arrow or with `^^^`.
    pub fn sees_arrow(&self) -> bool {
        self.sees("<--") || self.sees("<==") || self.sees("<<<")
    }

    /// Whether no space stands before the next token.
    pub fn touches(&self) -> bool {
        !self.text[..self.offset()].ends_with([' ', '\t'])
    }

    pub fn peek_word(&self) -> &'a str {
        &self.rest[..length_of(self.rest, is_word_char)]
    }

    /// `%7`, `%x` or `ssa_7`.
    pub fn sees_value(&self) -> bool {
        self.rest.strip_prefix('%').is_some_and(|name| name.starts_with(is_word_char))
            || self.rest.strip_prefix("ssa_").is_some_and(starts_with_digit)
    }

    /// `f(`, as a textbook writes an operation.
    pub fn sees_application(&self) -> bool {
        let name = self.peek_word();
        !name.is_empty() && self.rest[name.len()..].starts_with('(')
    }

    /// Whether the word here is assigned to, and so is no keyword.
    pub fn sees_assignment(&self) -> bool {
        let mut ahead = *self;
        ahead.word();
        ahead.peek_assignment_mark().is_some()
    }

    fn peek_assignment_mark(&self) -> Option<&'static str> {
        ASSIGNMENT_MARKS.into_iter().find(|mark| self.sees(mark))
    }

    pub fn sees_ellipsis(&self) -> bool {
        self.peek_ellipsis().is_some()
    }

    fn peek_ellipsis(&self) -> Option<&'static str> {
        // This is asked several times a line, and the first character nearly always settles it.
        if !self.rest.starts_with(['.', '…', '[', '(', '<']) {
            return None;
        }
        ELLIPSES.into_iter().find(|mark| self.sees(mark))
    }
}

/// Tokens.
impl<'a> Cursor<'a> {
    /// Empty if no word stands here.
    pub fn word(&mut self) -> &'a str {
        self.take_while(is_word_char)
    }

    pub fn until_space(&mut self) -> &'a str {
        self.take_while(|c| !c.is_ascii_whitespace())
    }

    /// A variable's or a field's name, which may be in quotes.
    pub fn name(&mut self) -> Read<&'a str> {
        if self.sees("\"") {
            return self.quoted_name();
        }
        if !self.rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return self.expected("a name");
        }
        Ok(self.take_while(|c| is_word_char(c) || c == '#' || c == '@'))
    }

    fn quoted_name(&mut self) -> Read<&'a str> {
        let Some((name, _)) = self.rest[1..].split_once('"') else {
            return self.fail("this quote is never closed");
        };
        if name.contains(char::is_whitespace) {
            return self.fail("a name cannot hold a space");
        }
        self.advance(name.len() + 2);
        Ok(name)
    }

    /// What the parentheses here hold.
    pub fn group(&mut self) -> Read<&'a str> {
        let Some(inside) = self.rest.strip_prefix('(') else { return self.expected("`(`") };
        let Some(length) = Brackets::ROUND.find_outside(inside, |c| c == ')') else {
            return self.fail("this `(` is never closed");
        };
        self.advance(length + 2);
        Ok(inside[..length].trim())
    }

    /// `32`, `16x4`, or the old `vec4 16` and `vec4`.
    pub fn size(&mut self) -> Read<Size> {
        let start = *self;
        let word = self.word();
        let (bits, width) = match word.strip_prefix("vec") {
            Some(width) if self.sees_digit() => (self.word(), width),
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

    /// `con` or `div`, if one stands here.
    pub fn divergence_mark(&mut self) -> Option<DivergenceMark> {
        let mark = DivergenceMark::named(self.peek_word())?;
        self.word();
        Some(mark)
    }
}

/// Saying where.
impl Cursor<'_> {
    /// In bytes, from the start of `text`.
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// The bytes from here to a later offset, less the spaces and comments just before that.
    pub fn extent_to(&self, end: usize) -> Range<usize> {
        let start = self.offset();
        let mut tokens = self.text[start..end].trim_ascii_end();
        while tokens.ends_with("*/")
            && let Some((before, _)) = tokens.rsplit_once("/*")
        {
            tokens = before.trim_ascii_end();
        }
        start..start + tokens.len()
    }

    pub fn note(&self, message: impl Into<String>) -> Diagnostic {
        let before = self.text[..self.offset()].chars().count() as u32;
        Diagnostic::new(self.line, self.indent + before + 1, message)
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Read<T> {
        Err(Mistake::Other(self.note(message)))
    }

    pub fn expected<T>(&self, what: &str) -> Read<T> {
        Err(Mistake::Other(self.note_on_missing(what)))
    }

    pub fn note_on_missing(&self, what: &str) -> Diagnostic {
        if self.at_end() {
            return self.note(format!("expected {what}, but the line ends"));
        }
        let found: String = self.rest.chars().take_while(|c| !c.is_whitespace()).take(24).collect();
        self.note(format!("expected {what}, found `{}`", found.escape_debug()))
    }
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn starts_with_digit(text: &str) -> bool {
    text.as_bytes().first().is_some_and(u8::is_ascii_digit)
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

/// A comment that is never closed runs to the end of the line.
fn from_next_token(text: &str) -> &str {
    let mut rest = text.trim_ascii_start();
    while let Some(comment) = rest.strip_prefix("/*") {
        let (_, after) = comment.split_once("*/").unwrap_or_default();
        rest = after.trim_ascii_start();
    }
    rest
}

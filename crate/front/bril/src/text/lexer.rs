//! Splits Bril's text into tokens. A name keeps its `@` or its dot, and a number its sign.

use phiscope_core::ir::Span;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// Empty at the end of the text.
    pub text: &'a str,
    pub line: u32,
    pub column: u32,
}

impl Token<'_> {
    pub fn is_name(self) -> bool {
        starts_name(self.text)
    }

    pub fn span(self) -> Span {
        self.span_through(self)
    }

    /// A span lies on one line, so it is this token alone if `last` is on another.
    pub fn span_through(self, last: Self) -> Span {
        let end = if last.line == self.line { last.end() } else { self.end() };
        Span::Text { line: self.line, column: self.column, length: end - self.column }
    }

    /// The place just past it.
    pub fn span_after(self) -> Span {
        Span::Text { line: self.line, column: self.end(), length: 0 }
    }

    fn end(self) -> u32 {
        self.column + self.text.chars().count() as u32
    }
}

pub struct Lexer<'a> {
    rest: &'a str,
    line: u32,
    column: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, column: 1 }
    }

    pub fn next_token(&mut self) -> Token<'a> {
        self.skip_blanks_and_comments();
        let text = &self.rest[..token_length(self.rest)];
        let token = Token { text, line: self.line, column: self.column };
        self.skip(text.len());
        token
    }

    fn skip_blanks_and_comments(&mut self) {
        while let Some(first) = self.rest.chars().next() {
            match first {
                '#' => self.skip(self.rest.find('\n').unwrap_or(self.rest.len())),
                _ if first.is_whitespace() => self.skip(first.len_utf8()),
                _ => break,
            }
        }
    }

    /// The bytes are one line end, or hold none.
    fn skip(&mut self, bytes: usize) {
        let (skipped, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        if skipped == "\n" {
            self.line += 1;
            self.column = 1;
        } else {
            self.column += skipped.chars().count() as u32;
        }
    }
}

/// In bytes.
fn token_length(text: &str) -> usize {
    if let Some(literal) = CharacterLiteral::starting(text) {
        return literal.length;
    }
    let Some(first) = text.chars().next() else { return 0 };
    if !is_in_word(first) && !matches!(first, '@' | '+' | '-') {
        return first.len_utf8();
    }
    for (offset, character) in text.char_indices().skip(1) {
        let follows_exponent = !starts_name(text) && text[..offset].ends_with(['e', 'E']);
        let is_exponent_sign = follows_exponent && matches!(character, '+' | '-');
        if !is_in_word(character) && !is_exponent_sign {
            return offset;
        }
    }
    text.len()
}

fn starts_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '%'))
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '%' | '.')
}

/// `'a'` or `'\n'`.
pub struct CharacterLiteral {
    pub character: char,
    /// In bytes, with the quotes.
    length: usize,
}

impl CharacterLiteral {
    /// The one that the text starts with.
    pub fn starting(text: &str) -> Option<Self> {
        let mut inside = text.strip_prefix('\'')?.chars();
        let first = inside.next()?;
        let second = inside.next()?;
        let third = inside.next();
        match (first, second, third) {
            ('\n', ..) => None,
            (_, '\'', _) => Some(Self { character: first, length: first.len_utf8() + 2 }),
            ('\\', _, Some('\'')) => Some(Self { character: escaped(second)?, length: 4 }),
            _ => None,
        }
    }
}

fn escaped(letter: char) -> Option<char> {
    Some(match letter {
        '0' => '\0',
        'a' => '\u{7}',
        'b' => '\u{8}',
        't' => '\t',
        'n' => '\n',
        'v' => '\u{b}',
        'f' => '\u{c}',
        'r' => '\r',
        _ => return None,
    })
}

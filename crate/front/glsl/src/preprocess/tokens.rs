//! The text as lines of tokens, each with its place.

use std::rc::Rc;

use glsl_lang_pp::lexer::{Lexer, Token as Kind};
use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Span;

#[derive(Clone, Debug)]
pub struct Token {
    pub text: Rc<str>,
    /// What a macro's body gives has the place of the macro's use.
    pub span: Span,
    /// It tells `#define F (x)` from `#define F(x)`.
    pub follows_space: bool,
    /// It names a macro, but was met inside that macro's own expansion.
    pub is_final: bool,
}

impl Token {
    pub fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), span, follows_space: true, is_final: false }
    }

    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    pub fn is_number(&self) -> bool {
        self.text.trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(self.span, message)
    }
}

/// Empty lines are left out. One that ends in a backslash, or in an open comment, goes on.
pub fn lines_of(text: &str) -> Result<Vec<Vec<Token>>, Diagnostic> {
    let mut lines = Vec::new();
    let mut tokens = Vec::new();
    let mut cursor = Cursor { offset: 0, line: 1, column: 1 };
    let mut follows_space = true;
    for lexeme in Lexer::new(text) {
        let raw = lexeme.raw(text);
        cursor.advance(text, lexeme.range.start().into());
        let length = raw.lines().next().unwrap_or_default().chars().count() as u32;
        let span = Span::Text { line: cursor.line, column: cursor.column, length };
        match lexeme.token {
            Kind::ERROR if raw.starts_with("/*") => {
                return Err(Diagnostic::at(span, "this comment has no `*/`"));
            }
            Kind::LINECONT => {}
            Kind::WS | Kind::COMMENT => follows_space = true,
            Kind::NEWLINE => lines.push(std::mem::take(&mut tokens)),
            _ => {
                let token = Token::new(&lexeme.text(text).to_string(), span);
                tokens.push(Token { follows_space, ..token });
                follows_space = false;
            }
        }
    }
    lines.push(tokens);
    lines.retain(|line| !line.is_empty());
    Ok(lines)
}

struct Cursor {
    offset: usize,
    line: u32,
    column: u32,
}

impl Cursor {
    fn advance(&mut self, text: &str, offset: usize) {
        for character in text[self.offset..offset].chars() {
            if character == '\n' {
                self.line += 1;
                self.column = 1;
            } else {
                self.column += 1;
            }
        }
        self.offset = offset;
    }
}

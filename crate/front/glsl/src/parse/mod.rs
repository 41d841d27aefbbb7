//! Has glsl-lang make a tree of the tokens. Its positions count tokens, not bytes.

mod depth;
mod errors;
mod extras;
mod literal;
mod terminals;

use glsl_lang::ast::{
    ExternalDeclarationData, FunctionDefinition, Node, NodeContent, TranslationUnit,
};
use glsl_lang::lexer::min::LexicalError;
use glsl_lang::lexer::{HasLexerError, ParseContext, Token as Terminal};
use glsl_lang::parse::{HasParser, LangParser};
use lalrpop_util::ParseError;
use lang_util::FileId;
use lang_util::position::LexerPosition;
use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Span;
use phiscope_core::limits;

use crate::preprocess::Token;
pub use extras::Extras;
pub use literal::Literal;

pub struct Syntax {
    pub unit: TranslationUnit,
    pub tokens: Vec<Token>,
    pub extras: Extras,
}

pub fn parse(tokens: Vec<Token>) -> Result<Syntax, Diagnostic> {
    let (tokens, extras) = extras::take_extras(&tokens);
    let terminals = terminals::terminals(&tokens)?;
    if let Some(position) = depth::first_too_deep(&terminals) {
        let limit = limits::GLSL_OPERATORS;
        let message = format!("a statement may have {limit} operators and nested statements");
        return Err(tokens[position].error(message));
    }
    let parser = <TranslationUnit as HasParser>::Parser::new();
    let mut input = Input(terminals.into_iter().enumerate());
    match LangParser::parse(&parser, ParseContext::default(), &mut input) {
        Ok(unit) => Ok(Syntax { unit, tokens, extras }),
        Err(ParseError::UnrecognizedToken { token: (start, ..), expected }) => {
            Err(errors::unexpected(&tokens, start.offset.into(), &expected))
        }
        Err(ParseError::UnrecognizedEof { expected, .. }) => {
            Err(errors::unexpected(&tokens, tokens.len(), &expected))
        }
        Err(other) => Err(Diagnostic::whole(other.to_string())),
    }
}

pub fn too_deep() -> String {
    format!("statements and expressions may nest {} deep", limits::GLSL_NESTING)
}

/// Of the node's first token.
pub fn position_of<T: NodeContent>(node: &Node<T>) -> usize {
    node.span.map_or(0, |span| span.start().offset.into())
}

impl Syntax {
    pub fn first_token<T: NodeContent>(&self, node: &Node<T>) -> &Token {
        &self.tokens[position_of(node).min(self.tokens.len() - 1)]
    }

    pub fn tokens_of<T: NodeContent>(&self, node: &Node<T>) -> &[Token] {
        let end: usize = node.span.map_or(0, |span| span.end().offset.into());
        &self.tokens[position_of(node)..end]
    }

    pub fn definitions(&self) -> impl DoubleEndedIterator<Item = &FunctionDefinition> {
        self.unit.0.iter().filter_map(|declaration| match &declaration.content {
            ExternalDeclarationData::FunctionDefinition(definition) => Some(definition),
            _ => None,
        })
    }

    /// All of the node if it is on one line, and otherwise its first token.
    pub fn span_of<T: NodeContent>(&self, node: &Node<T>) -> Span {
        let first = self.first_token(node).span;
        match (first, self.tokens_of(node).last().map_or(first, |last| last.span)) {
            (
                Span::Text { line, column, .. },
                Span::Text { line: last_line, column: last_column, length },
            ) if line == last_line && column < last_column => {
                Span::Text { line, column, length: last_column + length - column }
            }
            _ => first,
        }
    }
}

struct Input(std::iter::Enumerate<std::vec::IntoIter<Terminal>>);

impl HasLexerError for Input {
    type Error = LexicalError;
}

impl Iterator for Input {
    type Item = Result<(LexerPosition, Terminal, LexerPosition), LexicalError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (index, terminal) = self.0.next()?;
        let position = |index: usize| LexerPosition::new(FileId::new(0), (index as u32).into());
        Some(Ok((position(index), terminal, position(index + 1))))
    }
}

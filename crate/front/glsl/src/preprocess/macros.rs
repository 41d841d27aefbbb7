//! Macros, and their expansion by C's rules.
//!
//! An argument is expanded before it is put in the body. The result is then read again, together
//! with what follows it, while the macro itself is switched off.

use std::rc::Rc;

use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Span;
use phiscope_core::limits;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Token;

#[derive(Default)]
pub struct Macros {
    definitions: FxHashMap<Rc<str>, Rc<Macro>>,
    being_expanded: FxHashSet<Rc<str>>,
    /// How many tokens macros have made.
    spent: usize,
    /// What `#line` adds to `__LINE__`.
    pub line_offset: i64,
}

struct Macro {
    /// `None` if it takes no brackets.
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

/// What is still to be read.
enum Pending {
    Token(Token),
    EndOf(Rc<str>),
}

impl Macros {
    pub fn predefine(&mut self, name: &str, value: u16) {
        let body = vec![Token::new(&value.to_string(), Span::None)];
        self.definitions.insert(name.into(), Rc::new(Macro { parameters: None, body }));
    }

    /// `rest` is what follows the name.
    pub fn define(&mut self, name: &Token, rest: &[Token]) -> Result<(), Diagnostic> {
        let mut definition = Macro { parameters: None, body: rest.to_vec() };
        if rest.first().is_some_and(|first| first.is("(") && !first.follows_space) {
            let end = rest.iter().position(|token| token.is(")"));
            let end = end.ok_or_else(|| rest[0].error("the macro's parameters have no `)`"))?;
            definition.parameters = Some(parameter_names(&rest[1..end])?);
            definition.body.drain(..=end);
        }
        self.definitions.insert(name.text.clone(), Rc::new(definition));
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        self.definitions.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        name == "__LINE__" || self.definitions.contains_key(name)
    }

    pub fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>, Diagnostic> {
        self.expand_at_depth(tokens, 0)
    }

    fn expand_at_depth(
        &mut self,
        tokens: Vec<Token>,
        depth: usize,
    ) -> Result<Vec<Token>, Diagnostic> {
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut output = Vec::new();
        while let Some(token) = self.next(&mut pending) {
            let Some(definition) = self.invoked_by(&token, &pending) else {
                output.push(self.with_line_number(token));
                continue;
            };
            let arguments = match &definition.parameters {
                Some(parameters) => self.arguments(&token, parameters.len(), &mut pending)?,
                None => Vec::new(),
            };
            let replacement = self.substitute(&token, &definition, &arguments, depth)?;
            self.being_expanded.insert(token.text.clone());
            pending.push(Pending::EndOf(token.text));
            pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::EndOf(name) => {
                    self.being_expanded.remove(&name);
                }
                Pending::Token(mut token) => {
                    token.is_final |= self.being_expanded.contains(&token.text);
                    return Some(token);
                }
            }
        }
    }

    fn invoked_by(&self, token: &Token, pending: &[Pending]) -> Option<Rc<Macro>> {
        let definition = self.definitions.get(&token.text).filter(|_| !token.is_final)?;
        if definition.parameters.is_some() {
            let following = pending.iter().rev().find(|item| matches!(item, Pending::Token(_)));
            if !matches!(following, Some(Pending::Token(next)) if next.is("(")) {
                return None;
            }
        }
        Some(definition.clone())
    }

    fn with_line_number(&self, token: Token) -> Token {
        match token.span.line() {
            Some(line) if token.is("__LINE__") => {
                Token::new(&(i64::from(line) + self.line_offset).to_string(), token.span)
            }
            _ => token,
        }
    }

    fn arguments(
        &mut self,
        name: &Token,
        count: usize,
        pending: &mut Vec<Pending>,
    ) -> Result<Vec<Vec<Token>>, Diagnostic> {
        let _opening = self.next(pending);
        let mut arguments = Vec::new();
        let mut argument = Vec::new();
        let mut depth = 0;
        loop {
            let Some(token) = self.next(pending) else {
                return Err(name.error(format!("the use of the macro `{}` has no `)`", name.text)));
            };
            match &*token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            self.spend(&token, name)?;
            argument.push(token);
        }
        if count > 0 || !arguments.is_empty() || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != count {
            let given = arguments.len();
            let message = format!("the macro `{}` has {count} parameters, not {given}", name.text);
            return Err(name.error(message));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        name: &Token,
        definition: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>, Diagnostic> {
        if depth > limits::MACRO_NESTING {
            let limit = limits::MACRO_NESTING;
            return Err(name.error(format!("macros may stand {limit} deep in others' arguments")));
        }
        let body = &definition.body;
        let is_paste = |index: usize| body.get(index).is_some_and(|token| token.is("##"));
        let mut result: Vec<Token> = Vec::new();
        // An empty argument leaves nothing to paste to.
        let mut can_paste = false;
        for (index, token) in body.iter().enumerate() {
            self.spend(token, name)?;
            if is_paste(index) {
                continue;
            }
            let follows_paste = index > 0 && is_paste(index - 1);
            let mut parameters = definition.parameters.iter().flatten();
            let mut piece = match parameters.position(|parameter| *parameter == token.text) {
                Some(at) if follows_paste || is_paste(index + 1) => arguments[at].clone(),
                Some(at) => self.expand_at_depth(arguments[at].clone(), depth + 1)?,
                None => vec![Token { span: name.span, ..token.clone() }],
            };
            for made in &piece {
                self.spend(made, name)?;
            }
            let pastes = follows_paste && can_paste;
            can_paste = pastes || !piece.is_empty();
            if pastes
                && !piece.is_empty()
                && let Some(left) = result.pop()
            {
                piece[0] = Token::new(&format!("{}{}", left.text, piece[0].text), name.span);
            }
            result.extend(piece);
        }
        Ok(result)
    }

    /// A long token counts as several, since pasting can double its length each time.
    fn spend(&mut self, token: &Token, name: &Token) -> Result<(), Diagnostic> {
        self.spent += 1 + token.text.len() / 64;
        if self.spent > limits::MACRO_TOKENS {
            let limit = limits::MACRO_TOKENS;
            let message = format!("expanding the macros takes more than {limit} tokens, the limit");
            return Err(name.error(message));
        }
        Ok(())
    }
}

fn parameter_names(list: &[Token]) -> Result<Vec<Rc<str>>, Diagnostic> {
    let mut names = Vec::new();
    for pair in list.chunks(2) {
        if !pair[0].is_word() || pair.get(1).is_some_and(|separator| !separator.is(",")) {
            return Err(pair[0].error("expected the names of the macro's parameters, and commas"));
        }
        names.push(pair[0].text.clone());
    }
    Ok(names)
}

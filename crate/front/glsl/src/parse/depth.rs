//! Bounds the depth of the tree before it is made, since even dropping a tree recurses.

use glsl_lang::lexer::Token as Terminal;
use phiscope_core::limits;

/// What stands inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// Its commas part arguments or elements, and nest nothing.
    is_list: bool,
    /// The `if`s and loops of the statement that is being read.
    statements: usize,
    /// The operators of the expression that is being read.
    operators: usize,
    /// The deepest of the brackets in that expression.
    inner: usize,
    deepest: usize,
}

/// The position where the tree may first be too deep.
pub fn first_too_deep(terminals: &[Terminal]) -> Option<usize> {
    use Terminal::*;
    let mut outer: Vec<Level> = Vec::new();
    let mut level = Level::default();
    for (index, terminal) in terminals.iter().enumerate() {
        let previous = index.checked_sub(1).map(|before| &terminals[before]);
        match terminal {
            Identifier(_) | TypeName(_) | IntConstant(_) => {}
            LeftParen | LeftBracket | LeftBrace => {
                let is_list = matches!(
                    (previous, terminal),
                    (Some(Identifier(_) | RightBracket), LeftParen) | (Some(Equal), LeftBrace)
                ) || (level.is_list && *terminal == LeftBrace);
                level.operators += 1;
                outer.push(std::mem::replace(&mut level, Level { is_list, ..Level::default() }));
            }
            RightParen | RightBracket | RightBrace => {
                let closed = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.inner = level.inner.max(closed.deepest);
            }
            If | For | While | Do | Switch => level.statements += 1,
            Comma if level.is_list => level.end_expression(),
            _ => level.operators += 1,
        }
        level.deepest = level.deepest.max(level.statements + level.operators + level.inner);
        if level.deepest + outer.len() > limits::GLSL_OPERATORS {
            return Some(index);
        }
        if matches!(terminal, Semicolon | RightBrace) {
            level.end_expression();
            if terminals.get(index + 1) != Some(&Else) {
                level.statements = 0;
            }
        }
    }
    None
}

impl Level {
    fn end_expression(&mut self) {
        self.operators = 0;
        self.inner = 0;
    }
}

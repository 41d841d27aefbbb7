//! Refuses what would overflow the stack, as naga walks everything by recursion.
//!
//! naga limits brackets. But `a + b + c` is a tree too, and so is a chain of `else if`, of types
//! that hold one another, or of declarations that use one another.

use phiscope_core::error::Diagnostic;
use phiscope_core::limits::{TYPE_NESTING, WGSL_DECLARATIONS, WGSL_NESTING, WGSL_OPERATORS};
use phiscope_front_shader::source::tokens;

use crate::text::Text;

pub fn check_text(text: &Text) -> Result<(), Diagnostic> {
    let mut statements = Statements::default();
    let mut expression = Expression::default();
    for (line, number) in without_nested_comments(&text.code).lines().zip(1..) {
        for token in tokens(line) {
            statements.count(token);
            expression.count(token);
            let cause = if statements.depth > WGSL_NESTING {
                format!("statements may nest at most {WGSL_NESTING} deep, counting each `else if`")
            } else if expression.height() > WGSL_OPERATORS {
                format!("brackets and operators may nest at most {WGSL_OPERATORS} deep")
            } else if statements.declarations > WGSL_DECLARATIONS {
                format!("a module may have at most {WGSL_DECLARATIONS} declarations")
            } else {
                continue;
            };
            let offset = token.as_ptr().addr() - line.as_ptr().addr();
            let column = line[..offset].chars().count() as u32 + 1;
            return Err(Diagnostic::new(number, column, cause));
        }
    }
    Ok(())
}

pub fn check_types(module: &naga::Module, text: &Text) -> Result<(), Diagnostic> {
    use naga::TypeInner::{Array, BindingArray, Pointer, Struct};
    // A type comes after those that it holds.
    let mut depths: Vec<u8> = Vec::new();
    for (handle, ty) in module.types.iter() {
        let deepest_part = match &ty.inner {
            Array { base, .. } | BindingArray { base, .. } | Pointer { base, .. } => {
                Some(depths[base.index()])
            }
            Struct { members, .. } => members.iter().map(|member| depths[member.ty.index()]).max(),
            _ => None,
        };
        let depth = deepest_part.map_or(0, |depth| depth + 1);
        if depth > TYPE_NESTING {
            let cause = format!("types may nest at most {TYPE_NESTING} deep");
            return Err(text.diagnostic(module.types.get_span(handle), cause));
        }
        depths.push(depth);
    }
    Ok(())
}

/// How deep the statements are, token by token.
#[derive(Default)]
struct Statements {
    /// Each `else` is one deeper than its `if`.
    depth: usize,
    /// The depth before each open brace.
    braces: Vec<usize>,
    is_after_body: bool,
    declarations: usize,
}

impl Statements {
    fn count(&mut self, token: &str) {
        if self.is_after_body && token != "else" {
            self.depth = self.braces.last().map_or(0, |outside| outside + 1);
        }
        self.is_after_body = token == "}";
        match token {
            "{" => {
                self.braces.push(self.depth);
                self.depth += 1;
            }
            "}" => self.depth = self.braces.pop().unwrap_or(0),
            "else" => self.depth += 1,
            "fn" | "const" | "override" | "var" | "struct" | "alias" if self.braces.is_empty() => {
                self.declarations += 1;
            }
            _ => {}
        }
    }
}

/// About how high the tree of an expression is, token by token.
#[derive(Default)]
struct Expression {
    innermost: Sum,
    /// What stands before each open bracket.
    outer: Vec<Sum>,
}

/// Terms, with operators between them that bind loosely.
#[derive(Default)]
struct Sum {
    operators: usize,
    last_term: usize,
    highest_term: usize,
    /// Among those before a comma.
    highest_argument: usize,
}

impl Expression {
    fn count(&mut self, token: &str) {
        let sum = &mut self.innermost;
        match token {
            "(" | "[" => self.outer.push(std::mem::take(sum)),
            ")" | "]" => {
                let inside = sum.height();
                *sum = self.outer.pop().unwrap_or_default();
                sum.last_term = sum.last_term.max(inside) + 1;
            }
            "," => *sum = Sum { highest_argument: sum.height(), ..Sum::default() },
            ";" | "{" | "}" => *sum = Sum::default(),
            "*" | "/" | "%" | "!" | "~" | "." => sum.last_term += 1,
            "+" | "-" | "&" | "|" | "^" | "<" => {
                sum.operators += 1;
                sum.highest_term = sum.highest_term.max(sum.last_term);
                sum.last_term = 0;
            }
            _ => {}
        }
    }

    fn height(&self) -> usize {
        self.outer.len() + self.innermost.height()
    }
}

impl Sum {
    fn height(&self) -> usize {
        self.highest_argument.max(self.operators + self.highest_term.max(self.last_term))
    }
}

/// Blanks stand for the comments. Unlike C's, they may hold one another.
fn without_nested_comments(code: &str) -> String {
    let mut kept = String::with_capacity(code.len());
    let mut open_comments = 0;
    let mut is_in_line_comment = false;
    let mut characters = code.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, characters.peek()) {
            ('\n', _) => {
                is_in_line_comment = false;
                kept.push('\n');
            }
            _ if is_in_line_comment => {}
            ('/', Some('/')) if open_comments == 0 => is_in_line_comment = true,
            ('/', Some('*')) => {
                open_comments += 1;
                characters.next();
                kept.push_str("  ");
            }
            ('*', Some('/')) if open_comments > 0 => {
                open_comments -= 1;
                characters.next();
                kept.push_str("  ");
            }
            _ => kept.push(if open_comments == 0 { character } else { ' ' }),
        }
    }
    kept
}

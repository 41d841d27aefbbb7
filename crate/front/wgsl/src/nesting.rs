//! Refuses what would overflow the stack, as naga walks everything by recursion.
//!
//! naga limits brackets. But `a + b + c` is a tree too, and so is a chain of `else if`, of types
//! that hold one another, or of declarations that use one another.

use phiscope_core::error::Diagnostic;
use phiscope_core::limits::{TYPE_NESTING, WGSL_DECLARATIONS, WGSL_NESTING};
use phiscope_front_shader::source::tokens;

use crate::text::Text;

pub fn check_text(text: &Text) -> Result<(), Diagnostic> {
    let mut depth = Depth::default();
    for (line, number) in without_nested_comments(&text.code).lines().zip(1..) {
        for token in tokens(line) {
            depth.count(token);
            let cause = if depth.now > WGSL_NESTING {
                format!("statements, brackets and operators may nest at most {WGSL_NESTING} deep")
            } else if depth.declarations > WGSL_DECLARATIONS {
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

/// A bound on the depth of the tree, token by token.
#[derive(Default)]
struct Depth {
    now: usize,
    /// Where the statement or the argument started. Each `else` is one deeper than its `if`.
    start: usize,
    brackets: Vec<Bracket>,
    previous: String,
    declarations: usize,
}

/// How things stood when it was opened.
#[derive(Clone, Copy, Default)]
struct Bracket {
    outside: usize,
    start: usize,
    inside: usize,
}

impl Depth {
    fn count(&mut self, token: &str) {
        if self.previous == "}" && token != "else" {
            self.start = self.brackets.last().map_or(0, |bracket| bracket.inside);
            self.now = self.start;
        }
        match token {
            "(" => self.open(),
            // An index is a link in a chain, as in `a[0][1]`.
            "[" => {
                self.now += 1;
                self.open();
            }
            // A body stands beside its condition, and not below it.
            "{" => {
                self.now = self.start;
                self.open();
            }
            ")" | "]" | "}" => {
                let bracket = self.brackets.pop().unwrap_or_default();
                self.now = bracket.outside;
                self.start = bracket.start;
            }
            ";" | "," => self.now = self.start,
            "else" => {
                self.start += 1;
                self.now = self.start;
            }
            // `&&` is one operator, and so is `||`.
            "&" | "|" if self.previous == token => return self.previous.clear(),
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "<" => self.now += 1,
            // Not that of a number.
            "." if !self.previous.starts_with(|c: char| c.is_ascii_digit()) => self.now += 1,
            "fn" | "const" | "override" | "var" | "struct" | "alias"
                if self.brackets.is_empty() =>
            {
                self.declarations += 1;
            }
            _ => {}
        }
        token.clone_into(&mut self.previous);
    }

    fn open(&mut self) {
        let inside = self.now + 1;
        self.brackets.push(Bracket { outside: self.now, start: self.start, inside });
        self.now = inside;
        self.start = inside;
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

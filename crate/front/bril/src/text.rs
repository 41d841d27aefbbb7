//! Bril's text form.

use super::Read;
use super::program::{Function, Instruction, Literal, Position, Type};

pub fn parse(text: &str) -> Read<Vec<Function<'_>>> {
    let (mut tokens, mut functions) = (Tokens::new(text), Vec::new());
    while !tokens.current.is_empty() {
        if matches!(tokens.current, "from" | "struct") {
            return tokens
                .at
                .fail("imports and structs are extensions that phiscope does not read");
        }
        let mut function = tokens.signature()?;
        while !tokens.eat("}") {
            function.body.push(tokens.instruction()?);
        }
        functions.push(function);
    }
    Ok(functions)
}

struct Tokens<'a> {
    /// Empty at the end of the text.
    current: &'a str,
    at: Position,
    /// Just past the token before the current one.
    after_previous: Position,
    rest: &'a str,
    line: u32,
    column: u32,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str) -> Self {
        let (at, after_previous) = Default::default();
        let mut tokens = Self { current: "", at, after_previous, rest: text, line: 1, column: 1 };
        tokens.advance();
        tokens
    }

    fn advance(&mut self) -> &'a str {
        self.after_previous = Position::Text { line: self.line, column: self.column };
        while let Some(first) = self.rest.chars().next() {
            match first {
                '#' => self.take(self.rest.find('\n').unwrap_or(self.rest.len())),
                space if space.is_whitespace() => self.take(space.len_utf8()),
                _ => break,
            };
        }
        self.at = Position::Text { line: self.line, column: self.column };
        let token = self.take(token_length(self.rest));
        std::mem::replace(&mut self.current, token)
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        (self.rest, self.line, self.column) = match taken {
            "\n" => (rest, self.line + 1, 1),
            _ => (rest, self.line, self.column + taken.chars().count() as u32),
        };
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        (self.current == token).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, token: &str) -> Read {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    fn expected<T>(&self, what: &str) -> Read<T> {
        match self.current {
            "" => self.after_previous.fail(format!("expected {what}, but the text ends")),
            found => self.at.fail(format!("expected {what}, found `{}`", found.escape_debug())),
        }
    }

    fn name(&mut self, what: &str) -> Read<&'a str> {
        if is_name(self.current) { Ok(self.advance()) } else { self.expected(what) }
    }

    /// Up to the opening brace.
    fn signature(&mut self) -> Read<Function<'a>> {
        let (at, mut parameters) = (self.at, Vec::new());
        let Some(name) = self.current.strip_prefix('@') else {
            return self.expected("a function, such as `@main {`");
        };
        self.advance();
        let has_list = self.eat("(");
        while has_list && !self.eat(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            let name = self.name("the name of a parameter")?;
            self.expect(":")?;
            parameters.push((name, self.ty()?));
        }
        let result = self.annotation()?;
        self.expect("{")?;
        Ok(Function { name, parameters, result, body: Vec::new(), at })
    }

    fn annotation(&mut self) -> Read<Option<Type>> {
        self.eat(":").then(|| self.ty()).transpose()
    }

    fn ty(&mut self) -> Read<Type> {
        let mut pointers = 0;
        while self.eat("ptr") {
            self.expect("<")?;
            pointers += 1;
        }
        let (at, name) = (self.at, self.name("a type")?);
        (0..pointers).try_for_each(|_| self.expect(">"))?;
        Type::named(name, pointers, at)
    }

    fn instruction(&mut self) -> Read<Instruction<'a>> {
        let at = self.at;
        if let Some(label) = self.current.strip_prefix('.') {
            self.advance();
            return self.expect(":").map(|()| Instruction::label(label, at));
        }
        let op = self.name("an instruction or `}`")?;
        let mut instruction = Instruction { op, at, ..Instruction::default() };
        if matches!(self.current, ":" | "=") {
            (instruction.destination, instruction.ty) = (Some(op), self.annotation()?);
            self.expect("=")?;
            instruction.op = self.name("an operation")?;
        }
        if instruction.op == "const" {
            instruction.literal = Some(self.literal()?);
        }
        // Where the `;` belongs, if the instruction turns out to have run into the next line.
        let mut line_end = None;
        while !self.eat(";") {
            line_end = line_end.or((self.at.line() != at.line()).then_some(self.after_previous));
            match self.current.split_at_checked(1) {
                Some((".", label)) => instruction.labels.push(label),
                Some(("@", function)) => instruction.functions.push(function),
                _ if is_name(self.current) => instruction.arguments.push(self.current),
                _ if let Some(end) = line_end => return end.fail("expected `;`"),
                _ => return self.expected("a variable, a label or `;`"),
            }
            self.advance();
        }
        Ok(instruction)
    }

    fn literal(&mut self) -> Read<Literal> {
        let text = self.current;
        let literal = match text.parse() {
            Ok(boolean) => Literal::Bool(boolean),
            _ if let Some((character, _)) = character_literal(text) => Literal::Char(character),
            _ if text.starts_with('\'') => {
                return self.at.fail(r"a char is one character in quotes, such as 'a' or '\n'");
            }
            _ if text == "nullptr" => Literal::Int(0),
            _ if let Ok(integer) = text.parse() => Literal::Int(integer),
            _ if let Ok(float) = text.parse() => Literal::Float(float),
            _ => return self.expected("a number, a character, `true` or `false`"),
        };
        self.advance();
        Ok(literal)
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '%')
}

/// The character that the text starts with, as `'a'` or `'\n'`, and the length of that in bytes.
fn character_literal(text: &str) -> Option<(char, usize)> {
    let mut inside = text.strip_prefix('\'')?.chars();
    let first = inside.next().filter(|&first| first != '\n')?;
    let escaped = match (first, inside.next()?) {
        (_, '\'') => return Some((first, first.len_utf8() + 2)),
        ('\\', '0') => '\0',
        ('\\', 'a') => '\u{7}',
        ('\\', 'b') => '\u{8}',
        ('\\', 't') => '\t',
        ('\\', 'n') => '\n',
        ('\\', 'v') => '\u{b}',
        ('\\', 'f') => '\u{c}',
        ('\\', 'r') => '\r',
        _ => return None,
    };
    (inside.next()? == '\'').then_some((escaped, 4))
}

fn token_length(text: &str) -> usize {
    if let Some((_, length)) = character_literal(text) {
        return length;
    }
    let is_part = |c: char| c.is_alphanumeric() || "_%.".contains(c);
    let Some(first) = text.chars().next() else { return 0 };
    if !is_part(first) && !"@+-".contains(first) {
        return first.len_utf8();
    }
    let is_exponent = |at: usize| !is_name(text) && text[..at].ends_with(['e', 'E']);
    let ends = |&(at, c): &(usize, char)| !(is_part(c) || ("+-".contains(c) && is_exponent(at)));
    text.char_indices().skip(1).find(ends).map_or(text.len(), |(at, _)| at)
}

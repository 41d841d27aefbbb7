//! Bril's text form, by recursive descent.

mod lexer;

use phiscope_core::error::Diagnostic;

use crate::Read;
use crate::operation::Operation;
use crate::position::Position;
use crate::program::{Function, Instruction, Item, Label, Literal, Parameter};
use crate::types::Type;
use lexer::{CharacterLiteral, Lexer, Token};

pub fn parse(text: &str) -> Read<Vec<Function<'_>>> {
    let mut parser = Parser::new(text);
    let mut functions = Vec::new();
    while !parser.current.text.is_empty() {
        functions.push(parser.function()?);
    }
    Ok(functions)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    current: Token<'a>,
    previous: Token<'a>,
}

/// The grammar.
impl<'a> Parser<'a> {
    /// `@name(a: int): int { ... }`
    fn function(&mut self) -> Read<Function<'a>> {
        if matches!(self.current.text, "from" | "struct") {
            return Err(
                self.error("imports and structs are extensions that phiscope does not read")
            );
        }
        let Some(name) = self.current.text.strip_prefix('@') else {
            return Err(self.expected("a function, such as `@main {`"));
        };
        let at = Position::Text(self.current.span());
        self.advance();
        let parameters = self.parameters()?;
        let result = self.annotation()?;
        self.expect("{")?;
        let mut body = Vec::new();
        while !self.eat("}") {
            body.push(self.item()?);
        }
        Ok(Function { name, parameters, result, body, at })
    }

    /// `(a: int, b: bool)`, or nothing.
    fn parameters(&mut self) -> Read<Vec<Parameter<'a>>> {
        let mut parameters = Vec::new();
        if !self.eat("(") {
            return Ok(parameters);
        }
        while !self.eat(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            let first = self.current;
            let name = self.name("the name of a parameter")?;
            self.expect(":")?;
            let ty = self.ty()?;
            parameters.push(Parameter { name, ty, at: self.since(first) });
        }
        Ok(parameters)
    }

    /// `: int`, or nothing.
    fn annotation(&mut self) -> Read<Option<Type>> {
        if !self.eat(":") {
            return Ok(None);
        }
        Ok(Some(self.ty()?))
    }

    fn ty(&mut self) -> Read<Type> {
        let mut pointers = 0;
        while self.eat("ptr") {
            self.expect("<")?;
            pointers += 1;
        }
        let at = Position::Text(self.current.span());
        let name = self.name("a type")?;
        for _ in 0..pointers {
            self.expect(">")?;
        }
        Type::named(name, pointers, at)
    }

    fn item(&mut self) -> Read<Item<'a>> {
        let first = self.current;
        let Some(name) = first.text.strip_prefix('.') else {
            return Ok(Item::Instruction(self.instruction()?));
        };
        self.advance();
        self.expect(":")?;
        Ok(Item::Label(Label { name, at: self.since(first) }))
    }

    /// `x: int = add a b;` or `jmp .top;`
    fn instruction(&mut self) -> Read<Instruction<'a>> {
        let first = self.current;
        let mut instruction = self.destination_and_operation()?;
        if instruction.operation == Operation::Const {
            instruction.literal = Some(self.literal()?);
        }
        self.operands(&mut instruction, first.line)?;
        instruction.at = self.since(first);
        Ok(instruction)
    }

    fn destination_and_operation(&mut self) -> Read<Instruction<'a>> {
        let at = Position::Text(self.current.span());
        let name = self.name("an instruction or `}`")?;
        if !matches!(self.current.text, ":" | "=") {
            return Ok(Instruction::new(name, at));
        }
        let ty = self.annotation()?;
        self.expect("=")?;
        let operation = self.name("an operation")?;
        Ok(Instruction { destination: Some(name), ty, ..Instruction::new(operation, at) })
    }

    /// Variables, labels and functions in any order, and the `;`.
    fn operands(&mut self, instruction: &mut Instruction<'a>, first_line: u32) -> Read {
        // Where the `;` belongs, if the instruction turns out to have run into the next line.
        let mut line_end = None;
        while !self.eat(";") {
            let token = self.current;
            if line_end.is_none() && token.line != first_line {
                line_end = Some(self.previous.span_after());
            }
            if let Some(label) = token.text.strip_prefix('.') {
                instruction.labels.push(label);
            } else if let Some(function) = token.text.strip_prefix('@') {
                instruction.functions.push(function);
            } else if token.is_name() {
                instruction.arguments.push(token.text);
            } else if let Some(line_end) = line_end {
                return Err(Diagnostic::at(line_end, "expected `;`"));
            } else {
                return Err(self.expected("a variable, a label or `;`"));
            }
            self.advance();
        }
        Ok(())
    }

    fn literal(&mut self) -> Read<Literal> {
        let text = self.current.text;
        let literal = match text {
            "true" => Literal::Bool(true),
            "false" => Literal::Bool(false),
            "nullptr" => Literal::Int(0),
            _ if let Some(quoted) = CharacterLiteral::starting(text) => {
                Literal::Char(quoted.character)
            }
            _ if text.starts_with('\'') => {
                return Err(self.error(r"a char is one character in quotes, such as 'a' or '\n'"));
            }
            _ if let Ok(integer) = text.parse() => Literal::Int(integer),
            _ if let Ok(float) = text.parse() => Literal::Float(float),
            _ => return Err(self.expected("a number, a character, `true` or `false`")),
        };
        self.advance();
        Ok(literal)
    }
}

/// Moving through the tokens.
impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        let mut lexer = Lexer::new(text);
        let current = lexer.next_token();
        Self { lexer, current, previous: current }
    }

    fn advance(&mut self) {
        self.previous = self.current;
        self.current = self.lexer.next_token();
    }

    /// Moves past the token, if it is next.
    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.current.text == token;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Read {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn name(&mut self, what: &str) -> Read<&'a str> {
        if !self.current.is_name() {
            return Err(self.expected(what));
        }
        self.advance();
        Ok(self.previous.text)
    }

    /// From `first` through the last token that was taken.
    fn since(&self, first: Token) -> Position {
        Position::Text(first.span_through(self.previous))
    }

    fn expected(&self, what: &str) -> Diagnostic {
        match self.current.text {
            "" => {
                let message = format!("expected {what}, but the text ends");
                Diagnostic::at(self.previous.span_after(), message)
            }
            found => self.error(&format!("expected {what}, found `{}`", found.escape_debug())),
        }
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::at(self.current.span(), message)
    }
}

//! A Bril program as its text and its JSON both describe it.

use phiscope_core::error::Diagnostic;
use phiscope_core::ir::{self, Scalar, Size};

use super::Read;

pub struct Function<'a> {
    pub name: &'a str,
    pub parameters: Vec<(&'a str, Type)>,
    pub result: Option<Type>,
    pub body: Vec<Instruction<'a>>,
    pub at: Position,
}

/// A label counts as an instruction: its `op` is [`Instruction::LABEL`], and it has one label.
#[derive(Default)]
pub struct Instruction<'a> {
    pub op: &'a str,
    pub destination: Option<&'a str>,
    pub ty: Option<Type>,
    pub arguments: Vec<&'a str>,
    pub labels: Vec<&'a str>,
    pub functions: Vec<&'a str>,
    pub literal: Option<Literal>,
    pub at: Position,
}

#[derive(Clone, Copy)]
pub enum Literal {
    Int(i64),
    Float(f64),
    Bool(bool),
    Char(char),
}

/// `ptr<ptr<int>>` is an int behind two pointers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    pub base: Base,
    pub pointers: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Base {
    Int,
    Float,
    Bool,
    Char,
}

#[derive(Clone, Copy)]
pub enum Position {
    Text {
        line: u32,
        column: u32,
    },
    /// Both count from 1. Instruction 0 stands for the function as a whole.
    Json {
        function: usize,
        instruction: usize,
    },
}

impl<'a> Instruction<'a> {
    pub const LABEL: &'static str = ".";

    pub fn label(name: &'a str, at: Position) -> Self {
        Self { op: Self::LABEL, labels: vec![name], at, ..Self::default() }
    }
}

impl Type {
    pub const INT: Self = Self { base: Base::Int, pointers: 0 };
    pub const FLOAT: Self = Self { base: Base::Float, pointers: 0 };
    pub const BOOL: Self = Self { base: Base::Bool, pointers: 0 };
    pub const CHAR: Self = Self { base: Base::Char, pointers: 0 };
    /// Stands for every pointer type, since the IR does not tell them apart.
    pub const POINTER: Self = Self { base: Base::Int, pointers: 1 };

    pub fn named(name: &str, pointers: usize, at: Position) -> Read<Self> {
        let base = match name {
            "int" => Base::Int,
            "float" => Base::Float,
            "bool" => Base::Bool,
            "char" => Base::Char,
            _ => return at.fail(format!("`{name}` is not int, bool, float, char or ptr<...>")),
        };
        Ok(Self { base, pointers })
    }

    /// Without what a pointer points at.
    pub fn erased(self) -> Self {
        if self.pointers == 0 { self } else { Self::POINTER }
    }

    pub fn pointee(self) -> Option<Self> {
        Some(Self { pointers: self.pointers.checked_sub(1)?, ..self })
    }

    /// The type of a variable in the IR. Pointers and characters are unsigned numbers.
    pub fn lowered(self) -> ir::Type {
        let scalar = match self {
            Self::INT => Scalar::Int,
            Self::FLOAT => Scalar::Float,
            Self::BOOL => Scalar::Bool,
            _ => Scalar::Uint,
        };
        ir::Type::vector(scalar, self.size())
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::INT => "an int",
            Self::FLOAT => "a float",
            Self::BOOL => "a bool",
            Self::CHAR => "a char",
            _ => "a pointer",
        }
    }

    /// What `@print` calls it. A bool is told by its size.
    pub fn format(self) -> &'static str {
        match self {
            Self::FLOAT => "float",
            Self::CHAR => "char",
            _ => "int",
        }
    }

    pub fn size(self) -> Size {
        match self {
            Self::BOOL => Size::BOOL,
            Self::CHAR => Size::WORD,
            _ => Size { bits: 64, width: 1 },
        }
    }
}

impl Position {
    pub fn span(self) -> ir::Span {
        match self {
            Self::Text { line, column } => ir::Span::Text { line, column, length: 0 },
            Self::Json { .. } => ir::Span::None,
        }
    }

    pub fn line(self) -> u32 {
        if let Self::Text { line, .. } = self { line } else { 0 }
    }

    pub fn fail<T>(self, message: impl std::fmt::Display) -> Read<T> {
        Err(match self {
            Self::Text { line, column } => Diagnostic::new(line, column, message.to_string()),
            Self::Json { function, instruction: 0 } => {
                Diagnostic::whole(format!("function {function}: {message}"))
            }
            Self::Json { function, instruction } => Diagnostic::whole(format!(
                "function {function}, instruction {instruction}: {message}"
            )),
        })
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::Text { line: 0, column: 0 }
    }
}

//! A Bril program as its text and its JSON both describe it.

use phiscope_core::error::Diagnostic;
use phiscope_core::ir::{Scalar, Size};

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
}

/// `ptr<ptr<int>>` is an int behind two pointers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub base: Scalar,
    pub pointers: usize,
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
    pub const INT: Self = Self { base: Scalar::Int, pointers: 0 };
    pub const FLOAT: Self = Self { base: Scalar::Float, pointers: 0 };
    pub const BOOL: Self = Self { base: Scalar::Bool, pointers: 0 };

    pub fn named(name: &str, pointers: usize, at: Position) -> Read<Self> {
        let base = match name {
            "int" => Scalar::Int,
            "float" => Scalar::Float,
            "bool" => Scalar::Bool,
            _ => return at.fail(format!("`{name}` is not int, bool, float or ptr<...>")),
        };
        Ok(Self { base, pointers })
    }

    /// What a variable of this type holds in the IR. A pointer is an unsigned number.
    pub fn scalar(self) -> Scalar {
        if self.pointers == 0 { self.base } else { Scalar::Uint }
    }

    pub fn description(self) -> &'static str {
        match self.scalar() {
            Scalar::Int => "an int",
            Scalar::Uint => "a pointer",
            Scalar::Float => "a float",
            Scalar::Bool => "a bool",
        }
    }

    pub fn size(self) -> Size {
        if self == Self::BOOL { Size::BOOL } else { Size { bits: 64, width: 1 } }
    }
}

impl Position {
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

//! A Bril program as its text and its JSON both describe it.

use rustc_hash::FxHashMap;

use crate::operation::Operation;
use crate::position::Position;
use crate::types::Type;

/// By their names.
pub type Functions<'a> = FxHashMap<&'a str, &'a Function<'a>>;

pub struct Function<'a> {
    pub name: &'a str,
    pub parameters: Vec<Parameter<'a>>,
    pub result: Option<Type>,
    pub body: Vec<Item<'a>>,
    pub at: Position,
}

pub struct Parameter<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub at: Position,
}

pub enum Item<'a> {
    Label(Label<'a>),
    Instruction(Instruction<'a>),
}

pub struct Label<'a> {
    pub name: &'a str,
    pub at: Position,
}

pub struct Instruction<'a> {
    pub operation: Operation,
    /// Of the operation, for messages.
    pub spelling: &'a str,
    pub destination: Option<&'a str>,
    /// Of the destination, if it is stated.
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

impl<'a> Function<'a> {
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = &Instruction<'a>> {
        self.body.iter().filter_map(|item| match item {
            Item::Instruction(instruction) => Some(instruction),
            Item::Label(_) => None,
        })
    }
}

impl<'a> Instruction<'a> {
    /// With no destination and no operands.
    pub fn new(spelling: &'a str, at: Position) -> Self {
        Self {
            operation: Operation::named(spelling),
            spelling,
            destination: None,
            ty: None,
            arguments: Vec::new(),
            labels: Vec::new(),
            functions: Vec::new(),
            literal: None,
            at,
        }
    }
}

impl Literal {
    /// The type that it has where none is stated.
    pub fn ty(self) -> Type {
        match self {
            Self::Int(_) => Type::INT,
            Self::Float(_) => Type::FLOAT,
            Self::Bool(_) => Type::BOOL,
            Self::Char(_) => Type::CHAR,
        }
    }

    /// `None` if it does not fit the type.
    pub fn bits(self, ty: Type) -> Option<u64> {
        match (self, ty.erased()) {
            (Self::Bool(truth), Type::BOOL) => Some(truth.into()),
            (Self::Char(character), Type::CHAR) => Some(character.into()),
            (Self::Int(number), Type::INT | Type::POINTER) => Some(number as u64),
            (Self::Int(number), Type::FLOAT) => Some((number as f64).to_bits()),
            (Self::Float(number), Type::FLOAT) => Some(number.to_bits()),
            // JSON does not tell 2 from 2.0. Past 2^53 a float has lost digits.
            (Self::Float(number), Type::INT) if number.fract() == 0.0 && number.abs() < 9e15 => {
                Some(number as i64 as u64)
            }
            _ => None,
        }
    }
}

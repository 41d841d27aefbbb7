//! Bril's types, and what each is in the IR.

use phiscope_core::ir::{self, Format, Scalar, Size};

use crate::Read;
use crate::position::Position;

/// `ptr<ptr<int>>` is an int behind two pointers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    base: Base,
    pointers: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Base {
    Int,
    Float,
    Bool,
    Char,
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
            _ => {
                return Err(at.error(format!("`{name}` is not int, bool, float, char or ptr<...>")));
            }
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

    pub fn description(self) -> &'static str {
        match self {
            Self::INT => "an int",
            Self::FLOAT => "a float",
            Self::BOOL => "a bool",
            Self::CHAR => "a char",
            _ => "a pointer",
        }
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

    pub fn size(self) -> Size {
        match self {
            Self::BOOL => Size::BOOL,
            Self::CHAR => Size::WORD,
            _ => Size { bits: 64, width: 1 },
        }
    }

    /// How a run reads and prints it. A bool is told by its size.
    pub fn format(self) -> Format {
        match self {
            Self::FLOAT => Format::Float,
            Self::CHAR => Format::Character,
            _ => Format::Integer,
        }
    }
}

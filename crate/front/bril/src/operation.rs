//! Bril's operations. This is the one place that knows how they are spelt.

use phiscope_core::opcode::Family;

use crate::types::Type;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Const,
    Id,
    Arithmetic(Arithmetic),
    /// These two can fail, so they are no arithmetic.
    Div,
    IntToChar,
    Print,
    Nop,

    Jump,
    Branch,
    Call,
    Return,

    Alloc,
    Free,
    Load,
    Store,
    PointerAdd,

    Phi,
    Set,
    Get,
    Undef,

    /// It is refused only after the whole program has parsed, as it is no mistake of syntax.
    Unknown,
}

/// An operation that is one opcode of the IR.
#[derive(Clone, Copy, PartialEq)]
pub struct Arithmetic {
    pub family: Family,
    /// The IR has no `>`: it is `<` with the operands swapped.
    pub swaps_operands: bool,
    pub operands: &'static [Type],
    pub result: Type,
}

impl Operation {
    pub fn named(name: &str) -> Self {
        match name {
            "const" => Self::Const,
            "id" => Self::Id,
            "div" => Self::Div,
            "int2char" => Self::IntToChar,
            "print" => Self::Print,
            "nop" => Self::Nop,
            "jmp" => Self::Jump,
            "br" => Self::Branch,
            "call" => Self::Call,
            "ret" => Self::Return,
            "alloc" => Self::Alloc,
            "free" => Self::Free,
            "load" => Self::Load,
            "store" => Self::Store,
            "ptradd" => Self::PointerAdd,
            "phi" => Self::Phi,
            "set" => Self::Set,
            "get" => Self::Get,
            "undef" => Self::Undef,
            _ => Arithmetic::named(name).map_or(Self::Unknown, Self::Arithmetic),
        }
    }
}

impl Arithmetic {
    fn named(name: &str) -> Option<Self> {
        const INTS: &[Type] = &[Type::INT; 2];
        const FLOATS: &[Type] = &[Type::FLOAT; 2];
        const BOOLS: &[Type] = &[Type::BOOL; 2];
        const CHARS: &[Type] = &[Type::CHAR; 2];
        Some(match name {
            "add" => Self::new(Family::Iadd, INTS, Type::INT),
            "sub" => Self::new(Family::Isub, INTS, Type::INT),
            "mul" => Self::new(Family::Imul, INTS, Type::INT),
            "eq" => Self::new(Family::Ieq, INTS, Type::BOOL),
            "lt" => Self::new(Family::Ilt, INTS, Type::BOOL),
            "gt" => Self::new(Family::Ilt, INTS, Type::BOOL).swapped(),
            "ge" => Self::new(Family::Ige, INTS, Type::BOOL),
            "le" => Self::new(Family::Ige, INTS, Type::BOOL).swapped(),

            "and" => Self::new(Family::Iand, BOOLS, Type::BOOL),
            "or" => Self::new(Family::Ior, BOOLS, Type::BOOL),
            "not" => Self::new(Family::Inot, &[Type::BOOL], Type::BOOL),

            "fadd" => Self::new(Family::Fadd, FLOATS, Type::FLOAT),
            "fsub" => Self::new(Family::Fsub, FLOATS, Type::FLOAT),
            "fmul" => Self::new(Family::Fmul, FLOATS, Type::FLOAT),
            "fdiv" => Self::new(Family::Fdiv, FLOATS, Type::FLOAT),
            "feq" => Self::new(Family::Feq, FLOATS, Type::BOOL),
            "flt" => Self::new(Family::Flt, FLOATS, Type::BOOL),
            "fgt" => Self::new(Family::Flt, FLOATS, Type::BOOL).swapped(),
            "fge" => Self::new(Family::Fge, FLOATS, Type::BOOL),
            "fle" => Self::new(Family::Fge, FLOATS, Type::BOOL).swapped(),

            "ceq" => Self::new(Family::Ieq, CHARS, Type::BOOL),
            "clt" => Self::new(Family::Ult, CHARS, Type::BOOL),
            "cgt" => Self::new(Family::Ult, CHARS, Type::BOOL).swapped(),
            "cge" => Self::new(Family::Uge, CHARS, Type::BOOL),
            "cle" => Self::new(Family::Uge, CHARS, Type::BOOL).swapped(),

            "char2int" => Self::new(Family::U2u, &[Type::CHAR], Type::INT),
            "float2bits" => Self::new(Family::Mov, &[Type::FLOAT], Type::INT),
            "bits2float" => Self::new(Family::Mov, &[Type::INT], Type::FLOAT),
            _ => return None,
        })
    }

    fn new(family: Family, operands: &'static [Type], result: Type) -> Self {
        Self { family, swaps_operands: false, operands, result }
    }

    fn swapped(self) -> Self {
        Self { swaps_operands: true, ..self }
    }
}

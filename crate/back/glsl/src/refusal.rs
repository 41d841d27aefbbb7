//! Why something cannot be written, and whether another try could do better.

use std::fmt::Display;

use phiscope_core::ir::{Inst, Op, Span};

use crate::address::Memory;

pub type Written<T = ()> = Result<T, Refusal>;

pub struct Refusal {
    pub message: String,
    pub span: Span,
    pub remedy: Option<Remedy>,
}

/// A way of writing that covers more, and reads less well.
#[derive(Clone, Copy, PartialEq)]
pub enum Remedy {
    Inline,
    /// Declare this buffer as an array of words, and not by its members.
    AsWords(Memory),
}

impl Refusal {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: Span::None, remedy: None }
    }

    pub fn no_form(what: impl Display) -> Self {
        Self::new(format!("{what} has no GLSL form"))
    }

    pub fn of_operation(inst: &Inst) -> Self {
        Self::no_form(operation_name(inst))
    }

    /// `circumstance` follows the operation's name, as in "with a sparse result".
    pub fn of_variant(inst: &Inst, circumstance: impl Display) -> Self {
        Self::no_form(format_args!("{} {circumstance}", operation_name(inst)))
    }

    pub fn unless(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// Keeps the place that it has already.
    pub fn at(self, span: Span) -> Self {
        if self.span == Span::None { Self { span, ..self } } else { self }
    }
}

fn operation_name(inst: &Inst) -> String {
    match &inst.op {
        Op::Const(_) => "a constant".into(),
        Op::Undef => "an undefined value".into(),
        Op::Phi => "a phi".into(),
        Op::Alu(opcode, _) => format!("`{}`", opcode.name()),
        Op::UnknownAlu(name) => format!("`{name}`"),
        Op::Deref(_) => "a deref".into(),
        Op::Load { .. } => "a load".into(),
        Op::Store { .. } => "a store".into(),
        Op::Intrinsic(intrinsic) => format!("`@{}`", intrinsic.name()),
        Op::Tex(tex) => format!("`{}`", tex.name()),
        Op::Call(name) => format!("a call of `{name}`"),
    }
}

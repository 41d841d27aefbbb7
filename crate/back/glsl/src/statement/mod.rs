//! The body of a function, as a tree of GLSL's statements.

mod declare;
mod loops;
mod print;
mod tidy;

use phiscope_core::ir::{Hint, Type};

pub use declare::declare;
pub use print::print;
pub use tidy::tidy;

use crate::expression::Expression;

/// One of a function's own, as an index into their list.
pub type Variable = usize;

pub struct VariableData {
    pub name: String,
    pub ty: Type,
    pub kind: Kind,
    pub is_precise: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It holds an SSA value, or a parameter that is never written.
    Constant,
    /// The program's own.
    Local,
    /// Made for the export, as for a phi. It can go if nothing reads it.
    Added,
}

pub enum Statement {
    Assign(Assignment),
    /// Its variable's declaration, with the first value.
    Define(Variable, Expression),
    Declare(Variable),
    /// A call, or a keyword such as `discard`.
    Do(Expression),
    If(If),
    Loop(Loop),
    Break,
    Continue,
    Return(Option<Expression>),
}

pub struct Assignment {
    pub target: Expression,
    /// The variable, if the target is the whole of one.
    pub whole: Option<Variable>,
    pub value: Expression,
}

pub struct If {
    pub condition: Expression,
    pub then: Vec<Statement>,
    pub otherwise: Vec<Statement>,
    pub hint: Option<Hint>,
}

#[derive(Default)]
pub struct Loop {
    pub start: Option<Box<Statement>>,
    pub condition: Option<Expression>,
    /// It is a `do`, which tests its condition after the body.
    pub tests_last: bool,
    pub body: Vec<Statement>,
    /// What `continue` leads to.
    pub step: Vec<Statement>,
    pub hint: Option<Hint>,
}

impl Statement {
    pub fn is_jump(&self) -> bool {
        match self {
            Self::Break | Self::Continue | Self::Return(_) => true,
            Self::Do(keyword) => keyword.text == "discard",
            _ => false,
        }
    }

    /// The expressions that it reads, but for those of the statements in it.
    fn reads(&self) -> Vec<&Expression> {
        match self {
            Self::Assign(Assignment { whole: Some(_), value, .. }) => vec![value],
            Self::Assign(Assignment { target, value, .. }) => vec![target, value],
            Self::Define(_, value) | Self::Do(value) => vec![value],
            Self::If(branch) => vec![&branch.condition],
            Self::Loop(Loop { condition: value, .. }) | Self::Return(value) => {
                value.iter().collect()
            }
            Self::Declare(_) | Self::Break | Self::Continue => Vec::new(),
        }
    }

    fn read_variables(&self) -> impl Iterator<Item = Variable> {
        self.reads().into_iter().flat_map(|expression| expression.mentions.iter().copied())
    }

    fn assigned(&self) -> Option<Variable> {
        if let Self::Assign(assignment) = self { assignment.whole } else { None }
    }

    fn lists(&self) -> [&[Statement]; 2] {
        match self {
            Self::If(branch) => [&branch.then, &branch.otherwise],
            Self::Loop(repeat) => [&repeat.body, &repeat.step],
            _ => [&[], &[]],
        }
    }
}

/// Those of a list, and all that are nested in them.
fn all_in(list: &[Statement]) -> impl Iterator<Item = &Statement> {
    let mut worklist: Vec<_> = list.iter().collect();
    std::iter::from_fn(move || {
        let next = worklist.pop()?;
        worklist.extend(next.lists().into_iter().flatten());
        Some(next)
    })
}

fn ends_in_jump(list: &[Statement]) -> bool {
    list.last().is_some_and(Statement::is_jump)
}

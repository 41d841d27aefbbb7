//! The types of variables. A destination need not state its type, and one name may have several.

use rustc_hash::FxHashMap;

use crate::check::callee;
use crate::operation::Operation;
use crate::program::{Function, Functions, Instruction};
use crate::types::Type;

/// The type of each variable, as far as the text has been followed.
pub struct Types<'p> {
    functions: &'p Functions<'p>,
    variables: FxHashMap<&'p str, Type>,
    /// What `set` has put in each shadow variable.
    shadows: FxHashMap<&'p str, Type>,
    /// The type that every assignment of a variable states, if they all state the same.
    stated: FxHashMap<&'p str, Option<Type>>,
}

impl<'p> Types<'p> {
    /// Starts with what the whole function says, as a loop can use what is assigned further down.
    pub fn new(function: &Function<'p>, functions: &'p Functions<'p>) -> Self {
        let mut types = Self {
            functions,
            variables: FxHashMap::default(),
            shadows: FxHashMap::default(),
            stated: stated_types(function),
        };
        types.follow_parameters(function);
        for instruction in function.instructions() {
            types.follow(instruction);
        }
        // Going back leaves each name with the type of its first assignment.
        for instruction in function.instructions().rev() {
            types.follow(instruction);
        }
        types.follow_parameters(function);
        types
    }

    fn follow_parameters(&mut self, function: &Function<'p>) {
        for parameter in &function.parameters {
            self.variables.insert(parameter.name, parameter.ty);
        }
    }

    /// Takes note of what the instruction assigns.
    pub fn follow(&mut self, instruction: &Instruction<'p>) {
        if instruction.operation == Operation::Set
            && let Some(ty) = self.of(instruction.arguments[1])
        {
            self.shadows.insert(instruction.arguments[0], ty);
        }
        if let Some(name) = instruction.destination
            && let Some(ty) = self.of_destination(instruction)
        {
            self.variables.insert(name, ty);
        }
    }

    pub fn of(&self, variable: &str) -> Option<Type> {
        self.variables.get(variable).copied()
    }

    /// What a variable points at, if that is the same on every path.
    pub fn pointee(&self, variable: &str) -> Option<Type> {
        self.stated.get(variable).copied().flatten()?.pointee()
    }

    /// The type that is stated, or else the likeliest.
    pub fn of_destination(&self, instruction: &Instruction) -> Option<Type> {
        if instruction.ty.is_some() {
            return instruction.ty;
        }
        if let Some(literal) = instruction.literal {
            return Some(literal.ty());
        }
        match instruction.operation {
            Operation::Id | Operation::Phi | Operation::PointerAdd => self.of_argument(instruction),
            Operation::Load => {
                let pointer = self.of_argument(instruction)?;
                Some(pointer.pointee().unwrap_or(pointer))
            }
            Operation::Get => self.shadows.get(instruction.destination?).copied(),
            Operation::Undef => Some(self.of(instruction.destination?).unwrap_or(Type::INT)),
            _ => self.of_operation(instruction),
        }
    }

    /// Of the first that has one.
    fn of_argument(&self, instruction: &Instruction) -> Option<Type> {
        instruction.arguments.iter().find_map(|name| self.of(name))
    }

    /// What the operation gives, where that is certain whatever its destination says.
    pub fn of_operation(&self, instruction: &Instruction) -> Option<Type> {
        match instruction.operation {
            Operation::Arithmetic(arithmetic) => Some(arithmetic.result),
            Operation::Div => Some(Type::INT),
            Operation::IntToChar => Some(Type::CHAR),
            Operation::Alloc | Operation::PointerAdd => Some(Type::POINTER),
            Operation::Load => self.pointee(instruction.arguments[0]),
            Operation::Call => callee(instruction, self.functions).ok()?.result,
            _ => None,
        }
    }
}

fn stated_types<'p>(function: &Function<'p>) -> FxHashMap<&'p str, Option<Type>> {
    let mut stated = FxHashMap::default();
    for parameter in &function.parameters {
        stated.insert(parameter.name, Some(parameter.ty));
    }
    for instruction in function.instructions() {
        if let Some(name) = instruction.destination {
            let so_far = stated.entry(name).or_insert(instruction.ty);
            if *so_far != instruction.ty {
                *so_far = None;
            }
        }
    }
    stated
}

//! Whether an instruction has the operands and the destination that its operation wants.

use crate::Read;
use crate::operation::Operation;
use crate::program::{Function, Functions, Instruction};

/// After this, an instruction's arguments and labels can be indexed.
pub fn check_form(instruction: &Instruction, functions: &Functions) -> Read {
    let form = form_of(instruction, functions)?;
    check_count(instruction, "argument", form.arguments, instruction.arguments.len())?;
    check_count(instruction, "label", form.labels, instruction.labels.len())?;
    let Instruction { spelling, at, .. } = instruction;
    match instruction.destination {
        None if form.gives_value => {
            Err(at.error(format!("`{spelling}` gives a value, so it needs a destination")))
        }
        Some(name) if !form.gives_value => {
            Err(at.error(format!("this `{spelling}` gives no value for `{name}`")))
        }
        _ => Ok(()),
    }
}

/// Checks that a `ret` has a value just if its function has a result.
pub fn check_return(ret: &Instruction, function: &Function) -> Read {
    let name = function.name;
    // What `main` returns goes nowhere, so Bril does not look at it.
    if name == "main" {
        return Ok(());
    }
    match (function.result, ret.arguments.first()) {
        (Some(ty), None) => Err(ret.at.error(format!("@{name} must return {}", ty.description()))),
        (None, Some(value)) => {
            Err(ret.at.error(format!("@{name} has no result type, so it cannot return `{value}`")))
        }
        _ => Ok(()),
    }
}

pub fn callee<'p>(call: &Instruction, functions: &Functions<'p>) -> Read<&'p Function<'p>> {
    let [name] = call.functions[..] else {
        return Err(call.at.error("a call names one function, as in `call @f x`"));
    };
    let found = functions.get(name).copied();
    found.ok_or_else(|| call.at.error(format!("there is no function @{name}")))
}

struct Form {
    arguments: usize,
    labels: usize,
    gives_value: bool,
}

impl Form {
    fn value(arguments: usize) -> Self {
        Self { arguments, labels: 0, gives_value: true }
    }

    fn effect(arguments: usize) -> Self {
        Self { arguments, labels: 0, gives_value: false }
    }

    fn with_labels(self, labels: usize) -> Self {
        Self { labels, ..self }
    }
}

fn form_of(instruction: &Instruction, functions: &Functions) -> Read<Form> {
    use Operation::*;
    let given = instruction.arguments.len();
    Ok(match instruction.operation {
        Const | Get | Undef => Form::value(0),
        Id | Alloc | Load | IntToChar => Form::value(1),
        Div | PointerAdd => Form::value(2),
        Arithmetic(arithmetic) => Form::value(arithmetic.operands.len()),
        Phi => Form::value(given).with_labels(given),
        Nop => Form::effect(0),
        Free => Form::effect(1),
        Store | Set => Form::effect(2),
        Print => Form::effect(given),
        Jump => Form::effect(0).with_labels(1),
        Branch => Form::effect(1).with_labels(2),
        Return => Form::effect(given.min(1)),
        Call => {
            let callee = callee(instruction, functions)?;
            match callee.result {
                Some(_) => Form::value(callee.parameters.len()),
                None => Form::effect(callee.parameters.len()),
            }
        }
        Unknown => {
            let Instruction { spelling, at, .. } = instruction;
            return Err(at.error(format!(
                "`{spelling}` is not in Bril's core, float, memory, char or SSA operations"
            )));
        }
    })
}

fn check_count(instruction: &Instruction, noun: &str, wanted: usize, given: usize) -> Read {
    if wanted == given {
        return Ok(());
    }
    let Instruction { spelling, at, .. } = instruction;
    let plural = if wanted == 1 { "" } else { "s" };
    Err(at.error(format!("`{spelling}` takes {wanted} {noun}{plural} here, not {given}")))
}

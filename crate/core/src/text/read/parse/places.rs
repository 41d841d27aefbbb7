//! The derefs that a path such as `table[i].low` stands for, one step at a time.

use super::values::{Dot, read_used_value};
use crate::ir::{DerefStep, Inst, Local, Mode, Scalar, Size, Span, Type, Value, Var, Variable};
use crate::text::read::lexical::{Cursor, Read, is_word_char, length_of};
use crate::text::read::state::Reader;

pub struct Place {
    pub var: Var,
    pub address: Value,
    pub ty: Type,
}

/// The variable or the register that a path starts with.
pub fn read_root(reader: &mut Reader) -> Read<Place> {
    let start = reader.at;
    let var = if start.sees("*") {
        Var::Local(read_used_register(reader)?)
    } else {
        read_used_variable(reader)?
    };
    Ok(place_of(reader, reader.span_from(start), var))
}

/// `*%7`
fn read_used_register(reader: &mut Reader) -> Read<Local> {
    let start = reader.at;
    reader.at.expect("*")?;
    if reader.at.sees_value() {
        let handle = read_used_value(reader, Dot::StartsDebugName);
        if let Some(&register) = reader.registers.get(&handle) {
            return Ok(register);
        }
    }
    start.fail("only a register's handle can follow `*`")
}

/// One that is not declared gets declared here.
fn read_used_variable(reader: &mut Reader) -> Read<Var> {
    let start = reader.at;
    let name = read_variable_name(reader)?;
    if let Some(var) = reader.var_named(name) {
        return Ok(var);
    }
    let ty = type_from_use(reader.at);
    let local = reader.declare_local(Variable::new(name, ty, Mode::FunctionTemp));
    reader.unassigned.insert(local, start);
    Ok(Var::Local(local))
}

/// Mesa 18 names variables such as `out@gl_Position-temp` without quotes.
fn read_variable_name<'a>(reader: &mut Reader<'a>) -> Read<&'a str> {
    let length = length_of(reader.at.rest, |c| is_word_char(c) || "@#-.".contains(c));
    let name = &reader.at.rest[..length];
    if name.contains(['@', '#']) && reader.var_named(name).is_some() {
        return Ok(reader.at.advance(length));
    }
    reader.at.name()
}

/// For a variable that is not declared, by what follows its name.
fn type_from_use(mut after_name: Cursor) -> Type {
    if after_name.sees("[") {
        return Type::INT.array(None);
    }
    if !after_name.eat(".") {
        return Type::INT;
    }
    let is_swizzle = after_name.peek_word().chars().all(|c| "xyzw".contains(c));
    if is_swizzle { Type::vector(Scalar::Int, Size { bits: 32, width: 4 }) } else { Type::Unknown }
}

/// Emits the deref of a whole variable.
pub fn place_of(reader: &mut Reader, span: Span, var: Var) -> Place {
    let variable = reader.variable(var);
    let ty = variable.ty.clone();
    let deref = Inst::deref(DerefStep::Var(var), variable.mode.clone(), ty.clone(), &[]);
    Place { var, address: reader.emit_at(span, deref), ty }
}

/// Emits the deref of a part of `parent`, for a path that begins at `start`.
pub fn step(
    reader: &mut Reader,
    start: Cursor,
    parent: Place,
    step: DerefStep,
    ty: Type,
    index: Option<Value>,
) -> Place {
    let mut operands = vec![parent.address];
    operands.extend(index);
    let mode = reader.variable(parent.var).mode.clone();
    let deref = Inst::deref(step, mode, ty.clone(), &operands);
    Place { var: parent.var, address: reader.emit(start, deref), ty }
}

pub fn element_type(array: &Type) -> Option<Type> {
    if *array == Type::Unknown { Some(Type::Unknown) } else { array.element() }
}

pub fn field_type(reader: &Reader, owner: &Type, field: &str) -> Type {
    let declared = reader.scope.fields.get(&(owner.clone(), field.to_owned()));
    declared.cloned().unwrap_or(Type::Unknown)
}

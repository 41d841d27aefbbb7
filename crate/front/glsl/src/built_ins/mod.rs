//! GLSL's built-in functions: their signatures, and the instructions for a call of each.

use std::rc::Rc;

use phiscope_core::ir::Builder;
use phiscope_front_shader::place::Place;
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read};

use crate::Stage;

pub struct BuiltIn {
    pub signature: Signature,
}

#[derive(Clone)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Rc<Type>,
}

#[derive(Clone)]
pub struct Parameter {
    pub ty: Rc<Type>,
    pub direction: Direction,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    In,
    Out,
    InOut,
    /// The function works on the variable itself, as an atomic does.
    Memory,
}

pub enum Argument {
    /// Already of the parameter's type. What is known to be constant is a constant instruction.
    Value(Leaves),
    Memory(Place),
}

/// The overloads that could take arguments of these types. `None` if there is no such function.
pub fn overloads(_name: &str, _arguments: &[Rc<Type>]) -> Option<Vec<BuiltIn>> {
    None
}

/// A sampler, a texture, an image or a subpass input, such as `usampler2DArray`.
pub fn opaque_type(_name: &str) -> Option<Type> {
    None
}

impl BuiltIn {
    /// Whether a call with constant arguments is a constant expression.
    pub fn is_arithmetic(&self) -> bool {
        false
    }

    /// There is an argument for each parameter that is not `Out`. It gives the leaves of the
    /// result, and then those of each `Out` parameter.
    pub fn call(&self, _: &mut Builder, _: Stage, _arguments: &[Argument]) -> Read<Leaves> {
        Err("not yet".into())
    }
}

//! GLSL's built-in functions: their signatures, and the instructions for a call of each.
//!
//! Most are rows of a table, generic over scalars and vectors. The signatures of those on matrices,
//! textures and images follow from their first argument.

mod arithmetic;
mod images;
mod lanes;
mod matrices;
mod memory;
mod opaque;
mod rows;
mod sampling;
mod textures;
mod unsupported;

use std::rc::Rc;

use phiscope_core::ir::{Builder, Scalar, Size, Value};
use phiscope_core::scalar::signed_value;
use phiscope_front_shader::place::Place;
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read};

use crate::Stage;
pub use opaque::{image_format, opaque_type};
pub use unsupported::is_unsupported;

pub struct BuiltIn {
    pub signature: Signature,
    name: String,
    action: Action,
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

/// What a call does.
#[derive(Clone, Copy)]
enum Action {
    Arithmetic(arithmetic::Action),
    Matrix(matrices::Action),
    Lanes(lanes::Action),
    Memory(memory::Action),
    Texture(textures::Action),
    Image(images::Action),
    /// The result's leaves are those of the arguments.
    Forward,
}

type Overload = (Signature, Action);

/// The overloads that could take arguments of these types. `None` if there is no such function.
pub fn overloads(name: &str, arguments: &[Rc<Type>]) -> Option<Vec<BuiltIn>> {
    let topics = [
        arithmetic::overloads,
        matrices::overloads,
        textures::overloads,
        images::overloads,
        lanes::overloads,
        memory::overloads,
        opaque::overloads,
    ];
    let found = topics.iter().find_map(|topic| topic(name, arguments))?;
    let named = |(signature, action)| BuiltIn { signature, name: name.into(), action };
    Some(found.into_iter().map(named).collect())
}

impl BuiltIn {
    /// Whether its results follow from its arguments alone.
    pub fn is_arithmetic(&self) -> bool {
        matches!(self.action, Action::Arithmetic(_) | Action::Matrix(_))
    }

    /// There is an argument for each parameter that is not `Out`. It gives the leaves of the
    /// result, and then those of each `Out` parameter.
    pub fn call(
        &self,
        builder: &mut Builder,
        stage: Stage,
        arguments: &[Argument],
    ) -> Read<Leaves> {
        let mut call =
            Call { builder, stage, signature: &self.signature, values: Leaves::new(), place: None };
        for argument in arguments {
            match argument {
                Argument::Value(leaves) => call.values.extend_from_slice(leaves),
                Argument::Memory(place) => call.place = Some(place),
            }
        }
        let results = match self.action {
            Action::Arithmetic(action) => action.emit(call),
            Action::Matrix(action) => action.emit(call),
            Action::Lanes(action) => action.emit(call),
            Action::Memory(action) => action.emit(call),
            Action::Texture(action) => action.emit(call),
            Action::Image(action) => action.emit(call),
            Action::Forward => Ok(call.values),
        };
        results.map_err(|cause| format!("cannot call `{}`: {cause}", self.name))
    }
}

/// One call, ready for its instructions.
struct Call<'a> {
    builder: &'a mut Builder,
    stage: Stage,
    signature: &'a Signature,
    /// The leaves of all arguments that are values.
    values: Leaves,
    /// The argument that is not.
    place: Option<&'a Place>,
}

impl Call<'_> {
    fn first_type(&self) -> &Type {
        &self.signature.parameters[0].ty
    }

    /// By the scalars of the first parameter. Booleans count as unsigned.
    fn choose<T>(&self, [float, int, uint]: [T; 3]) -> T {
        match self.first_type().name.as_vector() {
            Some((Scalar::Float, _)) => float,
            Some((Scalar::Int, _)) => int,
            _ => uint,
        }
    }

    fn result_size(&self) -> Size {
        self.signature.result.size().unwrap_or(Size::NONE)
    }

    fn require_stage(&self, stage: Stage) -> Read {
        if stage != self.stage {
            return Err(format!("only a {} shader has it", stage.name()));
        }
        Ok(())
    }

    /// `what` names the argument for the user.
    fn constant(&self, value: Value, what: &str) -> Read<i64> {
        let inst = &self.builder.func[value];
        match inst.as_const() {
            Some(&[bits]) => Ok(signed_value(bits, inst.size.bits)),
            _ => Err(format!("its {what} must be a constant")),
        }
    }
}

impl Signature {
    /// All its parameters are `In`.
    fn new(parameters: impl IntoIterator<Item = Rc<Type>>, result: Rc<Type>) -> Self {
        let input = |ty| Parameter { ty, direction: Direction::In };
        Self { parameters: parameters.into_iter().map(input).collect(), result }
    }

    fn add(&mut self, ty: Rc<Type>, direction: Direction) {
        self.parameters.push(Parameter { ty, direction });
    }
}

/// A scalar or a vector, of 32 bits.
fn words(scalar: Scalar, width: u8) -> Rc<Type> {
    Rc::new(Type::vector(scalar, Size { bits: 32, width }))
}

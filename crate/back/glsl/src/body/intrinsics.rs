//! Hands each intrinsic to the file that knows it, and writes those of fragment shaders.

use phiscope_core::ir::{Inst, Intrinsic, Op, Scalar, Value};

use super::subgroups::result_across_lanes;
use super::{Translated, Writer, barriers};
use crate::Shader;
use crate::address::Address;
use crate::expression::Expression;
use crate::interface::{Stage, system_value};
use crate::place::Root;
use crate::refusal::{Refusal, Remedy, Written};
use crate::signatures::parameter_number;
use crate::statement::{If, Statement};
use crate::types::Vector;

/// The type that GLSL's form gives, where that does not depend on an operand's. It serves for
/// texture instructions too.
pub fn result_of_intrinsic(shader: &Shader, function: usize, inst: &Inst) -> Option<Scalar> {
    use Intrinsic::{
        DerefAtomic, DerefAtomicSwap, InterpDerefAtCentroid, InterpDerefAtOffset,
        InterpDerefAtSample,
    };
    if let Op::Tex(tex) = &inst.op {
        return Some(match tex.gives_floats() {
            true => Scalar::Float,
            false if tex.name().contains("uint") => Scalar::Uint,
            false => Scalar::Int,
        });
    }
    if derivative(inst).is_some() {
        return Some(Scalar::Float);
    }
    let intrinsic = inst.as_intrinsic()?;
    let func = &shader.module.functions[function];
    let stage = shader.interface.stage;
    let place = match intrinsic.known()? {
        InterpDerefAtCentroid | InterpDerefAtOffset | InterpDerefAtSample => {
            return Some(Scalar::Float);
        }
        DerefAtomic | DerefAtomicSwap => {
            shader.place(function, inst.operands.first()?.value).ok()?
        }
        _ if let Some(place) = system_value(intrinsic.name(), stage) => place.ok()?,
        _ if let Some((place, _)) =
            shader.interface.varyings.place_of_intrinsic(func, inst, stage) =>
        {
            place
        }
        _ => return shader.result_of_image(function, inst).or_else(|| result_across_lanes(inst)),
    };
    place.ty.innermost_vector().map(|(scalar, _)| scalar)
}

impl Writer<'_> {
    pub fn intrinsic(&mut self, value: Value) -> Written<Translated> {
        use Intrinsic as I;
        let inst = &self.func[value];
        let interface = &self.shader.interface;
        if let Some(function) = derivative(inst) {
            self.need_fragment_stage(inst)?;
            let operand = self.operand(inst.operands[0], Scalar::Float)?;
            let ty = operand.ty;
            return Ok(Translated::Value(Expression::call(function, &[operand], ty).convergent()));
        }
        let Some(intrinsic) = inst.as_intrinsic() else { return Err(Refusal::of_operation(inst)) };
        if let Some(number) = parameter_number(inst) {
            return self.parameter(inst, number).map(Translated::Value);
        }
        if let Some(address) = Address::of(self.func, inst) {
            return self.access_bytes(inst, &address?);
        }
        if let Some(place) = system_value(intrinsic.name(), interface.stage) {
            let loaded = self.load_from(inst, place?, 0)?;
            let may_change = inst.is_intrinsic(I::LoadHelperInvocation);
            return Ok(Translated::Value(if may_change { loaded.volatile() } else { loaded }));
        }
        if let Some((place, first)) =
            interface.varyings.place_of_intrinsic(self.func, inst, interface.stage)
        {
            let mask = intrinsic.indices().write_mask().unwrap_or(u16::MAX);
            return match inst.has_result() {
                true => self.load_from(inst, place, first).map(Translated::Value),
                false => self.store_to(inst, place, first, inst.operands[0], mask),
            };
        }
        if let Some(calls) = barriers::calls(inst, interface.stage) {
            let list = calls?.into_iter().map(|name| keyword(&format!("{name}()"))).collect();
            return Ok(Translated::Statements { list, variable: None });
        }
        match (intrinsic.known(), inst.operands.len()) {
            (Some(I::Nop), _) => Ok(Translated::Statements { list: Vec::new(), variable: None }),
            (Some(I::Result), _) => self.give_result(inst),
            (Some(I::CopyDeref), 2) => self.copy(inst),
            (Some(I::DerefAtomic | I::DerefAtomicSwap), 1..) => {
                let place = self.pointee(inst.operands[0])?;
                self.atomic(inst, &place, 1)
            }
            (Some(I::DerefBufferArrayLength), 1) => {
                let array = self.pointee(inst.operands[0])?;
                Ok(Translated::Value(self.spell(&array)?.member("length()", Vector::INT)))
            }
            (Some(I::Discard | I::Terminate), 0) | (Some(I::DiscardIf | I::TerminateIf), 1) => {
                self.leave(inst, "discard")
            }
            (Some(I::Demote), 0) | (Some(I::DemoteIf), 1) => self.leave(inst, "demote"),
            (Some(I::IsHelperInvocation), 0) if inst.size.bits == 1 => {
                self.need_fragment_stage(inst)?;
                Ok(Translated::Value(
                    Expression::call("helperInvocationEXT", &[], Vector::BOOL).volatile(),
                ))
            }
            (Some(I::InterpDerefAtCentroid), 1) => {
                self.interpolate(inst, "interpolateAtCentroid", Scalar::Int)
            }
            (Some(I::InterpDerefAtSample), 2) => {
                self.interpolate(inst, "interpolateAtSample", Scalar::Int)
            }
            (Some(I::InterpDerefAtOffset), 2) => {
                self.interpolate(inst, "interpolateAtOffset", Scalar::Float)
            }
            _ if intrinsic.name().starts_with("image_") => self.image(inst),
            _ => self.across_lanes(value).map(Translated::Value),
        }
    }

    pub fn need_fragment_stage(&self, inst: &Inst) -> Written {
        match self.shader.interface.stage {
            Stage::Fragment => Ok(()),
            other => Err(Refusal::of_variant(inst, format_args!("in a {} shader", other.name()))),
        }
    }

    /// Under its operand, if it has one.
    fn leave(&mut self, inst: &Inst, word: &str) -> Written<Translated> {
        self.need_fragment_stage(inst)?;
        let mut statement = keyword(word);
        if let Some(&condition) = inst.operands.first() {
            let condition = self.truth(condition)?;
            statement = Statement::If(If {
                condition,
                then: vec![statement],
                otherwise: Vec::new(),
                hint: None,
            });
        }
        Ok(Translated::Statements { list: vec![statement], variable: None })
    }

    /// `point` is the type of the operand that says where.
    fn interpolate(&mut self, inst: &Inst, function: &str, point: Scalar) -> Written<Translated> {
        let input = self.pointee(inst.operands[0])?;
        if !matches!(input.root, Root::Global(..)) {
            return Err(Refusal::of_variant(inst, "of a parameter").unless(Remedy::Inline));
        }
        let mut arguments = vec![self.spell(&input)?];
        if let Some(&operand) = inst.operands.get(1) {
            arguments.push(self.operand(operand, point)?);
        }
        Ok(Translated::Value(Expression::call(function, &arguments, arguments[0].ty)))
    }
}

fn keyword(text: &str) -> Statement {
    Statement::Do(Expression::word(text, Vector::NONE))
}

/// Before Mesa 24.3 these were ALU opcodes: `fddx`, `fddy_fine`.
fn derivative(inst: &Inst) -> Option<&'static str> {
    let name = match &inst.op {
        Op::Intrinsic(intrinsic) => intrinsic.name(),
        Op::UnknownAlu(name) => name.split(['!', '.']).next()?.strip_prefix('f')?,
        _ => return None,
    };
    let function = match name {
        "ddx" => "dFdx",
        "ddy" => "dFdy",
        "ddx_fine" => "dFdxFine",
        "ddy_fine" => "dFdyFine",
        "ddx_coarse" => "dFdxCoarse",
        "ddy_coarse" => "dFdyCoarse",
        _ => return None,
    };
    (inst.operands.len() == 1 && inst.size.bits == 32).then_some(function)
}

//! What only fragment and geometry shaders do: derivatives, interpolation and emitting vertices.

use phiscope_core::ir::{Indices, Intrinsic, IntrinsicOp, Size};
use phiscope_front_shader::fragments;
use rspirv::spirv::Op;

use super::Translator;
use crate::binary::Instruction;
use crate::{Id, Leaves, Read};

/// For an instruction whose operands and result are the intrinsic's.
pub fn mesa_intrinsic(op: Op) -> Option<Intrinsic> {
    Some(match op {
        Op::DemoteToHelperInvocation => Intrinsic::Demote,
        Op::IsHelperInvocationEXT => Intrinsic::IsHelperInvocation,
        Op::BeginInvocationInterlockEXT => Intrinsic::BeginInvocationInterlock,
        Op::EndInvocationInterlockEXT => Intrinsic::EndInvocationInterlock,
        Op::ImageSparseTexelsResident => Intrinsic::IsSparseTexelsResident,
        Op::DPdx => Intrinsic::Ddx,
        Op::DPdy => Intrinsic::Ddy,
        Op::DPdxFine => Intrinsic::DdxFine,
        Op::DPdyFine => Intrinsic::DdyFine,
        Op::DPdxCoarse => Intrinsic::DdxCoarse,
        Op::DPdyCoarse => Intrinsic::DdyCoarse,
        _ => return None,
    })
}

/// The two whose sizes `fwidth` adds.
pub fn derivatives_of_width(op: Op) -> Option<[Intrinsic; 2]> {
    Some(match op {
        Op::Fwidth => [Intrinsic::Ddx, Intrinsic::Ddy],
        Op::FwidthFine => [Intrinsic::DdxFine, Intrinsic::DdyFine],
        Op::FwidthCoarse => [Intrinsic::DdxCoarse, Intrinsic::DdyCoarse],
        _ => return None,
    })
}

impl Translator<'_> {
    pub fn plain_intrinsic(
        &mut self,
        instruction: &Instruction,
        intrinsic: Intrinsic,
        operands: &[Id],
    ) -> Read<Leaves> {
        let operands = self.all_leaves(operands)?;
        if !instruction.has_type() {
            self.builder.intrinsic(intrinsic, Size::NONE, &operands);
            return Ok(Leaves::new());
        }
        let size = self.result_size(instruction)?;
        Ok([self.builder.intrinsic(intrinsic, size, &operands)].into())
    }

    pub fn width(&mut self, id: Id, derivatives: [Intrinsic; 2]) -> Read<Leaves> {
        let value = self.value(id)?;
        Ok([fragments::width(&mut self.builder, value, derivatives)].into())
    }

    pub fn interpolate(&mut self, intrinsic: Intrinsic, operands: &[Id]) -> Read<Leaves> {
        let operands = self.all_leaves(operands)?;
        Ok([fragments::interpolate(&mut self.builder, intrinsic, operands)?].into())
    }

    /// Emits a vertex or ends a primitive.
    pub fn on_stream(&mut self, intrinsic: Intrinsic, stream: Option<&Id>) -> Read {
        let stream = match stream {
            Some(&id) => self.required_constant(id)?,
            None => 0,
        };
        let indices = Indices::parse(&format!("stream_id={stream}"));
        self.builder.intrinsic_op(IntrinsicOp::new(intrinsic, indices), Size::NONE, &[]);
        Ok(())
    }
}

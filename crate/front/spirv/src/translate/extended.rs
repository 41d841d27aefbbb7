//! The instructions of GLSL.std.450 and OpenCL.std that no formula can express, as they take
//! matrices or pointers, or pick components.

use std::cell::RefCell;

use phiscope_core::ir::{Intrinsic, Operand, Size, Value};
use phiscope_core::opcode::Family;
use phiscope_front_shader::bytes::Index;
use phiscope_front_shader::determinants;
use phiscope_front_shader::formula::{Conversion, Number};
use phiscope_front_shader::operation::Operation::{Glsl, OpenCl};
use phiscope_front_shader::place::Place;
use phiscope_front_shader::vectors::{self, gather};
use rspirv::spirv::{FPRoundingMode, GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

use super::Translator;
use crate::binary::Instruction;
use crate::{Id, Leaves, Read};

impl Translator<'_> {
    /// `None` if it is none of them.
    pub fn extended(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let (operation, operands) = self.annotations.operation(instruction);
        Ok(Some(match (operation, operands) {
            (Glsl(Gl::Determinant), &[matrix]) => {
                let columns = self.leaves(matrix)?;
                determinants::determinant(&mut self.builder, &columns)?
            }
            (Glsl(Gl::MatrixInverse), &[matrix]) => {
                let columns = self.leaves(matrix)?;
                determinants::inverse(&mut self.builder, &columns)?
            }
            (Glsl(Gl::InterpolateAtCentroid), [_]) => {
                self.interpolate(Intrinsic::InterpDerefAtCentroid, operands)?
            }
            (Glsl(Gl::InterpolateAtSample), [_, _]) => {
                self.interpolate(Intrinsic::InterpDerefAtSample, operands)?
            }
            (Glsl(Gl::InterpolateAtOffset), [_, _]) => {
                self.interpolate(Intrinsic::InterpDerefAtOffset, operands)?
            }
            (
                OpenCl(op @ (Cl::vloadn | Cl::vload_half | Cl::vload_halfn | Cl::vloada_halfn)),
                &[offset, pointer, ..],
            ) => {
                let size = self.result_size(instruction)?;
                let places = self.vector_places(op, offset, pointer, size.width)?;
                [self.load_vector(&places, size)?].into()
            }
            (OpenCl(op), &[data, offset, pointer, ref mode @ ..]) if is_vector_store(op) => {
                let data = self.value(data)?;
                let width = self.builder.size_of(data).width;
                let places = self.vector_places(op, offset, pointer, width)?;
                let rounding = mode.first().copied().and_then(FPRoundingMode::from_u32);
                self.store_vector(&places, data, rounding)?;
                Leaves::new()
            }
            (OpenCl(Cl::shuffle | Cl::shuffle2), &[ref sources @ .., mask]) => {
                [self.shuffle_by_mask(sources, mask)?].into()
            }
            (OpenCl(Cl::prefetch), _) => Leaves::new(),
            _ => return Ok(None),
        }))
    }

    /// The components of vector number `offset`, in an array of scalars.
    fn vector_places(&mut self, op: Cl, offset: Id, pointer: Id, width: u8) -> Read<Vec<Place>> {
        let is_aligned = matches!(op, Cl::vloada_halfn | Cl::vstorea_halfn | Cl::vstorea_halfn_r);
        let stride = if is_aligned { width.next_power_of_two() } else { width };
        let offset = self.value(offset)?;
        let size = self.builder.size_of(offset);
        let stride = self.builder.constant(size, stride.into());
        let first = self.builder.alu(Family::Imul, size, &[offset, stride]);
        let first =
            self.place(pointer)?.step_along(&mut self.builder, Index::Variable(first), None);
        let mut places = Vec::new();
        for index in 0..width.into() {
            places.push(first.clone().step_along(&mut self.builder, Index::Constant(index), None));
        }
        Ok(places)
    }

    /// Only halves change their size on the way.
    fn load_vector(&mut self, places: &[Place], size: Size) -> Read<Value> {
        let mut components = Vec::new();
        for place in places {
            components.extend(Operand::whole(&self.load(place)?));
        }
        let vector = gather(&mut self.builder, &components)?;
        Ok(self.builder.resize(Family::F2f, vector.into(), size.bits).value)
    }

    fn store_vector(
        &mut self,
        places: &[Place],
        data: Value,
        rounding: Option<FPRoundingMode>,
    ) -> Read {
        let bits = places[0].ty.size().ok_or("its pointer is not to scalars")?.bits;
        let data = match Conversion::special(Op::FConvert, false, rounding) {
            Some(conversion) => {
                let builder = RefCell::new(&mut self.builder);
                conversion.apply(Number::new(&builder, data), bits).value()
            }
            None => self.builder.resize(Family::F2f, data.into(), bits).value,
        };
        for (place, component) in places.iter().zip(self.builder.components(data)) {
            let component = self.builder.whole(component);
            self.store(place, &[component])?;
        }
        Ok(())
    }

    /// The mask's low bits count through the components of one vector or of two.
    fn shuffle_by_mask(&mut self, sources: &[Id], mask: Id) -> Read<Value> {
        let mut choices = Vec::new();
        for source in self.all_leaves(sources)? {
            choices.extend(self.builder.components(source));
        }
        if choices.is_empty() {
            return Err("it has too few operands".into());
        }
        let mask = self.value(mask)?;
        Ok(vectors::pick(&mut self.builder, &choices, mask))
    }
}

fn is_vector_store(op: Cl) -> bool {
    use Cl::*;
    matches!(
        op,
        vstoren
            | vstore_half
            | vstore_half_r
            | vstore_halfn
            | vstore_halfn_r
            | vstorea_halfn
            | vstorea_halfn_r
    )
}

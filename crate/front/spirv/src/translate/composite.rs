//! The instructions that take values apart and put them together.

use std::ops::Range;

use phiscope_core::ir::{self, Inst, Operand, Size};
use phiscope_front_shader::types::{Shape, Type};
use phiscope_front_shader::vectors::{self, gather};
use rspirv::spirv::Op;

use super::Translator;
use crate::binary::Instruction;
use crate::{Id, Leaves, Read};

const CONSTRUCT: &str = "spv_construct";

impl Translator<'_> {
    pub fn construct(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let ty = self.ty(instruction.ty)?;
        let mut leaves = Leaves::new();
        for _ in 0..repetitions(instruction.op(), &ty) {
            leaves.extend(self.all_leaves(instruction.operands)?);
        }
        match ty.shape {
            Shape::Vector(..) => {
                let components: Vec<_> =
                    leaves.iter().flat_map(|&leaf| self.builder.components(leaf)).collect();
                Ok([gather(&mut self.builder, &components)?].into())
            }
            // Such as a cooperative matrix.
            Shape::Handle => {
                self.note_opaque(&format!("a value of type {}", ty.name), CONSTRUCT);
                let op = ir::Op::UnknownAlu(CONSTRUCT.into());
                Ok([self.builder.emit(Inst::new(op, Size::WORD, Operand::whole(&leaves)))].into())
            }
            _ => Ok(leaves),
        }
    }

    pub fn extract(&mut self, composite: Id, indices: &[u32]) -> Read<Leaves> {
        let leaves = self.leaves(composite)?;
        Ok(match Part::of(&self.definition(composite)?.ty, indices)? {
            Part::Leaves(range) => leaves[range].into(),
            Part::Component { leaf, index } => {
                [self.builder.whole(Operand::component(leaves[leaf], index))].into()
            }
        })
    }

    pub fn insert(&mut self, object: Id, composite: Id, indices: &[u32]) -> Read<Leaves> {
        let mut leaves = self.leaves(composite)?;
        match Part::of(&self.definition(composite)?.ty, indices)? {
            Part::Leaves(range) => {
                let inserted = self.leaves(object)?;
                leaves.drain(range.clone());
                leaves.insert_many(range.start, inserted);
            }
            Part::Component { leaf, index } => {
                let mut components = self.builder.components(leaves[leaf]);
                components[usize::from(index)] = Operand::component(self.value(object)?, 0);
                leaves[leaf] = self.builder.vector(&components);
            }
        }
        Ok(leaves)
    }

    /// `picks` count through the components of both vectors.
    pub fn shuffle(&mut self, first: Id, second: Id, picks: &[u32]) -> Read<Leaves> {
        let first_vector = self.value(first)?;
        let mut both = self.builder.components(first_vector);
        // A constant is made at each use, so one that nothing is picked from is left alone.
        let uses_second = picks.iter().any(|&pick| pick as usize >= both.len());
        let second_vector =
            if uses_second && second != first { self.value(second)? } else { first_vector };
        both.extend(self.builder.components(second_vector));
        // An index of all ones leaves the component undefined, so any will do.
        let picked: Vec<_> =
            picks.iter().map(|&pick| *both.get(pick as usize).unwrap_or(&both[0])).collect();
        Ok([gather(&mut self.builder, &picked)?].into())
    }

    pub fn extract_dynamic(&mut self, vector: Id, index: Id) -> Read<Leaves> {
        let vector = self.value(vector)?;
        let index = self.value(index)?;
        Ok([vectors::extract_dynamic(&mut self.builder, vector, index)].into())
    }

    pub fn insert_dynamic(&mut self, vector: Id, scalar: Id, index: Id) -> Read<Leaves> {
        let vector = self.value(vector)?;
        let scalar = self.value(scalar)?;
        let index = self.value(index)?;
        Ok([vectors::insert_dynamic(&mut self.builder, vector, scalar, index)].into())
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Read<Leaves> {
        let condition = self.value(condition)?;
        let then = self.leaves(then)?;
        let otherwise = self.leaves(otherwise)?;
        let mut selected = Leaves::new();
        for (then, otherwise) in then.into_iter().zip(otherwise) {
            selected.push(vectors::select(&mut self.builder, condition, then, otherwise));
        }
        Ok(selected)
    }
}

/// Some instructions name one constituent for all the parts.
fn repetitions(op: Op, ty: &Type) -> u32 {
    use Op::*;
    let replicates = matches!(
        op,
        CompositeConstructReplicateEXT
            | ConstantCompositeReplicateEXT
            | SpecConstantCompositeReplicateEXT
    );
    match ty.shape {
        Shape::Vector(_, size) if replicates => size.width.into(),
        Shape::Array { .. } | Shape::Struct { .. } if replicates => ty.part_count(),
        _ => 1,
    }
}

/// What literal indices lead to, among the leaves of a value.
enum Part {
    Leaves(Range<usize>),
    Component { leaf: usize, index: u8 },
}

impl Part {
    fn of(whole: &Type, indices: &[u32]) -> Read<Self> {
        let mut ty = whole;
        let mut first_leaf = 0;
        for (depth, &index) in indices.iter().enumerate() {
            if let Shape::Vector(_, size) = ty.shape
                && index < size.width.into()
                && depth + 1 == indices.len()
            {
                return Ok(Self::Component { leaf: first_leaf, index: index as u8 });
            }
            let (part, leaves_before) = ty.part(index)?;
            ty = part;
            first_leaf += leaves_before;
        }
        Ok(Self::Leaves(first_leaf..first_leaf + ty.leaf_count))
    }
}

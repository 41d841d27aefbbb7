//! Inputs, outputs and built-ins. As in Mesa, a block of them becomes a variable for each member.

use std::rc::Rc;

use phiscope_core::ir::{Mode, Variable};
use phiscope_front_shader::place::{MemberVariable, Place};
use phiscope_front_shader::slots::{Slot, location_count};
use phiscope_front_shader::types::{Shape, Type};
use rspirv::spirv::{Decoration, ExecutionModel};

use super::Translator;
use crate::annotations::Subject;
use crate::meaning::Meaning;
use crate::{Id, Read};

/// What Mesa prints before a variable's mode.
const FLAGS: [(Decoration, &str); 5] = [
    (Decoration::Centroid, "centroid"),
    (Decoration::Sample, "sample"),
    (Decoration::Patch, "patch"),
    (Decoration::Invariant, "invariant"),
    (Decoration::PerPrimitiveEXT, "per_primitive"),
];

impl Translator<'_> {
    pub fn declare_interface(&mut self, id: Id, is_output: bool, ty: Rc<Type>) -> Read<Meaning> {
        let subjects = [Subject::Id(id)];
        let slot = self.slot(&subjects, is_output);
        let (block, vertex_count) = match &ty.shape {
            Shape::Array { element, length, .. } if self.is_per_vertex(id, slot) => {
                (element, Some(*length))
            }
            _ => (&ty, None),
        };
        if let Some(members) = self.declare_members(id, slot, block, vertex_count)? {
            return Ok(Meaning::Place(Place::of_split_block(members.into(), ty)));
        }
        let MemberVariable { var, mode, .. } =
            self.add_interface_variable(self.name_of(id), &subjects, slot, ty.clone());
        Ok(Meaning::Variable { var, mode, ty })
    }

    /// `None` if the type is no block. A member with no location follows the one before it.
    fn declare_members(
        &mut self,
        id: Id,
        whole: Slot,
        block: &Type,
        vertex_count: Option<u32>,
    ) -> Read<Option<Vec<MemberVariable>>> {
        let Shape::Struct { members, id: block_id, .. } = &block.shape else { return Ok(None) };
        let is_block = self.annotations.has(Subject::Id(*block_id), Decoration::Block)
            || self.annotations.has(Subject::Member(*block_id, 0), Decoration::BuiltIn);
        if !is_block {
            return Ok(None);
        }
        self.spend(block)?;
        let mut variables = Vec::new();
        let mut next_location = whole.location;
        for (index, member) in (0..).zip(members) {
            let own = Subject::Member(*block_id, index);
            let subjects = [own, Subject::Id(id)];
            let stated = self.annotations.decoration(own, Decoration::Location).map(u64::from);
            let location = stated.or(next_location);
            next_location = location.map(|location| location + location_count(&member.ty));

            let name = match self.annotations.name(Subject::Id(id)) {
                Some(instance) => format!("{instance}.{}", member.name),
                None => member.name.clone(),
            };
            let ty = match vertex_count {
                Some(count) => Rc::new(Type::array(member.ty.clone(), Some(count), None)),
                None => member.ty.clone(),
            };
            let slot = Slot { location, ..self.slot(&subjects, whole.is_output) };
            variables.push(self.add_interface_variable(name, &subjects, slot, ty));
        }
        Ok(Some(variables))
    }

    /// Whether an array's index picks a vertex or a primitive, and not a later location.
    fn is_per_vertex(&self, id: Id, slot: Slot) -> bool {
        use ExecutionModel::*;
        match slot.stage {
            Some(TessellationControl) => !slot.is_patch,
            Some(TessellationEvaluation | Geometry) => !slot.is_output && !slot.is_patch,
            Some(MeshNV | MeshEXT) => slot.is_output,
            _ => self.annotations.has(Subject::Id(id), Decoration::PerVertexKHR),
        }
    }

    /// A member's own decoration comes before its block's.
    fn first_decoration(&self, subjects: &[Subject], decoration: Decoration) -> Option<u32> {
        subjects.iter().find_map(|&subject| self.annotations.decoration(subject, decoration))
    }

    fn slot(&self, subjects: &[Subject], is_output: bool) -> Slot {
        let decoration = |decoration| self.first_decoration(subjects, decoration);
        Slot {
            stage: self.annotations.stage(),
            is_output,
            built_in: decoration(Decoration::BuiltIn),
            location: decoration(Decoration::Location).map(u64::from),
            component: decoration(Decoration::Component).unwrap_or(0),
            is_patch: decoration(Decoration::Patch).is_some(),
            is_second_source: decoration(Decoration::Index) == Some(1),
        }
    }

    fn add_interface_variable(
        &mut self,
        name: String,
        subjects: &[Subject],
        slot: Slot,
        ty: Rc<Type>,
    ) -> MemberVariable {
        let mode = slot.mode();
        let variable = Variable {
            location: slot.location(&ty),
            qualifiers: Some(self.qualifiers(subjects, &mode)),
            ..Variable::new(name, ty.name.clone(), mode.clone())
        };
        MemberVariable { var: self.add_global(variable), mode, ty }
    }

    fn qualifiers(&self, subjects: &[Subject], mode: &Mode) -> String {
        let has = |decoration| self.first_decoration(subjects, decoration).is_some();
        let mut flags = String::new();
        for (decoration, flag) in FLAGS {
            if has(decoration) {
                flags += flag;
                flags += " ";
            }
        }
        let interpolation = if has(Decoration::Flat) {
            "FLAT"
        } else if has(Decoration::NoPerspective) {
            "NOPERSPECTIVE"
        } else {
            "NONE"
        };
        format!("{flags}{mode} INTERP_MODE_{interpolation} none")
    }
}

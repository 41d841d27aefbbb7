//! Inputs and outputs, and their locations.

use std::ops::Range;
use std::rc::Rc;

use phiscope_core::ir;
use phiscope_front_shader::Read;
use phiscope_front_shader::slots::{Slot, location_count};
use phiscope_front_shader::types::Type;
use spirv::BuiltIn;

use super::Lowering;
use super::qualifiers::{Interpolation, Qualifiers};
use super::scopes::{Access, Variable};
use crate::Stage;
use crate::types::quoted;

#[derive(Default)]
pub struct Locations {
    /// Those that the shader states, each with whether it is an output's.
    stated: Vec<(bool, Range<u64>)>,
    unlocated: Vec<Unlocated>,
}

struct Unlocated {
    /// Among the module's globals.
    position: usize,
    slot: Slot,
    ty: Rc<Type>,
}

impl Lowering<'_> {
    pub fn interface_variable(
        &mut self,
        name: &str,
        ty: Rc<Type>,
        qualifiers: &Qualifiers,
        is_output: bool,
    ) -> Read<Variable> {
        if self.stage() == Stage::Compute {
            return Err("a compute shader has no inputs or outputs of its own".into());
        }
        if self.holds_opaque(&ty)? {
            return Err(format!("a {} cannot be an input or an output", quoted(&ty)));
        }
        let slot = self.slot(qualifiers, is_output);
        let locations = &mut self.globals.locations;
        match slot.location {
            Some(first) => locations.stated.push((is_output, first..first + location_count(&ty))),
            None => {
                let position = self.module.globals.len();
                locations.unlocated.push(Unlocated { position, slot, ty: ty.clone() });
            }
        }
        Ok(self.in_slot(name, ty, slot, qualifiers))
    }

    pub fn built_in_slot(
        &mut self,
        name: &str,
        ty: Rc<Type>,
        built_in: BuiltIn,
        is_output: bool,
    ) -> Variable {
        let qualifiers = Qualifiers::default();
        let slot = Slot { built_in: Some(built_in as u32), ..self.slot(&qualifiers, is_output) };
        self.in_slot(name, ty, slot, &qualifiers)
    }

    fn slot(&self, qualifiers: &Qualifiers, is_output: bool) -> Slot {
        Slot {
            stage: Some(self.stage().execution_model()),
            is_output,
            built_in: None,
            location: qualifiers.location.map(u64::from),
            component: qualifiers.component.unwrap_or(0),
            is_patch: false,
            is_second_source: qualifiers.index == Some(1),
        }
    }

    fn in_slot(
        &mut self,
        name: &str,
        ty: Rc<Type>,
        slot: Slot,
        qualifiers: &Qualifiers,
    ) -> Variable {
        let mode = slot.mode();
        let centroid = if qualifiers.is_centroid { "centroid " } else { "" };
        let sample = if qualifiers.is_per_sample { "sample " } else { "" };
        let interpolation = match qualifiers.interpolation {
            Interpolation::Smooth => "NONE",
            Interpolation::Flat => "FLAT",
            Interpolation::NoPerspective => "NOPERSPECTIVE",
        };
        let declared = ir::Variable {
            location: slot.location(&ty),
            qualifiers: Some(format!("{centroid}{sample}{mode} INTERP_MODE_{interpolation} none")),
            ..ir::Variable::new(name, ty.name.clone(), mode)
        };
        let access = if slot.is_output { Access::Private } else { Access::ReadOnly("an input") };
        self.add_global(declared, ty, access)
    }

    /// Those that state none get theirs in the order of their declarations, past any that is taken.
    pub fn assign_locations(&mut self) {
        let Locations { mut stated, unlocated } = std::mem::take(&mut self.globals.locations);
        stated.sort_by_key(|(_, taken)| taken.start);
        let mut next_free = [0, 0];
        for Unlocated { position, mut slot, ty } in unlocated {
            let next = &mut next_free[usize::from(slot.is_output)];
            let count = location_count(&ty);
            for (_, taken) in stated.iter().filter(|(is_output, _)| *is_output == slot.is_output) {
                if taken.start < *next + count && *next < taken.end {
                    *next = taken.end;
                }
            }
            slot.location = Some(*next);
            *next += count;
            self.module.globals[position].location = slot.location(&ty);
        }
    }
}

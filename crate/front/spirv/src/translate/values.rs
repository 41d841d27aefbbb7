//! Defining an id as a value, and using it.

use std::rc::Rc;

use phiscope_core::ir::{Size, Value};
use phiscope_front_shader::place::{Address, Place};
use phiscope_front_shader::space::Space;
use phiscope_front_shader::types::{Shape, Type};

use super::Translator;
use super::body::Definition;
use crate::annotations::Subject;
use crate::binary::Instruction;
use crate::meaning::{BUFFER_AS_DEREF, Meaning};
use crate::{Id, Leaves, Read};

impl Translator<'_> {
    /// Gives the instruction's result, if it has one, its meaning.
    pub fn define(&mut self, instruction: &Instruction, meaning: Meaning) -> Read {
        if !instruction.has_type() {
            return Ok(());
        }
        let ty = self.ty(instruction.ty)?;
        let sizes = self.result_sizes(instruction)?;
        if !meaning.fits(&self.builder, &ty, &sizes) {
            return Err(format!("its operands do not give a {}", ty.name));
        }
        if let Meaning::Leaves(leaves) = &meaning {
            self.name_leaves(instruction.result, leaves);
        }
        let is_deref = matches!(ty.shape, Shape::Pointer { space: Space::Variables(_), .. });
        let meaning = match meaning {
            Meaning::Place(place @ Place { address: Address::Bytes(_), .. }) if is_deref => {
                Meaning::BufferAsDeref(place)
            }
            other => other,
        };
        let scope = match &mut self.body {
            Some(body) => &mut body.definitions,
            None => &mut self.definitions,
        };
        scope.insert(instruction.result, Definition { ty, meaning });
        Ok(())
    }

    /// A copy shares its leaves with the original, whose name they keep.
    fn name_leaves(&mut self, id: Id, leaves: &[Value]) {
        let Some(name) = self.annotations.name(Subject::Id(id)) else { return };
        let stem = self.builder.stem_for(name);
        for &leaf in leaves {
            let inst = &self.builder.func[leaf];
            if !inst.label.is_named() && !inst.is_literal() {
                self.builder.name_value(leaf, stem);
            }
        }
    }

    pub fn definition(&self, id: Id) -> Read<&Definition> {
        let local = self.body.as_ref().and_then(|body| body.definitions.get(&id));
        let found = local.or_else(|| self.definitions.get(&id));
        found.ok_or_else(|| format!("%{id} is not a value that is defined above"))
    }

    /// `None` if the id is no value.
    pub fn type_of(&self, id: Id) -> Option<&Rc<Type>> {
        Some(&self.definition(id).ok()?.ty)
    }

    /// For one use of all its leaves, which the budget pays for.
    pub fn meaning_for_use(&mut self, id: Id) -> Read<Meaning> {
        let Definition { ty, meaning } = self.definition(id)?.clone();
        self.spend(&ty)?;
        match &meaning {
            Meaning::Specialized(leaves) if self.body.is_some() => {
                return Ok(Meaning::Recipe(self.recipe_for(leaves)?));
            }
            Meaning::Texel(_) | Meaning::Place(Place { address: Address::Split { .. }, .. }) => {
                return Err(format!(
                    "%{id} points at a texel or at a whole block of inputs or outputs, which phiscope cannot pass around"
                ));
            }
            Meaning::BufferAsDeref(_) => {
                self.note_opaque(
                    "a generic or constant pointer to a buffer that is passed around",
                    BUFFER_AS_DEREF,
                );
            }
            _ => {}
        }
        Ok(meaning)
    }

    pub fn leaves(&mut self, id: Id) -> Read<Leaves> {
        let meaning = self.meaning_for_use(id)?;
        Ok(meaning.into_leaves(&mut self.builder))
    }

    pub fn value(&mut self, id: Id) -> Read<Value> {
        match self.leaves(id)?[..] {
            [value] => Ok(value),
            _ => Err(format!("%{id} is not a scalar or a vector")),
        }
    }

    pub fn all_leaves(&mut self, ids: &[Id]) -> Read<Leaves> {
        let mut all = Leaves::new();
        for &id in ids {
            all.extend(self.leaves(id)?);
        }
        Ok(all)
    }

    /// One for each leaf.
    pub fn result_sizes(&mut self, instruction: &Instruction) -> Read<Vec<Size>> {
        if !instruction.has_type() {
            return Ok(Vec::new());
        }
        let ty = self.ty(instruction.ty)?;
        self.spend(&ty)?;
        Ok(ty.leaf_sizes())
    }

    pub fn result_size(&self, instruction: &Instruction) -> Read<Size> {
        Ok(self.ty(instruction.ty)?.size().ok_or("its result is not a scalar or a vector")?)
    }

    /// Comes before each walk over a value of this type.
    pub fn spend(&mut self, ty: &Type) -> Read {
        self.budget = self.budget.checked_sub(ty.weight).ok_or(
            "the module moves more than a million elements of arrays as whole values, which is \
             the limit",
        )?;
        Ok(())
    }
}

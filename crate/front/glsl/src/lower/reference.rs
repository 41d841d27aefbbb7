//! What can be assigned to: a variable or a part of one, perhaps with a swizzle.

use std::rc::Rc;

use phiscope_core::ir::{self, Builder, Inst, Mode, Operand, Swizzle};
use phiscope_front_shader::bytes::Index;
use phiscope_front_shader::place::{Address, Place};
use phiscope_front_shader::types::Type;
use phiscope_front_shader::vectors::{extract_dynamic, insert_dynamic};
use phiscope_front_shader::{Leaves, Read};

use super::Lowering;
use super::scopes::{Access, Variable};
use super::value::Value;
use crate::types::{Numeric, is_unsized, leaf_types, quoted};

#[derive(Clone)]
pub struct Reference {
    pub place: Place,
    pub selection: Selection,
    pub access: Access,
}

/// Which of a vector's components are meant.
#[derive(Clone)]
pub enum Selection {
    Whole,
    Swizzle(Vec<u8>),
    Dynamic(ir::Value),
}

impl Reference {
    pub fn whole(place: Place, access: Access) -> Self {
        Self { place, selection: Selection::Whole, access }
    }

    pub fn ty(&self) -> Rc<Type> {
        match (&self.selection, Numeric::of(&self.place.ty)) {
            (Selection::Swizzle(picked), Some(vector)) => {
                vector.component.vector(picked.len() as u8).ty()
            }
            (Selection::Dynamic(_), Some(vector)) => vector.component.ty(),
            _ => self.place.ty.clone(),
        }
    }

    /// For the functions that work on the variable itself. Several components have no one address.
    pub fn to_place(&self, builder: &mut Builder) -> Read<Place> {
        match &self.selection {
            Selection::Whole => Ok(self.place.clone()),
            Selection::Dynamic(index) => self.place.step(builder, Index::Variable(*index)),
            Selection::Swizzle(picked) if let [only] = picked[..] => self.component(builder, only),
            Selection::Swizzle(_) => Err("this function cannot work on a swizzle".into()),
        }
    }

    fn component(&self, builder: &mut Builder, index: u8) -> Read<Place> {
        self.place.step(builder, Index::Constant(index.into()))
    }

    fn load(&self, builder: &mut Builder) -> Read<Leaves> {
        let mut leaves = Leaves::new();
        let picked = match (&self.selection, self.access) {
            (Selection::Whole, _) | (Selection::Dynamic(_), Access::Shared) => {
                self.to_place(builder)?.load(builder, &mut leaves)?;
                return Ok(leaves);
            }
            (Selection::Swizzle(picked), Access::Shared) => {
                for &index in picked {
                    self.component(builder, index)?.load(builder, &mut leaves)?;
                }
                builder.vector(&Vec::from_iter(Operand::whole(&leaves)))
            }
            (Selection::Swizzle(picked), _) => {
                self.place.load(builder, &mut leaves)?;
                swizzle(builder, leaves[0], picked)
            }
            (Selection::Dynamic(index), _) => {
                self.place.load(builder, &mut leaves)?;
                extract_dynamic(builder, leaves[0], *index)
            }
        };
        Ok([picked].into())
    }

    fn store(&self, builder: &mut Builder, leaves: &[ir::Value]) -> Read {
        match (&self.selection, self.access) {
            (Selection::Whole, _) | (Selection::Dynamic(_), Access::Shared) => {
                self.to_place(builder)?.store(builder, leaves)
            }
            // As in Mesa, so that the vector can still become an SSA value.
            (Selection::Dynamic(index), _) => {
                let mut old = Leaves::new();
                self.place.load(builder, &mut old)?;
                let new = insert_dynamic(builder, old[0], leaves[0], *index);
                self.place.store(builder, &[new])
            }
            (Selection::Swizzle(picked), _) => self.store_components(builder, picked, leaves[0]),
        }
    }

    fn store_components(&self, builder: &mut Builder, picked: &[u8], value: ir::Value) -> Read {
        let mask = picked.iter().fold(0u16, |mask, index| mask | 1 << index);
        if mask.count_ones() as usize != picked.len() {
            return Err("a swizzle that is assigned to cannot name a component twice".into());
        }
        let (Address::Deref(deref), Some(size)) = (&self.place.address, self.place.ty.size())
        else {
            for (&index, component) in picked.iter().zip(builder.components(value)) {
                let component = builder.whole(component);
                self.component(builder, index)?.store(builder, &[component])?;
            }
            return Ok(());
        };
        // What the mask leaves out may be any component.
        let source_of = |index| picked.iter().position(|&own| own == index).unwrap_or(0) as u8;
        let spread = swizzle(builder, value, &Vec::from_iter((0..size.width).map(source_of)));
        builder.emit(Inst::store(*deref, spread, mask));
        Ok(())
    }
}

pub fn swizzle(builder: &mut Builder, vector: ir::Value, picked: &[u8]) -> ir::Value {
    builder.whole(Operand::swizzled(vector, Swizzle::from_iter(picked.iter().copied())))
}

impl Lowering<'_> {
    pub fn reference_to(&mut self, variable: &Variable) -> Reference {
        let Variable { var, mode, ty, access } = variable.clone();
        Reference::whole(Place::of_variable(&mut self.builder, var, mode, ty), access)
    }

    pub fn load(&mut self, reference: &Reference) -> Read<Value> {
        let ty = reference.ty();
        if is_unsized(&ty) {
            return Err(format!("{} has no length, so it can only be indexed", quoted(&ty)));
        }
        self.spend(ty.weight)?;
        Ok(Value::computed(ty, &reference.load(&mut self.builder)?))
    }

    /// The value must have the reference's type.
    pub fn store(&mut self, reference: &Reference, value: &Value) -> Read {
        if let Access::ReadOnly(what) = reference.access {
            return Err(format!("cannot assign to {what}"));
        }
        self.spend(value.ty.weight)?;
        let leaves = value.emit(&mut self.builder);
        reference.store(&mut self.builder, &leaves)
    }

    pub fn read(&mut self, variable: &Variable) -> Read<Value> {
        let reference = self.reference_to(variable);
        self.load(&reference)
    }

    /// Also for the first value of a variable that is read-only.
    pub fn write(&mut self, variable: &Variable, value: &Value) -> Read {
        let reference = Reference { access: Access::Private, ..self.reference_to(variable) };
        self.store(&reference, value)
    }

    pub fn declare_local(&mut self, name: &str, ty: Rc<Type>) -> Variable {
        let name = self.body.names.unique_beside(name, &self.globals.names);
        let local = self.builder.declare_local(&name, ty.name.clone());
        Variable {
            var: ir::Var::Local(local),
            mode: Mode::FunctionTemp,
            ty,
            access: Access::Private,
        }
    }

    pub fn holds_opaque(&mut self, ty: &Rc<Type>) -> Read<bool> {
        self.spend(ty.weight)?;
        Ok(leaf_types(ty).iter().any(|leaf| Numeric::of(leaf).is_none()))
    }
}

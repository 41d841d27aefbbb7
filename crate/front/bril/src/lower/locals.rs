//! The local behind each of a function's variables.

use phiscope_core::front::Names;
use phiscope_core::ir::{Builder, Local, Value};
use rustc_hash::FxHashMap;

use crate::types::Type;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name<'p> {
    Variable(&'p str),
    /// What `set` writes and `get` reads.
    Shadow(&'p str),
}

/// A name that is used at several types has a local for each, declared at its first use.
#[derive(Default)]
pub struct Locals<'p> {
    declared: FxHashMap<(Name<'p>, Type), Local>,
    names: Names,
}

impl<'p> Locals<'p> {
    pub fn contains(&self, name: Name<'p>, ty: Type) -> bool {
        self.declared.contains_key(&(name, ty.erased()))
    }

    pub fn load(&mut self, builder: &mut Builder, name: Name<'p>, ty: Type) -> Value {
        let local = self.local(builder, name, ty);
        builder.load(local, ty.size())
    }

    pub fn store(&mut self, builder: &mut Builder, name: Name<'p>, ty: Type, value: Value) {
        let local = self.local(builder, name, ty);
        builder.store(local, value);
    }

    fn local(&mut self, builder: &mut Builder, name: Name<'p>, ty: Type) -> Local {
        let key = (name, ty.erased());
        if let Some(&local) = self.declared.get(&key) {
            return local;
        }
        let unique = match name {
            Name::Variable(name) => self.names.unique(name),
            Name::Shadow(name) => self.names.unique(&format!("{name}_shadow")),
        };
        let local = builder.declare_local(&unique, ty.lowered());
        self.declared.insert(key, local);
        local
    }
}

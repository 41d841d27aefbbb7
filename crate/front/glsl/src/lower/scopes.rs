//! What each name stands for.

use std::collections::BTreeSet;
use std::rc::Rc;

use phiscope_core::ir::{Mode, Var};
use phiscope_front_shader::Read;
use phiscope_front_shader::place::Place;
use phiscope_front_shader::types::Type;
use rustc_hash::FxHashMap;

use super::value::Value;
use crate::types::numeric_named;

#[derive(Clone)]
pub enum Symbol {
    Variable(Variable),
    /// A block or a member of one, or a parameter that is a sampler: its address needs no more code.
    Place(Place, Access),
    Constant(Value),
    /// A specialization constant, or a constant that is computed from those with these ids.
    Specialized {
        variable: Variable,
        default: Value,
        ids: Rc<BTreeSet<u32>>,
    },
    Struct(Rc<Type>),
}

#[derive(Clone)]
pub struct Variable {
    pub var: Var,
    pub mode: Mode,
    pub ty: Rc<Type>,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Private,
    /// Other lanes may write it, so only the components that the source names may be touched.
    Shared,
    /// With what it is, such as "a uniform".
    ReadOnly(&'static str),
}

pub type Scope = FxHashMap<String, Symbol>;

#[derive(Default)]
pub struct Scopes {
    built_in: Scope,
    pub global: Scope,
    /// The outermost first.
    pub local: Vec<Scope>,
}

impl Scopes {
    pub fn is_global(&self) -> bool {
        self.local.is_empty()
    }

    pub fn find(&self, name: &str) -> Option<&Symbol> {
        let local = self.local.iter().rev().find_map(|scope| scope.get(name));
        local.or_else(|| self.global.get(name)).or_else(|| self.built_in.get(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.local.iter().chain([&self.global]).flat_map(Scope::keys).map(String::as_str)
    }

    pub fn struct_names(&self) -> impl Iterator<Item = &str> {
        self.names().filter(|name| matches!(self.find(name), Some(Symbol::Struct(_))))
    }

    pub fn declare(&mut self, name: &str, symbol: Symbol) -> Read {
        // The types of other sizes come with extensions.
        if numeric_named(name).is_some_and(|ty| ty.component.bits == 32 && !name.contains("32")) {
            return Err(format!("`{name}` is a type, so nothing else can have that name"));
        }
        let innermost = self.local.last_mut().unwrap_or(&mut self.global);
        match innermost.insert(name.into(), symbol) {
            Some(_) => Err(format!("`{name}` is already declared in this scope")),
            None => Ok(()),
        }
    }

    /// A built-in variable is declared where it is first used.
    pub fn declare_built_in(&mut self, name: &str, symbol: Symbol) {
        self.built_in.insert(name.into(), symbol);
    }
}

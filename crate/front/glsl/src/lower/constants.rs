//! Constant expressions, specialization constants, and tables of constants.

use std::collections::BTreeSet;
use std::rc::Rc;

use glsl_lang::ast::{Expr, ExprData};
use phiscope_core::ir::{self, Initializer, Mode, VariableLocation};
use phiscope_front_shader::Read;
use phiscope_front_shader::initializer::initializer;

use super::Lowering;
use super::reference::Reference;
use super::scopes::{Access, Symbol};
use super::value::{Leaf, Value};
use crate::types::Numeric;

impl Lowering<'_> {
    /// Where GLSL needs a number at once. `role` is such as "an array's length".
    pub fn constant_integer(&mut self, expr: &Expr, role: &str) -> Read<i64> {
        let (value, ids) = self.with_defaults(|this| this.integer(expr, role))?;
        self.globals.frozen.extend(ids);
        value.as_number().ok_or_else(|| format!("{role} must be a constant"))
    }

    /// The value that `walk` gives if no constant is specialized, and the ids of those that it reads.
    pub fn with_defaults(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Read<Value>,
    ) -> Read<(Value, BTreeSet<u32>)> {
        let outer = self.globals.defaults_read.replace(BTreeSet::new());
        let value = self.discarding(walk);
        let ids = std::mem::replace(&mut self.globals.defaults_read, outer);
        Ok((value?, ids.unwrap_or_default()))
    }

    /// As from SPIR-V, it is a uniform whose initializer is its default.
    pub fn specialization_constant(&mut self, name: &str, id: u32, default: Value) -> Read<Symbol> {
        let is_scalar = Numeric::of(&default.ty).is_some_and(Numeric::is_scalar);
        let initializer = initializer_of(&default).filter(|_| is_scalar);
        let initializer =
            initializer.ok_or("a specialization constant must be a constant scalar")?;
        if self.known.frozen.contains(&id) {
            self.note(format!("`{name}` is needed as a constant, so it keeps its default"));
            return Ok(Symbol::Constant(default));
        }
        let declared = ir::Variable {
            location: Some(VariableLocation::parse(&format!("(SPEC_CONSTANT_{id})"))),
            initializer: Some(initializer),
            ..ir::Variable::new(name, default.ty.name.clone(), Mode::Uniform)
        };
        let variable =
            self.add_global(declared, default.ty.clone(), Access::ReadOnly("a constant"));
        self.globals.has_specialization = true;
        Ok(Symbol::Specialized { variable, default, ids: Rc::new([id].into()) })
    }

    /// Only a variable takes an index that is not constant. A table of constants needs just one.
    pub fn indexable(&mut self, value: &Value, expr: &Expr) -> Read<Reference> {
        let name = match &expr.content {
            ExprData::Variable(name) => name.as_str(),
            _ => "indexable",
        };
        let access = Access::ReadOnly("a constant");
        self.spend(value.ty.weight)?;
        let Some(initializer) = initializer_of(value) else {
            let copy = self.declare_local(name, value.ty.clone());
            self.write(&copy, value)?;
            return Ok(Reference { access, ..self.reference_to(&copy) });
        };
        let key = (value.ty.name.clone(), initializer.text().to_owned());
        let table = match self.globals.tables.get(&key) {
            Some(table) => table.clone(),
            None => {
                let mut declared = ir::Variable::new(name, value.ty.name.clone(), Mode::ShaderTemp);
                declared.initializer = Some(initializer);
                self.add_global(declared, value.ty.clone(), access)
            }
        };
        let reference = self.reference_to(&table);
        self.globals.tables.insert(key, table);
        Ok(reference)
    }
}

/// `None` if the value is no constant, or holds a struct.
pub fn initializer_of(value: &Value) -> Option<Initializer> {
    let mut leaves = Vec::new();
    for leaf in value.leaves.iter() {
        let Leaf::Constant(_, components) = leaf else { return None };
        leaves.push(&components[..]);
    }
    initializer(&value.ty, &leaves)
}

//! Declarations, and the variables that are the shader's own.

use std::rc::Rc;

use glsl_lang::ast::{Declaration, DeclarationData, Identifier, InitDeclaratorList, Initializer};
use phiscope_core::ir::{self, Mode};
use phiscope_front_shader::Read;
use phiscope_front_shader::types::Type;

use super::Lowering;
use super::constants::initializer_of;
use super::entry::EntryKind;
use super::qualifiers::{Qualifiers, Storage};
use super::scopes::{Access, Symbol, Variable};
use super::value::Value;
use crate::types::{is_opaque, is_unsized, is_void, quoted};

/// One of the names in a declaration.
pub struct Declarator<'a> {
    pub name: &'a Identifier,
    pub ty: Rc<Type>,
    pub qualifiers: &'a Qualifiers,
    pub initializer: Option<&'a Initializer>,
}

impl Lowering<'_> {
    pub fn declaration(&mut self, declaration: &Declaration) -> Read {
        self.at(declaration);
        match &declaration.content {
            DeclarationData::InitDeclaratorList(list) => self.variables(list),
            DeclarationData::FunctionPrototype(prototype) => self.prototype(prototype).map(drop),
            DeclarationData::Precision(_, ty) => self.type_of(ty).map(drop),
            DeclarationData::Invariant(_) => Ok(()),
            _ if !self.scopes.is_global() => Err("this must stand outside any function".into()),
            DeclarationData::Block(block) => self.block(block),
            DeclarationData::TypeOnly(qualifier) => self.defaults(qualifier),
        }
    }

    fn variables(&mut self, list: &InitDeclaratorList) -> Read {
        let head = &list.head;
        let qualifiers = self.qualifiers(head.ty.qualifier.as_ref())?;
        let base = self.type_of(&head.ty.ty)?;
        let first = head.name.iter().map(|name| (name, &head.array_specifier, &head.initializer));
        let others =
            list.tail.iter().map(|own| (&own.ident.ident, &own.ident.array_spec, &own.initializer));
        for (name, brackets, initializer) in first.chain(others) {
            let ty = self.arrayed(base.clone(), brackets.as_ref())?;
            self.at(name);
            let initializer = initializer.as_ref();
            let declarator = Declarator { name, ty, qualifiers: &qualifiers, initializer };
            if name.as_str().starts_with("gl_") {
                self.redeclare_built_in(name.as_str(), &declarator.ty)?;
                continue;
            }
            let symbol = self.variable(&declarator)?;
            // Only now, as in `int x = x;` the second is still the outer one.
            self.at(name);
            self.scopes.declare(name.as_str(), symbol)?;
        }
        Ok(())
    }

    fn variable(&mut self, declarator: &Declarator) -> Read<Symbol> {
        let Declarator { name, ty, qualifiers, initializer } = declarator;
        if is_void(ty) {
            return Err(format!("`{}` cannot be `void`", name.as_str()));
        }
        let is_bindless = is_opaque(ty) && qualifiers.storage == Some(Storage::Uniform);
        if initializer.is_none() && has_open_length(ty) && !is_bindless {
            return Err(
                "an array that gets its length from its uses is not supported: state it".into()
            );
        }
        match qualifiers.storage {
            Some(_) if !self.scopes.is_global() => {
                Err("a variable in a function cannot have this qualifier".into())
            }
            Some(storage) => Ok(Symbol::Variable(self.outside_variable(declarator, storage)?)),
            None if is_opaque(ty) => {
                Err(format!("a {} must be a uniform or a parameter", quoted(ty)))
            }
            None if qualifiers.is_const => self.constant(declarator),
            None => {
                let value = self.declared_value(declarator)?;
                Ok(Symbol::Variable(self.private_variable(declarator, value)?))
            }
        }
    }

    pub fn declared_value(&mut self, declarator: &Declarator) -> Read<Option<Value>> {
        let Some(initializer) = declarator.initializer else { return Ok(None) };
        let role = format!("`{}`", declarator.name.as_str());
        let value = self.initial_value(initializer, &declarator.ty, &role)?;
        self.at(declarator.name);
        Ok(Some(value))
    }

    fn constant(&mut self, declarator: &Declarator) -> Read<Symbol> {
        let name = declarator.name.as_str();
        let evaluate = |this: &mut Self| {
            this.declared_value(declarator)?
                .ok_or_else(|| format!("the constant `{name}` needs a value"))
        };
        let value = evaluate(self)?;
        if let Some(id) = declarator.qualifiers.constant_id {
            return self.specialization_constant(name, id, value);
        }
        if value.is_constant() {
            return Ok(Symbol::Constant(value));
        }
        let mut variable = self.private_variable(declarator, Some(value))?;
        variable.access = Access::ReadOnly("a constant");
        if self.globals.has_specialization {
            let (default, ids) = self.with_defaults(evaluate)?;
            if default.is_constant() {
                return Ok(Symbol::Specialized { variable, default, ids: Rc::new(ids) });
            }
        }
        Ok(Symbol::Variable(variable))
    }

    fn private_variable(
        &mut self,
        declarator: &Declarator,
        value: Option<Value>,
    ) -> Read<Variable> {
        let name = declarator.name.as_str();
        let ty = value.as_ref().map_or(&declarator.ty, |value| &value.ty).clone();
        if self.scopes.is_global() {
            return self.private_global(name, ty, value);
        }
        let local = self.declare_local(name, ty);
        match value {
            Some(value) => self.write(&local, &value)?,
            None => self.zero_as_webgl_does(&local)?,
        }
        Ok(local)
    }

    /// What is no constant is stored at the start of the entry.
    fn private_global(&mut self, name: &str, ty: Rc<Type>, value: Option<Value>) -> Read<Variable> {
        let mut declared = ir::Variable::new(name, ty.name.clone(), Mode::ShaderTemp);
        declared.initializer = match &value {
            Some(value) => initializer_of(value),
            None if self.entry.kind == EntryKind::Shadertoy => {
                Some(ir::Initializer::parse("null", &ty.name))
            }
            None => None,
        };
        let to_store = value.filter(|_| declared.initializer.is_none());
        let variable = self.add_global(declared, ty, Access::Private);
        if let Some(value) = to_store {
            self.write(&variable, &value)?;
        }
        Ok(variable)
    }
}

fn has_open_length(ty: &Type) -> bool {
    is_unsized(ty) || ty.leaf_count == 0
}

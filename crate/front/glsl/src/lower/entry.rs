//! The function where a run starts, and where its arguments come from.

use std::rc::Rc;

use glsl_lang::ast::{FunctionDefinition, TypeSpecifierNonArrayData};
use phiscope_core::error::Diagnostic;
use phiscope_core::ir::{self, Builder, Mode};
use phiscope_front_shader::Read;
use phiscope_front_shader::types::Type;
use rustc_hash::FxHashMap;

use super::Lowering;
use super::function_table::Overloads;
use super::functions::{Destination, NamedParameter, format_of};
use super::qualifiers::Qualifiers;
use super::scopes::{Access, Scope, Symbol};
use super::value::Value;
use crate::built_ins::{Direction, Parameter};
use crate::parse::Syntax;
use crate::types::{Numeric, is_opaque};

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub definition: &'a FunctionDefinition,
    pub kind: EntryKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    Main,
    /// `mainImage`
    Shadertoy,
    /// Any other function. Its parameters are the inputs and the outputs.
    Bare,
}

impl<'a> Entry<'a> {
    pub fn of(syntax: &'a Syntax) -> Result<Self, Diagnostic> {
        for (name, kind) in [("main", EntryKind::Main), ("mainImage", EntryKind::Shadertoy)] {
            let mut definitions = syntax.definitions();
            if let Some(definition) = definitions.find(|own| own.prototype.name.as_str() == name) {
                return Ok(Self { definition, kind });
            }
        }
        let definition =
            last_uncalled(syntax).ok_or(Diagnostic::whole("the shader has no function"))?;
        Ok(Self { definition, kind: EntryKind::Bare })
    }
}

/// A function's name stands once in its definition, and once in each prototype and call.
fn last_uncalled(syntax: &Syntax) -> Option<&FunctionDefinition> {
    let mut mentions = FxHashMap::<&str, usize>::default();
    for token in &syntax.tokens {
        *mentions.entry(&token.text).or_default() += 1;
    }
    let uncalled = syntax.definitions().rfind(|own| mentions[own.prototype.name.as_str()] == 1);
    uncalled.or_else(|| syntax.definitions().next_back())
}

/// What the entry could see where it stands.
pub struct WaitingEntry<'a> {
    pub parameters: Vec<NamedParameter<'a>>,
    pub names: Scope,
    pub functions: Overloads,
    /// Among the module's functions.
    pub position: usize,
}

impl Lowering<'_> {
    /// It goes on from the code that gives the globals their values.
    pub fn entry_body(&mut self) -> Read {
        let waiting = self.waiting_entry.take().expect("the entry is one of the definitions");
        self.scopes.global = waiting.names;
        self.functions.visible = waiting.functions;
        let id = self.functions.entry;
        self.function_body(id, self.entry.definition, |this| {
            this.receive_from_outside(id, &waiting.parameters)
        })?;
        self.builder.set_signature(ir::Signature::entry_point(self.body.parameter_count));
        let func = std::mem::replace(&mut self.builder, Builder::new("")).finish();
        self.module.functions.insert(waiting.position, func);
        Ok(())
    }

    fn receive_from_outside(&mut self, id: usize, parameters: &[NamedParameter]) -> Read {
        let result_type = &self.entry.definition.prototype.ty.ty.ty;
        let is_void = result_type.content == TypeSpecifierNonArrayData::Void;
        match self.entry.kind {
            EntryKind::Main if is_void && parameters.is_empty() => Ok(()),
            EntryKind::Main => Err("`main` must be `void main()`".into()),
            EntryKind::Shadertoy => self.receive_pixel(parameters),
            EntryKind::Bare => self.receive_inputs(id, parameters),
        }
    }

    fn receive_inputs(&mut self, id: usize, parameters: &[NamedParameter]) -> Read {
        for named in parameters {
            let Parameter { ty, direction } = named.parameter.clone();
            let name = named.name.map_or("unnamed", |name| name.as_str());
            if let Some(name) = named.name {
                self.at(name);
            }
            if is_opaque(&ty) {
                let uniform = self.uniform(name, ty, &Qualifiers::default())?;
                self.name_parameter(named, Symbol::Variable(uniform))?;
                continue;
            }
            let local = self.parameter_variable(named)?;
            // The local is what the reader follows, so it keeps the plain name.
            self.globals.names.unique(name);
            if direction != Direction::Out {
                let value = self.input(name, &ty)?;
                self.write(&local, &value)?;
            }
            if direction != Direction::In {
                let output = self.output(name, ty);
                self.body.outs.push((local, output));
            }
        }
        let result = self.functions.signature(id).result;
        if !Numeric::of(&result).is_some_and(Numeric::is_scalar) && result.leaf_count > 0 {
            self.body.result = Some(self.output("result", result));
        }
        Ok(())
    }

    /// A scalar is an argument of the run. Anything larger is set by name, as a uniform is.
    fn input(&mut self, name: &str, ty: &Rc<Type>) -> Read<Value> {
        let Some(scalar) = Numeric::of(ty).filter(|numeric| numeric.is_scalar()) else {
            let uniform = self.uniform(name, ty.clone(), &Qualifiers::default())?;
            return self.read(&uniform);
        };
        let index = self.next_parameter_index();
        let value = self.builder.named_parameter(index, name, scalar.column_size(), format_of(ty));
        Ok(Value::computed(ty.clone(), &[value]))
    }

    fn output(&mut self, name: &str, ty: Rc<Type>) -> Destination {
        let declared = ir::Variable::new(name, ty.name.clone(), Mode::ShaderOut);
        Destination::Output(self.add_global(declared, ty, Access::Private))
    }
}

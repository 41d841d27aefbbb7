//! Prototypes and definitions. `calls.rs` says how arguments and results are passed.

use std::rc::Rc;

use glsl_lang::ast::{
    Expr, FunctionDefinition, FunctionParameterDeclarationData, FunctionPrototype, Identifier,
};
use phiscope_core::front::Names;
use phiscope_core::ir::{self, Builder, Format, Intrinsic, Jump, Mode, Scalar, Size};
use phiscope_front_shader::place::Place;
use phiscope_front_shader::space::Space;
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read};

use super::Lowering;
use super::entry::WaitingEntry;
use super::loops::Enclosing;
use super::qualifiers::Storage;
use super::reference::Reference;
use super::scopes::{Access, Scope, Symbol, Variable};
use super::value::Value;
use crate::built_ins::{Direction, Parameter, Signature};
use crate::types::{is_opaque, is_unsized, is_void, leaf_types, quoted};

/// What is known of the function that is being written.
#[derive(Default)]
pub struct Body<'a> {
    /// Its position in the table. `None` outside any function.
    pub id: Option<usize>,
    pub names: Names,
    pub parameter_count: usize,
    /// Where a result of several leaves goes.
    pub result: Option<Destination>,
    /// Each `out` parameter's variable, and where its last value goes.
    pub outs: Vec<(Variable, Destination)>,
    pub enclosing: Vec<Enclosing<'a>>,
    /// How many `if`s and loops are open.
    pub nesting: usize,
    has_result: bool,
}

#[derive(Clone)]
pub enum Destination {
    Pointer(ir::Value),
    /// Of an entry, which has no caller.
    Output(Variable),
}

pub struct NamedParameter<'a> {
    pub name: Option<&'a Identifier>,
    pub parameter: Parameter,
    pub is_const: bool,
}

impl<'a> Lowering<'a> {
    /// Enters it in the table, if it is not there.
    pub fn prototype<'p>(
        &mut self,
        prototype: &'p FunctionPrototype,
    ) -> Read<(usize, Vec<NamedParameter<'p>>)> {
        self.qualifiers(prototype.ty.qualifier.as_ref())?;
        let result = self.type_of(&prototype.ty.ty)?;
        if is_unsized(&result) || self.holds_opaque(&result)? {
            return Err(format!("a function cannot return {}", quoted(&result)));
        }
        let mut named = Vec::new();
        for declaration in &prototype.parameters {
            let parameter = self.parameter(declaration)?;
            if !is_void(&parameter.parameter.ty) {
                named.push(parameter);
            } else if prototype.parameters.len() > 1 || parameter.name.is_some() {
                return Err("a parameter cannot be `void`".into());
            }
        }
        self.at(&prototype.name);
        let parameters = named.iter().map(|named| named.parameter.clone()).collect();
        let id =
            self.functions.declare(prototype.name.as_str(), Signature { parameters, result })?;
        Ok((id, named))
    }

    fn parameter<'p>(
        &mut self,
        declaration: &'p FunctionParameterDeclarationData,
    ) -> Read<NamedParameter<'p>> {
        let (qualifier, name, ty) = match declaration {
            FunctionParameterDeclarationData::Unnamed(qualifier, ty) => {
                (qualifier, None, self.type_of(ty)?)
            }
            FunctionParameterDeclarationData::Named(qualifier, declarator) => {
                let ty = self.type_of(&declarator.ty)?;
                let ty = self.arrayed(ty, declarator.ident.array_spec.as_ref())?;
                (qualifier, Some(&declarator.ident.ident), ty)
            }
        };
        if is_unsized(&ty) {
            return Err("an array that is a parameter needs a length".into());
        }
        let qualifiers = self.qualifiers(qualifier.as_ref())?;
        let direction = match qualifiers.storage {
            None | Some(Storage::In) => Direction::In,
            Some(Storage::Out) if !is_opaque(&ty) => Direction::Out,
            Some(Storage::InOut) if !is_opaque(&ty) => Direction::InOut,
            Some(_) => return Err("this parameter cannot have this qualifier".into()),
        };
        let parameter = Parameter { ty, direction };
        Ok(NamedParameter { name, parameter, is_const: qualifiers.is_const })
    }

    /// The entry is only declared here. Its body waits until every global has been given its value.
    pub fn function(&mut self, definition: &'a FunctionDefinition) -> Read {
        let (id, parameters) = self.prototype(&definition.prototype)?;
        let name = self.functions.define(id)?;
        if std::ptr::eq(definition, self.entry.definition) {
            self.builder.func.name = name;
            self.functions.entry = id;
            self.waiting_entry = Some(WaitingEntry {
                parameters,
                names: self.scopes.global.clone(),
                functions: self.functions.visible.clone(),
                position: self.module.functions.len(),
            });
            return Ok(());
        }
        let outer_builder = std::mem::replace(&mut self.builder, Builder::new(&name));
        let outer_body = std::mem::take(&mut self.body);
        self.function_body(id, definition, |this| this.receive_arguments(id, &parameters))?;
        self.builder.set_signature(ir::Signature::new(self.body.parameter_count));
        self.module.functions.push(std::mem::replace(&mut self.builder, outer_builder).finish());
        self.body = outer_body;
        Ok(())
    }

    pub fn function_body(
        &mut self,
        id: usize,
        definition: &'a FunctionDefinition,
        receive: impl FnOnce(&mut Self) -> Read,
    ) -> Read {
        self.body.id = Some(id);
        self.at(&definition.prototype.name);
        self.builder.current_block();
        self.scopes.local.push(Scope::default());
        receive(self)?;
        self.statements(&definition.statement.statement_list)?;
        self.scopes.local.pop();
        self.end_function(id, definition)
    }

    fn receive_arguments(&mut self, id: usize, parameters: &[NamedParameter]) -> Read {
        if self.functions.signature(id).result.leaf_count > 1 {
            self.body.result = Some(Destination::Pointer(self.next_pointer()));
        }
        for named in parameters {
            let Parameter { ty, direction } = named.parameter.clone();
            if let Some(name) = named.name {
                self.at(name);
            }
            if is_opaque(&ty) {
                let pointer = self.next_pointer();
                let space = Space::Variables(ty.uniform_mode());
                let place = Place::from_pointer(&mut self.builder, pointer, space, ty);
                self.name_parameter(named, Symbol::Place(place, Access::ReadOnly("a uniform")))?;
                continue;
            }
            let local = self.parameter_variable(named)?;
            if direction == Direction::In {
                let value = self.next_value(&ty)?;
                self.write(&local, &value)?;
                continue;
            }
            let destination = Destination::Pointer(self.next_pointer());
            if direction == Direction::InOut {
                let reference = self.reference_to_destination(&destination, ty);
                let value = self.load(&reference)?;
                self.write(&local, &value)?;
            }
            self.body.outs.push((local, destination));
        }
        Ok(())
    }

    pub fn parameter_variable(&mut self, named: &NamedParameter) -> Read<Variable> {
        let name = named.name.map_or("unnamed", |name| name.as_str());
        let mut local = self.declare_local(name, named.parameter.ty.clone());
        if named.is_const {
            local.access = Access::ReadOnly("a constant");
        }
        self.name_parameter(named, Symbol::Variable(local.clone()))?;
        Ok(local)
    }

    pub fn name_parameter(&mut self, named: &NamedParameter, symbol: Symbol) -> Read {
        match named.name {
            Some(name) => self.scopes.declare(name.as_str(), symbol),
            None => Ok(()),
        }
    }

    fn next_value(&mut self, ty: &Rc<Type>) -> Read<Value> {
        self.spend(ty.weight)?;
        let mut leaves = Leaves::new();
        for (leaf, size) in leaf_types(ty).iter().zip(ty.leaf_sizes()) {
            let index = self.next_parameter_index();
            leaves.push(self.builder.parameter(index, size, format_of(leaf)));
        }
        Ok(Value::computed(ty.clone(), &leaves))
    }

    fn next_pointer(&mut self) -> ir::Value {
        let index = self.next_parameter_index();
        self.builder.parameter(index, Size::WORD, Format::Integer)
    }

    pub fn next_parameter_index(&mut self) -> usize {
        self.body.parameter_count += 1;
        self.body.parameter_count - 1
    }

    fn reference_to_destination(&mut self, destination: &Destination, ty: Rc<Type>) -> Reference {
        match destination {
            Destination::Output(variable) => self.reference_to(variable),
            Destination::Pointer(pointer) => {
                let space = Space::Variables(Mode::FunctionTemp);
                let place = Place::from_pointer(&mut self.builder, *pointer, space, ty);
                Reference::whole(place, Access::Private)
            }
        }
    }

    pub fn return_statement(&mut self, expr: Option<&Expr>) -> Read {
        let id = self.body.id.ok_or("`return` stands outside any function")?;
        let ty = self.functions.signature(id).result;
        let span = self.span;
        let value = match expr {
            Some(expr) => self.expression(expr)?,
            None if is_void(&ty) => Value::void(),
            None => return Err(format!("`return` needs a value of type {}", quoted(&ty))),
        };
        self.move_to(span);
        let value = self.coerce(value, &ty, "the function's result")?;
        self.body.has_result = true;
        self.copy_outs()?;
        if let Some(destination) = self.body.result.clone() {
            let reference = self.reference_to_destination(&destination, ty);
            self.store(&reference, &value)?;
        } else if !is_void(&ty) {
            let leaves = value.emit(&mut self.builder);
            self.builder.intrinsic(Intrinsic::Result, Size::NONE, &leaves);
        }
        self.builder.jump(Jump::Return);
        Ok(())
    }

    fn copy_outs(&mut self) -> Read {
        for (local, destination) in self.body.outs.clone() {
            let value = self.read(&local)?;
            let reference = self.reference_to_destination(&destination, local.ty);
            self.store(&reference, &value)?;
        }
        Ok(())
    }

    fn end_function(&mut self, id: usize, definition: &FunctionDefinition) -> Read {
        let name = &definition.prototype.name;
        self.at(name);
        let result = self.functions.signature(id).result;
        if !self.body.has_result && !is_void(&result) {
            return Err(format!("`{}` never returns its {}", name.as_str(), quoted(&result)));
        }
        let last = self.builder.current_block();
        // The end of a function returns by itself.
        match self.builder.func[last].jump.take() {
            Some(_) => Ok(()),
            None => self.copy_outs(),
        }
    }
}

/// How a run reads an argument of this type from its command line.
pub fn format_of(ty: &Type) -> Format {
    match ty.name.as_vector() {
        Some((Scalar::Float, _)) => Format::Float,
        Some((Scalar::Uint, _)) => Format::Unsigned,
        _ => Format::Integer,
    }
}

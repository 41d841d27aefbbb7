//! Calls. As GLSL says, arguments are copied in before a call, and copied out after it.
//!
//! Each leaf of an `in` argument is a parameter of its own. An `out` argument is the address of a
//! temporary, and so is a result of several leaves, which comes first.

use std::rc::Rc;

use glsl_lang::ast::{Expr, ExprData, FunIdentifier, FunIdentifierData};
use phiscope_core::ir::{Size, Span};
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read};

use super::Lowering;
use super::access::{Operand, with_suggestion};
use super::overloads::{Resolution, no_match, type_list};
use super::reference::Reference;
use super::scopes::Symbol;
use super::value::Value;
use crate::built_ins::{self, BuiltIn, Direction, Parameter, Signature};
use crate::types::{is_opaque, numeric_named};

/// An argument that has been evaluated, before it is known which overload takes it.
struct Argument {
    ty: Rc<Type>,
    /// `None` while it is not loaded, as it may be only written.
    value: Option<Value>,
    reference: Option<Reference>,
    span: Span,
}

impl Lowering<'_> {
    pub fn call(&mut self, callee: &FunIdentifier, arguments: &[Expr]) -> Read<Value> {
        let ty = match &callee.content {
            FunIdentifierData::TypeSpecifier(specifier) => self.type_of(specifier)?,
            FunIdentifierData::Expr(expr) => match &expr.content {
                ExprData::Variable(name) => match self.constructed_type(name.as_str()) {
                    Some(ty) => ty,
                    None => return self.call_function(name.as_str(), callee, arguments),
                },
                ExprData::Dot(base, method)
                    if method.as_str() == "length" && arguments.is_empty() =>
                {
                    return self.length(base);
                }
                _ => return Err("only a function or a type can be called".into()),
            },
        };
        let mut values = Vec::new();
        for argument in arguments {
            values.push(self.expression(argument)?);
        }
        self.at(callee);
        self.construct(&ty, values)
    }

    fn constructed_type(&self, name: &str) -> Option<Rc<Type>> {
        match self.scopes.find(name) {
            Some(Symbol::Struct(ty)) => Some(ty.clone()),
            _ if self.functions.has(name) => None,
            _ => Some(numeric_named(name)?.ty()),
        }
    }

    fn call_function(&mut self, name: &str, callee: &FunIdentifier, exprs: &[Expr]) -> Read<Value> {
        let mut arguments = self.arguments(exprs)?;
        self.at(callee);
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let own = self.functions.overloads(name);
        let built_in = built_ins::overloads(name, &types);
        if own.is_empty() && built_in.is_none() {
            return Err(self.unknown_function(name));
        }
        let built_in = built_in.unwrap_or_default();
        let own_signatures: Vec<_> = own.iter().map(|&id| self.functions.signature(id)).collect();
        let mut candidates: Vec<&Signature> = own_signatures.iter().collect();
        candidates.extend(built_in.iter().map(|overload| &overload.signature));
        self.spend(candidates.len() / 8)?;
        let best = match self.resolve(&candidates, &types) {
            Resolution::Best(position) => position,
            Resolution::NoneFits => {
                self.notice_cube_channels(name, exprs, &types);
                return Err(no_match(name, &candidates, &types));
            }
            Resolution::Ambiguous => {
                let given = type_list(types.iter());
                return Err(format!("several overloads of `{name}` take `{given}` equally well"));
            }
        };
        self.copy_in(&candidates[best].parameters, &mut arguments)?;
        self.at(callee);
        match own.get(best) {
            Some(&id) => self.call_own(id, &arguments),
            None => self.call_built_in(&built_in[best - own.len()], &arguments),
        }
    }

    fn unknown_function(&self, name: &str) -> String {
        if self.scopes.find(name).is_some() {
            return format!("`{name}` is not a function");
        }
        if self.syntax.definitions().any(|function| function.prototype.name.as_str() == name) {
            return format!("`{name}` must be declared before it is called");
        }
        if built_ins::is_unsupported(name) {
            return format!("phiscope does not support `{name}`");
        }
        let message = format!("`{name}` is not declared, and is no built-in that phiscope knows");
        with_suggestion(message, name, self.functions.names())
    }

    /// They are evaluated from the left, so one is loaded at once if a later one may change it.
    fn arguments(&mut self, exprs: &[Expr]) -> Read<Vec<Argument>> {
        let last_with_effect = exprs.iter().rposition(|expr| self.may_have_effect(expr));
        let mut arguments = Vec::new();
        for (index, expr) in exprs.iter().enumerate() {
            let operand = self.operand(expr)?;
            self.at(expr);
            let ty = operand.ty();
            let (value, reference) = match operand {
                Operand::Value(value) => (Some(value), None),
                Operand::Reference(reference) if Some(index) < last_with_effect => {
                    (Some(self.load(&reference)?), Some(reference))
                }
                Operand::Reference(reference) => (None, Some(reference)),
            };
            arguments.push(Argument { ty, value, reference, span: self.span });
        }
        Ok(arguments)
    }

    fn may_have_effect(&self, expr: &Expr) -> bool {
        const WRITING_BUILT_INS: [&str; 7] =
            ["atomic", "modf", "frexp", "uaddCarry", "usubBorrow", "umulExtended", "imulExtended"];
        self.syntax.tokens_of(expr).iter().any(|token| match &*token.text {
            "==" | "!=" | "<=" | ">=" => false,
            "++" | "--" => true,
            text => {
                text.ends_with('=')
                    || self.functions.has(text)
                    || WRITING_BUILT_INS.iter().any(|name| text.starts_with(name))
            }
        })
    }

    /// Leaves a value of the parameter's type in each argument that the callee reads.
    fn copy_in(&mut self, parameters: &[Parameter], arguments: &mut [Argument]) -> Read {
        for (parameter, argument) in parameters.iter().zip(arguments) {
            self.move_to(argument.span);
            if parameter.direction != Direction::In && argument.reference.is_none() {
                return Err("the function writes this argument, so it must be a variable".into());
            }
            let value = match (parameter.direction, argument.value.take(), &argument.reference) {
                (Direction::Out | Direction::Memory, ..) | (_, None, None) => continue,
                (_, Some(value), _) => value,
                (_, None, Some(reference)) => self.load(reference)?,
            };
            argument.value = Some(self.coerce(value, &parameter.ty, "the argument")?);
        }
        Ok(())
    }

    fn copy_out(&mut self, argument: &Argument, value: Value) -> Read {
        let Some(reference) = &argument.reference else { return Ok(()) };
        self.move_to(argument.span);
        let value = self.coerce(value, &argument.ty, "the argument")?;
        self.store(reference, &value)
    }

    fn call_own(&mut self, id: usize, arguments: &[Argument]) -> Read<Value> {
        let Signature { parameters, result } = self.functions.signature(id);
        let callee = self.note_call(id);
        let mut operands = Leaves::new();
        let returned =
            (result.leaf_count > 1).then(|| self.declare_local("returned", result.clone()));
        if let Some(returned) = &returned {
            operands.push(self.reference_to(returned).place.to_pointer(&mut self.builder));
        }
        let mut temporaries = Vec::new();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            match (&argument.value, &argument.reference) {
                // An array of samplers is passed as one is: by its address.
                (_, Some(reference)) if is_opaque(&parameter.ty) => {
                    operands.push(reference.place.to_pointer(&mut self.builder));
                }
                (Some(value), _) if parameter.direction == Direction::In => {
                    self.spend(value.ty.weight)?;
                    operands.extend(value.emit(&mut self.builder));
                }
                (value, _) => {
                    let temporary = self.declare_local("param", parameter.ty.clone());
                    if let Some(value) = value {
                        self.write(&temporary, value)?;
                    }
                    operands
                        .push(self.reference_to(&temporary).place.to_pointer(&mut self.builder));
                    temporaries.push((argument, temporary));
                }
            }
        }
        let size = if result.leaf_count == 1 { result.leaf_sizes()[0] } else { Size::NONE };
        let call = self.builder.call(&callee, size, &operands);
        let value = match &returned {
            Some(returned) => self.read(returned)?,
            None => Value::computed(result.clone(), &[call][..result.leaf_count]),
        };
        for (argument, temporary) in temporaries {
            let written = self.read(&temporary)?;
            self.copy_out(argument, written)?;
        }
        Ok(value)
    }

    fn call_built_in(&mut self, built_in: &BuiltIn, arguments: &[Argument]) -> Read<Value> {
        let Signature { parameters, result } = &built_in.signature;
        let stage = self.stage();
        let only_reads = parameters.iter().all(|parameter| parameter.direction == Direction::In);
        if built_in.is_arithmetic() && only_reads {
            let values: Vec<_> = arguments.iter().flat_map(|argument| &argument.value).collect();
            return self.compute(result.clone(), &values, |builder, leaves| {
                let given: Vec<_> =
                    leaves.iter().cloned().map(built_ins::Argument::Value).collect();
                built_in.call(builder, stage, &given)
            });
        }
        let mut given = Vec::new();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            match (&argument.value, &argument.reference) {
                (Some(value), _) => {
                    given.push(built_ins::Argument::Value(value.emit(&mut self.builder)))
                }
                (None, Some(reference)) if parameter.direction == Direction::Memory => {
                    given.push(built_ins::Argument::Memory(reference.to_place(&mut self.builder)?));
                }
                (None, _) => {}
            }
        }
        let leaves = built_in.call(&mut self.builder, stage, &given)?;
        let (own, mut rest) = leaves.split_at(result.leaf_count);
        for (parameter, argument) in parameters.iter().zip(arguments) {
            if parameter.direction == Direction::Out {
                let (written, later) = rest.split_at(parameter.ty.leaf_count);
                self.copy_out(argument, Value::computed(parameter.ty.clone(), written))?;
                rest = later;
            }
        }
        Ok(Value::computed(result.clone(), own))
    }
}

//! Addresses: Mesa's `deref_*` instructions, and the short form's paths such as `table[i].low`.

use std::sync::Arc;

use super::Read;
use super::body::Reader;
use super::cursor::{is_word_char, length_of};
use super::declarations::words_and_types;
use super::operand::Term;
use crate::ir::{DerefStep, Inst, Local, Mode, Scalar, Size, Type, Value, Var, Variable};

pub struct Place {
    pub var: Var,
    pub address: Value,
    pub ty: Type,
}

impl<'a> Reader<'_, 'a> {
    pub fn place(&mut self) -> Read<Place> {
        let start = self.at;
        let var = if self.at.eat("*") {
            let handle = self.sees_value().then(|| self.used_value(false));
            let Some(&register) = handle.and_then(|handle| self.registers.get(&handle)) else {
                return start.fail("only a register's handle can follow `*`");
            };
            Var::Local(register)
        } else {
            let name = self.variable_name()?;
            self.variable(name).unwrap_or_else(|| {
                let var = self.declare_implicitly(name, self.type_from_use(), Mode::FunctionTemp);
                self.unassigned.extend(self.func.declared.last().map(|&local| (local, start)));
                var
            })
        };
        let mut place = self.variable_place(var);
        loop {
            let start = self.at;
            if self.at.eat("[") {
                let Some(element) = place.ty.element().or((place.ty == unknown()).then(unknown))
                else {
                    return start.fail(format!("a {} cannot be indexed", place.ty));
                };
                place = match self.at.eat("*]") {
                    true => self.step(place, DerefStep::Wildcard, element, None),
                    false => {
                        let index = self.bracketed("]", Self::index)?;
                        self.step(place, DerefStep::Array, element, Some(index))
                    }
                };
            } else if place.ty.as_vector().is_none() && !self.at.sees("..") && self.at.eat(".") {
                let field = self.at.name()?;
                let ty = self.scope.fields.get(&(place.ty.clone(), field.to_owned())).cloned();
                place = self.step(
                    place,
                    DerefStep::Field(field.into()),
                    ty.unwrap_or_else(unknown),
                    None,
                );
            } else {
                return Ok(place);
            }
        }
    }

    /// Mesa 18 names variables such as `out@gl_Position-temp` without quotes.
    fn variable_name(&mut self) -> Read<&'a str> {
        let length = length_of(self.at.rest, |c| is_word_char(c) || "@#-.".contains(c));
        let name = &self.at.rest[..length];
        match name.contains(['@', '#']) && self.variable(name).is_some() {
            true => Ok(self.at.advance(length)),
            false => self.at.name(),
        }
    }

    /// For a variable that is not declared, by what follows its name.
    fn type_from_use(&self) -> Type {
        let mut ahead = self.at;
        match () {
            _ if ahead.sees("[") => Type::parse("int[]"),
            _ if ahead.eat(".") && ahead.word().chars().all(|c| "xyzw".contains(c)) => {
                Type::parse("ivec4")
            }
            _ if self.at.sees(".") => unknown(),
            _ => Type::parse("int"),
        }
    }

    pub fn variable_place(&mut self, var: Var) -> Place {
        let Variable { mode, ty, .. } = self.scope.parsed.module.variable(&self.func, var);
        let (deref, ty) =
            (Inst::deref(DerefStep::Var(var), mode.clone(), ty.clone(), &[]), ty.clone());
        Place { var, address: self.emit(deref), ty }
    }

    pub fn step(
        &mut self,
        parent: Place,
        step: DerefStep,
        ty: Type,
        index: Option<Value>,
    ) -> Place {
        let mode = &self.scope.parsed.module.variable(&self.func, parent.var).mode;
        let operands: Vec<_> = [parent.address].into_iter().chain(index).collect();
        let deref = Inst::deref(step, mode.clone(), ty.clone(), &operands);
        Place { address: self.emit(deref), ty, ..parent }
    }

    fn index(&mut self) -> Read<Value> {
        let term = self.infix()?;
        self.whole(term, Size::WORD, false)
    }

    /// What follows the word `deref_var`, `deref_array` and so on.
    pub fn mesa_deref(&mut self, word: &str, size: Size) -> Read<Inst> {
        let start = self.at;
        let (mut operands, mut name) = (Vec::new(), String::new());
        let mut step = match word {
            "deref_var" => {
                self.at.expect("&")?;
                let mut words = Vec::new();
                while !self.at.sees("(") && !self.at.rest.is_empty() {
                    words.push(self.at.until_space());
                }
                name = words.join("_");
                None
            }
            "deref_cast" => {
                self.at.group()?;
                operands.push(self.whole_term()?);
                Some(DerefStep::Cast("".into()))
            }
            _ => Some(self.mesa_step(word, size, &mut operands)?),
        };
        let described = words_and_types(self.at.group()?);
        let [mode, .., ty] = described[..] else {
            return start.fail("a deref ends in its mode and type, as in `(function_temp int)`");
        };
        let ty = Type::parse(ty);
        let mode = match mode {
            "local" | "function" => Mode::FunctionTemp,
            "private" => Mode::ShaderTemp,
            "shader_storage" => Mode::Ssbo,
            _ => Mode::parse(mode),
        };
        while self.at.sees("(") && !self.at.at_statement_end() {
            let properties = self.at.group()?;
            if let Some(DerefStep::Cast(kept)) = &mut step {
                *kept = properties.into();
            }
        }
        let step = step.unwrap_or_else(|| {
            DerefStep::Var(self.variable(&name).unwrap_or_else(|| {
                self.scope.guess(
                    start,
                    format!("`{name}` is not declared here; took it for a {mode} {ty}"),
                );
                self.declare_implicitly(&name, ty.clone(), mode.clone())
            }))
        });
        // Before Mesa 19, `global` was the mode of a shader-wide temporary.
        let inherited = match step {
            DerefStep::Var(var) => Some(&self.scope.parsed.module.variable(&self.func, var).mode),
            DerefStep::Cast(_) => None,
            _ => self.func[operands[0]].as_deref().map(|parent| &parent.mode),
        };
        let mode = if mode == Mode::Global && inherited == Some(&Mode::ShaderTemp) {
            Mode::ShaderTemp
        } else {
            mode
        };
        Ok(Inst { size, ..Inst::deref(step, mode, ty, &operands) })
    }

    /// `&(*%1)[%2]`, `&(*%1)[*]` or `&%1->field`.
    fn mesa_step(&mut self, word: &str, size: Size, operands: &mut Vec<Value>) -> Read<DerefStep> {
        self.at.expect("&")?;
        let is_wrapped = self.at.eat("(");
        self.at.eat("*");
        if !self.sees_value() {
            return self.at.expected("the parent deref");
        }
        operands.push(self.used_value(false));
        if is_wrapped {
            self.at.expect(")")?;
        }
        if self.at.eat("->") || self.at.eat(".") {
            return Ok(DerefStep::Field(Arc::from(self.at.until_space())));
        }
        self.at.expect("[")?;
        if self.at.eat("*]") {
            return Ok(DerefStep::Wildcard);
        }
        let index = self.bracketed("]", Self::infix)?;
        let number = if let Term::Literal(literal) = &index { literal.as_integer() } else { None };
        operands.push(match number.and_then(|number| self.names.constant_in_scope(number)) {
            Some(constant) => constant,
            None => self.whole(index, size.scalar(), false)?,
        });
        Ok(if word == "deref_ptr_as_array" { DerefStep::PointerAsArray } else { DerefStep::Array })
    }

    /// The variable that stands for a register.
    pub fn declare_register(&mut self, number: u32, size: Size, elements: u64) -> Local {
        let ty = Type::vector(Scalar::Int, size);
        let is_taken = |name: &String| self.variable(name).is_some();
        let name = Some(format!("r{number}"))
            .filter(|name| !is_taken(name))
            .unwrap_or_else(|| format!("r{number}#reg"));
        self.func.declare(Variable::new(
            name,
            if elements == 0 { ty } else { ty.array(Some(elements)) },
            Mode::FunctionTemp,
        ))
    }
}

/// The type of a field of a struct that the text does not define.
fn unknown() -> Type {
    Type::parse("unknown")
}

//! GLSL's types for values and variables, and the structs among them.
//!
//! The IR does not define a struct. Its fields are gathered from the derefs that reach them.

use std::fmt;
use std::sync::Arc;

use phiscope_core::ir::{DerefStep, Length, Mode, Module, Scalar, Size, Type};

use crate::interface::Picture;
use crate::names::{Names, member_name};
use crate::refusal::{Refusal, Remedy, Written};

/// The type of a scalar or a vector.
#[derive(Clone, Copy, PartialEq)]
pub struct Vector {
    pub scalar: Scalar,
    pub size: Size,
}

impl Vector {
    pub const BOOL: Self = Self { scalar: Scalar::Bool, size: Size::BOOL };
    pub const INT: Self = Self { scalar: Scalar::Int, size: Size::WORD };
    /// Of what is no number: a struct, an array, a texture, or the result of a `void` function.
    pub const NONE: Self = Self { scalar: Scalar::Int, size: Size::NONE };

    /// One bit is always a `bool`, and a wider boolean is an integer.
    pub fn new(scalar: Scalar, size: Size) -> Self {
        Self::of(&Type::vector(scalar, size))
    }

    pub fn of(ty: &Type) -> Self {
        ty.as_vector().map_or(Self::NONE, |(scalar, size)| Self { scalar, size })
    }

    pub fn of_words(scalar: Scalar, width: u8) -> Self {
        Self { scalar, size: Size { bits: 32, width } }
    }

    pub fn of_bools(width: u8) -> Self {
        Self::BOOL.with_width(width)
    }

    pub fn with_width(self, width: u8) -> Self {
        Self { size: Size { width, ..self.size }, ..self }
    }

    pub fn to_type(self) -> Type {
        Type::vector(self.scalar, self.size)
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_type().fmt(f)
    }
}

pub fn is_integer(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::Int | Scalar::Uint)
}

pub fn without_arrays(ty: &Type) -> &Type {
    if let Type::Array(array) = ty { &array.base } else { ty }
}

#[derive(Default)]
pub struct Structs(Vec<Struct>);

pub struct Struct {
    source_name: Arc<str>,
    pub name: String,
    pub fields: Vec<(Arc<str>, Type)>,
    /// It is the type of a buffer, and is declared with that.
    is_block: bool,
}

impl Structs {
    pub fn of(module: &Module, names: &mut Names) -> Self {
        let mut structs = Self::default();
        for global in &module.globals {
            if !matches!(global.mode, Mode::Ubo | Mode::Ssbo | Mode::PushConst) {
                structs.add(&global.ty, names);
            }
        }
        for func in &module.functions {
            for (_, value) in func.placed() {
                let Some(deref) = func[value].as_deref() else { continue };
                let own = structs.add(&deref.ty, names);
                let is_root = matches!(deref.step, DerefStep::Var(_) | DerefStep::Cast(_));
                if let Some(own) = own {
                    own.is_block |=
                        is_root && matches!(deref.mode, Mode::Ubo | Mode::Ssbo | Mode::PushConst);
                }
                if let DerefStep::Field(field) = &deref.step
                    && let Some(parent) = func[func[value].operands[0].value].as_deref()
                    && let Some(parent) = structs.add(&parent.ty, names)
                    && parent.field(field).is_none()
                {
                    parent.fields.push((field.clone(), deref.ty.clone()));
                }
            }
        }
        structs
    }

    /// The struct that the type is, or is an array of.
    fn add(&mut self, ty: &Type, names: &mut Names) -> Option<&mut Struct> {
        let Type::Named(source_name) = without_arrays(ty) else { return None };
        if Picture::named(source_name).is_some() || Picture::is_sampler(source_name) {
            return None;
        }
        if self.get(without_arrays(ty)).is_none() {
            let name = names.take(source_name, "Struct");
            let source_name = source_name.clone();
            self.0.push(Struct { source_name, name, fields: Vec::new(), is_block: false });
        }
        self.0.iter_mut().find(|known| known.source_name == *source_name)
    }

    pub fn get(&self, ty: &Type) -> Option<&Struct> {
        let Type::Named(name) = ty else { return None };
        self.0.iter().find(|known| known.source_name == *name)
    }

    /// As a constructor has it: `vec3[4]`.
    pub fn type_name(&self, ty: &Type) -> Written<String> {
        Ok(self.base_name(without_arrays(ty))? + &brackets(ty))
    }

    /// Such as `vec3 corners[4]`.
    pub fn declarator(&self, ty: &Type, name: &str) -> Written<String> {
        Ok(format!("{} {name}{}", self.base_name(without_arrays(ty))?, brackets(ty)))
    }

    fn base_name(&self, ty: &Type) -> Written<String> {
        match ty {
            Type::Vector(_, size) if size.width <= 4 => Ok(ty.to_string()),
            Type::Matrix(matrix) if let Some(columns @ 2..=4) = ty.length() => {
                Ok(matrix_name(Vector::of(&matrix.column), columns as u32))
            }
            Type::Named(name) => Ok(self.get(ty).map_or(name.to_string(), |it| it.name.clone())),
            _ => Err(Refusal::no_form(format_args!("the type `{ty}`"))),
        }
    }

    /// The lines between the braces.
    pub fn members(&self, of: &Struct) -> Written<String> {
        let mut fields: Vec<_> = of.fields.iter().collect();
        fields.sort_by_key(|(_, ty)| is_unsized(ty));
        let mut lines = String::new();
        for (name, ty) in fields {
            if Picture::of(without_arrays(ty)).is_some() {
                let what =
                    format_args!("the sampler `{name}`, in a struct that is chosen at run time,");
                return Err(Refusal::no_form(what).unless(Remedy::Inline));
            }
            lines += &format!("    {};\n", self.declarator(ty, &member_name(name))?);
        }
        // GLSL has no empty struct.
        Ok(if lines.is_empty() { "    int unused;\n".into() } else { lines })
    }

    /// Each comes after those that it holds.
    pub fn definitions(&self) -> Written<Vec<String>> {
        let mut definitions = Vec::new();
        let mut waiting: Vec<_> = self.0.iter().filter(|known| !known.is_block).collect();
        while let Some(first) = waiting.first() {
            let is_ready = |one: &&Struct| !waiting.iter().any(|other| one.holds(other));
            let Some(position) = waiting.iter().position(is_ready) else {
                let name = &first.source_name;
                return Err(Refusal::no_form(format_args!("the recursive struct `{name}`")));
            };
            let ready = waiting.remove(position);
            definitions.push(format!("struct {} {{\n{}}};\n", ready.name, self.members(ready)?));
        }
        Ok(definitions)
    }
}

impl Struct {
    pub fn field(&self, name: &str) -> Option<&Type> {
        self.fields.iter().find(|(known, _)| **known == *name).map(|(_, ty)| ty)
    }

    fn holds(&self, other: &Self) -> bool {
        let other = Type::Named(other.source_name.clone());
        self.fields.iter().any(|(_, ty)| *without_arrays(ty) == other)
    }
}

pub fn is_unsized(ty: &Type) -> bool {
    matches!(ty, Type::Array(_)) && ty.length().is_none()
}

pub fn brackets(ty: &Type) -> String {
    let Type::Array(array) = ty else { return String::new() };
    let mut text = String::new();
    for length in &array.lengths {
        match length {
            Length::Known(length @ 1..) => text += &format!("[{length}]"),
            _ => text += "[]",
        }
    }
    text
}

pub fn matrix_name(column: Vector, columns: u32) -> String {
    if columns == u32::from(column.size.width) {
        return column.to_string().replace("vec", "mat");
    }
    Type::matrix(column.scalar, column.size, columns).to_string()
}

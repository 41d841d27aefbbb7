//! What an instruction loads or stores: a variable, and the members and elements that lead from it.

use phiscope_core::edit::deref_chain;
use phiscope_core::ir::{Deref, DerefStep, Function, Local, Mode, Swizzle, Type, Value, Var};

use crate::Shader;
use crate::address::Sum;
use crate::names::member_name;
use crate::refusal::{Refusal, Remedy, Written};
use crate::signatures::{Parameter, parameter_number};

#[derive(Clone)]
pub struct Place {
    pub root: Root,
    pub steps: Vec<Step>,
    pub ty: Type,
}

#[derive(Clone, PartialEq)]
pub enum Root {
    Local(Local),
    Parameter(usize),
    Global(String, Sharing),
}

/// Who may write a global.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    ReadOnly,
    Private,
    /// Other lanes too.
    Common,
}

#[derive(Clone)]
pub enum Step {
    Member(String),
    Element(Sum),
    /// A constant index past the end. A compiler would reject it even where it never runs.
    OutOfBounds(i64),
    /// `[offset >> shift]`, or `[(offset >> shift) & 3]` in a vector.
    Shifted {
        offset: Sum,
        shift: u8,
        is_in_vector: bool,
    },
    Components(Swizzle),
}

impl Place {
    pub fn new(root: Root, ty: Type) -> Self {
        Self { root, steps: Vec::new(), ty }
    }

    pub fn global(name: &str, sharing: Sharing, ty: Type) -> Self {
        Self::new(Root::Global(name.into(), sharing), ty)
    }

    pub fn is_common_to_lanes(&self) -> bool {
        matches!(self.root, Root::Global(_, Sharing::Common))
    }

    pub fn then(mut self, step: Step, ty: Type) -> Self {
        self.steps.push(step);
        Self { ty, ..self }
    }

    /// Of an array, a matrix or a vector.
    pub fn element(self, index: Sum) -> Written<Self> {
        let Some(ty) = self.ty.element() else {
            return Err(Refusal::no_form(format_args!("an index into a `{}`", self.ty)));
        };
        let step = match (Step::element(index, self.ty.length()), self.ty.as_vector()) {
            (Step::Element(index), Some(_)) if let Some(component) = index.as_constant() => {
                Step::Components(Swizzle::from_iter([component as u8]))
            }
            (step, _) => step,
        };
        Ok(self.then(step, ty))
    }

    /// Of a scalar or a vector, in which they must lie.
    pub fn components(self, first: u8, count: u8) -> Option<Self> {
        let (scalar, mut size) = self.ty.as_vector()?;
        if first.checked_add(count)? > size.width {
            return None;
        }
        if count == size.width {
            return Some(self);
        }
        size.width = count;
        let swizzle = (first..first + count).collect();
        Some(self.then(Step::Components(swizzle), Type::vector(scalar, size)))
    }
}

impl Step {
    pub fn element(index: Sum, length: Option<u64>) -> Self {
        let end = length.map_or(i32::MAX.into(), |length| length as i64);
        match index.as_constant() {
            Some(number) if !(0..end).contains(&number) => Self::OutOfBounds(number),
            _ => Self::Element(index),
        }
    }
}

impl Shader<'_> {
    /// What a deref or a parameter points at.
    pub fn place(&self, function: usize, pointer: Value) -> Written<Place> {
        let func = &self.module.functions[function];
        let mut place = None;
        for link in deref_chain(func, pointer).into_iter().rev() {
            let Some(deref) = func[link].as_deref() else { continue };
            place = Some(match place {
                None => self.root(function, link, deref)?,
                Some(parent) => self.step(func, parent, link, deref)?,
            });
        }
        place.map_or_else(|| self.parameter_place(function, pointer), Ok)
    }

    fn root(&self, function: usize, link: Value, deref: &Deref) -> Written<Place> {
        let func = &self.module.functions[function];
        match deref.step {
            DerefStep::Var(Var::Local(local)) => {
                Ok(Place::new(Root::Local(local), func.locals[local].ty.clone()))
            }
            DerefStep::Var(Var::Global(index)) => self.interface.global(self.module, index),
            DerefStep::Cast(_) if matches!(deref.mode, Mode::Ubo | Mode::Ssbo) => {
                self.interface.described.place(func, link)
            }
            _ => {
                let parent = self.parameter_place(function, func[link].operands[0].value)?;
                self.step(func, parent, link, deref)
            }
        }
    }

    fn parameter_place(&self, function: usize, pointer: Value) -> Written<Place> {
        let number = parameter_number(&self.module.functions[function][pointer]);
        match number.and_then(|number| self.signatures[function].parameters.get(number)) {
            Some(Parameter::Pointer { ty, .. }) if let Some(number) = number => {
                Ok(Place::new(Root::Parameter(number), ty.clone()))
            }
            _ => Err(Refusal::no_form("a pointer that is computed").unless(Remedy::Inline)),
        }
    }

    fn step(&self, func: &Function, parent: Place, link: Value, deref: &Deref) -> Written<Place> {
        match &deref.step {
            DerefStep::Array => parent.element(Sum::whole(func, func[link].operands[1].reads(0))),
            DerefStep::Field(name) => {
                let declared = self.interface.structs.get(&parent.ty);
                let Some(ty) = declared.and_then(|declared| declared.field(name)) else {
                    let what = format_args!("the field `{name}` of a `{}`", parent.ty);
                    return Err(Refusal::no_form(what));
                };
                Ok(parent.then(Step::Member(member_name(name)), ty.clone()))
            }
            DerefStep::Cast(_) => {
                let from = func[func[link].operands[0].value].as_deref();
                if *from.map_or(&parent.ty, |from| &from.ty) == deref.ty {
                    return Ok(parent);
                }
                let what = format_args!("a cast of a pointer to `{}`", deref.ty);
                Err(Refusal::no_form(what).unless(Remedy::Inline))
            }
            DerefStep::Wildcard => Err(Refusal::no_form("`deref_array_wildcard`")),
            DerefStep::PointerAsArray | DerefStep::Var(_) => {
                Err(Refusal::no_form("`deref_ptr_as_array`"))
            }
        }
    }
}

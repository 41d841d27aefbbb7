//! The ways in which instructions reach what the machines can only make up or record.

use super::action::{Action, DerefAction, operation_name};
use super::class::Class;
use super::source::initializer_in_force;
use super::variables::identity;
use crate::ir::{Function, Inst, Module, Op, Type, Variable};

/// Two modules can be compared only if they have the same ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Interface {
    /// By its name and indices.
    Operation(String),
    /// By its type, name and location.
    Variable(String),
    /// The memory behind a descriptor or an address.
    Cast(Type),
    /// One that cannot be followed.
    Initializer { variable: String, text: String },
}

pub(crate) struct InterfaceUse {
    pub interface: Interface,
    /// Whether a pass might rightly do away with it, by computing the same in another way.
    pub is_replaceable: bool,
}

pub(crate) fn interfaces_of(module: &Module, func: &Function, inst: &Inst) -> Vec<InterfaceUse> {
    let is_replaceable = match Action::of(module, func, inst) {
        Action::Deref(DerefAction::Variable(var, class)) => {
            return of_variable(module.variable(func, var), class);
        }
        Action::Deref(DerefAction::Cast(class)) => return of_cast(inst, class),
        Action::Opaque(opaque) => {
            let only_computes = !opaque.has_effect && !matches!(inst.op, Op::Tex(_));
            only_computes || opaque.involves_other_lanes || matches!(inst.op, Op::Call(_))
        }
        Action::LoadBytes(_)
        | Action::StoreBytes(..)
        | Action::Atomic(..)
        | Action::StoreOutput(_)
        | Action::Parameter { .. } => false,
        Action::System(_) | Action::BufferSize => true,
        _ => return Vec::new(),
    };
    vec![InterfaceUse { interface: Interface::Operation(operation_name(inst)), is_replaceable }]
}

fn of_variable(variable: &Variable, class: Class) -> Vec<InterfaceUse> {
    let mut uses = Vec::new();
    if class != Class::Private {
        let interface = Interface::Variable(identity(variable));
        uses.push(InterfaceUse { interface, is_replaceable: class != Class::Storage });
    }
    if let Some(initializer) = initializer_in_force(variable, class)
        && initializer.constant().has_unknown_part()
    {
        let text = initializer.to_string();
        let interface = Interface::Initializer { variable: variable.name.clone(), text };
        uses.push(InterfaceUse { interface, is_replaceable: true });
    }
    uses
}

fn of_cast(inst: &Inst, class: Class) -> Vec<InterfaceUse> {
    match inst.as_deref() {
        Some(cast) if class != Class::Private => {
            vec![InterfaceUse { interface: Interface::Cast(cast.ty.clone()), is_replaceable: true }]
        }
        _ => Vec::new(),
    }
}

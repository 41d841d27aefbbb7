//! The ways in which instructions reach the world outside the shader.

use super::action::Action;
use super::class::Class;
use super::opaque::operation_name;
use super::variables::identity;
use crate::ir::{Function, Inst, Module, Op};

pub(crate) struct Contact {
    pub name: String,
    /// Whether a pass might rightly do away with it, by computing the same in another way.
    pub is_replaceable: bool,
}

pub(crate) fn outside_contact(module: &Module, func: &Function, inst: &Inst) -> Option<Contact> {
    match Action::of(module, func, inst) {
        Action::Opaque(opaque) => {
            let only_computes = !opaque.has_effect && !matches!(inst.op, Op::Tex(_));
            let is_replaceable =
                only_computes || opaque.involves_other_lanes || matches!(inst.op, Op::Call(_));
            Some(Contact { name: operation_name(inst), is_replaceable })
        }
        Action::LoadBytes(_)
        | Action::StoreBytes(..)
        | Action::Atomic(..)
        | Action::StoreOutput(_)
        | Action::Parameter { .. } => {
            Some(Contact { name: operation_name(inst), is_replaceable: false })
        }
        Action::System(_) | Action::BufferSize => {
            Some(Contact { name: operation_name(inst), is_replaceable: true })
        }
        Action::Variable(_, Class::Private) | Action::Cast(Class::Private) => None,
        Action::Variable(var, class) => {
            let name = format!("the variable {}", identity(module.variable(func, var)));
            Some(Contact { name, is_replaceable: class != Class::Storage })
        }
        Action::Cast(_) => {
            let name = format!("a cast to {}", inst.as_deref()?.ty);
            Some(Contact { name, is_replaceable: true })
        }
        _ => None,
    }
}

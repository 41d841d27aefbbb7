//! Takes samplers out of uniform structs, where only OpenGL allows them: `material.diffuse` becomes
//! a uniform of its own, `material_diffuse`.

use phiscope_core::edit::deref_chain;
use phiscope_core::ir::{DerefStep, Function, Inst, Mode, Module, Value, Var, Variable};

use crate::interface::Picture;
use crate::types::without_arrays;

pub fn take_out_of_structs(module: &mut Module) {
    let Module { functions, globals, .. } = module;
    for func in functions {
        let values: Vec<_> = func.placed().map(|(_, value)| value).collect();
        for value in values {
            let Some(deref) = func[value].as_deref() else { continue };
            let is_field = matches!(deref.step, DerefStep::Field(_));
            if !is_field || Picture::of(without_arrays(&deref.ty)).is_none() {
                continue;
            }
            let Some(name) = path(func, globals, value) else { continue };
            let ty = deref.ty.clone();
            let index =
                globals.iter().position(|global| global.name == name).unwrap_or_else(|| {
                    globals.push(Variable::new(name, ty.clone(), Mode::Uniform));
                    globals.len() - 1
                });
            let step = DerefStep::Var(Var::Global(index as u32));
            func[value].turn_into(Inst::deref(step, Mode::Uniform, ty, &[]));
        }
    }
}

/// Such as `lights.2.map`. `None` unless it starts at a global, and each index is constant.
fn path(func: &Function, globals: &[Variable], field: Value) -> Option<String> {
    let mut parts = Vec::new();
    for link in deref_chain(func, field).into_iter().rev() {
        match &func[link].as_deref()?.step {
            DerefStep::Var(Var::Global(index)) => parts.push(globals[*index as usize].name.clone()),
            _ if parts.is_empty() => return None,
            DerefStep::Field(name) => parts.push(name.to_string()),
            DerefStep::Array => {
                parts.push(func.constant(func[link].operands[1].reads(0))?.to_string())
            }
            DerefStep::Cast(_) => {}
            _ => return None,
        }
    }
    Some(parts.join("."))
}

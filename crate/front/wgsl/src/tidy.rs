//! Takes out of the IR what is naga's and not the user's.

use std::sync::Arc;

use naga::{ArraySize, TypeInner};
use phiscope_core::edit::join_blocks;
use phiscope_core::ir::{
    Function, Index, Indices, Intrinsic, IntrinsicOp, Layout, Module, Type, Variable, as_identifier,
};

pub fn tidy(module: &mut Module, source: &naga::Module) {
    for func in &mut module.functions {
        join_in_text_order(func);
    }
    for variable in &mut module.globals {
        unwrap_buffer(variable, source);
    }
    if source.entry_points.is_empty() {
        // A callee comes before its caller, so nothing calls the last.
        let entry = module.function_named("main").unwrap_or(module.functions.len() - 1);
        module.set_entry(entry);
        name_parameters(&mut module.functions[entry], source);
    }
}

/// So that `values` can give them. A struct or an array is several, which stay without names.
fn name_parameters(func: &mut Function, source: &naga::Module) {
    let mut functions = source.functions.iter().map(|(_, function)| function);
    let Some(function) = functions.find(|own| own.name.as_ref() == Some(&func.name)) else {
        return;
    };
    let values = func.placed().map(|(_, value)| value);
    let parameters: Vec<_> = values.filter(|&value| func[value].is_parameter()).collect();
    if parameters.len() != function.arguments.len() {
        return;
    }
    for (value, argument) in parameters.into_iter().zip(&function.arguments) {
        let (Some(load), Some(name)) = (func[value].as_intrinsic(), &argument.name) else {
            continue;
        };
        let mut indices = load.indices().all().to_vec();
        indices.insert(1, Index::Name(as_identifier(name).into()));
        func[value].op = IntrinsicOp::new(Intrinsic::LoadParam, Indices::new(indices)).into();
    }
}

/// naga starts a new block wherever SPIR-V's structure might need one.
fn join_in_text_order(func: &mut Function) {
    let mut positions = func.blocks.side_table(0);
    for (position, &block) in func.layout.iter().enumerate() {
        positions[block] = position;
    }
    // What follows a loop stays below it, though it now starts at the loop's only `break`.
    join_blocks(func, |first, second| positions[first] = positions[second]);
    func.layout[1..].sort_by_key(|&block| positions[block]);
}

/// SPIR-V wants a struct around a buffer's type. Without it, `values` has the source's paths.
fn unwrap_buffer(variable: &mut Variable, source: &naga::Module) {
    let mut globals = source.global_variables.iter().map(|(_, global)| global);
    let Some(global) = globals.find(|global| global.name.as_ref() == Some(&variable.name)) else {
        return;
    };
    let ty = &source.types[global.ty];
    let Some(Layout::Struct(members)) = variable.layout.as_deref() else { return };
    if !is_wrapped(&ty.inner, source) {
        return;
    }
    variable.layout = Some(Arc::new(members[0].layout.clone()));
    let name = match (&ty.inner, &ty.name) {
        (TypeInner::Struct { .. }, Some(name)) => name.clone(),
        _ => format!("{}_buffer", variable.name),
    };
    variable.ty = Type::Named(name.into());
}

/// naga's rule: all but a struct that ends in an array without a length.
fn is_wrapped(ty: &TypeInner, source: &naga::Module) -> bool {
    match ty {
        TypeInner::Struct { members, .. } => members.last().is_some_and(|last| {
            let last = &source.types[last.ty].inner;
            !matches!(last, TypeInner::Array { size: ArraySize::Dynamic, .. })
        }),
        TypeInner::BindingArray { .. } => false,
        _ => true,
    }
}

//! Today's names for the intrinsics of older versions of Mesa.

use std::borrow::Cow;

use crate::ir::{Indices, Intrinsic, IntrinsicOp};

/// Up to Mesa 23.1 each atomic operation had intrinsics of its own. These are how their names
/// ended, and today's `atomic_op`. An image's `min` and `max` did not say their signedness.
const ATOMIC_OPERATIONS: [(&str, &str); 16] = [
    ("add", "iadd"),
    ("imin", "imin"),
    ("umin", "umin"),
    ("imax", "imax"),
    ("umax", "umax"),
    ("and", "iand"),
    ("or", "ior"),
    ("xor", "ixor"),
    ("exchange", "xchg"),
    ("comp_swap", "cmpxchg"),
    ("fadd", "fadd"),
    ("fmin", "fmin"),
    ("fmax", "fmax"),
    ("fcomp_swap", "fcmpxchg"),
    ("inc_wrap", "inc_wrap"),
    ("dec_wrap", "dec_wrap"),
];

/// From a name and a list of indices as any version prints them.
pub fn todays_intrinsic(name: &str, indices: &str) -> IntrinsicOp {
    let name = todays_name(name);
    let Some((atomic, operation)) = todays_atomic(&name) else {
        return IntrinsicOp::named(&name, Indices::parse(indices));
    };
    let comma = if indices.trim().is_empty() { "" } else { ", " };
    IntrinsicOp::new(atomic, Indices::parse(&format!("{indices}{comma}atomic_op={operation}")))
}

fn todays_name(name: &str) -> Cow<'_, str> {
    let mut name = Cow::from(name);
    if let Some(verb) = name.strip_suffix("_var") {
        name = format!("{verb}_deref").into();
    }
    if let Some(verb) = name.strip_prefix("image_var_") {
        name = format!("image_deref_{verb}").into();
    }
    if let Some(operation) = name.strip_prefix("var_atomic_") {
        name = format!("deref_atomic_{operation}").into();
    }
    if name.contains("work_group") {
        name = name.replace("work_group", "workgroup").into();
    }
    name
}

/// `global_atomic_comp_swap_amd` is `global_atomic_swap_amd`, with `cmpxchg`.
fn todays_atomic(name: &str) -> Option<(Intrinsic, &'static str)> {
    let (memory, rest) = name.split_once("_atomic_")?;
    let (old, operation) = ATOMIC_OPERATIONS.into_iter().find(|(old, _)| rest.starts_with(old))?;
    let swap = if old.ends_with("comp_swap") { "_swap" } else { "" };
    let vendor = &rest[old.len()..];
    Some((Intrinsic::named(&format!("{memory}_atomic{swap}{vendor}"))?, operation))
}

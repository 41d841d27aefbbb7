//! What is known of an operation that the machines cannot compute.

use super::oracle::key_of;
use crate::ir::{Effect, Function, Inst, IntrinsicOp, Op, Uniformity};

#[derive(Clone, Copy)]
pub(super) struct Opaque {
    /// Stands for its [`operation_name`].
    pub key: u64,
    pub first_component: u8,
    pub has_effect: bool,
    pub differs_by_lane: bool,
    pub involves_other_lanes: bool,
    /// Each component of the result depends on the same component of each operand.
    pub is_componentwise: bool,
}

/// How the indices start that do not say which thing an intrinsic reads or does.
const HINTS: [&str; 10] = [
    "access",
    "align_",
    "range",
    "component=",
    "xfb",
    "arg_upper_bound",
    "no_",
    "divergent",
    "io ",
    "wrmask",
];

impl Opaque {
    pub fn of(func: &Function, inst: &Inst) -> Self {
        let mut opaque = Self {
            key: key_of(&operation_name(inst)),
            first_component: 0,
            has_effect: inst.effect() == Effect::Writes,
            differs_by_lane: false,
            involves_other_lanes: false,
            is_componentwise: matches!(inst.op, Op::UnknownAlu(_)) && has_one_width(func, inst),
        };
        if let Some(intrinsic) = inst.as_intrinsic() {
            opaque.first_component = intrinsic.indices().component();
            opaque.differs_by_lane = intrinsic.uniformity() == Uniformity::Divergent;
            opaque.involves_other_lanes = intrinsic.is_cross_lane();
        }
        opaque
    }
}

fn has_one_width(func: &Function, inst: &Inst) -> bool {
    inst.operands.iter().all(|&operand| func.operand_size(operand).width == inst.size.width)
}

/// An operation's name, with the indices that say which thing it reads or does.
pub(super) fn operation_name(inst: &Inst) -> String {
    match &inst.op {
        Op::Intrinsic(intrinsic) => intrinsic_name(intrinsic),
        Op::Tex(tex) => {
            format!("{} ({}) {}", tex.name, tex.roles.join(", "), tex.details.join(", "))
        }
        Op::UnknownAlu(name) => name.trim_end_matches('!').to_string(),
        Op::Call(callee) => format!("call {callee}"),
        _ => String::new(),
    }
}

fn intrinsic_name(intrinsic: &IntrinsicOp) -> String {
    let mut meaningful = Vec::new();
    for (_, index) in intrinsic.indices().stated(0) {
        if !HINTS.iter().any(|hint| index.starts_with(hint)) {
            meaningful.push(index);
        }
    }
    format!("@{} {}", intrinsic.name(), meaningful.join(", ")).trim_end().to_owned()
}

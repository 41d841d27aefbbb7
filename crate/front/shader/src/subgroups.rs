//! The operations that move or combine values across a subgroup, as Mesa's intrinsics.

use phiscope_core::ir::{Builder, Indices, Intrinsic, IntrinsicOp, Scalar, Size, Value};
use phiscope_core::opcode::Family;

use crate::Leaves;
use crate::types::{Shape, Type};

/// An intrinsic whose result has the size of its first operand.
pub struct AcrossLanes(IntrinsicOp);

impl From<Intrinsic> for AcrossLanes {
    fn from(intrinsic: Intrinsic) -> Self {
        Self::new(intrinsic, "")
    }
}

impl AcrossLanes {
    fn new(intrinsic: Intrinsic, indices: &str) -> Self {
        Self(IntrinsicOp::new(intrinsic, Indices::parse(indices)))
    }

    pub fn reduction(family: Family, cluster_size: Option<i64>) -> Self {
        Self::new(Intrinsic::Reduce, &format!("reduction_op={family}, {}", cluster(cluster_size)))
    }

    pub fn scan(intrinsic: Intrinsic, family: Family) -> Self {
        Self::new(intrinsic, &format!("reduction_op={family}"))
    }

    pub fn rotation(cluster_size: Option<i64>) -> Self {
        Self::new(Intrinsic::Rotate, &cluster(cluster_size))
    }

    /// To each leaf. `lane` says which lane to read, or how far off it is.
    pub fn apply(&self, builder: &mut Builder, leaves: &[Value], lane: Option<Value>) -> Leaves {
        let lane = lane.map(|lane| {
            let word = builder.resize(Family::U2u, lane.into(), Size::WORD.bits);
            builder.whole(word)
        });
        let mut results = Leaves::new();
        for &leaf in leaves {
            let mut operands = vec![leaf];
            operands.extend(lane);
            let size = builder.size_of(leaf);
            results.push(builder.intrinsic_op(self.0.clone(), size, &operands));
        }
        results
    }
}

/// 0 stands for the whole subgroup.
fn cluster(size: Option<i64>) -> String {
    format!("cluster_size={}", size.unwrap_or(0))
}

/// Whether all lanes hold the same value of this type.
pub fn vote_on_equality(ty: &Type) -> Intrinsic {
    match ty.shape {
        Shape::Vector(Scalar::Float, _) => Intrinsic::VoteFeq,
        _ => Intrinsic::VoteIeq,
    }
}

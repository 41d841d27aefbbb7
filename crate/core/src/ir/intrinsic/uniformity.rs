//! The intrinsics whose indices have a say in whether their result is uniform.

use super::IntrinsicOp;
use super::row::Uniformity;
use super::table::Intrinsic::*;

/// Combining a value with itself in one of these ways gives that value.
const IDEMPOTENT: [&str; 8] = ["imin", "umin", "fmin", "imax", "umax", "fmax", "iand", "ior"];

impl IntrinsicOp {
    pub fn uniformity(&self) -> Uniformity {
        let Some(intrinsic) = self.known() else { return Uniformity::Divergent };
        // Helper lanes then get no result.
        if self.has_access_flag("skip-helpers") {
            return Uniformity::Divergent;
        }
        match intrinsic {
            Reduce if self.reduces_whole_subgroup() => Uniformity::Uniform,
            Reduce | InclusiveScan if self.is_idempotent() => Uniformity::LikeOperands,
            // Without the index, a lane that reads an inactive one gets 0.
            QuadSwizzleAmd | MaskedSwizzleAmd
                if self.indices.value_of("fetch_inactive") == Some("1") =>
            {
                Uniformity::LikeOperands
            }
            _ => intrinsic.row().uniformity,
        }
    }

    fn reduces_whole_subgroup(&self) -> bool {
        self.indices.value_of("cluster_size").is_none_or(|size| size == "0")
    }

    fn is_idempotent(&self) -> bool {
        self.indices
            .value_of("reduction_op")
            .is_some_and(|operation| IDEMPOTENT.contains(&operation))
    }
}

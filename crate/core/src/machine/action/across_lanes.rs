//! The actions that involve other lanes.

use super::Action;
use crate::ir::{Indices, Inst, Intrinsic, IntrinsicOp};
use crate::opcode::Opcode;

/// A `cluster` is a run of that many lanes. Without one, it is the whole subgroup.
#[derive(Clone, Copy)]
pub enum SubgroupOp {
    Ballot,
    Elect,
    FirstId,
    LastId,
    All { cluster: Option<usize> },
    Any { cluster: Option<usize> },
    AllEqual { as_floats: bool },
    Shuffle(Shuffle),
    Combine { opcode: Opcode, scan: Scan, cluster: Option<usize> },
}

/// Which lane each one reads from. What is *given* is the second operand.
#[derive(Clone, Copy)]
pub enum Shuffle {
    First,
    Given,
    Xor,
    Up,
    Down,
    Rotate {
        cluster: Option<usize>,
    },
    InQuad,
    Masked {
        and: usize,
        or: usize,
        xor: usize,
    },
    /// Within a row of 16, by four bits for each lane.
    InRow,
}

#[derive(Clone, Copy)]
pub enum Scan {
    Reduce,
    Inclusive,
    Exclusive,
}

/// A question about the first operand, which has a bit for each lane.
#[derive(Clone, Copy)]
pub enum LaneBits {
    Own,
    Given,
    Count,
    CountBelow,
    CountUpToOwn,
    /// Adds the second operand.
    CountBelowPlus,
    Lowest,
    Highest,
    /// Here the operand is a count of lanes, from this bit on.
    IsIdBelow {
        shift: u32,
    },
}

#[derive(Clone, Copy)]
pub struct Derivative {
    pub is_along_y: bool,
    pub is_coarse: bool,
    /// A driver may make it coarse or fine. Here it is fine.
    pub leaves_choice: bool,
}

pub(super) fn action(inst: &Inst, intrinsic: &IntrinsicOp) -> Option<Action> {
    let count = inst.operands.len();
    if let Some(barrier) = barrier(intrinsic) {
        return Some(barrier);
    }
    if let Some(derivative) = Derivative::named(intrinsic.name(), inst) {
        return Some(Action::Derivative(derivative));
    }
    let known = intrinsic.known().filter(|_| inst.has_result())?;
    match subgroup_op(known, count, intrinsic.indices()) {
        Some(operation) => Some(Action::Subgroup(operation)),
        None => lane_bits(known, count, intrinsic.indices()).map(Action::LaneBits),
    }
}

/// Memory is always up to date here, so a barrier that stops no lane does nothing.
fn barrier(intrinsic: &IntrinsicOp) -> Option<Action> {
    let name = intrinsic.name();
    if name.contains("memory_barrier") {
        return Some(Action::Nothing);
    }
    match intrinsic.known()? {
        Intrinsic::Barrier | Intrinsic::ScopedBarrier | Intrinsic::ControlBarrier => {
            Some(match intrinsic.indices().value_of("execution_scope") {
                Some("NONE" | "INVOCATION" | "0" | "1") => Action::Nothing,
                Some("SUBGROUP") => Action::SubgroupBarrier,
                _ => Action::Barrier,
            })
        }
        _ => None,
    }
}

fn subgroup_op(intrinsic: Intrinsic, operands: usize, indices: &Indices) -> Option<SubgroupOp> {
    use Intrinsic as I;
    let cluster = indices.number_of("cluster_size").filter(|size| (1..=64).contains(size));
    let cluster = cluster.map(|size| 1 << size.ilog2());
    let combine = |scan| {
        let opcode = Opcode::named(indices.value_of("reduction_op")?)?;
        (opcode.inputs().len() == 2).then_some(SubgroupOp::Combine { opcode, scan, cluster })
    };
    let swap = |xor| Shuffle::Masked { and: usize::MAX, or: 0, xor };
    let shuffle = match (intrinsic, operands) {
        (I::Ballot | I::BallotRelaxed, 1) => return Some(SubgroupOp::Ballot),
        (I::Elect, 0) => return Some(SubgroupOp::Elect),
        (I::FirstInvocation, 0) => return Some(SubgroupOp::FirstId),
        (I::LastInvocation, 0) => return Some(SubgroupOp::LastId),
        (I::VoteAll, 1) => return Some(SubgroupOp::All { cluster: None }),
        (I::VoteAny, 1) => return Some(SubgroupOp::Any { cluster: None }),
        (I::QuadVoteAll, 1) => return Some(SubgroupOp::All { cluster: Some(4) }),
        (I::QuadVoteAny, 1) => return Some(SubgroupOp::Any { cluster: Some(4) }),
        (I::VoteIeq, 1) => return Some(SubgroupOp::AllEqual { as_floats: false }),
        (I::VoteFeq, 1) => return Some(SubgroupOp::AllEqual { as_floats: true }),
        (I::Reduce, 1) => return combine(Scan::Reduce),
        (I::InclusiveScan, 1) => return combine(Scan::Inclusive),
        (I::ExclusiveScan, 1) => return combine(Scan::Exclusive),

        (I::ReadFirstInvocation | I::AsUniform, 1) => Shuffle::First,
        (I::ReadInvocation | I::Shuffle, 2) => Shuffle::Given,
        (I::ShuffleXor, 2) => Shuffle::Xor,
        (I::ShuffleUp, 2) => Shuffle::Up,
        (I::ShuffleDown, 2) => Shuffle::Down,
        (I::Rotate, 2) => Shuffle::Rotate { cluster },
        (I::QuadBroadcast, 2) => Shuffle::InQuad,
        (I::QuadSwapHorizontal, 1) => swap(1),
        (I::QuadSwapVertical, 1) => swap(2),
        (I::QuadSwapDiagonal, 1) => swap(3),
        (I::MaskedSwizzleAmd, 1) => masked_swizzle(indices.value_of("swizzle_mask")?)?,
        (I::LanePermute16Amd, 3) => Shuffle::InRow,
        _ => return None,
    };
    Some(SubgroupOp::Shuffle(shuffle))
}

/// Mesa prints it as `((id & 31) | 0) ^ 1`, which holds within each 32 lanes.
fn masked_swizzle(text: &str) -> Option<Shuffle> {
    let words = text.strip_prefix("((id &")?.split(|c: char| !c.is_ascii_digit());
    let mut numbers = words.filter_map(|word| word.parse::<u8>().ok()).map(usize::from);
    Some(Shuffle::Masked { and: numbers.next()? | 32, or: numbers.next()?, xor: numbers.next()? })
}

fn lane_bits(intrinsic: Intrinsic, operands: usize, indices: &Indices) -> Option<LaneBits> {
    use Intrinsic as I;
    Some(match (intrinsic, operands) {
        (I::InverseBallot, 1) => LaneBits::Own,
        (I::BallotBitfieldExtract, 2) => LaneBits::Given,
        (I::BallotBitCountReduce, 1) => LaneBits::Count,
        (I::BallotBitCountExclusive, 1) => LaneBits::CountBelow,
        (I::BallotBitCountInclusive, 1) => LaneBits::CountUpToOwn,
        (I::MbcntAmd, 2) => LaneBits::CountBelowPlus,
        (I::BallotFindLsb, 1) => LaneBits::Lowest,
        (I::BallotFindMsb, 1) => LaneBits::Highest,
        (I::IsSubgroupInvocationLtAmd, 1) => {
            LaneBits::IsIdBelow { shift: indices.base() as u32 % 32 }
        }
        _ => return None,
    })
}

impl SubgroupOp {
    /// Whether each lane names the one that it reads, whoever else is there.
    pub fn reads_one_lane(self) -> bool {
        matches!(self, Self::Shuffle(shuffle) if !matches!(shuffle, Shuffle::First))
    }
}

impl Derivative {
    /// Before Mesa 24.3 these were ALU opcodes: `fddx`, `fddy_fine`.
    pub(super) fn of_old_opcode(name: &str, inst: &Inst) -> Option<Self> {
        let bare = name.split(['!', '.']).next()?;
        Self::named(bare.strip_prefix('f')?, inst)
    }

    fn named(name: &str, inst: &Inst) -> Option<Self> {
        let (axis, grain) = name.split_once('_').unwrap_or((name, ""));
        let is_known = matches!(axis, "ddx" | "ddy") && matches!(grain, "" | "fine" | "coarse");
        (is_known && inst.operands.len() == 1 && inst.size.bits >= 16).then_some(Self {
            is_along_y: axis == "ddy",
            is_coarse: grain == "coarse",
            leaves_choice: grain.is_empty(),
        })
    }
}

//! Operations across a subgroup, as Mesa's intrinsics. Those across a whole workgroup stay opaque.

use phiscope_core::ir::Intrinsic;
use phiscope_core::opcode::Family;
use phiscope_front_shader::subgroups::{self, AcrossLanes};
use rspirv::grammar::OperandKind;
use rspirv::spirv::{GroupOperation, Op, Scope};

use super::Translator;
use crate::binary::Instruction;
use crate::{Id, Leaves, Read};

#[derive(Clone, Copy)]
pub enum GroupOp {
    /// It takes SPIR-V's operands as they are.
    Plain(Intrinsic),
    /// It gives each leaf of another lane's value. A second operand says which lane.
    Exchange(Intrinsic),
    AllEqual,
    BitCount,
    QuadSwap,
    Rotate,
    /// A reduction or a scan.
    Combine(Family),
}

impl GroupOp {
    pub fn of(op: Op) -> Option<Self> {
        use GroupOp::{Exchange, Plain};
        use Op::*;
        Some(match op {
            GroupNonUniformElect => Plain(Intrinsic::Elect),
            GroupNonUniformAll | GroupAll | SubgroupAllKHR => Plain(Intrinsic::VoteAll),
            GroupNonUniformAny | GroupAny | SubgroupAnyKHR => Plain(Intrinsic::VoteAny),
            GroupNonUniformQuadAllKHR => Plain(Intrinsic::QuadVoteAll),
            GroupNonUniformQuadAnyKHR => Plain(Intrinsic::QuadVoteAny),
            GroupNonUniformBallot | SubgroupBallotKHR => Plain(Intrinsic::Ballot),
            GroupNonUniformInverseBallot => Plain(Intrinsic::InverseBallot),
            GroupNonUniformBallotBitExtract => Plain(Intrinsic::BallotBitfieldExtract),
            GroupNonUniformBallotFindLSB => Plain(Intrinsic::BallotFindLsb),
            GroupNonUniformBallotFindMSB => Plain(Intrinsic::BallotFindMsb),
            GroupNonUniformBroadcast | GroupBroadcast | SubgroupReadInvocationKHR => {
                Exchange(Intrinsic::ReadInvocation)
            }
            GroupNonUniformBroadcastFirst | SubgroupFirstInvocationKHR => {
                Exchange(Intrinsic::ReadFirstInvocation)
            }
            GroupNonUniformShuffle | SubgroupShuffleINTEL => Exchange(Intrinsic::Shuffle),
            GroupNonUniformShuffleXor | SubgroupShuffleXorINTEL => Exchange(Intrinsic::ShuffleXor),
            GroupNonUniformShuffleUp => Exchange(Intrinsic::ShuffleUp),
            GroupNonUniformShuffleDown => Exchange(Intrinsic::ShuffleDown),
            GroupNonUniformQuadBroadcast => Exchange(Intrinsic::QuadBroadcast),
            GroupNonUniformAllEqual | SubgroupAllEqualKHR => Self::AllEqual,
            GroupNonUniformBallotBitCount => Self::BitCount,
            GroupNonUniformQuadSwap => Self::QuadSwap,
            GroupNonUniformRotateKHR => Self::Rotate,
            _ => Self::Combine(combining_family(op)?),
        })
    }
}

fn combining_family(op: Op) -> Option<Family> {
    use Op::*;
    Some(match op {
        GroupNonUniformIAdd | GroupIAdd | GroupIAddNonUniformAMD => Family::Iadd,
        GroupNonUniformFAdd | GroupFAdd | GroupFAddNonUniformAMD => Family::Fadd,
        GroupNonUniformIMul | GroupIMulKHR => Family::Imul,
        GroupNonUniformFMul | GroupFMulKHR => Family::Fmul,
        GroupNonUniformSMin | GroupSMin | GroupSMinNonUniformAMD => Family::Imin,
        GroupNonUniformUMin | GroupUMin | GroupUMinNonUniformAMD => Family::Umin,
        GroupNonUniformFMin | GroupFMin | GroupFMinNonUniformAMD => Family::Fmin,
        GroupNonUniformSMax | GroupSMax | GroupSMaxNonUniformAMD => Family::Imax,
        GroupNonUniformUMax | GroupUMax | GroupUMaxNonUniformAMD => Family::Umax,
        GroupNonUniformFMax | GroupFMax | GroupFMaxNonUniformAMD => Family::Fmax,
        GroupNonUniformBitwiseAnd | GroupBitwiseAndKHR => Family::Iand,
        GroupNonUniformLogicalAnd | GroupLogicalAndKHR => Family::Iand,
        GroupNonUniformBitwiseOr | GroupBitwiseOrKHR => Family::Ior,
        GroupNonUniformLogicalOr | GroupLogicalOrKHR => Family::Ior,
        GroupNonUniformBitwiseXor | GroupBitwiseXorKHR => Family::Ixor,
        GroupNonUniformLogicalXor | GroupLogicalXorKHR => Family::Ixor,
        _ => return None,
    })
}

impl Translator<'_> {
    /// `None` if Mesa has no intrinsic for it.
    pub fn across_subgroup(
        &mut self,
        instruction: &Instruction,
        op: GroupOp,
    ) -> Read<Option<Leaves>> {
        let mut operands = instruction.operands;
        if instruction.operand_kind(0) == Some(OperandKind::IdScope) {
            if self.constant(operands[0]) != Some(Scope::Subgroup as i64) {
                return Ok(None);
            }
            operands = &operands[1..];
        }
        Ok(Some(match op {
            GroupOp::Plain(intrinsic) => self.plain_intrinsic(instruction, intrinsic, operands)?,
            GroupOp::Exchange(intrinsic) => {
                self.across_lanes(intrinsic.into(), operands[0], operands.get(1).copied())?
            }
            GroupOp::AllEqual => {
                let vote = subgroups::vote_on_equality(&self.definition(operands[0])?.ty);
                self.plain_intrinsic(instruction, vote, operands)?
            }
            GroupOp::BitCount => {
                let count = match GroupOperation::from_u32(operands[0]) {
                    Some(GroupOperation::Reduce) => Intrinsic::BallotBitCountReduce,
                    Some(GroupOperation::InclusiveScan) => Intrinsic::BallotBitCountInclusive,
                    Some(GroupOperation::ExclusiveScan) => Intrinsic::BallotBitCountExclusive,
                    _ => return Ok(None),
                };
                self.plain_intrinsic(instruction, count, &operands[1..])?
            }
            GroupOp::QuadSwap => {
                let swap = match self.required_constant(operands[1])? {
                    0 => Intrinsic::QuadSwapHorizontal,
                    1 => Intrinsic::QuadSwapVertical,
                    2 => Intrinsic::QuadSwapDiagonal,
                    _ => return Err("its direction is not 0, 1 or 2".into()),
                };
                self.across_lanes(swap.into(), operands[0], None)?
            }
            GroupOp::Rotate => {
                let rotate = AcrossLanes::rotation(self.cluster_size(operands.get(2))?);
                self.across_lanes(rotate, operands[0], Some(operands[1]))?
            }
            GroupOp::Combine(family) => {
                let combine = match GroupOperation::from_u32(operands[0]) {
                    Some(GroupOperation::Reduce | GroupOperation::ClusteredReduce) => {
                        AcrossLanes::reduction(family, self.cluster_size(operands.get(2))?)
                    }
                    Some(GroupOperation::InclusiveScan) => {
                        AcrossLanes::scan(Intrinsic::InclusiveScan, family)
                    }
                    Some(GroupOperation::ExclusiveScan) => {
                        AcrossLanes::scan(Intrinsic::ExclusiveScan, family)
                    }
                    _ => return Ok(None),
                };
                self.across_lanes(combine, operands[1], None)?
            }
        }))
    }

    fn cluster_size(&self, given: Option<&Id>) -> Read<Option<i64>> {
        given.map(|&id| self.required_constant(id)).transpose()
    }

    fn across_lanes(&mut self, op: AcrossLanes, value: Id, lane: Option<Id>) -> Read<Leaves> {
        let lane = self.value_if_given(lane)?;
        let leaves = self.leaves(value)?;
        Ok(op.apply(&mut self.builder, &leaves, lane))
    }
}

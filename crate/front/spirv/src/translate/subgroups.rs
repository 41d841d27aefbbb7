//! Operations across a subgroup, as Mesa's intrinsics. Those across a whole workgroup stay opaque.

use phiscope_core::ir::{Indices, Intrinsic, IntrinsicOp, Scalar, Size, Value};
use phiscope_core::opcode::Family;
use phiscope_front_shader::types::Shape;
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
                self.for_each_leaf(intrinsic, "", operands[0], operands.get(1).copied())?
            }
            GroupOp::AllEqual => {
                let is_float = matches!(
                    self.definition(operands[0])?.ty.shape,
                    Shape::Vector(Scalar::Float, _)
                );
                let vote = if is_float { Intrinsic::VoteFeq } else { Intrinsic::VoteIeq };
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
                self.for_each_leaf(swap, "", operands[0], None)?
            }
            GroupOp::Rotate => {
                let indices = self.cluster_size(operands.get(2))?;
                self.for_each_leaf(Intrinsic::Rotate, &indices, operands[0], Some(operands[1]))?
            }
            GroupOp::Combine(family) => return self.combine(family, operands),
        }))
    }

    fn combine(&mut self, family: Family, operands: &[u32]) -> Read<Option<Leaves>> {
        let mut indices = format!("reduction_op={family}");
        let intrinsic = match GroupOperation::from_u32(operands[0]) {
            Some(GroupOperation::Reduce | GroupOperation::ClusteredReduce) => {
                indices = format!("{indices}, {}", self.cluster_size(operands.get(2))?);
                Intrinsic::Reduce
            }
            Some(GroupOperation::InclusiveScan) => Intrinsic::InclusiveScan,
            Some(GroupOperation::ExclusiveScan) => Intrinsic::ExclusiveScan,
            _ => return Ok(None),
        };
        self.for_each_leaf(intrinsic, &indices, operands[1], None).map(Some)
    }

    /// 0 stands for the whole subgroup.
    fn cluster_size(&self, given: Option<&Id>) -> Read<String> {
        let size = match given {
            Some(&id) => self.required_constant(id)?,
            None => 0,
        };
        Ok(format!("cluster_size={size}"))
    }

    fn for_each_leaf(
        &mut self,
        intrinsic: Intrinsic,
        indices: &str,
        value: Id,
        lane: Option<Id>,
    ) -> Read<Leaves> {
        let op = IntrinsicOp::new(intrinsic, Indices::parse(indices));
        let lane = lane.map(|lane| self.lane_number(lane)).transpose()?;
        let mut results = Leaves::new();
        for leaf in self.leaves(value)? {
            let mut operands = vec![leaf];
            operands.extend(lane);
            let size = self.builder.size_of(leaf);
            results.push(self.builder.intrinsic_op(op.clone(), size, &operands));
        }
        Ok(results)
    }

    fn lane_number(&mut self, id: Id) -> Read<Value> {
        let given = self.value(id)?;
        let word = self.builder.resize(Family::U2u, given.into(), Size::WORD.bits);
        Ok(self.builder.whole(word))
    }
}

//! Operations across a subgroup.

use phiscope_core::ir::{Inst, Intrinsic, Operand, Scalar, Size, Swizzle, Value};
use phiscope_core::opcode::{Family, Opcode};

use super::Writer;
use super::arithmetic::wide_boolean;
use crate::expression::Expression;
use crate::forms::{Typing, result_typing};
use crate::literal::{literal, zero};
use crate::refusal::{Refusal, Written};
use crate::types::Vector;

const UINT: Vector = Vector { scalar: Scalar::Uint, size: Size::WORD };
const BALLOT: Vector = Vector { scalar: Scalar::Uint, size: Size { bits: 32, width: 4 } };

#[derive(Clone, Copy)]
enum Argument {
    Truth,
    /// Of the result's type.
    Same,
    Number(Scalar),
    Ballot,
}

/// What follows `subgroup` in the function's name, what it takes, and what it gives unless that is
/// of the first argument's type.
fn row(intrinsic: Intrinsic) -> Option<(&'static str, &'static [Argument], Option<Vector>)> {
    use Argument::*;
    use Intrinsic as I;
    const LANE: Argument = Number(Scalar::Uint);
    let truth = Some(Vector::BOOL);
    Some(match intrinsic {
        I::Elect => ("Elect", &[], truth),
        I::VoteAll => ("All", &[Truth], truth),
        I::VoteAny => ("Any", &[Truth], truth),
        I::VoteIeq => ("AllEqual", &[Number(Scalar::Int)], truth),
        I::VoteFeq => ("AllEqual", &[Number(Scalar::Float)], truth),
        I::Ballot => ("Ballot", &[Truth], Some(BALLOT)),
        I::InverseBallot => ("InverseBallot", &[Ballot], truth),
        I::BallotBitfieldExtract => ("BallotBitExtract", &[Ballot, LANE], truth),
        I::BallotBitCountReduce => ("BallotBitCount", &[Ballot], Some(UINT)),
        I::BallotBitCountInclusive => ("BallotInclusiveBitCount", &[Ballot], Some(UINT)),
        I::BallotBitCountExclusive => ("BallotExclusiveBitCount", &[Ballot], Some(UINT)),
        I::BallotFindLsb => ("BallotFindLSB", &[Ballot], Some(UINT)),
        I::BallotFindMsb => ("BallotFindMSB", &[Ballot], Some(UINT)),
        I::ReadFirstInvocation => ("BroadcastFirst", &[Same], None),
        I::ReadInvocation => ("Broadcast", &[Same, LANE], None),
        I::Shuffle => ("Shuffle", &[Same, LANE], None),
        I::ShuffleXor => ("ShuffleXor", &[Same, LANE], None),
        I::ShuffleUp => ("ShuffleUp", &[Same, LANE], None),
        I::ShuffleDown => ("ShuffleDown", &[Same, LANE], None),
        I::QuadBroadcast => ("QuadBroadcast", &[Same, LANE], None),
        I::QuadSwapHorizontal => ("QuadSwapHorizontal", &[Same], None),
        I::QuadSwapVertical => ("QuadSwapVertical", &[Same], None),
        I::QuadSwapDiagonal => ("QuadSwapDiagonal", &[Same], None),
        I::Reduce => ("", &[Same], None),
        I::InclusiveScan => ("Inclusive", &[Same], None),
        I::ExclusiveScan => ("Exclusive", &[Same], None),
        _ => return None,
    })
}

fn reduction(inst: &Inst) -> Option<Opcode> {
    Opcode::named(inst.as_intrinsic()?.indices().value_of("reduction_op")?)
}

fn name_of_reduction(opcode: Opcode, bits: u8) -> Option<&'static str> {
    use Family::*;
    Some(match opcode.family() {
        Iand => "And",
        Ior => "Or",
        Ixor => "Xor",
        _ if bits == 1 => return None,
        Iadd | Fadd => "Add",
        Imul | Fmul => "Mul",
        Imin | Umin | Fmin => "Min",
        Imax | Umax | Fmax => "Max",
        _ => return None,
    })
}

pub fn result_across_lanes(inst: &Inst) -> Option<Scalar> {
    if let Some(Typing::Fixed(scalar)) = reduction(inst).map(result_typing) {
        return Some(scalar);
    }
    let (_, _, result) = row(inst.as_intrinsic()?.known()?)?;
    Some(result?.scalar)
}

pub fn keeps_type_of_operand(inst: &Inst) -> bool {
    let found = inst.as_intrinsic().and_then(|intrinsic| row(intrinsic.known()?));
    matches!(found, Some((_, _, None))) && !inst.operands.is_empty()
}

impl Writer<'_> {
    pub fn across_lanes(&mut self, value: Value) -> Written<Expression> {
        let inst = &self.func[value];
        let refusal = || Refusal::of_operation(inst);
        let intrinsic = inst.as_intrinsic().ok_or_else(refusal)?;
        let known = intrinsic.known().ok_or_else(refusal)?;
        let (name, kinds, result) =
            row(known).filter(|row| row.1.len() == inst.operands.len()).ok_or_else(refusal)?;
        if !matches!(inst.size.bits, 1 | 32) && known != Intrinsic::Ballot {
            return Err(Refusal::of_variant(
                inst,
                format_args!("on {}-bit values", inst.size.bits),
            ));
        }
        let mut ty = result.unwrap_or(self.type_of(value));
        if reduction(inst).is_some_and(|opcode| !opcode.involves_floats())
            && ty.scalar == Scalar::Float
        {
            ty.scalar = Scalar::Int;
        }
        let mut arguments = Vec::new();
        for (&operand, kind) in inst.operands.iter().zip(kinds) {
            arguments.push(match *kind {
                Argument::Truth => self.truth(operand)?,
                Argument::Same => self.operand(operand, ty.scalar)?,
                Argument::Number(scalar) => self.operand(operand, scalar)?,
                Argument::Ballot => self.ballot_operand(operand).ok_or_else(refusal)??,
            });
        }

        let has_constant_lane =
            inst.operands.last().is_some_and(|it| self.func[it.value].is_literal());
        let name = match known {
            // GLSL wants a constant there.
            Intrinsic::ReadInvocation if !has_constant_lane => "Shuffle".into(),
            Intrinsic::QuadBroadcast if !has_constant_lane => {
                return Err(Refusal::of_variant(inst, "from a lane that is not constant"));
            }
            Intrinsic::Reduce | Intrinsic::InclusiveScan | Intrinsic::ExclusiveScan => {
                let operation =
                    reduction(inst).and_then(|it| name_of_reduction(it, inst.size.bits));
                let operation =
                    operation.ok_or_else(|| Refusal::of_variant(inst, "by this operation"))?;
                match intrinsic.indices().number_of("cluster_size").filter(|&size| size > 0) {
                    Some(size) if name.is_empty() && size.is_power_of_two() => {
                        arguments.push(literal(UINT, &[size]));
                        format!("Clustered{operation}")
                    }
                    Some(_) => return Err(Refusal::of_variant(inst, "in these clusters")),
                    None => format!("{name}{operation}"),
                }
            }
            _ => name.to_owned(),
        };
        let call = Expression::call(&format!("subgroup{name}"), &arguments, ty).convergent();
        resized(call, inst.size).ok_or_else(refusal)
    }

    /// A driver may have narrowed it to its own subgroups.
    fn ballot_operand(&mut self, operand: Operand) -> Option<Written<Expression>> {
        let Size { bits: 32, width: width @ 1..=4 } = self.func.operand_size(operand) else {
            return None;
        };
        Some(self.operand(operand, Scalar::Uint).map(|words| match width {
            4 => words,
            _ => Expression::gather(&[words, zero(UINT.with_width(4 - width))]),
        }))
    }
}

fn resized(result: Expression, size: Size) -> Option<Expression> {
    let first_words = |count| result.swizzled(Swizzle::from_iter(0..count));
    Some(match (size.bits, size.width) {
        _ if result.ty.size == size => result,
        (_, 1) if result.ty == Vector::BOOL => wide_boolean(result, size),
        (32, width) if result.ty == BALLOT => first_words(width),
        (64, 1) if result.ty == BALLOT => {
            Expression::call("pack64", &[first_words(2)], Vector::new(Scalar::Uint, size))
        }
        _ => return None,
    })
}

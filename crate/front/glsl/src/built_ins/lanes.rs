//! The functions that look at other lanes: derivatives, votes, ballots, shuffles and reductions.

use std::rc::Rc;

use phiscope_core::ir::Intrinsic::{self, *};
use phiscope_core::ir::Scalar::{Bool, Int, Uint};
use phiscope_core::ir::Size;
use phiscope_core::opcode::Family::{self, Fadd, Fmax, Fmin, Fmul};
use phiscope_core::opcode::Family::{Iadd, Iand, Imax, Imin, Imul, Ior, Ixor, Umax, Umin};
use phiscope_front_shader::subgroups::{AcrossLanes, vote_on_equality};
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read, fragments, vectors};

use super::rows::Pattern::{self, Fixed, T, Void};
use super::rows::*;
use super::{Call, Overload};
use crate::Stage;
use Action::*;

#[derive(Clone, Copy)]
pub enum Action {
    /// The intrinsic takes the arguments as they are.
    Plain(Intrinsic),
    /// The same, in a fragment shader only.
    Fragment(Intrinsic),
    /// The sum of the sizes of two derivatives.
    Width([Intrinsic; 2]),
    /// It gives another lane's value. A second argument says which lane.
    Exchange(Intrinsic),
    AllEqual,
    /// The first 64 bits of a ballot.
    NarrowBallot,
    Rotation,
    /// By an operation for floats, signed integers and unsigned ones.
    Reduction([Family; 3]),
    Scan(Intrinsic, [Family; 3]),
}

const BALLOT: Pattern = Fixed(Uint, 32, 4);

#[rustfmt::skip]
static TABLE: &[Row<Action>] = &[
    Row("dFdx",         SINGLES, &[T], T, Fragment(Ddx)),
    Row("dFdy",         SINGLES, &[T], T, Fragment(Ddy)),
    Row("dFdxFine",     SINGLES, &[T], T, Fragment(DdxFine)),
    Row("dFdyFine",     SINGLES, &[T], T, Fragment(DdyFine)),
    Row("dFdxCoarse",   SINGLES, &[T], T, Fragment(DdxCoarse)),
    Row("dFdyCoarse",   SINGLES, &[T], T, Fragment(DdyCoarse)),
    Row("fwidth",       SINGLES, &[T], T, Width([Ddx, Ddy])),
    Row("fwidthFine",   SINGLES, &[T], T, Width([DdxFine, DdyFine])),
    Row("fwidthCoarse", SINGLES, &[T], T, Width([DdxCoarse, DdyCoarse])),

    Row("helperInvocationEXT",         PLAIN, &[],    BOOL, Fragment(IsHelperInvocation)),
    Row("beginInvocationInterlockARB", PLAIN, &[],    Void, Fragment(BeginInvocationInterlock)),
    Row("endInvocationInterlockARB",   PLAIN, &[],    Void, Fragment(EndInvocationInterlock)),
    Row("sparseTexelsResidentARB",     PLAIN, &[INT], BOOL, Plain(IsSparseTexelsResident)),

    Row("anyInvocation",          PLAIN, &[BOOL],    BOOL,               Plain(VoteAny)),
    Row("anyInvocationARB",       PLAIN, &[BOOL],    BOOL,               Plain(VoteAny)),
    Row("allInvocations",         PLAIN, &[BOOL],    BOOL,               Plain(VoteAll)),
    Row("allInvocationsARB",      PLAIN, &[BOOL],    BOOL,               Plain(VoteAll)),
    Row("allInvocationsEqual",    PLAIN, &[BOOL],    BOOL,               AllEqual),
    Row("allInvocationsEqualARB", PLAIN, &[BOOL],    BOOL,               AllEqual),
    Row("ballotARB",              PLAIN, &[BOOL],    Fixed(Uint, 64, 1), NarrowBallot),
    Row("readInvocationARB",      ALL,   &[T, UINT], T,                  Exchange(ReadInvocation)),
    Row("readFirstInvocationARB", ALL,   &[T],       T,                  Exchange(ReadFirstInvocation)),

    Row("subgroupElect",                   PLAIN, &[],              BOOL,   Plain(Elect)),
    Row("subgroupAll",                     PLAIN, &[BOOL],          BOOL,   Plain(VoteAll)),
    Row("subgroupAny",                     PLAIN, &[BOOL],          BOOL,   Plain(VoteAny)),
    Row("subgroupAllEqual",                ALL,   &[T],             BOOL,   AllEqual),
    Row("subgroupBallot",                  PLAIN, &[BOOL],          BALLOT, Plain(Ballot)),
    Row("subgroupInverseBallot",           PLAIN, &[BALLOT],        BOOL,   Plain(InverseBallot)),
    Row("subgroupBallotBitExtract",        PLAIN, &[BALLOT, UINT],  BOOL,   Plain(BallotBitfieldExtract)),
    Row("subgroupBallotBitCount",          PLAIN, &[BALLOT],        UINT,   Plain(BallotBitCountReduce)),
    Row("subgroupBallotInclusiveBitCount", PLAIN, &[BALLOT],        UINT,   Plain(BallotBitCountInclusive)),
    Row("subgroupBallotExclusiveBitCount", PLAIN, &[BALLOT],        UINT,   Plain(BallotBitCountExclusive)),
    Row("subgroupBallotFindLSB",           PLAIN, &[BALLOT],        UINT,   Plain(BallotFindLsb)),
    Row("subgroupBallotFindMSB",           PLAIN, &[BALLOT],        UINT,   Plain(BallotFindMsb)),
    Row("subgroupBroadcast",               ALL,   &[T, UINT],       T,      Exchange(ReadInvocation)),
    Row("subgroupBroadcastFirst",          ALL,   &[T],             T,      Exchange(ReadFirstInvocation)),
    Row("subgroupShuffle",                 ALL,   &[T, UINT],       T,      Exchange(Shuffle)),
    Row("subgroupShuffleXor",              ALL,   &[T, UINT],       T,      Exchange(ShuffleXor)),
    Row("subgroupShuffleUp",               ALL,   &[T, UINT],       T,      Exchange(ShuffleUp)),
    Row("subgroupShuffleDown",             ALL,   &[T, UINT],       T,      Exchange(ShuffleDown)),
    Row("subgroupRotate",                  ALL,   &[T, UINT],       T,      Rotation),
    Row("subgroupClusteredRotate",         ALL,   &[T, UINT, UINT], T,      Rotation),
    Row("subgroupQuadAll",                 PLAIN, &[BOOL],          BOOL,   Plain(QuadVoteAll)),
    Row("subgroupQuadAny",                 PLAIN, &[BOOL],          BOOL,   Plain(QuadVoteAny)),
    Row("subgroupQuadBroadcast",           ALL,   &[T, UINT],       T,      Exchange(QuadBroadcast)),
    Row("subgroupQuadSwapHorizontal",      ALL,   &[T],             T,      Exchange(QuadSwapHorizontal)),
    Row("subgroupQuadSwapVertical",        ALL,   &[T],             T,      Exchange(QuadSwapVertical)),
    Row("subgroupQuadSwapDiagonal",        ALL,   &[T],             T,      Exchange(QuadSwapDiagonal)),
];

const BITS: Types = ALL.of(&[Int, Uint, Bool]);

/// How the names of reductions and scans end.
static COMBINERS: [(&str, Types, [Family; 3]); 7] = [
    ("Add", NUMBERS, [Fadd, Iadd, Iadd]),
    ("Mul", NUMBERS, [Fmul, Imul, Imul]),
    ("Min", NUMBERS, [Fmin, Imin, Umin]),
    ("Max", NUMBERS, [Fmax, Imax, Umax]),
    ("And", BITS, [Iand; 3]),
    ("Or", BITS, [Ior; 3]),
    ("Xor", BITS, [Ixor; 3]),
];

pub fn overloads(name: &str, arguments: &[Rc<Type>]) -> Option<Vec<Overload>> {
    match combining_row(name) {
        Some(row) => Some(row.overloads(arguments, super::Action::Lanes)),
        None => look_up(TABLE, name, arguments, super::Action::Lanes),
    }
}

/// For a name such as `subgroupInclusiveAdd`.
fn combining_row(name: &str) -> Option<Row<Action>> {
    let &(ending, types, families) =
        COMBINERS.iter().find(|(ending, ..)| name.ends_with(ending))?;
    Some(match name.strip_suffix(ending)? {
        "subgroup" => Row(ending, types, &[T], T, Reduction(families)),
        "subgroupClustered" => Row(ending, types, &[T, UINT], T, Reduction(families)),
        "subgroupInclusive" => Row(ending, types, &[T], T, Scan(InclusiveScan, families)),
        "subgroupExclusive" => Row(ending, types, &[T], T, Scan(ExclusiveScan, families)),
        _ => return None,
    })
}

impl Action {
    pub fn emit(self, call: Call) -> Read<Leaves> {
        if matches!(self, Fragment(_) | Width(_)) {
            call.require_stage(Stage::Fragment)?;
        }
        let second = call.values.get(1).copied();
        let (op, lane) = match self {
            Plain(intrinsic) | Fragment(intrinsic) => return Ok(plain(call, intrinsic)),
            AllEqual => {
                let vote = vote_on_equality(call.first_type());
                return Ok(plain(call, vote));
            }
            Width(derivatives) => {
                return Ok([fragments::width(call.builder, call.values[0], derivatives)].into());
            }
            NarrowBallot => return narrow_ballot(call),
            Exchange(intrinsic) => (intrinsic.into(), second),
            Rotation => (AcrossLanes::rotation(cluster_size(&call, 2)?), second),
            Reduction(families) => {
                (AcrossLanes::reduction(call.choose(families), cluster_size(&call, 1)?), None)
            }
            Scan(intrinsic, families) => {
                (AcrossLanes::scan(intrinsic, call.choose(families)), None)
            }
        };
        Ok(op.apply(call.builder, &call.values[..1], lane))
    }
}

fn plain(call: Call, intrinsic: Intrinsic) -> Leaves {
    let size = call.result_size();
    let result = call.builder.intrinsic(intrinsic, size, &call.values);
    if size == Size::NONE { Leaves::new() } else { [result].into() }
}

fn narrow_ballot(call: Call) -> Read<Leaves> {
    let size = call.result_size();
    let ballot = call.builder.intrinsic(Ballot, Size { bits: 32, width: 4 }, &call.values);
    let low_words = vectors::slice(call.builder, ballot, 0..2)?;
    Ok([vectors::bitcast(call.builder, low_words, size)?].into())
}

/// `None` if the call has no argument at that position.
fn cluster_size(call: &Call, position: usize) -> Read<Option<i64>> {
    let Some(&value) = call.values.get(position) else { return Ok(None) };
    let size = call.constant(value, "cluster size")?;
    if size < 1 || size.count_ones() != 1 {
        return Err("its cluster size must be a power of 2".into());
    }
    Ok(Some(size))
}

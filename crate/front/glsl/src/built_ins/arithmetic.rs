//! The functions of scalars and vectors, each by the formula of the instruction that glslang makes
//! of it.

use std::rc::Rc;

use phiscope_core::ir::Scalar::{Bool, Float, Int, Uint};
use phiscope_front_shader::formula::{formula_of, make_exact};
use phiscope_front_shader::operation::Operation;
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read, vectors};
use spirv::{GlslStd450Op as Gl, Op};

use super::rows::Pattern::{Fixed, Like, Out, Regrouped, S, T, Void, Words};
use super::rows::*;
use super::{Call, Direction, Overload};
use Action::*;

#[derive(Clone, Copy)]
pub enum Action {
    Glsl(Gl),
    Core(Op),
    /// For floats, signed integers and unsigned ones.
    GlslByType([Gl; 3]),
    CoreByType([Op; 3]),
    /// A test for NaN or infinity, which no rewrite may take to be false.
    Exact(Op),
    /// The formula's two results come the other way round.
    HighThenLow(Op),
    Select,
    Bitcast,
}

const MIN: Action = GlslByType([Gl::FMin, Gl::SMin, Gl::UMin]);
const MAX: Action = GlslByType([Gl::FMax, Gl::SMax, Gl::UMax]);
const CLAMP: Action = GlslByType([Gl::FClamp, Gl::SClamp, Gl::UClamp]);

const INTS: Types = ALL.of(&[Int]);
const UINTS: Types = ALL.of(&[Uint]);
const BOOLS: Types = ALL.of(&[Bool]);

#[rustfmt::skip]
static TABLE: &[Row<Action>] = &[
    Row("radians",     SINGLES, &[T],    T, Glsl(Gl::Radians)),
    Row("degrees",     SINGLES, &[T],    T, Glsl(Gl::Degrees)),
    Row("sin",         SINGLES, &[T],    T, Glsl(Gl::Sin)),
    Row("cos",         SINGLES, &[T],    T, Glsl(Gl::Cos)),
    Row("tan",         SINGLES, &[T],    T, Glsl(Gl::Tan)),
    Row("asin",        SINGLES, &[T],    T, Glsl(Gl::Asin)),
    Row("acos",        SINGLES, &[T],    T, Glsl(Gl::Acos)),
    Row("atan",        SINGLES, &[T],    T, Glsl(Gl::Atan)),
    Row("atan",        SINGLES, &[T, T], T, Glsl(Gl::Atan2)),
    Row("sinh",        SINGLES, &[T],    T, Glsl(Gl::Sinh)),
    Row("cosh",        SINGLES, &[T],    T, Glsl(Gl::Cosh)),
    Row("tanh",        SINGLES, &[T],    T, Glsl(Gl::Tanh)),
    Row("asinh",       SINGLES, &[T],    T, Glsl(Gl::Asinh)),
    Row("acosh",       SINGLES, &[T],    T, Glsl(Gl::Acosh)),
    Row("atanh",       SINGLES, &[T],    T, Glsl(Gl::Atanh)),
    Row("pow",         SINGLES, &[T, T], T, Glsl(Gl::Pow)),
    Row("exp",         SINGLES, &[T],    T, Glsl(Gl::Exp)),
    Row("log",         SINGLES, &[T],    T, Glsl(Gl::Log)),
    Row("exp2",        SINGLES, &[T],    T, Glsl(Gl::Exp2)),
    Row("log2",        SINGLES, &[T],    T, Glsl(Gl::Log2)),
    Row("sqrt",        FLOATS,  &[T],    T, Glsl(Gl::Sqrt)),
    Row("inversesqrt", FLOATS,  &[T],    T, Glsl(Gl::InverseSqrt)),

    Row("abs",        SIGNED,            &[T],                   T, GlslByType([Gl::FAbs, Gl::SAbs, Gl::SAbs])),
    Row("sign",       SIGNED,            &[T],                   T, GlslByType([Gl::FSign, Gl::SSign, Gl::SSign])),
    Row("floor",      FLOATS,            &[T],                   T, Glsl(Gl::Floor)),
    Row("trunc",      FLOATS,            &[T],                   T, Glsl(Gl::Trunc)),
    Row("round",      FLOATS,            &[T],                   T, Glsl(Gl::Round)),
    Row("roundEven",  FLOATS,            &[T],                   T, Glsl(Gl::RoundEven)),
    Row("ceil",       FLOATS,            &[T],                   T, Glsl(Gl::Ceil)),
    Row("fract",      FLOATS,            &[T],                   T, Glsl(Gl::Fract)),
    Row("mod",        FLOATS,            &[T, T],                T, Core(Op::FMod)),
    Row("mod",        FLOATS.vectors(),  &[T, S],                T, Core(Op::FMod)),
    Row("modf",       FLOATS,            &[T, Out(&T)],          T, Glsl(Gl::Modf)),
    Row("min",        NUMBERS,           &[T, T],                T, MIN),
    Row("min",        NUMBERS.vectors(), &[T, S],                T, MIN),
    Row("max",        NUMBERS,           &[T, T],                T, MAX),
    Row("max",        NUMBERS.vectors(), &[T, S],                T, MAX),
    Row("clamp",      NUMBERS,           &[T, T, T],             T, CLAMP),
    Row("clamp",      NUMBERS.vectors(), &[T, S, S],             T, CLAMP),
    Row("mix",        FLOATS,            &[T, T, T],             T, Glsl(Gl::FMix)),
    Row("mix",        FLOATS.vectors(),  &[T, T, S],             T, Glsl(Gl::FMix)),
    Row("mix",        ALL,               &[T, T, Like(Bool)],    T, Select),
    Row("step",       FLOATS,            &[T, T],                T, Glsl(Gl::Step)),
    Row("step",       FLOATS.vectors(),  &[S, T],                T, Glsl(Gl::Step)),
    Row("smoothstep", FLOATS,            &[T, T, T],             T, Glsl(Gl::SmoothStep)),
    Row("smoothstep", FLOATS.vectors(),  &[S, S, T],             T, Glsl(Gl::SmoothStep)),
    Row("fma",        FLOATS,            &[T, T, T],             T, Glsl(Gl::Fma)),
    Row("frexp",      FLOATS,            &[T, Out(&Words(Int))], T, Glsl(Gl::Frexp)),
    Row("ldexp",      FLOATS,            &[T, Words(Int)],       T, Glsl(Gl::Ldexp)),
    Row("isnan",      FLOATS,            &[T],          Like(Bool), Exact(Op::IsNan)),
    Row("isinf",      FLOATS,            &[T],          Like(Bool), Exact(Op::IsInf)),

    Row("length",      FLOATS,              &[T],       S, Glsl(Gl::Length)),
    Row("distance",    FLOATS,              &[T, T],    S, Glsl(Gl::Distance)),
    Row("dot",         FLOATS,              &[T, T],    S, Core(Op::Dot)),
    Row("cross",       FLOATS.widths(&[3]), &[T, T],    T, Glsl(Gl::Cross)),
    Row("normalize",   FLOATS,              &[T],       T, Glsl(Gl::Normalize)),
    Row("faceforward", FLOATS,              &[T, T, T], T, Glsl(Gl::FaceForward)),
    Row("reflect",     FLOATS,              &[T, T],    T, Glsl(Gl::Reflect)),
    Row("refract",     FLOATS,              &[T, T, S], T, Glsl(Gl::Refract)),

    Row("lessThan",         NUMBERS.vectors(), &[T, T], Like(Bool), CoreByType([Op::FOrdLessThan, Op::SLessThan, Op::ULessThan])),
    Row("lessThanEqual",    NUMBERS.vectors(), &[T, T], Like(Bool), CoreByType([Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual])),
    Row("greaterThan",      NUMBERS.vectors(), &[T, T], Like(Bool), CoreByType([Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan])),
    Row("greaterThanEqual", NUMBERS.vectors(), &[T, T], Like(Bool), CoreByType([Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual])),
    Row("equal",            ALL.vectors(),     &[T, T], Like(Bool), CoreByType([Op::FOrdEqual, Op::IEqual, Op::IEqual])),
    Row("notEqual",         ALL.vectors(),     &[T, T], Like(Bool), CoreByType([Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual])),
    Row("any",              BOOLS.vectors(),   &[T],    S,          Core(Op::Any)),
    Row("all",              BOOLS.vectors(),   &[T],    S,          Core(Op::All)),
    Row("not",              BOOLS.vectors(),   &[T],    T,          Core(Op::LogicalNot)),

    Row("uaddCarry",       UINTS.bits(&[32]),    &[T, T, Out(&T)],          T,         Core(Op::IAddCarry)),
    Row("usubBorrow",      UINTS.bits(&[32]),    &[T, T, Out(&T)],          T,         Core(Op::ISubBorrow)),
    Row("umulExtended",    UINTS.bits(&[32]),    &[T, T, Out(&T), Out(&T)], Void,      HighThenLow(Op::UMulExtended)),
    Row("imulExtended",    INTS.bits(&[32]),     &[T, T, Out(&T), Out(&T)], Void,      HighThenLow(Op::SMulExtended)),
    Row("bitfieldExtract", INTS.bits(&[32]),     &[T, INT, INT],            T,         Core(Op::BitFieldSExtract)),
    Row("bitfieldExtract", UINTS.bits(&[32]),    &[T, INT, INT],            T,         Core(Op::BitFieldUExtract)),
    Row("bitfieldInsert",  INTEGERS.bits(&[32]), &[T, T, INT, INT],         T,         Core(Op::BitFieldInsert)),
    Row("bitfieldReverse", INTEGERS.bits(&[32]), &[T],                      T,         Core(Op::BitReverse)),
    Row("bitCount",        INTEGERS,             &[T],                      Like(Int), Core(Op::BitCount)),
    Row("findLSB",         INTEGERS,             &[T],                      Like(Int), Glsl(Gl::FindILsb)),
    Row("findMSB",         INTS,                 &[T],                      Like(Int), Glsl(Gl::FindSMsb)),
    Row("findMSB",         UINTS,                &[T],                      Like(Int), Glsl(Gl::FindUMsb)),

    Row("floatBitsToInt",      FLOATS.bits(&[32]), &[T], Like(Int),   Bitcast),
    Row("floatBitsToUint",     FLOATS.bits(&[32]), &[T], Like(Uint),  Bitcast),
    Row("intBitsToFloat",      INTS.bits(&[32]),   &[T], Like(Float), Bitcast),
    Row("uintBitsToFloat",     UINTS.bits(&[32]),  &[T], Like(Float), Bitcast),
    Row("doubleBitsToInt64",   FLOATS.bits(&[64]), &[T], Like(Int),   Bitcast),
    Row("doubleBitsToUint64",  FLOATS.bits(&[64]), &[T], Like(Uint),  Bitcast),
    Row("int64BitsToDouble",   INTS.bits(&[64]),   &[T], Like(Float), Bitcast),
    Row("uint64BitsToDouble",  UINTS.bits(&[64]),  &[T], Like(Float), Bitcast),
    Row("float16BitsToInt16",  FLOATS.bits(&[16]), &[T], Like(Int),   Bitcast),
    Row("float16BitsToUint16", FLOATS.bits(&[16]), &[T], Like(Uint),  Bitcast),
    Row("int16BitsToFloat16",  INTS.bits(&[16]),   &[T], Like(Float), Bitcast),
    Row("uint16BitsToFloat16", UINTS.bits(&[16]),  &[T], Like(Float), Bitcast),
    Row("halfBitsToInt16",     FLOATS.bits(&[16]), &[T], Like(Int),   Bitcast),
    Row("halfBitsToUint16",    FLOATS.bits(&[16]), &[T], Like(Uint),  Bitcast),
    Row("int16BitsToHalf",     INTS.bits(&[16]),   &[T], Like(Float), Bitcast),
    Row("uint16BitsToHalf",    UINTS.bits(&[16]),  &[T], Like(Float), Bitcast),

    Row("packUnorm2x16",    PLAIN, &[VEC2],                UINT,                Glsl(Gl::PackUnorm2x16)),
    Row("packSnorm2x16",    PLAIN, &[VEC2],                UINT,                Glsl(Gl::PackSnorm2x16)),
    Row("packUnorm4x8",     PLAIN, &[VEC4],                UINT,                Glsl(Gl::PackUnorm4x8)),
    Row("packSnorm4x8",     PLAIN, &[VEC4],                UINT,                Glsl(Gl::PackSnorm4x8)),
    Row("packHalf2x16",     PLAIN, &[VEC2],                UINT,                Glsl(Gl::PackHalf2x16)),
    Row("packDouble2x32",   PLAIN, &[Fixed(Uint, 32, 2)],  Fixed(Float, 64, 1), Glsl(Gl::PackDouble2x32)),
    Row("packFloat2x16",    PLAIN, &[Fixed(Float, 16, 2)], UINT,                Bitcast),
    Row("packInt2x16",      PLAIN, &[Fixed(Int, 16, 2)],   INT,                 Bitcast),
    Row("packUint2x16",     PLAIN, &[Fixed(Uint, 16, 2)],  UINT,                Bitcast),
    Row("packInt4x16",      PLAIN, &[Fixed(Int, 16, 4)],   Fixed(Int, 64, 1),   Bitcast),
    Row("packUint4x16",     PLAIN, &[Fixed(Uint, 16, 4)],  Fixed(Uint, 64, 1),  Bitcast),
    Row("packInt2x32",      PLAIN, &[Fixed(Int, 32, 2)],   Fixed(Int, 64, 1),   Bitcast),
    Row("packUint2x32",     PLAIN, &[Fixed(Uint, 32, 2)],  Fixed(Uint, 64, 1),  Bitcast),
    Row("unpackUnorm2x16",  PLAIN, &[UINT],                VEC2,                Glsl(Gl::UnpackUnorm2x16)),
    Row("unpackSnorm2x16",  PLAIN, &[UINT],                VEC2,                Glsl(Gl::UnpackSnorm2x16)),
    Row("unpackUnorm4x8",   PLAIN, &[UINT],                VEC4,                Glsl(Gl::UnpackUnorm4x8)),
    Row("unpackSnorm4x8",   PLAIN, &[UINT],                VEC4,                Glsl(Gl::UnpackSnorm4x8)),
    Row("unpackHalf2x16",   PLAIN, &[UINT],                VEC2,                Glsl(Gl::UnpackHalf2x16)),
    Row("unpackDouble2x32", PLAIN, &[Fixed(Float, 64, 1)], Fixed(Uint, 32, 2),  Glsl(Gl::UnpackDouble2x32)),
    Row("unpackFloat2x16",  PLAIN, &[UINT],                Fixed(Float, 16, 2), Bitcast),
    Row("unpackInt2x16",    PLAIN, &[INT],                 Fixed(Int, 16, 2),   Bitcast),
    Row("unpackUint2x16",   PLAIN, &[UINT],                Fixed(Uint, 16, 2),  Bitcast),
    Row("unpackInt4x16",    PLAIN, &[Fixed(Int, 64, 1)],   Fixed(Int, 16, 4),   Bitcast),
    Row("unpackUint4x16",   PLAIN, &[Fixed(Uint, 64, 1)],  Fixed(Uint, 16, 4),  Bitcast),
    Row("unpackInt2x32",    PLAIN, &[Fixed(Int, 64, 1)],   Fixed(Int, 32, 2),   Bitcast),
    Row("unpackUint2x32",   PLAIN, &[Fixed(Uint, 64, 1)],  Fixed(Uint, 32, 2),  Bitcast),

    Row("pack16",   INTEGERS.bits(&[8]).widths(&[2]),      &[T], Regrouped(16), Bitcast),
    Row("pack32",   INTEGERS.bits(&[8]).widths(&[4]),      &[T], Regrouped(32), Bitcast),
    Row("pack32",   INTEGERS.bits(&[16]).widths(&[2]),     &[T], Regrouped(32), Bitcast),
    Row("pack64",   INTEGERS.bits(&[16]).widths(&[4]),     &[T], Regrouped(64), Bitcast),
    Row("pack64",   INTEGERS.bits(&[32]).widths(&[2]),     &[T], Regrouped(64), Bitcast),
    Row("unpack8",  INTEGERS.bits(&[16, 32]).widths(&[1]), &[T], Regrouped(8),  Bitcast),
    Row("unpack16", INTEGERS.bits(&[32, 64]).widths(&[1]), &[T], Regrouped(16), Bitcast),
    Row("unpack32", INTEGERS.bits(&[64]).widths(&[1]),     &[T], Regrouped(32), Bitcast),
];

pub fn overloads(name: &str, arguments: &[Rc<Type>]) -> Option<Vec<Overload>> {
    look_up(TABLE, name, arguments, super::Action::Arithmetic)
}

impl Action {
    pub fn emit(self, mut call: Call) -> Read<Leaves> {
        let operation = match self {
            Glsl(op) => Operation::Glsl(op),
            Core(op) => Operation::Core(op),
            GlslByType(ops) => Operation::Glsl(call.choose(ops)),
            CoreByType(ops) => Operation::Core(call.choose(ops)),
            Exact(op) => {
                let block = call.builder.current_block();
                let first = call.builder.func[block].insts.len();
                let results = expand(&mut call, Operation::Core(op))?;
                make_exact(call.builder, first);
                return Ok(results);
            }
            HighThenLow(op) => {
                let mut halves = expand(&mut call, Operation::Core(op))?;
                halves.reverse();
                return Ok(halves);
            }
            Select => {
                let values = &call.values;
                return Ok([vectors::select(call.builder, values[2], values[1], values[0])].into());
            }
            Bitcast => {
                let size = call.result_size();
                return Ok([vectors::bitcast(call.builder, call.values[0], size)?].into());
            }
        };
        expand(&mut call, operation)
    }
}

fn expand(call: &mut Call, operation: Operation) -> Read<Leaves> {
    let mut sizes = call.signature.result.leaf_sizes();
    for parameter in &call.signature.parameters {
        if parameter.direction == Direction::Out {
            sizes.extend(parameter.ty.size());
        }
    }
    let formula = formula_of(operation).ok_or("it has no formula")?;
    formula.expand(call.builder, &call.values, &sizes)
}

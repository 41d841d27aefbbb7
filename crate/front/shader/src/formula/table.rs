//! SPIR-V's arithmetic, and that of GLSL.std.450 and OpenCL.std, as NIR opcodes.
//!
//! `A` to `D` are the instruction's operands, and `T` is the last of a formula's steps.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2, PI};

use phiscope_core::opcode::Family::*;
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

use super::Term::{self, Apply, Argument, Binary, Float, Integer, LastStep, Swizzled, Unary};
use super::{Formula, angles, exponentials, integers, rounding};
use crate::operation::Operation::{self, Core, Glsl, OpenCl};

const A: Term = Argument(0);
const B: Term = Argument(1);
const C: Term = Argument(2);
const D: Term = Argument(3);
const T: Term = LastStep;

const YZX: [u8; 4] = [1, 2, 0, 3];
const ZXY: [u8; 4] = [2, 0, 1, 3];

pub fn formula_of(operation: Operation) -> Option<Formula> {
    let topics = [
        integers,
        bits_and_booleans,
        comparisons,
        conversions,
        floats,
        elementary_functions,
        angles,
        exponentials,
        geometry,
    ];
    topics.iter().find_map(|topic| topic(operation))
}

fn gives(results: &'static [Term]) -> Formula {
    Formula { steps: &[], results }
}

fn integers(operation: Operation) -> Option<Formula> {
    Some(match operation {
        Core(Op::SNegate) => gives(&[Apply(Ineg, &[A])]),
        Core(Op::IAdd) => gives(&[Apply(Iadd, &[A, B])]),
        Core(Op::ISub) => gives(&[Apply(Isub, &[A, B])]),
        Core(Op::IMul) | OpenCl(Cl::s_mul24 | Cl::u_mul24) => gives(&[Apply(Imul, &[A, B])]),
        OpenCl(Cl::s_mad24 | Cl::u_mad24) => gives(&[Apply(Iadd, &[Apply(Imul, &[A, B]), C])]),
        Core(Op::UDiv) => gives(&[Apply(Udiv, &[A, B])]),
        Core(Op::SDiv) => gives(&[Apply(Idiv, &[A, B])]),
        Core(Op::UMod) => gives(&[Apply(Umod, &[A, B])]),
        Core(Op::SRem) => gives(&[Apply(Irem, &[A, B])]),
        Core(Op::SMod) => gives(&[Apply(Imod, &[A, B])]),
        Core(Op::IAddCarry) => gives(&[Apply(Iadd, &[A, B]), Apply(UaddCarry, &[A, B])]),
        Core(Op::ISubBorrow) => gives(&[Apply(Isub, &[A, B]), Apply(UsubBorrow, &[A, B])]),
        Core(Op::UMulExtended) => gives(&[Apply(Imul, &[A, B]), Apply(UmulHigh, &[A, B])]),
        Core(Op::SMulExtended) => gives(&[Apply(Imul, &[A, B]), Apply(ImulHigh, &[A, B])]),
        OpenCl(Cl::s_mul_hi) => gives(&[Apply(ImulHigh, &[A, B])]),
        OpenCl(Cl::u_mul_hi) => gives(&[Apply(UmulHigh, &[A, B])]),
        OpenCl(Cl::s_mad_hi) => gives(&[Apply(Iadd, &[Apply(ImulHigh, &[A, B]), C])]),
        OpenCl(Cl::u_mad_hi) => gives(&[Apply(Iadd, &[Apply(UmulHigh, &[A, B]), C])]),
        Glsl(Gl::SAbs) | OpenCl(Cl::s_abs) => gives(&[Apply(Iabs, &[A])]),
        OpenCl(Cl::u_abs) => gives(&[A]),
        Glsl(Gl::SSign) => gives(&[Apply(Isign, &[A])]),
        Glsl(Gl::SMin) | OpenCl(Cl::s_min) => gives(&[Apply(Imin, &[A, B])]),
        Glsl(Gl::UMin) | OpenCl(Cl::u_min) => gives(&[Apply(Umin, &[A, B])]),
        Glsl(Gl::SMax) | OpenCl(Cl::s_max) => gives(&[Apply(Imax, &[A, B])]),
        Glsl(Gl::UMax) | OpenCl(Cl::u_max) => gives(&[Apply(Umax, &[A, B])]),
        Glsl(Gl::SClamp) | OpenCl(Cl::s_clamp) => gives(&[Apply(Imin, &[Apply(Imax, &[A, B]), C])]),
        Glsl(Gl::UClamp) | OpenCl(Cl::u_clamp) => gives(&[Apply(Umin, &[Apply(Umax, &[A, B]), C])]),
        OpenCl(Cl::s_add_sat) => gives(&[Apply(IaddSat, &[A, B])]),
        OpenCl(Cl::u_add_sat) => gives(&[Apply(UaddSat, &[A, B])]),
        OpenCl(Cl::s_sub_sat) => gives(&[Apply(IsubSat, &[A, B])]),
        OpenCl(Cl::u_sub_sat) => gives(&[Apply(UsubSat, &[A, B])]),
        OpenCl(Cl::s_hadd) => gives(&[Apply(Ihadd, &[A, B])]),
        OpenCl(Cl::u_hadd) => gives(&[Apply(Uhadd, &[A, B])]),
        OpenCl(Cl::s_rhadd) => gives(&[Apply(Irhadd, &[A, B])]),
        OpenCl(Cl::u_rhadd) => gives(&[Apply(Urhadd, &[A, B])]),
        OpenCl(Cl::s_abs_diff) => gives(&[Apply(UabsIsub, &[A, B])]),
        OpenCl(Cl::u_abs_diff) => gives(&[Apply(UabsUsub, &[A, B])]),
        _ => return None,
    })
}

fn bits_and_booleans(operation: Operation) -> Option<Formula> {
    Some(match operation {
        Core(Op::ShiftRightLogical) => gives(&[Apply(Ushr, &[A, B])]),
        Core(Op::ShiftRightArithmetic) => gives(&[Apply(Ishr, &[A, B])]),
        Core(Op::ShiftLeftLogical) => gives(&[Apply(Ishl, &[A, B])]),
        OpenCl(Cl::rotate) => gives(&[Apply(Urol, &[A, B])]),
        Core(Op::BitwiseOr | Op::LogicalOr) => gives(&[Apply(Ior, &[A, B])]),
        Core(Op::BitwiseXor) => gives(&[Apply(Ixor, &[A, B])]),
        Core(Op::BitwiseAnd | Op::LogicalAnd) => gives(&[Apply(Iand, &[A, B])]),
        Core(Op::Not | Op::LogicalNot) => gives(&[Apply(Inot, &[A])]),
        Core(Op::BitFieldInsert) => gives(&[Apply(BitfieldInsert, &[A, B, C, D])]),
        Core(Op::BitFieldSExtract) => gives(&[Apply(IbitfieldExtract, &[A, B, C])]),
        Core(Op::BitFieldUExtract) => gives(&[Apply(UbitfieldExtract, &[A, B, C])]),
        Core(Op::BitReverse) => gives(&[Apply(BitfieldReverse, &[A])]),
        Core(Op::BitCount) | OpenCl(Cl::popcount) => gives(&[Apply(BitCount, &[A])]),
        Glsl(Gl::FindILsb) => gives(&[Apply(FindLsb, &[A])]),
        Glsl(Gl::FindSMsb) => gives(&[Apply(IfindMsb, &[A])]),
        Glsl(Gl::FindUMsb) => gives(&[Apply(UfindMsb, &[A])]),
        OpenCl(Cl::bitselect) => gives(&[Apply(BitfieldSelect, &[C, B, A])]),
        OpenCl(Cl::select) => gives(&[Apply(Bcsel, &[Unary(integers::selects, 2), B, A])]),
        OpenCl(Cl::clz) => gives(&[Unary(integers::leading_zeros, 0)]),
        OpenCl(Cl::ctz) => gives(&[Unary(integers::trailing_zeros, 0)]),
        OpenCl(Cl::s_upsample | Cl::u_upsample) => gives(&[Binary(integers::upsample)]),
        Core(Op::Any) => gives(&[Apply(AnyInequal, &[A, Integer(0)])]),
        Core(Op::All) => gives(&[Apply(AllIequal, &[A, Integer(1)])]),
        _ => return None,
    })
}

fn comparisons(operation: Operation) -> Option<Formula> {
    Some(match operation {
        Core(Op::IEqual | Op::LogicalEqual) => gives(&[Apply(Ieq, &[A, B])]),
        Core(Op::INotEqual | Op::LogicalNotEqual) => gives(&[Apply(Ine, &[A, B])]),
        Core(Op::ULessThan) => gives(&[Apply(Ult, &[A, B])]),
        Core(Op::SLessThan) => gives(&[Apply(Ilt, &[A, B])]),
        Core(Op::UGreaterThan) => gives(&[Apply(Ult, &[B, A])]),
        Core(Op::SGreaterThan) => gives(&[Apply(Ilt, &[B, A])]),
        Core(Op::ULessThanEqual) => gives(&[Apply(Uge, &[B, A])]),
        Core(Op::SLessThanEqual) => gives(&[Apply(Ige, &[B, A])]),
        Core(Op::UGreaterThanEqual) => gives(&[Apply(Uge, &[A, B])]),
        Core(Op::SGreaterThanEqual) => gives(&[Apply(Ige, &[A, B])]),
        Core(Op::FOrdEqual) => gives(&[Apply(Feq, &[A, B])]),
        Core(Op::FOrdNotEqual | Op::LessOrGreater) => {
            gives(&[Apply(Ior, &[Apply(Flt, &[A, B]), Apply(Flt, &[B, A])])])
        }
        Core(Op::FOrdLessThan) => gives(&[Apply(Flt, &[A, B])]),
        Core(Op::FOrdGreaterThan) => gives(&[Apply(Flt, &[B, A])]),
        Core(Op::FOrdLessThanEqual) => gives(&[Apply(Fge, &[B, A])]),
        Core(Op::FOrdGreaterThanEqual) => gives(&[Apply(Fge, &[A, B])]),
        Core(Op::FUnordEqual) => {
            gives(&[Apply(Inot, &[Apply(Ior, &[Apply(Flt, &[A, B]), Apply(Flt, &[B, A])])])])
        }
        Core(Op::FUnordNotEqual) => gives(&[Apply(Fneu, &[A, B])]),
        Core(Op::FUnordLessThan) => gives(&[Apply(Inot, &[Apply(Fge, &[A, B])])]),
        Core(Op::FUnordGreaterThan) => gives(&[Apply(Inot, &[Apply(Fge, &[B, A])])]),
        Core(Op::FUnordLessThanEqual) => gives(&[Apply(Inot, &[Apply(Flt, &[B, A])])]),
        Core(Op::FUnordGreaterThanEqual) => gives(&[Apply(Inot, &[Apply(Flt, &[A, B])])]),
        Core(Op::Ordered) => gives(&[Apply(Iand, &[Apply(Feq, &[A, A]), Apply(Feq, &[B, B])])]),
        Core(Op::Unordered) => gives(&[Apply(Ior, &[Apply(Fneu, &[A, A]), Apply(Fneu, &[B, B])])]),
        Core(Op::IsNan) => gives(&[Apply(Fneu, &[A, A])]),
        Core(Op::IsInf) => gives(&[Apply(Feq, &[Apply(Fabs, &[A]), Float(f64::INFINITY)])]),
        Core(Op::IsFinite) => gives(&[Apply(Fisfinite, &[A])]),
        Core(Op::IsNormal) => gives(&[Apply(Fisnormal, &[A])]),
        Core(Op::SignBitSet) => gives(&[Apply(Ilt, &[A, Integer(0)])]),
        _ => return None,
    })
}

fn conversions(operation: Operation) -> Option<Formula> {
    Some(match operation {
        Core(Op::ConvertFToU) => gives(&[Apply(F2u, &[A])]),
        Core(Op::ConvertFToS) => gives(&[Apply(F2i, &[A])]),
        Core(Op::ConvertSToF) => gives(&[Apply(I2f, &[A])]),
        Core(Op::ConvertUToF) => gives(&[Apply(U2f, &[A])]),
        Core(Op::UConvert) => gives(&[Apply(U2u, &[A])]),
        Core(Op::SConvert) => gives(&[Apply(I2i, &[A])]),
        Core(Op::FConvert) => gives(&[Apply(F2f, &[A])]),
        Core(Op::QuantizeToF16) => gives(&[Apply(Fquantize2f16, &[A])]),
        Glsl(Gl::PackSnorm4x8) => gives(&[Apply(PackSnorm4x8, &[A])]),
        Glsl(Gl::PackUnorm4x8) => gives(&[Apply(PackUnorm4x8, &[A])]),
        Glsl(Gl::PackSnorm2x16) => gives(&[Apply(PackSnorm2x16, &[A])]),
        Glsl(Gl::PackUnorm2x16) => gives(&[Apply(PackUnorm2x16, &[A])]),
        Glsl(Gl::PackHalf2x16) => gives(&[Apply(PackHalf2x16, &[A])]),
        Glsl(Gl::PackDouble2x32) => gives(&[Apply(Pack, &[A])]),
        Glsl(Gl::UnpackSnorm4x8) => gives(&[Apply(UnpackSnorm4x8, &[A])]),
        Glsl(Gl::UnpackUnorm4x8) => gives(&[Apply(UnpackUnorm4x8, &[A])]),
        Glsl(Gl::UnpackSnorm2x16) => gives(&[Apply(UnpackSnorm2x16, &[A])]),
        Glsl(Gl::UnpackUnorm2x16) => gives(&[Apply(UnpackUnorm2x16, &[A])]),
        Glsl(Gl::UnpackHalf2x16) => gives(&[Apply(UnpackHalf2x16, &[A])]),
        Glsl(Gl::UnpackDouble2x32) => gives(&[Apply(Unpack, &[A])]),
        _ => return None,
    })
}

fn floats(operation: Operation) -> Option<Formula> {
    Some(match operation {
        Core(Op::FNegate) => gives(&[Apply(Fneg, &[A])]),
        Core(Op::FAdd) => gives(&[Apply(Fadd, &[A, B])]),
        Core(Op::FSub) => gives(&[Apply(Fsub, &[A, B])]),
        Core(Op::FMul | Op::VectorTimesScalar) => gives(&[Apply(Fmul, &[A, B])]),
        Core(Op::FDiv) | OpenCl(Cl::native_divide | Cl::half_divide) => {
            gives(&[Apply(Fdiv, &[A, B])])
        }
        OpenCl(Cl::native_recip | Cl::half_recip) => gives(&[Apply(Frcp, &[A])]),
        Core(Op::FRem) => gives(&[Apply(Frem, &[A, B])]),
        OpenCl(Cl::fmod) => gives(&[Binary(rounding::fmod)]),
        OpenCl(Cl::remainder) => gives(&[Binary(rounding::remainder)]),
        OpenCl(Cl::round) => gives(&[Unary(rounding::round, 0)]),
        OpenCl(Cl::copysign) => gives(&[Binary(rounding::copysign)]),
        OpenCl(Cl::fdim) => gives(&[Binary(rounding::fdim)]),
        OpenCl(Cl::maxmag) => gives(&[Binary(rounding::maxmag)]),
        OpenCl(Cl::minmag) => gives(&[Binary(rounding::minmag)]),
        Core(Op::FMod) => gives(&[Apply(Fmod, &[A, B])]),
        Glsl(Gl::Fma) | OpenCl(Cl::fma | Cl::mad) => gives(&[Apply(Ffma, &[A, B, C])]),
        Glsl(Gl::FAbs) | OpenCl(Cl::fabs) => gives(&[Apply(Fabs, &[A])]),
        Glsl(Gl::FSign) | OpenCl(Cl::sign) => gives(&[Apply(Fsign, &[A])]),
        Glsl(Gl::FMin | Gl::NMin) | OpenCl(Cl::fmin | Cl::fmin_common) => {
            gives(&[Apply(Fmin, &[A, B])])
        }
        Glsl(Gl::FMax | Gl::NMax) | OpenCl(Cl::fmax | Cl::fmax_common) => {
            gives(&[Apply(Fmax, &[A, B])])
        }
        Glsl(Gl::FClamp | Gl::NClamp) | OpenCl(Cl::fclamp) => {
            gives(&[Apply(Fmin, &[Apply(Fmax, &[A, B]), C])])
        }
        Glsl(Gl::FMix) | OpenCl(Cl::mix) => gives(&[Apply(Flrp, &[A, B, C])]),
        Glsl(Gl::Step) | OpenCl(Cl::step) => gives(&[Apply(Sge, &[B, A])]),
        Glsl(Gl::SmoothStep) | OpenCl(Cl::smoothstep) => Formula {
            steps: &[Apply(Fsat, &[Apply(Fdiv, &[Apply(Fsub, &[C, A]), Apply(Fsub, &[B, A])])])],
            results: &[Apply(
                Fmul,
                &[Apply(Fmul, &[T, T]), Apply(Fsub, &[Float(3.0), Apply(Fmul, &[Float(2.0), T])])],
            )],
        },
        Glsl(Gl::Round | Gl::RoundEven) | OpenCl(Cl::rint) => gives(&[Apply(FroundEven, &[A])]),
        Glsl(Gl::Trunc) | OpenCl(Cl::trunc) => gives(&[Apply(Ftrunc, &[A])]),
        Glsl(Gl::Floor) | OpenCl(Cl::floor) => gives(&[Apply(Ffloor, &[A])]),
        Glsl(Gl::Ceil) | OpenCl(Cl::ceil) => gives(&[Apply(Fceil, &[A])]),
        Glsl(Gl::Fract) => gives(&[Apply(Ffract, &[A])]),
        OpenCl(Cl::fract) => gives(&[Apply(Ffract, &[A]), Apply(Ffloor, &[A])]),
        Glsl(Gl::Modf | Gl::ModfStruct) | OpenCl(Cl::modf) => {
            Formula { steps: &[Apply(Ftrunc, &[A])], results: &[Apply(Fsub, &[A, T]), T] }
        }
        Glsl(Gl::Frexp | Gl::FrexpStruct) | OpenCl(Cl::frexp) => {
            gives(&[Apply(FrexpSig, &[A]), Apply(FrexpExp, &[A])])
        }
        Glsl(Gl::Ldexp) | OpenCl(Cl::ldexp) => gives(&[Apply(Ldexp, &[A, B])]),
        _ => return None,
    })
}

fn elementary_functions(operation: Operation) -> Option<Formula> {
    Some(match operation {
        Glsl(Gl::Sqrt) | OpenCl(Cl::sqrt | Cl::native_sqrt | Cl::half_sqrt) => {
            gives(&[Apply(Fsqrt, &[A])])
        }
        Glsl(Gl::InverseSqrt) | OpenCl(Cl::rsqrt | Cl::native_rsqrt | Cl::half_rsqrt) => {
            gives(&[Apply(Frsq, &[A])])
        }
        Glsl(Gl::Pow) | OpenCl(Cl::powr | Cl::native_powr | Cl::half_powr) => {
            gives(&[Apply(Fpow, &[A, B])])
        }
        Glsl(Gl::Exp2) | OpenCl(Cl::exp2 | Cl::native_exp2 | Cl::half_exp2) => {
            gives(&[Apply(Fexp2, &[A])])
        }
        Glsl(Gl::Log2) | OpenCl(Cl::log2 | Cl::native_log2 | Cl::half_log2) => {
            gives(&[Apply(Flog2, &[A])])
        }
        Glsl(Gl::Exp) | OpenCl(Cl::exp | Cl::native_exp | Cl::half_exp) => {
            gives(&[Apply(Fexp2, &[Apply(Fmul, &[A, Float(LOG2_E)])])])
        }
        Glsl(Gl::Log) | OpenCl(Cl::log | Cl::native_log | Cl::half_log) => {
            gives(&[Apply(Fmul, &[Apply(Flog2, &[A]), Float(LN_2)])])
        }
        Glsl(Gl::Radians) | OpenCl(Cl::radians) => gives(&[Apply(Fmul, &[A, Float(PI / 180.0)])]),
        Glsl(Gl::Degrees) | OpenCl(Cl::degrees) => gives(&[Apply(Fmul, &[A, Float(180.0 / PI)])]),
        Glsl(Gl::Sin) | OpenCl(Cl::sin | Cl::native_sin | Cl::half_sin) => {
            gives(&[Apply(Fsin, &[A])])
        }
        Glsl(Gl::Cos) | OpenCl(Cl::cos | Cl::native_cos | Cl::half_cos) => {
            gives(&[Apply(Fcos, &[A])])
        }
        OpenCl(Cl::sincos) => gives(&[Apply(Fsin, &[A]), Apply(Fcos, &[A])]),
        Glsl(Gl::Tan) | OpenCl(Cl::tan | Cl::native_tan | Cl::half_tan) => {
            gives(&[Apply(Fdiv, &[Apply(Fsin, &[A]), Apply(Fcos, &[A])])])
        }
        _ => return None,
    })
}

fn angles(operation: Operation) -> Option<Formula> {
    Some(match operation {
        Glsl(Gl::Asin) | OpenCl(Cl::asin) => gives(&[Unary(angles::asin, 0)]),
        Glsl(Gl::Acos) | OpenCl(Cl::acos) => gives(&[Unary(angles::acos, 0)]),
        Glsl(Gl::Atan) | OpenCl(Cl::atan) => gives(&[Unary(angles::atan, 0)]),
        Glsl(Gl::Atan2) | OpenCl(Cl::atan2) => gives(&[Binary(angles::atan2)]),
        OpenCl(Cl::asinpi) => gives(&[Apply(Fdiv, &[Unary(angles::asin, 0), Float(PI)])]),
        OpenCl(Cl::acospi) => gives(&[Apply(Fdiv, &[Unary(angles::acos, 0), Float(PI)])]),
        OpenCl(Cl::atanpi) => gives(&[Apply(Fdiv, &[Unary(angles::atan, 0), Float(PI)])]),
        OpenCl(Cl::atan2pi) => gives(&[Apply(Fdiv, &[Binary(angles::atan2), Float(PI)])]),
        OpenCl(Cl::sinpi) => gives(&[Unary(angles::sinpi, 0)]),
        OpenCl(Cl::cospi) => gives(&[Unary(angles::cospi, 0)]),
        OpenCl(Cl::tanpi) => {
            gives(&[Apply(Fdiv, &[Unary(angles::sinpi, 0), Unary(angles::cospi, 0)])])
        }
        _ => return None,
    })
}

fn exponentials(operation: Operation) -> Option<Formula> {
    Some(match operation {
        Glsl(Gl::Sinh) | OpenCl(Cl::sinh) => gives(&[Unary(exponentials::sinh, 0)]),
        Glsl(Gl::Cosh) | OpenCl(Cl::cosh) => gives(&[Unary(exponentials::cosh, 0)]),
        Glsl(Gl::Tanh) | OpenCl(Cl::tanh) => gives(&[Unary(exponentials::tanh, 0)]),
        Glsl(Gl::Asinh) | OpenCl(Cl::asinh) => gives(&[Unary(exponentials::asinh, 0)]),
        Glsl(Gl::Acosh) | OpenCl(Cl::acosh) => gives(&[Unary(exponentials::acosh, 0)]),
        Glsl(Gl::Atanh) | OpenCl(Cl::atanh) => gives(&[Unary(exponentials::atanh, 0)]),
        OpenCl(Cl::expm1) => gives(&[Unary(exponentials::expm1, 0)]),
        OpenCl(Cl::log1p) => gives(&[Unary(exponentials::log1p, 0)]),
        OpenCl(Cl::exp10 | Cl::native_exp10 | Cl::half_exp10) => {
            gives(&[Apply(Fpow, &[Float(10.0), A])])
        }
        OpenCl(Cl::log10 | Cl::native_log10 | Cl::half_log10) => {
            gives(&[Apply(Fmul, &[Apply(Flog2, &[A]), Float(LOG10_2)])])
        }
        OpenCl(Cl::logb) => gives(&[Unary(exponentials::logb, 0)]),
        OpenCl(Cl::ilogb) => gives(&[Unary(exponentials::ilogb, 0)]),
        OpenCl(Cl::pow) => gives(&[Binary(exponentials::pow)]),
        OpenCl(Cl::pown) => gives(&[Binary(exponentials::pown)]),
        OpenCl(Cl::rootn) => gives(&[Binary(exponentials::rootn)]),
        OpenCl(Cl::cbrt) => gives(&[Unary(exponentials::cbrt, 0)]),
        OpenCl(Cl::hypot) => gives(&[Binary(exponentials::hypot)]),
        _ => return None,
    })
}

fn geometry(operation: Operation) -> Option<Formula> {
    Some(match operation {
        Core(Op::Dot) => gives(&[Apply(Fdot, &[A, B])]),
        Glsl(Gl::Length) | OpenCl(Cl::length | Cl::fast_length) => {
            gives(&[Apply(Fsqrt, &[Apply(Fdot, &[A, A])])])
        }
        Glsl(Gl::Distance) | OpenCl(Cl::distance | Cl::fast_distance) => Formula {
            steps: &[Apply(Fsub, &[A, B])],
            results: &[Apply(Fsqrt, &[Apply(Fdot, &[T, T])])],
        },
        // OpenCL leaves a vector of zeros as it is.
        OpenCl(Cl::normalize | Cl::fast_normalize) => Formula {
            steps: &[Apply(Fsqrt, &[Apply(Fdot, &[A, A])])],
            results: &[Apply(Bcsel, &[Apply(Feq, &[T, Float(0.0)]), A, Apply(Fdiv, &[A, T])])],
        },
        Glsl(Gl::Normalize) => gives(&[Apply(Fdiv, &[A, Apply(Fsqrt, &[Apply(Fdot, &[A, A])])])]),
        Glsl(Gl::Cross) | OpenCl(Cl::cross) => gives(&[Apply(
            Fsub,
            &[
                Apply(Fmul, &[Swizzled(0, YZX), Swizzled(1, ZXY)]),
                Apply(Fmul, &[Swizzled(0, ZXY), Swizzled(1, YZX)]),
            ],
        )]),
        Glsl(Gl::FaceForward) => gives(&[Apply(
            Bcsel,
            &[Apply(Flt, &[Apply(Fdot, &[C, B]), Float(0.0)]), A, Apply(Fneg, &[A])],
        )]),
        Glsl(Gl::Reflect) => gives(&[Apply(
            Fsub,
            &[A, Apply(Fmul, &[Apply(Fmul, &[Float(2.0), Apply(Fdot, &[B, A])]), B])],
        )]),
        Glsl(Gl::Refract) => {
            const COSINE: Term = Apply(Fdot, &[B, A]);
            const SINE_SQUARED: Term = Apply(Fsub, &[Float(1.0), Apply(Fmul, &[T, T])]);
            const K: Term =
                Apply(Fsub, &[Float(1.0), Apply(Fmul, &[Apply(Fmul, &[C, C]), SINE_SQUARED])]);
            const ALONG_NORMAL: Term =
                Apply(Fadd, &[Apply(Fmul, &[C, COSINE]), Apply(Fsqrt, &[T])]);
            const RAY: Term = Apply(Fsub, &[Apply(Fmul, &[C, A]), Apply(Fmul, &[ALONG_NORMAL, B])]);
            Formula {
                steps: &[COSINE, K],
                results: &[Apply(Bcsel, &[Apply(Flt, &[T, Float(0.0)]), Float(0.0), RAY])],
            }
        }
        _ => return None,
    })
}

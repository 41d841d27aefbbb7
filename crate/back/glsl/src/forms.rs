//! How each opcode is written, and which types it takes and gives there.

use phiscope_core::ir::Scalar;
use phiscope_core::opcode::{Family, Opcode};

#[derive(Clone, Copy)]
pub enum Form {
    Prefix(&'static str),
    Infix(&'static str),
    Shift(&'static str),
    Comparison(&'static str),
    Call(&'static str),
    /// A built-in that means the same for scalars only.
    ScalarCall(&'static str),
    /// Of the result's type.
    Constructor,
    /// No built-in means just the same, so it gets a function with this body. That takes the
    /// scalars `a` to `d`, and `$T` is the type of `a`.
    Helper(&'static str),
}

/// Which sizes the form holds for.
#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    All,
    NoDoubles,
    Words,
}

/// `None` for those that `body::special` writes, or that have no form.
pub fn form_of(family: Family) -> Option<(Form, Sizes)> {
    let for_all = any_size(family).map(|form| (form, Sizes::All));
    for_all
        .or_else(|| Some((Form::Call(transcendental(family)?), Sizes::NoDoubles)))
        .or_else(|| Some((words_only(family)?, Sizes::Words)))
}

fn any_size(family: Family) -> Option<Form> {
    use Family::*;
    use Form::*;
    Some(match family {
        Ineg | Fneg => Prefix("-"),
        Inot => Prefix("~"),
        Iadd | Fadd => Infix("+"),
        Isub | Fsub => Infix("-"),
        Imul | Amul | Imul24Relaxed | Umul24Relaxed | Fmul => Infix("*"),
        Idiv | Udiv | Fdiv => Infix("/"),
        Umod => Infix("%"),
        Iand => Infix("&"),
        Ior => Infix("|"),
        Ixor => Infix("^"),
        Ishl => Shift("<<"),
        Ishr | Ushr => Shift(">>"),
        Ieq | Feq => Comparison("=="),
        Ine | Fneu => Comparison("!="),
        Ilt | Ult | Flt => Comparison("<"),
        Ige | Uge | Fge => Comparison(">="),
        I2i | U2u | B2i | B2b | I2b | F2f | F2i | F2u | F2b | B2f | I2f | U2f => Constructor,
        I2imp | F2fmp | F2imp | F2ump | I2fmp | U2fmp => Constructor,
        Iabs | Fabs => Call("abs"),
        Isign | Fsign => Call("sign"),
        Imin | Umin | Fmin => Call("min"),
        Imax | Umax | Fmax => Call("max"),
        Ffma | FfmaWeak => Call("fma"),
        Flrp => Call("mix"),
        Fmod => Call("mod"),
        Ffloor => Call("floor"),
        Fceil => Call("ceil"),
        Ftrunc => Call("trunc"),
        FroundEven => Call("roundEven"),
        Ffract => Call("fract"),
        Fsqrt => Call("sqrt"),
        Frsq => Call("inversesqrt"),
        Ldexp => Call("ldexp"),
        Fdot => Call("dot"),

        // GLSL's `%` is undefined for a negative operand.
        Irem => Helper("return a - a / b * b;"),
        Imod => Helper("$T r = a - a / b * b;\nreturn r != 0 && (r < 0) != (b < 0) ? r + b : r;"),
        Frem => Helper("return a - b * trunc(a / b);"),
        Fmad => Helper("precise $T unfused = a * b + c;\nreturn unfused;"),
        Imad => Helper("return a * b + c;"),
        ImulWide => Helper("return int64_t(a) * int64_t(b);"),
        UmulWide => Helper("return uint64_t(a) * uint64_t(b);"),
        Iadd3 => Helper("return a + b + c;"),
        BitfieldSelect => Helper("return (a & b) | (~a & c);"),
        UaddCarry => Helper("return $T(a + b < a);"),
        UsubBorrow => Helper("return $T(a < b);"),
        UaddSat => Helper("return a + min(b, ~a);"),
        UsubSat => Helper("return a - min(a, b);"),
        Ihadd | Uhadd => Helper("return (a & b) + ((a ^ b) >> 1);"),
        Irhadd | Urhadd => Helper("return (a | b) - ((a ^ b) >> 1);"),
        UabsIsub | UabsUsub => Helper("return max(a, b) - min(a, b);"),
        Imin3 | Umin3 | Fmin3 => Helper("return min(min(a, b), c);"),
        Imax3 | Umax3 | Fmax3 => Helper("return max(max(a, b), c);"),
        Imed3 | Umed3 | Fmed3 => Helper("return max(min(a, b), min(max(a, b), c));"),
        FrexpSig => Helper("int exponent;\nreturn frexp(a, exponent);"),
        FrexpExp => Helper("int exponent;\nfrexp(a, exponent);\nreturn exponent;"),
        Seq => Helper("return $T(a == b);"),
        Sne => Helper("return $T(a != b);"),
        Slt => Helper("return $T(a < b);"),
        Sge => Helper("return $T(a >= b);"),
        Fisfinite => Helper("return !isnan(a) && !isinf(a);"),
        Ford => Helper("return !isnan(a) && !isnan(b);"),
        Funord => Helper("return isnan(a) || isnan(b);"),
        Fneo => Helper("return a < b || b < a;"),
        Fequ => Helper("return !(a < b || b < a);"),
        Fltu => Helper("return !(a >= b);"),
        Fgeu => Helper("return !(a < b);"),
        _ => return None,
    })
}

fn transcendental(family: Family) -> Option<&'static str> {
    Some(match family {
        Family::Fexp2 => "exp2",
        Family::Flog2 => "log2",
        Family::Fpow => "pow",
        Family::Fsin => "sin",
        Family::Fcos => "cos",
        _ => return None,
    })
}

fn words_only(family: Family) -> Option<Form> {
    use Family::*;
    use Form::*;
    Some(match family {
        BitCount => Call("bitCount"),
        BitfieldReverse => Call("bitfieldReverse"),
        FindLsb => Call("findLSB"),
        UfindMsb | IfindMsb => Call("findMSB"),
        PackHalf2x16 => Call("packHalf2x16"),
        PackUnorm2x16 => Call("packUnorm2x16"),
        PackSnorm2x16 => Call("packSnorm2x16"),
        PackUnorm4x8 => Call("packUnorm4x8"),
        PackSnorm4x8 => Call("packSnorm4x8"),
        UnpackHalf2x16 => Call("unpackHalf2x16"),
        UnpackUnorm2x16 => Call("unpackUnorm2x16"),
        UnpackSnorm2x16 => Call("unpackSnorm2x16"),
        UnpackUnorm4x8 => Call("unpackUnorm4x8"),
        UnpackSnorm4x8 => Call("unpackSnorm4x8"),

        // The built-ins take one offset for a whole vector.
        UbitfieldExtract | IbitfieldExtract => ScalarCall("bitfieldExtract"),
        BitfieldInsert => ScalarCall("bitfieldInsert"),
        Ubfe | Ibfe => Helper(
            "int offset = int(b & 31u);\n\
             return bitfieldExtract(a, offset, min(int(c & 31u), 32 - offset));",
        ),
        Bfm => Helper("return ((1u << (a & 31)) - 1u) << (b & 31);"),
        Bfi => Helper("return (c & ~a) | ((b << (findLSB(a) & 31)) & a);"),
        ExtractU8 | ExtractI8 => Helper(
            "int at = (int(b) & 7) * 8;\nreturn at < 32 ? bitfieldExtract(a, at, 8) : $T(0);",
        ),
        ExtractU16 | ExtractI16 => Helper(
            "int at = (int(b) & 3) * 16;\nreturn at < 32 ? bitfieldExtract(a, at, 16) : $T(0);",
        ),
        InsertU8 => Helper("uint at = (b & 7u) * 8u;\nreturn at < 32u ? (a & 0xffu) << at : 0u;"),
        InsertU16 => {
            Helper("uint at = (b & 3u) * 16u;\nreturn at < 32u ? (a & 0xffffu) << at : 0u;")
        }
        Urol => Helper("return (a << (b & 31u)) | (a >> (-b & 31u));"),
        Uror => Helper("return (a >> (b & 31u)) | (a << (-b & 31u));"),
        Uclz => Helper("return uint(31 - findMSB(a));"),
        UfindMsbRev | IfindMsbRev => {
            Helper("int bit = findMSB(a);\nreturn bit < 0 ? -1 : 31 - bit;")
        }
        Bitz => Helper("return ((a >> (b & 31u)) & 1u) == 0u;"),
        Bitnz => Helper("return ((a >> (b & 31u)) & 1u) != 0u;"),
        ImulHigh => Helper("int high, low;\nimulExtended(a, b, high, low);\nreturn high;"),
        UmulHigh => Helper("uint high, low;\numulExtended(a, b, high, low);\nreturn high;"),
        Imul24 => Helper("return bitfieldExtract(a, 0, 24) * bitfieldExtract(b, 0, 24);"),
        Umul24 => Helper("return (a & 0xffffff) * (b & 0xffffff);"),
        Umad24 => Helper("return (a & 0xffffffu) * (b & 0xffffffu) + c;"),
        IaddSat => Helper("return a + clamp(b, 0x80000000 - min(a, 0), 0x7fffffff - max(a, 0));"),
        IsubSat => Helper("return a - clamp(b, max(a, -1) - 0x7fffffff, min(a, -1) - 0x80000000);"),
        IcselEqz => Helper("return a == 0 ? b : c;"),
        I32cselGt => Helper("return a > 0 ? b : c;"),
        I32cselGe => Helper("return a >= 0 ? b : c;"),
        Fcsel => Helper("return a != 0.0 ? b : c;"),
        FcselGt => Helper("return a > 0.0 ? b : c;"),
        FcselGe => Helper("return a >= 0.0 ? b : c;"),
        Fmulz => Helper("return a == 0.0 || b == 0.0 ? 0.0 : a * b;"),
        Ffmaz => Helper("return a == 0.0 || b == 0.0 ? 0.0 + c : fma(a, b, c);"),
        Fquantize2f16 => Helper(
            "if (abs(a) < 6.1035156e-5) return uintBitsToFloat(floatBitsToUint(a) & 0x80000000u);\n\
             return unpackHalf2x16(packHalf2x16(vec2(a, 0.0))).x;",
        ),
        PackHalf2x16Split => Helper("return packHalf2x16(vec2(a, b));"),
        UnpackHalf2x16SplitX => Helper("return unpackHalf2x16(a).x;"),
        UnpackHalf2x16SplitY => Helper("return unpackHalf2x16(a).y;"),
        _ => return None,
    })
}

/// For an instruction that promises what a NaN gives, where GLSL's built-in does not.
pub fn form_that_keeps_nan(family: Family) -> Option<Form> {
    Some(Form::Helper(match family {
        Family::Fmin => "return isnan(a) ? b : isnan(b) ? a : min(a, b);",
        Family::Fmax => "return isnan(a) ? b : isnan(b) ? a : max(a, b);",
        Family::Fsat => "return a > $T(0) ? min(a, $T(1)) : $T(0);",
        Family::Fsign => "return isnan(a) ? $T(0) : sign(a);",
        _ => return None,
    }))
}

/// What an operand or a result has to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Typing {
    Fixed(Scalar),
    /// Signed or not, and the same as the instruction's others of this kind.
    Integer,
    /// Anything, and the same as the instruction's others of this kind.
    Bits,
    /// An integer, whatever the others are.
    Count,
}

pub fn result_typing(opcode: Opcode) -> Typing {
    match (opcode.family(), opcode.result().scalar) {
        _ if opcode.only_moves_bits() => Typing::Bits,
        (Family::BitCount | Family::FindLsb, _) => Typing::Fixed(Scalar::Int),
        (family, Scalar::Int | Scalar::Uint) if ignores_sign(family) => Typing::Integer,
        (_, scalar) => Typing::Fixed(scalar),
    }
}

pub fn operand_typing(opcode: Opcode, position: usize) -> Typing {
    match (opcode.family(), position) {
        (Family::Bcsel, 0) => Typing::Fixed(Scalar::Bool),
        _ if opcode.only_moves_bits() => Typing::Bits,
        (Family::Ishl | Family::Ishr | Family::Ushr, 1) => Typing::Count,
        (family, 0 | 1) if ignores_sign(family) => Typing::Integer,
        _ => Typing::Fixed(opcode.inputs()[position].scalar),
    }
}

#[rustfmt::skip]
fn ignores_sign(family: Family) -> bool {
    use Family::*;
    matches!(
        family,
        Iadd | Isub | Ineg | Imul | Amul | Iand | Ior | Ixor | Inot | Ishl | Ieq | Ine | I2b
            | BitCount | FindLsb | BitfieldReverse | BitfieldInsert
            | AllIequal | AnyInequal
    )
}

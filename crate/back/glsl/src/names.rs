//! The user's names, changed no more than GLSL needs.

use phiscope_core::ir::{Type, without_number};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::interface::Picture;

/// Starts the name of each function that stands in for an opcode.
pub const HELPER_PREFIX: &str = "nir_";

/// But for the names of types.
const KEYWORDS: &str = "active asm atomic_uint attribute break buffer case cast centroid class \
    coherent common const continue default demote devicecoherent discard do else enum extern \
    external false filter fixed flat for fvec2 fvec3 fvec4 goto half highp hvec2 hvec3 hvec4 if \
    in inline inout input interface invariant layout long lowp main mediump namespace noinline \
    nonprivate noperspective out output partition patch precise precision public \
    queuefamilycoherent readonly resource restrict return sample sampler3DRect shadercallcoherent \
    shared short sizeof smooth static struct subroutine superp switch template this true typedef \
    uniform union unsigned using varying void volatile while workgroupcoherent writeonly VULKAN \
    subpassInput subpassInputMS samplerExternalOES float32_t float64_t int32_t uint32_t";

/// Those that the text may call. A variable of the same name would hide one.
const CALLED: &str = "abs all any atomicAdd atomicAnd atomicCompSwap atomicExchange atomicMax \
    atomicMin atomicOr atomicXor barrier bitCount bitfieldExtract bitfieldInsert bitfieldReverse \
    ceil clamp cos dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine dot doubleBitsToInt64 \
    doubleBitsToUint64 equal exp2 findLSB findMSB float16BitsToInt16 float16BitsToUint16 \
    floatBitsToInt floatBitsToUint floor fma fract frexp greaterThan greaterThanEqual \
    groupMemoryBarrier helperInvocationEXT imageAtomicAdd imageAtomicAnd imageAtomicCompSwap \
    imageAtomicExchange imageAtomicMax imageAtomicMin imageAtomicOr imageAtomicXor imageLoad \
    imageSamples imageSize imageStore imulExtended int16BitsToFloat16 int64BitsToDouble \
    intBitsToFloat interpolateAtCentroid interpolateAtOffset interpolateAtSample inversesqrt \
    isinf isnan ldexp lessThan lessThanEqual log2 max memoryBarrier memoryBarrierBuffer \
    memoryBarrierImage memoryBarrierShared min mix mod not notEqual pack32 pack64 packHalf2x16 \
    packSnorm2x16 packSnorm4x8 packUnorm2x16 packUnorm4x8 pow roundEven sign sin sqrt texelFetch \
    texelFetchOffset texture textureGather textureGatherOffset textureGatherOffsets textureGrad \
    textureGradOffset textureLod textureLodOffset textureOffset textureProj textureProjGrad \
    textureProjGradOffset textureProjLod textureProjLodOffset textureProjOffset \
    textureQueryLevels textureQueryLod textureSamples textureSize trunc uint16BitsToFloat16 \
    uint64BitsToDouble uintBitsToFloat umulExtended unpack16 unpack32 unpack8 unpackHalf2x16 \
    unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8";

/// The other built-in functions. A variable may have such a name, but a function may not.
const UNCALLED: &str = "acos acosh asin asinh atan atanh cosh cross degrees determinant distance \
    exp faceforward fwidth inverse length log matrixCompMult modf noise1 noise2 noise3 noise4 \
    normalize outerProduct radians reflect refract round sinh smoothstep step tan tanh transpose \
    uaddCarry usubBorrow";

/// Those of one scope, and of the scopes around it.
#[derive(Clone)]
pub struct Names {
    taken: FxHashSet<String>,
    /// The last number that was tried after each name.
    numbers: FxHashMap<String, u32>,
}

impl Default for Names {
    fn default() -> Self {
        let reserved = KEYWORDS.split(' ').chain(CALLED.split(' '));
        Self { taken: reserved.map(String::from).collect(), numbers: FxHashMap::default() }
    }
}

impl Names {
    /// The first of `x`, `x_2`, `x_3` that is free. `fallback` is for what has no name.
    pub fn take(&mut self, wanted: &str, fallback: &str) -> String {
        let stem = identifier(without_number(wanted), fallback);
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{}_{number}", stem.trim_end_matches('_'));
        }
        name
    }

    pub fn take_for_function(&mut self, wanted: &str) -> String {
        let stem = without_number(wanted);
        if UNCALLED.split(' ').any(|built_in| built_in == stem) {
            self.taken.insert(stem.into());
        }
        self.take(wanted, "function")
    }

    /// The first of `t1`, `t2`, `t3` that is free.
    pub fn take_temporary(&mut self) -> String {
        loop {
            let number = self.numbers.entry(String::new()).or_insert(0);
            *number += 1;
            let name = format!("t{number}");
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// A member hides nothing, so only a keyword has to change.
pub fn member_name(wanted: &str) -> String {
    let name = identifier(wanted, "member");
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { name + "_" } else { name }
}

fn identifier(wanted: &str, fallback: &str) -> String {
    let mut name = String::new();
    for character in wanted.chars() {
        if character.is_ascii_alphanumeric() {
            name.push(character);
        } else if !name.ends_with('_') {
            // Two underscores in a row are reserved.
            name.push('_');
        }
    }
    if name.is_empty() || name == "_" {
        return fallback.into();
    }
    if name.starts_with(|first: char| first.is_ascii_digit()) || has_reserved_form(&name) {
        name.insert(0, '_');
    }
    name
}

fn has_reserved_form(name: &str) -> bool {
    let is_type = !matches!(Type::parse(name), Type::Named(_) | Type::Unknown);
    let is_handle = Picture::named(name).is_some() || Picture::is_sampler(name);
    let prefixes = ["gl_", "GL_", "subgroup", HELPER_PREFIX];
    is_type || is_handle || prefixes.iter().any(|prefix| name.starts_with(prefix))
}

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Given { ivec4 i, j; uvec4 u, v; vec4 f; };
layout(binding = 1) writeonly buffer Results { uvec4 results[]; };

int count = 0;
#define KEEP(x) results[count++] = uvec4(x)

void main() {
    // The high bits tell signed from unsigned.
    ivec4 n = i * 0x3779b9b1;
    uvec4 w = u * 0x9e3779b1u;
    KEEP(abs(n)); KEEP(sign(n)); KEEP(min(n, j)); KEEP(min(w, v)); KEEP(max(n, j.x)); KEEP(max(w, 7));
    KEEP(clamp(n, -9, 9)); KEEP(clamp(w, v, v + 9u)); KEEP(mix(n, j, lessThan(w, v)));
    KEEP(lessThan(n, j)); KEEP(lessThanEqual(n, j)); KEEP(greaterThan(n, j)); KEEP(greaterThanEqual(n, j));
    KEEP(lessThanEqual(w, v)); KEEP(greaterThan(w, v)); KEEP(greaterThanEqual(w, v));
    KEEP(equal(i, j)); KEEP(notEqual(u, v));

    uvec4 high, low;
    ivec4 signed_high, signed_low;
    KEEP(uaddCarry(w, w.yzwx, high)); KEEP(high); KEEP(usubBorrow(w, v, high)); KEEP(high);
    umulExtended(w, v, high, low);
    imulExtended(n, j, signed_high, signed_low);
    KEEP(high); KEEP(low); KEEP(signed_high); KEEP(signed_low);
    KEEP(bitfieldExtract(n, 3, 7)); KEEP(bitfieldExtract(w, 3, 7)); KEEP(bitfieldInsert(w, v, 5, 9));
    KEEP(bitfieldReverse(w)); KEEP(bitCount(n)); KEEP(findLSB(w)); KEEP(findMSB(n)); KEEP(findMSB(w));

    KEEP(floatBitsToInt(f)); KEEP(floatBitsToUint(uintBitsToFloat(v) + intBitsToFloat(j)));
    KEEP(packUnorm2x16(f.xy)); KEEP(packSnorm2x16(f.xy)); KEEP(packHalf2x16(f.xy));
    KEEP(packUnorm4x8(f)); KEEP(packSnorm4x8(f));
    KEEP(floatBitsToUint(vec4(unpackUnorm2x16(w.x), unpackSnorm2x16(w.x))));
    KEEP(floatBitsToUint(unpackUnorm4x8(w.x))); KEEP(floatBitsToUint(unpackSnorm4x8(w.x)));
    KEEP(floatBitsToUint(unpackHalf2x16(v.x)).xyxy); KEEP(unpackDouble2x32(-packDouble2x32(v.xy)).xyxy);

    KEEP(unpackUint2x32(max(packUint2x32(w.xy), packUint2x32(w.zw))).xyxy);
    KEEP(unpack8(w.x)); KEEP(pack32(u16vec2(w.xy))); KEEP(min(i16vec4(n), i16vec4(j)));
    KEEP(packFloat2x16(floor(f16vec2(f.xy)))); KEEP(doubleBitsToUint64(double(f.x)) >> 32);
}

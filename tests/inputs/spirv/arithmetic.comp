#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer In { int a[]; };
layout(std430, binding = 1) buffer Out { int o[]; };

// Each lane folds its results into one word for each group. Floats are rounded first, since
// drivers need not agree on their last bits.
int hash;
void put(int x) { hash = hash * 31 + x; }
void put(uint x) { put(int(x)); }
void put(bool x) { put(int(x)); }
void put(float x) { put(int(floor(x * 8.0 + 0.37))); }
void put(vec3 v) { put(v.x); put(v.y); put(v.z); }
void flush(uint group) { o[8 * group + gl_LocalInvocationIndex] = hash; hash = 0; }

void main() {
    hash = 0;
    int i = a[gl_GlobalInvocationID.x] - 4;
    uint u = uint(i), carry, high, low;
    put(i / 3); put(u / 3u); put(abs(i) % 3); put(u % 7u); put(i >> 1); put(u >> 1); put(~i ^ (i << 3));
    put(sign(i)); put(clamp(i, -2, 5)); put(clamp(u, 2u, 5u)); put(min(i, 1)); put(max(u, 2u));
    put(uaddCarry(u, 3u, carry)); put(carry); put(usubBorrow(u, 3u, carry)); put(carry);
    umulExtended(u, 77777u, high, low); put(high); put(low);
    flush(0);
    put(bitCount(i)); put(findLSB(i)); put(findMSB(i)); put(findMSB(u)); put(bitfieldReverse(u));
    put(bitfieldExtract(i, 1, 3)); put(bitfieldExtract(uvec2(u, 9), 1, 3).x); put(bitfieldInsert(i, 5, 4, 3));
    put(i <= 1); put(u > 1u); put(any(lessThan(ivec3(i, 4, 9), ivec3(2)))); put(all(not(equal(ivec2(i), ivec2(1, 3)))));
    flush(1);
    float f = float(i) * 0.75, whole;
    int exponent;
    put(floor(f)); put(ceil(f)); put(trunc(f)); put(roundEven(f)); put(fract(f)); put(mod(f, 2.0));
    put(modf(f, whole)); put(whole); put(frexp(f + 0.1, exponent)); put(exponent); put(ldexp(f, 2));
    put(mix(f, 3.0, 0.25)); put(step(0.0, f)); put(smoothstep(-2.0, 4.0, f)); put(fma(f, f, 1.0));
    put(isnan(f)); put(isinf(f * 3e38)); put(f != 0.75); put(floatBitsToInt(f));
    flush(2);
    put(exp(f * 0.25)); put(log(abs(f) + 1.0)); put(pow(abs(f) + 1.0, 1.5)); put(inversesqrt(abs(f) + 1.0));
    put(sin(f)); put(cos(f)); put(tan(f * 0.1)); put(sinh(f * 0.2)); put(cosh(f * 0.2)); put(tanh(f));
    put(radians(f * 90.0)); put(degrees(f * 0.01));
    put(packUnorm4x8(vec4(f * 0.11))); put(packHalf2x16(vec2(f, 1.0))); put(unpackSnorm2x16(u * 999u).x);
    flush(3);
    vec3 v = vec3(f, 1.0, -2.0), n = vec3(0.0, 0.6, 0.8);
    put(length(v)); put(distance(v, n)); put(length(f)); put(normalize(v)); put(cross(v, n));
    put(reflect(v, n)); put(refract(normalize(v), n, 1.3)); put(faceforward(v, v.yxz, n));
    put(mix(v, n, bvec3(i > 0, true, false)));
    flush(4);
}

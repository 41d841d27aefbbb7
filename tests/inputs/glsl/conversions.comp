#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int i; uint u; float f; double d; uint results[]; };
layout(constant_id = 1) const int SCALE = 3;
layout(constant_id = 2) const uint LENGTH = 2u;
const int TWICE = SCALE * 2;
const uint LONGER = LENGTH + 1u;

uint which(float x) { return 1u; }
uint which(double x) { return 2u; }
uint which(uint x, float y) { return 3u; }
uint which(float x, float y) { return 4u; }
uint which(bvec2 x) { return 5u; }

void main() {
    results[0] = which(f) + 10u * which(d) + 100u * which(u, f) + 1000u * which(f, 2.0) + 10000u * which(bvec2(i, f));
    results[1] = i + u;
    results[2] = uint(i < u) + 2 * uint(i < f) + 4 * uint(u == d) + 8 * uint(ivec2(i) != vec2(f, i));
    results[3] = (i >> (u & 31u)) ^ (u >> 3) ^ (uvec2(u, i) << ivec2(1, 2)).y;
    results[4] = 0xFFFFFFFF + 017 + 4294967295u / 7u + ~u + -i / 3 + (i & 255) % 7;
    results[5] = floatBitsToUint(i > 0 ? i : f) + floatBitsToUint(1e-2 + .5f + 2. + float(1.5lf));
    uint64_t wide = uint64_t(u) * 0x100000001ul + i;
    results[6] = uint(wide >> 20) + int16_t(i) + uint8_t(u) + int(int8_t(i) * 3s);
    results[7] = max(i, u) + uint(bool(f)) + uint(min(u, 3) * 1.5);
    uint sized[LONGER];
    sized[0] = u;
    results[8] = sized[0] + sized.length() * LENGTH + i * TWICE + SCALE;
}

#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 8) in;
struct Pair { int low; vec2 high[2]; };
layout(std430, binding = 0) buffer In { layout(row_major) mat2x3 rows; Pair pair; int a[]; };
layout(std430, binding = 1) buffer Out { int o[40]; layout(row_major) mat2 transposed[8]; };
layout(constant_id = 0) const int COUNT = 3;
const int PRIMES[4] = int[](2, 3, 5, 7);

Pair swapped(Pair p, inout int calls) {
    calls++;
    return Pair(p.low + calls, vec2[](p.high[1].yx, p.high[0]));
}

void main() {
    uint id = gl_LocalInvocationIndex;
    int x = a[id + 10], calls = 0;
    Pair p = swapped(swapped(Pair(x, vec2[](vec2(1, 2), vec2(x, 4))), calls), calls);
    Pair q = pair;
    o[id] = p.low + int(p.high[id & 1].x * 10.0) + 100 * floatBitsToInt(q.high[1].y);

    mat2x3 m = mat2x3(1, x, 3, 4, 5, id);
    vec3 column = m * vec2(2, x);
    mat2 square = transpose(m) * m * 2.0 + outerProduct(column * m, vec2(1, 3));
    transposed[id] = square;
    o[8 + id] = floatBitsToInt(rows[id & 1][id % 3]) + 100 * floatBitsToInt(rows[1].y);

    int table[COUNT * 2 + 1];
    for (int i = 0; i < 7; i++) table[i] = i + 1;
    ivec4 v = ivec4(x, table[id % 7], PRIMES[id & 3], table.length());
    v[id & 3] += (v * 2)[(id + 1) & 3];
    v.wx = v.xw;
    o[16 + id] = v.x + 10 * v.y + 100 * v.z + 1000 * v.w;

    int64_t wide = int64_t(x) * 0x123456789L;
    ivec2 halves = unpackInt2x32(wide);
    o[24 + id] = halves.x ^ halves.y ^ int(packInt2x32(halves.yx) >> 7) ^ int(double(x) / 0.3lf);

    switch (x) {
    case 0: case 3: calls += 10;
    case 5: calls += 100; break;
    default: calls = -calls;
    case 13: calls *= 2;
    }
    o[32 + id] = calls;
}

#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;

struct Inner { float x; vec2 y; bool z; mat2x3 m; };
#define MEMBERS float a; vec3 b; float c; vec2 d[3]; Inner e[2]; bvec3 f; double g; \
    layout(row_major) mat3x2 h[2]; dvec3 i; layout(row_major) Inner j; float k[2][3]; uint last;

layout(std140, binding = 0) uniform A { MEMBERS } padded;
layout(std430, binding = 1) buffer B { MEMBERS } tight[2];
layout(scalar, set = 1, binding = 2) buffer C { MEMBERS } scalars;
layout(push_constant) uniform D { uint pick; layout(offset = 32) vec2 late; layout(align = 32) float later[2]; };
layout(row_major, std140) buffer;
layout(binding = 3) buffer E { mat3 turned; layout(column_major) mat2 plain; float tail[]; };

#define COPY(to, from) to.a = from.c; to.b.zx = from.d[2]; to.c = from.b[n]; to.d = from.d; \
    to.e[n] = from.j; to.f = not(from.f); to.f[n] = from.f.z; to.g = from.i.y; to.h[n][2] = from.h[1][n]; \
    to.i = from.i + from.g; to.j = from.e[1]; to.k[n] = from.k[0]; to.last = from.last

void main() {
    uint n = pick & 1u;
    COPY(tight[1], padded);
    COPY(scalars, tight[0]);
    turned[n].yz = late * later[n];
    plain[1][n] = turned[2].x;
    tail[n + 1u] = float(tail.length());
}

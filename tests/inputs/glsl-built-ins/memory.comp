#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Cells { uint u[8]; int i[2]; };
layout(binding = 1) writeonly buffer Results { ivec4 results[]; };
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 3, r32i) uniform iimage1DArray rows;
layout(binding = 4, rg16f) uniform image3D volume;
layout(binding = 5, rgba8) uniform imageCubeArray cubes;
layout(binding = 6, rgba32f) uniform image2DMS samples;
layout(binding = 7) uniform sampler2D picture;
shared uint total;

int count = 0;
#define KEEP(x) results[count++] = ivec4(x)

void main() {
    uint x = u[0] * 0x9e3779b1u;
    KEEP(atomicAdd(u[0], 3)); KEEP(atomicMin(u[1], x)); KEEP(atomicMax(u[2], x));
    KEEP(atomicMin(i[0], int(x))); KEEP(atomicMax(i[1], int(x)));
    KEEP(atomicAnd(u[3], x)); KEEP(atomicOr(u[4], x)); KEEP(atomicXor(u[5], x));
    KEEP(atomicExchange(u[6], x)); KEEP(atomicCompSwap(u[7], u[7], x));

    atomicStore(total, x, gl_ScopeWorkgroup, 0, 0);
    barrier();
    atomicAdd(total, 2u, gl_ScopeWorkgroup, 0, 0);
    memoryBarrier(); memoryBarrierBuffer(); memoryBarrierImage(); memoryBarrierShared(); groupMemoryBarrier();
    subgroupBarrier(); subgroupMemoryBarrier(); subgroupMemoryBarrierShared();
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
    KEEP(atomicLoad(total, gl_ScopeWorkgroup, 0, 0));

    ivec3 at = ivec3(x >> 30, 1, 2);
    KEEP(imageAtomicMax(counts, at.xy, x)); KEEP(imageAtomicMin(rows, at.xy, int(x)));
    KEEP(imageAtomicCompSwap(counts, at.yz, imageLoad(counts, at.yz).x, x));
    imageStore(volume, at, imageLoad(cubes, at) + imageLoad(samples, at.xy, 1));
    imageStore(samples, at.yx, 2, texture(picture, vec2(at) / 4));
    KEEP(imageSize(rows).xyxy); KEEP(imageSize(cubes).xyzx);
}

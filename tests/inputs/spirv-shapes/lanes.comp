#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 4, local_size_y_id = 3, local_size_y = 2) in;
layout(binding = 0, r32ui) uniform uimage2D counts;
shared uint total;

void main() {
    uint x = imageLoad(counts, imageSize(counts)).x;
    x = imageAtomicCompSwap(counts, ivec2(1, 2), 5u, x);
    x = atomicMax(total, x);
    barrier();
    x = subgroupBallotExclusiveBitCount(subgroupBallot(subgroupElect()) & gl_SubgroupLtMask);
    x = subgroupClusteredAdd(subgroupExclusiveMin(x), 4);
    x = subgroupQuadSwapVertical(subgroupShuffleXor(x, gl_NumWorkGroups.x));
    memoryBarrierImage();
    imageStore(counts, ivec2(0), uvec4(subgroupAllEqual(float(x))));
}

#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Given { uint given[8]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };

uint count = 0;
#define KEEP(x) results[8 * count++ + gl_LocalInvocationIndex] = uint(x)

void main() {
    uint lane = gl_SubgroupInvocationID;
    uint u = (given[gl_LocalInvocationIndex] + lane) * 0x9e3779b1u;
    int i = int(u);
    float f = float(u >> 29);
    bool b = i < 0;

    KEEP(subgroupElect()); KEEP(subgroupAll(b)); KEEP(subgroupAny(b));
    KEEP(subgroupAllEqual(f)); KEEP(subgroupAllEqual(given[0]));
    KEEP(anyInvocation(b)); KEEP(allInvocations(b)); KEEP(allInvocationsEqual(b));

    uvec4 ballot = subgroupBallot(b || lane == 3);
    KEEP(subgroupInverseBallot(ballot)); KEEP(subgroupBallotBitExtract(ballot, 2));
    KEEP(subgroupBallotBitCount(ballot)); KEEP(subgroupBallotFindLSB(ballot)); KEEP(subgroupBallotFindMSB(ballot));
    KEEP(subgroupBallotInclusiveBitCount(ballot)); KEEP(subgroupBallotExclusiveBitCount(ballot));
    KEEP(ballotARB(b)); KEEP(readInvocationARB(u, 2)); KEEP(readFirstInvocationARB(f));

    KEEP(subgroupBroadcast(u, 1)); KEEP(subgroupBroadcastFirst(vec2(f, 1)).x);
    KEEP(subgroupShuffle(u, u & 3)); KEEP(subgroupShuffleXor(u, 1));
    uint below = subgroupShuffleUp(u, 1), above = subgroupShuffleDown(u, 1);
    KEEP(lane == 1 ? below - above : 0);
    KEEP(subgroupQuadBroadcast(u, 2)); KEEP(subgroupQuadSwapHorizontal(u));
    KEEP(subgroupQuadSwapVertical(u)); KEEP(subgroupQuadSwapDiagonal(u));

    KEEP(subgroupAdd(u)); KEEP(subgroupAdd(f)); KEEP(subgroupMul(i)); KEEP(subgroupMul(f));
    KEEP(subgroupMin(u)); KEEP(subgroupMin(i)); KEEP(subgroupMin(f));
    KEEP(subgroupMax(u)); KEEP(subgroupMax(i)); KEEP(subgroupMax(f));
    KEEP(subgroupAnd(u)); KEEP(subgroupOr(i)); KEEP(subgroupXor(b));
    KEEP(subgroupInclusiveAdd(u)); KEEP(subgroupExclusiveMax(i)); KEEP(subgroupClusteredXor(u, 2));
}

#version 450
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_fragment_invocation_density : require
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler2D plane;
layout(binding = 2) uniform isampler3D volume;
layout(binding = 3) uniform samplerCubeArray cubes;
layout(binding = 4) uniform sampler2DRect rectangle;
layout(binding = 5) uniform usamplerBuffer list;
layout(binding = 6) uniform sampler2DMSArray samples;
layout(binding = 7) uniform sampler1DShadow line_depths;
layout(binding = 8) uniform sampler2DShadow depths;
layout(binding = 9) uniform sampler2DArrayShadow layered_depths;
layout(binding = 10) uniform samplerCubeArrayShadow cube_depths;
layout(binding = 11) uniform texture2D pictures[2];
layout(binding = 12) uniform sampler filtering;
layout(binding = 13) uniform samplerShadow comparing;
layout(binding = 14, input_attachment_index = 0) uniform subpassInput earlier;
layout(location = 0) in vec4 p;
layout(location = 1) in vec4 q;
layout(location = 2) flat in ivec4 n;
layout(location = 0) out vec4 results[54];

int count = 0;
#define KEEP(x) results[count++] = vec4(x)

void main() {
    const ivec2 offset = ivec2(1, -2);
    const ivec2 corners[4] = {{0, 1}, {2, 3}, {-1, 0}, {4, -4}};

    KEEP(texture(line, p.x)); KEEP(texture(plane, p.xy, q.x)); KEEP(texture(cubes, p)); KEEP(texture(rectangle, p.xy));
    KEEP(textureProj(line, p)); KEEP(textureProj(plane, p.xyz)); KEEP(textureProj(plane, p, q.x)); KEEP(textureProj(volume, p));
    KEEP(textureLod(cubes, p, q.x)); KEEP(textureOffset(plane, p.xy, offset, q.x));
    KEEP(textureProjLodOffset(plane, p, q.x, offset)); KEEP(textureGrad(cubes, p, q.xyz, q.yzw));
    KEEP(textureProjGradOffset(plane, p.xyz, q.xy, q.zw, offset)); KEEP(textureClampARB(plane, p.xy, q.x, q.y));

    KEEP(texture(line_depths, p.xyz)); KEEP(texture(depths, p.xyz, q.x)); KEEP(texture(layered_depths, p));
    KEEP(texture(cube_depths, p, q.x)); KEEP(textureProj(line_depths, p)); KEEP(textureProjLod(depths, p, q.x));

    KEEP(textureGather(plane, p.xy)); KEEP(textureGather(cubes, p, 2)); KEEP(textureGather(depths, p.xy, q.x));
    KEEP(textureGatherOffset(plane, p.xy, n.xy, 1)); KEEP(textureGatherOffsets(plane, p.xy, corners, 3));

    KEEP(texelFetch(volume, n.xyz, n.w)); KEEP(texelFetch(list, n.x)); KEEP(texelFetch(rectangle, n.xy));
    KEEP(texelFetch(samples, n.xyz, n.w)); KEEP(texelFetchOffset(plane, n.xy, 1, offset));
    KEEP(textureSize(cubes, 1).xyzx); KEEP(textureSize(list)); KEEP(textureSamples(samples));
    KEEP(textureQueryLevels(plane)); KEEP(textureQueryLod(layered_depths, p.xy).xyxy);

    KEEP(texture(sampler2D(pictures[nonuniformEXT(n.x & 1)], filtering), p.xy));
    KEEP(texture(sampler2DShadow(pictures[1], comparing), p.xyz));
    KEEP(texelFetch(pictures[0], n.xy, 0)); KEEP(subpassLoad(earlier));
    vec4 texel;
    KEEP(sparseTexelsResidentARB(sparseTextureLodARB(plane, p.xy, q.x, texel))); KEEP(texel);

    KEEP(dFdx(p)); KEEP(dFdy(p)); KEEP(dFdxFine(p)); KEEP(dFdyFine(p)); KEEP(dFdxCoarse(p)); KEEP(dFdyCoarse(p));
    KEEP(fwidth(p)); KEEP(fwidthFine(p)); KEEP(fwidthCoarse(p));
    KEEP(interpolateAtCentroid(p)); KEEP(interpolateAtSample(p.y, n.x)); KEEP(interpolateAtOffset(q, p.xy));
    KEEP(gl_FragSizeEXT.xyxy * gl_FragInvocationCountEXT);
}

#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) uniform sampler2D albedo;
layout(set = 1, binding = 0) uniform texture2DArray layers;
layout(binding = 2) uniform samplerShadow comparing;
layout(binding = 3) uniform usampler2DMS ids;
layout(location = 1) centroid in vec3 uv;
layout(location = 0) out vec4 color;

void main() {
    color = textureProj(albedo, uv, 1.0);
    color = textureGatherOffsets(albedo, uv.xy, ivec2[](ivec2(0), ivec2(-1, 2), ivec2(1), ivec2(3)), 2);
    color.x = texture(sampler2DArrayShadow(layers, comparing), gl_FragCoord);
    color.y = texelFetch(ids, textureSize(albedo, 0), gl_SampleID).x;
    color.z = fwidth(interpolateAtOffset(uv.y, vec2(0.25)));
    if (gl_FrontFacing) discard;
    demote;
}

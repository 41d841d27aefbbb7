#version 450
#extension GL_EXT_terminate_invocation : require
#extension GL_EXT_null_initializer : require
layout(location = 0) uniform vec2 scale = vec2(0.5, 3);
layout(binding = 0, r32f) uniform readonly image2D heights;
layout(location = 0) in vec2 position;
layout(location = 0) out vec4 colour;

void main() {
    if (position.x < 0.25)
        terminateInvocation;
    vec4 zeros[2] = {};
    colour = zeros[1] + imageLoad(heights, ivec2(gl_FragCoord.xy)) * scale.xyxy;
}

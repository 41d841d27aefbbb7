#version 450
#extension GL_EXT_control_flow_attributes : require
// passes: vars_to_ssa
layout(local_size_x = 8) in;
layout(constant_id = 3) const int ROUNDS = 4;
struct Ball { vec3 place; float size; };
layout(std140, set = 1, binding = 2) uniform Scene { mat3 turn; layout(offset = 64) float pull; } scene;
layout(std430, binding = 120) buffer Balls { uint count; Ball balls[]; };

float grown(float size, inout int steps) {
    steps++;
    return size * scene.pull;
}

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id >= balls.length()) return;
    int steps = 0;
    float size = balls[id].size;
    [[dont_unroll]] for (int round = 0; round < ROUNDS % 8; round++) {
        size = grown(size, steps);
    }
    balls[id].place = scene.turn[1] * size;
    atomicAdd(count, steps);
}

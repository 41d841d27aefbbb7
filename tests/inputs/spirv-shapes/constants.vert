#version 450
layout(constant_id = 7) const float SCALE = 1.5;
layout(constant_id = 8) const int SHIFT = -2;
layout(constant_id = 9) const int COUNT = 2;
layout(constant_id = 10) const bool FLIP = true;
const ivec2 BOTH = ivec2(SHIFT + COUNT, 4);
layout(location = 3) in vec4 corners[COUNT + 1];
struct Light { vec3 color; float range; };
layout(set = 1, binding = 2) uniform Scene { Light lights[2]; layout(row_major) mat2x3 turn; } scene;
layout(push_constant) uniform Pushed { layout(offset = 8) uint frame; };
layout(std430, binding = 0) readonly buffer Weights { float weights[]; } tables[2];
layout(location = 0) out ivec2 cell;

void main() {
    precise vec4 scaled = corners[gl_VertexIndex] * SCALE;
    gl_Position = FLIP ? -scaled : scaled;
    gl_PointSize = scene.lights[frame].range + tables[1].weights[0];
    cell = BOTH;
}

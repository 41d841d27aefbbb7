#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 1) in Vertex { mat2 turn; flat ivec2 cell; } vertices[];
layout(location = 2, component = 2) out vec2 uv;

void main() {
    gl_Position = gl_in[0].gl_Position;
    gl_ClipDistance[0] = 1.0;
    gl_PrimitiveID = gl_PrimitiveIDIn;
    uv = vertices[0].turn[vertices[0].cell.x];
    EmitVertex();
    EndPrimitive();
}

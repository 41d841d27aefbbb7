#version 450
layout(location = 0) in mat2x3 frame;
layout(location = 2, component = 1) in vec2 uv;
layout(location = 3) in ivec2 picks[2];
layout(location = 0) out Varyings { vec3 normal; flat int index; layout(location = 5) mat2 turn; float after; } next;
layout(location = 8) out Plain { noperspective vec2 st; };
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };
invariant gl_Position;

void main() {
    next.normal = frame * uv;
    next.index = picks[gl_VertexIndex & 1].y + gl_InstanceIndex;
    next.turn = mat2(frame);
    next.after = next.normal.y;
    st.y = uv.x;
    st.x = 2.0;
    gl_ClipDistance[1] = uv.y;
    gl_Position = vec4(frame[1], 1);
}

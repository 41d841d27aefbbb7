#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { mat4 big; mat2x3 tall; vec4 v; uint pick; vec4 results[]; };

void main() {
    mat3 m = mat3(big);
    mat3x2 wide = mat3x2(v, v.wz);
    results[0] = vec4(tall * wide * v.xyz, 1) * mat4(m);
    results[1] = vec4(wide * tall);
    results[2] = vec4(v.xyz * tall, wide * v.yzw);
    m *= mat3(2);
    m += 1.0;
    m = -m / 2.0 - m * m + 3 * m;
    m[1].y++;
    m[pick % 3u][2] = v.x;
    results[3] = vec4(m[0], m == mat3(big));
    results[4] = vec4(m[1] + m[2], determinant(mat2(m)));
    vec2 turned = v.xy;
    turned *= mat2(cos(0.5), sin(0.5), -sin(0.5), cos(0.5));
    results[5] = vec4(turned, (mat2(v) / mat2(1, 2, 3, 4))[pick & 1u]);
    results[6] = mat4(tall)[2] + mat4(v.x)[1] + vec4(dmat2(v) * dvec2(v.zw), 0, 0);
}

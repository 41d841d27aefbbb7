#version 330 core
struct Material { sampler2D diffuse; float shine; };
uniform Material material;
in vec2 uv;
out vec4 color;

void main() {
    color = texture(material.diffuse, uv) * material.shine;
}

#version 330
// passes:
uniform sampler2D picture;
uniform float cutoff;
uniform bool inverts;
in vec2 uv;
flat in int filter_width;
out vec4 colour;

void main() {
    colour = texture(picture, uv);
    int left = filter_width & 7;
    do {
        colour.rb *= 0.5;
    } while (--left > 0);
    if (colour.a < cutoff) discard;
    if (inverts) colour.g = 1.0 - colour.g;
}

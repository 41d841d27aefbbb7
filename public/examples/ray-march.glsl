// A ray marcher, as on Shadertoy.
// scene() finds the ball anew on each
// step of the ray. Once it is inlined,
// licm takes that out of the loop.
float scene(vec3 p) {
  float bounce = abs(sin(iTime));
  vec3 ball = vec3(0, bounce, 4);
  float toBall = distance(p, ball) - 1.0;
  return min(toBall, p.y + 1.0);
}

void mainImage(out vec4 colour,
               in vec2 pixel) {
  vec2 uv = pixel / iResolution.y - 0.5;
  vec3 ray = normalize(vec3(uv, 1));
  float depth = 0.0;
  for (int i = 0; i < 64; i++) {
    float gap = scene(ray * depth);
    if (gap < 0.01)
      break;
    depth += gap;
  }
  colour = vec4(3.0 / depth);
}

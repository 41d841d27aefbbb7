// A ray marcher, as on Shadertoy.
// scene() finds the ball anew on each
// step of the ray. Once it is inlined,
// licm takes that out of the loop.
float scene(vec3 p, float time) {
  float bounce = abs(sin(time));
  vec3 ball = vec3(0, bounce, 4);
  return min(distance(p, ball) - 1.0,
             p.y + 1.0);
}

void mainImage(out vec4 colour,
               in vec2 pixel) {
  vec2 uv = pixel / iResolution.y;
  vec3 ray = vec3(uv - 0.5, 1);
  ray = normalize(ray);
  float time = 2.0 * iTime;
  float depth = 0.0;
  for (int i = 0; i < 64; i++) {
    vec3 p = ray * depth;
    float gap = scene(p, time);
    if (gap < 0.01)
      break;
    depth += gap;
  }
  colour = vec4(3.0 / depth);
}

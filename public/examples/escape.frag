#version 330 core
// The Mandelbrot set. In the loop, all
// pixels still there agree on `steps`.
// But each leaves in its own time, so
// after the loop `steps` is divergent.
in vec2 c;
uniform int limit;
out float shade;

void main() {
  vec2 z = vec2(0);
  int steps = 0;
  while (steps < min(limit, 100)) {
    if (dot(z, z) > 4.0)
      break;
    z = vec2(z.x * z.x - z.y * z.y,
             2.0 * z.x * z.y) + c;
    steps++;
  }
  shade = float(steps) / 100.0;
}

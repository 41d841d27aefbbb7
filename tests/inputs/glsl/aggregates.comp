#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { vec4 given; uvec2 picks; float results[]; };

struct Ray { vec3 origin, direction; };
struct Hit { Ray ray; float times[2]; bool found; };

const int N = 2;
const float WEIGHTS[] = { 0.5, 0.25, 0.125, 1 };
const Ray RAYS[N] = Ray[](Ray(vec3(1), vec3(2)), Ray(vec3(3, 4, 5), vec3(6)));
const ivec2 GRID[N][N + 1] = { { {1, 2}, {3, 4}, {5, 6} }, { {7, 8}, {9, 10}, {11, 12} } };
Ray last = RAYS[1];
int count = 0;

void put(float value) { results[count++] = value; }
void put(vec3 value) { for (int i = 0; i < value.length(); i++) put(value[i]); }

Hit trace(Ray Ray, float[2] times) {
    times[0] += Ray.origin.y;
    return Hit(Ray, times, times[0] > times[1]);
}

float[3] spread(const in vec3 v) { return float[](v.x, v.y, v.z); }

void main() {
    uint i = picks.x % 2u, j = picks.y % 3u;
    float times[2] = { given.x, given.y };
    Hit hit = trace(RAYS[i], times);
    put(hit.times[i] + times[0] + float(hit.found));
    put(float(hit.ray == last) + 2.0 * float(hit.times != times));
    put(WEIGHTS[j] * float(WEIGHTS.length()) + GRID[i][j].y + GRID[1].length());
    put(spread(given.wzy)[j]);
    put(trace(last, times).ray.origin.zxy);
    Hit hits[2];
    hits[i] = hit;
    hits[1u - i] = given.z > given.w ? hit : Hit(last, float[2](1, 2), true);
    put(hits[0].ray.direction * hits[1].times[1]);

    vec4 v = given;
    v.wy = v.xz;
    v.zyx.xz += vec2(1, 2);
    v[j] *= 2.0;
    v.wzy[j] = 9.0;
    put(v.rgb + v.a + v.stp.ppt + (v + 1.0)[j] + given.x.xxx);
    put(vec3(ivec2(given.xy * 0.001), bvec2(v)) + vec3(uvec4(picks, true, 2.5)));
    put(float(results.length() > 100));
}

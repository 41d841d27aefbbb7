#version 450
#extension GL_GOOGLE_include_directive : require
#include "twice.glsl"
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint v[]; };
void main() {
  uint sum = v[0] - 1u;
  while (sum < 100u) {
    sum = twice(sum) + 1u;
  }
/*
#line 7
*/
#line 100
  v[1] = sum ^ 3u;
#line 50
  v[2] = sum | 4u;
#line 200
  v[3] = sum & 5u;
#line 200
  v[4] = sum << 6u;
#line 300
  v[5] = sum >> 7u;
}

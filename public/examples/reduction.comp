#version 450
// Eight lanes add up eight numbers.
// The stride goes 4, 2, 1, so the loop
// unrolls, barriers and all. Delete a
// barrier, and Run gets a wrong total.
layout(local_size_x = 8) in;
layout(binding = 0) buffer Numbers {
  uint numbers[8];
  uint total;
};
shared uint sums[8];

void main() {
  uint lane = gl_LocalInvocationIndex;
  sums[lane] = numbers[lane];
  barrier();
  uint stride = 4;
  while (stride > 0) {
    if (lane < stride)
      sums[lane] += sums[lane + stride];
    barrier();
    stride >>= 1;
  }
  if (lane == 0)
    total = sums[0];
}

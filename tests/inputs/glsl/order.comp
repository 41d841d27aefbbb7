#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int a, b; int results[]; };

int calls = 0;
int count = 0;
int first = a & 3;

bool seen(bool holds) { calls = calls * 3 + (holds ? 1 : 2); return holds; }
void put(int value) { results[count++] = value; }
void twice(inout int x, inout int y) { x += 1; y *= 2; }
int early(int x, out int half_, inout ivec2 pair) {
    half_ = x / 2;
    if (x > 3) return 1;
    pair.yx += ivec2(x, 1);
    x = 0;
    return 2;
}

int later(float x);

void main() {
    put(later(a & 3));
    int x = a & 7, y = b & 7;
    put(int(seen(x > 3) && seen(y > 3) || seen(x == y) ^^ seen(x < 2)));
    put(seen(x > 1) ? seen(y > 2) ? 1 : 2 : seen(y > 5) ? 3 : 4);
    put(int(false && seen(true)) + int(true || seen(false)) + int(true && seen(y > 1)));
    x > 4 ? put(5) : put(6);
    put(calls + first);

    int list[4] = int[](1, 2, 3, 4);
    int i = x & 1;
    list[i++] += 10;
    twice(list[i++], y);
    put(list[0] + list[1] * 100 + list[2] * 10000 + i + y);
    put((x++, x--, --x));
    put(x = y = 3 + x);

    ivec4 four = ivec4(a, b, x, y);
    float wide;
    put(early(b & 7, wide, four.wx));
    put(int(wide) + four.x - four.w);

    int n = 0;
    do { n++; if ((n & 1) == 1) continue; put(n); } while (n < (a & 7));
    while (bool more = n > 0) n -= 3;
    { int n = n + 1; put(n); }
    put(n);
}

// None of this is seen from `main`, which still gives the global its value.
int second = first + b;
int later(int x) { return 0; }
int later(float x) { return int(x) + second; }

#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { ivec4 given[4]; int results[]; };

int chain(int x) {
    switch (x) {
        case 0: return 10;
        default: x += 100; break;
        case 1: case 2: { x *= 3; break; }
        case -1: x = 7;
    }
    return x;
}

int falling(uint x) {
    int sum = 0;
    switch (x) {
        case 0u: sum += 1;
        case 1u: sum += 2; break;
        case 2u: sum += 4;
        default: sum += 8;
        case 3u: sum += 16; if (sum > 20) break;
        case 4u: int late; late = 32; sum += late;
    }
    return sum;
}

int inLoop(int x, int y) {
    int sum = 0;
    for (int i = 0; i < 6; i++) {
        switch ((x + i) & 3) {
            case 0:
                if (y > i) break;
                switch (y & 3) {
                    case 1: if (x > 2) break; continue;
                    case 2: { int i = 50; sum += i; continue; }
                }
                sum += 1;
                break;
            case 1: continue;
            case 2: for (int j = 0; ; j++) { if (j == 2) break; sum += j + 5; } break; sum = -1;
        }
        sum *= 2;
    }
    switch (x) { default: sum++; }
    return sum;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    ivec4 v = given[lane];
    results[3 * lane] = chain((v.x & 7) - 2);
    results[3 * lane + 1] = falling(uint(v.y) % 7u);
    results[3 * lane + 2] = inLoop(v.z & 7, v.w & 7);
}

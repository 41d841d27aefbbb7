typedef struct { char tag; int value; } Entry;
constant int weights[4] = {2, 3, 5, 7};

static int sum(global const int *from, int count) {
    int total = 0;
    for (global const int *at = from; at != from + count; at++) total += *at;
    return total;
}

kernel void weigh(global const int *in, global int *out) {
    size_t id = get_global_id(0);
    global const Entry *entries = (global const Entry *)in;
    int own[3] = {in[id], in[id + 1], 4};
    out[id] = sum(in, id) * weights[id & 3] + max(own[id % 3], 2) + 1000 * entries[id].value;
}

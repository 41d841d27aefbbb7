/* A comment may come first. */
#version 450
#define SQUARE(x) ((x) * (x))
#define APPLY(f, x) f(x)
#define ALIAS SQUARE
#define JOIN(a, b) a ## b
#define NUMBERED(n) JOIN(value, n)
#define ONE 1
#define NOTHING()
#define max(a, b) (max(a, b) + 1)
#define LONG(a, \
             b) a /* over
             lines */ - b
#define BRACKETS (2)
#  if defined(ONE) && !defined TWO && (SQUARE(ONE + 1) == 4 || UNKNOWN) && __VERSION__ >= 0x1c2
#    if 0
       it's not GLSL
#      error not this one
#    elif -3 / 2 + (1 << 2) * 2 == 7
#      define PICKED 5
#    else
#      define PICKED 6
#    endif
#  else
#    define PICKED 7
#  endif
layout(local_size_x = ONE) in;
layout(binding = 0) buffer Data { int x; int results[]; };

void main() {
    int value1 = x + 1, SQUARE = 3;
    results[0] = SQUARE(SQUARE(x)) + APPLY(SQUARE, ALIAS(x)) + SQUARE NOTHING();
    results[1] = NUMBERED(ONE) + JOIN(value, 1) * BRACKETS + PICKED;
    results[2] = max(max(x, 2), LONG(x,
        4));
#undef ONE
#define ONE 11
    results[3] = ONE + __LINE__ + (x
        >> 2) + int(x
        >= 3);
#line 100
    results[4] = __LINE__;
}

#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Given { vec4 a, b, c; float s, t; mat4 m; mat3x2 wide; };
layout(binding = 1) writeonly buffer Results { vec4 results[]; };

int count = 0;
#define KEEP(x) results[count++] = vec4(x)

void angles() {
    vec4 unit = fract(a) - 0.5;
    KEEP(radians(a)); KEEP(degrees(a)); KEEP(sin(a)); KEEP(cos(a)); KEEP(tan(unit));
    KEEP(asin(unit)); KEEP(acos(unit)); KEEP(atan(a)); KEEP(atan(a, b));
    KEEP(sinh(unit)); KEEP(cosh(unit)); KEEP(tanh(unit));
    KEEP(asinh(a)); KEEP(acosh(unit + 2.0)); KEEP(atanh(unit));
}

void exponentials() {
    vec4 positive = abs(a) + 0.5;
    KEEP(pow(positive, fract(b))); KEEP(exp(fract(a))); KEEP(exp2(fract(a)));
    KEEP(log(positive)); KEEP(log2(positive)); KEEP(sqrt(positive)); KEEP(inversesqrt(positive));
}

void common_functions() {
    KEEP(sign(a)); KEEP(floor(a)); KEEP(trunc(a)); KEEP(round(a)); KEEP(roundEven(a)); KEEP(ceil(a));
    KEEP(mod(a, b)); KEEP(mod(a, s)); KEEP(min(a, b)); KEEP(min(a, s)); KEEP(max(a, b)); KEEP(max(s, 1));
    KEEP(clamp(a, b, b + 1.0)); KEEP(clamp(a, s, s + 2.0));
    KEEP(mix(a, b, c)); KEEP(mix(a, b, s)); KEEP(mix(a, b, lessThan(b, c)));
    KEEP(step(a, b)); KEEP(step(s, b)); KEEP(smoothstep(a, a + 9.0, c)); KEEP(smoothstep(s, s + 9.0, c));
    KEEP(fma(a, b, c)); KEEP(isnan(a / b)); KEEP(isinf(a / floor(b)));
    vec4 whole;
    ivec4 exponent;
    KEEP(modf(a, whole)); KEEP(whole); KEEP(frexp(a, exponent)); KEEP(exponent); KEEP(ldexp(b, exponent));
    KEEP(sqrt(abs(dvec4(a)))); KEEP(mix(dvec4(a), b, s)); KEEP(floor(double(s)));
}

void geometry() {
    KEEP(length(a)); KEEP(length(s)); KEEP(distance(a, b)); KEEP(dot(a, b)); KEEP(dot(s, t));
    KEEP(cross(a.xyz, b.xyz).xyzx); KEEP(normalize(a)); KEEP(faceforward(a, b, c));
    KEEP(reflect(a, b)); KEEP(refract(normalize(a), normalize(b), fract(s)));
}

void comparisons() {
    KEEP(lessThanEqual(a, b)); KEEP(greaterThan(a, b)); KEEP(greaterThanEqual(a, b));
    KEEP(equal(a, b)); KEEP(notEqual(a, b));
    bvec4 is_less = lessThan(a, b);
    KEEP(any(is_less)); KEEP(all(is_less)); KEEP(not(is_less)); KEEP(equal(is_less, is_less.yzwx));
}

void matrices() {
    KEEP(matrixCompMult(m, transpose(m))[1]); KEEP(outerProduct(a, b.xy)[1]);
    KEEP(transpose(wide)[1].xyzx); KEEP(determinant(m)); KEEP(inverse(mat2(a)));
}

void main() {
    angles();
    exponentials();
    common_functions();
    geometry();
    comparisons();
    matrices();
}

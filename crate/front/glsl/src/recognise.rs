//! Tells GLSL from what looks much like it: a figure in C, NIR's short form, HLSL and OpenCL C.
//!
//! One line is enough, so a shader that is half typed or broken is still GLSL.

use phiscope_core::text::code_in;
use phiscope_front_shader::source::{is_name, tokens, without_comments};

use crate::words::is_among;

/// Words of C, of figures, and of other shading languages.
const FOREIGN_WORDS: &str = "include printf scanf print goto unsigned char long typedef def begin \
    float2 float3 float4 float4x4 half4 uint2 uint3 cbuffer numthreads RWStructuredBuffer kernel \
    __kernel";
const QUALIFIERS: &str = "uniform varying attribute in out inout shared buffer flat highp mediump \
    lowp";
/// Those that neither C nor a figure has.
const BUILT_INS: &str = "fract mix clamp step smoothstep inversesqrt mod sign radians degrees dot \
    floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat bitCount findLSB findMSB \
    bitfieldExtract bitfieldInsert bitfieldReverse dFdx dFdy fwidth";

pub fn is_glsl(text: &str) -> bool {
    let code = without_comments(&code_in(text));
    let mut lines = Vec::new();
    for line in code.lines().filter(|line| !is_nir(line)) {
        lines.push(tokens(line));
    }
    if lines.iter().any(|line| only_glsl_has(line)) {
        return true;
    }
    let all = lines.concat();
    if all.iter().any(|token| is_among(token, FOREIGN_WORDS)) {
        return false;
    }
    lines.iter().any(|line| has_qualified_scalar(line))
        || has_unsigned_literal(&all)
        || calls_built_in(&all)
}

/// NIR has GLSL's types, and the names of its variables.
fn is_nir(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['%', '"'])
        || line.starts_with("var ")
        || ["@", "decl_", "deref_", "ssa_", " = %"].iter().any(|mark| line.contains(mark))
}

fn only_glsl_has(line: &[&str]) -> bool {
    match line {
        ["#", "version"] | ["#", "ifdef", "GL_ES"] | ["#", "extension", _, ":", ..] => true,
        ["#", "version", number, ..] => !is_name(number),
        ["#", "define", ..] => has_vector(line),
        // To a figure and to the short form, the line is a comment.
        ["#", ..] => false,
        ["precision", "highp" | "mediump" | "lowp", ..] => true,
        ["layout", "(", ..] => true,
        ["uniform" | "varying" | "attribute" | "in" | "out", name, ..] if is_glsl_type(name) => {
            true
        }
        // The short form has `v = vec2(a, b)`, but no semicolons.
        [name, "=", ..] if !name.starts_with("gl_") && !line.contains(&";") => false,
        _ => line.contains(&"mainImage") || has_built_in_variable(line) || has_vector(line),
    }
}

fn has_built_in_variable(line: &[&str]) -> bool {
    let is_statement = line.contains(&";") || line.contains(&"(");
    is_statement && line.iter().any(|token| token.starts_with("gl_"))
}

/// `vec3(…)` or `vec3 normal`, but not the short form's `= vec3 a, b, c` or `v: vec3`.
fn has_vector(line: &[&str]) -> bool {
    (1..line.len()).any(|next| {
        let follows_sign = next >= 2 && ["=", ":"].contains(&line[next - 2]);
        let declares = is_name(line[next]) && !follows_sign && is_declared(&line[next + 1..]);
        is_glsl_type(line[next - 1]) && (line[next] == "(" || declares)
    })
}

/// Whether these tokens may follow the name in a declaration, as they would not in a sentence.
fn is_declared(rest: &[&str]) -> bool {
    matches!(rest, [] | ["=" | ";" | "," | "(" | ")" | "[", ..])
}

/// A vector, a matrix or a sampler.
fn is_glsl_type(word: &str) -> bool {
    let is_kind = |kind: &str| {
        let unprefixed = word.strip_prefix(['i', 'u', 'b', 'd']).unwrap_or(word);
        unprefixed.strip_prefix(kind)
    };
    let is_size = |size: &str| ["2", "3", "4"].contains(&size);
    is_kind("vec").is_some_and(is_size)
        || is_kind("mat").is_some_and(|sizes| sizes.split('x').all(is_size))
        || is_kind("sampler").is_some_and(|shape| shape.starts_with(['1', '2', '3', 'C']))
}

/// `uniform float time` or `inout int count`.
fn has_qualified_scalar(line: &[&str]) -> bool {
    let is_scalar = |word: &str| is_among(word, "float int uint bool double");
    let is_comment = line.first() == Some(&"#");
    let declares =
        |words: &[&str]| is_among(words[0], QUALIFIERS) && is_scalar(words[1]) && is_name(words[2]);
    !is_comment && line.windows(3).any(declares)
}

/// `uint n = 0u`. With only one of the two, it is as good a figure.
fn has_unsigned_literal(all: &[&str]) -> bool {
    let is_literal =
        |token: &&str| token.starts_with(|c: char| c.is_ascii_digit()) && token.ends_with('u');
    all.contains(&"uint") && all.iter().any(is_literal)
}

/// In code with C's types and braces, which does not define the function itself.
fn calls_built_in(all: &[&str]) -> bool {
    let is_like_c = all.contains(&"{") && (all.contains(&"float") || all.contains(&"uint"));
    let is_called = |name: &str| {
        let uses = || all.windows(3).filter(|tokens| tokens[1] == name && tokens[2] == "(");
        let is_defined = uses().any(|tokens| is_name(tokens[0]) && tokens[0] != "return");
        uses().next().is_some() && !is_defined
    };
    is_like_c && BUILT_INS.split_whitespace().any(is_called)
}

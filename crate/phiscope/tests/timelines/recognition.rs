//! Which language a paste or a file is taken for.

use phiscope::timeline::{language_of, languages_of};
use phiscope_protocol::files::{self, File};
use phiscope_protocol::{Language, Stage};

const GLSL: Language = Language::Glsl(None);

fn check(language: Language, texts: &[&str]) {
    for text in texts {
        assert_eq!(language_of(text.as_bytes(), None), Ok(language), "{text}");
    }
}

#[test]
fn glsl_is_known_by_one_line() {
    check(
        GLSL,
        &[
            "#version",
            "\u{feff}  # version 300 es\r\n",
            "precision mediump float;",
            "layout (local_size_x = 8",
            "void mainImage(",
            "uniform float time;\nvoid main() {",
            "varying vec2",
            "vec3 shade",
            "float f(float x) {\n  x = vec2(x, 1).y;",
            "void main() { gl_FragDepth = 0.5; }",
            "void twice(inout int n) { n *= 2; }",
            "uint next(uint n) { return n + 1u; }",
            "float hash(float n) { return fract(sin(n) * 43758.5); }",
            "Why is this slow?\n```glsl\nvoid main() {\n  gl_Position = vec4(0);\n}\n```\nThanks",
            "> #version 450\n> void main() {}",
            "#version 450\n// One block by lane: see below.\nvoid main() {}",
            "#version 450\n/*\nTexture2D in HLSL\nfn f() in WGSL\n*/",
            "#define float3 vec3\nfloat3 up() { return vec3(0, 1, 0); }",
        ],
    );
}

#[test]
fn wgsl_is_known_by_one_line() {
    check(
        Language::Wgsl,
        &[
            "@compute",
            "@fragment fn main() -> @location(0) vec4f {",
            "@group(0) @binding(0) var",
            "struct Out {\n  @builtin(position) at: vec4<f32>,",
            "var<private> seed: u32;",
            "```wgsl\nfn twice(v: vec2f) -> vec2f { return v * vec2(2.0); }\n```",
        ],
    );
}

#[test]
fn what_only_looks_like_a_shader_keeps_its_language() {
    check(
        Language::Figure,
        &[
            "void main() { int x = 1; }",
            "float square(float x) { return x * x; }",
            "uint gcd(uint a, uint b) { return b == 0 ? a : gcd(b, a % b); }",
            "uint n = 1u;\nprintf(\"%u\", n);",
            "float mix(float a) { return a; }\nfloat f(float x) { return mix(x); }",
            "// Unlike vec3(1.0), this has one number.\nprecision = 1\nuniform = 2\nin = 3",
            "# version of the loop with vec2 in mind\nx = 1",
            "for i = 1 to n step (2) do\n  x = x + i",
        ],
    );
    check(Language::Nir, &["var v: vec2\nv = vec2 1, 2", "%3 = vec2(%1, %2)"]);
    check(Language::Bril, &["@compute(n: int) {\n  print n;\n}", "@vertex {\n  ret;\n}"]);
}

#[test]
fn the_name_of_a_file_says_its_language_and_stage() {
    let staged = |stage| Some(Language::Glsl(Some(stage)));
    for (chosen, name, expected) in [
        (None, "a.vert", staged(Stage::Vertex)),
        (None, "dir.x/A.FS", staged(Stage::Fragment)),
        (None, "a.comp.glsl", staged(Stage::Compute)),
        (None, "sky_vertex.glsl", staged(Stage::Vertex)),
        (None, "a.glsl", Some(GLSL)),
        (None, "a.frag.wgsl", Some(Language::Wgsl)),
        (None, "a.frag.txt", None),
        (Some(GLSL), "a.vs", staged(Stage::Vertex)),
        (staged(Stage::Compute), "a.vs", staged(Stage::Compute)),
        (Some(Language::Figure), "a.vs", Some(Language::Figure)),
    ] {
        assert_eq!(Language::for_file(chosen, name, b"void main() {}"), expected, "{name}");
    }
    assert_eq!(Language::for_file(None, "a.frag", b"shader: MESA_SHADER_FRAGMENT"), None);

    let file = File { name: "a.vert", bytes: b"void main() {}" };
    let vertex = Language::Glsl(Some(Stage::Vertex));
    assert_eq!(languages_of(&files::join(file, file), None), [vertex, vertex]);
}

#[test]
fn hlsl_gets_its_advice_under_a_name_of_glsl() {
    let chosen = Language::for_file(None, "a.vs", b"");
    let error = language_of(b"float4 main() : SV_Position {}", chosen).unwrap_err();
    assert!(error.message.contains("dxc"));
}

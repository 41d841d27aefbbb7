//! GLSL as people paste it, which Vulkan's rules reject, and what it becomes.

use expect_test::expect;
use phiscope_core::front::Translation;
use phiscope_core::ir::{Hint, Span};
use phiscope_core::text::print_short;
use phiscope_front_glsl::{Stage, read};

#[track_caller]
fn translate(source: &str) -> Translation {
    read(source.as_bytes(), None).unwrap()
}

fn listing(source: &str) -> String {
    print_short(&translate(source).module)
}

#[test]
fn a_loop_keeps_its_names_and_continue_repeats_the_step() {
    let source = "int f(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) { if (i == 2) continue; sum += i * (2 + 3); }
        return sum;
    }";
    expect![[r#"
        decl_function f (1 params) (entrypoint)
        impl f {
          var n: int
          var sum: int
          var i: int
          n = @load_param (param_idx=0, name=n)
          sum = 0
          i = 0
          loop {
            %10 = ilt i, n
            if %10 { } else {
              break
            }
            %14 = ieq i, 2
            if %14 {
              i = iadd i, 1
              continue
            }
            %23 = imul i, 5
            sum = iadd sum, %23
            i = iadd i, 1
          }
          @result (sum)
        }
    "#]]
    .assert_eq(&listing(source));
}

#[test]
fn shadertoy_gets_its_uniforms_and_zeroed_variables() {
    let source = "void mainImage(out vec4 O, vec2 U) { float t; O.x += t + iTime; }";
    expect![[r#"
        shader: MESA_SHADER_FRAGMENT
        decl_var shader_out INTERP_MODE_NONE none vec4 O (FRAG_RESULT_DATA0.xyzw, 0, 0)
        decl_var system INTERP_MODE_NONE none vec4 gl_FragCoord (SYSTEM_VALUE_FRAG_COORD)
        decl_var uniform INTERP_MODE_NONE none float iTime

        decl_function mainImage (0 params) (entrypoint)
        impl mainImage {
          var U: vec2
          var t: float
          O = 0.0
          U = mov gl_FragCoord.xy
          t = 0.0
          %13 = fadd t, iTime
          %15 = mov O.x
          %16 = fadd %15, %13
          O.x = %16
        }
    "#]]
    .assert_eq(&listing(source));
}

#[test]
fn a_channel_that_is_read_by_direction_is_a_cube_map() {
    let source = "void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U) + texture(iChannel2, U.xyy); }";
    let translation = translate(source);
    let types: Vec<_> =
        translation.module.globals.iter().map(|global| global.ty.to_string()).collect();
    assert_eq!(types[2..], ["sampler2D", "samplerCube"]);
    assert_eq!(translation.notes.len(), 1);
}

#[test]
fn what_has_no_location_or_binding_gets_the_first_free_one() {
    let source = "in mat2 a; layout(location = 2) in vec2 b; in float c; out vec4 d;
        uniform sampler2D e; uniform F { float f; }; layout(binding = 1) uniform sampler2D g;
        void main() {}";
    let globals = translate(source).module.globals;
    let places: Vec<_> =
        globals.iter().map(|global| global.location.as_ref().unwrap().text()).collect();
    expect![[r#"
        (VARYING_SLOT_VAR0.xyzw, 0, 0)
        (VARYING_SLOT_VAR2.xy, 0, 0)
        (VARYING_SLOT_VAR3.x, 0, 0)
        (FRAG_RESULT_DATA0.xyzw, 0, 0)
        (~0, 0, 0)
        (~0, 0, 2)
        (~0, 0, 1)"#]]
    .assert_eq(&places.join("\n"));
}

#[test]
fn the_stage_is_recognised_and_can_be_overruled() {
    let stage = |source: &str, chosen| {
        let module = read(source.as_bytes(), chosen).unwrap().module;
        module.header_value("shader").map(|stage| stage.replace("MESA_SHADER_", ""))
    };
    let passes_on = "in float a; out float b; void main() { b = a; }";
    let cases = [
        ("void main() { gl_Position = vec4(0); }", None, Some("VERTEX")),
        ("attribute float a; varying float b; void main() { b = a; }", None, Some("VERTEX")),
        ("void main() { gl_FragColor = vec4(0); }", None, Some("FRAGMENT")),
        ("buffer B { int b; }; void main() { b++; }", None, Some("COMPUTE")),
        ("#if 0\ngl_Position\n#endif\nvoid main() { discard; }", None, Some("FRAGMENT")),
        (passes_on, None, Some("FRAGMENT")),
        (passes_on, Some(Stage::Vertex), Some("VERTEX")),
        ("float f(vec2 p) { return p.x; }", None, None),
    ];
    for (source, chosen, expected) in cases {
        assert_eq!(stage(source, chosen).as_deref(), expected, "{source}");
    }
    assert_eq!(translate("void main() {}").notes.len(), 1);
}

#[test]
fn words_of_other_versions_are_names() {
    let source = "#version 330
        struct Light { float buffer, patch; };
        uniform sampler2D sampler, image2D; uniform Light Light_, light; out vec4 input;
        vec4 sample(vec2 shared) { return texture2D(sampler, shared) + texture(image2D, shared); }
        void main() { Light Light = light; float smooth = Light.buffer; input = sample(vec2(smooth)); }";
    assert_eq!(translate(source).module.functions.len(), 2);
}

#[test]
fn a_file_as_it_is_saved_or_pasted_reads_as_a_clean_one() {
    let clean =
        "#version 300 es\n#define TWO \\\n 2\nint f(int x) {\n  return x\n    >> TWO; // né\n}\n";
    let variants = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\u{a0}"),
        format!("\u{feff}{clean}"),
        format!("/*\n~~~~~~\nBy me\n~~~~~~\n*/\n{clean}"),
        format!("\n\n{}", clean.trim_end()),
        format!("It's this one:\n```glsl\n{clean}```\nThanks"),
    ];
    assert!(listing(clean).contains("ishr x, 2"));
    for variant in variants {
        assert_eq!(listing(&variant), listing(clean), "{variant:?}");
    }
}

#[test]
fn every_instruction_has_its_line_and_a_macro_has_that_of_its_use() {
    let source = "#define TWICE(a) a * 2\n#line 50\nint f(int x) {\n  return TWICE(\n    x);\n}";
    let func = &translate(source).module.functions[0];
    let mut lines: Vec<_> =
        func.placed().map(|(_, value)| func[value].span).map(Span::line).collect();
    lines.dedup();
    assert_eq!(lines, [3, 5, 4].map(Some));
}

#[test]
fn hints_and_qualifiers_that_bind_the_passes_are_kept() {
    let source =
        "layout(local_size_x = 2) in; coherent buffer B { float b; }; volatile shared float s;
        void main() { precise float p = b + s; [[dont_unroll]] while (p < 2.0) b = p; }";
    let module = translate(source).module;
    let func = &module.functions[0];
    assert_eq!(func[func.entry()].hint, Some(Hint::DontUnroll));
    let text = phiscope_core::text::print_mesa(&module);
    for mark in ["fadd!", "(access=coherent)", "(access=coherent|volatile)"] {
        assert!(text.contains(mark), "{mark} in {text}");
    }
}

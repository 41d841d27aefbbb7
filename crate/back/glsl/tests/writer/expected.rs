//! What the text looks like, and what is refused. `UPDATE_EXPECT=1` rewrites `tests/export`.

use expect_test::{expect, expect_file};
use phiscope_back_glsl::{NESTING, write};
use phiscope_core::text::read as read_text;
use phiscope_testkit::{files, test_path};

use crate::{after, assert_export_agrees, read};

/// The first comment of each source names its passes.
#[test]
fn each_source_is_written_as_expected() {
    for path in files(&test_path("export"), "") {
        if path.extension().unwrap() == "expected" {
            continue;
        }
        let source = std::fs::read_to_string(&path).unwrap();
        let passes = source.lines().find_map(|line| line.strip_prefix("// passes:")).unwrap();
        let module = after(passes.trim(), read(&path));
        expect_file![path.with_extension("expected")].assert_eq(&write(&module).unwrap().text);
        assert_export_agrees(&path.to_string_lossy(), &module, None);
    }
}

fn refusal(text: &str) -> String {
    let error = write(&read_text(text).unwrap().module).err().expect(text);
    format!("{}: {}\n", error.line, error.message)
}

#[test]
fn what_has_no_form_is_refused_by_name_and_line() {
    let after_load = [
        "use %x",
        "%y = msad_4x8 %x, %x, %x\n@store_ssbo (%y, 1, 0)",
        "%y = @load_ssbo (%x, 0)\n@store_ssbo (%y, 1, 0)",
        "%y = u2u16 %x\n@store_ssbo (%y, 1, 0)",
        "@store_ssbo (%x, 1, 2)",
        "%y = @masked_swizzle_amd (%x)\n@store_ssbo (%y, 1, 0)",
        "%y = @ddx (%x)\n@store_ssbo (%y, 1, 0)",
        "%y = idiv.checked 7, %x\n@store_ssbo (%y, 1, 0)",
    ];
    let mut all = String::new();
    for rest in after_load {
        all += &refusal(&format!("%x = @load_ssbo (0, 0)\n{rest}"));
    }
    all += &refusal("shader: MESA_SHADER_GEOMETRY\nimpl main {\n}");
    all += &refusal("impl main {\n  call main\n}");
    expect![[r#"
        2: `@use` has no GLSL form
        2: `msad_4x8` has no GLSL form
        2: `@load_ssbo` on a buffer that is chosen at run time has no GLSL form
        3: `@store_ssbo` of other than aligned words, with no member there, has no GLSL form
        2: `@store_ssbo` of other than aligned words, with no member there, has no GLSL form
        2: `@masked_swizzle_amd` has no GLSL form
        2: `@ddx` in a compute shader has no GLSL form
        2: `idiv` that fails on a divisor of 0 has no GLSL form
        0: only vertex, fragment and compute shaders can be written as GLSL, not `MESA_SHADER_GEOMETRY`
        0: the recursion of `main` has no GLSL form
    "#]].assert_eq(&all);
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth: usize| {
        let opening = "if %c {\n@store_ssbo (%x, 1, 0)\n".repeat(depth);
        format!("%x = @load_ssbo (0, 0)\n%c = ilt %x, 3\n{opening}{}", "}\n".repeat(depth))
    };
    assert!(write(&read_text(&nested(NESTING)).unwrap().module).is_ok());
    assert!(refusal(&nested(NESTING + 1)).contains("nests more than 200 deep"));
}

#[test]
fn a_sampler_leaves_its_struct() {
    let source = "#version 330
        struct Material { sampler2D map; float gain; };
        uniform Material material;
        out vec4 colour;
        void main() { colour = material.gain * texture(material.map, vec2(0.5)); }";
    let module = phiscope_front_glsl::read(source.as_bytes(), None).unwrap().module;
    let text = write(&module).unwrap().text;
    assert!(text.contains("struct Material {\n    float gain;\n};"), "{text}");
    assert!(text.contains("layout(binding = 0) uniform sampler2D material_map;"), "{text}");
    assert!(text.contains("material.gain * texture(material_map, vec2(0.5))"), "{text}");
}

#[test]
fn a_block_of_no_known_layout_says_so() {
    let text = write(&read(&test_path("corpus/graphics/tracer.nir"))).unwrap().text;
    let warning =
        "They are in the order of their first use.\nlayout(std140, binding = 2) uniform View";
    assert!(text.contains(warning), "{text}");
}

//! The built-in functions that glslang cannot judge, as it makes no SPIR-V of them.

use phiscope_core::text::print_short;
use phiscope_front_glsl::read;

fn listing(source: &str) -> String {
    print_short(&read(source.as_bytes(), None).unwrap().module)
}

#[test]
fn an_old_name_means_what_the_new_one_does() {
    let shader = |call: &str| {
        listing(&format!(
            "uniform sampler2D s; uniform samplerCube c; uniform sampler2DShadow d; varying vec4 p;
            void main() {{ gl_FragColor = {call}; }}"
        ))
    };
    let pairs = [
        ("texture2D(s, p.xy, 1.0)", "texture(s, p.xy, 1.0)"),
        ("texture2DProj(s, p)", "textureProj(s, p)"),
        ("texture2DLodEXT(s, p.xy, 1.0)", "textureLod(s, p.xy, 1.0)"),
        ("textureCubeGradARB(c, p.xyz, p.yzw, p.zwx)", "textureGrad(c, p.xyz, p.yzw, p.zwx)"),
        ("shadow2DProj(d, p)", "vec4(textureProj(d, p))"),
        ("vec4(shadow2DEXT(d, p.xyz))", "vec4(texture(d, p.xyz))"),
    ];
    for (old, new) in pairs {
        assert_eq!(shader(old), shader(new), "{old}");
    }
}

#[test]
fn a_shader_may_define_a_function_that_is_not_supported_as_a_built_in() {
    let source = "float noise2(float x) { return x; } float f() { return noise2(1); }";
    assert!(listing(source).contains("call noise2"));
}

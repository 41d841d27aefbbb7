//! WGSL: its meaning, its names and lines, and its errors.

use phiscope::timeline::{Linked, Source};
use phiscope_core::ir::Module;
use phiscope_testkit::{files, test_path};
use serde_json::{Value, json};

use crate::support::{fed, printed};

const OUT: &str = "@group(0) @binding(0) var<storage, read_write> out: array<i32, 8>;\n";

const TWO_STAGES: &str = "
    @fragment fn paint(@location(0) tint: vec4f) -> @location(0) vec4f { return tint * gain; }
    @vertex fn place() -> @builtin(position) vec4f { return vec4f(light.power); }
    override gain = 2.0;
    struct Light { colour: vec3f, power: f32 }
    @group(0) @binding(0) var<uniform> light: Light;";

/// What one lane leaves in `out`, which starts as 0, -1, the least integer, and then 7s.
fn computed(declarations: &str, body: &str) -> Value {
    let source = format!("{OUT}{declarations}\n@compute @workgroup_size(1) fn main() {{ {body} }}");
    let inputs = json!({"buffers": {"0": [0, -1, i32::MIN, 7, 7, 7, 7, 7]}});
    let [plain, optimized] = ["", "full"].map(|pipeline| ran(&source, &inputs, &["-p", pipeline]));
    assert_eq!(plain, optimized);
    plain["buffers"]["0"].clone()
}

fn ran(source: &str, inputs: &Value, flags: &[&str]) -> Value {
    let thread = std::thread::current();
    let name = thread.name().unwrap().replace(':', "-");
    let path = format!("{}/{name}.json", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, inputs.to_string()).unwrap();
    let ran = fed(&[&["run", "-", "--inputs", &path], flags].concat(), source);
    assert_eq!(ran.status, 0, "{}", ran.err);
    serde_json::from_str(&ran.out).unwrap()
}

fn read(source: &str) -> Result<Module, String> {
    let opened = Source::open(source.as_bytes(), None, &Linked).map_err(|error| error.to_string());
    Ok(opened?.parse(0, 0).unwrap().module)
}

#[test]
fn each_step_of_full_agrees() {
    for path in files(&test_path("corpus/wgsl"), ".wgsl") {
        let verdicts = printed(&["check", path.to_str().unwrap(), "-p", "full"]);
        assert!(verdicts.contains("vars_to_ssa: agrees on"), "{verdicts}");
    }
}

#[test]
fn a_division_that_would_fail_divides_by_one() {
    let body = "let zero = out[0]; let minus_one = out[1]; let least = out[2];
        out = array(9 / zero, 9 % zero, least / minus_one, least % minus_one,
            i32(9u / u32(zero)), i32(9u % u32(zero)), -out[6] % 4, (vec2(9) / vec2(2, zero)).x);";
    assert_eq!(computed("", body), json!([9, 0, i32::MIN, 0, 9, 0, -3, 4]));
}

#[test]
fn each_variable_starts_as_declared() {
    let declarations =
        "var<workgroup> common_sum: i32; var<private> own: i32; var<private> five = 5;
        fn naga_mod(a: i32, b: i32) -> i32 { return a + b; }";
    let body = "var unset: i32; out[0] = unset + common_sum + own;
        if out[1] < 0 { var inner = vec2(3, 4); inner.x++; out[1] = inner.x; }
        for (var i = 0; i < 2; i++) { var fresh: i32; var one = 1; fresh++; one++; out[2] = fresh + one; }
        { var unset = 6; out[3] = unset; }
        var late = five; late++; out[4] = late;
        out[5] = naga_mod(out[5], 4) % 6;
        let table = array(1, 2, 3); out[6] = table[out[6] - 5];
        out[7] = i32(unset != 0 && 1 / unset == 1);";
    assert_eq!(computed(declarations, body), json!([0, 4, 3, 6, 6, 5, 3, 0]));
}

#[test]
fn each_entry_point_is_a_shader() {
    let inputs = json!({"values": {"tint": [1, 2, 3, 4]}});
    assert_eq!(ran(TWO_STAGES, &inputs, &[])["outputs"], json!({"result": [2.0, 4.0, 6.0, 8.0]}));
    let inputs = json!({"values": {"light": {"power": 3}}});
    let vertex = ran(TWO_STAGES, &inputs, &["--shader", "2"]);
    assert_eq!(vertex["outputs"], json!({"result": [3.0, 3.0, 3.0, 3.0]}));

    let said = fed(&["opt", "-"], TWO_STAGES).err;
    assert!(said.contains("holds 2 shaders, and this is fragment paint"), "{said}");
    assert!(said.contains("4:5: note: took the default for the override `gain`"), "{said}");
}

#[test]
fn bare_functions_start_at_one_that_nothing_calls() {
    let source = "fn outer(n: i32) -> i32 { return inner(n) + 1; }
        override factor = 3;
        fn inner(n: i32) -> i32 { return n * factor; }";
    assert_eq!(ran(source, &json!({"values": {"n": 5}}), &[])["observed"], json!([16]));
}

#[test]
fn an_instruction_has_the_line_and_the_name_that_it_was_written_with() {
    let source = "```wgsl\r\nfn f(n: u32) -> u32 {\r\n  let twice = n * 2u;\r\n  var sum = 1u;\r\n  \
        sum = twice\r\n    >> (n ^ sum);\r\n  return sum;\r\n}\r\n```";
    let module = read(source).unwrap();
    let func = &module.functions[0];
    let mut found = Vec::new();
    for (_, value) in func.placed() {
        if let Some(opcode) = func[value].opcode() {
            found.push((opcode.name(), func[value].span.line()));
        }
    }
    assert_eq!(found, [("imul", Some(3)), ("ixor", Some(6)), ("ushr", Some(5))]);
    let listing = fed(&["opt", "-", "--short"], source).out;
    assert!(listing.contains("var sum: uint") && listing.contains("%twice.1 = imul"), "{listing}");
}

#[test]
fn an_error_has_its_place_and_plain_words() {
    for (body, expected) in [
        ("let x = a + n;", "2:9: `+` cannot take `f32` and `i32`"),
        ("let x = b;", "2:9: no definition in scope for identifier: `b`"),
        ("return n;", "2:8: expected `f32`, found `i32`"),
        ("if a { }", "2:1: a condition has to be a `bool`"),
        ("let x = 1;", "1:1: this function has to return `f32` on every path"),
        ("/* é */ let x = (", "3:1: expected expression, found \"}\""),
    ] {
        let error = read(&format!("fn f(a: f32, n: i32) -> f32 {{\n{body}\n}}")).unwrap_err();
        assert_eq!(error, expected);
    }
    let error = read("@vertex\nfn place() {}").unwrap_err();
    assert!(error.starts_with("2:4: vertex shaders must return"), "{error}");
}

#[test]
fn what_is_deep_is_read_or_refused() {
    let shapes: [fn(usize) -> String; 5] = [
        |depth| format!("return {}n{};", "(".repeat(depth), ")".repeat(depth)),
        |depth| format!("return n{};", " + n".repeat(depth)),
        |depth| format!("return {}n;", "~".repeat(depth)),
        |depth| format!("{} {{}} return n;", "if n == 1 { return 2; } else ".repeat(depth)),
        |depth| format!("{}{} return n;", "if n == 1 {".repeat(depth), "}".repeat(depth)),
    ];
    for (shape, limit) in shapes.into_iter().zip([100, 100, 100, 50, 50]) {
        let at = |depth| {
            fed(&["opt", "-", "--quiet"], format!("fn f(n: i32) -> i32 {{ {} }}", shape(depth)))
        };
        assert_eq!(at(limit - 2).status, 0, "{}", shape(2));
        assert!(at(20_000).err.contains(&format!("at most {limit} deep")), "{}", shape(2));
    }
    let returning = |value: String| read(&format!("fn f(m: mat2x2f) -> f32 {{ return {value}; }}"));
    assert!(returning(["m[0].x * m[1].y * 2.0"; 90].join(" + ")).is_ok());
    let sums_of_sums = "(".repeat(50) + "1" + &(" + 1".repeat(50) + ")").repeat(50);
    assert!(returning(sums_of_sums).unwrap_err().contains("100 deep"));
    let chain = (0..5_000).map(|link| format!("const c{link} = c{};\n", link + 1));
    assert!(
        read(&format!("fn f() {{}}{}", chain.collect::<String>())).unwrap_err().contains("2000")
    );
}

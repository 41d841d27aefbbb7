//! Small texts that stand for too much, and large ones that must still be read.

use phiscope_core::limits;
use phiscope_front_glsl::read;

#[track_caller]
fn assert_refused(source: &str, words: &str) {
    let error = read(source.as_bytes(), None).map(|_| ()).unwrap_err();
    assert!(error.message.contains(words), "{error:?}");
}

fn in_function(body: &str) -> String {
    format!("int f(int x) {{ {body} return x; }}")
}

#[test]
fn macros_that_double_are_stopped() {
    let mut doubling = String::from("#define M0 x\n");
    for level in 1..40 {
        doubling += &format!("#define M{level} M{0} + M{0}\n", level - 1);
    }
    assert_refused(&format!("{doubling}{}", in_function("x = M39;")), "expanding the macros");
    assert_refused(&format!("{doubling}#if M39\n#endif"), "expanding the macros");

    let pasting =
        format!("#define P(a) a##a\n#define Q(a) P(a)\n{}x{}", "Q(".repeat(50), ")".repeat(50));
    assert_refused(&pasting, "expanding the macros");
    let nested = format!("#define F(a) a\n{}x{}", "F(".repeat(70), ")".repeat(70));
    assert_refused(&nested, "64 deep");
}

#[test]
fn deep_nesting_is_refused_and_overflows_no_stack() {
    for count in [limits::GLSL_NESTING + 1, 20_000] {
        let bodies = [
            format!("x = {}x{};", "abs(".repeat(count), ")".repeat(count)),
            format!("x = {}x;", "~".repeat(count)),
            format!("{}x;", "x = ".repeat(count)),
            format!("x{};", ".x".repeat(count)),
            format!("x{};", ", x".repeat(count)),
            format!("{}{}", "{".repeat(count), "}".repeat(count)),
            format!("{}x++;", "if (x > 0) ".repeat(count)),
            format!("{}x++;", "while (x > 0) ".repeat(count)),
            format!("{}x++;{}", "do ".repeat(count), "while (x > 0);".repeat(count)),
            format!("{}int y;{}", "struct { ".repeat(count), "} y;".repeat(count)),
            format!("int y{};", "[1]".repeat(count)),
        ];
        for body in bodies {
            assert_refused(&in_function(&body), "nest");
        }
        assert_refused(&format!("#if {}1\n#endif", "(".repeat(count)), "nest");
    }
}

#[test]
fn long_chains_are_no_nesting() {
    let sum = format!("x = x{};", " + x".repeat(1_900));
    let chain = "if (x == 1) x++; else ".repeat(900) + "x--;";
    let table = format!("const int t[] = int[]({}1); x = t[x];", "-1, ".repeat(10_000));
    for body in [sum, chain, table] {
        read(in_function(&body).as_bytes(), None).unwrap();
    }
}

#[test]
fn a_huge_array_can_be_indexed_but_not_moved() {
    let arrays = "int a[100000][100000], b[100000][100000];";
    read(in_function(&format!("{arrays} a[x][x] = x;")).as_bytes(), None).unwrap();
    assert_refused(&in_function(&format!("{arrays} a = b;")), "values in all");

    let mut structs = String::from("struct S0 { int a; };");
    for level in 1..60 {
        structs += &format!("struct S{level} {{ S{} a, b; }};", level - 1);
    }
    assert_refused(&format!("{structs} buffer B {{ S59 s; }}; void main() {{}}"), "values in all");
    assert_refused(&" ".repeat(limits::GLSL_BYTES + 1), "at most 4 MB");
}

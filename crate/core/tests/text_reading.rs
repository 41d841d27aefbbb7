//! What the reader makes of each dialect, of fragments, and of mistakes.

use std::fmt::Write;
use std::path::Path;

use expect_test::{expect, expect_file};
use phiscope_core::driver::Driver;
use phiscope_core::error::Diagnostic;
use phiscope_core::limits;
use phiscope_core::pipeline::Pipeline;
use phiscope_core::text::{Document, print_mesa, print_short, read};
use phiscope_core::verify::verify;
use phiscope_testkit::{assert_reads_back, files, test_path};

fn located(diagnostic: &Diagnostic) -> String {
    format!("{}:{}: {}", diagnostic.line, diagnostic.column, diagnostic.message)
}

/// Each `.expected` file has what was said about its input, and the short form of what was read.
#[test]
fn dialects_fragments_and_figures() {
    for path in files(&test_path("inputs/nir"), ".nir") {
        let document = Document::scan(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let mut found = String::new();
        for dump in document.shaders.iter().flatten() {
            let parsed = document.parse(dump).unwrap_or_else(|error| panic!("{path:?}: {error:?}"));
            _ = writeln!(
                found,
                "// {}, after {}",
                dump.title,
                dump.pass.as_deref().unwrap_or("no pass")
            );
            parsed
                .notes
                .iter()
                .for_each(|note| _ = writeln!(found, "// note at {}", located(note)));
            parsed
                .mesa_errors
                .iter()
                .for_each(|error| _ = writeln!(found, "// Mesa at {}", located(error)));
            verify(&parsed.module).iter().for_each(|fault| {
                _ = writeln!(
                    found,
                    "// invalid at {}: {}",
                    fault.span.line().unwrap(),
                    fault.message
                )
            });
            found += &print_short(&parsed.module);
            assert_reads_back(&path.display().to_string(), &parsed.module);
        }
        expect_file![path.with_extension("expected")].assert_eq(&found);
    }
}

#[test]
fn a_mistake_gets_its_line_column_and_cause() {
    let mistakes = [
        "",
        "x = iadd 1,",
        "x = iadd 1",
        "x = 1 2",
        "x = 5000000000",
        "x = (1 + 2",
        "while x < 3 {\n}",
        "A:\n  goto B",
        "A:\n  goto A\nA:",
        "A:\n  loop { }\n  goto A",
        "x = 1\n}\nuse x",
        "impl main {\n  use %x\n}",
        "impl main {\n  use y\n}",
        "impl main {\n  %x = 1\n  %x = 2\n}",
        "impl main {\n  loop {\n    break\n    use 1\n  }\n}",
        "impl main {\n  if ? {\n}",
        "impl main {\n  x = 1 }\n  use x\n}",
        "impl main {\n  else { }\n}",
        "impl main {\n  33 %x = 1\n}",
        "impl main {\n  %x = phi b7: 1\n}",
        "impl main {\n  %x = 1\n  %y = mov %x.q\n}",
        "shader: MESA_SHADER_VERTEX\nname: cut",
        "shader: MESA_SHADER_VERTEX\nimpl main {\n  block b0:\n  32 %1 = ineg %0\n}",
        "x = 1\ny = x ^^ 2",
        "x = 1\ny = x <<< 2",
        "x = 1\ny = 2 <== x",
        "x = fadd.saturate 1, 2",
        "impl main { use 1 } use 2",
        "var x: int = y + 1",
        "var x: int junk\nimpl main { }",
        "struct Pair { low: int } junk\nimpl main { }",
        "32 %1 = ineg %0\n}\n@store_shared (%1, %0)",
        "We get\n\n  32 %1 = ineg %0\n  32 %2 iadd %1, %1",
        "32 %x = ?\n\nwhile %x < 3 {\n}",
        "It changes:\n\n-vec1 32 ssa_1 = ineg ssa_0\n+vec1 32 ssa_1 = inot ssa_0",
        "- 32 %1 = ineg %0\n+ 32 %2 = inot %0",
        "shader: MESA_SHADER_VERTEX\ndecl_function main (0 params)\n)\";",
        "if %0 {\n block b1: // succs: b3\n} else {\n block b2: // succs: b3\nblock b3:\nloop {",
    ];
    let errors = mistakes
        .map(|text| read(text).map_or_else(|error| located(&error), |_| format!("read: {text}")));
    expect![[r#"
        1:1: there is no IR here: paste a NIR dump, or pick an example
        1:12: expected a value, but the line ends
        1:5: iadd takes 2 operands, not 1
        1:7: expected the end of the instruction, found `2`
        1:5: this does not fit in 32 bits
        1:11: expected `)`, but the line ends
        1:1: the only loop is `loop { }`; leave it with `if ... { break }`
        2:8: there is no block B
        3:1: there is already a block A
        2:3: a body that uses goto cannot also hold `if { }` or `loop { }`
        2:1: this `}` closes nothing; if the text starts inside an `if` or a `loop`, include the line that opens it
        2:7: %x is never defined
        2:7: `y` is neither declared nor assigned
        3:3: %x is already defined on line 2; a name without `%` can be assigned again
        4:5: nothing can follow `break` in its block
        3:1: the text ends before the `{` of line 1 is closed; a `}` is missing, or the dump is cut off
        3:3: this stands outside any function; is there a `}` too many above?
        2:3: this `else` belongs to no `if`
        2:3: a size is 1, 8, 16, 32 or 64 bits, with up to 16 components, as in `32` or `16x4`
        2:12: there is no block b7
        3:14: expected a swizzle such as `.xy`, found `.q`
        2:1: the text ends before any code
        4:16: %0 is never defined
        2:7: `^^` is not an operator; exclusive or is `^`
        2:7: `<<<` is not an operator
        2:7: `<==` is not an operator
        1:5: `.saturate` is not `.sat`, `.nsw` or `.nuw`
        1:21: this stands outside any function; is there a `}` too many?
        1:14: a declaration takes only a constant of type int
        1:12: expected the end of the line, found `junk`
        1:26: expected the end of the line, found `junk`
        2:1: this `}` closes nothing; if the text starts inside an `if` or a `loop`, include the line that opens it
        4:9: expected `=`, found `iadd`
        3:1: the only loop is `loop { }`; leave it with `if ... { break }`
        3:1: this reads as a diff; keep one side of it, without `+` and `-`
        2:1: this reads as a diff; keep one side of it, without `+` and `-`
        3:1: the text ends before any code
        2:2: a `}` is missing near here: the braces do not lead where this `succs` comment says
    "#]].assert_eq(&(errors.join("\n") + "\n"));
}

#[test]
fn hints_come_only_from_comments_that_are_hints() {
    let hint = |comment: &str| {
        let module = read(&format!("loop // {comment} {{\n}}")).unwrap().module;
        let func = &module.functions[0];
        func[func.entry()].hint
    };
    assert_eq!(hint("don't unroll"), Some(phiscope_core::ir::Hint::DontUnroll));
    assert_eq!(hint("do not unroll"), None);
    assert_eq!(hint("already unrolled"), None);
}

/// However a line of code is garbled and laid out, it is read, refused, or named in a note.
#[test]
fn a_line_among_prose_is_never_lost_in_silence() {
    let lines = [
        "32 %9 = imul %1, %1",
        "32 %9 imul %1, %1",
        "%9 = imul %1, %1",
        "r9 = imul %1, %1",
        "@imul (%1)",
        "imul %1, %1",
        "imul of both (%1)",
        "call imul",
        "imul()",
        "so that 32 %9 = imul %1, %1 is next",
    ];
    let listing = "  32 %1 = ineg %0";
    for line in lines {
        let layouts = [
            format!("We get this:\n{listing}\n  {line}\nand no more."),
            format!("We get this:\n\n{listing}\n\n  {line}\n\nand no more."),
            format!("We get this:\n  {line}\n{listing}"),
            format!("First comes\n\n  {line}\n\nand then we get\n\n{listing}"),
            format!("```\n{listing}\n```\n\nand then we get\n\n  {line}"),
        ];
        for text in layouts {
            let number = text.lines().position(|other| other.contains(line)).unwrap() as u32 + 1;
            let document = Document::scan(&text).unwrap();
            let tells = |dump| match document.parse(dump) {
                Ok(parsed) => {
                    print_short(&parsed.module).contains("imul")
                        || parsed.notes.iter().any(|note| note.line == number)
                }
                Err(error) => error.line == number,
            };
            assert!(document.shaders.iter().flatten().any(tells), "{text}");
        }
    }
}

#[test]
fn a_slip_in_typed_code_is_not_skipped_as_prose() {
    for slip in ["gotoo B or C", "go to B or C", "x iadd x, 1", "Dear sir, this is no program"] {
        let error = read(&format!("A: x = 0\n{slip}\nB: x = 1\nC: use x")).err();
        assert_eq!(error.map(|error| error.line), Some(2), "{slip}");
    }
}

#[test]
fn nesting_is_read_up_to_its_limit_on_a_small_stack() {
    let nested =
        |depth| format!("impl main {{\n{}{}}}", "loop {\n".repeat(depth), "}\n".repeat(depth));
    let work = move || {
        assert_reads_back("nested loops", &read(&nested(limits::NESTING)).unwrap().module);
        assert!(read(&nested(limits::NESTING + 1)).unwrap_err().message.contains("1000 deep"));
        for (opening, closing) in [("(", ")"), ("a[", "]"), ("1 + f(", ")")] {
            let brackets = format!("x = {}1{}", opening.repeat(10_000), closing.repeat(10_000));
            assert!(read(&brackets).is_err());
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

/// Each entry is the names of the passes that ran, and the dump that the last of them printed.
fn log_with_no_hash(path: &Path) -> Vec<String> {
    let mut module = read(&std::fs::read_to_string(path).unwrap()).unwrap().module;
    module.header.retain(|line| !line.starts_with("source_"));
    let passes = "vars_to_ssa, repeat(cleanup, simplify_loops, vars_to_ssa, loop_unroll)";
    let pipeline = Pipeline::parse(passes).unwrap();
    let (mut driver, mut entries, mut names) =
        (Driver::unverified(&pipeline), Vec::new(), String::new());
    while let Some(step) = driver.step(&mut module) {
        _ = writeln!(names, "nir_{}", step.invocation);
        if step.changed {
            entries.push(std::mem::take(&mut names) + &print_mesa(&module));
        }
    }
    entries
}

/// Neighbours in the corpus are much alike, such as the loops that count up and down.
#[test]
fn shaders_with_one_header_are_told_apart_in_a_log() {
    let paths = files(&test_path("corpus/shaders"), "vars.nir");
    let logs: Vec<_> = paths.iter().map(|path| log_with_no_hash(path)).collect();
    let mut wrong = Vec::new();
    for pair in logs.windows(2) {
        let entries = |shader: usize| {
            pair[shader].iter().enumerate().map(move |(step, entry)| (step, shader, entry))
        };
        let in_sequence: Vec<_> = entries(0).chain(entries(1)).collect();
        let mut in_turns = in_sequence.clone();
        in_turns.sort();
        for (order, log) in [("in sequence", in_sequence), ("in turns", in_turns)] {
            let text: String = log.iter().map(|(.., entry)| entry.as_str()).collect();
            let document = Document::scan(&text).unwrap();
            let mut found: Vec<_> = (0..)
                .zip(&document.shaders)
                .flat_map(|(shader, dumps)| {
                    dumps.iter().map(move |dump| (dump.lines.start, shader))
                })
                .collect();
            found.sort();
            if !found.iter().map(|dump| dump.1).eq(log.iter().map(|entry| entry.1)) {
                wrong.push(order);
            }
        }
    }
    // In turns, a shader that is unrolled down to a few common lines can pass for its neighbour.
    assert!(wrong.len() <= 1 && !wrong.contains(&"in sequence"), "{wrong:?}");
}

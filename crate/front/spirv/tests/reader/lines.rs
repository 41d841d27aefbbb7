//! Debug information gives an instruction its true line, or none.

use phiscope_core::front::Translation;
use phiscope_core::ir::Span;
use phiscope_core::opcode::Family;
use phiscope_front_spirv::read;
use phiscope_testkit::{files, test_path};
use rspirv::spirv::Op;

use crate::support::{Kernel, WORD, with_string};

/// Each stands once in `main.comp` or in what that includes.
const OPERATIONS: [Family; 8] = [
    Family::Imul,
    Family::Isub,
    Family::Iadd,
    Family::Ixor,
    Family::Ior,
    Family::Iand,
    Family::Ishl,
    Family::Ushr,
];

fn translate(name: &str) -> Translation {
    read(&std::fs::read(test_path(&format!("inputs/spirv-lines/{name}"))).unwrap()).unwrap()
}

fn line_of(translation: &Translation, family: Family) -> Option<u32> {
    let mut insts = translation.module.functions.iter().flat_map(|func| func.insts.values());
    insts.find(|inst| inst.family() == Some(family)).unwrap().span.line()
}

#[test]
fn lines_are_those_of_the_embedded_text() {
    let text = std::fs::read_to_string(test_path("inputs/spirv-lines/main.comp")).unwrap();
    for name in ["g.spv", "gVS.spv"] {
        let translation = translate(name);
        let source = translation.embedded_source.as_ref().unwrap();
        assert_eq!((&*source.file, &source.text), ("main.comp", &text), "{name}");
        let lines = OPERATIONS.map(|family| line_of(&translation, family));
        let expected = [None, Some(7), Some(9), Some(15), Some(17), None, None, Some(23)];
        assert_eq!(lines, expected, "{name}");

        let main = &translation.module.functions[translation.module.entry()];
        assert_eq!(main[main.layout[1]].span.line(), Some(8), "the loop's header in {name}");
    }
}

#[test]
fn without_a_text_they_are_the_compilers_for_the_main_file() {
    let translation = translate("gV.spv");
    assert_eq!(translation.embedded_source, None);
    let lines = OPERATIONS.map(|family| line_of(&translation, family));
    assert_eq!(
        lines,
        [None, Some(7), Some(9), Some(100), Some(50), Some(200), Some(200), Some(300)]
    );
}

#[test]
fn each_pair_carries_its_source() {
    let binaries = files(&test_path("corpus/pairs"), "source.spv");
    assert!(!binaries.is_empty());
    for path in binaries {
        let source = read(&std::fs::read(&path).unwrap()).unwrap().embedded_source.unwrap();
        let beside = std::fs::read_to_string(path.with_file_name(&source.file)).unwrap();
        assert_eq!(source.text, beside, "{}", path.display());
    }
}

/// An `ixor` that is marked with line 2 of a text in two pieces, and an `ior` after the mark's end.
fn marked_kernel(first: &str, second: &str) -> Translation {
    let mut kernel = Kernel::new();
    let file = kernel.ty(Op::String, &with_string(&[], "a.cl"));
    kernel.annotate(Op::Source, &with_string(&[3, 120, file], first));
    kernel.annotate(Op::SourceContinued, &with_string(&[], second));
    let one = kernel.constant(WORD, 1);
    kernel.effect(Op::Line, &[file, 2, 0]);
    kernel.value(Op::BitwiseXor, WORD, &[one, one]);
    kernel.effect(Op::NoLine, &[]);
    kernel.value(Op::BitwiseOr, WORD, &[one, one]);
    kernel.read().unwrap()
}

#[test]
fn a_text_may_come_in_pieces_and_a_mark_may_end() {
    let translation = marked_kernel("\u{feff}one\r", "\ntwo\r\n");
    assert_eq!(translation.embedded_source.as_ref().unwrap().text, "one\ntwo\n");
    assert_eq!(line_of(&translation, Family::Ixor), Some(2));
    assert_eq!(line_of(&translation, Family::Ior), None);
}

#[test]
fn a_line_that_cannot_be_known_is_not_given() {
    let line_in = |text| line_of(&marked_kernel(text, ""), Family::Ixor);
    assert_eq!(line_in("one"), None);
    assert_eq!(line_in("one\ntwo\n#line FIRST\nfour"), None);
    assert_eq!(line_in("#ifdef A\n#line 2\n#endif\nfour"), None);
    assert_eq!(line_in("#line 2 \"b.cl\"\ntwo\n#line 2 \"a.cl\"\nfour"), Some(4));
    assert_eq!(line_in("#version 450\n#line 1\nthree\nfour"), Some(4));
    assert_eq!(line_in("#version 150\n#line 1\nthree\nfour"), Some(3));
}

#[test]
fn a_span_keeps_its_bytes() {
    let translation = translate("g.spv");
    let mut insts = translation.module.functions.iter().flat_map(|func| func.insts.values());
    assert!(insts.all(|inst| matches!(inst.span, Span::Bytes { .. })));
}

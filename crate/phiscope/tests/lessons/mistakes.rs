//! The mistakes that a teacher makes in a lesson.

use std::rc::Rc;

use phiscope::engine::{Engine, Linked, catalogue};
use phiscope_protocol::lesson::{self, Blocks, Fenced, OtherBlock};
use phiscope_protocol::{Error, Reply, Request, State, Work};

pub fn check(pages: &[Blocks]) -> Vec<Error> {
    let request = Request::new(&State::default(), Work::CheckLesson(Rc::new(pages.into())), None);
    match Engine::new(Rc::new(Linked)).answer(request, &mut |_| {}) {
        Reply::LessonChecked(mistakes) => mistakes,
        other => panic!("{other:?}"),
    }
}

/// The program starts on line 2, and the settings on line 11.
fn page(program: &str, settings: &str) -> Blocks {
    let program = Some(Fenced { line: 1, text: program.into() });
    Blocks { program, show: Fenced { line: 10, text: settings.into() } }
}

const PROGRAM: &str = "A: x = 0\n goto B or C\nB: x = 1\nC: use x";

#[test]
fn each_mistake_has_its_line_and_its_word() {
    let cases = [
        ("stpe: 1", "`stpe`; did you mean `step`?"),
        ("Step: 1", "did you mean `step`?"),
        ("step 1", "expected `name: value`"),
        ("step: one", "not `one`"),
        ("step: 7", "no step 7; the last is 1"),
        ("compared: 2", "no step 2"),
        ("lane: 8", "no lane 8"),
        ("wave: yes", "not `yes`"),
        ("tab: dif", "did you mean `diff`?"),
        ("language: spirv", "wgsl, nir, llvm, bril, bril-json"),
        ("overlays: loops, frontiers", "`frontiers`; did you mean `frontier`?"),
        ("decision: needs a fi", "needs a fi"),
        ("selection: %y.1", "no `%y.1`"),
        ("function: mian", "did you mean `main`?"),
        ("folded: B", "header `B`"),
        ("inputs: {\"lane\": 2}", "`lane`"),
        ("exercise: {\"fronteer\": {\"block\": \"B\"}}", "`fronteer`"),
        ("exercise: {\"frontier\": {\"block\": \"Z\"}}", "no block Z"),
        ("exercise: {\"phis\": {\"variable\": \"x\"}}", "needs the setting `flavour`"),
        ("exercise: {\"closing\": {\"skip_invariants\": 1}}", "is true or false, not `1`"),
        ("exercise: \"frontier\"", "a name and its settings"),
        ("pipeline: dce", "set twice"),
    ];
    for (line, words) in cases {
        let mistakes = check(&[page(PROGRAM, &format!("pipeline: vars_to_ssa\n{line}"))]);
        let [mistake] = &mistakes[..] else { panic!("{line}: {mistakes:?}") };
        assert!(mistake.line == 12 && mistake.message.contains(words), "{line}: {mistake}");
    }
}

#[test]
fn a_mistake_that_pages_share_is_listed_once() {
    let later = Blocks { show: Fenced { line: 20, text: "step: 0".into() }, ..page(PROGRAM, "") };
    let in_pipeline = check(&[page(PROGRAM, "pipeline: vars_to_sa"), later]);
    assert!(
        matches!(&in_pipeline[..], [only] if only.line == 11 && only.message.contains("vars_to_sa"))
    );
    let broken = page("x = 1\ny = iadd x,", "");
    assert!(matches!(&check(&[broken.clone(), broken])[..], [only] if only.line == 3));
}

#[test]
fn a_misspelt_fence_is_told_from_a_quotation() {
    let is_flagged = |word: &str, text: &str| {
        let block = OtherBlock { line: 1, word: word.into(), text: text.into() };
        lesson::misspelt_fence(&block, &catalogue()).is_some()
    };
    for word in ["progam", "Program", "shwo", "shows", "show step"] {
        assert!(is_flagged(word, ""), "{word}");
    }
    assert!(is_flagged("", "step: 1") && is_flagged("page", "step: 1"));
    assert!(
        !is_flagged("sh", "ls") && !is_flagged("", "A: x = 1") && !is_flagged("text", "step: 1")
    );
}

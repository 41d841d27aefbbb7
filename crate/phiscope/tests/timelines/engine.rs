//! The worker's answers to one state after another.

use std::cell::RefCell;
use std::rc::Rc;

use phiscope::engine::{Engine, FrontEnds, Linked, Translation, catalogue};
use phiscope::timeline::{Glsl, Reader};
use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Module;
use phiscope_protocol::lesson::{Blocks, Fenced};
use phiscope_protocol::scene::Change;
use phiscope_protocol::{
    Fault, Language, Overlay, Program, Reply, Request, Showing, State, Syntax, Tab, Target, Update,
    View, Work,
};
use phiscope_testkit::{files, test_path};

fn engine() -> Engine {
    Engine::new(Rc::new(Linked))
}

fn showing(state: &State) -> Request {
    Request::new(state, Work::Show(Showing::default()), None)
}

fn show(engine: &mut Engine, state: &State) -> Update {
    match engine.answer(showing(state), &mut |_| {}) {
        Reply::Shown(update) => *update,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_selection_keeps_its_name_through_an_edit() {
    let mut engine = engine();
    let source = "%a = ?\n%b = iadd %a, %a\nuse %b";
    let mut state = State::from(Program::new(source, ""));
    state.view.selection = Some("%b".into());
    show(&mut engine, &state);
    state.program = Program::new(format!("%first = ?\n{source}"), "");
    assert_eq!(show(&mut engine, &state).inspection.unwrap().name, "%b");
}

#[test]
fn what_the_page_has_is_not_sent_again() {
    let mut engine = engine();
    let mut state = State::from(Program::new("x = ?\nuse x", "vars_to_ssa"));
    let sent = |update: Update| (update.overview.is_some(), update.scenes.is_some());
    assert_eq!(sent(show(&mut engine, &state)), (true, true));
    assert_eq!(sent(show(&mut engine, &state)), (false, false));
    state.view.step = Some(0);
    assert_eq!(sent(show(&mut engine, &state)), (false, true));
}

#[test]
fn a_source_crosses_once() {
    let mut engine = engine();
    let state = State::from(Program::new("x = ?\nuse x\n".repeat(100), ""));
    let first = Request::new(&state, Work::Print, None);
    let second = Request::new(&state, Work::Print, Some(&state.program.source));
    let [first, second] = [first, second].map(|request| serde_json::to_vec(&request).unwrap());
    assert!(second.len() < state.program.source.len());

    let printed = engine.answer(serde_json::from_slice(&first).unwrap(), &mut |_| {});
    assert!(matches!(printed, Reply::Printed(_)));
    assert_eq!(engine.answer(serde_json::from_slice(&second).unwrap(), &mut |_| {}), printed);
}

#[test]
fn the_catalogue_needs_no_program() {
    let request = Request::new(&State::default(), Work::Catalogue, None);
    assert_eq!(engine().answer(request, &mut |_| {}), Reply::Catalogue(Rc::new(catalogue())));
}

#[test]
fn a_step_past_the_last_has_no_verdict() {
    let state = State::from(Program::new("use 1", "dce"));
    for work in [Work::Check(Target::Step(2)), Work::Reduce(Target::Step(2))] {
        let reply = engine().answer(Request::new(&state, work, None), &mut |_| {});
        let Reply::Failed(Fault::Work, error) = reply else { panic!("{reply:?}") };
        assert_eq!(error.message, "there is no step 2; the last is 1");
    }
}

#[test]
fn a_failure_says_whether_the_source_or_the_pipeline_is_at_fault() {
    for (source, pipeline, expected) in [
        ("use 1", "dec", Fault::Pipeline),
        ("y = iadd x,", "dce", Fault::Source(None)),
        ("#version 450", "dce", Fault::Source(Some(Language::Glsl(None)))),
    ] {
        let reply = engine().answer(showing(&Program::new(source, pipeline).into()), &mut |_| {});
        assert!(matches!(reply, Reply::Failed(fault, _) if fault == expected), "{reply:?}");
    }
}

#[test]
fn a_printed_step_says_which_it_is() {
    let request = Request::new(&Program::new("use 1", "dce").into(), Work::Print, None);
    let reply = engine().answer(request, &mut |_| {});
    let Reply::Printed(printed) = reply else { panic!("{reply:?}") };
    assert_eq!(printed.step, 1);
    assert_eq!(printed.title, "dce");
    assert_eq!(printed.function, "main");
}

#[test]
fn the_input_is_printed_under_all_its_notes_whatever_the_pipeline() {
    let source: String = (0..250).map(|number| format!("use %unknown{number}\n")).collect();
    let overview = show(&mut engine(), &Program::new(&source, "").into()).overview.unwrap();
    assert!(overview.more_notes > 0);

    let request = Request::new(&Program::new(&source, "dec").into(), Work::PrintInput, None);
    let reply = engine().answer(request, &mut |_| {});
    let Reply::PrintedInput(text) = reply else { panic!("{reply:?}") };
    let comments = text.lines().take_while(|line| line.starts_with("// ")).count();
    assert_eq!(comments, overview.notes.len() + overview.more_notes);
    assert!(text.starts_with(&format!("// {}\n", overview.notes[0].message)));
}

#[test]
fn the_frontier_overlay_asks_for_a_block_until_one_is_selected() {
    let mut state = State::from(Program::new("A: x = ?\n goto B\nB: use x", ""));
    assert_eq!(show(&mut engine(), &state).hint, None);
    state.view.overlays.push(Overlay::FRONTIER);
    assert!(show(&mut engine(), &state).hint.unwrap().starts_with("Click a block's label"));
    state.view.selection = Some("B".into());
    assert_eq!(show(&mut engine(), &state).hint, None);
}

/// As in a worker, which starts with only the reader of figures.
#[derive(Default)]
struct Loaded(RefCell<Vec<Language>>);

impl FrontEnds for Loaded {
    fn has(&self, language: Language) -> bool {
        language == Language::Figure || self.0.borrow().contains(&language)
    }

    fn read(&self, language: Language, source: &[u8]) -> Result<Translation, Diagnostic> {
        if !self.has(language) {
            return Err(Diagnostic::whole("not loaded"));
        }
        Linked.read(language, source)
    }

    fn llvm_reader(&self) -> Reader {
        Linked.llvm_reader()
    }

    fn write_glsl(&self, module: &Module) -> Result<Glsl, Diagnostic> {
        Linked.write_glsl(module)
    }
}

#[test]
fn a_front_end_is_asked_for_until_it_is_there() {
    let loaded = Rc::new(Loaded::default());
    let mut engine = Engine::new(loaded.clone());
    let nir = State::from(Program::new("use 1", ""));
    assert_eq!(engine.front_end_needed(&showing(&nir)), None);
    show(&mut engine, &nir);

    for (path, language) in [
        (test_path("inputs/bril/core.bril"), Language::Bril),
        (test_path("inputs/bril/countdown.json"), Language::BrilJson),
        (files(&test_path("corpus/shaders"), ".spv").remove(0), Language::Spirv),
    ] {
        let state = State::from(Program::new(std::fs::read(path).unwrap(), ""));
        assert_eq!(engine.front_end_needed(&showing(&state)), Some(language));
        assert!(matches!(engine.answer(showing(&state), &mut |_| {}), Reply::Failed(..)));
        loaded.0.borrow_mut().push(language);
        assert_eq!(engine.front_end_needed(&showing(&state)), None);
        assert_eq!(show(&mut engine, &state).overview.unwrap().language, language);
    }
}

#[test]
fn a_lesson_asks_for_the_front_end_of_any_page() {
    let page = |program: &str| Blocks {
        program: Some(Fenced { line: 1, text: program.into() }),
        show: Fenced { line: 5, text: String::new() },
    };
    let work = Work::CheckLesson(Rc::new(vec![page("use 1"), page("@main {\n}")]));
    let engine = Engine::new(Rc::new(Loaded::default()));
    let needed = engine.front_end_needed(&Request::new(&State::default(), work, None));
    assert_eq!(needed, Some(Language::Bril));
}

#[test]
fn a_diff_in_mesas_syntax_overlooks_only_the_numbers_of_values_and_blocks() {
    let dump = |first: u32, base: u32| {
        let second = first + 1;
        format!(
            "shader: MESA_SHADER_COMPUTE\nimpl main {{\nblock b0:\n\
             32 %{first} = @load_local_invocation_index\n\
             32 %{second} = @load_shared (%{first}) (base={base})\n\
             @store_shared (%{second}, %{first}) (base=4)\nblock b1:\n}}\n"
        )
    };
    let log = format!("{}nir_opt_offsets\n{}", dump(0, 0), dump(5, 16));
    let view = View { tab: Tab::Diff, syntax: Some(Syntax::Mesa), ..View::default() };
    let state = State { view, ..Program::new(log, "").into() };
    let diff = show(&mut engine(), &state).diff.unwrap();
    let added: Vec<_> = diff.iter().filter(|line| line.change == Change::Added).collect();
    assert!(matches!(added[..], [line] if line.code.text.contains("base=16")), "{diff:?}");
}

#[test]
fn a_step_names_all_the_passes_that_it_lacks() {
    let gotos = "A: i = 0\n goto B\nB: if i < 9 goto C else D\nC: i = i + 1\n goto B\nD: use i";
    let lacking = |pipeline| {
        let state = State::from(Program::new(gotos, pipeline));
        show(&mut engine(), &state).caption.prerequisites
    };
    assert_eq!(lacking("loop_analyze"), ["lower_goto_ifs", "vars_to_ssa"]);
    assert_eq!(lacking("lower_goto_ifs, loop_unroll"), ["vars_to_ssa"]);
    assert_eq!(lacking("licm"), ["vars_to_ssa"]);
    assert_eq!(lacking("const_prop"), ["lower_goto_ifs"]);
    assert!(lacking("lower_goto_ifs, vars_to_ssa, loop_analyze").is_empty());
    assert!(lacking("vars_to_ssa, licm").is_empty());
    assert!(lacking("dce").is_empty());
}

//! The worker's answers to one state after another.

use phiscope::studio::scene::Change;
use phiscope::studio::{Engine, Reply, Request, Showing, State, Tab, Update, Work};

fn show(engine: &mut Engine, source: &str, state: &State) -> Update {
    let work = Work::Show(Showing::default());
    let request = Request { state: state.clone(), source: Some(source.into()), work };
    let Reply::Shown(update) = engine.answer(request, &mut |_| {}) else { panic!("{source}") };
    *update
}

#[test]
fn a_selection_keeps_its_name_through_an_edit() {
    let (mut engine, source) = (Engine::default(), "%a = ?\n%b = iadd %a, %a\nuse %b");
    let state = State { selection: Some("%b".into()), ..State::default() };
    show(&mut engine, source, &state);
    let edited = show(&mut engine, &format!("%first = ?\n{source}"), &state);
    assert_eq!(edited.inspection.unwrap().name, "%b");
}

#[test]
fn what_the_page_has_is_not_sent_again() {
    let (mut engine, source) = (Engine::default(), "x = ?\nuse x");
    let state = State { pipeline: "vars_to_ssa".into(), ..State::default() };
    let sent = |update: Update| (update.overview.is_some(), update.scenes.is_some());
    assert_eq!(sent(show(&mut engine, source, &state)), (true, true));
    assert_eq!(sent(show(&mut engine, source, &state)), (false, false));
    let stepped = State { step: Some(0), ..state };
    assert_eq!(sent(show(&mut engine, source, &stepped)), (false, true));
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
    let state = State { tab: Tab::Diff, mesa_syntax: true, ..State::default() };
    let diff = show(&mut Engine::default(), &log, &state).diff.unwrap();
    let added: Vec<_> = diff.iter().filter(|line| line.change == Change::Added).collect();
    assert!(matches!(added[..], [line] if line.code.text.contains("base=16")), "{diff:?}");
}

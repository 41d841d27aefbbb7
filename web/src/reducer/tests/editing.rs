use phiscope_protocol::{Fault, Language, Overlay, Program, State};

use super::page::{Page, SOURCE};
use crate::action::{Action, Beside, Direction, Edit, EditKind, OptionValue};
use crate::model::Pane;

const LISTING: &str = "// pipeline: vars_to_ssa\nuse 1\n";

fn paste(page: &mut Page, text: &str) {
    page.paste(text);
    page.draw();
}

fn set_option(at: usize, name: &str, value: OptionValue) -> Action {
    Action::SetOption { at, name: name.into(), value }
}

#[test]
fn a_paste_is_undone_with_its_pipeline() {
    let mut page = Page::settled("dce");
    let before = page.model.state.clone();
    paste(&mut page, LISTING);
    assert_eq!(page.model.state.program.pipeline, "vars_to_ssa");
    assert_eq!(page.notice(), Some("The pasted text replaced the program."));
    page.act(Action::UndoReplace);
    assert_eq!(page.model.state, before);
}

#[test]
fn undoing_a_paste_in_the_editor_brings_the_pipeline_back_too() {
    let mut page = Page::settled("dce");
    let loaded = page.model.document.loaded;
    page.act(Action::SetPane(Pane::Source));
    page.edit(EditKind::PasteOverAll, LISTING);
    assert_eq!(page.model.state.program.pipeline, "vars_to_ssa");
    page.edit(EditKind::Undo, SOURCE);
    assert_eq!(page.model.state.program.pipeline, "dce");
    assert_eq!(page.model.document.loaded, loaded);
    assert!(page.model.screen.pane == Pane::Source);
}

#[test]
fn a_link_that_is_pasted_into_the_editor_gives_way_to_a_program() {
    let link = Page::settled("dce").model.link_fragment().unwrap();
    // The first has the source that is open, and the second is refused.
    for pasted in [&link[..], &link[..10]] {
        let mut page = Page::settled("");
        let loaded = page.model.document.loaded;
        page.edit(EditKind::PasteOverAll, pasted);
        assert_eq!(page.source(), SOURCE.as_bytes());
        assert_ne!(page.model.document.loaded, loaded);
    }
}

#[test]
fn a_paste_that_was_edited_stays() {
    let mut page = Page::settled("dce");
    paste(&mut page, LISTING);
    page.act(Action::AddPass("dce".into()));
    assert_eq!(page.notice(), None);
    page.act(Action::UndoReplace);
    assert_eq!(page.source(), LISTING.as_bytes());
}

#[test]
fn a_key_on_its_way_wins_over_a_program_that_arrives() {
    let mut page = Page::settled("");
    let loaded = page.model.document.loaded;
    page.follow_link(&State::from(Program::new("use 1", "")));
    let text = format!("{SOURCE}u");
    page.act(Action::TypeSource(Edit { text: text.clone(), kind: EditKind::Other, loaded }));
    assert_eq!(&*page.kept, text.as_bytes());
}

#[test]
fn typing_goes_to_one_draft_and_clearing_starts_another() {
    let mut page = Page::settled("");
    let opened = page.snapshots.last().unwrap().clone();
    assert!(!opened.belongs_in_draft);
    page.type_source(&format!("{SOURCE}u"));
    assert!(page.snapshots.last().unwrap().belongs_in_draft);
    assert_eq!(page.snapshots.last().unwrap().draft_generation, opened.draft_generation);
    page.type_source("");
    assert_eq!(page.snapshots.last().unwrap().draft_generation, opened.draft_generation + 1);
}

#[test]
fn a_run_of_numbers_is_one_entry_of_the_history() {
    let mut page = Page::settled("loop_unroll");
    let before = page.model.document.entry_generation;
    page.act(set_option(0, "max", OptionValue::Number(1)));
    page.act(set_option(0, "max", OptionValue::Number(2)));
    assert_eq!(page.model.state.program.pipeline, "loop_unroll(max=2)");
    assert_eq!(page.model.document.entry_generation, before + 1);
}

#[test]
fn each_edit_of_the_pipeline_is_an_entry_of_the_history() {
    let mut page = Page::settled("vars_to_ssa, full");
    for (action, expected) in [
        (Action::MovePass { at: 0, direction: Direction::Forward }, "repeat(vars_to_ssa, dce)"),
        (set_option(2, "eager", OptionValue::On), "repeat(vars_to_ssa, dce(eager))"),
        (set_option(2, "eager", OptionValue::Off), "repeat(vars_to_ssa, dce)"),
        (Action::RemovePass(0), "vars_to_ssa, dce"),
        (Action::MovePass { at: 1, direction: Direction::Back }, "dce, vars_to_ssa"),
        (Action::RemovePass(1), "dce"),
    ] {
        let before = page.model.document.entry_generation;
        page.act(action);
        assert_eq!(page.model.state.program.pipeline, expected);
        assert_eq!(page.model.document.entry_generation, before + 1);
    }
}

#[test]
fn a_repeat_does_not_move_and_no_pass_moves_past_an_end() {
    let pipeline = "dce, repeat(dce), dce";
    let mut page = Page::settled(pipeline);
    for (at, direction) in [(0, Direction::Back), (1, Direction::Back), (4, Direction::Forward)] {
        page.act(Action::MovePass { at, direction });
        assert_eq!(page.model.state.program.pipeline, pipeline);
    }
}

#[test]
fn a_link_with_an_unknown_overlay_says_so_and_opens_without_it() {
    let mut state = State::from(Program::new(SOURCE, ""));
    state.view.overlays = vec![Overlay::new("sparkles"), Overlay::FRONTIER];
    for mut page in [Page::loading(), Page::settled("")] {
        page.follow_link(&state);
        page.draw();
        let words =
            "An overlay was left out, as there is no overlay `sparkles`; there are frontier.";
        assert_eq!(page.notice(), Some(words));
        assert_eq!(page.model.state.view.overlays, [Overlay::FRONTIER]);
    }
}

#[test]
fn a_text_is_stored_as_refused_only_for_a_fault_of_its_own() {
    let mut page = Page::settled("dec");
    page.paste("use 1");
    page.fail_drawing(Fault::Pipeline, "there is no pass `dec`");
    assert!(!page.is_stored_as_refused());
    page.paste("void main() {}");
    page.fail_drawing(Fault::Source(None), "this is HLSL");
    assert!(page.is_stored_as_refused());
}

fn insert(beside: Beside, passes: &[&str]) -> Action {
    Action::InsertPasses { beside, passes: passes.iter().map(|&pass| pass.into()).collect() }
}

#[test]
fn what_a_pass_needs_goes_before_it_and_the_screen_stays_on_it() {
    let mut page = Page::settled("dce, loop_unroll(max=4), dce");
    page.act_and_draw(Action::GoTo { step: 2, event: None });
    let entry = page.model.document.entry_generation;
    page.act_and_draw(insert(Beside::Before, &["vars_to_ssa", "dce"]));
    assert_eq!(page.model.state.program.pipeline, "dce, vars_to_ssa, dce, loop_unroll(max=4), dce");
    assert_eq!(page.model.steps()[page.model.step()].title, "loop_unroll(max=4)");
    assert_ne!(page.model.document.entry_generation, entry);
}

#[test]
fn what_a_view_needs_goes_after_the_step_and_is_shown() {
    let mut page = Page::settled("dce");
    page.act_and_draw(Action::FirstStep);
    page.act_and_draw(insert(Beside::After, &["vars_to_ssa"]));
    assert_eq!(page.model.state.program.pipeline, "vars_to_ssa, dce");
    assert_eq!(page.model.step(), 1);
    page.act_and_draw(insert(Beside::After, &["loop_unroll"]));
    assert_eq!(page.model.state.program.pipeline, "vars_to_ssa, loop_unroll, dce");
}

#[test]
fn a_second_click_before_the_answer_adds_nothing() {
    let mut page = Page::settled("loop_unroll");
    page.act(insert(Beside::Before, &["vars_to_ssa"]));
    page.act(insert(Beside::Before, &["vars_to_ssa"]));
    assert_eq!(page.model.state.program.pipeline, "vars_to_ssa, loop_unroll");
}

#[test]
fn the_text_keeps_its_language_through_an_error_unless_another_is_chosen() {
    let mut page = Page::settled("");
    page.type_source("use (");
    page.fail_drawing(Fault::Source(None), "expected a value");
    assert_eq!(page.model.language(), Some(Language::Nir));
    page.type_source("fn main(");
    page.fail_drawing(Fault::Source(Some(Language::Wgsl)), "the text ends");
    assert_eq!(page.model.language(), Some(Language::Wgsl));
    page.act(Action::SetLanguage(Some(Language::Llvm)));
    assert_eq!(page.model.language(), Some(Language::Llvm));
}

use phiscope_protocol::{Overlay, Program, State};

use super::page::{Page, SOURCE};
use crate::action::{Action, Edit, HostEvent};

const LISTING: &str = "// pipeline: vars_to_ssa\nuse 1\n";

fn paste(page: &mut Page, text: &str) {
    page.act_and_draw(Action::Host(HostEvent::Paste { source: text.into() }));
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
    page.act(Action::TypeSource(Edit { text: LISTING.into(), is_whole: true, loaded }));
    assert_eq!(page.model.state.program.pipeline, "vars_to_ssa");
    page.type_source(SOURCE);
    assert_eq!(page.model.state.program.pipeline, "dce");
    assert_eq!(page.model.document.loaded, loaded);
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
    page.act(Action::TypeSource(Edit { text: text.clone(), is_whole: false, loaded }));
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
    let mut page = Page::settled("");
    let before = page.model.document.entry_generation;
    page.act(Action::EditNumber("loop_unroll(max=1)".into()));
    page.act(Action::EditNumber("loop_unroll(max=2)".into()));
    assert_eq!(page.model.document.entry_generation, before + 1);
}

#[test]
fn a_link_with_an_unknown_overlay_says_so_and_opens_without_it() {
    let mut state = State::from(Program::new(SOURCE, ""));
    state.view.overlays = vec![Overlay::new("sparkles"), Overlay::FRONTIER];
    for mut page in [Page::loading(), Page::settled("")] {
        page.follow_link(&state);
        page.draw();
        assert!(page.notice().unwrap().contains("unknown variant `sparkles`"));
        assert_eq!(page.model.state.view.overlays, [Overlay::FRONTIER]);
    }
}

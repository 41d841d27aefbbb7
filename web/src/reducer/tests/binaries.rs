use phiscope_protocol::Fault;

use super::page::{Page, SOURCE};
use crate::action::{Action, EditKind, HostEvent};
use crate::model::Role::Drawing;

const SPIRV: [u8; 8] = [0x03, 0x02, 0x23, 0x07, 0xff, 0, 1, 0];

fn bring_binary(page: &mut Page) {
    page.act(Action::Host(HostEvent::File { source: SPIRV.into(), name: "a.spv".into() }));
}

#[test]
fn a_binary_stays_the_source_and_is_kept_once_it_is_read() {
    let mut page = Page::settled("dce");
    bring_binary(&mut page);
    assert_eq!(&*page.kept, SOURCE.as_bytes());
    page.settle();
    assert_eq!(page.source(), SPIRV);
    assert_eq!(*page.kept, SPIRV);
}

#[test]
fn a_binary_that_cannot_be_read_replaces_nothing() {
    let mut page = Page::settled("dce");
    bring_binary(&mut page);
    page.fail_drawing(Fault::Source(None), "it is cut off");
    assert_eq!(page.notice(), Some("Cannot open a.spv: it is cut off"));
    assert_eq!(page.source(), SOURCE.as_bytes());
    assert!(page.snapshots.iter().all(|snapshot| snapshot.origin.file.is_none()));
}

#[test]
fn a_binary_is_not_refused_for_a_fault_of_the_pipeline() {
    let mut page = Page::settled("dec");
    bring_binary(&mut page);
    page.fail_drawing(Fault::Pipeline, "there is no pass `dec`");
    assert_eq!(*page.kept, SPIRV);
    assert!(!page.is_stored_as_refused());
}

#[test]
fn a_binary_is_not_refused_for_a_reader_that_does_not_load() {
    let mut page = Page::settled("dce");
    bring_binary(&mut page);
    page.act(Action::Crashed { worker: page.worker(Drawing), message: "no reader".into() });
    assert_eq!(*page.kept, SPIRV);
    assert!(!page.is_stored_as_refused());
    page.act_and_draw(Action::DrawAgain);
    assert_eq!(page.model.steps().len(), 2);
    assert_eq!(page.snapshots.last().unwrap().is_refused, Some(false));
}

#[test]
fn a_binary_opens_as_text_in_an_entry_and_a_draft_of_its_own() {
    let mut page = Page::settled("dce");
    bring_binary(&mut page);
    page.settle();
    let before = page.snapshots.last().unwrap().clone();
    page.act(Action::OpenAsText);
    assert_eq!(page.asked(Drawing).unwrap().state.program.pipeline, "");
    page.draw();
    assert_eq!(page.source(), b"// a guess\nimpl main {}\n");
    assert_eq!(page.model.state.program.pipeline, "dce");
    let after = page.snapshots.last().unwrap();
    assert_eq!(after.entry_generation, before.entry_generation + 1);
    assert_eq!(after.draft_generation, before.draft_generation + 1);
}

#[test]
fn a_late_listing_does_not_replace_another_program() {
    let mut page = Page::settled("");
    bring_binary(&mut page);
    page.settle();
    page.act(Action::OpenAsText);
    page.act_and_draw(Action::Host(HostEvent::Paste { source: "use 1".into() }));
    assert_eq!(page.source(), b"use 1");
}

#[test]
fn the_report_of_a_binary_holds_its_notes_and_its_listing() {
    let mut page = Page::settled("");
    bring_binary(&mut page);
    page.settle();
    page.act(Action::CopyBugReport);
    page.answer(Drawing);
    assert!(page.copied().unwrap().contains("```text\n// a guess\nimpl main {}\n```"));
}

#[test]
fn a_listing_that_waits_for_the_worker_does_not_replace_another_program() {
    let mut page = Page::settled("");
    bring_binary(&mut page);
    page.act(Action::OpenAsText);
    page.paste("use 1 // mine");
    page.draw();
    assert_eq!(page.source(), b"use 1 // mine");
}

#[test]
fn a_report_that_waits_for_the_worker_is_not_made_of_another_program() {
    let mut page = Page::settled("");
    bring_binary(&mut page);
    page.act(Action::CopyBugReport);
    page.paste("use 1");
    while page.asked(Drawing).is_some() {
        page.answer(Drawing);
        assert_eq!(page.copied(), None);
    }
}

#[test]
fn a_listing_has_its_notes_though_the_pipeline_has_an_error() {
    let mut page = Page::settled("dec");
    bring_binary(&mut page);
    page.fail_drawing(Fault::Pipeline, "there is no pass `dec`");
    page.act(Action::OpenAsText);
    page.answer(Drawing);
    assert_eq!(page.source(), b"// a guess\nimpl main {}\n");
}

/// The editor was empty while it was hidden, so an empty text is what Ctrl+Z leaves in it.
#[test]
fn undoing_in_the_editor_brings_a_binary_back() {
    let mut page = Page::settled("");
    bring_binary(&mut page);
    page.settle();
    page.paste(SOURCE);
    page.edit(EditKind::Undo, "");
    assert_eq!(page.source(), SPIRV);
    assert_eq!(page.model.document.origin.file.as_deref(), Some("a.spv"));
}

#[test]
fn clearing_the_editor_does_not_bring_a_binary_back() {
    let mut page = Page::settled("");
    bring_binary(&mut page);
    page.settle();
    page.paste(SOURCE);
    page.type_source("");
    assert_eq!(page.source(), b"");
}

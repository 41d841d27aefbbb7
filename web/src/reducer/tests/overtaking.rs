//! What arrives late must not pass for, or take the place of, what the user has turned to.

use phiscope_protocol::{Fault, Tab};

use super::page::{Page, SOURCE};
use crate::action::Action;
use crate::model::Library;
use crate::model::Role::Drawing;

fn with_examples() -> Page {
    let mut page = Page::settled("");
    let json = r#"{"examples": [{"title": "A", "file": "a"}, {"title": "B", "file": "b"}]}"#;
    page.model.library = Library::read(Some(json));
    page
}

fn example_arrives(page: &mut Page, index: usize) {
    page.act(Action::ExampleFetched { index, text: Ok(format!("use {index}")) });
}

#[test]
fn of_two_examples_the_one_that_was_chosen_last_opens() {
    for order in [[0, 1], [1, 0]] {
        let mut page = with_examples();
        page.act(Action::OpenExample(0));
        page.act(Action::OpenExample(1));
        for index in order {
            example_arrives(&mut page, index);
        }
        assert_eq!(page.source(), b"use 1");
    }
}

#[test]
fn a_late_example_does_not_replace_what_was_typed() {
    let mut page = with_examples();
    page.act(Action::OpenExample(0));
    let typed = format!("{SOURCE}u");
    page.type_source(&typed);
    example_arrives(&mut page, 0);
    assert_eq!(page.source(), typed.as_bytes());
}

#[test]
fn the_error_of_one_program_is_not_that_of_the_next() {
    let mut page = Page::settled("");
    page.paste("use use");
    page.paste("use 1");
    page.fail_drawing(Fault::Source(None), "expected a value");
    assert!(page.model.failure.is_none());
    assert!(!page.is_stored_as_refused());
    assert_eq!(&*page.asked(Drawing).unwrap().state.program.source, b"use 1");
}

#[test]
fn a_crash_over_one_program_is_not_that_of_the_next() {
    let mut page = Page::settled("");
    page.paste("use use");
    page.paste("use 1");
    page.act(Action::Crashed { worker: page.worker(Drawing), message: "boom".into() });
    assert!(page.model.failure.is_none());
    assert_eq!(&*page.asked(Drawing).unwrap().state.program.source, b"use 1");
}

#[test]
fn a_tab_is_empty_until_its_own_result_has_come() {
    let mut page = Page::settled("dce");
    page.act_and_draw(Action::SetTab(Tab::Run));
    page.act_and_draw(Action::SetTab(Tab::Diff));
    page.act_and_draw(Action::SetTab(Tab::Graph));
    page.act_and_draw(Action::FirstStep);

    page.act(Action::SetTab(Tab::Run));
    assert!(page.model.run().is_none());
    page.draw();
    assert!(page.model.run().is_some());

    page.act(Action::SetTab(Tab::Diff));
    assert!(page.model.shown.diff().is_none());
    page.draw();
    assert!(page.model.shown.diff().is_some());
}

#[test]
fn the_run_of_one_program_is_not_that_of_the_next() {
    let mut page = Page::settled("");
    page.act_and_draw(Action::SetTab(Tab::Run));
    let mut other = page.model.state.clone();
    other.program.source = b"use 1"[..].into();
    page.follow_link(&other);
    assert!(page.model.run().is_none());
}

#[test]
fn the_step_that_is_saved_is_the_one_at_the_click() {
    let mut page = Page::settled("");
    page.act(Action::AddPass("dce".into()));
    page.act(Action::SaveStep);
    page.act(Action::FirstStep);
    while page.saved().is_none() {
        page.answer(Drawing);
    }
    assert_eq!(page.saved(), Some("main-1-dce.nir"));
}

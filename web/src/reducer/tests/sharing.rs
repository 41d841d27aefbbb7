use phiscope_protocol::{Program, State, link};

use super::page::{Page, SOURCE};
use crate::action::Action;
use crate::model::Role::Drawing;

fn without_catalogue(pipeline: &str) -> Page {
    let mut page = Page::loading();
    page.follow_link(&State::from(Program::new(SOURCE, "")));
    page.act(Action::TypePipeline(pipeline.into()));
    page
}

#[test]
fn there_is_no_link_until_its_presets_can_be_spelled_out() {
    let mut page = without_catalogue("full");
    page.act(Action::SaveLink);
    assert_eq!(page.saved(), None);
    page.answer(Drawing);
    let linked = link::decode(&page.model.link_fragment().unwrap()).unwrap();
    assert_eq!(linked.program.pipeline, "repeat(dce)");
}

#[test]
fn a_link_with_no_pipeline_needs_no_catalogue() {
    assert!(without_catalogue("").model.link_fragment().is_ok());
}

#[test]
fn a_report_says_why_it_has_no_link() {
    let mut page = without_catalogue("full");
    page.act(Action::CopyBugReport);
    assert!(page.copied().unwrap().contains("The link is left out, as the worker had not loaded"));
}

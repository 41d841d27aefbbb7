use super::page::{Page, SOURCE};
use crate::action::Action;
use crate::action::Direction::Back;
use crate::model::{Pointed, Role};

#[test]
fn the_mouse_goes_before_the_caret_and_asks_no_worker() {
    let mut page = Page::settled("vars_to_ssa");
    page.act(Action::FollowLine(Some(3)));
    page.act(Action::Point(Some(Pointed::SourceLine(1))));
    assert_eq!(page.model.pointed_line(), Some(1));
    page.act(Action::Point(None));
    assert_eq!(page.model.pointed_line(), Some(3));
    assert_eq!(page.work(Role::Drawing), None);
}

#[test]
fn a_line_is_followed_through_the_steps_until_the_text_changes() {
    let mut page = Page::settled("vars_to_ssa");
    page.act(Action::FollowLine(Some(3)));
    page.act_and_draw(Action::Step(Back));
    assert_eq!(page.model.followed_line(), Some(3));

    page.type_source(&format!("\n{SOURCE}"));
    assert_eq!(page.model.followed_line(), None);
    // The picture still has the lines of the old text.
    page.act(Action::FollowLine(Some(4)));
    assert_eq!(page.model.followed_line(), None);
    page.draw();
    assert_eq!(page.model.followed_line(), Some(4));
}

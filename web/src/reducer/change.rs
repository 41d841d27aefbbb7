//! Changing the state of the program that is open.
//!
//! All that the user does to it goes through [`change`]. Only two others write the state, and
//! neither is an edit: `opening` puts a whole one in its place, whose decision and selection must
//! stay, and `replies` notes which decision and which name the worker has settled on.

use phiscope_protocol::State;

use crate::model::Model;

/// Makes the edit, and lets go of what it leaves without a meaning.
pub fn change(model: &mut Model, edit: impl FnOnce(&mut State)) {
    let before = model.state.clone();
    edit(&mut model.state);

    let has_other_steps = before.program != model.state.program;
    let view = &mut model.state.view;
    // A decision belongs to one step of one function.
    if has_other_steps || before.view.step != view.step || before.view.function != view.function {
        view.event = None;
        model.screen.is_playing = false;
    }
    if has_other_steps {
        view.selection_step = None;
    }
    if before.verdict_key() != model.state.verdict_key() {
        // Undoing the paste would take this edit with it.
        model.document.replaced = None;
        model.screen.withdraw_undo();
    }
    model.sought = None;
}

/// Takes the item out of the list, or else puts it in.
pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.contains(&item) {
        list.retain(|other| *other != item);
    } else {
        list.push(item);
    }
}

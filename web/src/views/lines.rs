//! A quiet word on the source line that is pointed at.

use phiscope_protocol::Sentence;
use yew::prelude::*;

use super::ui::Ui;
use super::widgets::{button, icon_button, prose, slot};
use crate::action::Action;
use crate::model::{Pane, Whereabouts};

const BLOCKS_NAMED: usize = 4;

/// In a corner of the graph.
pub fn note(ui: &Ui) -> Option<Html> {
    let line = ui.model.pointed_line()?;
    let whereabouts = ui.model.whereabouts(line)?;
    // Only the caret's line stays while the mouse is on its way to a button.
    let is_followed = ui.model.followed_line() == Some(line);
    let show = match &whereabouts {
        Whereabouts::InFunction(name) if is_followed => {
            Some(button("link", "Show it", ui.on_click(Action::SetFunction(name.clone()))))
        }
        _ => None,
    };
    let stop = ui.on_click(Action::FollowLine(None));
    Some(html! {
        <p class="line-note">
            <span>{prose(&words(line, &whereabouts))}</span>
            {slot(show)}
            {slot(is_followed.then(|| icon_button("×", "Stop following this line", Some(stop))))}
        </p>
    })
}

/// Below the source, on a screen that has no room for the graph beside it.
pub fn way_to_graph(ui: &Ui) -> Option<Html> {
    let line = ui.model.followed_line()?;
    let whereabouts = ui.model.whereabouts(line)?;
    let go = ui.on_click(Action::SetPane(Pane::Stage));
    let show = (whereabouts != Whereabouts::Gone).then(|| button("link", "See it", go));
    Some(html!(<p class="notes way-to-graph">{prose(&words(line, &whereabouts))}{" "}{show}</p>))
}

/// What follows a sentence: its lines, as a way to the first.
pub fn place(ui: &Ui, sentence: &Sentence) -> Option<Html> {
    let words = sentence.place()?;
    let go = ui.on_click(Action::ShowInSource { line: *sentence.lines.first()?, column: 1 });
    let words = if ui.model.has_source_lines() { button("link", words, go) } else { words.into() };
    Some(html!(<>{" "}<span class="place">{"("}{words}{")"}</span></>))
}

fn words(line: u32, whereabouts: &Whereabouts) -> String {
    match whereabouts {
        Whereabouts::InBlocks(labels) if labels.len() > BLOCKS_NAMED => {
            format!("Line {line} is in {} blocks.", labels.len())
        }
        Whereabouts::InBlocks(labels) => format!("Line {line} is in {}.", labels.join(", ")),
        Whereabouts::InFunction(name) => format!("Line {line} is in the function `{name}`."),
        Whereabouts::Gone => format!("Nothing is left of line {line} at this step."),
    }
}

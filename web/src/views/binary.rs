//! What stands in the editor's place when the source is a binary.

use phiscope_protocol::Overview;
use phiscope_protocol::wording::size_in_words;
use yew::prelude::*;

use super::ui::Ui;
use super::widgets::{button, prose};
use crate::action::Action;
use crate::model::Model;

pub fn card(ui: &Ui) -> Html {
    let Model { state, document, .. } = ui.model;
    let size = size_in_words(state.program.source.len());
    html! {
        <div class="binary scrolls" role="group" aria-label="Binary source" tabindex="0">
            <div class="card">
                if let Some(file) = &document.origin.file {
                    <h3>{file}</h3>
                    <p class="facts">{format!("SPIR-V binary · {size}")}</p>
                } else {
                    <h3>{"SPIR-V binary"}</h3>
                    <p class="facts">{size}</p>
                }
                <p>{"It is kept as it is, in your draft and in links. To edit the program, open it as text."}</p>
                {button("", "Open as NIR text", ui.on_click(Action::OpenAsText))}
            </div>
            {ui.model.overview().and_then(notes)}
        </div>
    }
}

fn notes(overview: &Overview) -> Option<Html> {
    if overview.notes.is_empty() {
        return None;
    }
    Some(html! {
        <>
            <h4>{"How it was read"}</h4>
            <ul>
                for note in &overview.notes { <li>{prose(&note.message)}</li> }
                if overview.more_notes > 0 {
                    <li>{format!("… and {} more", overview.more_notes)}</li>
                }
            </ul>
        </>
    })
}

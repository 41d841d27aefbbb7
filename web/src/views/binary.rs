//! What stands in the editor's place when the source is a binary.

use phiscope_protocol::files::{self, File};
use phiscope_protocol::wording::size_in_words;
use phiscope_protocol::{EmbeddedSource, Overview};
use yew::prelude::*;

use super::ui::Ui;
use super::widgets::{button, prose};
use crate::action::Action;
use crate::model::Model;

pub fn card(ui: &Ui) -> Html {
    let Model { state, document, .. } = ui.model;
    let pair = files::split(&state.program.source);
    let size = size_in_words(state.program.source.len());
    let advice = if pair.is_some() {
        "They are kept as they are, in your draft and in links. To edit them, open them as text."
    } else {
        "It is kept as it is, in your draft and in links. To edit the program, open it as text."
    };
    html! {
        <div class="binary scrolls" role="group" aria-label="Binary source" tabindex="0">
            <div class="card">
                if let Some(pair) = pair {
                    for file in pair { {file_of_pair(file)} }
                } else if let Some(file) = &document.origin.file {
                    <h3>{file}</h3>
                    <p class="facts">{format!("SPIR-V binary · {size}")}</p>
                } else {
                    <h3>{"SPIR-V binary"}</h3>
                    <p class="facts">{size}</p>
                }
                <p>{advice}</p>
                {button("", "Open as NIR text", ui.on_click(Action::OpenAsText))}
            </div>
            {ui.model.overview().and_then(notes)}
        </div>
    }
}

/// Above the source that a binary carries.
pub fn heading(ui: &Ui, embedded: &EmbeddedSource) -> Html {
    let name = if embedded.file.is_empty() { "The source" } else { &embedded.file };
    html! {
        <div class="bar compiled-from">
            <p>{format!("{name}, read-only, from the binary")}</p>
            {button("", "Open as NIR text", ui.on_click(Action::OpenAsText))}
        </div>
    }
}

fn file_of_pair(file: File) -> Html {
    let kind = if file.is_binary() { "SPIR-V binary" } else { "Text" };
    let facts = format!("{kind} · {}", size_in_words(file.bytes.len()));
    html!(<><h3>{file.name}</h3><p class="facts">{facts}</p></>)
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

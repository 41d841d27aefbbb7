//! The source's pane.

use std::rc::Rc;

use phiscope::Error;
use phiscope::studio::{Language, Overview, counted};
use yew::prelude::*;

use super::editor::Editor;
use super::widgets::{button, icon_button, numbered, prose, select, slot};
use super::{Click, Ui};
use crate::commands::Command;
use crate::message::Message;
use crate::model::{Action, Caret, Model, Pane};

pub fn source(ui: &Ui) -> Html {
    let Model { state, shown, document, screen, error, .. } = ui.model;
    let overview = shown.overview.as_deref().filter(|_| shown.opened == document.opened);
    let text = if ui.model.is_binary() { Rc::default() } else { state.source.clone() };
    let on_change = ui.send.reform(|typed| Message::Act(Action::Type(typed)));

    let read = overview.filter(|_| error.is_none());
    let (errors, notes) =
        read.map_or((error.as_slice(), &[][..]), |read| (&read.errors, &read.notes));
    let lit =
        shown.update.inspection.as_ref().map_or(&[][..], |inspection| &inspection.source_lines);
    let marks = serde_json::json!({ "errors": errors, "notes": notes, "lit": lit }).to_string();

    let recognised = overview.filter(|_| state.language.is_none());
    let automatic =
        recognised.map_or("Auto".into(), |read| format!("{} (auto)", read.language.title()));
    let languages = Language::ALL
        .iter()
        .filter(|row| row.0 != Language::Spirv)
        .map(|row| (row.1.into(), row.2.into()));
    let languages = [(String::new(), automatic)].into_iter().chain(languages).collect();
    let language = state.language.map_or("", |language| Language::ALL[language as usize].1);
    let shaders = overview.map(|overview| &overview.shaders).filter(|shaders| shaders.len() > 1);
    let shaders = shaders.map(|shaders| {
        let title = |(title, number)| format!("{number} of {}: {title}", shaders.len());
        let titles = shaders.iter().zip(1..).map(title);
        let choose = ui.set(|state, index| {
            (state.shader, state.dump, state.step) = (index.parse().unwrap_or(0), None, Some(0));
        });
        html!(<div class="bar">{select("Shader", numbered(titles), &state.shader.to_string(), choose)}</div>)
    });
    let (arrow, label) =
        if screen.hides_source { ("»", "Show the source") } else { ("«", "Hide the source") };
    html! {
        <section class="source" aria-label="Source">
            <div class="bar">
                <h2>{"Source"}</h2>
                {select("Language", languages, language, ui.set(|state, name| state.language = Language::named(&name)))}
                <label class="button">{"Open…"}<input class="unseen" type="file" /></label>
                {icon_button(arrow, label, Some(ui.arrange(|screen| screen.hides_source ^= true)))}
            </div>
            {slot(shaders)}
            <Editor
                host={ui.host.clone()}
                {text}
                loaded={document.loaded}
                is_undoable={document.replaced.is_some()}
                {marks}
                caret={screen.caret}
                {on_change}
            />
            {slot(ui.model.has_unstored_drafts().then(|| unstored(ui)))}
            {slot(read.filter(|read| read.more_errors > 0).map(unmarked_errors))}
            {slot(read.filter(|read| !read.notes.is_empty()).map(|read| note_list(ui, read)))}
        </section>
    }
}

/// It stays for as long as that is so, where a notice would give way to the next.
fn unstored(ui: &Ui) -> Html {
    let save = button("link", "Save this text as a file", ui.run(Command::SaveSource));
    html!(<p class="notes unstored">{"Some of your edits are not stored yet. "}{save}</p>)
}

fn unmarked_errors(read: &Overview) -> Html {
    let marked = read.errors.len();
    let all = marked + read.more_errors;
    html!(<p class="notes">{format!("Of {all} errors, the first {marked} are marked.")}</p>)
}

fn note_list(ui: &Ui, read: &Overview) -> Html {
    let items = read.notes.iter().map(|note| html!(<li>{located(ui, note)}</li>));
    html! {
        <details class="notes">
            <summary>{counted(read.notes.len() + read.more_notes, "note")}{" on how this was read"}</summary>
            <ul>
                {items.collect::<Html>()}
                if read.more_notes > 0 { <li>{format!("… and {} more", read.more_notes)}</li> }
            </ul>
        </details>
    }
}

/// A message, after a button that goes to its place.
pub fn located(ui: &Ui, error: &Error) -> Html {
    let Error { line, column, .. } = *error;
    let go: Click = ui.arrange(move |screen| {
        screen.caret = Caret { request: screen.caret.request + 1, line, column };
        (screen.pane, screen.hides_source) = (Pane::Source, false);
    });
    let place = (line != 0).then(|| button("link", format!("Line {line}:{column}"), go));
    html!(<>{place}{" "}{prose(&error.message)}</>)
}

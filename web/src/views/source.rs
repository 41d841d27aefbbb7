//! The source's pane.

use phiscope_protocol::wording::counted;
use phiscope_protocol::{EmbeddedSource, Language, Overview, files};
use yew::prelude::*;

use super::editor::Editor;
use super::ui::Ui;
use super::widgets::{SelectOption, button, icon_button, located, select, slot};
use super::{binary, lines};
use crate::action::Action;
use crate::browser::{Marks, Point, PointedBy};
use crate::model::{Model, Pointed, editor_text};

pub fn source(ui: &Ui) -> Html {
    let Model { state, document, screen, .. } = ui.model;
    let is_binary = ui.model.has_binary_source();
    let text = editor_text(&state.program.source);
    let reading = reading_of_text(ui.model);
    let embedded = ui.model.overview().and_then(|overview| overview.embedded_source.as_ref());
    let embedded = embedded.filter(|_| is_binary);
    html! {
        <section class={classes!("source", is_binary.then_some("is-binary"))} aria-label="Source">
            <div class="bar">
                <h2>{"Source"}</h2>
                {language_list(ui)}
                <label class="button">{"Open…"}<input class="unseen" type="file" multiple=true /></label>
                {hide_button(ui)}
            </div>
            {slot(file_names(ui))}
            {slot(shader_list(ui))}
            {slot((is_binary && embedded.is_none()).then(|| binary::card(ui)))}
            {slot(embedded.map(|embedded| embedded_source(ui, embedded)))}
            <Editor
                host={ui.host.clone()}
                {text}
                loaded={document.loaded}
                is_undoable={document.replaced.is_some()}
                marks={marks(ui.model)}
                caret={screen.caret}
                on_change={Some(ui.send.reform(Action::TypeSource))}
                on_point={ui.send.reform(action_of)}
            />
            {slot(lines::way_to_graph(ui))}
            {slot(unstored_warning(ui))}
            {slot(reading.and_then(unmarked_errors))}
            {slot(reading.and_then(|reading| note_list(ui, reading)))}
        </section>
    }
}

/// In the place of a binary's card. The editor for text stays, hidden, as it has the history.
fn embedded_source(ui: &Ui, embedded: &EmbeddedSource) -> Html {
    let language = embedded.language.map_or("", Language::name);
    html! {
        <>
            {binary::heading(ui, embedded)}
            <Editor
                host={ui.host.clone()}
                text={embedded.text.clone()}
                loaded={ui.model.shown.opened}
                is_undoable=false
                marks={Marks { language, ..lit_lines(ui.model) }}
                caret={ui.model.screen.caret}
                on_change={None::<Callback<_>>}
                on_point={ui.send.reform(action_of)}
            />
            {slot(ui.model.overview().and_then(|overview| note_list(ui, overview)))}
        </>
    }
}

fn action_of(point: Point) -> Action {
    match point.by {
        PointedBy::Mouse => Action::Point(point.line.map(Pointed::SourceLine)),
        PointedBy::Caret => Action::FollowLine(point.line),
    }
}

/// What the worker has to say of the editor's text, if it could read it.
fn reading_of_text(model: &Model) -> Option<&Overview> {
    if model.failure.is_some() || model.has_binary_source() {
        return None;
    }
    model.overview()
}

fn marks(model: &Model) -> Marks {
    let language = model.language().map_or("", Language::name);
    let mut marks = Marks { language, ..lit_lines(model) };
    if let Some(failure) = &model.failure {
        marks.errors.push(failure.error.clone());
    }
    if let Some(reading) = reading_of_text(model) {
        marks.errors = reading.errors.clone();
        marks.notes = reading.notes.clone();
    }
    marks
}

/// Those of the selection, or else of the decision; and those that are pointed at.
fn lit_lines(model: &Model) -> Marks {
    let update = &model.shown.update;
    let lit = match &update.inspection {
        Some(inspection) => inspection.source_lines.clone(),
        None if model.has_source_lines() => update.caption.sentence.lines.clone(),
        None => Vec::new(),
    };
    let pointed = model.pointed_line().filter(|&line| model.whereabouts(line).is_some());
    Marks { lit, pointed, traced: model.lines_of_pointed_code().to_vec(), ..Marks::default() }
}

fn language_list(ui: &Ui) -> Html {
    let chosen = ui.model.state.program.language;
    let read_as = ui.model.overview().map(|overview| overview.language);
    let automatic = match ui.model.language_of_broken_shader().or(read_as) {
        Some(language) if chosen.is_none() => format!("{} (auto)", language.title()),
        _ => "Auto".into(),
    };
    let mut options = vec![SelectOption::new("", automatic)];
    for language in Language::ALL {
        // No text is SPIR-V, but a link may say so.
        if language.is_text() || chosen == Some(language) {
            options.push(SelectOption::new(language.name(), language.title()));
        }
    }
    let onchange = ui.on_change(|name| Action::SetLanguage(Language::named(&name)));
    select("Language", options, chosen.map_or("", Language::name), onchange)
}

fn hide_button(ui: &Ui) -> Html {
    let toggle = Some(ui.on_click(Action::ToggleSource));
    if ui.model.screen.hides_source {
        icon_button("»", "Show the source", toggle)
    } else {
        icon_button("«", "Hide the source", toggle)
    }
}

fn file_names(ui: &Ui) -> Option<Html> {
    let [before, after] = files::split(&ui.model.state.program.source)?;
    Some(html! {
        <div class="bar file-names">
            <p><code>{before.name}</code>{" → "}<code>{after.name}</code></p>
            {button("", "Swap", ui.on_click(Action::SwapFiles))}
        </div>
    })
}

fn shader_list(ui: &Ui) -> Option<Html> {
    let Overview { shaders, shader: shown, .. } = ui.model.overview()?;
    if shaders.len() < 2 {
        return None;
    }
    let mut options = Vec::new();
    for (index, title) in shaders.iter().enumerate() {
        let label = format!("{} of {}: {title}", index + 1, shaders.len());
        options.push(SelectOption::new(index, label));
    }
    let asked = ui.model.state.program.shader;
    let chosen = if asked < shaders.len() { asked } else { *shown }.to_string();
    let onchange = ui.on_change(|index| Action::SetShader(index.parse().unwrap_or(0)));
    Some(html!(<div class="bar">{select("Shader", options, &chosen, onchange)}</div>))
}

/// It stays for as long as that is so, where a notice would give way to the next.
fn unstored_warning(ui: &Ui) -> Option<Html> {
    if !ui.model.has_unstored_drafts() {
        return None;
    }
    let save = button("link", "Save this text as a file", ui.on_click(Action::SaveSource));
    Some(html!(<p class="notes unstored">{"Some of your edits are not stored yet. "}{save}</p>))
}

fn unmarked_errors(reading: &Overview) -> Option<Html> {
    if reading.more_errors == 0 {
        return None;
    }
    let marked = reading.errors.len();
    let all = marked + reading.more_errors;
    Some(html!(<p class="notes">{format!("Of {all} errors, the first {marked} are marked.")}</p>))
}

fn note_list(ui: &Ui, reading: &Overview) -> Option<Html> {
    if reading.notes.is_empty() {
        return None;
    }
    let count = reading.notes.len() + reading.more_notes;
    Some(html! {
        <details class="notes">
            <summary>{counted(count, "note")}{" on how this was read"}</summary>
            <ul>
                for note in &reading.notes { <li>{located(ui, note)}</li> }
                if reading.more_notes > 0 { <li>{format!("… and {} more", reading.more_notes)}</li> }
            </ul>
        </details>
    })
}

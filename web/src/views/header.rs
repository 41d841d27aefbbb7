//! The bar at the top.

use phiscope_protocol::wording::size_in_words;
use yew::prelude::*;

use super::ui::{Click, Ui};
use super::widgets::{button, icon_button, menu, prose, slot};
use crate::action::Action;
use crate::model::{Dialog, DraftRow, DraftStatus, Model, Progress};

pub fn header(ui: &Ui) -> Html {
    html! {
        <header>
            <h1><span aria-hidden="true">{"φ"}</span><b>{"phiscope"}</b></h1>
            {menu("Examples", "", examples(ui))}
            {menu("Lessons", "", lessons(ui))}
            <span class="gap" />
            {button("primary", "Share", ui.on_click(Action::OpenDialog(Dialog::Share)))}
            {menu("Export", "right", exports(ui))}
            {icon_button("?", "Help", Some(ui.on_click(Action::OpenDialog(Dialog::Help))))}
        </header>
    }
}

fn examples(ui: &Ui) -> Html {
    let Model { library, drafts, .. } = ui.model;
    html! {
        <>
            {slot(library_mistake(ui))}
            for (index, example) in library.examples.iter().enumerate() {
                {choice(ui, &example.title, Action::OpenExample(index))}
            }
            if !drafts.is_empty() { <h2>{"Your drafts"}</h2> }
            {drafts.iter().map(|row| draft(ui, row)).collect::<Html>()}
        </>
    }
}

fn lessons(ui: &Ui) -> Html {
    let mut choices = Vec::new();
    for (index, lesson) in ui.model.library.lessons.iter().enumerate() {
        let is_done = ui.model.course.get(&lesson.name) == Some(&Progress::Done);
        let tick = if is_done { " ✓" } else { "" };
        let label = format!("{}. {}{tick}", index + 1, lesson.title);
        choices.push(choice(ui, &label, Action::OpenLesson(lesson.name.clone())));
    }
    html! {
        <>
            {slot(library_mistake(ui))}
            {choice(ui, "Contents of the course…", Action::OpenDialog(Dialog::Course))}
            {choice(ui, "Set an exercise on this program…", Action::OpenDialog(Dialog::Exercise))}
            <hr />
            {for choices}
        </>
    }
}

fn exports(ui: &Ui) -> Html {
    html! {
        <>
            {choice(ui, "Graph as SVG", Action::SaveSvg)}
            {choice(ui, "Graph as PNG", Action::SavePng)}
            {choice(ui, "This step as text", Action::SaveStep)}
            {choice(ui, "This step as GLSL", Action::SaveGlsl)}
            {choice(ui, "The source as a file", Action::SaveSource)}
            {choice(ui, "Copy as bug report", Action::CopyBugReport)}
        </>
    }
}

fn choice(ui: &Ui, label: &str, action: Action) -> Html {
    button("choice", label.to_owned(), ui.on_click(action))
}

fn library_mistake(ui: &Ui) -> Option<Html> {
    let mistake = ui.model.library.mistake.as_ref()?;
    Some(html!(<p class="problem">{prose(mistake)}</p>))
}

/// A deleted draft keeps its place for a while, so that no other moves under the pointer.
fn draft(ui: &Ui, row: &DraftRow) -> Html {
    let DraftRow { id, status, .. } = row;
    let title = row.file.as_ref().unwrap_or(&row.title);
    if *status == DraftStatus::Deleted {
        return html! {
            <div class="deleted-draft">
                <p><s>{title}</s><small>{"Deleted"}</small></p>
                {button("", "Undo", on_first_click(ui, Action::UndeleteDraft(id.clone())))}
            </div>
        };
    }
    let remove = on_first_click(ui, Action::RemoveDraft(id.clone()));
    html! {
        <div class="draft">
            <button class="choice" onclick={ui.on_click(Action::OpenDraft(id.clone()))}>
                <span>{title}</span>{" "}
                <small>
                    if *status == DraftStatus::Unstored { <b>{"Not stored yet · "}</b> }
                    {details(row)}
                </small>
            </button>
            {icon_button("×", format!("Delete the draft {title}"), Some(remove))}
        </div>
    }
}

/// The time and the size, and the title if a file's name has taken its place.
fn details(row: &DraftRow) -> String {
    let mut details = vec![row.time.clone()];
    details.extend(row.size.map(size_in_words));
    if row.file.is_some() {
        details.push(row.title.clone());
    }
    details.join(" · ")
}

/// The second click of a double one would land on the button that undoes the first.
fn on_first_click(ui: &Ui, action: Action) -> Click {
    let on_click = ui.on_click(action);
    Callback::from(move |click: MouseEvent| {
        if click.detail() <= 1 {
            on_click.emit(click);
        }
    })
}

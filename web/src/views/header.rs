//! The bar at the top.

use yew::prelude::*;

use super::Ui;
use super::widgets::{button, icon_button, menu};
use crate::commands::Command;
use crate::message::Message;
use crate::model::{Dialog, Model};

pub fn header(ui: &Ui) -> Html {
    let Model { catalog, drafts, .. } = ui.model;
    let choice = |label: String, command| button("choice", label, ui.run(command));
    let opens = |dialog| ui.arrange(move |screen| screen.dialog = Some(dialog));
    let examples = catalog.examples.iter().enumerate();
    let examples =
        examples.map(|(index, example)| choice(example.title.clone(), Command::OpenExample(index)));
    let own = drafts.iter().map(|draft| {
        let remove = ui.run(Command::RemoveDraft(draft.id.clone()));
        html! {
            <div class="draft">
                {choice(format!("{} · {}", draft.title, draft.date), Command::OpenDraft(draft.id.clone()))}
                {icon_button("×", format!("Delete the draft {}", draft.title), Some(remove))}
            </div>
        }
    });
    let examples = html! {
        <>{for examples} if !drafts.is_empty() { <h2>{"Your drafts"}</h2> } {for own}</>
    };
    let lessons = catalog.lessons.iter().zip(1..).map(|(lesson, number)| {
        choice(format!("{number}. {}", lesson.title), Command::OpenLesson(lesson.name.clone()))
    });
    let lessons = html! {
        <>{for lessons}<hr />{button("choice", "Set an exercise on this program…", opens(Dialog::Exercise))}</>
    };
    let export = html! {
        <>
            {choice("Graph as SVG".into(), Command::SaveSvg)}
            {choice("Graph as PNG".into(), Command::SavePng)}
            {button("choice", "This step as text", ui.message(|| Message::SaveText))}
            {choice("Copy as bug report".into(), Command::CopyBugReport)}
        </>
    };
    html! {
        <header>
            <h1><span aria-hidden="true">{"φ"}</span><b>{"phiscope"}</b></h1>
            {menu("Examples", "", examples)}
            {menu("Lessons", "", lessons)}
            <span class="gap" />
            {button("primary", "Share", opens(Dialog::Share))}
            {menu("Export", "right", export)}
            {icon_button("?", "Help", Some(opens(Dialog::Help)))}
        </header>
    }
}

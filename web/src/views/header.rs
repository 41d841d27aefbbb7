//! The bar at the top.

use yew::prelude::*;

use super::Ui;
use super::widgets::{button, icon_button, menu, prose, slot};
use crate::commands::Command;
use crate::message::Message;
use crate::model::{Dialog, Draft, Model, Standing};

pub fn header(ui: &Ui) -> Html {
    let Model { catalog, drafts, .. } = ui.model;
    let choice = |label: String, command| button("choice", label, ui.run(command));
    let opens = |dialog| ui.arrange(move |screen| screen.dialog = Some(dialog));
    let examples = catalog.examples.iter().enumerate();
    let examples =
        examples.map(|(index, example)| choice(example.title.clone(), Command::OpenExample(index)));
    let own = drafts.iter().map(|row| draft(ui, row));
    let mistake =
        catalog.mistake.as_deref().map(|text| html!(<p class="problem">{prose(text)}</p>));
    let examples = html! {
        <>
            {slot(mistake.clone())}
            {examples.collect::<Html>()}
            if !drafts.is_empty() { <h2>{"Your drafts"}</h2> }
            {own.collect::<Html>()}
        </>
    };
    let lessons = catalog.lessons.iter().zip(1..).map(|(lesson, number)| {
        choice(format!("{number}. {}", lesson.title), Command::OpenLesson(lesson.name.clone()))
    });
    let lessons = html! {
        <>{slot(mistake)}{for lessons}<hr />{button("choice", "Set an exercise on this program…", opens(Dialog::Exercise))}</>
    };
    let export = html! {
        <>
            {choice("Graph as SVG".into(), Command::SaveSvg)}
            {choice("Graph as PNG".into(), Command::SavePng)}
            {button("choice", "This step as text", ui.message(|| Message::SaveText))}
            {choice("The source as a file".into(), Command::SaveSource)}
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

/// A deleted draft keeps its place for a while, so that no other moves under the pointer.
fn draft(ui: &Ui, Draft { id, title, detail, standing }: &Draft) -> Html {
    let once = |command| {
        let run = ui.run(command);
        Callback::from(move |click: MouseEvent| {
            let is_second_of_double = click.detail() > 1;
            if !is_second_of_double {
                run.emit(click);
            }
        })
    };
    if *standing == Standing::Deleted {
        return html! {
            <div class="deleted-draft">
                <p><s>{title}</s><small>{"Deleted"}</small></p>
                {button("", "Undo", once(Command::UndeleteDraft(id.clone())))}
            </div>
        };
    }
    let remove = once(Command::RemoveDraft(id.clone()));
    html! {
        <div class="draft">
            <button class="choice" onclick={ui.run(Command::OpenDraft(id.clone()))}>
                <span>{title}</span>{" "}
                <small>
                    if *standing == Standing::Unstored { <b>{"Not stored yet · "}</b> }
                    {detail}
                </small>
            </button>
            {icon_button("×", format!("Delete the draft {title}"), Some(remove))}
        </div>
    }
}

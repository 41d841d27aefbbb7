//! The frame: the header, the panes, the dialog and the notice.

use phiscope_protocol::scene::STYLE;
use yew::prelude::*;

use super::ui::Ui;
use super::widgets::{button, icon_button, prose, slot, toggle_button};
use super::{dialogs, header, lesson, pipeline, source, stage};
use crate::action::Action;
use crate::model::{Model, Notice, Pane, Remedy};

pub fn page(ui: &Ui) -> Html {
    let Model { state, screen, workers, .. } = ui.model;
    let in_lesson = state.view.lesson.is_some();
    let in_exercise = state.view.exercise.is_some();
    let class = classes!(
        "app",
        class_of(screen.pane),
        screen.is_embedded.then_some("embedded"),
        screen.is_presenting.then_some("presenting"),
        (screen.hides_source && !in_lesson).then_some("without-source"),
        in_lesson.then_some("in-lesson"),
        in_exercise.then_some("in-exercise"),
    );
    html! {
        <div {class} data-busy={workers.drawing.is_busy().to_string()}>
            <style>{STYLE}</style>
            {header::header(ui)}
            <main>
                {slot(in_lesson.then(|| lesson::lesson(ui)))}
                {source::source(ui)}
                {slot((!in_exercise).then(|| pipeline::pipeline(ui)))}
                {stage::stage(ui)}
            </main>
            <nav class="panes" aria-label="Panes">
                {pane_button(ui, Pane::Source, "Source")}
                {slot((!in_exercise).then(|| pane_button(ui, Pane::Pipeline, "Pipeline")))}
                {pane_button(ui, Pane::Stage, "Graph")}
            </nav>
            {slot(dialogs::dialog(ui))}
            <div class="notices" role="status">
                {screen.notice.as_ref().map(|shown| notice(ui, shown))}
            </div>
        </div>
    }
}

fn class_of(pane: Pane) -> &'static str {
    match pane {
        Pane::Source => "on-source",
        Pane::Pipeline => "on-pipeline",
        Pane::Stage => "on-stage",
    }
}

fn pane_button(ui: &Ui, pane: Pane, name: &'static str) -> Html {
    toggle_button(name, ui.model.screen.pane == pane, ui.on_click(Action::SetPane(pane)))
}

fn notice(ui: &Ui, notice: &Notice) -> Html {
    let remedy = notice.remedy.clone().map(|remedy| match remedy {
        Remedy::UndoReplace => button("", "Undo", ui.on_click(Action::UndoReplace)),
        Remedy::OpenReduced(state) => {
            button("", "Open that case", ui.on_click(Action::OpenReduced(state)))
        }
    });
    let dismiss = icon_button("×", "Dismiss", Some(ui.on_click(Action::DismissNotice)));
    html!(<p class="notice"><span>{prose(&notice.text)}</span>{remedy}{dismiss}</p>)
}

//! The page. Each view is a function of the model, and sends messages.

mod dialogs;
mod diff;
mod editor;
mod exercise;
mod header;
mod lesson;
mod narrator;
mod options;
mod pipeline;
mod run;
mod source;
mod stage;
mod widgets;

use std::rc::Rc;

use phiscope::studio::State;
use phiscope::studio::scene::STYLE;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::commands::Command;
use crate::message::Message;
use crate::model::{Action, Model, Notice, Pane, Remedy, Screen};
use crate::services::Host;
use widgets::{button, icon_button, prose, slot, toggle_button};

pub struct Ui<'a> {
    pub model: &'a Model,
    pub host: &'a Rc<Host>,
    pub send: Callback<Message>,
}

pub fn page(ui: &Ui, is_busy: bool) -> Html {
    let Model { state, screen, .. } = ui.model;
    let (in_lesson, in_exercise) = (state.lesson.is_some(), state.exercise.is_some());
    let class = classes!(
        "app",
        ["on-source", "on-pipeline", "on-stage"][screen.pane as usize],
        screen.is_embedded.then_some("embedded"),
        screen.is_presenting.then_some("presenting"),
        (screen.hides_source && !in_lesson).then_some("without-source"),
        in_lesson.then_some("in-lesson"),
        in_exercise.then_some("in-exercise"),
    );
    let pane = |pane, name| {
        toggle_button(name, screen.pane == pane, ui.arrange(move |screen| screen.pane = pane))
    };
    html! {
        <div {class} data-busy={is_busy.to_string()}>
            <style>{STYLE}</style>
            {header::header(ui)}
            <main>
                {slot(in_lesson.then(|| lesson::lesson(ui)))}
                {source::source(ui)}
                {slot((!in_exercise).then(|| pipeline::pipeline(ui)))}
                {stage::stage(ui)}
            </main>
            <nav class="panes" aria-label="Panes">
                {pane(Pane::Source, "Source")}
                {slot((!in_exercise).then(|| pane(Pane::Pipeline, "Pipeline")))}
                {pane(Pane::Stage, "Graph")}
            </nav>
            {slot(dialogs::dialog(ui))}
            <div class="notices" role="status">{screen.notice.as_ref().map(|shown| notice(ui, shown))}</div>
        </div>
    }
}

fn notice(ui: &Ui, notice: &Notice) -> Html {
    let remedy = notice.remedy.clone().map(|remedy| match remedy {
        Remedy::UndoBring => button("", "Undo", ui.act(|| Action::UndoBring)),
        Remedy::OpenReduced(state) => {
            button("", "Open that case", ui.act(move || Action::OpenReduced(state.clone())))
        }
    });
    let dismiss = icon_button("×", "Dismiss", Some(ui.arrange(|screen| screen.notice = None)));
    html!(<p class="notice"><span>{prose(&notice.text)}</span>{remedy}{dismiss}</p>)
}

type Click = Callback<MouseEvent>;

impl Ui<'_> {
    fn message(&self, message: impl Fn() -> Message + 'static) -> Click {
        self.erased(Box::new(message))
    }

    fn erased(&self, message: Box<dyn Fn() -> Message>) -> Click {
        self.send.reform(move |_| message())
    }

    fn act(&self, action: impl Fn() -> Action + 'static) -> Click {
        self.message(move || Message::Act(action()))
    }

    fn run(&self, command: Command) -> Click {
        self.message(move || Message::Run(command.clone()))
    }

    fn change(&self, change: impl FnOnce(&mut State) + Clone + 'static) -> Click {
        self.act(move || Action::Change(Box::new(change.clone())))
    }

    fn go_to(&self, step: usize) -> Click {
        self.act(move || Action::GoTo { step, event: None })
    }

    fn arrange(&self, arrange: impl FnOnce(&mut Screen) + Clone + 'static) -> Click {
        self.act(move || Action::Arrange(Box::new(arrange.clone())))
    }

    /// For a text field or a list: `action` gets its value.
    fn entered(&self, action: impl Fn(String) -> Action + 'static) -> Callback<Event> {
        let action: Box<dyn Fn(String) -> Action> = Box::new(action);
        self.send.reform(move |event: Event| {
            // A textarea and a select have the same `value` as an input.
            let field = event.target().map(JsCast::unchecked_into::<web_sys::HtmlInputElement>);
            Message::Act(action(field.map(|field| field.value()).unwrap_or_default()))
        })
    }

    fn set(&self, set: fn(&mut State, String)) -> Callback<Event> {
        self.entered(move |value| Action::Change(Box::new(move |state| set(state, value))))
    }
}

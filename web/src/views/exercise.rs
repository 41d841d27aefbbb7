//! Setting an exercise, and answering one.

use phiscope::studio::scene::Light;
use phiscope::studio::{Exercise, Mark, Sheet, Tab, counted};
use yew::prelude::*;

use super::widgets::{button, prose, toggle_button};
use super::{Click, Ui};
use crate::message::Message;
use crate::model::{Action, Model};

/// Blocks and variables that are offered. A link can name any.
const OFFERED: usize = 64;

pub fn setter(ui: &Ui) -> Html {
    let shown = &ui.model.shown;
    let offer = |label: &str, exercise| button("", label.to_owned(), start(ui, exercise));
    let nodes =
        shown.scenes.iter().flat_map(|(scene, _)| &scene.nodes).filter(|node| node.key != 0);
    let blocks = nodes
        .take(OFFERED)
        .map(|node| offer(&node.label, Exercise::Frontier { block: node.label.clone() }));
    let flavours = ["pruned", "semi_pruned", "minimal"].map(|flavour| {
        let variables = shown.update.variables.iter().take(OFFERED).map(|variable| {
            offer(variable, Exercise::Phis { variable: variable.clone(), flavour: flavour.into() })
        });
        html! {
            <div class="offers" role="group" aria-label={flavour}>
                <span>{flavour.replace('_', "-")}</span>
                {variables.collect::<Html>()}
            </div>
        }
    });
    html! {
        <>
            <p>
                {"The exercise is about the program at this step. \
                  Once it is open, Share gives the link for your students."}
            </p>
            <h3>{"Mark the dominance frontier of a block"}</h3>
            <div class="offers">{blocks.collect::<Html>()}</div>
            <h3>{"Place the phis for a variable"}</h3>
            if shown.update.variables.is_empty() {
                <p>{"At this step there are no variables. Go back to a step before vars_to_ssa."}</p>
            } else {
                {for flavours}
            }
            <h3>{"Predict the loop-closing phis"}</h3>
            <div class="offers">
                {offer("lcssa", Exercise::Closing { skip_invariants: false })}
                {offer("lcssa(skip_invariants)", Exercise::Closing { skip_invariants: true })}
            </div>
        </>
    }
}

fn start(ui: &Ui, exercise: Exercise) -> Click {
    let (close, step) = (ui.arrange(|screen| screen.dialog = None), Some(ui.model.step()));
    let open = ui.change(move |state| {
        (state.exercise, state.step, state.tab) = (Some(exercise), step, Tab::Graph);
        (state.event, state.selection, state.compared) = (None, None, None);
    });
    Callback::from(move |event: MouseEvent| {
        [&close, &open].iter().for_each(|both| both.emit(event.clone()))
    })
}

pub fn sheet(ui: &Ui) -> Html {
    let Model { shown, state, .. } = ui.model;
    let content =
        match shown.update.sheet.as_ref().filter(|_| shown.state.exercise == state.exercise) {
            None => html!(),
            Some(Err(error)) => html!(<p class="problem">{prose(&error.message)}</p>),
            Some(Ok(sheet)) => question(ui, sheet),
        };
    html! {
        <div class="narrator exercise">
            <div class="controls">
                <h2>{"Exercise"}</h2>
                <span class="gap" />
                {button("", "Leave the exercise", ui.change(|state| state.exercise = None))}
            </div>
            <div class="words">{content}</div>
        </div>
    }
}

fn question(ui: &Ui, sheet: &Sheet) -> Html {
    let submit = |is_submitted| ui.message(move || Message::Act(Action::Submit(is_submitted)));
    let choices = sheet.choices.iter().map(|choice| {
        let (name, is_picked) = (choice.clone(), ui.model.attempt.picked.contains(choice));
        toggle_button(choice.clone(), is_picked, ui.act(move || Action::Pick(Some(name.clone()))))
    });
    let (label, grade) = match &sheet.marks {
        None => ("Check my answer", None),
        Some(marks) => ("Try again", Some(grade(marks))),
    };
    html! {
        <>
            <p class="sentence">{prose(&sheet.question)}{" Click in the graph, or below. There may be none."}</p>
            <div class="offers">
                if grade.is_none() { {choices.collect::<Html>()} }
                {button("primary", label, submit(grade.is_none()))}
            </div>
            <div aria-live="polite">{grade}</div>
        </>
    }
}

fn grade(marks: &[Mark]) -> Html {
    let mistakes = marks.iter().filter(|mark| mark.light != Light::Right).count();
    let headline = match (mistakes, marks.len()) {
        (0, 0) => "Right: there are none.".into(),
        (0, _) => "All right.".into(),
        _ => format!("{}.", counted(mistakes, "mistake")),
    };
    let marks = marks.iter().map(|mark| {
        let (class, word) = match mark.light {
            Light::Right => ("agrees", "✓ Right"),
            Light::Wrong => ("differs", "✗ Wrong"),
            _ => ("inconclusive", "○ Missed"),
        };
        html!(<li><b {class}>{word}{": "}{&mark.choice}{". "}</b>{prose(&mark.reason)}</li>)
    });
    html!(<><p class="grade">{headline}</p><ul class="marks">{marks.collect::<Html>()}</ul></>)
}

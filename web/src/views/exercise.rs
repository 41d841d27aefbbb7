//! Setting an exercise, and answering one.

use phiscope::Error;
use phiscope::studio::scene::Light;
use phiscope::studio::{Exercise, Mark, Sheet, counted};
use yew::prelude::*;

use super::Ui;
use super::widgets::{button, prose, toggle_button};
use crate::message::Message;
use crate::model::{Action, Model, Pick};

/// Of blocks, and of variables.
const OFFERED: usize = 64;

pub fn setter(ui: &Ui) -> Html {
    let Model { shown, error, state, .. } = ui.model;
    if error.is_some() {
        return html!(<p class="problem">{"An exercise needs a program and a pipeline with no error."}</p>);
    }
    let Some(offers) = &shown.update.offers else { return html!(<p>{"One moment…"}</p>) };
    let offer = |label: &str, exercise: Exercise| {
        button("", label.to_owned(), ui.act(move || Action::SetExercise(exercise.clone())))
    };
    let offer_each = |names: &[String], exercise: &dyn Fn(String) -> Exercise| {
        let is_offered = |&(index, name): &(usize, &String)| {
            index < OFFERED || state.selection.as_ref() == Some(name)
        };
        let offered = names.iter().enumerate().filter(is_offered);
        let buttons: Vec<_> =
            offered.map(|(_, name)| offer(name, exercise(name.clone()))).collect();
        let more = names.len() - buttons.len();
        let rest = (more > 0).then(|| {
            html!(<small>{format!("… and {more} more. Select one with Find to have it here.")}</small>)
        });
        html!(<>{for buttons}{rest}</>)
    };
    let unfit =
        |error: &Error| html!(<p class="unfit">{"Not here: "}{prose(&error.message)}{"."}</p>);
    let flavour = |flavour: &'static str, variables: &[String]| {
        let exercise = |variable| Exercise::Phis { variable, flavour: flavour.into() };
        html! {
            <div class="offers" role="group" aria-label={flavour}>
                <span>{flavour.replace('_', "-")}</span>
                {offer_each(variables, &exercise)}
            </div>
        }
    };
    let phis = match &offers.variables {
        Ok(variables) => ["pruned", "semi_pruned", "minimal"]
            .iter()
            .map(|name| flavour(name, variables))
            .collect(),
        Err(error) => unfit(error),
    };
    let closing = match &offers.closing {
        Ok(()) => html! {
            <div class="offers">
                {offer("lcssa", Exercise::Closing { skip_invariants: false })}
                {offer("lcssa(skip_invariants)", Exercise::Closing { skip_invariants: true })}
            </div>
        },
        Err(error) => unfit(error),
    };
    html! {
        <>
            <p>
                {"The exercise is about the program at this step. \
                  Once it is open, Share gives the link for your students."}
            </p>
            <h3>{"Mark the dominance frontier of a block"}</h3>
            <div class="offers">{offer_each(&offers.blocks, &|block| Exercise::Frontier { block })}</div>
            <h3>{"Place the phis for a variable"}</h3>
            {phis}
            <h3>{"Predict the loop-closing phis"}</h3>
            {closing}
        </>
    }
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
                {button("", "Leave the exercise", ui.act(|| Action::LeaveExercise))}
            </div>
            <div class="words">{content}</div>
        </div>
    }
}

fn question(ui: &Ui, sheet: &Sheet) -> Html {
    let submit = |is_submitted| ui.message(move || Message::Act(Action::Submit(is_submitted)));
    let choices = sheet.choices.iter().map(|choice| {
        let (name, is_picked) = (choice.clone(), ui.model.attempt.picked.contains(choice));
        toggle_button(
            choice.clone(),
            is_picked,
            ui.act(move || Action::Pick(Pick { names: vec![name.clone()], step: None })),
        )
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

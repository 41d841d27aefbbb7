//! Self-check exercises. The answers, and the reasons for them, come from the real analyses.

use phiscope_core::analysis::{Cfg, Dominators, Frontiers, Loops};
use phiscope_core::event::{Event, PhiEvent, Recorder, Subject, ValueEvent};
use phiscope_core::ir::{Block, Module, Value};
use phiscope_core::pipeline::Item;
use phiscope_core::verify::verify;
use phiscope_protocol::scene::Light;
use phiscope_protocol::{
    Choice, Error, Exercise, ExerciseInfo, Field, Form, Mark, Picks, SettingInfo, SettingKind,
    Sheet,
};
use serde::{Deserialize, Serialize};

use super::narrate;
use crate::timeline::{Frame, pipeline};

/// An exercise with its settings read. Links store these names.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Task {
    Frontier { block: String },
    Phis { variable: String, flavour: String },
    Closing { skip_invariants: bool },
}

/// For the catalogue.
pub fn exercises() -> Vec<ExerciseInfo> {
    let info = |name: &str, settings| ExerciseInfo { name: name.into(), settings };
    let setting = |name: &str, kind| SettingInfo { name: name.into(), kind };
    let text = |name| setting(name, SettingKind::Text);
    vec![
        info("frontier", vec![text("block")]),
        info("phis", vec![text("variable"), text("flavour")]),
        info("closing", vec![setting("skip_invariants", SettingKind::Switch)]),
    ]
}

/// A choice, whether it is part of the answer, and why.
type Truth = (String, bool, String);

pub fn sheet(
    frame: &Frame,
    exercise: &Exercise,
    answer: Option<&[String]>,
) -> Result<Sheet, Error> {
    let task = Task::deserialize(serde_json::Value::from(exercise.clone()))
        .map_err(|error| Error::whole(format!("the exercise cannot be read: {error}")))?;
    let picks = if matches!(task, Task::Closing { .. }) { Picks::Values } else { Picks::Blocks };
    let (question, truths) = match &task {
        Task::Frontier { block } => {
            (format!("Mark the dominance frontier of {block}."), frontier(frame, block)?)
        }
        Task::Phis { variable, flavour } => (
            format!(
                "Mark the blocks that get a phi for `{variable}` in {} SSA.",
                flavour.replace('_', "-")
            ),
            phis(frame, variable, flavour)?,
        ),
        Task::Closing { skip_invariants } => {
            let pass = if *skip_invariants { "lcssa(skip_invariants)" } else { "lcssa" };
            (
                format!("Mark the values that get a loop-closing phi from `{pass}`."),
                closing(frame, pass)?,
            )
        }
    };
    let marks = answer.map(|picked| {
        let mark = |(choice, belongs, reason): &Truth| {
            let light = match (picked.contains(choice), belongs) {
                (true, true) => Light::Right,
                (true, false) => Light::Wrong,
                (false, true) => Light::Missed,
                (false, false) => return None,
            };
            Some(Mark { choice: choice.clone(), light, reason: reason.clone() })
        };
        truths.iter().filter_map(mark).collect()
    });
    Ok(Sheet {
        question,
        picks,
        choices: truths.into_iter().map(|(choice, ..)| choice).collect(),
        marks,
    })
}

/// The exercises that can be set at one step.
pub fn offers(frame: &Frame) -> Vec<Form> {
    let form = |title: &str, fields| Form { title: title.into(), fields };
    vec![
        form("Mark the dominance frontier of a block", Ok(frontier_fields(frame))),
        form("Place the phis for a variable", phi_fields(frame)),
        form("Predict the loop-closing phis", closing_fields(frame)),
    ]
}

fn frontier_fields(frame: &Frame) -> Vec<Field> {
    let func = frame.func();
    let mut choices = Vec::new();
    for &block in &func.layout {
        let label = func[block].label.to_string();
        choices.push(choice(&label, Task::Frontier { block: label.clone() }));
    }
    vec![Field { label: None, choices }]
}

fn phi_fields(frame: &Frame) -> Result<Vec<Field>, Error> {
    let variables = promoted_variables(frame)?;
    let mut fields = Vec::new();
    for flavour in ["pruned", "semi_pruned", "minimal"] {
        let mut choices = Vec::new();
        for name in &variables {
            let task = Task::Phis { variable: name.clone(), flavour: flavour.into() };
            choices.push(choice(name, task));
        }
        fields.push(Field { label: Some(flavour.replace('_', "-")), choices });
    }
    Ok(fields)
}

fn closing_fields(frame: &Frame) -> Result<Vec<Field>, Error> {
    has_values_to_close(frame)?;
    let choices = vec![
        choice("lcssa", Task::Closing { skip_invariants: false }),
        choice("lcssa(skip_invariants)", Task::Closing { skip_invariants: true }),
    ];
    Ok(vec![Field { label: None, choices }])
}

fn choice(label: &str, task: Task) -> Choice {
    let exercise = Exercise::try_from(serde_json::json!(task));
    Choice { label: label.into(), exercise: exercise.expect("a task is a name and settings") }
}

fn has_values_to_close(frame: &Frame) -> Result<(), Error> {
    if closing(frame, "lcssa")?.iter().any(|&(_, belongs, _)| belongs) {
        return Ok(());
    }
    Err(Error::whole("at this step lcssa would add no phi; try one between vars_to_ssa and lcssa"))
}

fn promoted_variables(frame: &Frame) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    // Minimal SSA has the most decisions, so what fits here fits in every flavour.
    for (event, _) in told(frame, "vars_to_ssa(minimal)")? {
        if let Event::Phi(PhiEvent::Defined { subject: Subject::Variable(name), .. }) = event {
            names.push(name.to_string());
        }
    }
    names.dedup();
    if names.is_empty() {
        return Err(Error::whole(
            "at this step there is no variable that vars_to_ssa would promote",
        ));
    }
    Ok(names)
}

fn frontier(frame: &Frame, name: &str) -> Result<Vec<Truth>, Error> {
    let (func, subject) = (
        frame.func(),
        frame
            .block_named(name)
            .ok_or_else(|| Error::whole(format!("there is no block {name} at this step")))?,
    );
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(func, &cfg);
    let frontiers = Frontiers::new(func, &cfg, &dominators);
    let truth = |&block: &Block| {
        let (label, belongs) =
            (func[block].label.to_string(), frontiers.of(subject).contains(&block));
        let reason =
            match cfg.preds(block).iter().find(|&&pred| dominators.dominates(subject, pred)) {
                Some(&pred) if belongs => format!(
                    "{name} dominates {}, a predecessor of {label}, but does not strictly \
                     dominate {label}.",
                    func[pred].label
                ),
                Some(_) => format!(
                    "{name} strictly dominates {label}: every path there goes through {name}, so \
                     its dominance has not ended yet."
                ),
                None => format!(
                    "{name} dominates no predecessor of {label}, so its dominance ended before, \
                     or never began."
                ),
            };
        (label, belongs, reason)
    };
    Ok(func.layout.iter().map(truth).collect())
}

/// Each event of a pass, with its sentence.
fn told(frame: &Frame, pass: &str) -> Result<Vec<(Event, String)>, Error> {
    let (mut after, mut recorder) = (Module::clone(&frame.module), Recorder::on(None));
    for item in pipeline::parse(pass)?.items {
        let Item::Pass(invocation) = item else { continue };
        if let (_, Some(remark)) =
            invocation.apply(&mut after, &verify(&frame.module), Some((frame.index, &mut recorder)))
        {
            return Err(Error::whole(format!("{pass} {remark}")));
        }
    }
    if recorder.dropped > 0 {
        return Err(Error::whole("this program is too large for an exercise"));
    }
    let sentences = narrate::tell(frame, &after, &recorder.events).sentences;
    Ok(recorder
        .events
        .into_iter()
        .zip(sentences)
        .map(|(event, sentence)| (event, sentence.text))
        .collect())
}

fn phis(frame: &Frame, variable: &str, flavour: &str) -> Result<Vec<Truth>, Error> {
    let pass = match flavour {
        "minimal" | "semi_pruned" => format!("vars_to_ssa({flavour})"),
        "pruned" => "vars_to_ssa".into(),
        _ => {
            return Err(Error::whole(format!(
                "`{flavour}` is no flavour; there are pruned, semi_pruned and minimal"
            )));
        }
    };
    let (func, events) = (frame.func(), told(frame, &pass)?);
    let is_ours =
        |subject: &Subject| matches!(subject, Subject::Variable(name) if **name == *variable);
    let defines = |event: &Event| match event {
        Event::Phi(PhiEvent::Defined { subject, .. }) => is_ours(subject),
        _ => false,
    };
    if !events.iter().any(|(event, _)| defines(event)) {
        return Err(Error::whole(format!(
            "at this step there is no variable `{variable}` that vars_to_ssa would promote"
        )));
    }
    let cfg = Cfg::new(func);
    let truth = |&block: &Block| {
        let label = func[block].label.to_string();
        let decided = events.iter().find_map(|(event, sentence)| match event {
            Event::Phi(PhiEvent::Placed { subject, block: at, .. })
                if is_ours(subject) && *at == block =>
            {
                Some((true, sentence.clone()))
            }
            Event::Phi(PhiEvent::Pruned { subject, block: at, .. })
                if is_ours(subject) && *at == block =>
            {
                Some((false, sentence.clone()))
            }
            _ => None,
        });
        let (belongs, reason) = decided.unwrap_or_else(|| match cfg.preds(block).len() {
            0 | 1 => (
                false,
                format!(
                    "No two paths meet at {label}, so there is nothing for a phi to choose \
                     between."
                ),
            ),
            _ => (
                false,
                format!(
                    "Paths meet at {label}, but all bring the same `{variable}`: it is in the \
                     frontier of no write and no phi."
                ),
            ),
        });
        (label, belongs, reason)
    };
    Ok(func.layout.iter().map(truth).collect())
}

fn closing(frame: &Frame, pass: &str) -> Result<Vec<Truth>, Error> {
    let (func, form, events) = (frame.func(), frame.short_form(), told(frame, pass)?);
    let loops = Loops::new(func, &Cfg::new(func));
    let truth = |(_, value): (Block, Value)| {
        let name = func.value_name(value).to_string();
        let decisions = events.iter().filter_map(|(event, sentence)| match event {
            Event::Value(ValueEvent::Closed { value: left, .. }) if *left == value => {
                Some((true, sentence.clone()))
            }
            Event::Value(ValueEvent::LeftOpen { value: left, .. }) if *left == value => {
                Some((false, sentence.clone()))
            }
            _ => None,
        });
        let stays = || {
            (
                false,
                format!("{name} is used only inside its loop, or by a phi that already closes it."),
            )
        };
        let (belongs, reason) = decisions.max_by_key(|(belongs, _)| *belongs).unwrap_or_else(stays);
        (name, belongs, reason)
    };
    let is_choice = |&(block, value): &(Block, Value)| {
        loops.innermost(block).is_some() && func[value].has_result() && !form.is_hidden(value)
    };
    let truths: Vec<_> = func.placed().filter(is_choice).map(truth).collect();
    if loops.all.is_empty() {
        return Err(Error::whole("at this step there is no loop"));
    }
    if truths.is_empty() {
        return Err(Error::whole("at this step no loop defines a value; run vars_to_ssa first"));
    }
    Ok(truths)
}

//! The largest area: the graph or the diff, its tools, and the words below it.

use std::rc::Rc;

use phiscope::studio::scene::{Light, Lights, Scene};
use phiscope::studio::{Overlay, Tab, link};
use yew::prelude::*;

use super::diff::Diff;
use super::widgets::{button, checkbox, menu, named, numbered, prose, select, slot, toggle_button};
use super::{Ui, exercise, narrator, run, source};
use crate::commands::Command;
use crate::graph::{Clicked, Graph, SceneRef};
use crate::message::Message;
use crate::model::{Action, Model, Pick, STOPPED, toggle};
use crate::services::Signal;

pub fn stage(ui: &Ui) -> Html {
    let Model { state, shown, error, .. } = ui.model;
    let (in_exercise, lights) = (state.exercise.is_some(), Rc::new(ui.model.lights()));
    let tab = if in_exercise { Tab::Graph } else { ui.model.pictured().tab };
    // A scene from before the exercise could show its answer.
    let scenes =
        shown.scenes.as_ref().filter(|_| shown.state.exercise == state.exercise || !in_exercise);
    let picture = match (tab, &shown.diff, scenes) {
        _ if !ui.model.has_picture() => html!(),
        (Tab::Diff, Some(lines), _) => {
            let base = state.compared.or(shown.update.step.checked_sub(1));
            let on_pick = ui.send.reform(move |(name, is_removed)| {
                let step = base.filter(|_| is_removed);
                Message::Act(Action::Pick(Pick { names: vec![name], step }))
            });
            html!(<Diff lines={super::diff::Lines(lines.clone())} lights={lights} {on_pick} />)
        }
        (Tab::Diff, None, _) | (.., None) => html!(),
        (.., Some((scene, beside))) => html! {
            <>
                {slot(beside.as_ref().map(|beside| figure(ui, beside, &lights, true)))}
                {figure(ui, scene, &lights, beside.is_some())}
            </>
        },
    };
    html! {
        <section class="stage" aria-label="Result">
            {slot((!in_exercise).then(|| tools(ui)))}
            {slot(remarks(ui).filter(|_| tab != Tab::Diff && !in_exercise))}
            <div class={classes!("scene", error.is_some().then_some("stale"), (tab == Tab::Run).then_some("running"))}>
                <div class="figures">{picture}</div>
                {slot((tab == Tab::Run).then(|| run::run(ui)))}
                {slot(banner(ui))}
            </div>
            {if in_exercise { exercise::sheet(ui) } else { narrator::narrator(ui) }}
        </section>
    }
}

/// Why an overlay that is ticked shows nothing.
fn remarks(ui: &Ui) -> Option<Html> {
    let Model { state, shown, error, .. } = ui.model;
    let (scene, _) = shown.scenes.as_ref().filter(|_| error.is_none())?;
    let mut remarks: Vec<&str> = scene.remarks.iter().map(String::as_str).collect();
    let selected = shown.update.inspection.as_ref();
    let has_block = selected.is_some_and(|selected| !selected.lights.blocks.is_empty());
    if state.overlays.contains(&Overlay::Frontier) && !has_block {
        remarks.push("Click a block's label to see its dominators and frontier.");
    }
    let items = remarks.iter().map(|remark| html!(<li>{prose(remark)}</li>));
    (!remarks.is_empty()).then(|| html!(<ul class="remarks">{items.collect::<Html>()}</ul>))
}

fn figure(ui: &Ui, scene: &Rc<Scene>, lights: &Rc<Lights>, has_caption: bool) -> Html {
    let Model { shown, screen, .. } = ui.model;
    let (caption, selected) = (
        &shown.update.caption,
        shown.update.inspection.as_ref().and_then(|selected| selected.block),
    );
    let told = &caption.sentence.lights;
    let focus = told.blocks.iter().find(|(_, light)| *light == Light::Focus).map(|&(key, _)| key);
    let home = || {
        let value = told.values.first()?;
        Some(
            scene
                .nodes
                .iter()
                .find(|node| node.rows.iter().any(|row| row.values.contains(value)))?
                .key,
        )
    };
    let Scene { step, base, .. } = **scene;
    let on_click = ui.send.reform(move |clicked| {
        Message::Act(match clicked {
            Clicked::Names { names, is_removed } => {
                Action::Pick(Pick { names, step: if is_removed { base } else { Some(step) } })
            }
            Clicked::Fold(header) => {
                Action::Change(Box::new(|state| toggle(&mut state.folded, header)))
            }
            Clicked::Nothing => Action::ClearSelection,
        })
    });
    html! {
        <figure>
            {slot(has_caption.then(|| html!(<figcaption>{&scene.title}</figcaption>)))}
            <Graph
                scene={SceneRef(scene.clone())}
                program={(shown.opened, format!("{} {}", shown.state.shader, shown.update.function))}
                lights={lights.clone()}
                sentence={caption.event}
                anchor={focus.or_else(home).or(selected)}
                {selected}
                page={shown.state.lesson.as_ref().map(|&(_, page)| page)}
                fits={screen.fits}
                is_enlarged={screen.is_presenting}
                is_embedded={screen.is_embedded}
                {on_click}
            />
        </figure>
    }
}

fn banner(ui: &Ui) -> Option<Html> {
    let Model { state, error, progress, reduction, .. } = ui.model;
    let (class, content) = match (reduction, progress, error) {
        (Some(reduction), ..) => {
            let size = match &reduction.smallest {
                None => "Reducing…".into(),
                Some(smallest) => format!("Reducing: down to {} lines…", smallest.line_count()),
            };
            ("busy", html!(<>{size}{button("", "Stop", ui.act(|| Action::StopReducing))}</>))
        }
        (_, Some(progress), _) => (
            "busy",
            html!(<>{progress}{"…"}{button("", "Stop", ui.message(|| Message::Drawing(Signal::Stop)))}</>),
        ),
        _ if ui.model.is_starting() => return None,
        _ if state.source.is_empty() => {
            ("hint", "Paste a program, drop a file, or pick one of the examples.".into())
        }
        (.., Some(error)) if error.message == STOPPED => (
            "hint",
            html!(<>{"Stopped."}{button("", "Run again", ui.message(|| Message::Retry))}</>),
        ),
        (.., Some(error)) => ("error", html!(<span>{source::located(ui, error)}</span>)),
        _ => return None,
    };
    Some(html!(<p class={classes!("banner", class)} role="status">{content}</p>))
}

fn tools(ui: &Ui) -> Html {
    let Model { state, shown, screen, .. } = ui.model;
    let tab = |tab, name| {
        toggle_button(name, ui.model.pictured().tab == tab, ui.change(move |state| state.tab = tab))
    };
    let functions = (shown.update.functions.len() > 1).then(|| {
        let choose = ui.set(|state, name| (state.function, state.selection) = (Some(name), None));
        select("Function", named(&shown.update.functions), &shown.update.function, choose)
    });
    let find = ui.entered(Action::Find);
    let outside = screen.is_embedded.then(|| {
        let href = ui.host.site() + &link::encode(state).unwrap_or_default();
        html!(<a class="button" {href} target="_blank" rel="noopener">{"phiscope ↗"}</a>)
    });
    let leave = ui.arrange(|screen| screen.is_presenting = false);
    html! {
        <div class="bar tools">
            <div class="tabs" role="group" aria-label="View">
                {tab(Tab::Graph, "Graph")}{tab(Tab::Diff, "Diff")}{tab(Tab::Run, "Run")}
            </div>
            {slot(functions)}
            <span class="gap" />
            <input id="find" type="search" aria-label="Find a block or a value"
                placeholder="Find" autocapitalize="off" onchange={find}
            />
            {menu("Show", "right", show_menu(ui))}
            {slot(outside)}
            {slot(screen.is_presenting.then(|| button("", "Stop presenting", leave)))}
        </div>
    }
}

fn show_menu(ui: &Ui) -> Html {
    let state = &ui.model.state;
    let overlays = Overlay::ALL.map(|(overlay, _, title)| {
        let flip = ui.change(move |state| {
            toggle(&mut state.overlays, overlay);
            if state.tab == Tab::Diff && state.overlays.contains(&overlay) {
                state.tab = Tab::Graph;
            }
        });
        checkbox(title, state.overlays.contains(&overlay), flip)
    });
    let steps = ui.model.shown_steps().iter().enumerate();
    let mut steps =
        numbered(steps.map(|(index, step)| format!("Beside step {index}: {}", step.title)));
    steps.insert(0, (String::new(), "One step at a time".into()));
    let compared = state.compared.map(|step| step.to_string()).unwrap_or_default();
    let compare = ui.set(|state, step| {
        state.compared = step.parse().ok();
        // A run and a decision each have one graph.
        state.event = None;
        if state.tab == Tab::Run {
            state.tab = Tab::Graph;
        }
    });
    let scene = ui.model.shown.scenes.as_ref().map(|(scene, _)| scene.clone());
    let fold = ui.change(move |state| {
        let regions = scene.iter().flat_map(|scene| &scene.regions);
        state.folded = regions
            .filter(|_| state.folded.is_empty())
            .map(|region| region.header.clone())
            .collect();
    });
    html! {
        <>
            {for overlays}
            {checkbox("Mesa's syntax, in text", state.mesa_syntax, ui.change(|state| state.mesa_syntax ^= true))}
            <hr />
            {select("Compare", steps, &compared, compare)}
            {button("choice", if state.folded.is_empty() { "Fold all loops" } else { "Unfold all loops" }, fold)}
            {button("choice", "Present", ui.arrange(|screen| screen.is_presenting = true))}
            {button("choice", "Switch light and dark", ui.run(Command::ToggleTheme))}
        </>
    }
}

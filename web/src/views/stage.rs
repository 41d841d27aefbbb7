//! The largest area: the graph or the diff, its tools, and the words below it.

use std::rc::Rc;

use phiscope_protocol::Tab;
use yew::prelude::*;

use super::diff::{ClickedValue, Diff};
use super::figure::figure;
use super::remedies::with_remedy;
use super::ui::Ui;
use super::widgets::{button, located, slot};
use super::{exercise, lines, narrator, panel, run, tools};
use crate::action::{Action, Pick};
use crate::model::{Cause, Failure, Model, Reduction};
use crate::shared::Shared;

pub fn stage(ui: &Ui) -> Html {
    let in_exercise = ui.model.state.view.exercise.is_some();
    let tab = if in_exercise { Tab::Graph } else { ui.model.pictured().view.tab };
    let picture = match tab {
        _ if !ui.model.has_picture() => None,
        Tab::Diff => diff(ui),
        Tab::Graph | Tab::Run => figures(ui),
    };
    let remarks = if tab == Tab::Diff || in_exercise { None } else { remarks(ui) };
    let class = classes!(
        "scene",
        ui.model.failure.is_some().then_some("stale"),
        (tab == Tab::Run).then_some("running"),
    );
    let board = panel::panel(ui);
    html! {
        <section class={classes!("stage", board.is_some().then_some("with-board"))} aria-label="Result">
            {slot((!in_exercise).then(|| tools::tools(ui)))}
            {slot(remarks)}
            <div {class}>
                <div class="figures">
                    {slot(picture)}
                    <div aria-live="polite">{slot(lines::note(ui))}</div>
                </div>
                {slot((tab == Tab::Run).then(|| run::run(ui)))}
                {slot(banner(ui))}
            </div>
            {slot(board)}
            {if in_exercise { exercise::sheet(ui) } else { narrator::narrator(ui) }}
        </section>
    }
}

fn diff(ui: &Ui) -> Option<Html> {
    let Model { state, shown, .. } = ui.model;
    let lines = Shared(shown.diff()?.clone());
    let base = state.view.compared.or(shown.update.step.checked_sub(1));
    let on_click = ui.send.reform(move |value: ClickedValue| {
        let step = if value.is_on_removed_line { base } else { None };
        Action::Pick(Pick { names: vec![value.name], step })
    });
    let has_failed = ui.model.has_failed(shown.update.step);
    Some(html! {
        <Diff
            {lines}
            lights={Rc::new(ui.model.lights())}
            pointed_line={ui.model.pointed_line()}
            followed_line={ui.model.followed_line()}
            {has_failed}
            {on_click}
            on_point={ui.on_point()}
        />
    })
}

fn figures(ui: &Ui) -> Option<Html> {
    let Model { state, shown, .. } = ui.model;
    // A scene from before the exercise could show its answer.
    if state.view.exercise.is_some() && shown.state.view.exercise != state.view.exercise {
        return None;
    }
    let scenes = shown.scenes.as_ref()?;
    let lights = Rc::new(ui.model.lights());
    Some(html! {
        <>
            {slot(scenes.compared.as_ref().map(|compared| figure(ui, compared, &lights)))}
            {figure(ui, &scenes.main, &lights)}
        </>
    })
}

/// Why an overlay that is ticked shows nothing.
fn remarks(ui: &Ui) -> Option<Html> {
    let Model { shown, failure, .. } = ui.model;
    if failure.is_some() {
        return None;
    }
    let mut remarks = shown.scenes.as_ref()?.main.remarks.clone();
    remarks.extend(shown.update.hint.clone());
    if remarks.is_empty() {
        return None;
    }
    Some(
        html!(<ul class="remarks">for remark in &remarks { <li>{with_remedy(ui, remark)}</li> }</ul>),
    )
}

fn banner(ui: &Ui) -> Option<Html> {
    let Model { state, failure, progress, reduction, .. } = ui.model;
    if let Some(reduction) = reduction {
        let stop = button("", "Stop", ui.on_click(Action::StopReducing));
        return Some(banner_of("busy", html!(<>{reducing(reduction)}{stop}</>)));
    }
    if let Some(progress) = progress {
        let stop = button("", "Stop", ui.on_click(Action::StopDrawing));
        return Some(banner_of("busy", html!(<>{progress}{"…"}{stop}</>)));
    }
    if let Some(failure) = failure
        && (failure.cause == Cause::Crash || !state.program.source.is_empty())
    {
        return Some(failure_banner(ui, failure));
    }
    if state.program.source.is_empty() && !ui.model.is_starting() {
        let hint = "Paste a program, drop a file or two to compare, or pick one of the examples.";
        return Some(banner_of("hint", hint.into()));
    }
    None
}

fn failure_banner(ui: &Ui, failure: &Failure) -> Html {
    let message = html!(<span>{located(ui, &failure.error)}</span>);
    let again = button("", "Run again", ui.on_click(Action::DrawAgain));
    match failure.cause {
        Cause::Input(_) => banner_of("error", message),
        Cause::Crash => banner_of("error", html!(<>{message}{again}</>)),
        Cause::Stop => banner_of("hint", html!(<>{"Stopped."}{again}</>)),
    }
}

fn banner_of(class: &'static str, content: Html) -> Html {
    html!(<p class={classes!("banner", class)} role="status">{content}</p>)
}

fn reducing(reduction: &Reduction) -> String {
    match &reduction.smallest {
        None => "Reducing…".into(),
        Some(smallest) => format!("Reducing: down to {} lines…", smallest.program.line_count()),
    }
}

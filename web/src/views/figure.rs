//! A scene as a graph on the stage, and what a click in it means.

use std::rc::Rc;

use phiscope_protocol::scene::{Light, Lights, Scene};
use yew::prelude::*;

use super::ui::Ui;
use super::widgets::slot;
use crate::action::{Action, Pick};
use crate::graph::{CameraTarget, Clicked, Graph, Subject};
use crate::model::Model;
use crate::shared::Shared;

pub fn figure(ui: &Ui, scene: &Rc<Scene>, lights: &Rc<Lights>) -> Html {
    let Model { shown, screen, .. } = ui.model;
    let is_one_of_two = shown.scenes.as_ref().is_some_and(|scenes| scenes.compared.is_some());
    let Scene { step, base, .. } = **scene;
    let on_click = ui.send.reform(move |clicked| match clicked {
        Clicked::Names { names, is_removed } => {
            Action::Pick(Pick { names, step: if is_removed { base } else { Some(step) } })
        }
        Clicked::Fold(header) => Action::ToggleFold(header),
        Clicked::Nothing => Action::ClearSelection,
    });
    html! {
        <figure>
            {slot(is_one_of_two.then(|| html!(<figcaption>{&scene.title}</figcaption>)))}
            <Graph
                camera_target={camera_target(ui.model, scene)}
                lights={lights.clone()}
                pointed_line={ui.model.pointed_line()}
                sentence={shown.update.caption.event}
                fits={screen.fits}
                is_embedded={screen.is_embedded}
                {on_click}
                on_point={ui.on_point()}
            />
        </figure>
    }
}

fn camera_target(model: &Model, scene: &Rc<Scene>) -> CameraTarget {
    let Model { shown, screen, .. } = model;
    let selected = shown.update.inspection.as_ref().and_then(|inspection| inspection.block);
    CameraTarget {
        scene: Shared(scene.clone()),
        subject: Subject {
            program: shown.opened,
            shader: shown.state.program.shader,
            function: shown.update.function.clone(),
        },
        anchor: block_spoken_of(scene, &shown.update.caption.sentence.lights).or(selected),
        anchor_row: sought_row(model),
        selected,
        followed_line: model.followed_line(),
        page: shown.state.view.lesson.as_ref().map(|place| place.page),
        is_enlarged: screen.is_presenting,
    }
}

/// What was clicked in the graph is in sight already.
fn sought_row(model: &Model) -> Option<u32> {
    let selected =
        model.shown.update.inspection.as_ref().filter(|_| model.screen.seeks_selection)?;
    let first_row = selected.lights.rows.first().map(|&(row, _)| row);
    selected.lights.values.first().copied().or(first_row)
}

/// The block that a sentence has in focus, or else the one that defines its first value.
fn block_spoken_of(scene: &Scene, lights: &Lights) -> Option<u32> {
    for &(block, light) in &lights.blocks {
        if light == Light::Focus {
            return Some(block);
        }
    }
    let value = lights.values.first()?;
    for node in &scene.nodes {
        if node.rows.iter().any(|row| row.values.contains(value)) {
            return Some(node.key);
        }
    }
    None
}

//! The component that joins the camera, the user's gestures and the picture.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use phiscope_protocol::scene::{Bounds, Lights, Scene};
use web_sys::Element;
use yew::prelude::*;

use super::camera::Camera;
use super::framing::{CameraTarget, Framing};
use super::geometry::{Size, contains};
use super::gestures::{self, Gestures, ZOOM_STEP};
use super::picture::Picture;
use super::target::{self, Clicked, EdgeEnds};
use super::watchers::Watchers;
use crate::shared::Shared;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub camera_target: CameraTarget,
    pub lights: Rc<Lights>,
    /// Of the source.
    pub pointed_line: Option<u32>,
    pub sentence: Option<usize>,
    /// Counts the requests to fit.
    pub fits: u32,
    /// In someone else's page, a plain wheel scrolls that page.
    pub is_embedded: bool,
    pub on_click: Callback<Clicked>,
    /// It gets the source lines of what is under the pointer.
    pub on_point: Callback<Option<Rc<[u32]>>>,
}

#[derive(Default)]
pub struct Graph {
    frame: NodeRef,
    framing: Framing,
    is_gliding: bool,
    /// What is in the DOM: somewhat more than is visible.
    area: Bounds,
    /// While the picture morphs from it.
    previous: Option<Shared<Scene>>,
    morph_timer: Option<Timeout>,
    gestures: Gestures,
    hovered_edge: Option<EdgeEnds>,
    watchers: Option<Watchers>,
}

pub enum Message {
    Resized,
    Press(PointerEvent),
    Move(PointerEvent),
    Release(PointerEvent),
    Leave(PointerEvent),
    Wheel(WheelEvent),
    Key(KeyboardEvent),
    Click(MouseEvent),
    Zoom(f64),
    Fit,
    Morphed,
}

/// A little longer than the animations in `motion.css`.
const MORPH_MS: u32 = 700;
/// Below this scale, rows are a blur.
const DISTANT: f64 = 0.33;

impl Component for Graph {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        let Some(frame) = self.frame.cast::<Element>() else { return false };
        let before = self.framing.camera;
        let follows_hand = matches!(message, Message::Move(_) | Message::Wheel(_));
        match message {
            Message::Resized => return self.resize(&frame, &props.camera_target),
            Message::Morphed => {
                self.previous = None;
                return true;
            }
            Message::Press(event) => self.gestures.press(&event, &frame),
            // What a finger has touched stays pointed at.
            Message::Leave(event) if event.pointer_type() == "touch" => {}
            Message::Leave(_) => props.on_point.emit(None),
            Message::Release(event) => self.gestures.release(&event),
            Message::Move(event) => {
                let is_drag = self.gestures.drag(&event, &frame, &mut self.framing.camera);
                if !is_drag {
                    self.point(props, &event);
                    return self.hover(target::pointed_edge(&event));
                }
            }
            Message::Wheel(event) => gestures::wheel(&event, &frame, &mut self.framing.camera),
            Message::Key(event) => gestures::key(&event, &mut self.framing.camera),
            Message::Click(_) if self.gestures.has_dragged => {}
            Message::Click(event) => {
                props.on_click.emit(target::clicked(&event));
                self.point(props, &event);
            }
            Message::Zoom(factor) => self.framing.camera.zoom(factor),
            Message::Fit => self.framing.fit(&props.camera_target),
        }
        if self.framing.camera == before {
            return false;
        }
        self.framing.is_steered = true;
        self.is_gliding = !follows_hand;
        self.cull();
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        self.is_gliding = props.camera_target.subject == old.camera_target.subject;
        if props.camera_target.starts_afresh(&old.camera_target) {
            self.previous = None;
        } else if props.camera_target.scene != old.camera_target.scene {
            self.previous = Some(old.camera_target.scene.clone());
            let link = context.link().clone();
            let morphed = move || link.send_message(Message::Morphed);
            self.morph_timer = Some(Timeout::new(MORPH_MS, morphed));
        }
        self.framing.change(&old.camera_target, &props.camera_target);
        if props.fits != old.fits {
            context.link().send_message(Message::Fit);
        }
        self.cull();
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let title = &context.props().camera_target.scene.title;
        let Camera { x, y, scale, .. } = self.framing.camera;
        let transform =
            format!("transform:translate({}px,{}px) scale({}%)", x as i32, y as i32, scale * 100.0);
        let class = if self.is_gliding { "camera gliding" } else { "camera" };
        let zoom_out = link.callback(|_| Message::Zoom(1.0 / ZOOM_STEP));
        let zoom_in = link.callback(|_| Message::Zoom(ZOOM_STEP));
        html! {
            <div class="graph">
                <div
                    class="viewport"
                    ref={&self.frame}
                    tabindex="0"
                    role="img"
                    aria-label={format!("Control-flow graph of {title}. The Diff tab has it as text.")}
                    onpointerdown={link.callback(Message::Press)}
                    onpointermove={link.callback(Message::Move)}
                    onpointerup={link.callback(Message::Release)}
                    onpointercancel={link.callback(Message::Release)}
                    onpointerleave={link.callback(Message::Leave)}
                    onkeydown={link.callback(Message::Key)}
                    onclick={link.callback(Message::Click)}
                >
                    <svg class="cfg">
                        <g {class} style={transform}>{self.picture(context.props())}</g>
                    </svg>
                </div>
                <div class="zoom">
                    <button aria-label="Zoom out" onclick={zoom_out}>{"−"}</button>
                    <button aria-label="Zoom in" onclick={zoom_in}>{"+"}</button>
                    <button onclick={link.callback(|_| Message::Fit)}>{"Fit"}</button>
                </div>
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if !is_first {
            return;
        }
        let Some(frame) = self.frame.cast::<Element>() else { return };
        let link = context.link().clone();
        let is_embedded = context.props().is_embedded;
        let on_resize = link.callback(|()| Message::Resized);
        let on_wheel = Callback::from(move |event: WheelEvent| {
            if !is_embedded || event.ctrl_key() || event.meta_key() {
                event.prevent_default();
                link.send_message(Message::Wheel(event));
            }
        });
        self.watchers = Some(Watchers::new(&frame, on_resize, on_wheel));
    }
}

impl Graph {
    fn picture(&self, props: &Props) -> Option<Html> {
        if !self.framing.camera.is_measured() {
            return None;
        }
        let subject = &props.camera_target.subject;
        Some(html! {
            <Picture
                key={format!("{} {} {}", subject.program, subject.shader, subject.function)}
                scene={props.camera_target.scene.clone()}
                previous={self.previous.clone()}
                area={self.area}
                is_distant={self.is_distant()}
                pointed_line={props.pointed_line}
                lights={props.lights.clone()}
                sentence={props.sentence}
                hovered_edge={self.hovered_edge}
            />
        })
    }

    fn is_distant(&self) -> bool {
        self.framing.camera.scale < DISTANT
    }

    fn point(&self, props: &Props, event: &MouseEvent) {
        let scene = &props.camera_target.scene;
        props.on_point.emit(target::pointed_lines(event, scene, self.is_distant()));
    }

    /// Returns whether the size has changed.
    fn resize(&mut self, frame: &Element, camera_target: &CameraTarget) -> bool {
        let old = self.framing.camera.size;
        let size =
            Size { width: frame.client_width().into(), height: frame.client_height().into() };
        if size.width == 0.0 || size == old {
            return false;
        }
        if size.width != old.width {
            self.is_gliding = false;
        }
        self.framing.resize(size, camera_target);
        self.cull();
        true
    }

    /// Returns whether it is another edge.
    fn hover(&mut self, edge: Option<EdgeEnds>) -> bool {
        let has_changed = self.hovered_edge != edge;
        self.hovered_edge = edge;
        has_changed
    }

    fn cull(&mut self) {
        let camera = &self.framing.camera;
        let is_too_large = self.area.width > camera.area(0.8).width;
        if is_too_large || !contains(self.area, camera.area(0.0)) {
            self.area = camera.area(0.3);
        }
    }
}

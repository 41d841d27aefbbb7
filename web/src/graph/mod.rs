//! The graph's viewport. It owns the camera, and nothing else of the state.

mod camera;
mod gestures;
mod picture;

use std::rc::Rc;

use camera::{Camera, READABLE, centre, holds};
use gestures::{Gestures, ZOOM_STEP, distance};
use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use phiscope::studio::scene::{Bounds, Change, Lights, Node, Scene};
use picture::Picture;
pub use picture::SceneRef;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: SceneRef,
    /// Scenes morph into each other only while this stays the same.
    pub program: (u32, String),
    pub lights: Rc<Lights>,
    pub sentence: Option<usize>,
    /// The block to bring into sight.
    pub anchor: Option<u32>,
    /// The block to keep in its place on the screen.
    pub selected: Option<u32>,
    /// When this changes, the camera starts afresh.
    pub page: Option<usize>,
    /// Counts the requests to fit.
    pub fits: u32,
    pub is_enlarged: bool,
    /// In someone else's page, a plain wheel scrolls that page.
    pub is_embedded: bool,
    pub on_click: Callback<Clicked>,
}

pub enum Clicked {
    /// A value, its row's value and its block, as far as there are such.
    Names {
        names: Vec<String>,
        is_removed: bool,
    },
    Fold(String),
    Nothing,
}

#[derive(Default)]
pub struct Graph {
    frame: NodeRef,
    camera: Camera,
    /// Until the user moves the camera, it frames each scene by itself.
    is_steered: bool,
    is_gliding: bool,
    /// What is in the DOM: somewhat more than is visible.
    area: Bounds,
    previous: Option<SceneRef>,
    settling: Option<Timeout>,
    gestures: Gestures,
    hovered_edge: Option<(u32, u32)>,
    watchers: Option<Watchers>,
}

/// Listens for as long as it lives.
struct Watchers {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _on_wheel: EventListener,
}

impl Drop for Watchers {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

pub enum Message {
    Resized,
    Press(PointerEvent),
    Move(PointerEvent),
    Release(PointerEvent),
    Wheel(WheelEvent),
    Key(KeyboardEvent),
    Click(MouseEvent),
    Zoom(f64),
    Fit,
    Settled,
}

/// A little longer than the animations in `graph.css`.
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
        let (props, before) = (context.props(), self.camera);
        let Some(frame) = self.frame.cast::<Element>() else { return false };
        let is_direct = matches!(message, Message::Move(_) | Message::Wheel(_));
        match message {
            Message::Resized => return self.resize(props, &frame),
            Message::Settled => return self.previous.take().is_some(),
            Message::Press(event) => self.gestures.press(&event, &frame),
            Message::Release(event) => self.gestures.release(&event),
            Message::Move(event) if self.gestures.drag(&event, &frame, &mut self.camera) => {}
            Message::Move(event) => {
                let edge = pointed_edge(&event);
                return std::mem::replace(&mut self.hovered_edge, edge) != edge;
            }
            Message::Wheel(event) => gestures::wheel(&event, &frame, &mut self.camera),
            Message::Key(event) if gestures::key(&event, &mut self.camera) => {
                event.prevent_default()
            }
            Message::Click(event) if !self.gestures.has_dragged => {
                props.on_click.emit(clicked(&event))
            }
            Message::Key(_) | Message::Click(_) => {}
            Message::Zoom(factor) => self.camera.zoom(factor, self.camera.middle()),
            Message::Fit => self.camera.frame(&props.scene.0, 0.0, largest_scale(props)),
        }
        if self.camera == before {
            return false;
        }
        (self.is_steered, self.is_gliding) = (true, !is_direct);
        self.cull();
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let (props, link) = (context.props(), context.link().clone());
        self.is_gliding = props.program == old.program;
        if props.program != old.program || props.is_enlarged != old.is_enlarged {
            (self.is_steered, self.previous) = (false, None);
            self.frame_scene(props);
        } else if props.scene != old.scene {
            self.previous = Some(old.scene.clone());
            self.settling =
                Some(Timeout::new(MORPH_MS, move || link.send_message(Message::Settled)));
            self.follow(&old.scene.0, props);
        }
        if props.page != old.page {
            self.is_steered = false;
            self.frame_scene(props);
            self.reveal_news(&props.scene.0);
        }
        if (props.anchor, props.page) != (old.anchor, old.page) {
            self.reveal_anchor(props);
        }
        if props.fits != old.fits {
            context.link().send_message(Message::Fit);
        }
        self.cull();
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link, Camera { x, y, scale, .. }) =
            (context.props(), context.link(), self.camera);
        let picture = (self.camera.size.0 > 0.0).then(|| {
            html! {
                <Picture
                    key={format!("{} {}", props.program.0, props.program.1)}
                    scene={props.scene.clone()}
                    previous={self.previous.clone()}
                    area={self.area}
                    is_distant={scale < DISTANT}
                    lights={props.lights.clone()}
                    sentence={props.sentence}
                    hovered_edge={self.hovered_edge}
                />
            }
        });
        let zoom = |factor: f64| link.callback(move |_| Message::Zoom(factor));
        html! {
            <div class="graph">
                <div
                    class="viewport"
                    ref={&self.frame}
                    tabindex="0"
                    role="img"
                    aria-label={format!("Control-flow graph of {}. The Diff tab has it as text.", props.scene.0.title)}
                    onpointerdown={link.callback(Message::Press)}
                    onpointermove={link.callback(Message::Move)}
                    onpointerup={link.callback(Message::Release)}
                    onpointercancel={link.callback(Message::Release)}
                    onkeydown={link.callback(Message::Key)}
                    onclick={link.callback(Message::Click)}
                >
                    <svg class="cfg">
                        <g
                            class={if self.is_gliding { "camera gliding" } else { "camera" }}
                            style={format!(
                                "transform:translate({}px,{}px) scale({}%)",
                                x as i32, y as i32, scale * 100.0
                            )}
                        >
                            {picture}
                        </g>
                    </svg>
                </div>
                <div class="zoom">
                    <button aria-label="Zoom out" onclick={zoom(1.0 / ZOOM_STEP)}>{"−"}</button>
                    <button aria-label="Zoom in" onclick={zoom(ZOOM_STEP)}>{"+"}</button>
                    <button onclick={link.callback(|_| Message::Fit)}>{"Fit"}</button>
                </div>
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        let Some(frame) = self.frame.cast::<Element>().filter(|_| is_first) else { return };
        let (link, is_embedded) = (context.link().clone(), context.props().is_embedded);
        let resized = link.callback(|()| Message::Resized);
        let on_resize = Closure::<dyn Fn()>::new(move || resized.emit(()));
        let observer =
            ResizeObserver::new(on_resize.as_ref().unchecked_ref()).expect("an observer");
        observer.observe(&frame);
        // Yew's listeners are passive, and so could not keep the page from zooming.
        let options = EventListenerOptions::enable_prevent_default();
        let on_wheel = EventListener::new_with_options(&frame, "wheel", options, move |event| {
            let event: WheelEvent = event.clone().unchecked_into();
            if !is_embedded || event.ctrl_key() || event.meta_key() {
                event.prevent_default();
                link.send_message(Message::Wheel(event));
            }
        });
        self.watchers = Some(Watchers { observer, _on_resize: on_resize, _on_wheel: on_wheel });
    }
}

impl Graph {
    fn resize(&mut self, props: &Props, frame: &Element) -> bool {
        let size = (f64::from(frame.client_width()), f64::from(frame.client_height()));
        if size.0 == 0.0 || size == self.camera.size {
            return false;
        }
        let old = std::mem::replace(&mut self.camera.size, size);
        self.is_gliding &= old.0 == size.0;
        // The words below the graph grow and shrink, and the picture should not stir for a line.
        let is_slight = old.0 == size.0 && (old.1 - size.1).abs() < 60.0;
        let is_held = old.0 == size.0 && props.selected.is_some() && props.page.is_none();
        if self.is_steered || is_slight || is_held {
            self.camera.pan(((size.0 - old.0) / 2.0, 0.0));
        } else {
            self.frame_scene(props);
            self.reveal_news(&props.scene.0);
        }
        self.reveal_anchor(props);
        self.cull();
        true
    }

    fn frame_scene(&mut self, props: &Props) {
        let least = match self.camera.size.0 {
            ..500.0 => 0.6,
            _ if props.is_enlarged => 1.4 * READABLE,
            _ => READABLE,
        };
        self.camera.frame(&props.scene.0, least, largest_scale(props));
    }

    /// Keeps the selected block, or else the one nearest the middle, where it was on the screen.
    fn follow(&mut self, old: &Scene, props: &Props) {
        let (scene, seen) = (&*props.scene.0, self.camera.area(0.0));
        if !self.is_steered && props.selected.is_none() {
            self.frame_scene(props);
            self.reveal_news(scene);
            return self.reveal_anchor(props);
        }
        let mut nearby: Vec<_> = old.nodes.iter().filter(|node| node.bounds.meets(seen)).collect();
        nearby.sort_by_key(|node| {
            (Some(node.key) != props.selected, distance(centre(node.bounds), centre(seen)) as u32)
        });
        match nearby.iter().take(32).find_map(|node| Some((node.bounds, place(scene, node.key)?))) {
            Some((from, to)) => self.camera.follow(from, to),
            None => self.frame_scene(props),
        }
    }

    /// A step whose changes are all out of sight would seem to do nothing.
    fn reveal_news(&mut self, scene: &Scene) {
        let weight = |node: &Node| {
            let changed = node.rows.iter().filter(|row| row.change != Change::Same);
            changed.map(|row| 1 + u8::from(row.is_phi)).max().unwrap_or(0)
        };
        let most = scene.nodes.iter().map(|node| weight(node)).max().filter(|&most| most > 0);
        if let Some(first) = scene.nodes.iter().find(|node| Some(weight(node)) == most) {
            self.camera.reveal(first.bounds);
        }
    }

    fn reveal_anchor(&mut self, props: &Props) {
        let bounds = props.anchor.and_then(|anchor| place(&props.scene.0, anchor));
        bounds.filter(|_| self.camera.size.0 > 0.0).inspect(|&bounds| self.camera.reveal(bounds));
    }

    fn cull(&mut self) {
        let is_too_large = self.area.width > self.camera.area(0.8).width;
        if is_too_large || !holds(self.area, self.camera.area(0.0)) {
            self.area = self.camera.area(0.3);
        }
    }
}

fn largest_scale(props: &Props) -> f64 {
    if props.is_enlarged { 2.2 } else { 1.15 }
}

fn place(scene: &Scene, key: u32) -> Option<Bounds> {
    scene.nodes.iter().find(|node| node.key == key).map(|node| node.bounds)
}

/// The attribute's value on the event's target, or on the nearest element around it that has it.
fn attribute(event: &Event, name: &str) -> Option<String> {
    let target: Element = event.target()?.unchecked_into();
    target.closest(&format!("[{name}]")).ok()??.get_attribute(name)
}

fn clicked(event: &MouseEvent) -> Clicked {
    let target = event.target().map(JsCast::unchecked_into::<Element>);
    let within = |selector| target.as_ref()?.closest(selector).ok()?;
    let defined = || within(".row")?.query_selector(".def").ok()??.get_attribute("data-value");
    let unfolded = || within(".folded")?.get_attribute("data-block");
    if let Some(header) = attribute(event, "data-fold").or_else(unfolded) {
        return Clicked::Fold(header);
    }
    let names = [attribute(event, "data-value"), defined(), attribute(event, "data-block")];
    let names: Vec<_> = names.into_iter().flatten().collect();
    if names.is_empty() {
        return Clicked::Nothing;
    }
    Clicked::Names { names, is_removed: within(".row.removed").is_some() }
}

/// The edge that the phi source under the pointer comes along.
fn pointed_edge(event: &Event) -> Option<(u32, u32)> {
    let key = |name| attribute(event, name)?.parse().ok();
    key("data-pred").zip(key("data-key"))
}

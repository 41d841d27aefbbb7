//! The visible part of a scene as SVG, and its motion from the scene before.
//!
//! Each block keeps its element from step to step, so a CSS transition makes it glide.

use std::hash::BuildHasher;
use std::rc::Rc;

use phiscope_protocol::scene::draw::{self, Child, Element, Look};
use phiscope_protocol::scene::{Bounds, Edge, Lights, Node, Presence, Region, Scene};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use yew::prelude::*;
use yew::virtual_dom::VTag;

use super::silhouette::silhouette;
use super::target::EdgeEnds;
use super::visible::Visible;
use crate::shared::Shared;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Shared<Scene>,
    /// While the picture is still moving.
    pub previous: Option<Shared<Scene>>,
    pub area: Bounds,
    pub is_distant: bool,
    pub lights: Rc<Lights>,
    pub pointed_line: Option<u32>,
    pub sentence: Option<usize>,
    pub hovered_edge: Option<EdgeEnds>,
}

/// More visible blocks than this are drawn as one shape.
const SEPARATE_BLOCKS: usize = 260;

#[component]
pub fn Picture(props: &Props) -> Html {
    let visible = Visible::of(&props.scene, props.area);
    if visible.nodes.len() > SEPARATE_BLOCKS || visible.edges.len() > 4 * SEPARATE_BLOCKS {
        return silhouette(&visible);
    }
    let was_visible = match &props.previous {
        Some(previous) => Visible::of(previous, props.area),
        None => Visible::default(),
    };
    html! {
        <>
            <g>{regions(&visible, props.sentence)}</g>
            <g>{edges(props, &visible, &was_visible)}</g>
            <g>{blocks(props, &visible, &was_visible)}</g>
        </>
    }
}

fn regions(visible: &Visible, sentence: Option<usize>) -> Html {
    let mut drawn = FxHashSet::default();
    let mut regions = Vec::new();
    for &region in &visible.regions {
        let is_first_with_key = drawn.insert(region.key);
        if is_first_with_key && region.presence.presence(sentence) != Presence::Hidden {
            regions.push(html!(<Area key={region.key} region={region.clone()} />));
        }
    }
    Html::from_iter(regions)
}

fn edges(props: &Props, visible: &Visible, was_visible: &Visible) -> Html {
    let old_routes: FxHashSet<_> = was_visible.edges.iter().map(|edge| route_key(edge)).collect();
    let mut drawn = FxHashSet::default();
    let mut wires = Vec::new();
    for &edge in &visible.edges {
        let key = route_key(edge);
        let is_first_with_key = drawn.insert(key);
        if !is_first_with_key {
            continue;
        }
        let is_hovered = props.hovered_edge == Some(EdgeEnds { from: edge.from, to: edge.to });
        let is_lit = is_hovered || props.lights.edges.contains(&(edge.from, edge.to));
        let is_new = props.previous.is_some() && !old_routes.contains(&key);
        let presence = edge.presence.presence(props.sentence);
        wires.push(html!(<Wire {key} edge={edge.clone()} {is_lit} {is_new} {presence} />));
    }
    Html::from_iter(wires)
}

fn route_key(edge: &Edge) -> u64 {
    FxBuildHasher.hash_one((edge.from, edge.to, edge.kind as u8, &edge.points))
}

fn blocks(props: &Props, visible: &Visible, was_visible: &Visible) -> Html {
    let morph = props.previous.as_ref().map(|previous| Morph::new(previous, &props.scene));
    let mut nodes = visible.nodes.clone();
    if let Some(morph) = &morph {
        let leaving = was_visible.nodes.iter().filter(|node| morph.motion(node) == Motion::Leaving);
        nodes.extend(leaving.take(SEPARATE_BLOCKS));
    }
    // An element that changes its place among its siblings loses its transition.
    nodes.sort_by_key(|node| node.key);

    let mut slots = Vec::new();
    for node in nodes {
        let mut look = Look::of(node, &props.lights, props.sentence);
        look.is_distant = props.is_distant;
        look.line = props.pointed_line.filter(|&line| node.shows_line(line));
        let motion = morph.as_ref().map_or(Motion::Staying, |morph| morph.motion(node));
        slots.push(html!(<Slot key={node.key} node={node.clone()} {look} {motion} />));
    }
    Html::from_iter(slots)
}

/// Where each block was, and where it is, by its key.
struct Morph {
    before: FxHashMap<u32, Bounds>,
    after: FxHashMap<u32, Bounds>,
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Staying,
    /// From this far away.
    Arriving {
        dx: i32,
        dy: i32,
    },
    Leaving,
}

impl Morph {
    fn new(before: &Scene, after: &Scene) -> Self {
        Self { before: places(before), after: places(after) }
    }

    fn motion(&self, node: &Node) -> Motion {
        if !self.after.contains_key(&node.key) {
            return Motion::Leaving;
        }
        if self.before.contains_key(&node.key) {
            return Motion::Staying;
        }
        let origin = node.origin.and_then(|origin| self.before.get(&origin));
        let start = origin.unwrap_or(&node.bounds);
        Motion::Arriving { dx: start.x - node.bounds.x, dy: start.y - node.bounds.y }
    }
}

fn places(scene: &Scene) -> FxHashMap<u32, Bounds> {
    scene.nodes.iter().map(|node| (node.key, node.bounds)).collect()
}

#[derive(PartialEq, Properties)]
struct SlotProps {
    node: Rc<Node>,
    look: Look,
    motion: Motion,
}

#[component]
fn Slot(SlotProps { node, look, motion }: &SlotProps) -> Html {
    let class = match motion {
        Motion::Staying => "staying",
        Motion::Arriving { .. } => "arriving",
        Motion::Leaving => "leaving",
    };
    let from = match motion {
        Motion::Arriving { dx, dy } => Some(format!("--dx:{dx}px;--dy:{dy}px")),
        Motion::Staying | Motion::Leaving => None,
    };
    let place = format!("transform:translate({}px,{}px)", node.bounds.x, node.bounds.y);
    html! {
        <g class="slot" style={place} data-key={node.key.to_string()}>
            <g {class} style={from}>{markup(draw::node(node, look))}</g>
        </g>
    }
}

#[derive(PartialEq, Properties)]
struct WireProps {
    edge: Rc<Edge>,
    is_lit: bool,
    is_new: bool,
    presence: Presence,
}

#[component]
fn Wire(WireProps { edge, is_lit, is_new, presence }: &WireProps) -> Html {
    html!(<g class={is_new.then_some("rerouted")}>{markup(draw::edge(edge, *is_lit, *presence))}</g>)
}

#[derive(PartialEq, Properties)]
struct AreaProps {
    region: Rc<Region>,
}

#[component]
fn Area(props: &AreaProps) -> Html {
    markup(draw::region(&props.region))
}

pub fn markup(element: Element) -> Html {
    let mut tag = VTag::new(element.tag);
    for (name, value) in element.attributes {
        tag.add_attribute(name, value);
    }
    for child in element.children {
        match child {
            Child::Element(inner) => tag.add_child(markup(inner)),
            Child::Text(text) => tag.add_child(text.into()),
        }
    }
    tag.into()
}

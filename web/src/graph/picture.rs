//! The visible part of a scene as SVG, and its motion from the scene before.
//!
//! Each block keeps its element from step to step, so a CSS transition makes it glide.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::rc::Rc;

use phiscope::studio::scene::draw::{self, Child, Element, Look};
use phiscope::studio::scene::{Bounds, Edge, Lights, Node, Region, Scene};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use yew::prelude::*;
use yew::virtual_dom::VTag;

/// Compared by address, as a scene can be large.
#[derive(Clone)]
pub struct SceneRef(pub Rc<Scene>);

impl PartialEq for SceneRef {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: SceneRef,
    /// While the picture is still moving.
    pub previous: Option<SceneRef>,
    pub area: Bounds,
    pub is_distant: bool,
    pub lights: Rc<Lights>,
    pub sentence: Option<usize>,
    pub hovered_edge: Option<(u32, u32)>,
}

/// More visible blocks than this are drawn as one shape.
const SEPARATE_BLOCKS: usize = 260;

#[component]
pub fn Picture(props: &Props) -> Html {
    let (scene, area) = (&*props.scene.0, props.area);
    let (nodes, edges, regions) = visible(scene, area);
    if nodes.len() > SEPARATE_BLOCKS || edges.len() > 4 * SEPARATE_BLOCKS {
        return silhouette(&nodes, &edges, &regions);
    }
    let previous = props.previous.as_ref().map(|previous| &*previous.0);
    let places = |scene: &Scene| -> FxHashMap<u32, Bounds> {
        scene.nodes.iter().map(|node| (node.key, node.bounds)).collect()
    };
    let (before, now) = previous.map(|previous| (places(previous), places(scene))).unzip();
    let (old_nodes, old_edges, _) =
        previous.map(|previous| visible(previous, area)).unwrap_or_default();

    let motion = |node: &Node| match (&before, &now) {
        (_, Some(now)) if !now.contains_key(&node.key) => Motion::Leaving,
        (Some(before), _) if !before.contains_key(&node.key) => {
            let origin = node.origin.and_then(|origin| before.get(&origin)).unwrap_or(&node.bounds);
            Motion::Arriving(origin.x - node.bounds.x, origin.y - node.bounds.y)
        }
        _ => Motion::Staying,
    };
    let leaving = old_nodes.into_iter().filter(|node| motion(node) == Motion::Leaving);
    let mut slots: Vec<_> = nodes.into_iter().chain(leaving.take(SEPARATE_BLOCKS)).collect();
    // An element that changes its place among its siblings loses its transition.
    slots.sort_by_key(|node| node.key);
    let slots = slots.into_iter().map(|node| {
        let look =
            Look { is_distant: props.is_distant, ..Look::of(node, &props.lights, props.sentence) };
        html!(<Slot key={node.key} node={node.clone()} {look} motion={motion(node)} />)
    });

    let old_routes: FxHashSet<_> = old_edges.iter().map(|edge| route_key(edge)).collect();
    let mut drawn = FxHashSet::default();
    let edges = edges.into_iter().filter(|edge| drawn.insert(route_key(edge))).map(|edge| {
        let (key, ends) = (route_key(edge), (edge.from, edge.to));
        let is_lit = props.hovered_edge == Some(ends) || props.lights.edges.contains(&ends);
        let is_new = previous.is_some() && !old_routes.contains(&key);
        html!(<Wire {key} edge={edge.clone()} {is_lit} {is_new} />)
    });
    let edges: Html = edges.collect();
    let mut headers = FxHashSet::default();
    let regions = regions.into_iter().filter(|region| headers.insert(region.key));
    let regions: Html =
        regions.map(|region| html!(<Area key={region.key} region={region.clone()} />)).collect();
    html!(<><g>{regions}</g><g>{edges}</g><g>{slots.collect::<Html>()}</g></>)
}

type Visible<'a> = (Vec<&'a Rc<Node>>, Vec<&'a Rc<Edge>>, Vec<&'a Rc<Region>>);

fn visible(scene: &Scene, area: Bounds) -> Visible<'_> {
    (
        scene.nodes.iter().filter(|node| node.bounds.meets(area)).collect(),
        scene.edges.iter().filter(|edge| edge.meets(area)).collect(),
        scene.regions.iter().filter(|region| region.bounds.meets(area)).collect(),
    )
}

fn route_key(edge: &Edge) -> u64 {
    FxBuildHasher.hash_one((edge.from, edge.to, edge.kind as u8, &edge.points))
}

fn silhouette(nodes: &[&Rc<Node>], edges: &[&Rc<Edge>], regions: &[&Rc<Region>]) -> Html {
    let boxes = |all: &mut dyn Iterator<Item = Bounds>| {
        all.fold(String::new(), |mut path, Bounds { x, y, width, height }| {
            _ = write!(path, "M{x} {y}h{width}v{height}h-{width}z");
            path
        })
    };
    // By the thousand, edges are a haze that costs more than all the rest.
    let (mut lines, edges) = (String::new(), if edges.len() > 2_000 { &[] } else { edges });
    for (index, (x, y)) in edges.iter().flat_map(|edge| edge.points.iter().enumerate()) {
        _ = write!(lines, "{}{x} {y}", if index == 0 { 'M' } else { 'L' });
    }
    html! {
        <g class="silhouette">
            <path class="loops" d={boxes(&mut regions.iter().map(|region| region.bounds))} />
            <path class="lines" d={lines} />
            <path class="boxes" d={boxes(&mut nodes.iter().map(|node| node.bounds))} />
        </g>
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Staying,
    /// From this far away.
    Arriving(i32, i32),
    Leaving,
}

#[derive(PartialEq, Properties)]
struct SlotProps {
    node: Rc<Node>,
    look: Look,
    motion: Motion,
}

#[component]
fn Slot(SlotProps { node, look, motion }: &SlotProps) -> Html {
    let (class, from) = match motion {
        Motion::Staying => ("staying", None),
        Motion::Arriving(dx, dy) => ("arriving", Some(format!("--dx:{dx}px;--dy:{dy}px"))),
        Motion::Leaving => ("leaving", None),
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
}

#[component]
fn Wire(WireProps { edge, is_lit, is_new }: &WireProps) -> Html {
    html!(<g class={is_new.then_some("rerouted")}>{markup(draw::edge(edge, *is_lit))}</g>)
}

#[derive(PartialEq, Properties)]
struct AreaProps {
    region: Rc<Region>,
}

#[component]
fn Area(props: &AreaProps) -> Html {
    markup(draw::region(&props.region))
}

fn markup(element: Element) -> Html {
    let mut tag = VTag::new(element.tag);
    element.attributes.into_iter().for_each(|(name, value)| tag.add_attribute(name, value));
    tag.add_children(element.children.into_iter().map(|child| match child {
        Child::Element(inner) => markup(inner),
        Child::Text(text) => text.into(),
    }));
    tag.into()
}

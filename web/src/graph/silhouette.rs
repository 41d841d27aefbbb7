//! A crowd of blocks as three paths, which costs far less than an element for each.

use std::fmt::Write;

use phiscope_protocol::scene::{Bounds, Edge};
use yew::prelude::*;

use super::visible::Visible;

/// By the thousand, edges are a haze that costs more than all the rest.
const MOST_EDGES: usize = 2_000;

pub fn silhouette(visible: &Visible) -> Html {
    let mut loops = String::new();
    for region in &visible.regions {
        add_box(&mut loops, region.bounds);
    }
    let mut lines = String::new();
    if visible.edges.len() <= MOST_EDGES {
        for edge in &visible.edges {
            add_line(&mut lines, edge);
        }
    }
    let mut boxes = String::new();
    for node in &visible.nodes {
        add_box(&mut boxes, node.bounds);
    }
    html! {
        <g class="silhouette">
            <path class="loops" d={loops} />
            <path class="lines" d={lines} />
            <path class="boxes" d={boxes} />
        </g>
    }
}

fn add_box(path: &mut String, Bounds { x, y, width, height }: Bounds) {
    _ = write!(path, "M{x} {y}h{width}v{height}h-{width}z");
}

fn add_line(path: &mut String, edge: &Edge) {
    for (index, (x, y)) in edge.points.iter().enumerate() {
        let command = if index == 0 { 'M' } else { 'L' };
        _ = write!(path, "{command}{x} {y}");
    }
}

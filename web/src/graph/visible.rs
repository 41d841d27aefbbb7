//! The parts of a scene that reach into an area.

use std::rc::Rc;

use phiscope_protocol::scene::{Bounds, Edge, Node, Region, Scene};

#[derive(Default)]
pub struct Visible<'a> {
    pub nodes: Vec<&'a Rc<Node>>,
    pub edges: Vec<&'a Rc<Edge>>,
    pub regions: Vec<&'a Rc<Region>>,
}

impl<'a> Visible<'a> {
    pub fn of(scene: &'a Scene, area: Bounds) -> Self {
        Self {
            nodes: scene.nodes.iter().filter(|node| node.bounds.meets(area)).collect(),
            edges: scene.edges.iter().filter(|edge| edge.meets(area)).collect(),
            regions: scene.regions.iter().filter(|region| region.bounds.meets(area)).collect(),
        }
    }
}

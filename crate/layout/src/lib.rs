//! Places and routes a control-flow graph of sized boxes. It knows nothing of the IR.

#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// In program order. The first is the entry.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Each comes right before those nested in it.
    pub regions: Vec<Region>,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub width: i32,
    pub height: i32,
    /// The innermost region that holds it.
    pub region: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub port: Port,
}

/// Where an edge leaves the bottom of its node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Port {
    Middle,
    Left,
    Right,
}

/// A loop. An edge from inside it to one of its entries is a back edge.
#[derive(Clone, Debug)]
pub struct Region {
    pub parent: Option<usize>,
    pub entries: Vec<usize>,
    /// Room for a caption at the top, which no node and no edge enters.
    pub caption: (i32, i32),
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub width: i32,
    pub height: i32,
    pub nodes: Vec<Rect>,
    pub regions: Vec<Rect>,
    /// By region.
    pub captions: Vec<Rect>,
    /// By edge.
    pub routes: Vec<Route>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, Default)]
pub struct Route {
    /// The corners of a right-angled line, from the source's border to the target's.
    pub points: Vec<(i32, i32)>,
    pub is_back_edge: bool,
}

pub fn layout(_graph: &Graph) -> Layout {
    Layout::default()
}

//! The inside of one region, or of the whole graph, as the phases build it up.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::{Graph, Rect};

/// The least distance between two edges that run down side by side.
pub const LANE_GAP: i32 = 16;

/// An x is measured from the level's axis, which is midway between its ways in, and a y from its
/// top. Row 0 is the top border and the last row is the bottom border: only lanes reach them.
#[derive(Default)]
pub struct Level {
    /// The boxes in program order, and then the lanes.
    pub items: Vec<Item>,
    pub hops: Vec<Hop>,
    /// From left to right. The whole graph has none.
    pub entries: Vec<usize>,
    /// The lanes that come in through the top border, by the node that each leads to.
    pub inlets: BTreeMap<usize, usize>,
    /// The lanes that leave through the bottom border, from left to right.
    pub outlets: Vec<usize>,
    pub row_count: usize,
    pub bounds: Rect,
    pub caption: Rect,
}

#[derive(Default)]
pub struct Item {
    pub kind: Kind,
    /// Only a lane has more than one.
    pub rows: Range<usize>,
    /// Those that leave it, from left to right.
    pub hops: Range<usize>,
    /// For the target of back edges, the x at which they climb.
    pub climb: Option<i32>,
    /// How far it reaches from its own axis.
    pub span: Span,
    pub height: i32,
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Node(usize),
    Level(usize),
    Lane {
        /// The node that its edges end at.
        target: usize,
    },
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Span {
    pub left: i32,
    pub right: i32,
}

/// The part of an edge that crosses the gap below one row.
pub struct Hop {
    pub from: usize,
    pub to: Goal,
    /// The node that the whole edge ends at.
    pub target: usize,
    pub start_x: i32,
    pub end_x: i32,
    /// The y of its sideways run, if it has one.
    pub track: i32,
    /// The x at which it drops from its track, and the y at which it then steps to `end_x`.
    pub sidestep: Option<(i32, i32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Down(usize),
    /// Into a lane that another hop began.
    Join(usize),
    Back(usize),
    /// Out of the region. `lanes` turns this into one of the others.
    Out,
}

/// Which level holds what. Level 0 is the whole graph, and level `n + 1` is region `n`.
pub struct Nesting {
    /// By level, in program order.
    members: Vec<Vec<Kind>>,
    pub of_node: Vec<Home>,
    /// That of level 0 means nothing.
    pub of_level: Vec<Home>,
    /// The graph's edges, by source and then by port.
    edges: Vec<usize>,
    /// By node, where its edges begin in `edges`.
    first_edge: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Home {
    pub level: usize,
    pub item: usize,
}

impl Nesting {
    pub fn new(graph: &Graph) -> Self {
        let level_of = |region: Option<usize>| region.map_or(0, |region| region + 1);
        let mut members = vec![Vec::new(); graph.regions.len() + 1];
        let mut of_level = vec![Home::default(); members.len()];
        let mut of_node = Vec::with_capacity(graph.nodes.len());
        for (index, node) in graph.nodes.iter().enumerate() {
            let mut add = |level: usize, kind| {
                members[level].push(kind);
                Home { level, item: members[level].len() - 1 }
            };
            let mut home = add(level_of(node.region), Kind::Node(index));
            of_node.push(home);
            // A region takes its place in program order with its first member.
            while home.item == 0 && home.level != 0 {
                let inner = home.level;
                home = add(level_of(graph.regions[inner - 1].parent), Kind::Level(inner));
                of_level[inner] = home;
            }
        }
        let mut edges: Vec<_> = (0..graph.edges.len()).collect();
        edges.sort_by_key(|&edge| (graph.edges[edge].from, graph.edges[edge].port));
        let mut first_edge = vec![0; graph.nodes.len() + 1];
        graph.edges.iter().for_each(|edge| first_edge[edge.from + 1] += 1);
        (1..first_edge.len()).for_each(|node| first_edge[node] += first_edge[node - 1]);
        Self { members, of_node, of_level, edges, first_edge }
    }

    pub fn edges_from(&self, node: usize) -> &[usize] {
        &self.edges[self.first_edge[node]..self.first_edge[node + 1]]
    }

    fn goal(&self, level: usize, target: usize) -> Goal {
        let home = self.of_node[target];
        let around = self.of_level[home.level];
        if home.level == level {
            Goal::Down(home.item)
        } else if home.level != 0 && around.level == level {
            Goal::Down(around.item)
        } else {
            Goal::Out
        }
    }
}

impl Level {
    /// The levels nested in it must be finished.
    pub fn new(graph: &Graph, nesting: &Nesting, id: usize, levels: &[Level]) -> Self {
        // Room for the lanes too.
        let room = 2 * nesting.members[id].len() + 2;
        let (items, hops) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut level = Self { items, hops, ..Self::default() };
        for (from, &kind) in nesting.members[id].iter().enumerate() {
            let first_hop = level.hops.len();
            let mut leave = |target| {
                level.hops.push(Hop::new(from, nesting.goal(id, target), target));
            };
            let bounds = match kind {
                Kind::Node(node) => {
                    for &edge in nesting.edges_from(node) {
                        leave(graph.edges[edge].to);
                    }
                    let crate::Node { width, height, .. } = graph.nodes[node];
                    // Room for one edge to go straight down from the middle, with another beside it.
                    let width = width.max(nesting.edges_from(node).len() as i32 * 2 * LANE_GAP);
                    Rect { x: -width / 2, y: 0, width, height }
                }
                Kind::Level(inner) => {
                    for &outlet in &levels[inner].outlets {
                        if let Kind::Lane { target } = levels[inner].items[outlet].kind {
                            leave(target);
                        }
                    }
                    levels[inner].bounds
                }
                Kind::Lane { .. } => unreachable!("lanes come later"),
            };
            level.items.push(Item {
                kind,
                hops: first_hop..level.hops.len(),
                span: Span { left: bounds.x, right: bounds.x + bounds.width },
                height: bounds.height,
                ..Item::default()
            });
        }
        if let Some(region) = id.checked_sub(1).map(|region| &graph.regions[region]) {
            level.entries = region.entries.iter().map(|&node| nesting.of_node[node].item).collect();
            (level.caption.width, level.caption.height) = region.caption;
        }
        level
    }

    pub fn is_region(&self) -> bool {
        !self.entries.is_empty()
    }

    /// The items that `item` leads down to, without the lanes that it only joins.
    pub fn successors(&self, item: usize) -> impl Iterator<Item = usize> + '_ {
        self.hops[self.items[item].hops.clone()].iter().filter_map(|hop| match hop.to {
            Goal::Down(to) => Some(to),
            _ => None,
        })
    }

    /// The lane that leads from the top border to an entry node.
    pub fn inlet(&self, node: usize) -> &Item {
        &self.items[self.inlets[&node]]
    }

    pub fn inlet_span(&self) -> Option<Span> {
        self.inlets.values().map(|&lane| Span::at(self.items[lane].x)).reduce(Span::union)
    }

    pub fn outlet_xs(&self) -> impl Iterator<Item = i32> + '_ {
        self.outlets.iter().map(|&lane| self.items[lane].x)
    }
}

impl Default for Kind {
    fn default() -> Self {
        Self::Node(0)
    }
}

impl Item {
    pub fn is_lane(&self) -> bool {
        matches!(self.kind, Kind::Lane { .. })
    }

    pub fn extent(&self) -> Span {
        self.span.shifted(self.x)
    }
}

impl Hop {
    pub fn new(from: usize, to: Goal, target: usize) -> Self {
        Self { from, to, target, start_x: 0, end_x: 0, track: 0, sidestep: None }
    }
}

impl Span {
    pub fn at(x: i32) -> Self {
        Self { left: x, right: x }
    }

    pub fn shifted(self, by: i32) -> Self {
        Self { left: self.left + by, right: self.right + by }
    }

    pub fn widened(self, by: i32) -> Self {
        Self { left: self.left - by, right: self.right + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self { left: self.left.min(other.left), right: self.right.max(other.right) }
    }

    pub fn middle(self) -> i32 {
        (self.left + self.right).div_euclid(2)
    }

    pub fn contains(self, x: i32) -> bool {
        (self.left..=self.right).contains(&x)
    }
}

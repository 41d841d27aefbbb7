//! From a step to its scene: first what is written and how large that is, and then where it goes.

use std::rc::Rc;

use phiscope_core::analysis::{Cfg, Dominators, Loops};
use phiscope_core::ir::{Block, Function, Loop, Table};
use phiscope_core::machine::Watched;
use phiscope_layout::{self as layout, Graph, Port};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{Blocks, errors};
use super::changes::Base;
use super::draw::{caption_size, node_size};
use super::folds::Folds;
use super::overlays::{Tags, why_empty};
use super::tree::tree_edges;
use super::{Bounds, Edge, EdgeKind, Node, Region, Scene};
use crate::frame::Frame;
use crate::narrate::Ghost;
use crate::state::{Overlay, State};
use crate::steps::Steps;

pub fn build(steps: &Steps, step: usize, state: &State, extras: &Extras) -> Scene {
    Draft::new(steps, step, state, extras).place()
}

/// What a scene can show besides its step.
#[derive(Default)]
pub struct Extras<'a> {
    pub ghosts: &'a [Ghost],
    pub lane: Option<&'a Watched>,
}

/// A scene in which nothing has a place yet.
#[derive(Default)]
pub struct Draft {
    /// Its nodes, regions and edges are the scene's, in the same order.
    pub graph: Graph,
    title: String,
    step: usize,
    base: Option<usize>,
    remarks: Vec<String>,
    nodes: Vec<Node>,
    regions: Vec<Region>,
    /// From parent to child, if the dominator tree is shown.
    tree: Vec<(usize, usize)>,
}

impl Draft {
    pub fn new(steps: &Steps, step: usize, state: &State, extras: &Extras) -> Self {
        let frame = Frame::new(steps, step, state.function.as_deref());
        let (func, form) = (frame.func(), frame.short_form());
        let base_step = base_step(steps, step, state);
        let base = base_step.map(|base| Frame::new(steps, base, Some(&func.name)));
        let (cfg, overlays) = (Cfg::new(func), overlays(steps, step, state));
        let loops = Loops::new(func, &cfg);
        let mut blocks = Blocks {
            frame: &frame,
            form: &form,
            loops: &loops,
            dominators: &Dominators::new(func, &cfg),
            base: base.as_ref().map(|base| Base::new(base, &frame, &form)),
            tags: Tags::new(func, &cfg, &loops, &overlays),
            errors: errors(steps, step, &frame),
            ghosts: FxHashMap::default(),
            shows_dominators: overlays.contains(&Overlay::Dominators),
        };
        for ghost in extras.ghosts {
            blocks.ghosts.entry(ghost.block).or_default().push(ghost);
        }
        if let Some(lane) = extras.lane {
            blocks.tags.add_lane(func, &form, lane);
        }

        let title = format!("{}, at {}", func.name, steps.list[step].title);
        let mut draft = Self { title, step, base: base_step, ..Self::default() };
        let folds = Folds::new(func, &loops, &state.folded);
        let index_of = draft.add_nodes(&blocks, &folds);
        draft.add_edges(&blocks, &cfg, &index_of);
        folds.open.iter().for_each(|&id| draft.add_region(id, &blocks, &folds, &index_of));
        if blocks.shows_dominators {
            draft.add_tree(blocks.dominators, &folds, &index_of);
        }
        for &overlay in &state.overlays {
            draft.remarks.extend(why_empty(overlay, func, &loops, &draft.nodes));
        }
        draft
    }

    pub fn place(mut self) -> Scene {
        let placed = layout::layout(&self.graph);
        for (node, rect) in self.nodes.iter_mut().zip(placed.nodes) {
            node.bounds = rect.into();
        }
        for (at, region) in self.regions.iter_mut().enumerate() {
            region.bounds = placed.regions[at].into();
            region.caption_at = (placed.captions[at].x, placed.captions[at].y);
        }
        let nodes = &self.nodes;
        let flow = self.graph.edges.iter().zip(placed.routes).map(|(edge, route)| Edge {
            from: nodes[edge.from].key,
            to: nodes[edge.to].key,
            kind: match edge.port {
                Port::Left => EdgeKind::True,
                Port::Middle => EdgeKind::Plain,
                Port::Right => EdgeKind::False,
            },
            is_back_edge: route.is_back_edge,
            points: route.points,
        });
        let mut edges: Vec<_> = flow.collect();
        edges.extend(tree_edges(&self.tree, nodes, &edges));
        Scene {
            title: self.title,
            step: self.step,
            base: self.base,
            remarks: self.remarks,
            width: placed.width,
            height: placed.height,
            edges: edges.into_iter().map(Rc::new).collect(),
            nodes: self.nodes.into_iter().map(Rc::new).collect(),
            regions: self.regions.into_iter().map(Rc::new).collect(),
        }
    }

    /// Returns the node that shows each block.
    fn add_nodes(&mut self, blocks: &Blocks, folds: &Folds) -> Table<Block, usize> {
        let func = blocks.frame.func();
        let mut index_of = func.blocks.side_table(0);
        let all = func.layout.iter().copied().chain([Function::END]);
        for block in all.filter(|&block| folds.is_shown(block)) {
            let node = blocks.node(block, folds.folded_blocks[block]);
            let (width, height) = node_size(&node);
            let region = blocks.loops.innermost(block).and_then(|id| folds.region_of[id]);
            index_of[block] = self.nodes.len();
            self.graph.nodes.push(layout::Node { width, height, region });
            self.nodes.push(node);
        }
        for &block in &func.layout {
            index_of[block] = index_of[folds.stand_in[block].unwrap_or(block)];
        }
        index_of
    }

    fn add_edges(&mut self, blocks: &Blocks, cfg: &Cfg, index_of: &Table<Block, usize>) {
        let (func, loops) = (blocks.frame.func(), blocks.loops);
        let mut out_of_folds = FxHashSet::default();
        for &block in &func.layout {
            let (from, succs) = (index_of[block], cfg.succs(block));
            let is_folded = self.nodes[from].is_folded;
            let has_sides =
                succs.len() == 2 && !is_folded && !blocks.form.is_free_choice(func[block].seam);
            let ports = if has_sides { [Port::Left, Port::Right] } else { [Port::Middle; 2] };
            let mut ways = [0, 1].map(|way| Some((index_of[*succs.get(way)?], ports[way])));
            // With no true and false to show, a back edge leaves on the side that it climbs.
            let goes_back = |id: Loop| loops.all[id].entries[..] == succs[..1];
            if succs.len() == 2 && !has_sides && loops.innermost(block).is_some_and(goes_back) {
                ways.reverse();
            }
            for (to, port) in ways.into_iter().flatten() {
                if !is_folded || (to != from && out_of_folds.insert((from, to))) {
                    self.graph.edges.push(layout::Edge { from, to, port });
                }
            }
        }
    }

    fn add_region(
        &mut self,
        id: Loop,
        blocks: &Blocks,
        folds: &Folds,
        index_of: &Table<Block, usize>,
    ) {
        let data = &blocks.loops.all[id];
        let entries: Vec<_> = data.entries.iter().map(|&entry| index_of[entry]).collect();
        let caption = match (entries.len(), blocks.tags.loops.get(&id)) {
            (1, None) => "loop".into(),
            (1, Some(facts)) => format!("loop: {facts}"),
            (count, _) => format!("irreducible: {count} entries"),
        };
        let (header, size) = (&self.nodes[entries[0]], caption_size(&caption));
        let parent = data.parent.and_then(|parent| folds.region_of[parent]);
        self.regions.push(Region {
            key: header.key,
            header: header.label.clone(),
            bounds: Bounds::default(),
            caption,
            caption_at: (0, 0),
            is_irreducible: entries.len() > 1,
            depth: parent.map_or(0, |parent| self.regions[parent].depth + 1),
        });
        self.graph.regions.push(layout::Region { parent, entries, caption: size });
    }

    fn add_tree(&mut self, dominators: &Dominators, folds: &Folds, index_of: &Table<Block, usize>) {
        let shown = dominators.order.iter().filter(|&&block| folds.is_shown(block));
        let edge = |&block: &Block| Some((index_of[dominators.parent(block)?], index_of[block]));
        self.tree = shown.filter_map(edge).collect();
    }
}

/// The step that changes are marked from.
fn base_step(steps: &Steps, step: usize, state: &State) -> Option<usize> {
    let previous = step.checked_sub(1).filter(|_| steps.list[step].changed);
    let base = state.compared.or(previous).map(|base| steps.nearest(Some(base)));
    base.filter(|_| !state.overlays.contains(&Overlay::Unmarked))
}

/// An analysis changes nothing, so its step shows what it found, unless that is yet to be told.
fn overlays(steps: &Steps, step: usize, state: &State) -> Vec<Overlay> {
    let mut overlays = state.overlays.clone();
    match steps.pass_name(step).filter(|_| state.exercise.is_none() && state.event.is_none()) {
        Some("loop_analyze") => overlays.push(Overlay::Loops),
        Some("dominators") => overlays.push(Overlay::Dominators),
        _ => {}
    }
    overlays
}

impl From<layout::Rect> for Bounds {
    fn from(layout::Rect { x, y, width, height }: layout::Rect) -> Self {
        Self { x, y, width, height }
    }
}

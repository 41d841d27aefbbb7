//! From a step to its scene: first what is written and how large that is, and then where it goes.

use std::rc::Rc;

use phiscope_core::analysis::{Cfg, Dominators, Loops};
use phiscope_core::ir::{Block, Function, Loop, Table};
use phiscope_core::machine::Watched;
use phiscope_layout::{self as layout, Graph, Port};
use phiscope_protocol::scene::measure::{Size, caption_size, edge_label_width, node_size};
use phiscope_protocol::scene::{Bounds, Edge, EdgeKind, Node, Presence, Region, Scene, Timed};
use phiscope_protocol::{Overlay, View};
use rustc_hash::FxHashSet;

use super::blocks::{Blocks, errors, ghosts_by_block};
use super::cases::case_labels;
use super::changes::Base;
use super::folds::Folds;
use super::overlays::Overlays;
use super::scripted::Scripted;
use super::tree::{TreeEdge, route_tree};
use crate::explain::{self, Ghost};
use crate::frame::BlockLines;
use crate::timeline::Steps;

/// `step` stands in for the view's own.
pub fn build(steps: &Steps, step: usize, view: &View, extras: &Extras) -> Scene {
    Draft::new(steps, step, view, extras).place()
}

/// What a scene can show besides its step.
#[derive(Default)]
pub struct Extras<'a> {
    pub ghosts: &'a [Ghost],
    pub lane: Option<&'a Watched>,
    pub scripted: Option<Scripted<'a>>,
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
    edge_notes: Vec<EdgeNotes>,
    regions: Vec<Region>,
    /// Empty unless the dominator tree is shown.
    tree: Vec<TreeEdge>,
}

#[derive(Default)]
struct EdgeNotes {
    label: String,
    presence: Timed<Presence>,
}

/// For each block, the index of the node that shows it.
type NodeOf = Table<Block, usize>;

impl Draft {
    pub fn new(steps: &Steps, step: usize, view: &View, extras: &Extras) -> Self {
        let frame = steps.frame(step, view.function.as_deref());
        let func = frame.func();
        let form = frame.short_form();
        let cfg = Cfg::new(func);
        let loops = Loops::with_dead_edges(func, &cfg);

        let graph = explain::Graph { func, form: &form, cfg: &cfg, loops: &loops };
        let folds = Folds::new(func, &loops, &view.folded);
        let Overlays { tags, remarks } =
            Overlays::draw(&graph, &form, &folds, view, steps.pass(step));
        let base_step = base_step(steps, step, view);
        let base = base_step.map(|base| steps.frame(base, Some(&func.name)));
        let blocks = Blocks {
            frame: &frame,
            form: &form,
            loops: &loops,
            dominators: &Dominators::new(func, &cfg),
            lines: BlockLines::new(func),
            base: base.as_ref().map(|base| Base::new(base, &frame, &form)),
            tags,
            lane: extras.lane,
            errors: errors(steps, step, &frame),
            ghosts: ghosts_by_block(extras.ghosts),
            scripted: extras.scripted,
            added_entry: func.added_entry(),
        };

        let title = format!("{}, at {}", func.name, steps.list[step].title);
        let mut draft = Self { title, step, base: base_step, remarks, ..Self::default() };
        let left_out = left_out_of_bare_graph(func, &cfg);
        let node_of = draft.add_nodes(&blocks, &folds, &left_out);
        draft.add_edges(&blocks, &cfg, &node_of, &left_out);
        for &id in &folds.open {
            draft.add_region(id, &blocks, &folds, &node_of);
        }
        if blocks.tags.shows_dominator_tree {
            draft.add_tree(blocks.dominators, &folds, &node_of, &left_out);
        }
        draft
    }

    pub fn place(mut self) -> Scene {
        let placed = layout::layout(&self.graph);
        for (node, rect) in self.nodes.iter_mut().zip(placed.nodes) {
            node.bounds = bounds_of(rect);
        }
        for (at, region) in self.regions.iter_mut().enumerate() {
            region.bounds = bounds_of(placed.regions[at]);
            region.caption_at = (placed.captions[at].x, placed.captions[at].y);
        }
        let mut edges = Vec::new();
        let noted = self.graph.edges.iter().zip(self.edge_notes);
        for ((edge, EdgeNotes { label, presence }), route) in noted.zip(placed.routes) {
            edges.push(Edge {
                from: self.nodes[edge.from].key,
                to: self.nodes[edge.to].key,
                kind: kind_of(edge.port),
                label,
                is_back_edge: route.is_back_edge,
                points: route.points,
                presence,
            });
        }
        let tree_edges = route_tree(self.tree, &self.nodes, &edges);
        edges.extend(tree_edges);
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

    fn add_nodes(&mut self, blocks: &Blocks, folds: &Folds, left_out: &[Block]) -> NodeOf {
        let func = blocks.frame.func();
        let mut node_of = func.blocks.side_table(0);
        let all = func.layout.iter().copied().chain([Function::END]);
        for block in all.filter(|block| folds.is_shown(*block) && !left_out.contains(block)) {
            let node = blocks.node(block, folds.folded_blocks[block]);
            let Size { width, height } = node_size(&node);
            let region = blocks.loops.innermost(block).and_then(|id| folds.region_of[id]);
            node_of[block] = self.nodes.len();
            self.graph.nodes.push(layout::Node { width, height, region });
            self.nodes.push(node);
        }
        for &block in &func.layout {
            if let Some(header) = folds.stand_in[block] {
                node_of[block] = node_of[header];
                self.nodes[node_of[header]].lines.extend(blocks.lines.of_block(block));
            }
        }
        node_of
    }

    fn add_edges(&mut self, blocks: &Blocks, cfg: &Cfg, node_of: &NodeOf, left_out: &[Block]) {
        let func = blocks.frame.func();
        let mut out_of_folds = FxHashSet::default();
        for &block in func.layout.iter().filter(|block| !left_out.contains(block)) {
            let from = node_of[block];
            let is_folded = self.nodes[from].is_folded;
            let succs = cfg.succs(block);
            let names_ways = !is_folded && !blocks.form.is_free_choice(func[block].seam);
            let mut labels = if names_ways { case_labels(func, block) } else { Default::default() };
            let is_two_way = names_ways && labels.is_empty();
            let mut notes = |succ| EdgeNotes {
                label: labels.remove(&succ).unwrap_or_default(),
                presence: blocks.scripted.map(|all| all.edge(block, succ)).unwrap_or_default(),
            };
            if let &[if_true, if_false] = succs
                && is_two_way
            {
                self.add_edge(from, node_of[if_true], Port::Left, notes(if_true));
                self.add_edge(from, node_of[if_false], Port::Right, notes(if_false));
                continue;
            }
            for succ in back_edge_last(block, succs, blocks.loops) {
                if left_out.contains(&succ) {
                    continue;
                }
                let to = node_of[succ];
                // A folded loop has one edge to each place that it leaves for.
                if is_folded {
                    let is_new = out_of_folds.insert((from, to));
                    if to == from || !is_new {
                        continue;
                    }
                }
                self.add_edge(from, to, Port::Middle, notes(succ));
            }
        }
    }

    fn add_edge(&mut self, from: usize, to: usize, port: Port, notes: EdgeNotes) {
        let label_width = edge_label_width(&notes.label);
        self.graph.edges.push(layout::Edge { from, to, port, label_width });
        self.edge_notes.push(notes);
    }

    fn add_region(&mut self, id: Loop, blocks: &Blocks, folds: &Folds, node_of: &NodeOf) {
        let data = &blocks.loops.all[id];
        let entries: Vec<_> = data.entries.iter().map(|&entry| node_of[entry]).collect();
        let live_entries = blocks.live_entries(id).count();
        let is_irreducible = live_entries > 1;
        let caption = if is_irreducible {
            format!("irreducible: {live_entries} entries")
        } else if let Some(facts) = blocks.tags.loops.get(&id) {
            format!("loop: {facts}")
        } else {
            "loop".into()
        };
        let Size { width, height } = caption_size(&caption);
        let header = &self.nodes[entries[0]];
        let parent = data.parent.and_then(|parent| folds.region_of[parent]);
        self.regions.push(Region {
            key: header.key,
            header: header.label.clone(),
            bounds: Bounds::default(),
            caption,
            caption_at: (0, 0),
            is_irreducible,
            presence: header.presence.clone(),
            depth: parent.map_or(0, |parent| self.regions[parent].depth + 1),
        });
        self.graph.regions.push(layout::Region { parent, entries, caption: (width, height) });
    }

    fn add_tree(
        &mut self,
        dominators: &Dominators,
        folds: &Folds,
        node_of: &NodeOf,
        left_out: &[Block],
    ) {
        for &block in &dominators.order {
            if folds.is_shown(block)
                && let Some(parent) = dominators.idom(block)
                && !left_out.contains(&parent)
            {
                self.tree.push(TreeEdge { parent: node_of[parent], child: node_of[block] });
            }
        }
    }
}

/// With no true and false to show, a back edge leaves on the side that it climbs: the right.
fn back_edge_last(block: Block, succs: &[Block], loops: &Loops) -> Vec<Block> {
    let entries = loops.innermost(block).map_or(&[][..], |id| &loops.all[id].entries);
    let mut succs = succs.to_vec();
    succs.sort_by_key(|&succ| entries == [succ]);
    succs
}

/// The blocks that only the IR needs: an added entry, and the end block unless a choice names it.
fn left_out_of_bare_graph(func: &Function, cfg: &Cfg) -> Vec<Block> {
    if !func.is_bare_graph() {
        return Vec::new();
    }
    let mut left_out = Vec::from_iter(func.added_entry());
    if cfg.preds(Function::END).iter().all(|&pred| cfg.succs(pred).len() == 1) {
        left_out.push(Function::END);
    }
    left_out
}

/// The step that changes are marked from.
fn base_step(steps: &Steps, step: usize, view: &View) -> Option<usize> {
    if view.overlays.contains(&Overlay::UNMARKED) {
        return None;
    }
    match view.compared {
        Some(compared) => Some(steps.nearest(Some(compared))),
        None if steps.list[step].changed => step.checked_sub(1),
        None => None,
    }
}

fn kind_of(port: Port) -> EdgeKind {
    match port {
        Port::Left => EdgeKind::True,
        Port::Middle => EdgeKind::Plain,
        Port::Right => EdgeKind::False,
    }
}

fn bounds_of(layout::Rect { x, y, width, height }: layout::Rect) -> Bounds {
    Bounds { x, y, width, height }
}

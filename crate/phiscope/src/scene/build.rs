//! From a step to its scene: rows, sizes, and then the layout.

use std::rc::Rc;

use phiscope_core::analysis::{Cfg, Dominators, Loops};
use phiscope_core::event::User;
use phiscope_core::ir::{Block, Function, Jump, Loop, Table, Value};
use phiscope_core::machine::Watched;
use phiscope_core::text::{ShortForm, literal};
use phiscope_layout as layout;
use rustc_hash::FxHashMap;

use super::changes::{Base, instruction_row};
use super::draw::{caption_size, node_size};
use super::overlays::Tags;
use super::{Bounds, Change, Code, Edge, EdgeKind, Node, Region, Row, Scene, Token};
use crate::identity::Frame;
use crate::narrate::{Ghost, counted, listed};
use crate::state::{Overlay, State};
use crate::steps::Steps;

/// What a scene can show besides its step.
#[derive(Default)]
pub struct Extras<'a> {
    pub ghosts: &'a [Ghost],
    pub lane: Option<&'a Watched>,
}

pub fn build(steps: &Steps, step: usize, state: &State, extras: &Extras) -> Scene {
    let frame = Frame::new(steps, step, state.function.as_deref());
    let (func, form) = (frame.func(), frame.short_form());
    let base_step = state.compared.or(step.checked_sub(1).filter(|_| steps.list[step].changed));
    let base_step = base_step.filter(|_| !state.overlays.contains(&Overlay::Unmarked));
    let base_frame =
        base_step.map(|base| Frame::new(steps, steps.nearest(Some(base)), Some(&func.name)));
    let cfg = Cfg::new(func);
    let (loops, dominators) = (Loops::new(func, &cfg), Dominators::new(func, &cfg));
    let mut overlays = state.overlays.clone();
    // An analysis changes nothing, so its step shows what it found.
    match steps.pass_name(step).filter(|_| state.exercise.is_none() && state.event.is_none()) {
        Some("loop_analyze") => overlays.push(Overlay::Loops),
        Some("dominators") => overlays.push(Overlay::Dominators),
        _ => {}
    }
    let mut builder = Builder {
        frame: &frame,
        base: base_frame.as_ref().map(|base| Base::new(base, &frame, &form)),
        tags: Tags::new(func, &cfg, &loops, &overlays),
        errors: errors(steps, step, &frame),
        shows_dominators: overlays.contains(&Overlay::Dominators),
        form: &form,
        cfg: &cfg,
        loops: &loops,
        dominators: &dominators,
        ghosts: FxHashMap::default(),
    };
    extras
        .ghosts
        .iter()
        .for_each(|ghost| builder.ghosts.entry(ghost.block).or_default().push(ghost));
    extras.lane.into_iter().for_each(|lane| builder.tag_with_values(lane));
    Scene {
        title: format!("{}, at {}", func.name, steps.list[step].title),
        ..builder.scene(&state.folded)
    }
}

/// Ours and Mesa's, by the instruction or the end of a block that each is about.
fn errors(steps: &Steps, step: usize, frame: &Frame) -> Vec<(User, String)> {
    let ours =
        steps.list[step].violations.iter().filter(|violation| violation.function == frame.index);
    let mut errors: Vec<_> =
        ours.map(|violation| (violation.at, violation.message.clone())).collect();
    for error in steps
        .mesa_errors
        .iter()
        .filter(|error| error.line != 0 && steps.last_dump(step) == step)
        .take(100)
    {
        let on_line =
            frame.func().placed().rfind(|&(_, value)| frame.func()[value].line == error.line);
        errors.extend(
            on_line.map(|(_, value)| (User::Inst(value), format!("Mesa: {}", error.message))),
        );
    }
    errors
}

struct Builder<'a> {
    frame: &'a Frame,
    form: &'a ShortForm<'a>,
    cfg: &'a Cfg,
    loops: &'a Loops,
    dominators: &'a Dominators,
    base: Option<Base<'a>>,
    tags: Tags,
    errors: Vec<(User, String)>,
    ghosts: FxHashMap<Option<Block>, Vec<&'a Ghost>>,
    shows_dominators: bool,
}

impl Builder<'_> {
    fn tag_with_values(&mut self, lane: &Watched) {
        for (&value, cells) in &lane.values {
            let inst = &self.frame.func()[value];
            let shown = |(cell, at): (&Option<u64>, u8)| {
                cell.map_or("?".into(), |bits| {
                    literal(bits, inst.size.bits, self.form.is_float(value, at))
                })
            };
            if inst.as_deref().is_none() {
                self.tags.add(
                    value,
                    &format!(
                        "= {}",
                        cells.iter().zip(0..).map(shown).collect::<Vec<_>>().join(", ")
                    ),
                );
            }
        }
    }

    fn scene(&self, folded: &[String]) -> Scene {
        let (func, loops) = (self.frame.func(), self.loops);
        // For each loop, the outermost folded loop that it is part of, or else its region.
        let (mut hidden_in, mut region_of) =
            (loops.all.side_table(None), loops.all.side_table(None));
        let mut shown_loops = Vec::new();
        for (id, data) in loops.all.iter() {
            let is_folded =
                !folded.is_empty() && folded.contains(&func[loops.header(id)].label.to_string());
            hidden_in[id] =
                data.parent.and_then(|parent| hidden_in[parent]).or(is_folded.then_some(id));
            region_of[id] = match hidden_in[id] {
                Some(_) => data.parent.and_then(|parent| region_of[parent]),
                None => Some(shown_loops.len()),
            };
            shown_loops.extend(hidden_in[id].is_none().then_some(id));
        }
        let stand_in = |block: Block| {
            loops.innermost(block).and_then(|id| hidden_in[id]).map(|id| loops.header(id))
        };
        let mut sizes = func.blocks.side_table(0);
        func.layout
            .iter()
            .filter_map(|&block| stand_in(block))
            .for_each(|header| sizes[header] += 1);

        let (mut graph, mut nodes, mut index_of) =
            (layout::Graph::default(), Vec::new(), func.blocks.side_table(0));
        let blocks = func.layout.iter().copied().chain([Function::END]);
        for block in blocks.filter(|&block| stand_in(block).is_none_or(|header| header == block)) {
            let node = self.node(block, sizes[block]);
            let ((width, height), region) =
                (node_size(&node), loops.innermost(block).and_then(|id| region_of[id]));
            index_of[block] = nodes.len();
            graph.nodes.push(layout::Node { width, height, region });
            nodes.push(node);
        }
        func.layout
            .iter()
            .for_each(|&block| index_of[block] = index_of[stand_in(block).unwrap_or(block)]);
        graph.edges = self.edges(&index_of, &nodes);
        let captions: Vec<_> = shown_loops.iter().map(|&id| self.caption(id)).collect();
        for (&id, caption) in shown_loops.iter().zip(&captions) {
            let (parent, entries) =
                (loops.all[id].parent.and_then(|parent| region_of[parent]), &loops.all[id].entries);
            graph.regions.push(layout::Region {
                parent,
                entries: entries.iter().map(|&entry| index_of[entry]).collect(),
                caption: caption_size(caption),
            });
        }

        let placed = layout::layout(&graph);
        nodes.iter_mut().zip(&placed.nodes).for_each(|(node, &rect)| node.bounds = rect.into());
        let mut edges: Vec<_> = graph
            .edges
            .iter()
            .zip(placed.routes)
            .map(|(edge, route)| routed(edge, route, &nodes))
            .collect();
        edges.extend(self.tree_edges(&index_of, &nodes));
        let regions =
            shown_loops.iter().zip(captions).zip(placed.regions.iter().zip(&placed.captions)).map(
                |((&id, caption), (&rect, corner))| {
                    let (header, is_irreducible) =
                        (&nodes[index_of[loops.header(id)]], loops.all[id].entries.len() > 1);
                    Region {
                        key: header.key,
                        header: header.label.clone(),
                        bounds: rect.into(),
                        caption,
                        caption_at: (corner.x, corner.y),
                        is_irreducible,
                    }
                },
            );
        let regions = regions.map(Rc::new).collect();
        let (nodes, edges) =
            (nodes.into_iter().map(Rc::new).collect(), edges.into_iter().map(Rc::new).collect());
        Scene {
            title: String::new(),
            width: placed.width,
            height: placed.height,
            nodes,
            edges,
            regions,
        }
    }

    fn edges(&self, index_of: &Table<Block, usize>, nodes: &[Node]) -> Vec<layout::Edge> {
        let (mut edges, mut left_folds) = (Vec::new(), rustc_hash::FxHashSet::default());
        for &block in &self.frame.func().layout {
            let (from, succs) = (index_of[block], self.cfg.succs(block));
            let is_folded = nodes[from].is_folded;
            let ports = if succs.len() == 2 && !is_folded {
                [layout::Port::Left, layout::Port::Right]
            } else {
                [layout::Port::Middle; 2]
            };
            for (to, port) in succs.iter().map(|&succ| index_of[succ]).zip(ports) {
                if !is_folded || (to != from && left_folds.insert((from, to))) {
                    edges.push(layout::Edge { from, to, port });
                }
            }
        }
        edges
    }

    fn tree_edges(&self, index_of: &Table<Block, usize>, nodes: &[Node]) -> Vec<Edge> {
        let edge = |&block: &Block| {
            let [from, to] =
                [self.dominators.parent(block)?, block].map(|block| &nodes[index_of[block]]);
            let points = [from, to].map(|node| (node.bounds.x, node.bounds.y + 10)).to_vec();
            (from.key != to.key).then_some(Edge {
                from: from.key,
                to: to.key,
                kind: EdgeKind::Dominates,
                is_back_edge: false,
                points,
            })
        };
        self.dominators.order.iter().filter(|_| self.shows_dominators).filter_map(edge).collect()
    }

    fn caption(&self, id: Loop) -> String {
        match (&self.loops.all[id].entries[..], self.tags.loops.get(&id)) {
            ([_], None) => "loop".into(),
            ([_], Some(facts)) => format!("loop: {facts}"),
            (entries, _) => format!(
                "irreducible: entered at {}",
                listed(entries.iter().map(|&entry| self.frame.func()[entry].label.to_string()))
            ),
        }
    }

    /// `folded_blocks` is how many blocks the node stands for, if it is a folded loop.
    fn node(&self, block: Block, folded_blocks: usize) -> Node {
        let (func, keys) = (self.frame.func(), &self.frame.keys);
        let key = keys.block(block);
        let mut node = Node {
            key,
            origin: func[block].origin.map(|origin| keys.block(origin)),
            label: func[block].label.to_string(),
            ..Node::default()
        };
        if block == Function::END {
            return node;
        }
        node.is_unreachable = !self.dominators.is_reachable(block);
        node.is_new = self.base.as_ref().is_some_and(|base| !base.has_block(key));
        let mut remarks = Vec::new();
        if folded_blocks > 0 {
            node.is_folded = true;
            remarks.push(format!("▸ loop of {}", counted(folded_blocks, "block")));
        } else {
            node.rows = self.rows(block, key);
        }
        if let ([only], Some(_)) = (&node.rows[..], func[block].jump)
            && only.values.is_empty()
            && only.tag.is_empty()
        {
            remarks.extend(node.rows.pop().map(|jump| jump.code.text));
        }
        remarks.extend(node.is_unreachable.then(|| "unreachable".into()));
        remarks.extend(
            self.dominators
                .parent(block)
                .filter(|_| self.shows_dominators)
                .map(|parent| format!("idom {}", func[parent].label)),
        );
        Node { remark: remarks.join(", "), ..node }
    }

    fn rows(&self, block: Block, key: u32) -> Vec<Row> {
        let (func, keys) = (self.frame.func(), &self.frame.keys);
        let row = |value: Value| {
            // A store shows what was computed for it.
            let stored = func[value]
                .operands
                .get(1)
                .map(|operand| operand.value)
                .filter(|&stored| self.form.is_hidden(stored) && !func[value].has_result());
            let tag = self
                .tags
                .values
                .get(&value)
                .or_else(|| self.tags.values.get(&stored?).filter(|tag| tag.starts_with('=')));
            Row {
                tag: tag.cloned().unwrap_or_default(),
                ..instruction_row(self.frame, self.form, value)
            }
        };
        let mut rows: Vec<_> = self.form.visible(block).map(row).collect();
        self.base.iter().for_each(|base| base.mark(key, &mut rows));
        for ghost in self.ghosts.get(&Some(block)).into_iter().flatten() {
            let (code, values) = (Code::new(ghost.text.clone(), keys), vec![keys.value(ghost.phi)]);
            let at = rows.iter().take_while(|row| row.is_phi).count();
            rows.insert(
                at,
                Row { code, values, is_phi: true, ghost: Some(ghost.sentence), ..Row::default() },
            );
        }
        let tag = self.tags.ends.get(&block).cloned().unwrap_or_default();
        match (func[block].jump, func[block].seam.condition()) {
            (Some(jump), _) => rows.push(Row {
                code: Code::all(Jump::keyword(jump).into(), Token::Keyword),
                tag,
                ..Row::default()
            }),
            (None, Some(condition)) => {
                let branch = self.form.branch(block);
                let change =
                    if self.base.as_ref().is_some_and(|base| base.branch_changed(key, &branch)) {
                        Change::Changed
                    } else {
                        Change::Same
                    };
                let values = self
                    .form
                    .is_hidden(condition)
                    .then(|| keys.value(condition))
                    .into_iter()
                    .collect();
                rows.push(Row {
                    code: Code::new(branch, keys),
                    values,
                    change,
                    tag,
                    ..Row::default()
                });
            }
            (None, None) => {}
        }
        for (user, message) in &self.errors {
            let below = match *user {
                User::Inst(value) => rows
                    .iter()
                    .position(|row| {
                        row.change != Change::Removed && row.values.contains(&keys.value(value))
                    })
                    .map(|at| at + 1),
                User::Condition(ended) => (ended == block).then_some(rows.len()),
            };
            below.into_iter().for_each(|at| {
                rows.insert(
                    at,
                    Row {
                        code: Code { text: message.clone(), marks: Vec::new() },
                        is_error: true,
                        ..Row::default()
                    },
                )
            });
        }
        rows
    }
}

fn routed(edge: &layout::Edge, route: layout::Route, nodes: &[Node]) -> Edge {
    let kind = match edge.port {
        layout::Port::Middle => EdgeKind::Plain,
        layout::Port::Left => EdgeKind::True,
        layout::Port::Right => EdgeKind::False,
    };
    Edge {
        from: nodes[edge.from].key,
        to: nodes[edge.to].key,
        kind,
        is_back_edge: route.is_back_edge,
        points: route.points,
    }
}

impl From<layout::Rect> for Bounds {
    fn from(layout::Rect { x, y, width, height }: layout::Rect) -> Self {
        Self { x, y, width, height }
    }
}

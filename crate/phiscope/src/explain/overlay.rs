//! What an overlay is: something that an analysis adds to the graph.

use phiscope_core::analysis::{Cfg, Loops};
use phiscope_core::ir::{Block, Function, Loop, Value};
use phiscope_protocol::Overlay;
use phiscope_protocol::scene::Node;
use rustc_hash::FxHashMap;

pub struct OverlayKind {
    /// Links and lessons store it.
    pub name: Overlay,
    pub title: &'static str,
    /// Its place in the menu, and among the tags of a row: the lowest first.
    pub rank: u8,
    /// It shows unasked at its pass's step, where an analysis has no change to show.
    pub shows_at_own_step: bool,
    pub draw: fn(&Graph, &mut Tags),
    /// Why it adds nothing to the nodes that are shown, if it does not.
    pub why_empty: fn(&Graph, &[Node]) -> Option<String>,
}

/// What an overlay is drawn on.
pub struct Graph<'a> {
    pub func: &'a Function,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
}

/// What the overlays have drawn.
#[derive(Default)]
pub struct Tags {
    pub values: FxHashMap<Value, String>,
    /// For the branch or the jump that ends a block.
    pub ends: FxHashMap<Block, String>,
    pub loops: FxHashMap<Loop, String>,
    pub shows_dominator_tree: bool,
}

impl Tags {
    pub fn add(&mut self, value: Value, tag: &str) {
        let tags = self.values.entry(value).or_default();
        if !tags.is_empty() {
            tags.push_str(", ");
        }
        tags.push_str(tag);
    }
}

impl Graph<'_> {
    /// Ends a sentence that says that no value is marked.
    pub fn hint_about_variables(&self) -> &'static str {
        if self.func.declared.is_empty() {
            return "";
        }
        " Variables get no marks; `vars_to_ssa` turns them into values."
    }
}

/// Completes "... needs".
pub const STRUCTURE: &str = "structured control flow, which `lower_goto_ifs` makes";

pub fn is_shown(tag: &str, nodes: &[Node]) -> bool {
    let mut rows = nodes.iter().flat_map(|node| &node.rows);
    rows.any(|row| row.tag.contains(tag))
}

/// For an overlay that has no remark to make.
pub fn never_empty(_: &Graph, _: &[Node]) -> Option<String> {
    None
}

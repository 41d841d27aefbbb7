//! Which loops a value leaves on its way to a use.
//!
//! A loop is a range of positions, and a use comes after its definition. So a use is outside a loop
//! around the definition exactly when it is past that loop's end.

use crate::analysis::Cfg;
use crate::edit::uses::{Use, find_uses};
use crate::ir::{Block, Function, Loop, Table, Value};

/// It knows only of the loops that are wanted, and passes over the others.
pub struct LoopNest<'a> {
    cfg: &'a Cfg,
    /// For each loop: itself if it is wanted, or else the innermost wanted loop around it.
    nearest_wanted: Table<Loop, Option<Loop>>,
    /// The innermost wanted loop around each definition.
    def_loops: Table<Value, Option<Loop>>,
}

impl<'a> LoopNest<'a> {
    pub fn new(func: &Function, cfg: &'a Cfg, wanted: impl Fn(Loop) -> bool) -> Self {
        let mut nearest_wanted = cfg.structure.loops.side_table(None);
        for (id, span) in cfg.structure.loops.iter() {
            if wanted(id) {
                nearest_wanted[id] = Some(id);
            } else if let Some(parent) = span.parent {
                nearest_wanted[id] = nearest_wanted[parent];
            }
        }
        let mut def_loops = func.insts.side_table(None);
        for (position, &block) in func.layout.iter().enumerate() {
            let Some(id) = cfg.structure.innermost_loop(position) else { continue };
            let def_loop = nearest_wanted[id];
            for &value in &func[block].insts {
                def_loops[value] = def_loop;
            }
        }
        Self { cfg, nearest_wanted, def_loops }
    }

    /// The reachable uses that lie outside a loop around their definitions.
    pub fn outside_uses(&self, func: &Function) -> Vec<Use> {
        let reachable = self.cfg.reachable(func);
        find_uses(func, |value, block| {
            self.first_loop_left(value, block).is_some() && reachable[block]
        })
    }

    /// The loops that a value leaves on its way to a use in this block, innermost first.
    pub fn loops_left(&self, value: Value, user: Block) -> impl Iterator<Item = Loop> {
        let first = self.first_loop_left(value, user);
        std::iter::successors(first, move |&id| self.next_loop_left(id, user))
    }

    fn first_loop_left(&self, value: Value, user: Block) -> Option<Loop> {
        let id = self.def_loops[value]?;
        if self.ends_before(id, user) { Some(id) } else { None }
    }

    fn next_loop_left(&self, left: Loop, user: Block) -> Option<Loop> {
        let parent = self.cfg.structure.loops[left].parent?;
        let id = self.nearest_wanted[parent]?;
        if self.ends_before(id, user) { Some(id) } else { None }
    }

    fn ends_before(&self, id: Loop, block: Block) -> bool {
        self.cfg.structure.loops[id].last < self.cfg.position(block)
    }
}

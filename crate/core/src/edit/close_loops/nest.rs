//! Which loops a value leaves on its way to a use.
//!
//! A loop is a range of positions, and a use comes after its definition. So a use is outside a loop
//! around the definition exactly when it is past that loop's end.

use crate::analysis::Cfg;
use crate::edit::uses::{Use, find_uses};
use crate::ir::{Block, Function, Loop, Table, Value};

pub struct LoopNest<'a> {
    cfg: &'a Cfg,
    /// The loops that are to be closed.
    is_wanted: Table<Loop, bool>,
    defs: Table<Value, Def>,
}

#[derive(Clone, Copy)]
struct Def {
    /// Of the value's block.
    position: u32,
    /// The last position of the innermost wanted loop around it.
    loop_end: u32,
}

/// No use is past it, so testing a use is one comparison. With an `Option<Loop>` to look up
/// instead, `lcssa` is slower than its benchmark allows.
const NO_END: u32 = u32::MAX;

/// The entry block is in no loop, so its position serves for all such values.
const IN_NO_LOOP: Def = Def { position: 0, loop_end: NO_END };

impl<'a> LoopNest<'a> {
    pub fn new(func: &Function, cfg: &'a Cfg, wanted: impl Fn(Loop) -> bool) -> Self {
        let is_wanted = cfg.structure.loops.keys().map(wanted).collect();
        let ends = wanted_loop_ends(cfg, &is_wanted);
        let mut defs = func.insts.side_table(IN_NO_LOOP);
        for (position, &block) in func.layout.iter().enumerate() {
            let Some(id) = cfg.structure.innermost_loop(position) else { continue };
            let def = Def { position: position as u32, loop_end: ends[id] };
            for &value in &func[block].insts {
                defs[value] = def;
            }
        }
        Self { cfg, is_wanted, defs }
    }

    /// The reachable uses that lie outside a wanted loop around their definitions.
    pub fn outside_uses(&self, func: &Function) -> Vec<Use> {
        let reachable = self.cfg.reachable(func);
        find_uses(func, |value, block| {
            self.cfg.position(block) as u32 > self.defs[value].loop_end && reachable[block]
        })
    }

    /// The wanted loops that a value leaves on its way to a use in this block, innermost first.
    pub fn loops_left(&self, value: Value, user: Block) -> impl Iterator<Item = Loop> {
        let innermost = self.cfg.structure.innermost_loop(self.defs[value].position as usize);
        let first = self.next_loop_left(innermost, user);
        std::iter::successors(first, move |&left| {
            self.next_loop_left(self.cfg.structure.loops[left].parent, user)
        })
    }

    /// The block that defines a value, if that is in a loop.
    pub fn def_block_in_loop(&self, func: &Function, value: Value) -> Option<Block> {
        let position = self.defs[value].position as usize;
        let is_in_loop = self.cfg.structure.innermost_loop(position).is_some();
        if is_in_loop { Some(func.layout[position]) } else { None }
    }

    /// The first wanted loop, from `next` outwards, that ends before the user's block.
    fn next_loop_left(&self, mut next: Option<Loop>, user: Block) -> Option<Loop> {
        while let Some(id) = next {
            let span = &self.cfg.structure.loops[id];
            if span.last >= self.cfg.position(user) {
                return None;
            }
            if self.is_wanted[id] {
                return Some(id);
            }
            next = span.parent;
        }
        None
    }
}

/// For each loop, the end of the innermost wanted loop that it is, or is in.
fn wanted_loop_ends(cfg: &Cfg, is_wanted: &Table<Loop, bool>) -> Table<Loop, u32> {
    let mut ends = cfg.structure.loops.side_table(NO_END);
    for (id, span) in cfg.structure.loops.iter() {
        if is_wanted[id] {
            ends[id] = span.last as u32;
        } else if let Some(parent) = span.parent {
            ends[id] = ends[parent];
        }
    }
    ends
}

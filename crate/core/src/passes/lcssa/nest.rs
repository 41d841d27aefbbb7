//! Which loops a value leaves on its way to a use.
//!
//! A loop is a range of positions, and a use comes after its definition. So a use is outside a loop
//! around the definition exactly when it is past that loop's end.

use crate::analysis::Cfg;
use crate::edit::{Use, find_uses};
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

/// No use is past it.
const NO_END: u32 = u32::MAX;

/// It does not matter where such a value is, so all count as the entry block's.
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
        let loops = &self.cfg.structure.loops;
        let use_position = self.cfg.position(user);
        let innermost = self.cfg.structure.innermost_loop(self.defs[value].position as usize);
        let is_left = move |&id: &Loop| loops[id].last < use_position;
        let next_left = move |&id: &Loop| loops[id].parent.filter(is_left);
        let left = std::iter::successors(innermost.filter(is_left), next_left);
        left.filter(|&id| self.is_wanted[id])
    }

    /// The entry block, for a value that is in no loop.
    pub fn def_block(&self, func: &Function, value: Value) -> Block {
        func.layout[self.defs[value].position as usize]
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

//! Which values are the same in every iteration of a loop.
//!
//! ```text
//! loop {
//!   %i = phi ...            varies: it is a header's phi
//!   %a = imul %n, 4         invariant: it is pure, and %n is defined outside
//!   %b = iadd %a, %i        varies: one of its inputs does
//! }
//! ```
//!
//! A pure instruction varies where one of its *inputs* does. These are its operands, and for a phi
//! after an `if` the condition as well. Any other phi, and all that touches memory, just varies.
//!
//! A value that varies in a loop varies in all loops around it, so it is enough to know for each
//! value the innermost loop in which it does. That is worked out on request: `lcssa` asks about a
//! few values only, and a sweep over all of them would make it a fifth slower.
//!
//! Needs SSA, in either form. Source: `instr_is_invariant` in Mesa's `nir_to_lcssa.c`.

use super::cfg::Cfg;
use super::loops::Loops;
use crate::ir::{Block, Effect, Function, Loop, Table, Value};

#[derive(Debug)]
pub struct Invariance {
    /// Among the loops around one block a deeper one has a greater id, and `None` is least of all.
    varies_in: Table<Value, Option<Loop>>,
}

impl Invariance {
    /// Judges every value. `varies_anyway(value, user)` lets the caller count an operand as varying
    /// in some loop, as seen from its user's block.
    pub fn new(
        func: &Function,
        cfg: &Cfg,
        loops: &Loops,
        varies_anyway: impl Fn(Value, Block) -> Option<Loop>,
    ) -> Self {
        let all = func.placed().map(|(_, value)| value);
        let def_blocks = func.def_blocks();
        Self::of(all, func, cfg, loops, &|value| def_blocks[value], &varies_anyway)
    }

    /// Judges the wanted values, and no others than these depend on. `def_block` need not know of
    /// the values that are in no loop.
    pub fn of(
        wanted: impl Iterator<Item = Value>,
        func: &Function,
        cfg: &Cfg,
        loops: &Loops,
        def_block: &dyn Fn(Value) -> Option<Block>,
        varies_anyway: &dyn Fn(Value, Block) -> Option<Loop>,
    ) -> Self {
        let mut search = Search {
            func,
            cfg,
            loops,
            varies_anyway,
            def_block,
            varies_in: func.insts.side_table(None),
            visited: func.insts.side_table(false),
        };
        // A chain of inputs can be as long as the function, so this is no recursion.
        let mut stack: Vec<Value> = wanted.collect();
        while let Some(value) = stack.pop() {
            if let Judged::NotBefore(input) = search.judge(value) {
                stack.push(value);
                stack.push(input);
            }
        }
        Self { varies_in: search.varies_in }
    }

    /// For a loop around the value's definition.
    pub fn is_invariant(&self, value: Value, id: Loop) -> bool {
        self.varies_in[value] < Some(id)
    }
}

/// A depth-first search from values to their inputs.
struct Search<'a> {
    func: &'a Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    varies_anyway: &'a dyn Fn(Value, Block) -> Option<Loop>,
    def_block: &'a dyn Fn(Value) -> Option<Block>,
    varies_in: Table<Value, Option<Loop>>,
    visited: Table<Value, bool>,
}

enum Judged {
    Fully,
    /// This input has to be judged first.
    NotBefore(Value),
}

impl Search<'_> {
    fn judge(&mut self, value: Value) -> Judged {
        self.visited[value] = true;
        let Some(block) = (self.def_block)(value) else { return Judged::Fully };
        let Some(innermost) = self.loops.innermost(block) else { return Judged::Fully };
        let Some(inputs) = inputs(self.func, self.cfg, value, block) else {
            self.varies_in[value] = Some(innermost);
            return Judged::Fully;
        };
        for input in inputs {
            if self.varies_in[value] == Some(innermost) {
                break; // No other input could make it vary more.
            }
            if !self.visited[input] {
                return Judged::NotBefore(input);
            }
            let varies_in = self.varies_as_seen_from(input, block);
            self.varies_in[value] = self.varies_in[value].max(varies_in);
        }
        Judged::Fully
    }

    /// The innermost loop around `user` in which a judged value varies.
    fn varies_as_seen_from(&self, value: Value, user: Block) -> Option<Loop> {
        let varies_in = (self.varies_anyway)(value, user).max(self.varies_in[value]);
        self.loops.outwards(varies_in).find(|&id| self.loops.contains(id, user))
    }
}

/// All that decides what an instruction gives. `None` if that can change even when no input does.
fn inputs(
    func: &Function,
    cfg: &Cfg,
    value: Value,
    block: Block,
) -> Option<impl Iterator<Item = Value>> {
    let inst = &func[value];
    if inst.effect() != Effect::Pure {
        return None;
    }
    let condition = if inst.is_phi() { Some(cfg.condition_merged_at(func, block)?) } else { None };
    Some(inst.operands.iter().map(|operand| operand.value).chain(condition))
}

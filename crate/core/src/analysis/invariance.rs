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
//! value the innermost loop in which it does. That is worked out on request, since a pass often
//! asks about a few values only, and most of those soon lead to a header's phi.
//!
//! Needs SSA, in either form. Source: `instr_is_invariant` in Mesa's `nir_to_lcssa.c`.

use super::cfg::Cfg;
use super::loops::Loops;
use crate::ir::{Block, Effect, Function, Loop, Operand, Table, Value};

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
        let def_block = |value| def_blocks[value].unwrap_or(Function::END);
        Self::of(all, func, cfg, loops, def_block, varies_anyway)
    }

    /// Judges the wanted values, and no others than these depend on.
    pub fn of(
        wanted: impl Iterator<Item = Value>,
        func: &Function,
        cfg: &Cfg,
        loops: &Loops,
        def_block: impl Fn(Value) -> Block,
        varies_anyway: impl Fn(Value, Block) -> Option<Loop>,
    ) -> Self {
        let mut search = Search {
            func,
            cfg,
            loops,
            def_block,
            varies_anyway,
            varies_in: func.insts.side_table(None),
            visited: func.insts.side_table(false),
            stack: Vec::new(),
        };
        for value in wanted {
            search.judge(value);
        }
        Self { varies_in: search.varies_in }
    }

    /// For a loop around the value's definition.
    pub fn is_invariant(&self, value: Value, id: Loop) -> bool {
        self.varies_in[value] < Some(id)
    }
}

/// A depth-first search from values to their inputs. A chain of these can be as long as the
/// function, so it keeps a stack of its own.
struct Search<'a, D, V> {
    func: &'a Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    def_block: D,
    varies_anyway: V,
    varies_in: Table<Value, Option<Loop>>,
    visited: Table<Value, bool>,
    stack: Vec<Frame>,
}

/// A value that is being judged.
struct Frame {
    value: Value,
    next_input: usize,
}

impl<D: Fn(Value) -> Block, V: Fn(Value, Block) -> Option<Loop>> Search<'_, D, V> {
    fn judge(&mut self, value: Value) {
        if self.visited[value] {
            return;
        }
        self.resume(Frame { value, next_input: 0 });
        while let Some(frame) = self.stack.pop() {
            self.resume(frame);
        }
    }

    /// Goes on with a value until it is judged, or until it has to wait for an input.
    fn resume(&mut self, Frame { value, next_input }: Frame) {
        self.visited[value] = true;
        let block = (self.def_block)(value);
        let innermost = self.loops.innermost(block);
        if innermost.is_none() {
            return;
        }
        let Some(inputs) = Inputs::of(self.func, self.cfg, value, block) else {
            self.varies_in[value] = innermost;
            return;
        };
        for index in next_input.. {
            let Some(input) = inputs.get(index) else { return };
            if !self.visited[input] {
                self.stack.push(Frame { value, next_input: index });
                self.stack.push(Frame { value: input, next_input: 0 });
                return;
            }
            let varies_in = self.varies_as_seen_from(input, block);
            self.varies_in[value] = self.varies_in[value].max(varies_in);
            if varies_in == innermost {
                return; // No other input could make it vary more.
            }
        }
    }

    /// The innermost loop around `user` in which a judged value varies.
    fn varies_as_seen_from(&self, value: Value, user: Block) -> Option<Loop> {
        let varies_in = (self.varies_anyway)(value, user).max(self.varies_in[value]);
        self.loops.outwards(varies_in).find(|&id| self.loops.contains(id, user))
    }
}

/// All that decides what an instruction gives.
struct Inputs<'a> {
    operands: &'a [Operand],
    /// For a phi after an `if`.
    condition: Option<Value>,
}

impl<'a> Inputs<'a> {
    /// `None` if the value can change even when nothing that it reads does.
    fn of(func: &'a Function, cfg: &Cfg, value: Value, block: Block) -> Option<Self> {
        let inst = &func[value];
        if inst.is_phi() {
            let condition = cfg.condition_merged_at(func, block)?;
            return Some(Self { operands: &inst.operands, condition: Some(condition) });
        }
        if inst.effect() != Effect::Pure {
            return None;
        }
        Some(Self { operands: &inst.operands, condition: None })
    }

    /// The operands, and then the condition.
    fn get(&self, index: usize) -> Option<Value> {
        match self.operands.get(index) {
            Some(operand) => Some(operand.value),
            None if index == self.operands.len() => self.condition,
            None => None,
        }
    }
}

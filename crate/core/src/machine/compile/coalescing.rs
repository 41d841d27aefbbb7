//! Lets a phi's source be computed straight into the phi's register, so that the edge needs no copy.
//!
//! ```text
//! loop {
//!   %i = phi 0, %next
//!   %next = iadd %i, 1       r_i = r_i + r_one, as nothing below reads %i
//! }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::registers::Allocation;
use crate::analysis::Cfg;
use crate::ir::{Block, Function, Value};
use crate::machine::action::Action;

impl Allocation {
    /// Backwards, so that a phi has its final register before its own sources are looked at.
    pub(super) fn coalesce_phis(&mut self, func: &Function, cfg: &Cfg) {
        let mut is_settled = func.insts.side_table(false);
        for &block in func.layout.iter().rev() {
            let &[successor] = cfg.succs(block) else { continue };
            for (source, phi) in self.sources_to_coalesce(func, block, successor) {
                // Others already count on the register that it has.
                if !is_settled[source] {
                    self.code.values[source].register = self.code.values[phi].register;
                    is_settled[phi] = true;
                }
            }
        }
    }

    /// Such a value is undefined only as long as its register is its own.
    fn is_never_written(&self, func: &Function, value: Value) -> bool {
        matches!(self.code.values[value].action, Action::Nothing) && !func[value].is_phi()
    }

    /// Those that the block defines, uses nowhere else, and defines after the last read of their phi.
    fn sources_to_coalesce(
        &self,
        func: &Function,
        block: Block,
        successor: Block,
    ) -> Vec<(Value, Value)> {
        let register = |value: Value| self.code.values[value].register;
        let mut phi_of = FxHashMap::default();
        let mut read_below = FxHashSet::default();
        for &phi in func.phis(successor) {
            if let Some(source) = func[phi].source_from(block) {
                phi_of.insert(source, phi);
                read_below.insert(register(source));
            }
        }
        let mut found = Vec::new();
        if phi_of.is_empty() || successor == block {
            return found;
        }
        let mut uses_below: FxHashMap<Value, u32> = FxHashMap::default();
        for &value in func[block].insts.iter().rev() {
            let inst = &func[value];
            if let Some(&phi) = phi_of.get(&value)
                && inst.size.width == 1
                && !self.needs_no_step[value]
                && !self.is_never_written(func, value)
                && !read_below.contains(&register(phi))
                && self.uses[value].count == 1 + uses_below.get(&value).unwrap_or(&0)
            {
                found.push((value, phi));
            }
            for operand in inst.operands.iter().filter(|_| !inst.is_phi()) {
                read_below.insert(register(operand.value));
                *uses_below.entry(operand.value).or_default() += 1;
            }
        }
        found
    }
}

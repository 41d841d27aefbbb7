//! Lets the structurizer give up and leave no trace: no id and no name is used up.

use crate::ir::Function;

/// A copy of the function but for its instructions, which would make the pass a fifth slower.
/// Placing blocks adds instructions and changes none, so their count is enough.
pub struct Checkpoint {
    without_insts: Function,
    inst_count: usize,
}

impl Checkpoint {
    pub fn of(func: &mut Function) -> Self {
        let insts = std::mem::take(&mut func.insts);
        let checkpoint = Self { without_insts: func.clone(), inst_count: insts.len() };
        func.insts = insts;
        checkpoint
    }

    pub fn restore(self, func: &mut Function) {
        let mut insts = std::mem::take(&mut func.insts);
        insts.truncate(self.inst_count);
        *func = self.without_insts;
        func.insts = insts;
    }
}

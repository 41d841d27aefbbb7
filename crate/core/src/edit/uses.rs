//! Finding uses, and giving them something else to read. The IR keeps no def-use chains, so a pass
//! lists the uses that it cares about in one walk.

use crate::ir::{Block, Function, Inst, User, Value};

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub value: Value,
    pub user: User,
    /// The index among the user's operands.
    pub operand: u32,
    /// Where the value has to be available. For a phi's source, that is the predecessor.
    pub block: Block,
}

impl Use {
    /// Makes the user read `value` here instead.
    pub fn redirect(self, func: &mut Function, value: Value) {
        match self.user {
            User::Inst(user) => func[user].operands[self.operand as usize].value = value,
            User::Condition(block) => func[block].seam.map_condition(|_| value),
        }
    }
}

/// The uses for which `wanted(value, block)` holds, in text order.
pub fn find_uses(func: &Function, wanted: impl Fn(Value, Block) -> bool) -> Vec<Use> {
    let mut uses = Vec::new();
    for &block in &func.layout {
        // Few instructions have a wanted use. To look first saves `repair_ssa` 8% of its time.
        let insts = func[block].insts.iter();
        for &user in insts.filter(|&&user| has_wanted_use(&func[user], block, &wanted)) {
            let inst = &func[user];
            for (index, operand) in inst.operands.iter().enumerate() {
                let value = operand.value;
                let block = if inst.is_phi() { operand.pred } else { block };
                if wanted(value, block) {
                    uses.push(Use { value, user: User::Inst(user), operand: index as u32, block });
                }
            }
        }
        if let Some(value) = func[block].seam.condition()
            && wanted(value, block)
        {
            uses.push(Use { value, user: User::Condition(block), operand: 0, block });
        }
    }
    uses
}

fn has_wanted_use(inst: &Inst, block: Block, wanted: impl Fn(Value, Block) -> bool) -> bool {
    if inst.is_phi() {
        inst.operands.iter().any(|source| wanted(source.value, source.pred))
    } else {
        inst.operands.iter().any(|operand| wanted(operand.value, block))
    }
}

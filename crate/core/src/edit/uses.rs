//! Finding uses, and giving them something else to read. The IR keeps no def-use chains, so a pass
//! lists the uses that it cares about in one walk.

use crate::ir::{Block, Function, User, Value};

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
        for &user in &func[block].insts {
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

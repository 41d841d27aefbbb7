//! Which instructions a side effect or a branch depends on.

use crate::ir::{Effect, Function, Table, Value};

pub fn live_values(func: &Function) -> Table<Value, bool> {
    let effects = func.placed().map(|(_, value)| value);
    let effects = effects.filter(|&value| func[value].effect() == Effect::Writes);
    let conditions = func.layout.iter().filter_map(|&block| func[block].seam.condition());
    let mut pending: Vec<_> = effects.chain(conditions).collect();
    let mut live = func.insts.side_table(false);
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut live[value], true) {
            pending.extend(func[value].operands.iter().map(|operand| operand.value));
        }
    }
    live
}

//! Turns phis into variables: each is written at the end of every predecessor, and read where the
//! phi stood. That is the way out of SSA, and it also frees a pass to change a block's edges.
//!
//! ```text
//! b1: ...                              b1: x = %a
//! b2: ...                        =>    b2: x = %b
//! b3: %x = phi b1: %a, b2: %b          b3: %x = x
//! ```

use crate::ir::{Block, Function, Inst, Local, Operands, Value};

pub struct DemotedPhi {
    /// It has turned into the load of the variable, so its uses need no change.
    pub phi: Value,
    pub block: Block,
    pub variable: Local,
    /// What the phi had. Each has become a store.
    pub sources: Operands,
}

/// An undefined source is stored too, or a stale value would stay alive in its place.
pub fn demote_phis(func: &mut Function, blocks: &[Block]) -> Vec<DemotedPhi> {
    let mut demoted = Vec::new();
    for &block in blocks {
        let phis = func.phis(block).to_vec();
        let mut loads = Vec::new();
        for &phi in &phis {
            let variable = declare_variable(func, phi);
            let sources = std::mem::take(&mut func[phi].operands);
            for source in &sources {
                let copy = func.append_store(source.pred, variable, source.value);
                func.inherit_lines(copy, phi);
            }
            let address = turn_into_load(func, phi, variable);
            loads.extend([address, phi]);
            demoted.push(DemotedPhi { phi, block, variable, sources });
        }
        func[block].insts.splice(..phis.len(), loads);
    }
    demoted
}

/// One that is named after the phi.
pub fn declare_variable(func: &mut Function, phi: Value) -> Local {
    let Inst { size, label, .. } = func[phi];
    let stem = if label.is_named() { func.labels.stem_text(label.stem) } else { "phi" };
    let name = stem.to_owned();
    func.declare_temporary(&name, size)
}

/// Returns the load's address, which is in no block yet.
fn turn_into_load(func: &mut Function, phi: Value, variable: Local) -> Value {
    let address = func.make_deref(variable);
    let size = func[phi].size;
    func[phi].turn_into(Inst::load(address, size));
    address
}

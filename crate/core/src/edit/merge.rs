//! Keeps a phi right when two of the edges into its block come to meet on the way.
//!
//! ```text
//! b1 -> b4                             b1 -> b3
//! b2 -> b4                      =>     b2 -> b3       b3: %x.1 = phi b1: %a, b2: %b
//! b4: %x = phi b1: %a, b2: %b          b3 -> b4       b4: %x = phi b3: %x.1
//! ```

use crate::ir::{Block, Function, Operand, Value};
use crate::recorder::{Event, Recorder};

/// Two ways out of a loop, or back to its start, now meet before they get there.
#[derive(Clone, Debug)]
pub struct MergingPhi {
    pub phi: Value,
    pub block: Block,
}

impl Event for MergingPhi {
    fn placed_phi(&self) -> Option<Value> {
        Some(self.phi)
    }
}

/// What to pass on to the phi `served` from `block`, where two of its sources meet. A new phi goes
/// to the end of `block`.
pub fn merge(
    func: &mut Function,
    block: Block,
    served: Value,
    sources: [Operand; 2],
    recorder: &mut Recorder,
) -> Value {
    let [first, second] = sources;
    if first.value == second.value {
        return first.value;
    }
    let phi = func.make_phi(func[served].size, func[served].label.stem, &sources);
    func.inherit_lines(phi, served);
    func[block].insts.push(phi);
    recorder.note(|| MergingPhi { phi, block });
    phi
}

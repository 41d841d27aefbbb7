//! Finding uses, and giving them something else to read.

use rustc_hash::FxHashMap;

use crate::event::{LoopEvent, Recorder, User, ValueEvent};
use crate::ir::{Block, Function, Operand, Value};
use crate::limits;

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub value: Value,
    pub user: User,
    pub operand: u32,
    /// For a phi's source, the predecessor.
    pub block: Block,
}

impl Use {
    pub fn redirect(self, func: &mut Function, value: Value) {
        match self.user {
            User::Inst(user) => func[user].operands[self.operand as usize].value = value,
            User::Condition(block) => {
                func[block].seam.condition_mut().into_iter().for_each(|c| *c = value)
            }
        }
    }
}

/// The uses for which `wanted(value, block)` holds, in text order.
pub fn find_uses(func: &Function, mut wanted: impl FnMut(Value, Block) -> bool) -> Vec<Use> {
    let mut uses = Vec::new();
    for &home in &func.layout {
        let data = &func[home];
        for &user in &data.insts {
            let inst = &func[user];
            let mut visit = |operand, value, block| {
                if wanted(value, block) {
                    uses.push(Use { value, user: User::Inst(user), operand, block });
                }
            };
            // Two loops, so that the common one can hoist what depends on the block.
            let operands = inst.operands.iter().zip(0..);
            match inst.is_phi() {
                true => operands.for_each(|(source, at)| visit(at, source.value, source.pred)),
                false => operands.for_each(|(operand, at)| visit(at, operand.value, home)),
            }
        }
        if let Some(value) = data.seam.condition().filter(|&value| wanted(value, home)) {
            uses.push(Use { value, user: User::Condition(home), operand: 0, block: home });
        }
    }
    uses
}

/// Gives each use of a deref its own copy of the chain, as a phi of derefs would hide the variable.
/// Returns whether there was any.
pub fn rebuild_derefs(func: &mut Function, uses: &[Use], recorder: &mut Recorder) -> bool {
    let mut copies_before = FxHashMap::<Value, Vec<Value>>::default();
    for &site in uses {
        let (User::Inst(user), Some(_)) = (site.user, func[site.value].as_deref()) else {
            continue;
        };
        let is_deref = |link: &Value| func[*link].as_deref().is_some();
        let parent = |&link: &Value| func[link].operands.first().map(|o| o.value).filter(is_deref);
        let chain = std::iter::successors(Some(site.value), parent);
        let chain: Vec<_> = chain.take(limits::NESTING).collect();
        if func[user].is_phi() || chain.len() == limits::NESTING {
            continue;
        }
        recorder.note(|| ValueEvent::Rebuilt { deref: site.value, block: site.block });
        let mut previous = None;
        for &link in chain.iter().rev() {
            let copy = func.make_copy(link);
            if let Some(parent) = previous.replace(copy) {
                func[copy].operands[0].value = parent;
            }
            copies_before.entry(user).or_default().push(copy);
            site.redirect(func, copy);
        }
    }
    if copies_before.is_empty() {
        return false;
    }
    for &block in &func.layout {
        let with_copies = |value| copies_before.remove(&value).into_iter().flatten().chain([value]);
        let insts = std::mem::take(&mut func.blocks[block].insts);
        func.blocks[block].insts = insts.into_iter().flat_map(with_copies).collect();
    }
    true
}

/// Puts each phi after those that its block has.
pub fn insert_phis(func: &mut Function, phis: &[(Block, Value)]) {
    // Appending and then rotating once keeps a block with many phis from being shifted many times.
    let mut added = func.blocks.side_table(0u32);
    for &(block, phi) in phis {
        func[block].insts.push(phi);
        added[block] += 1;
    }
    for &(block, _) in phis {
        let count = std::mem::take(&mut added[block]) as usize;
        if count > 0 {
            let old_phis = func.phis(block).len().min(func[block].insts.len() - count);
            func[block].insts[old_phis..].rotate_right(count);
        }
    }
}

/// What to pass on to the phi `served` from `block`, where two of its sources now meet.
pub fn merge(
    func: &mut Function,
    block: Block,
    served: Value,
    sources: [Operand; 2],
    recorder: &mut Recorder,
) -> Value {
    if sources[0].value == sources[1].value {
        return sources[0].value;
    }
    let phi = func.make_phi(func[served].size, func[served].label.stem, &sources);
    func[block].insts.push(phi);
    recorder.note(|| LoopEvent::Merged { phi, block });
    phi
}

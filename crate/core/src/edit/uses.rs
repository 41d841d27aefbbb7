//! Finding uses, and giving them something else to read.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Function, Operand, User, Value};
use crate::limits;
use crate::recorder::{Event, Recorder};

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
            User::Condition(block) => func[block].seam.map_condition(|_| value),
        }
    }
}

/// The uses for which `wanted(value, block)` holds, in text order.
pub fn find_uses(func: &Function, wanted: impl Fn(Value, Block) -> bool) -> Vec<Use> {
    let mut uses = Vec::new();
    for &home in &func.layout {
        let data = &func[home];
        let mut rest = &data.insts[..];
        while let Some(skipped) = first_reader(func, rest, home, &wanted) {
            let (user, inst) = (rest[skipped], &func[rest[skipped]]);
            for (&Operand { value, pred, .. }, operand) in inst.operands.iter().zip(0..) {
                let block = if inst.is_phi() { pred } else { home };
                if wanted(value, block) {
                    uses.push(Use { value, user: User::Inst(user), operand, block });
                }
            }
            rest = &rest[skipped + 1..];
        }
        if let Some(value) = data.seam.condition().filter(|&value| wanted(value, home)) {
            uses.push(Use { value, user: User::Condition(home), operand: 0, block: home });
        }
    }
    uses
}

/// Few instructions have a wanted use, so this search is kept as a tight loop of its own.
fn first_reader(
    func: &Function,
    insts: &[Value],
    home: Block,
    wanted: impl Fn(Value, Block) -> bool,
) -> Option<usize> {
    insts.iter().position(|&user| match &func[user] {
        phi if phi.is_phi() => phi.operands.iter().any(|source| wanted(source.value, source.pred)),
        inst => inst.operands.iter().any(|operand| wanted(operand.value, home)),
    })
}

/// The deref and then its parents. Empty for any other value, and for a cycle in unreachable code.
pub fn deref_chain(func: &Function, pointer: Value) -> Vec<Value> {
    let is_deref = |link: &Value| func[*link].as_deref().is_some();
    let parent = |&link: &Value| func[link].operands.first().map(|o| o.value).filter(is_deref);
    let links = std::iter::successors(Some(pointer).filter(is_deref), parent);
    Some(links.take(limits::NESTING).collect::<Vec<_>>())
        .filter(|chain| chain.len() < limits::NESTING)
        .unwrap_or_default()
}

/// Gives each use of a deref its own copy of the chain, as a phi of derefs would hide the variable.
/// `index_for(deref, index)` says what a copy reads as an index. Returns whether there was any.
pub fn rebuild_derefs(
    func: &mut Function,
    uses: &[Use],
    index_for: impl Fn(Value, Value) -> Value,
    recorder: &mut Recorder,
) -> bool {
    let mut copies = Insertions::default();
    for &site in uses {
        let (User::Inst(user), Some(_)) = (site.user, func[site.value].as_deref()) else {
            continue;
        };
        let chain = deref_chain(func, site.value);
        if func[user].is_phi() || chain.is_empty() {
            continue;
        }
        recorder.note(|| RebuiltDeref { deref: site.value, block: site.block });
        let mut previous = None;
        for &link in chain.iter().rev() {
            let copy = func.make_copy(link);
            if let Some(parent) = previous.replace(copy) {
                func[copy].operands[0].value = parent;
            }
            if let Some(&Operand { value: mut index, .. }) = func[copy].operands.get(1) {
                if func[index].is_literal() {
                    index = func.make_copy(index);
                    copies.put_before(user, index);
                }
                func[copy].operands[1].value = index_for(site.value, index);
            }
            copies.put_before(user, copy);
            site.redirect(func, copy);
        }
    }
    copies.finish(func)
}

/// New instructions that wait to be put before old ones, so that each block is rewritten once.
#[derive(Default)]
pub struct Insertions(FxHashMap<Value, Vec<Value>>);

impl Insertions {
    pub fn put_before(&mut self, old: Value, new: Value) {
        self.0.entry(old).or_default().push(new);
    }

    /// Returns whether there were any.
    pub fn finish(mut self, func: &mut Function) -> bool {
        if self.0.is_empty() {
            return false;
        }
        for &block in &func.layout {
            let with_new = |old| self.0.remove(&old).into_iter().flatten().chain([old]);
            let insts = std::mem::take(&mut func.blocks[block].insts);
            func.blocks[block].insts = insts.into_iter().flat_map(with_new).collect();
        }
        true
    }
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
    recorder.note(|| MergingPhi { phi, block });
    phi
}

/// The decision to build a deref again where it is used, as a phi would hide what it points at.
#[derive(Clone, Debug)]
pub struct RebuiltDeref {
    pub deref: Value,
    pub block: Block,
}

impl Event for RebuiltDeref {}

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

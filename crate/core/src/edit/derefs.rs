//! Rematerializes derefs: computes an address again where it is used.
//!
//! A pass that would carry a value to its use through a phi does this for an address instead, since
//! a phi of derefs would hide which variable is meant. Only the index then needs a phi.
//!
//! ```text
//! loop {                     loop {
//!   %p = &a[%i]                %p = &a[%i]
//! }                   =>     }
//! use *%p                    %p.1 = &a[%i]
//!                            use *%p.1
//! ```
//!
//! Source: Mesa's `nir_rematerialize_derefs_in_use_blocks_impl`.

use super::insert::Insertions;
use super::uses::Use;
use crate::ir::{Block, Function, User, Value};
use crate::limits;
use crate::recorder::{Event, Recorder};

/// The decision to build a deref again where it is used, as a phi would hide what it points at.
#[derive(Clone, Debug)]
pub struct RebuiltDeref {
    pub deref: Value,
    pub block: Block,
}

impl Event for RebuiltDeref {}

/// Gives each of the uses that reads a deref its own copy of the chain. `index_for(deref, index)`
/// says what a copy reads as an index. Returns whether there was any.
pub fn rebuild_derefs(
    func: &mut Function,
    uses: &[Use],
    index_for: impl Fn(Value, Value) -> Value,
    recorder: &mut Recorder,
) -> bool {
    let mut copies = Insertions::default();
    for &site in uses {
        let deref = site.value;
        let User::Inst(user) = site.user else { continue };
        // Nothing can be put before a phi.
        if !is_deref(func, deref) || func[user].is_phi() {
            continue;
        }
        let chain = deref_chain(func, deref);
        if let Some(copy) = copy_chain(func, &chain, user, &index_for, &mut copies) {
            recorder.note(|| RebuiltDeref { deref, block: site.block });
            site.redirect(func, copy);
        }
    }
    copies.finish(func)
}

/// The deref and then its parents. Empty for any other value, and for a cycle in unreachable code.
pub fn deref_chain(func: &Function, pointer: Value) -> Vec<Value> {
    let mut chain = Vec::new();
    let mut link = pointer;
    while is_deref(func, link) {
        chain.push(link);
        if chain.len() == limits::NESTING {
            return Vec::new();
        }
        let Some(parent) = func[link].operands.first() else { break };
        link = parent.value;
    }
    chain
}

/// Copies a chain to just before `user`, from the variable down. Returns the last copy.
fn copy_chain(
    func: &mut Function,
    chain: &[Value],
    user: Value,
    index_for: impl Fn(Value, Value) -> Value,
    copies: &mut Insertions,
) -> Option<Value> {
    let deref = *chain.first()?;
    let mut previous_copy = None;
    for &link in chain.iter().rev() {
        let copy = func.make_copy(link);
        if let Some(parent) = previous_copy {
            func[copy].operands[0].value = parent;
        }
        if let Some(operand) = func[copy].operands.get(1) {
            let mut index = operand.value;
            // Behind a phi, a constant index would not be seen to be one.
            if func[index].is_literal() {
                index = func.make_copy(index);
                copies.put_before(user, index);
            }
            func[copy].operands[1].value = index_for(deref, index);
        }
        copies.put_before(user, copy);
        previous_copy = Some(copy);
    }
    previous_copy
}

fn is_deref(func: &Function, value: Value) -> bool {
    func[value].as_deref().is_some()
}

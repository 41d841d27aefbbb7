//! The instructions whose meaning in one module cannot be matched with anything in the other.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::linking::is_relinked;
use super::pair::{Pair, SIDES, Side};
use super::useful_insts;
use super::verdict::Excuse;
use crate::ir::InstId;
use crate::machine::{
    Interface, InterfaceUse, Runner, Stability, has_default_buffer, interface_of,
};

/// Each with the excuse that it would give.
pub(super) type Doubts = BTreeMap<InstId, Excuse>;

struct Uses {
    insts: Vec<InstId>,
    stability: Stability,
}

pub(super) fn find_doubts(runners: Pair<&Runner>, changes: Pair<&Changes>) -> Pair<Doubts> {
    let modules = runners.map(|runner| runner.module);
    let uses = runners.map(interfaces);
    let adds_any = uses.after.keys().any(|new| !uses.before.contains_key(new));
    SIDES.map(|side| {
        let mut doubts = Doubts::new();
        for (interface, own) in uses.as_ref().on(side) {
            let other = uses.as_ref().on(side.other()).get(interface);
            let is_affected = |id| changes.on(side).affected.contains(id);
            let is_doubtful = match (other, own.stability) {
                // Dead uses would have left the buffer itself.
                (None, _)
                    if *interface == Interface::PlainUniforms
                        && !has_default_buffer(modules.on(side.other())) =>
                {
                    true
                }
                // What is gone may just have been dead, unless something has taken its place.
                (None, Stability::Fixed) => side == Side::After || adds_any,
                (None, _) => true,
                (Some(_), Stability::Fixed | Stability::Replaceable) => false,
                (Some(other), Stability::Foldable) => other.insts.len() != own.insts.len(),
                (Some(_), Stability::Unknown) => own.insts.iter().any(is_affected),
            };
            let excuse = match *interface {
                _ if is_doubtful => Excuse::Opaque(side, interface.clone()),
                Interface::Varyings { are_outputs, .. } if is_relinked(modules, are_outputs) => {
                    Excuse::Relinked { are_outputs }
                }
                _ => continue,
            };
            doubts.extend(own.insts.iter().map(|&id| (id, excuse.clone())));
        }
        doubts
    })
}

fn interfaces(runner: &Runner) -> FxHashMap<Interface, Uses> {
    let mut all = FxHashMap::default();
    for id in useful_insts(runner.module) {
        if let Some(InterfaceUse { interface, stability }) = interface_of(runner, id) {
            all.entry(interface).or_insert(Uses { insts: Vec::new(), stability }).insts.push(id);
        }
    }
    all
}

//! The instructions whose meaning in one module cannot be matched with anything in the other.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::pair::{Pair, SIDES, Side};
use super::useful_insts;
use super::verdict::Excuse;
use crate::ir::{InstId, Mode, Module, Slot, without_number};
use crate::machine::{Interface, InterfaceUse, Runner, Stability, interface_of};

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

/// Whether the headers or the declarations show that slots have changed their meaning.
fn is_relinked(modules: Pair<&Module>, are_outputs: bool) -> bool {
    let key = if are_outputs { "outputs_written" } else { "inputs_read" };
    if let Pair { before: Some(old), after: Some(new) } =
        modules.map(|module| module.header_value(key))
        && old != new
    {
        return true;
    }
    let mode = if are_outputs { Mode::ShaderOut } else { Mode::ShaderIn };
    let Pair { before, after } = modules.map(|module| declared_places(module, &mode));
    if before.is_empty() || after.is_empty() {
        return false;
    }
    let has_moved = |(name, place): (&&str, &(Slot, u8))| match after.get(name) {
        Some(new) => new != place,
        None => !after.values().any(|other| other == place),
    };
    before.iter().any(has_moved)
}

/// Where each name starts. Splitting a vector leaves several variables of one name.
fn declared_places<'m>(module: &'m Module, mode: &Mode) -> BTreeMap<&'m str, (Slot, u8)> {
    let mut places = BTreeMap::new();
    for variable in module.globals.iter().filter(|variable| variable.mode == *mode) {
        if let Some(place) = variable.location.as_ref().and_then(|location| location.slot()) {
            let first = places.entry(without_number(&variable.name)).or_insert(place);
            *first = place.min(*first);
        }
    }
    places
}

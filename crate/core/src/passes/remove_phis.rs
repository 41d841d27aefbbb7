//! Removes *trivial* phis: those that merge only one value, besides themselves.
//!
//! ```text
//! %3 = phi b1: %1, b2: %3     =>    use %1
//! use %3
//! ```
//!
//! Undefined sources count for nothing, as long as the one value's definition dominates the phi.
//! Removing a phi can make the phis that use it trivial, so those are tried again.
//!
//! Needs valid SSA, in either form. Keeps the CFG. Undoes LCSSA, whose phis are of this kind.
//!
//! In Mesa: `nir_opt_remove_phis.c`. The term is from the SSA construction of Braun and others.

use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Function, Replacements, Table, Value};
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::Event;

pub static PASS: Pass = Pass {
    name: "remove_phis",
    aliases: &["nir_opt_remove_phis"],
    kind: Kind::Rewrite,
    summary: "Removes phis that merge only one value",
    needs: &[Need::ValidSsa],
    options: &[],
    run: remove_phis,
};

pub fn remove_phis(func: &mut Function, context: &mut Context) -> bool {
    let dominance = Dominance::new(func);
    let mut worklist = reachable_phis(func, &dominance.tree);
    let mut users = users_among(func, &worklist);
    let mut replacements = Replacements::default();
    while let Some(phi) = worklist.pop() {
        if replacements.contains(phi) {
            continue;
        }
        let Some(merged) = trivial_merge(func, phi, &dominance.tree, &mut replacements) else {
            continue;
        };
        let Some(with) = replacement_for(func, phi, merged, &dominance) else { continue };
        context.recorder.note(|| event_for(phi, with, merged));
        replacements.insert(phi, with);

        let affected = std::mem::take(&mut users[phi]);
        worklist.extend(&affected);
        if func[with].is_phi() {
            users[with].extend(affected);
        }
    }
    func.replace_values(replacements)
}

#[derive(Clone, Debug)]
pub enum RemovePhisEvent {
    Replaced {
        value: Value,
        with: Value,
    },
    /// The phi's other sources are undefined.
    ReplacedWhereDefined {
        phi: Value,
        with: Value,
    },
}

impl Event for RemovePhisEvent {}

/// Backwards, so that as a stack it gives each phi after those that dominate it.
fn reachable_phis(func: &Function, dominators: &Dominators) -> Vec<Value> {
    let mut phis = Vec::new();
    for &block in &dominators.order {
        phis.extend_from_slice(func.phis(block));
    }
    phis.reverse();
    phis
}

/// For each value, those of the phis that read it.
fn users_among(func: &Function, phis: &[Value]) -> Table<Value, Vec<Value>> {
    let mut users = func.insts.side_table(Vec::new());
    for &phi in phis {
        for source in &func[phi].operands {
            users[source.value].push(phi);
        }
    }
    users
}

/// What a trivial phi merges, besides itself.
#[derive(Clone, Copy, Default)]
struct Merged {
    defined: Option<Value>,
    /// Any one of its undefined sources.
    undefined: Option<Value>,
}

/// `None` if the phi gets two defined values, along edges that can be taken.
fn trivial_merge(
    func: &Function,
    phi: Value,
    dominators: &Dominators,
    replacements: &mut Replacements,
) -> Option<Merged> {
    let mut merged = Merged::default();
    for source in &func[phi].operands {
        let value = replacements.resolve(source.value);
        if value == phi || !dominators.is_reachable(source.pred) {
            continue;
        }
        if func[value].is_undef() {
            merged.undefined = Some(value);
        } else if merged.defined.is_none_or(|defined| defined == value) {
            merged.defined = Some(value);
        } else {
            return None;
        }
    }
    Some(merged)
}

/// `None` if the phi must stay, since its one value is not defined on every way to it.
fn replacement_for(
    func: &mut Function,
    phi: Value,
    merged: Merged,
    dominance: &Dominance,
) -> Option<Value> {
    match merged.defined.or(merged.undefined) {
        Some(value) if dominance.is_available_at(value, phi) => Some(value),
        _ if merged.defined.is_some() => None,
        _ => Some(func.undef(func[phi].size)),
    }
}

fn event_for(phi: Value, with: Value, merged: Merged) -> RemovePhisEvent {
    if merged.defined.is_some() && merged.undefined.is_some() {
        RemovePhisEvent::ReplacedWhereDefined { phi, with }
    } else {
        RemovePhisEvent::Replaced { value: phi, with }
    }
}

struct Dominance {
    tree: Dominators,
    def_blocks: Table<Value, Option<Block>>,
}

impl Dominance {
    fn new(func: &Function) -> Self {
        Self { tree: Dominators::new(func, &Cfg::new(func)), def_blocks: func.def_blocks() }
    }

    /// Whether the value's block strictly dominates the phi's. False for a value made since.
    fn is_available_at(&self, value: Value, phi: Value) -> bool {
        let Some(&Some(def_block)) = self.def_blocks.get(value) else { return false };
        let phi_block = self.def_blocks[phi].expect("the phi is in a block");
        def_block != phi_block && self.tree.dominates(def_block, phi_block)
    }
}

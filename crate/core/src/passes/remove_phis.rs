//! Removes phis that merge one value: `%3 = phi b1: %1, b2: %3` becomes `%1`.
//!
//! Undefined sources count for nothing, as long as the one value is available at the phi.
//! This undoes LCSSA, whose phis are of this kind.

use crate::analysis::{Cfg, Dominators};
use crate::ir::{Function, Replacements, Value};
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

pub fn remove_phis(func: &mut Function, context: &mut Context) -> bool {
    let dominators = Dominators::new(func, &Cfg::new(func));
    let def_blocks = func.def_blocks();
    let mut replacements = Replacements::default();
    let mut users = func.insts.side_table(Vec::new());
    let mut pending: Vec<Value> =
        dominators.order.iter().flat_map(|&b| func.phis(b)).rev().copied().collect();
    for &phi in &pending {
        func[phi].operands.iter().for_each(|source| users[source.value].push(phi));
    }
    while let Some(phi) = pending.pop() {
        let Some(block) = def_blocks[phi].filter(|_| !replacements.contains(phi)) else { continue };
        let Some(with) = sole_source(func, &dominators, &mut replacements, phi) else { continue };
        let is_available = def_blocks
            .get(with)
            .copied()
            .flatten()
            .is_some_and(|home| home != block && dominators.dominates(home, block));
        let with = match is_available {
            true => with,
            false if with == phi || func[with].is_undef() => func.undef(func[phi].size),
            false => continue,
        };
        context.recorder.note(|| {
            let mut sources = sources(func, &dominators, &mut replacements, phi);
            if !func[with].is_undef() && sources.any(|source| func[source].is_undef()) {
                RemovePhisEvent::ReplacedWhereDefined { phi, with }
            } else {
                RemovePhisEvent::Replaced { value: phi, with }
            }
        });
        replacements.insert(phi, with);
        let affected = std::mem::take(&mut users[phi]);
        pending.extend(&affected);
        if func[with].is_phi() {
            users[with].extend(affected);
        }
    }
    func.replace_values(replacements)
}

/// The one defined value that the phi merges. Failing any, an undefined one, or the phi itself.
fn sole_source(
    func: &Function,
    dominators: &Dominators,
    replacements: &mut Replacements,
    phi: Value,
) -> Option<Value> {
    let mut sources = sources(func, dominators, replacements, phi);
    sources.try_fold(phi, |sole, source| match () {
        _ if sole == phi || (func[sole].is_undef() && source != phi) => Some(source),
        _ if source == phi || source == sole || func[source].is_undef() => Some(sole),
        _ => None,
    })
}

/// What the phi gets along the edges that can be taken, after the replacements so far.
fn sources(
    func: &Function,
    dominators: &Dominators,
    replacements: &mut Replacements,
    phi: Value,
) -> impl Iterator<Item = Value> {
    let arriving = func[phi].operands.iter().filter(|source| dominators.is_reachable(source.pred));
    arriving.map(|source| replacements.resolve(source.value))
}

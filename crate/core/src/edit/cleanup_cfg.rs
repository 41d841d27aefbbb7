//! Keeps phis right when a pass removes control flow.
//!
//! A pass edits the layout freely: it drops blocks, and turns the seams that it no longer wants
//! into [`Seam::Join`]. Then it calls [`cleanup_cfg`]. Here a pass has dropped the second arm of
//! an `if` whose condition is true:
//!
//! ```text
//! b0: ...                      (join)         b0: ...
//! b1: %a = ...                 (join)    =>       %a = ...
//! b3: %x = phi b1: %a, b2: %b                     use %a
//!     use %x
//! ```
//!
//! It leaves no join. Whether each definition still dominates its uses is the pass's own concern.

use rustc_hash::FxHashSet;

use super::uses::find_uses;
use crate::analysis::Cfg;
use crate::ir::{Block, Function, Operand, Replacements, Seam, Table, Value};

/// Merges joined blocks, drops what follows a jump across a join, gives each phi one source for
/// each predecessor, and makes undefined whatever was defined in a dropped block.
pub fn cleanup_cfg(func: &mut Function) {
    let mut replacements = Replacements::default();
    let merged_into = merge_joined_blocks(func, &mut replacements);
    fit_phis_to_edges(func, &merged_into);
    func.replace_values(replacements);
    undefine_dropped_values(func);
}

/// Returns the block that each one has become part of, which for most is itself.
fn merge_joined_blocks(
    func: &mut Function,
    replacements: &mut Replacements,
) -> Table<Block, Block> {
    let mut merged_into: Table<Block, Block> = func.blocks.keys().collect();
    let mut rest = std::mem::take(&mut func.layout).into_iter();
    while let Some(first) = rest.next() {
        func.layout.push(first);
        let mut previous = first;
        while func[first].seam == Seam::Join {
            if func[first].jump.is_some() {
                func[first].seam = skip_rest_of_list(func, &mut rest);
                break;
            }
            let Some(next) = rest.next() else { break };
            resolve_phis(func, next, previous, replacements);
            absorb(func, first, next);
            merged_into[next] = first;
            previous = next;
        }
    }
    merged_into
}

/// Replaces each phi of a block with what it gets from `pred`, the only way in that is left. A phi
/// that has no source from there is left behind, and so becomes undefined.
fn resolve_phis(func: &Function, block: Block, pred: Block, replacements: &mut Replacements) {
    for &phi in func.phis(block) {
        if let Some(source) = func[phi].source_from(pred) {
            replacements.insert(phi, source);
        }
    }
}

/// Gives `block` all of `next` but its phis.
fn absorb(func: &mut Function, block: Block, next: Block) {
    let phi_count = func.phis(next).len();
    let [kept, gone] = func.blocks.pair_mut(block, next);
    kept.insts.extend(&gone.insts[phi_count..]);
    kept.end_like(gone);
}

/// Drops the blocks up to the end of the arm or the body, and returns the seam that closes it.
fn skip_rest_of_list(func: &Function, rest: &mut impl Iterator<Item = Block>) -> Seam {
    let mut depth = 0;
    for block in rest {
        let seam = func[block].seam;
        if depth == 0 && seam.closes_list() {
            return seam;
        }
        depth += seam.depth_change();
    }
    Seam::End
}

fn fit_phis_to_edges(func: &mut Function, merged_into: &Table<Block, Block>) {
    if func.layout.iter().all(|&block| func.phis(block).is_empty()) {
        return;
    }
    let cfg = Cfg::new(func);
    for block in func.layout.clone() {
        for phi in func.phis(block).to_vec() {
            for source in &mut func[phi].operands {
                source.pred = merged_into[source.pred];
            }
            fit_phi(func, phi, cfg.preds(block));
        }
    }
}

fn fit_phi(func: &mut Function, phi: Value, preds: &[Block]) {
    let mut lacks_source: FxHashSet<Block> = preds.iter().copied().collect();
    // Keeps the first source from each predecessor, and drops those whose edge is gone.
    func[phi].operands.retain(|source| lacks_source.remove(&source.pred));
    // Along a new edge comes nothing.
    for &pred in preds {
        if lacks_source.contains(&pred) {
            let undef = func.undef(func[phi].size);
            func[phi].operands.push(Operand::phi_source(pred, undef));
        }
    }
}

fn undefine_dropped_values(func: &mut Function) {
    let def_blocks = func.def_blocks();
    let mut replacements = Replacements::default();
    for site in find_uses(func, |value, _| def_blocks[value].is_none()) {
        let undef = func.undef(func[site.value].size);
        replacements.insert(site.value, undef);
    }
    func.replace_values(replacements);
}

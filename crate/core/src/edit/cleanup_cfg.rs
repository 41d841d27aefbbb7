//! Keeps phis right when a pass removes control flow.
//!
//! A pass edits the layout freely: it drops blocks, and turns the seams that it no longer wants
//! into [`Seam::Join`]. Then it calls [`cleanup_cfg`].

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
            // A phi that has no source from here is left behind, and so becomes undefined.
            for &phi in func.phis(next) {
                if let Some(source) = func[phi].source_from(previous) {
                    replacements.insert(phi, source);
                }
            }
            let phi_count = func.phis(next).len();
            let [kept, gone] = func.blocks.pair_mut(first, next);
            kept.insts.extend(&gone.insts[phi_count..]);
            kept.end_like(gone);
            merged_into[next] = first;
            previous = next;
        }
    }
    merged_into
}

/// Returns the seam that closes the list.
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
    let mut lacks_source = func.blocks.side_table(false);
    for block in func.layout.clone() {
        for phi in func.phis(block).to_vec() {
            for source in &mut func[phi].operands {
                source.pred = merged_into[source.pred];
            }
            fit_phi(func, phi, cfg.preds(block), &mut lacks_source);
        }
    }
}

/// `lacks_source` is all false before and after. It is shared so that a phi costs only its edges.
fn fit_phi(
    func: &mut Function,
    phi: Value,
    preds: &[Block],
    lacks_source: &mut Table<Block, bool>,
) {
    for &pred in preds {
        lacks_source[pred] = true;
    }
    func[phi].operands.retain(|source| {
        let is_first_from_pred = lacks_source[source.pred];
        lacks_source[source.pred] = false;
        is_first_from_pred
    });
    for &pred in preds {
        if lacks_source[pred] {
            lacks_source[pred] = false;
            let undef = func.undef(func[phi].size);
            func[phi].operands.push(Operand::phi_source(pred, undef));
        }
    }
}

fn undefine_dropped_values(func: &mut Function) {
    let def_blocks = func.def_blocks();
    let mut dropped = Vec::new();
    func.rewrite_uses(|value| {
        if def_blocks[value].is_none() {
            dropped.push(value);
        }
        value
    });
    let mut replacements = Replacements::default();
    for value in dropped {
        let undef = func.undef(func[value].size);
        replacements.insert(value, undef);
    }
    func.replace_values(replacements);
}

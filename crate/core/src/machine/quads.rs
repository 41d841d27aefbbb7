//! Derivatives. Each four lanes are a *quad* of pixels, and a derivative is a difference within it:
//!
//! ```text
//! 0 1     along x, lane 2 gets what lane 3 has less what it has itself
//! 2 3     a coarse derivative gives all four the one at lane 0
//! ```
//!
//! It is undefined where a branch or a discard has taken a neighbour away.

use super::action::Derivative;
use super::subgroup::Party;
use crate::scalar::{float_bits, float_value};

pub(super) fn differentiate(party: &mut Party, derivative: Derivative) {
    let bits = party.inst.size.bits;
    party.write_results(|party, id, at| {
        let step = if derivative.is_along_y { 2 } else { 1 };
        let from = if derivative.is_coarse { id & !3 } else { id & !step };
        // A run of one pixel has no neighbours, and is taken to be flat.
        if from + step >= party.end {
            return Some(0);
        }
        let low = float_value(party.read(from, 0, at)?, bits);
        let high = float_value(party.read(from + step, 0, at)?, bits);
        Some(float_bits(high - low, bits))
    });
}

/// After a texture read that takes its level from derivatives.
pub(super) fn require_whole_quads(party: &mut Party) {
    party.write_results(|party, id, at| {
        let first = id & !3;
        let is_whole = (first..party.end.min(first + 4)).all(|other| party.is_active(other));
        if is_whole { party.held(id, at) } else { None }
    });
}

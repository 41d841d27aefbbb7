//! The trip count of `counter + offset` against a constant, where the counter adds a constant.
//!
//! The schoolbook answer, `(limit - start) / step`, is wrong once the counter wraps around. So
//! think of the n-bit integers as a circle of `modulus = 2^n` points. The values on which the loop
//! exits are one arc of it, and the count is the number of steps until the counter first lands
//! there:
//!
//! ```text
//! 8 bits, i = 0, i += 100, exit on i >= 220 (unsigned)
//! 0, 100, 200, 44, 144, 244        5 trips: the first time round, it steps over the arc
//! ```
//!
//! The arithmetic is in `u128`, so that 2^64 fits.

use super::exit_test::{Comparison, Count, ExitTest};
use crate::analysis::induction::{Induction, bit_size, both_operands};
use crate::analysis::structure::LoopSpan;
use crate::ir::{Component, Function, Scalar};
use crate::opcode::Family;

/// `None` if the test has another form, or never exits.
pub fn solve(func: &Function, span: LoopSpan, test: &ExitTest) -> Option<Count> {
    if test.scalar == Scalar::Float {
        return None;
    }
    let [left, right] = test.sides;
    let bound = match (func.constant(left), func.constant(right)) {
        (Some(bits), _) => Bound { bits, is_on_left: true },
        (None, Some(bits)) => Bound { bits, is_on_left: false },
        (None, None) => return None,
    };
    let Sum { base, offset } = Sum::of(func, if bound.is_on_left { right } else { left })?;
    let counter = Induction::of_value(func, span, base)?;

    let modulus = 1u128 << bit_size(func, counter.phi);
    let step = match counter.opcode.family() {
        Family::Iadd => u128::from(counter.step),
        Family::Isub => modulus - u128::from(counter.step),
        _ => return None,
    };
    let start = on_circle(counter.start?.wrapping_add(offset), test.scalar, modulus);
    let exits = exit_arc(test, bound, modulus);
    let trips = steps_to_reach(exits, start, step % modulus, modulus)?;
    Some(Count { trips: trips as u64, counter: Some(counter) })
}

/// The constant side of the comparison.
struct Bound {
    bits: u64,
    is_on_left: bool,
}

/// The other side, as `base + offset`.
struct Sum {
    base: Component,
    offset: u64,
}

impl Sum {
    fn of(func: &Function, side: Component) -> Option<Self> {
        match func[side.value].family() {
            None => Some(Self { base: side, offset: 0 }),
            Some(Family::Iadd) => {
                let [left, right] = both_operands(func, side);
                match func.constant(right) {
                    Some(offset) => Some(Self { base: left, offset }),
                    None => Some(Self { base: right, offset: func.constant(left)? }),
                }
            }
            Some(Family::Isub) => {
                let [left, right] = both_operands(func, side);
                Some(Self { base: left, offset: func.constant(right)?.wrapping_neg() })
            }
            Some(_) => None,
        }
    }
}

/// The `length` points of the circle from `first` on.
struct CircleArc {
    first: u128,
    length: u128,
}

/// Signed numbers are turned by half the circle, which puts them in the order of unsigned ones.
fn on_circle(bits: u64, scalar: Scalar, modulus: u128) -> u128 {
    let bias = if scalar == Scalar::Int { modulus / 2 } else { 0 };
    (u128::from(bits) + bias) % modulus
}

fn exit_arc(test: &ExitTest, bound: Bound, modulus: u128) -> CircleArc {
    let point = on_circle(bound.bits, test.scalar, modulus);
    // Where `==` or `<` holds. The other two comparisons hold everywhere else.
    let arc = match test.comparison {
        Comparison::Equal | Comparison::NotEqual => CircleArc { first: point, length: 1 },
        _ if bound.is_on_left => CircleArc { first: point + 1, length: modulus - point - 1 },
        _ => CircleArc { first: 0, length: point },
    };
    let holds_on_arc = matches!(test.comparison, Comparison::Equal | Comparison::Less);
    if holds_on_arc == test.exits_when {
        arc
    } else {
        CircleArc { first: arc.first + arc.length, length: modulus - arc.length }
    }
}

fn steps_to_reach(arc: CircleArc, start: u128, step: u128, modulus: u128) -> Option<u128> {
    if arc.length == 0 {
        return None;
    }
    let distance = (arc.first + modulus - start) % modulus;
    let starts_on_arc = distance == 0 || distance + arc.length > modulus;
    if starts_on_arc {
        return Some(0);
    }
    first_multiple_in(step, modulus, distance, distance + arc.length - 1)
}

/// The least `k` with `low <= k * step % modulus <= high`, where `0 < low <= high < modulus`.
/// Like Euclid's algorithm, it goes at most about a hundred calls deep.
fn first_multiple_in(step: u128, modulus: u128, low: u128, high: u128) -> Option<u128> {
    if step == 0 {
        return None;
    }
    let without_wrapping = low.div_ceil(step);
    if without_wrapping * step <= high {
        return Some(without_wrapping);
    }
    // The range lies between two multiples of `step`. It holds one after `w` wraps if
    // `w * modulus % step` makes up the gap to the next, which is this same problem, but smaller.
    let least_gap = step - high % step;
    let greatest_gap = step - low % step;
    let wraps = first_multiple_in(modulus % step, step, least_gap, greatest_gap)?;
    Some((wraps * modulus + low).div_ceil(step))
}

#[cfg(test)]
mod tests {
    use super::first_multiple_in;

    #[test]
    fn first_multiple_matches_counting() {
        for modulus in [16, 21] {
            for step in 0..modulus {
                check_every_range(step, modulus);
            }
        }
    }

    fn check_every_range(step: u128, modulus: u128) {
        for low in 1..modulus {
            for high in low..modulus {
                let counted = (0..modulus).find(|k| (low..=high).contains(&(k * step % modulus)));
                assert_eq!(first_multiple_in(step, modulus, low, high), counted);
            }
        }
    }
}

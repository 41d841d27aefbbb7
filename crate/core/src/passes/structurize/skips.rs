//! Decides which levels go under an `if`, so that jumps can get past them.
//!
//! With no goto left, a forward jump can only fall through. *Gap* `n` is the point just before
//! level `n`, and the last gap follows all levels. A jump that falls into gap `n`, but must land in
//! a later gap, needs a *skip*: an `if` that opens before level `n`.
//!
//! ```text
//! jumps: 0 to 2, 1 to 3       if path_conditional {
//!                               level 0
//!                               if path_conditional#1 { level 1 }
//!                             }
//!                             if path_conditional#2 { level 2 }
//!                             level 3
//! ```
//!
//! Skips must nest, so the second one here ends with the first, short of its goal. Its jump falls
//! into gap 2, and takes another skip from there.

use std::collections::BTreeSet;

use super::budget::{Budget, OverBudget};

/// For each gap, the gaps in which the jumps that fall into it have to land.
pub type Landings = Vec<BTreeSet<usize>>;

/// Skips nest like guard clauses up to this depth. Past it, each level gets an `if` of its own.
const NESTED_SKIPS: usize = 16;

/// For each level, the gap in which the skip that opens before it ends, if one does.
pub fn find_skips(
    mut landings: Landings,
    budget: &mut Budget,
) -> Result<Vec<Option<usize>>, OverBudget> {
    let level_count = landings.len() - 1;
    let mut skip_ends = vec![None; level_count];
    let mut enclosing_ends = Vec::new();
    for level in 0..level_count {
        enclosing_ends.retain(|&end| end > level);
        let mut passing = landings[level].split_off(&(level + 1));
        let Some(&nearest_landing) = passing.first() else { continue };
        let end = end_of_skip(level, nearest_landing, &enclosing_ends);
        skip_ends[level] = Some(end);
        enclosing_ends.push(end);
        // All the jumps that take this skip come out at its end.
        budget.spend(passing.len())?;
        landings[end].append(&mut passing);
    }
    Ok(skip_ends)
}

/// As late as it can be, without passing a landing or the end of the innermost enclosing skip.
fn end_of_skip(level: usize, nearest_landing: usize, enclosing_ends: &[usize]) -> usize {
    if enclosing_ends.len() >= NESTED_SKIPS {
        return level + 1;
    }
    match enclosing_ends.last() {
        Some(&innermost_end) => nearest_landing.min(innermost_end),
        None => nearest_landing,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each jump is the gap that it falls into, and the gap that it lands in.
    fn skips(level_count: usize, jumps: &[(usize, usize)]) -> Vec<Option<usize>> {
        let mut landings = vec![BTreeSet::new(); level_count + 1];
        for &(from, to) in jumps {
            landings[from].insert(to);
        }
        find_skips(landings, &mut Budget::full()).unwrap()
    }

    #[test]
    fn a_jump_to_the_next_level_needs_no_skip() {
        assert_eq!(skips(2, &[(0, 0), (1, 1)]), [None, None]);
    }

    #[test]
    fn crossing_jumps_take_nested_skips() {
        assert_eq!(skips(4, &[(0, 2), (1, 3)]), [Some(2), Some(2), Some(3), None]);
    }

    #[test]
    fn deep_skips_stop_nesting() {
        let count = NESTED_SKIPS + 3;
        let to_the_end: Vec<_> = (0..count).map(|gap| (gap, count)).collect();
        let ends = skips(count, &to_the_end);
        assert_eq!(ends[..NESTED_SKIPS], [Some(count); NESTED_SKIPS]);
        assert_eq!(ends[NESTED_SKIPS..], [Some(count - 2), Some(count - 1), Some(count)]);
    }
}

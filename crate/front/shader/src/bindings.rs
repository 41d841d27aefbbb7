//! One number for each descriptor set and binding, by which runs know a buffer or a texture.

use std::collections::BTreeMap;

use phiscope_core::ir::VariableLocation;
use rustc_hash::{FxHashMap, FxHashSet};

/// The usual number is the binding, plus these for the set and for the index in an array.
pub const SET_STEP: u64 = 100;
pub const ARRAY_STEP: u64 = 10_000;

/// Vulkan has no plain uniforms, so the export to GLSL puts them in a block of this name. The readers
/// take them out again, and so an export can be checked against the shader that it came from.
pub const PLAIN_UNIFORMS: &str = "phiscope_PlainUniforms";

/// Where the numbers start for those whose usual one is taken.
const FIRST_SPARE: u64 = 9_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

impl Binding {
    pub fn usual_number(self) -> u64 {
        u64::from(self.set) * SET_STEP + u64::from(self.binding)
    }

    /// `number` is the one that it has been given.
    pub fn location(self, number: u64) -> VariableLocation {
        let is_plain = number == self.usual_number() && u64::from(self.binding) < SET_STEP;
        match is_plain {
            true => VariableLocation::of_buffer(number),
            false => VariableLocation::of_renumbered_buffer(number, self.set, self.binding),
        }
    }
}

/// `bindings` says of each whether it is an array. Of two that collide, the one with the lower
/// usual number keeps it, or else the one with the lower binding.
pub fn number_bindings(bindings: &BTreeMap<Binding, bool>) -> BTreeMap<Binding, u64> {
    let mut in_order: Vec<_> = bindings.keys().copied().collect();
    in_order.sort_by_key(|binding| (binding.usual_number(), binding.binding));

    let mut numbers = BTreeMap::new();
    let mut taken = FxHashSet::default();
    // An array takes every later number that has the same remainder by the array step.
    let mut has_array = FxHashMap::<u64, bool>::default();
    let mut displaced = Vec::new();
    for binding in in_order {
        let number = binding.usual_number();
        let is_in_array = has_array.entry(number % ARRAY_STEP).or_default();
        if *is_in_array || !taken.insert(number) {
            displaced.push(binding);
            continue;
        }
        *is_in_array = bindings[&binding];
        numbers.insert(binding, number);
    }
    let spares = (FIRST_SPARE..ARRAY_STEP).chain(0..FIRST_SPARE);
    let free = spares.filter(|number| !has_array.contains_key(number));
    numbers.extend(displaced.into_iter().zip(free));
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_an_array_may_reach_is_taken() {
        let first = Binding { set: 0, binding: 3 };
        let far = Binding { set: 100, binding: 3 };
        let number = |is_array| number_bindings(&[(first, is_array), (far, false)].into())[&far];
        assert_eq!(number(false), 10_003);
        assert_eq!(number(true), FIRST_SPARE);
    }
}

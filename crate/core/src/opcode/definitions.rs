//! The table of opcodes, and the ways to add a row to it.

use rustc_hash::FxHashMap;

use super::arguments::Rule;
use super::family::Family;
use super::slot::{BOOL, INT, Slot, UINT};
use crate::scalar::Scalar;

pub(super) struct Definition {
    pub name: String,
    pub family: Family,
    pub result: Slot,
    pub inputs: Vec<Slot>,
    pub rule: Rule,
}

#[derive(Default)]
pub(super) struct Definitions {
    pub all: Vec<Definition>,
    by_name: FxHashMap<String, usize>,
    by_family: FxHashMap<Family, Vec<usize>>,
}

impl Definitions {
    pub fn named(&self, name: &str) -> Option<&Definition> {
        Some(&self.all[*self.by_name.get(name)?])
    }

    /// In the order in which they were added. Every family has at least one.
    pub fn of_family(&self, family: Family) -> impl Iterator<Item = &Definition> {
        self.by_family[&family].iter().map(|&index| &self.all[index])
    }

    /// The one opcode of its family.
    pub fn add(&mut self, family: Family, result: Slot, inputs: &[Slot], rule: Rule) {
        self.add_variant(family, family.name().into(), result, inputs, rule);
    }

    pub fn add_variant(
        &mut self,
        family: Family,
        name: String,
        result: Slot,
        inputs: &[Slot],
        rule: Rule,
    ) {
        self.by_name.insert(name.clone(), self.all.len());
        self.by_family.entry(family).or_default().push(self.all.len());
        self.all.push(Definition { name, family, result, inputs: inputs.to_vec(), rule });
    }

    /// One operation that Mesa has had under several names.
    pub fn add_spellings(
        &mut self,
        family: Family,
        names: &[&str],
        result: Slot,
        inputs: &[Slot],
        rule: Rule,
    ) {
        for &name in names {
            self.add_variant(family, name.into(), result, inputs, rule);
        }
    }

    /// Two binary opcodes that only the signedness of their operands sets apart.
    pub fn add_pair(&mut self, signed: Family, unsigned: Family, rule: Rule) {
        self.add(signed, INT, &[INT, INT], rule);
        self.add(unsigned, UINT, &[UINT, UINT], rule);
    }

    /// A test, with its variants for wide booleans: `ilt`, `ilt8`, `ilt16`, `ilt32`.
    pub fn add_test(&mut self, family: Family, inputs: &[Slot], rule: Rule) {
        self.add(family, BOOL.of_bits(1), inputs, rule);
        for bits in [8, 16, 32] {
            self.add_variant(family, format!("{family}{bits}"), BOOL.of_bits(bits), inputs, rule);
        }
    }

    /// A conversion to each size that its result type has: `i2f16`, `i2f32`, `i2f64`.
    pub fn add_conversion(&mut self, family: Family, from: Slot, to: Slot, rule: Rule) {
        for bits in [1, 8, 16, 32, 64] {
            if to.scalar != Scalar::Float || bits >= 16 {
                let name = format!("{family}{bits}");
                self.add_variant(family, name, to.of_bits(bits), &[from], rule);
            }
        }
    }
}

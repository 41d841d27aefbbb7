//! The keys of one dump.

use phiscope_core::ir::{Block, Function, Value};
use rustc_hash::FxHashMap;

use super::matching;
use super::outline::{Outline, Thing};

#[derive(Default)]
pub struct Keys {
    inherited: FxHashMap<Thing, u32>,
    /// Added to the id of all else.
    offset: u32,
}

impl Keys {
    pub fn block(&self, block: Block) -> u32 {
        if block == Function::END { 0 } else { self.of(Thing::Block(block)) }
    }

    pub fn value(&self, value: Value) -> u32 {
        self.of(Thing::Value(value))
    }

    /// Those of the next dump, `new`. These are of `old`.
    pub fn inherit(&self, old: &Outline, new: &Outline) -> Self {
        let mut inherited = FxHashMap::default();
        for (heir, ancestor) in matching::ancestors(old, new) {
            inherited.insert(heir, self.of(ancestor));
        }
        Self { inherited, offset: self.offset + old.ids_used }
    }

    pub fn is_of_same_dump(&self, other: &Self) -> bool {
        self.offset == other.offset
    }

    fn of(&self, thing: Thing) -> u32 {
        let (Thing::Block(Block(id)) | Thing::Value(Value(id))) = thing;
        self.inherited.get(&thing).copied().unwrap_or(id + self.offset)
    }
}

//! The keys of one dump.

use phiscope_core::ir::{Block, Function, Value};
use rustc_hash::FxHashMap;

use super::matching;
use super::outline::{Item, Outline};

#[derive(Default)]
pub struct Keys {
    inherited: FxHashMap<Item, u32>,
    /// Added to the id of all else.
    offset: u32,
}

impl Keys {
    pub fn block(&self, block: Block) -> u32 {
        if block == Function::END { 0 } else { self.of(Item::Block(block)) }
    }

    pub fn value(&self, value: Value) -> u32 {
        self.of(Item::Value(value))
    }

    /// Those of the next dump, `new`. These are of `old`.
    pub fn inherit(&self, old: &Outline, new: &Outline) -> Self {
        let mut inherited = FxHashMap::default();
        for (new_item, old_item) in matching::old_items(old, new) {
            inherited.insert(new_item, self.of(old_item));
        }
        Self { inherited, offset: self.offset + old.ids_used }
    }

    pub fn is_of_same_dump(&self, other: &Self) -> bool {
        self.offset == other.offset
    }

    fn of(&self, item: Item) -> u32 {
        let (Item::Block(Block(id)) | Item::Value(Value(id))) = item;
        self.inherited.get(&item).copied().unwrap_or(id + self.offset)
    }
}

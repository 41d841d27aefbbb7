//! Keys that name the same block or value in every step.
//!
//! Our passes never reuse an id, so ids would do. Mesa renumbers between the dumps of a log, so each
//! dump is lined up with the one before by its structure, and takes over the keys of what matches.

mod comparer;
mod matching;
mod outline;

pub use comparer::{Comparer, Numbers};
pub use matching::common_subsequence;
use phiscope_core::ir::{Block, Function, Module, Value};
use rustc_hash::FxHashMap;

use outline::Outline;

#[derive(Default)]
pub struct Keys {
    inherited: FxHashMap<Thing, u32>,
    /// Added to the id of all else.
    pub offset: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    Block(Block),
    Value(Value),
}

impl Keys {
    pub fn block(&self, block: Block) -> u32 {
        if block == Function::END { 0 } else { self.of(Thing::Block(block)) }
    }

    pub fn value(&self, value: Value) -> u32 {
        self.of(Thing::Value(value))
    }

    /// Those of the next dump. Each dump is a module, and the index of the function in it.
    pub fn inherit(&self, dumps: [(&Module, usize); 2]) -> Self {
        let [old, new] = dumps.map(|(module, at)| Outline::new(module, &module.functions[at]));
        let mut inherited = FxHashMap::default();
        for (heir, ancestor) in matching::ancestors(&old, &new) {
            inherited.insert(heir, self.of(ancestor));
        }
        Self { inherited, offset: self.offset + old.ids_used }
    }

    fn of(&self, thing: Thing) -> u32 {
        let (Thing::Block(Block(id)) | Thing::Value(Value(id))) = thing;
        self.inherited.get(&thing).copied().unwrap_or(id + self.offset)
    }
}

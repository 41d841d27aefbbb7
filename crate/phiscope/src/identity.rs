//! Keys that name the same block or value in every step.
//!
//! Our passes never reuse an id, so ids would do. Mesa renumbers between the dumps of a log, so each
//! dump is lined up with the one before by its structure, and takes over the keys of what matches.

use std::hash::{BuildHasher, Hash};

use phiscope_core::ir::{Block, Function, Module, Value};
use phiscope_core::text::{Role, ShortForm, Text};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};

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
        let [old, new] = dumps.map(|(module, function)| outline(module, function));
        let pairs = matches(&old.shapes, &new.shapes).into_iter();
        let inherited = pairs.map(|(from, to)| (new.things[to], self.of(old.things[from])));
        Self { inherited: inherited.collect(), offset: self.offset + old.ids_used }
    }

    fn of(&self, thing: Thing) -> u32 {
        let (Thing::Block(Block(id)) | Thing::Value(Value(id))) = thing;
        self.inherited.get(&thing).copied().unwrap_or(id + self.offset)
    }
}

struct Outline {
    things: Vec<Thing>,
    shapes: Vec<u64>,
    ids_used: u32,
}

fn outline(module: &Module, function: usize) -> Outline {
    let func = &module.functions[function];
    let form = ShortForm::new(module, func);
    let mut outline = Outline {
        things: Vec::new(),
        shapes: Vec::new(),
        ids_used: func.insts.len().max(func.blocks.len()) as u32,
    };
    let mut opened_by = None;
    for &block in &func.layout {
        outline.things.push(Thing::Block(block));
        outline.shapes.push(
            FxBuildHasher.hash_one(opened_by.replace(std::mem::discriminant(&func[block].seam))),
        );
        for value in form.visible(block) {
            outline.things.push(Thing::Value(value));
            outline.shapes.push(FxBuildHasher.hash_one(without_names(&form.instruction(value))));
        }
    }
    outline
}

/// A line without the names of its values and blocks.
pub fn without_names(text: &Text) -> String {
    let names = text
        .marks
        .iter()
        .filter(|mark| matches!(mark.role, Role::Definition(_) | Role::Use(_) | Role::Block(_)));
    let (mut shape, mut next) = (String::new(), 0);
    for mark in names {
        shape += &text.string[next..mark.range.start];
        next = mark.range.end;
    }
    shape + &text.string[next..]
}

/// The index pairs of a longest common subsequence.
pub fn matches<T: Hash + Ord + Copy>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    // The search costs the square of the differences, and most lines that differ are on one side only.
    let shared = |side: &[T], other: &[T]| -> (Vec<usize>, Vec<T>) {
        let other: FxHashSet<_> = other.iter().collect();
        side.iter().copied().enumerate().filter(|(_, item)| other.contains(item)).unzip()
    };
    let ((old_at, old), (new_at, new)) = (shared(old, new), shared(new, old));
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        if let DiffOp::Equal { old_index, new_index, len } = operation {
            pairs.extend(
                (0..len).map(|along| (old_at[old_index + along], new_at[new_index + along])),
            );
        }
    }
    pairs
}

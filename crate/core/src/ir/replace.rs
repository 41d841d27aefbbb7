//! Replacing values. There are no use lists: a replaced value forwards to its successor, until
//! one sweep rewrites every operand.

use super::function::Function;
use super::ids::{Id, Value};

#[derive(Debug, Default)]
pub struct Replacements {
    forward: Vec<Option<Value>>,
}

impl Replacements {
    /// Returns false, and does nothing, if `new` leads back to `old`.
    pub fn insert(&mut self, old: Value, new: Value) -> bool {
        let new = self.resolve(new);
        if new == old {
            return false;
        }
        if self.forward.len() <= old.index() {
            self.forward.resize(2 * old.index() + 1, None);
        }
        self.forward[old.index()] = Some(new);
        true
    }

    /// Only in unreachable code can `new` lead back to `old`, which then becomes undefined.
    pub fn insert_or_undefine(&mut self, func: &mut Function, old: Value, new: Value) {
        let is_replaced = self.insert(old, new);
        if !is_replaced {
            let undef = func.undef(func[old].size);
            self.insert(old, undef);
        }
    }

    /// What stands in for a value in the end: the *find* of union-find.
    pub fn resolve(&mut self, start: Value) -> Value {
        let mut end = start;
        while let Some(next) = self.next(end) {
            end = next;
        }
        self.compress_path(start, end);
        end
    }

    pub fn contains(&self, value: Value) -> bool {
        self.next(value).is_some()
    }

    /// Keeps a long chain from being walked again for each use.
    fn compress_path(&mut self, start: Value, end: Value) {
        let mut value = start;
        while let Some(next) = self.next(value) {
            self.forward[value.index()] = Some(end);
            value = next;
        }
    }

    fn next(&self, value: Value) -> Option<Value> {
        *self.forward.get(value.index())?
    }
}

impl Function {
    /// Rewrites the uses and unlinks the old definitions. Returns whether there were any.
    pub fn replace_values(&mut self, mut replacements: Replacements) -> bool {
        if replacements.forward.is_empty() {
            return false;
        }
        self.retain_insts(|value| !replacements.contains(value));
        self.rewrite_uses(|value| replacements.resolve(value));
        true
    }

    /// Passes every operand and every condition through `map`.
    pub fn rewrite_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        for &block in &self.layout {
            let data = &mut self.blocks[block];
            for &value in &data.insts {
                for operand in &mut self.insts[value].operands {
                    operand.value = map(operand.value);
                }
            }
            data.seam.map_condition(&mut map);
        }
    }

    /// Unlinks the instructions that are not kept. Returns whether there were any.
    pub fn retain_insts(&mut self, mut keep: impl FnMut(Value) -> bool) -> bool {
        let mut changed = false;
        for &block in &self.layout {
            let insts = &mut self.blocks[block].insts;
            let before = insts.len();
            insts.retain(|&value| keep(value));
            changed |= insts.len() != before;
        }
        changed
    }
}

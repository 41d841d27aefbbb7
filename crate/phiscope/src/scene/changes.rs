//! The rows of each block, and how they differ from those of another step.

use std::rc::Rc;

use phiscope_core::ir::{Block, Function, Value};
use phiscope_core::text::{ShortForm, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Code, Row, Token};
use crate::frame::Frame;
use crate::identity::{Comparer, Keys, Numbers};

/// Removed instructions that a block lists. Removed phis are all listed.
const REMOVED_SHOWN: usize = 3;

pub fn instruction_row(frame: &Frame, form: &ShortForm, value: Value) -> Row {
    let func = frame.func();
    let mut values = vec![value];
    let mut visited = 0;
    while let Some(&user) = values.get(visited) {
        values.extend(folded_into(func, form, user));
        visited += 1;
    }
    let values = values.into_iter().map(|value| frame.keys.value(value)).collect();
    Row {
        code: Code::new(form.instruction(value), &frame.keys),
        values,
        is_phi: func[value].is_phi(),
        ..Row::default()
    }
}

fn folded_into<'a>(
    func: &'a Function,
    form: &'a ShortForm,
    user: Value,
) -> impl Iterator<Item = Value> + 'a {
    func[user]
        .operands
        .iter()
        .map(|operand| operand.value)
        .filter(|&operand| form.is_hidden(operand) && !func[operand].is_literal())
}

/// The step that changes are marked from.
pub struct Base<'a> {
    frame: &'a Frame,
    form: ShortForm<'a>,
    blocks: FxHashMap<u32, Block>,
    values: FxHashMap<u32, (Block, Value)>,
    /// The keys of the instructions in the later step, and whether each has a row there.
    surviving: FxHashMap<u32, bool>,
    later_blocks: FxHashSet<u32>,
    later_keys: Rc<Keys>,
    comparer: Comparer,
}

impl<'a> Base<'a> {
    pub fn new(frame: &'a Frame, later: &Frame, later_form: &ShortForm) -> Self {
        let func = frame.func();
        let keys = &frame.keys;
        Self {
            frame,
            form: frame.short_form(),
            blocks: func.layout.iter().map(|&block| (keys.block(block), block)).collect(),
            values: func
                .placed()
                .map(|(block, value)| (keys.value(value), (block, value)))
                .collect(),
            surviving: later
                .func()
                .placed()
                .map(|(_, value)| (later.keys.value(value), !later_form.is_hidden(value)))
                .collect(),
            later_blocks: later
                .func()
                .layout
                .iter()
                .map(|&block| later.keys.block(block))
                .collect(),
            later_keys: later.keys.clone(),
            comparer: Comparer::new(frame, later, Numbers::Lasting),
        }
    }

    pub fn has_block(&self, key: u32) -> bool {
        self.blocks.contains_key(&key)
    }

    /// Marks the rows of a block, and puts in those that it has lost.
    pub fn mark(&self, block_key: u32, rows: &mut Vec<Row>) {
        for row in rows.iter_mut() {
            row.change = self.change_of(block_key, row);
        }
        if let Some(&block) = self.blocks.get(&block_key) {
            self.insert_removed(block, rows);
        }
    }

    fn change_of(&self, block_key: u32, row: &Row) -> Change {
        let Some(&(home, value)) = self.values.get(&row.values[0]) else { return Change::Added };
        let home = self.frame.keys.block(home);
        let has_moved = home != block_key && self.later_blocks.contains(&home);
        let is_same = !has_moved
            && !self.form.is_hidden(value)
            && self.says_the_same(self.form.instruction(value), &row.code);
        if is_same { Change::Same } else { Change::Changed }
    }

    fn insert_removed(&self, block: Block, rows: &mut Vec<Row>) {
        let mut at = 0;
        let mut shown = 0;
        let mut unlisted = 0;
        for value in self.form.visible(block) {
            let mut row = instruction_row(self.frame, &self.form, value);
            // `x = iadd a, b` lives on as `%x.1 = iadd %a, %b`, which is a change and no loss.
            if let Some(heir) = row.values.iter().find(|key| self.surviving.get(key) == Some(&true))
            {
                at = rows[at..]
                    .iter()
                    .take(64)
                    .position(|row| row.values[0] == *heir)
                    .map_or(at, |found| at + found + 1);
            } else if row.is_phi || shown < REMOVED_SHOWN {
                shown += usize::from(!row.is_phi);
                at = if row.is_phi {
                    at
                } else {
                    at.max(rows.iter().take_while(|row| row.is_phi).count())
                };
                row.change = Change::Removed;
                rows.insert(at, row);
                at += 1;
            } else {
                unlisted += 1;
            }
        }
        if unlisted > 0 {
            rows.push(Row {
                code: Code::all(format!("{unlisted} more"), Token::Detail),
                change: Change::Removed,
                ..Row::default()
            });
        }
    }

    pub fn branch_changed(&self, block_key: u32, branch: &Text) -> bool {
        let Some(&block) = self.blocks.get(&block_key) else { return false };
        !self.says_the_same(self.form.branch(block), &Code::new(branch.clone(), &self.later_keys))
    }

    fn says_the_same(&self, earlier: Text, later: &Code) -> bool {
        let earlier = Code::new(earlier, &self.frame.keys);
        self.comparer.fingerprint(&earlier) == self.comparer.fingerprint(later)
    }
}

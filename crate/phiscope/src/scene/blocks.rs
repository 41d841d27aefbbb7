//! What is written in each block.

use phiscope_core::analysis::{Dominators, Loops};
use phiscope_core::ir::{Block, Function, Op, User, Value};
use phiscope_core::text::ShortForm;
use rustc_hash::FxHashMap;

use super::changes::{Base, instruction_row};
use super::overlays::Tags;
use super::{Change, Code, Node, Row, Token};
use crate::frame::Frame;
use crate::narrate::{Ghost, counted};
use crate::steps::Steps;

pub struct Blocks<'a> {
    pub frame: &'a Frame,
    pub form: &'a ShortForm<'a>,
    pub loops: &'a Loops,
    pub dominators: &'a Dominators,
    pub base: Option<Base<'a>>,
    pub tags: Tags,
    pub errors: FxHashMap<User, Vec<String>>,
    pub ghosts: FxHashMap<Option<Block>, Vec<&'a Ghost>>,
    pub shows_dominators: bool,
}

impl Blocks<'_> {
    /// `folded_blocks` is how many blocks the node stands for, if it is a folded loop.
    pub fn node(&self, block: Block, folded_blocks: usize) -> Node {
        let (func, keys) = (self.frame.func(), &self.frame.keys);
        let mut node = Node {
            key: keys.block(block),
            origin: func[block].origin.map(|origin| keys.block(origin)),
            label: func[block].label.to_string(),
            is_folded: folded_blocks > 0,
            ..Node::default()
        };
        if block == Function::END {
            return node;
        }
        node.is_unreachable = !self.dominators.is_reachable(block);
        node.is_new = self.base.as_ref().is_some_and(|base| !base.has_block(node.key));
        let mut remarks = Vec::new();
        if node.is_folded {
            remarks.push(format!("▸ loop of {}", counted(folded_blocks, "block")));
        } else {
            node.rows = self.rows(block);
            if func[block].jump.is_some() && matches!(&node.rows[..], [jump] if jump.tag.is_empty())
            {
                remarks.extend(node.rows.pop().map(|jump| jump.code.text));
            }
            remarks.extend(self.is_one_of_many_entries(block).then(|| "entry".into()));
        }
        remarks.extend(node.is_unreachable.then(|| "unreachable".into()));
        let parent = self.dominators.parent(block).filter(|_| self.shows_dominators);
        remarks.extend(parent.map(|parent| format!("idom {}", func[parent].label)));
        Node { remark: remarks.join(", "), ..node }
    }

    fn is_one_of_many_entries(&self, block: Block) -> bool {
        let entries = self.loops.innermost(block).map(|id| &self.loops.all[id].entries);
        entries.is_some_and(|entries| entries.len() > 1 && entries.contains(&block))
    }

    fn rows(&self, block: Block) -> Vec<Row> {
        let keys = &self.frame.keys;
        let mut rows: Vec<_> = self.form.visible(block).map(|value| self.row(value)).collect();
        if let Some(base) = &self.base {
            base.mark(keys.block(block), &mut rows);
        }
        let ghosts = self.ghosts.get(&Some(block)).into_iter().flatten().map(|ghost| Row {
            code: Code::new(ghost.text.clone(), keys),
            values: vec![keys.value(ghost.phi)],
            is_phi: true,
            ghost: Some(ghost.sentence),
            ..Row::default()
        });
        let phis = rows.iter().take_while(|row| row.is_phi).count();
        rows.splice(phis..phis, ghosts);
        rows.extend(self.last_row(block));
        if !self.errors.is_empty() {
            self.add_errors(block, &mut rows);
        }
        rows
    }

    fn row(&self, value: Value) -> Row {
        let (inst, tags) = (&self.frame.func()[value], &self.tags.values);
        // A store shows what was computed for it.
        let stored_tag = || {
            let stored = inst.operands.get(1)?.value;
            let is_inside = self.form.is_hidden(stored) && matches!(inst.op, Op::Store { .. });
            tags.get(&stored).filter(|tag| is_inside && tag.starts_with('='))
        };
        let tag = tags.get(&value).or_else(stored_tag).cloned().unwrap_or_default();
        Row { tag, ..instruction_row(self.frame, self.form, value) }
    }

    /// The jump or the branch that ends a block. A textbook's `goto A or B` has nothing to say.
    fn last_row(&self, block: Block) -> Option<Row> {
        let (data, keys) = (&self.frame.func()[block], &self.frame.keys);
        let tag = self.tags.ends.get(&block).cloned().unwrap_or_default();
        if let Some(jump) = data.jump {
            let code = Code::all(jump.keyword().into(), Token::Keyword);
            return Some(Row { code, tag, ..Row::default() });
        }
        if self.form.is_free_choice(data.seam) {
            return None;
        }
        let (condition, branch) = (data.seam.condition()?, self.form.branch(block));
        let has_changed = |base: &Base| base.branch_changed(keys.block(block), &branch);
        let has_changed = self.base.as_ref().is_some_and(has_changed);
        Some(Row {
            code: Code::new(branch, keys),
            values: Vec::from_iter(self.form.is_hidden(condition).then(|| keys.value(condition))),
            change: if has_changed { Change::Changed } else { Change::Same },
            tag,
            ..Row::default()
        })
    }

    /// Each goes below the row that it is about, or last if that has none.
    fn add_errors(&self, block: Block, rows: &mut Vec<Row>) {
        let values = self.frame.func()[block].insts.iter().map(|&value| User::Inst(value));
        for user in values.chain([User::Condition(block)]) {
            let Some(messages) = self.errors.get(&user) else { continue };
            let shows_user = |row: &Row| {
                matches!(user, User::Inst(value) if row.values.contains(&self.frame.keys.value(value)))
                    && row.change != Change::Removed
            };
            let below = rows.iter().position(shows_user).map_or(rows.len(), |at| at + 1);
            let error_row = |message: &String| Row {
                code: Code { text: message.clone(), marks: Vec::new() },
                is_error: true,
                ..Row::default()
            };
            rows.splice(below..below, messages.iter().map(error_row));
        }
    }
}

/// Ours and Mesa's, by the instruction or the end of a block that each is about.
pub fn errors(steps: &Steps, step: usize, frame: &Frame) -> FxHashMap<User, Vec<String>> {
    let (func, mut errors) = (frame.func(), FxHashMap::<_, Vec<_>>::default());
    for violation in steps.list[step].violations.iter().filter(|it| it.function == frame.index) {
        errors.entry(violation.at).or_default().push(violation.message.clone());
    }
    if steps.last_dump(step) != step || steps.mesa_errors.is_empty() {
        return errors;
    }
    let on_line: FxHashMap<u32, Value> =
        func.placed().map(|(_, value)| (func[value].line, value)).collect();
    for error in steps.mesa_errors.iter().filter(|error| error.line != 0) {
        if let Some(&value) = on_line.get(&error.line) {
            errors.entry(User::Inst(value)).or_default().push(format!("Mesa: {}", error.message));
        }
    }
    errors
}

//! What is written in each block.

use phiscope_core::analysis::{Dominators, Loops};
use phiscope_core::ir::{Block, Function, Loop, User, Value};
use phiscope_core::machine::Watched;
use phiscope_core::text::ShortForm;
use phiscope_protocol::scene::{Change, Code, Node, Row, RowScript, Token};
use phiscope_protocol::wording::counted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Base;
use super::code::{code_of, instruction_row, lines_of_last_row, shown_keys, shown_values};
use super::lane::lane_tag;
use super::scripted::Scripted;
use crate::explain::{Ghost, Tags};
use crate::frame::{BlockLines, Frame};
use crate::timeline::Steps;

pub struct Blocks<'a> {
    pub frame: &'a Frame,
    pub form: &'a ShortForm<'a>,
    pub loops: &'a Loops,
    pub dominators: &'a Dominators,
    pub lines: BlockLines<'a>,
    pub base: Option<Base<'a>>,
    pub tags: Tags,
    pub lane: Option<&'a Watched>,
    pub errors: FxHashMap<User, Vec<String>>,
    pub ghosts: FxHashMap<Block, Vec<&'a Ghost>>,
    pub scripted: Option<Scripted<'a>>,
    /// It is not drawn.
    pub added_entry: Option<Block>,
}

impl Blocks<'_> {
    /// `folded_blocks` is how many blocks the node stands for, if it is a folded loop.
    pub fn node(&self, block: Block, folded_blocks: usize) -> Node {
        let func = self.frame.func();
        let keys = &self.frame.keys;
        let mut node = Node {
            key: keys.block(block),
            origin: func[block].origin.map(|origin| keys.block(origin)),
            label: func[block].label.to_string(),
            is_folded: folded_blocks > 0,
            ..Node::default()
        };
        if let Some(scripted) = self.scripted.filter(|_| !node.is_folded) {
            scripted.write_on(&mut node, block);
        }
        if block == Function::END {
            return node;
        }
        node.lines = self.lines.of_block(block);
        node.is_unreachable = !self.dominators.is_reachable(block);
        node.is_new = self.base.as_ref().is_some_and(|base| !base.has_block(node.key));

        let mut remarks = Vec::new();
        if node.is_folded {
            remarks.push(format!("▸ loop of {}", counted(folded_blocks, "block")));
        } else {
            let rows = self.rows(block);
            add_lines_of_literals(&mut node, &rows);
            match &rows[..] {
                // A block that only jumps is drawn as a pill.
                [jump]
                    if func[block].jump.is_some()
                        && jump.tag.is_empty()
                        && jump.values.is_empty()
                        && node.is_pill()
                        && jump.script == RowScript::default() =>
                {
                    remarks.push(jump.code.text.clone());
                }
                _ => node.rows = rows,
            }
            if self.is_one_of_many_entries(block) {
                remarks.push("entry".into());
            }
        }
        let idom = self.dominators.idom(block);
        let follows_added_entry = idom.is_some() && idom == self.added_entry;
        if follows_added_entry {
            remarks.push("start".into());
        }
        if node.is_unreachable {
            remarks.push("unreachable".into());
        }
        if self.tags.shows_dominator_tree
            && !follows_added_entry
            && let Some(parent) = idom
        {
            remarks.push(format!("idom {}", func[parent].label));
        }
        node.remark = remarks.join(", ");
        node
    }

    fn is_one_of_many_entries(&self, block: Block) -> bool {
        let Some(id) = self.loops.innermost(block) else { return false };
        self.live_entries(id).any(|entry| entry == block) && self.live_entries(id).nth(1).is_some()
    }

    /// Without those that only dead code leads to, which do not make a loop irreducible.
    pub fn live_entries(&self, id: Loop) -> impl Iterator<Item = Block> {
        self.loops.all[id].entries.iter().copied().filter(move |&entry| {
            self.dominators.idom(entry).is_some_and(|idom| !self.loops.contains(id, idom))
        })
    }

    fn rows(&self, block: Block) -> Vec<Row> {
        let mut rows: Vec<_> = self.form.visible(block).map(|value| self.row(value)).collect();
        if let Some(base) = &self.base {
            base.mark(self.frame.keys.block(block), &mut rows);
        }
        if let Some(ghosts) = self.ghosts.get(&block) {
            let phis = rows.iter().take_while(|row| row.is_phi).count();
            rows.splice(phis..phis, ghosts.iter().map(|ghost| self.ghost_row(ghost)));
        }
        rows.extend(self.last_row(block));
        if !self.errors.is_empty() {
            self.add_errors(block, &mut rows);
        }
        rows
    }

    fn row(&self, value: Value) -> Row {
        let mut tags = Vec::from_iter(self.tags.values.get(&value).cloned());
        if let Some(lane) = self.lane {
            tags.extend(lane_tag(self.frame.func(), self.form, lane, value));
        }
        let script = self.script(None, Some(value));
        Row { tag: tags.join(", "), script, ..instruction_row(self.frame, self.form, value) }
    }

    /// Of the row that shows `value`, or that ends the block `end`.
    fn script(&self, end: Option<Block>, value: Option<Value>) -> RowScript {
        let Some(scripted) = self.scripted else { return RowScript::default() };
        let values = value.map(|value| shown_values(self.frame, self.form, value));
        scripted.row(end, &values.unwrap_or_default(), &self.frame.keys)
    }

    fn ghost_row(&self, ghost: &Ghost) -> Row {
        let script = self.scripted.map(|all| all.row(None, &[ghost.phi], &self.frame.keys));
        Row {
            script: script.unwrap_or_default(),
            code: code_of(ghost.text.clone(), &self.frame.keys),
            values: vec![self.frame.keys.value(ghost.phi)],
            is_phi: true,
            lines: ghost.lines.clone(),
            ghost: Some(ghost.sentence),
            ..Row::default()
        }
    }

    /// The jump or the branch that ends a block. A textbook's `goto A or B` has nothing to say.
    fn last_row(&self, block: Block) -> Option<Row> {
        let data = &self.frame.func()[block];
        let keys = &self.frame.keys;
        let tag = self.tags.ends.get(&block).cloned().unwrap_or_default();
        if self.form.returns_value(block) {
            return None;
        }
        let lines = lines_of_last_row(self.frame, self.form, block);
        if let Some(jump) = data.jump {
            let code = Code::all(jump.name().into(), Token::Keyword);
            return Some(Row {
                code,
                tag,
                lines,
                script: self.script(Some(block), None),
                ..Row::default()
            });
        }
        if self.form.is_free_choice(data.seam) {
            return None;
        }
        let condition = data.seam.condition()?;
        let mut row =
            Row { code: code_of(self.form.branch(block), keys), tag, lines, ..Row::default() };
        let is_written_here = self.form.is_hidden(condition);
        row.script = self.script(Some(block), is_written_here.then_some(condition));
        if is_written_here {
            row.values = shown_keys(self.frame, self.form, condition);
            row.tag = self.tag_of_branch(row.tag, condition);
        }
        if let Some(base) = &self.base {
            row.change = base.change_of_branch(self.frame, block, &row.code);
        }
        Some(row)
    }

    /// A test that is written in its branch has no other row for what an overlay says of it.
    fn tag_of_branch(&self, own: String, condition: Value) -> String {
        match self.tags.values.get(&condition).filter(|_| self.form.is_textbook()) {
            Some(tag) if own.is_empty() => tag.clone(),
            Some(tag) => format!("{own}, {tag}"),
            None => own,
        }
    }

    /// Each goes below the row that it is about, or last if that has none.
    fn add_errors(&self, block: Block, rows: &mut Vec<Row>) {
        for &value in &self.frame.func()[block].insts {
            let Some(messages) = self.errors.get(&User::Inst(value)) else { continue };
            let key = self.frame.keys.value(value);
            let shows_it = |row: &Row| row.values.contains(&key) && row.change != Change::Removed;
            let below = rows.iter().position(shows_it).map_or(rows.len(), |at| at + 1);
            rows.splice(below..below, messages.iter().cloned().map(error_row));
        }
        if let Some(messages) = self.errors.get(&User::Condition(block)) {
            rows.extend(messages.iter().cloned().map(error_row));
        }
    }
}

/// A literal is written in the rows that read it, wherever it is defined.
fn add_lines_of_literals(node: &mut Node, rows: &[Row]) {
    let mut known: FxHashSet<_> = node.lines.iter().copied().collect();
    for row in rows.iter().filter(|row| row.change != Change::Removed && row.ghost.is_none()) {
        node.lines.extend(row.lines.iter().filter(|&&line| known.insert(line)));
    }
}

fn error_row(message: String) -> Row {
    Row { code: Code::plain(message), is_error: true, ..Row::default() }
}

pub fn ghosts_by_block(ghosts: &[Ghost]) -> FxHashMap<Block, Vec<&Ghost>> {
    let mut by_block: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for ghost in ghosts {
        if let Some(block) = ghost.block {
            by_block.entry(block).or_default().push(ghost);
        }
    }
    by_block
}

/// Ours and Mesa's, by the instruction or the end of a block that each is about.
pub fn errors(steps: &Steps, step: usize, frame: &Frame) -> FxHashMap<User, Vec<String>> {
    let mut errors: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for violation in &steps.list[step].violations {
        if violation.function == frame.index {
            errors.entry(violation.at).or_default().push(violation.message.clone());
        }
    }
    let mesa_errors = &steps.reading.mesa_errors;
    if !steps.list[step].is_dump() || mesa_errors.is_empty() {
        return errors;
    }
    let func = frame.func();
    let mut on_line = FxHashMap::default();
    for (_, value) in func.placed() {
        if let Some(line) = func[value].span.line() {
            on_line.insert(line, value);
        }
    }
    for error in mesa_errors {
        if let Some(&value) = on_line.get(&error.line) {
            errors.entry(User::Inst(value)).or_default().push(format!("Mesa: {}", error.message));
        }
    }
    errors
}

//! The names that sentences use for blocks and values. Naming a thing also lights it.

use phiscope_core::analysis::Edge;
use phiscope_core::ir::{Block, Function, Local, Module, Op, Operand, Table, User, Value};
use phiscope_core::text::ShortForm;
use phiscope_protocol::Sentence;
use phiscope_protocol::scene::{Light, Lights};
use phiscope_protocol::wording::counted;
use rustc_hash::FxHashMap;

use super::quotes::Quotes;
use super::script::Script;
use super::wording::listed;
use crate::frame::{Frame, Keys};

/// Blocks of one list that are lit. Every sentence of a step is kept, so each must stay small.
const BLOCKS_LIT: usize = 256;

pub struct Narrator<'a> {
    /// Before the step.
    pub old: &'a Function,
    pub old_module: &'a Module,
    pub old_def_blocks: Table<Value, Option<Block>>,
    pub old_form: ShortForm<'a>,
    /// After the step. It knows all that `old` does, as ids are never reused.
    pub func: &'a Function,
    pub def_blocks: Table<Value, Option<Block>>,
    pub form: ShortForm<'a>,
    /// Of the numbered variables that are shown under another name.
    shown_names: FxHashMap<String, String>,
    /// The blocks that the pass thinks of on edges, and that neither function has.
    imagined: FxHashMap<Block, Edge>,
    keys: &'a Keys,
    /// What is written here shows on the graph from this sentence on.
    pub script: Script,
    lights: Lights,
    unlit_blocks: usize,
    quotes: Quotes,
}

impl<'a> Narrator<'a> {
    pub fn new(before: &'a Frame, after: &'a Module) -> Self {
        // The step may have removed functions, and even this one.
        let kept = after.function_named(&before.func().name);
        let func = kept.map_or(before.func(), |index| &after.functions[index]);
        let old_form = before.short_form();
        let mut shown_names = FxHashMap::default();
        for &local in &before.func().declared {
            let name = &before.func().locals[local].name;
            if name.contains('#') && name != old_form.variable_name(local) {
                shown_names.insert(name.clone(), old_form.variable_name(local).to_owned());
            }
        }
        Self {
            old: before.func(),
            old_module: &before.module,
            old_def_blocks: before.func().def_blocks(),
            old_form,
            shown_names,
            func,
            def_blocks: func.def_blocks(),
            form: ShortForm::new(after, func),
            imagined: FxHashMap::default(),
            keys: &before.keys,
            script: Script::default(),
            lights: Lights::default(),
            unlit_blocks: 0,
            quotes: Quotes::default(),
        }
    }

    /// With all that was lit since the last one.
    pub fn finish_sentence(&mut self, text: String) -> Sentence {
        self.script.sentence += 1;
        let lines = std::mem::take(&mut self.quotes).lines_of_subject(&text);
        let mut text = self.respelled(&text);
        let unlit = std::mem::take(&mut self.unlit_blocks);
        if unlit > 0 {
            text += &format!(" The graph leaves {} of these unlit.", counted(unlit, "block"));
        }
        Sentence { text, lights: std::mem::take(&mut self.lights), lines }
    }

    /// Events name a variable as the IR does, `x#1`, where a figure shows `x_1`.
    pub fn respelled(&self, text: &str) -> String {
        if self.shown_names.is_empty() {
            return text.into();
        }
        let is_gap = |c: char| !c.is_alphanumeric() && c != '_' && c != '#';
        let mut respelled = String::new();
        for piece in text.split_inclusive(is_gap) {
            let word = piece.trim_end_matches(is_gap);
            respelled += self.shown_names.get(word).map_or(word, String::as_str);
            respelled += &piece[word.len()..];
        }
        respelled
    }

    /// From now on the block is named after its edge, and to light it is to light that.
    pub fn imagine_block(&mut self, block: Block, on: Edge) {
        self.imagined.insert(block, on);
    }

    pub fn label(&self, block: Block) -> String {
        match self.imagined.get(&block) {
            Some(edge) => format!("{}→{}", self.func[edge.from].label, self.func[edge.to].label),
            None => self.func[block].label.to_string(),
        }
    }

    fn light_block(&mut self, block: Block, light: Light) {
        match self.imagined.get(&block) {
            Some(&Edge { from, to }) => self.light_edge(from, to),
            None => self.lights.blocks.push((self.keys.block(block), light)),
        }
    }

    pub fn labels(&self, blocks: &[Block]) -> String {
        listed(blocks.iter().map(|&block| self.label(block)))
    }

    pub fn block(&mut self, block: Block, light: Light) -> String {
        self.light_block(block, light);
        self.label(block)
    }

    /// `b1 (line 12)`, for a loop that the sentence is about.
    pub fn header(&mut self, header: Block, light: Light) -> String {
        let label = self.block(header, light);
        let Some(line) = self.func[header].span.line() else { return label };
        self.quotes.set_subject(line);
        format!("{label} (line {line})")
    }

    /// A block that is gone to, which may be the function's end.
    pub fn target(&mut self, block: Block) -> String {
        if block == Function::END { "the end".into() } else { self.block(block, Light::Related) }
    }

    pub fn blocks(&mut self, blocks: &[Block], light: Light) -> String {
        for &block in blocks.iter().take(BLOCKS_LIT) {
            self.light_block(block, light);
        }
        self.unlit_blocks += blocks.len().saturating_sub(BLOCKS_LIT);
        self.labels(blocks)
    }

    pub fn light_edge(&mut self, from: Block, to: Block) {
        let from = self.imagined.get(&from).map_or(from, |edge| edge.from);
        let to = self.imagined.get(&to).map_or(to, |edge| edge.to);
        self.lights.edges.push((self.keys.block(from), self.keys.block(to)));
    }

    pub fn light(&mut self, value: Value) {
        self.lights.values.push(self.keys.value(value));
    }

    /// By its name, unless no text shows that.
    pub fn value(&mut self, value: Value) -> String {
        self.light(value);
        let inst = &self.func[value];
        if inst.is_unnamed_literal() {
            self.form.expression(value)
        } else if self.was_hidden(value) && !self.has_line(value) {
            format!("`{}`", self.old_form.expression(value))
        } else if self.form.is_textbook() && self.form.is_hidden(value) {
            self.result(value)
        } else if self.is_temporary(value) && matches!(inst.op, Op::Load { .. }) {
            format!("what is loaded from {}", self.instruction(inst.operands[0].value))
        } else {
            self.name(value)
        }
    }

    /// As it is shown after the step, or else as it was before.
    pub fn name(&self, value: Value) -> String {
        let is_gone = self.is_old(value) && self.def_blocks[value].is_none();
        let has_its_label = is_gone && self.old[value].label == self.func[value].label;
        if has_its_label { self.old_form.name(value) } else { self.form.name(value) }
    }

    /// `=` or `←`
    pub fn assignment_mark(&self) -> char {
        if self.form.is_textbook() { '←' } else { '=' }
    }

    /// Whether the notation shows nothing of it that a pass could move or remove.
    pub fn is_plumbing(&self, value: Value) -> bool {
        let inst = &self.func[value];
        let is_mere_name = inst.as_deref().is_some() || inst.is_literal();
        self.form.is_textbook() && is_mere_name && self.was_hidden(value)
    }

    pub fn variable(&self, local: Local) -> String {
        self.form.variable_name(local).into()
    }

    pub fn operand(&mut self, operand: Operand) -> String {
        let name = self.value(operand.value);
        let width = self.func[operand.value].size.width;
        if operand.swizzle.is_identity(width) {
            return name;
        }
        format!("{name}.{}", operand.swizzle.letters(width))
    }

    /// As it read before the step, if it was there.
    pub fn instruction(&mut self, value: Value) -> String {
        self.light(value);
        let form = if self.is_old(value) { &self.old_form } else { &self.form };
        let quote = format!("`{}`", form.line_or_expression(value));
        let func = if self.is_old(value) { self.old } else { self.func };
        self.quotes.add(&quote, func.lines(value).own);
        quote
    }

    /// What an instruction has been turned into.
    pub fn result(&self, value: Value) -> String {
        format!("`{}`", self.form.expression(value))
    }

    pub fn user(&mut self, user: User) -> String {
        match user {
            User::Inst(value) if self.is_temporary(value) && !self.func[value].has_result() => {
                "the copy for a phi".into()
            }
            User::Inst(value) => self.instruction(value),
            User::Condition(block) => self.branch(block, Light::Related),
        }
    }

    pub fn branch(&mut self, block: Block, light: Light) -> String {
        let is_switch =
            self.old.blocks.get(block).is_some() && self.old.jump_table(block).is_some();
        let noun = if is_switch {
            "switch"
        } else if self.func.is_structured() {
            "`if`"
        } else {
            "branch"
        };
        let quote = format!("{noun} at the end of {}", self.block(block, light));
        let func = if self.old.blocks.get(block).is_some() { self.old } else { self.func };
        if func.blocks.get(block).is_some_and(|data| data.seam.condition().is_some()) {
            self.quotes.add(&quote, func.lines_of_end(block).own);
        }
        format!("the {quote}")
    }

    pub fn is_old(&self, value: Value) -> bool {
        self.old.insts.get(value).is_some()
    }

    fn was_hidden(&self, value: Value) -> bool {
        self.is_old(value) && self.old_form.is_hidden(value)
    }

    fn has_line(&self, value: Value) -> bool {
        self.def_blocks[value].is_some() && !self.form.is_hidden(value)
    }

    /// The step made it and removed it again, so there is no text to quote.
    fn is_temporary(&self, value: Value) -> bool {
        !self.is_old(value) && self.def_blocks[value].is_none()
    }
}

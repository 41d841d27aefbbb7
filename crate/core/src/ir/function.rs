//! A function body: blocks in text order, and the seams between them.

use std::fmt;
use std::ops::{Index, IndexMut, RangeFrom};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Block, BlockLabel, DerefStep, Inst, Labels, Local, Op, Operand, Operands, Scalar, Size, Stem,
    Table, Type, Value, Var, Variable,
};

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// What follows the name in `decl_function`, such as `(2 params)`.
    pub signature: String,
    pub preamble: Option<String>,
    pub locals: Table<Local, Variable>,
    /// The locals that are still declared, in order.
    pub declared: Vec<Local>,
    /// Every instruction that ever was. Those in use are listed by their blocks.
    pub insts: Table<Value, Inst>,
    pub blocks: Table<Block, BlockData>,
    /// The blocks in use, in text order, without the end block. The first is the entry.
    pub layout: Vec<Block>,
    pub labels: Labels,
    next_block_number: u32,
}

#[derive(Clone, Debug)]
pub struct BlockData {
    pub label: BlockLabel,
    /// Phis come first.
    pub insts: Vec<Value>,
    /// Where there is a jump, control takes it and never reaches the seam.
    pub jump: Option<Jump>,
    pub seam: Seam,
    /// The hint of the `if` or `loop` that the seam opens, such as `flatten`.
    pub hint: Option<&'static str>,
    /// The source lines of the block's start, and of its seam.
    pub line: u32,
    pub seam_line: u32,
    /// The block that this is a copy of, or was made for.
    pub origin: Option<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
    Return,
    Halt,
}

/// What follows a block in the text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seam {
    /// `if condition {`
    If(Value),
    /// `} else {`
    Else,
    EndIf,
    /// `loop {`
    Loop,
    /// `} continue {`
    ContinueConstruct,
    EndLoop,
    /// The brace that closes a structured body.
    End,
    Goto(Block),
    /// `goto then if condition else otherwise`
    Branch {
        condition: Value,
        then: Block,
        otherwise: Block,
    },
    /// Nothing: the next block goes on from this one. Lasts only until [`Function::mend`].
    Join,
}

impl Function {
    /// Where `return` and `halt` go. It has no instructions.
    pub const END: Block = Block(0);

    /// A function with no blocks yet.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            signature: "(0 params)".into(),
            preamble: None,
            locals: Table::default(),
            declared: Vec::new(),
            insts: Table::default(),
            blocks: [BlockData::new(BlockLabel::Name("end".into()))].into_iter().collect(),
            layout: Vec::new(),
            labels: Labels::default(),
            next_block_number: 0,
        }
    }

    pub fn entry(&self) -> Block {
        self.layout[0]
    }

    /// `None` if no `decl_function` gave it.
    pub fn parameter_count(&self) -> Option<usize> {
        self.signature.strip_prefix('(')?.split(' ').next()?.parse().ok()
    }

    pub fn is_entry_point(&self) -> bool {
        self.signature.contains("(entrypoint)")
    }

    pub fn is_structured(&self) -> bool {
        self.layout.last().is_some_and(|&last| self[last].seam == Seam::End)
    }

    pub fn has_continue_constructs(&self) -> bool {
        self.layout.iter().any(|&block| self[block].seam == Seam::ContinueConstruct)
    }

    /// Every instruction in use, in text order.
    pub fn placed(&self) -> impl DoubleEndedIterator<Item = (Block, Value)> + '_ {
        let of_block = |&block: &Block| self[block].insts.iter().map(move |&value| (block, value));
        self.layout.iter().flat_map(of_block)
    }

    pub fn instruction_count(&self) -> usize {
        self.layout.iter().map(|&block| self[block].insts.len()).sum()
    }

    /// The block of each instruction that is in use.
    pub fn def_blocks(&self) -> Table<Value, Option<Block>> {
        let mut def_blocks = self.insts.side_table(None);
        for &block in &self.layout {
            self[block].insts.iter().for_each(|&value| def_blocks[value] = Some(block));
        }
        def_blocks
    }

    pub fn phis(&self, block: Block) -> &[Value] {
        let insts = &self[block].insts;
        &insts[..insts.iter().take_while(|&&value| self[value].is_phi()).count()]
    }

    /// After some of a block's phis have been turned into other instructions.
    pub fn bring_phis_to_front(&mut self, block: Block) {
        self.blocks[block].insts.sort_by_key(|&value| !self.insts[value].is_phi());
    }

    /// How many components an operand reads, and of how many bits.
    pub fn operand_size(&self, operand: Operand) -> Size {
        let size = self[operand.value].size;
        Size { width: operand.swizzle.len(size.width), ..size }
    }

    /// The bit sizes of an instruction's first operands, as the evaluator takes them.
    pub fn operand_bits(&self, inst: &Inst) -> [u8; 4] {
        std::array::from_fn(|at| {
            inst.operands.get(at).map_or(32, |o| self[o.value].size.bits.max(1))
        })
    }

    /// Follows one component back through `mov` and `vecN`.
    pub fn chase(&self, mut scalar: (Value, u8)) -> (Value, u8) {
        // Bounded, since copies in unreachable code may form a cycle.
        for _ in 0..64 {
            let Some(source) = self[scalar.0].copied_component(scalar.1) else { break };
            scalar = source;
        }
        scalar
    }

    pub fn constant(&self, scalar: (Value, u8)) -> Option<u64> {
        let (value, component) = self.chase(scalar);
        self[value].as_const()?.get(usize::from(component)).copied()
    }

    pub fn value_name(&self, value: Value) -> impl fmt::Display {
        self.labels.display(self[value].label)
    }

    /// Makes an instruction that is in no block yet.
    pub fn make(&mut self, mut inst: Inst) -> Value {
        if inst.has_result() {
            inst.label = self.labels.fresh(inst.label.stem);
        }
        self.insts.push(inst)
    }

    pub fn make_phi(&mut self, size: Size, stem: Stem, sources: &[Operand]) -> Value {
        let (operands, label) = (Operands::from_slice(sources), self.labels.fresh(stem));
        self.insts.push(Inst { operands, label, ..Inst::new(Op::Phi, size, []) })
    }

    pub fn make_copy(&mut self, original: Value) -> Value {
        self.make(Inst { origin: Some(original), ..self[original].clone() })
    }

    pub fn append(&mut self, block: Block, inst: Inst) -> Value {
        let value = self.make(inst);
        self[block].insts.push(value);
        value
    }

    /// The function's one undefined value of this size.
    pub fn undef(&mut self, size: Size) -> Value {
        let entry = self.entry();
        let mut leading = self[entry].insts.iter().take_while(|&&value| self[value].is_undef());
        if let Some(&known) = leading.find(|&&value| self[value].size == size) {
            return known;
        }
        let undef = self.make(Inst::new(Op::Undef, size, []));
        self[entry].insts.insert(0, undef);
        undef
    }

    /// Makes a block that is not in the layout yet.
    pub fn make_block(&mut self, seam: Seam, origin: Option<Block>) -> Block {
        self.next_block_number += 1;
        let label = BlockLabel::Number(self.next_block_number - 1);
        self.blocks.push(BlockData { seam, origin, ..BlockData::new(label) })
    }

    /// Gives a block its label, which no block made later will get.
    pub fn label_block(&mut self, block: Block, label: BlockLabel) {
        if let BlockLabel::Number(number) = label {
            self.next_block_number = self.next_block_number.max(number + 1);
        }
        self[block].label = label;
    }

    pub fn declare(&mut self, variable: Variable) -> Local {
        let local = self.locals.push(variable);
        self.declared.push(local);
        local
    }

    /// Declares a local for a pass's own use. Its name may clash until [`Self::settle_names`].
    pub fn declare_temporary(&mut self, name: &str, size: Size) -> Local {
        self.declare(Variable::new(name, Type::vector(Scalar::Int, size), Variable::LOCAL))
    }

    /// Numbers the locals from `first` on whose names are taken, as Mesa does: `x`, `x#1`, `x#2`.
    pub fn settle_names(&mut self, first: Local, globals: &[Variable]) {
        let (new, old): (Vec<_>, Vec<_>) = self.declared.iter().partition(|&&local| local >= first);
        if new.is_empty() {
            return;
        }
        let others = old.into_iter().map(|local: Local| &self.locals[local]).chain(globals);
        let taken: FxHashSet<_> = others.map(|variable| variable.name.clone()).collect();
        let mut numbers = FxHashMap::<String, RangeFrom<u32>>::default();
        for local in new {
            let wish = std::mem::take(&mut self.locals[local].name);
            let mut names = numbers.entry(wish.clone()).or_insert(0..).map(|number| match number {
                0 => wish.clone(),
                _ => format!("{wish}#{number}"),
            });
            self.locals[local].name = names.find(|name| !taken.contains(name)).unwrap_or_default();
        }
    }

    pub fn make_deref(&mut self, local: Local) -> Value {
        let (step, ty) = (DerefStep::Var(Var::Local(local)), self.locals[local].ty.clone());
        self.make(Inst::deref(step, Variable::LOCAL, ty, &[]))
    }

    pub fn append_load(&mut self, block: Block, local: Local, size: Size) -> Value {
        let address = self.make_deref(local);
        self[block].insts.push(address);
        self.append(block, Inst::load(address, size))
    }

    pub fn append_store(&mut self, block: Block, local: Local, value: Value) {
        let address = self.make_deref(local);
        self[block].insts.push(address);
        self.append(block, Inst::store(address, value, self[value].size.full_mask()));
    }

    /// Sets a boolean local at the end of a block.
    pub fn append_flag(&mut self, block: Block, flag: Local, set: bool) {
        let value = self.append(block, Inst::constant(Size::BOOL, [set.into()]));
        self.append_store(block, flag, value);
    }
}

impl BlockData {
    pub fn new(label: BlockLabel) -> Self {
        let (insts, seam) = (Vec::new(), Seam::End);
        Self { label, insts, jump: None, seam, hint: None, line: 0, seam_line: 0, origin: None }
    }

    /// Takes over all that belongs to the end of `other`.
    pub fn end_like(&mut self, other: &Self) {
        (self.jump, self.seam) = (other.jump, other.seam);
        (self.hint, self.seam_line) = (other.hint, other.seam_line);
    }
}

impl Jump {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Break => "break",
            Self::Continue => "continue",
            Self::Return => "return",
            Self::Halt => "halt",
        }
    }
}

impl Seam {
    pub fn condition(mut self) -> Option<Value> {
        self.condition_mut().copied()
    }

    pub fn map_condition(&mut self, map: impl FnOnce(Value) -> Value) {
        if let Some(condition) = self.condition_mut() {
            *condition = map(*condition);
        }
    }

    fn condition_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::If(condition) | Self::Branch { condition, .. } => Some(condition),
            _ => None,
        }
    }

    /// Whether the block before this seam is the last of its list.
    pub fn closes_list(self) -> bool {
        matches!(
            self,
            Self::Else | Self::EndIf | Self::ContinueConstruct | Self::EndLoop | Self::End
        )
    }

    /// By how much the nesting changes across this seam.
    pub fn depth_change(self) -> isize {
        match self {
            Self::If(_) | Self::Loop => 1,
            Self::EndIf | Self::EndLoop => -1,
            _ => 0,
        }
    }

    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let targets = match self {
            Self::Goto(target) => [Some(target), None],
            Self::Branch { then, otherwise, .. } => [Some(then), Some(otherwise)],
            _ => [None, None],
        };
        targets.into_iter().flatten()
    }
}

macro_rules! index_by {
    ($key:ty, $output:ty, $table:ident) => {
        impl Index<$key> for Function {
            type Output = $output;

            fn index(&self, key: $key) -> &$output {
                &self.$table[key]
            }
        }

        impl IndexMut<$key> for Function {
            fn index_mut(&mut self, key: $key) -> &mut $output {
                &mut self.$table[key]
            }
        }
    };
}

index_by!(Value, Inst, insts);
index_by!(Block, BlockData, blocks);

//! A function: its variables, and its blocks in text order.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::block::{BlockData, Seam};
use super::facts::Facts;
use super::ids::{Block, Local, Table, Value};
use super::inst::{DerefStep, Inst, Op, Operand, Operands};
use super::label::{BlockLabel, Labels, Stem};
use super::lineage::{Lineage, Lines};
use super::mode::Mode;
use super::names::TakenNames;
use super::signature::Signature;
use super::span::Span;
use super::statements::StatementNotes;
use super::switch::{JumpTable, JumpTableId};
use super::types::Type;
use super::variable::{Var, Variable};
use crate::scalar::{Scalar, Size};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub signature: Signature,
    pub preamble: Option<String>,
    pub locals: Table<Local, Variable>,
    /// The locals that are still declared, in order.
    pub declared: Vec<Local>,
    /// Every instruction that ever was. Those in use are listed by their blocks.
    pub insts: Table<Value, Inst>,
    pub blocks: Table<Block, BlockData>,
    /// The blocks in use, in text order, without the end block. The first is the entry.
    pub layout: Vec<Block>,
    pub jump_tables: Table<JumpTableId, JumpTable>,
    pub labels: Labels,
    pub statements: StatementNotes,
    pub facts: Facts,
    #[serde(skip)]
    pub lineage: Lineage,
    next_block_number: u32,
}

impl Function {
    /// Where `return` and `halt` go. It has no instructions.
    pub const END: Block = Block(0);

    /// A function with no blocks yet.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            signature: Signature::default(),
            preamble: None,
            locals: Table::default(),
            declared: Vec::new(),
            insts: Table::default(),
            blocks: [BlockData::new(BlockLabel::Name("end".into()))].into_iter().collect(),
            layout: Vec::new(),
            jump_tables: Table::default(),
            labels: Labels::default(),
            statements: StatementNotes::default(),
            facts: Facts::default(),
            lineage: Lineage::default(),
            next_block_number: 0,
        }
    }

    pub fn entry(&self) -> Block {
        self.layout[0]
    }

    pub fn is_structured(&self) -> bool {
        self.layout.last().is_some_and(|&last| self[last].seam == Seam::End)
    }

    pub fn has_continue_constructs(&self) -> bool {
        self.layout.iter().any(|&block| self[block].seam == Seam::ContinueConstruct)
    }

    /// Every instruction in use, in text order.
    pub fn placed(&self) -> impl DoubleEndedIterator<Item = (Block, Value)> + '_ {
        let blocks = self.layout.iter();
        blocks.flat_map(|&block| self[block].insts.iter().map(move |&value| (block, value)))
    }

    pub fn instruction_count(&self) -> usize {
        self.layout.iter().map(|&block| self[block].insts.len()).sum()
    }

    /// How deep its `if`s and loops nest.
    pub fn nesting_depth(&self) -> usize {
        let mut depth: usize = 0;
        let mut deepest = 0;
        for &block in &self.layout {
            depth = depth.saturating_add_signed(self[block].seam.depth_change());
            deepest = deepest.max(depth);
        }
        deepest
    }

    /// The block of each instruction that is in use.
    pub fn def_blocks(&self) -> Table<Value, Option<Block>> {
        let mut def_blocks = self.insts.side_table(None);
        for &block in &self.layout {
            for &value in &self[block].insts {
                def_blocks[value] = Some(block);
            }
        }
        def_blocks
    }

    pub fn phis(&self, block: Block) -> &[Value] {
        let insts = &self[block].insts;
        let count = insts.iter().take_while(|&&value| self[value].is_phi()).count();
        &insts[..count]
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

    pub fn value_name(&self, value: Value) -> impl fmt::Display {
        self.labels.display(self[value].label)
    }

    /// Makes an instruction that is in no block yet.
    pub fn make_inst(&mut self, mut inst: Inst) -> Value {
        if inst.has_result() {
            inst.label = self.labels.fresh(inst.label.stem);
        }
        self.insts.push(inst)
    }

    /// Makes a phi that is in no block yet.
    #[inline]
    pub fn make_phi(&mut self, size: Size, stem: Stem, sources: &[Operand]) -> Value {
        let operands = Operands::from_slice(sources);
        let label = self.labels.fresh(stem);
        self.insts.push(Inst { op: Op::Phi, operands, size, label, span: Span::None, origin: None })
    }

    /// Makes a duplicate of an instruction, with a new name, that is in no block yet.
    pub fn make_copy(&mut self, original: Value) -> Value {
        self.make_inst(Inst { origin: Some(original), ..self[original].clone() })
    }

    pub fn append(&mut self, block: Block, inst: Inst) -> Value {
        let value = self.make_inst(inst);
        self[block].insts.push(value);
        value
    }

    /// The function's one undefined value of this size.
    pub fn undef(&mut self, size: Size) -> Value {
        let entry = self.entry();
        // They all stand at the top of the entry block, where they dominate every use.
        for &value in &self[entry].insts {
            if !self[value].is_undef() {
                break;
            }
            if self[value].size == size {
                return value;
            }
        }
        let undef = self.make_inst(Inst::new(Op::Undef, size, []));
        self[entry].insts.insert(0, undef);
        undef
    }

    /// Makes a block that is not in the layout yet.
    pub fn make_block(&mut self, seam: Seam, origin: Option<Block>) -> Block {
        let label = BlockLabel::Number(self.next_block_number);
        self.next_block_number += 1;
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
        self.declare(Variable::new(name, Type::vector(Scalar::Int, size), Mode::FunctionTemp))
    }

    /// Numbers the locals from `first` on whose names are taken, as Mesa does: `x`, `x#1`, `x#2`.
    pub fn settle_names(&mut self, first: Local, globals: &[Variable]) {
        let new: Vec<_> = self.declared.iter().copied().filter(|&local| local >= first).collect();
        if new.is_empty() {
            return;
        }
        let mut taken = TakenNames::default();
        for global in globals {
            taken.reserve(&global.name);
        }
        for &local in self.declared.iter().filter(|&&local| local < first) {
            taken.reserve(&self.locals[local].name);
        }
        for local in new {
            self.locals[local].name = taken.take(&self.locals[local].name);
        }
    }

    /// The instruction that gives a local's address.
    pub fn deref_of(&self, local: Local) -> Inst {
        let step = DerefStep::Var(Var::Local(local));
        Inst::deref(step, Mode::FunctionTemp, self.locals[local].ty.clone(), &[])
    }

    pub fn make_deref(&mut self, local: Local) -> Value {
        self.make_inst(self.deref_of(local))
    }

    pub fn append_load(&mut self, block: Block, local: Local, size: Size) -> Value {
        let address = self.make_deref(local);
        self[block].insts.push(address);
        self.append(block, Inst::load(address, size))
    }

    pub fn append_store(&mut self, block: Block, local: Local, value: Value) -> Value {
        let address = self.make_deref(local);
        self[block].insts.push(address);
        self.append(block, Inst::store(address, value, self[value].size.full_mask()))
    }

    /// Sets a boolean local at the end of a block, and so on the line of that end.
    pub fn append_flag(&mut self, block: Block, flag: Local, set: bool) {
        let value = self.append(block, Inst::constant(Size::BOOL, [set.into()]));
        let store = self.append_store(block, flag, value);
        if self.lineage.is_kept {
            self.set_lines(store, Lines::of(self[block].seam_span.line()));
        }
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
index_by!(JumpTableId, JumpTable, jump_tables);

//! Functions, blocks, branches, phis and calls.

use std::collections::BTreeMap;

use phiscope_core::ir::{
    self, Block, BlockLabel, Declaration, Function, Inst, Operand, Seam, Size, Value,
};
use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::binary::{Instruction, number};
use super::translator::{Leaves, Meaning, Translator};
use crate::{Id, Read};
use phiscope_core::front::Names;

/// What is kept while one function is translated.
#[derive(Default)]
pub struct Body {
    is_entry: bool,
    pub variable_names: Names,
    block_names: Names,
    parameters: usize,
    /// Where the caller wants a result that has several leaves.
    result_pointer: Option<Value>,
    blocks: FxHashMap<Id, Block>,
    defined: FxHashSet<Id>,
    label: Id,
    /// The block that each edge leaves from. A switch is a chain of blocks under one label.
    edges: FxHashMap<(Id, Id), Block>,
    phis: Vec<Phi>,
}

struct Phi {
    label: Id,
    leaves: Leaves,
    /// Each value, and the label that it comes from.
    sources: Vec<[Id; 2]>,
}

impl Translator<'_> {
    fn body(&mut self) -> Read<&mut Body> {
        Ok(self.body.as_mut().ok_or("it stands outside any function")?)
    }

    pub fn function_part(&mut self, instruction: &Instruction) -> Read {
        match instruction.op() {
            Op::Function => self.start_function(instruction),
            Op::FunctionParameter => self.parameter(instruction),
            Op::Label => self.start_block(instruction.result),
            _ => self.end_function(),
        }
    }

    fn start_function(&mut self, instruction: &Instruction) -> Read {
        if self.body.is_some() {
            return Err("the function before it has no end".into());
        }
        let is_entry = self.annotations.entry_point.is_some_and(|(id, _)| id == instruction.result);
        self.func = Function::new(&self.annotations.function_names[&instruction.result]);
        self.body = Some(Body { is_entry, ..Body::default() });
        let entry = self.func.make_block(Seam::Goto(Function::END), None);
        self.func.layout.push(entry);
        self.block = Some(entry);
        if self.result_sizes(instruction)?.len() > 1 {
            self.body()?.result_pointer = Some(self.next_parameter(Size::WORD)?);
        }
        let initializers =
            if is_entry { std::mem::take(&mut self.initializers) } else { Vec::new() };
        initializers.into_iter().try_for_each(|(variable, value)| self.store_ids(variable, value))
    }

    fn parameter(&mut self, instruction: &Instruction) -> Read {
        let (index, is_entry) = (self.body()?.parameters, self.body()?.is_entry);
        // A kernel's nth argument, if it points to global memory, is buffer n.
        let meaning = match self.buffer_argument(instruction.ty, index as u64)? {
            Some(place) if is_entry => {
                self.body()?.parameters += 1;
                Meaning::Place(place)
            }
            _ => {
                let sizes = self.result_sizes(instruction)?.into_iter();
                Meaning::Leaves(sizes.map(|size| self.next_parameter(size)).collect::<Read<_>>()?)
            }
        };
        if let Meaning::Leaves(leaves) = &meaning
            && let (&[value], Some((ir::Scalar::Float, size))) =
                (&leaves[..], self.ty(instruction.ty)?.name.as_vector())
        {
            let indices = format!("param_idx={index}, dest_type=float{}", size.bits);
            self.func[value].turn_into(crate::translator::named_intrinsic(
                "load_param",
                &indices,
                size,
                &[],
            ));
        }
        self.define(instruction, meaning)
    }

    fn next_parameter(&mut self, size: Size) -> Read<Value> {
        let body = self.body()?;
        body.parameters += 1;
        let indices = format!("param_idx={}", body.parameters - 1);
        Ok(self.emit(crate::translator::named_intrinsic("load_param", &indices, size, &[])))
    }

    fn start_block(&mut self, label: Id) -> Read {
        let (entry, is_open) = (self.func.layout.first().copied(), self.block.is_some());
        let body = self.body()?;
        let is_first = body.defined.is_empty();
        if !body.defined.insert(label) || (is_open && !is_first) {
            return Err("the label is used twice, or the block before it has no terminator".into());
        }
        body.label = label;
        body.blocks.extend(entry.filter(|_| is_first).map(|entry| (label, entry)));
        let block = self.block_of(label)?;
        if !is_first {
            self.place_block(block);
        }
        let named = self
            .annotations
            .name((label, None))
            .filter(|name| matches!(BlockLabel::parse(name), BlockLabel::Name(_)));
        if let Some(name) = named {
            self.func[block].label = self.body()?.block_names.block_label(name);
        }
        Ok(())
    }

    /// Blocks are numbered in text order, though they are made at their first mention.
    fn place_block(&mut self, block: Block) {
        self.func.label_block(block, BlockLabel::Number(self.func.layout.len() as u32));
        self.func.layout.push(block);
        self.block = Some(block);
    }

    fn block_of(&mut self, label: Id) -> Read<Block> {
        if let Some(&block) = self.body()?.blocks.get(&label) {
            return Ok(block);
        }
        let block = self.new_block();
        self.body()?.blocks.insert(label, block);
        Ok(block)
    }

    fn new_block(&mut self) -> Block {
        self.func.blocks.push(ir::BlockData::new(BlockLabel::Number(0)))
    }

    fn end_function(&mut self) -> Read {
        let is_open = self.block.is_some();
        let body = self.body()?;
        if let Some(missing) =
            body.blocks.keys().filter(|label| !body.defined.contains(label)).min()
        {
            return Err(format!(
                "the function branches to %{missing}, which is not one of its labels"
            ));
        }
        let (has_code, mark) =
            (!body.defined.is_empty(), if body.is_entry { " (entrypoint)" } else { "" });
        if has_code && is_open {
            return Err("the last block has no terminator".into());
        }
        let signature = ir::Signature::parse(&format!("({} params){mark}", body.parameters));
        std::mem::take(&mut body.phis).into_iter().try_for_each(|phi| self.connect(phi))?;
        let mut func = self.leave_function();
        func.signature = signature;
        match has_code {
            true => self.module.functions.push(func),
            false => self
                .module
                .declarations
                .push(Declaration { name: func.name, signature: func.signature }),
        }
        Ok(())
    }

    fn connect(&mut self, phi: Phi) -> Read {
        let mut connected = FxHashSet::default();
        for [value, from] in phi.sources {
            let pred = self.body()?.edges.get(&(from, phi.label)).copied();
            let pred = pred.ok_or_else(|| {
                format!("a phi in %{} names %{from}, which does not branch there", phi.label)
            })?;
            if connected.insert(pred) {
                self.block = Some(pred);
                for (&leaf, source) in phi.leaves.iter().zip(self.leaves(value)?) {
                    self.func[leaf].operands.push(Operand::phi_source(pred, source));
                }
            }
        }
        Ok(())
    }

    /// Returns whether the instruction was control flow.
    pub fn control_flow(&mut self, instruction: &Instruction) -> Read<bool> {
        let seam = match (instruction.op(), instruction.operands) {
            (Op::Phi, _) => return self.phi(instruction).map(|()| true),
            (Op::FunctionCall, _) => return self.call(instruction).map(|()| true),
            (Op::BranchConditional, &[condition, then, otherwise, ..]) if then != otherwise => {
                let condition = self.value(condition)?;
                Seam::Branch {
                    condition,
                    then: self.edge_to(then)?,
                    otherwise: self.edge_to(otherwise)?,
                }
            }
            (Op::Branch, &[target, ..]) | (Op::BranchConditional, &[_, target, ..]) => {
                Seam::Goto(self.edge_to(target)?)
            }
            (Op::Switch, &[selector, default, ref cases @ ..]) => {
                self.switch(selector, default, cases)?
            }
            (Op::ReturnValue, &[value, ..]) => {
                self.give_result(value).map(|()| Seam::Goto(Function::END))?
            }
            (Op::Return | Op::Unreachable, _) => Seam::Goto(Function::END),
            (
                Op::Kill
                | Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT,
                _,
            ) => self.opaque(instruction).map(|_| Seam::Goto(Function::END))?,
            _ => return Ok(false),
        };
        self.end_block(seam);
        Ok(true)
    }

    fn end_block(&mut self, seam: Seam) {
        self.block.take().into_iter().for_each(|block| self.func[block].seam = seam);
    }

    fn edge_to(&mut self, label: Id) -> Read<Block> {
        let (from, target) = (self.block, self.block_of(label)?);
        if target == self.func.entry() {
            return Err("it branches to the first block of its function".into());
        }
        let body = self.body()?;
        body.edges.extend(from.map(|from| ((body.label, label), from)));
        Ok(target)
    }

    /// A chain of tests, one for each target. Returns the seam of the last.
    fn switch(&mut self, selector: Id, default: Id, cases: &[u32]) -> Read<Seam> {
        let selector = self.value(selector)?;
        let bits = self.func[selector].size.bits;
        let mut targets = BTreeMap::<Id, Vec<u64>>::new();
        for case in cases.chunks(if bits == 64 { 3 } else { 2 }) {
            if let [literal @ .., target] = case
                && *target != default
            {
                targets.entry(*target).or_default().push(number(literal));
            }
        }
        while let Some((target, literals)) = targets.pop_first() {
            let mut condition = None;
            for literal in literals {
                let literal = self.number(bits, literal);
                let test = self.alu("ieq", Size::BOOL, &[selector, literal]);
                condition = Some(
                    condition.map_or(test, |earlier| self.alu("ior", Size::BOOL, &[earlier, test])),
                );
            }
            let (condition, then) = (condition.unwrap_or(selector), self.edge_to(target)?);
            if targets.is_empty() {
                return Ok(Seam::Branch { condition, then, otherwise: self.edge_to(default)? });
            }
            let otherwise = self.new_block();
            self.end_block(Seam::Branch { condition, then, otherwise });
            self.place_block(otherwise);
        }
        Ok(Seam::Goto(self.edge_to(default)?))
    }

    fn phi(&mut self, instruction: &Instruction) -> Read {
        let sizes = self.result_sizes(instruction)?.into_iter();
        let leaves: Leaves =
            sizes.map(|size| self.emit(Inst::new(ir::Op::Phi, size, []))).collect();
        let (body, sources) = (self.body()?, instruction.operands.as_chunks().0.to_vec());
        body.phis.push(Phi { label: body.label, leaves: leaves.clone(), sources });
        self.define(instruction, Meaning::Leaves(leaves))
    }

    /// One leaf comes back through `@result`, and several through a pointer, as in Mesa.
    fn call(&mut self, instruction: &Instruction) -> Read {
        let callee = self.annotations.function_names.get(&instruction.operands[0]);
        let callee = callee.ok_or("what it calls is not a function")?.as_str().into();
        let (ty, sizes) = (self.ty(instruction.ty)?, self.result_sizes(instruction)?);
        let mut arguments = self.all_leaves(&instruction.operands[1..])?;
        let returned = (sizes.len() > 1).then(|| self.temporary("returned", ty));
        arguments.insert_many(0, returned.as_ref().map(|place| self.pointer_value(place)));
        let size = if let [size] = sizes[..] { size } else { Size::NONE };
        let call = self.emit(Inst::new(
            ir::Op::Call(callee),
            size,
            arguments.into_iter().map(Operand::from),
        ));
        let leaves = match returned {
            Some(place) => self.load(&place)?,
            None => sizes.iter().map(|_| call).collect(),
        };
        self.define(instruction, Meaning::Leaves(leaves))
    }

    fn give_result(&mut self, value: Id) -> Read {
        let (ty, leaves) = (self.type_of(value)?, self.leaves(value)?);
        match self.body()?.result_pointer {
            Some(pointer) => {
                let place = self.cast(pointer, ir::Mode::FunctionTemp, ty);
                self.store(&place, &leaves)
            }
            None => {
                self.emit(crate::translator::named_intrinsic("result", "", Size::NONE, &leaves));
                Ok(())
            }
        }
    }
}

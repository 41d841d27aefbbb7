//! The end of a function: names become blocks, and what a fragment lacks is guessed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Read;
use super::blocks::FALLS_THROUGH;
use super::body::Reader;
use super::cursor::Cursor;
use super::literal::Literal;
use crate::analysis::Cfg;
use crate::ir::{Block, BlockLabel, Function, Inst, Op, Seam, Size, Value};
use crate::text::infer::{Known, literal_size};

impl Reader<'_, '_> {
    pub fn finish(mut self) -> Read {
        self.close_what_is_open()?;
        self.find_end_block();
        self.number_blocks();
        self.resolve_gotos()?;
        self.wrap_stray_jumps();
        self.resolve_phis()?;
        self.resolve_values()?;
        self.label_values();
        self.func.layout.shrink_to_fit();
        self.scope.parsed.module.functions.push(self.func);
        Ok(())
    }

    fn close_what_is_open(&mut self) -> Read {
        self.settle_else();
        let innermost = self.blocks.open.last().map(|open| open.at);
        if let Some(opened) = innermost.or(self.blocks.opening.filter(|_| !self.blocks.is_closed)) {
            if !self.is_fragment {
                return opened.fail(
                    "the text ends before this is closed; a `}` is missing, or the dump is cut off",
                );
            }
            self.guess(opened, "this is never closed; took it to run to the end");
        }
        while !self.blocks.open.is_empty() {
            self.close_construct();
        }
        let mut unassigned: Vec<_> = self.unassigned.drain().collect();
        unassigned.sort_by_key(|&(local, _)| local);
        for (local, at) in unassigned {
            let name = &self.func.locals[local].name;
            if !self.is_fragment {
                return at.fail(format!("`{name}` is neither declared nor assigned"));
            }
            self.guess(at, format!("`{name}` is never assigned, so it is undefined; `{name} = ?` would give it a value"));
        }
        Ok(())
    }

    /// In a goto body, the end block is printed last, with nothing in it.
    fn find_end_block(&mut self) {
        let last = self.block();
        let label = self.func[last].label.clone();
        let is_plain =
            matches!(label, BlockLabel::Number(_)) || label == self.func[Function::END].label;
        let is_empty = self.func[last].insts.is_empty() && !self.blocks.is_ended;
        if self.blocks.uses_gotos && is_plain && is_empty && self.func.layout.len() > 1 {
            self.func.layout.pop();
            self.blocks.labelled.insert(label, Function::END);
        }
    }

    /// A block with no label gets the number that Mesa would have printed, counting from its neighbours.
    fn number_blocks(&mut self) {
        let number = |block: Block| match self.func[block].label {
            BlockLabel::Number(number) if self.blocks.has_label[block] => Some(number),
            _ => None,
        };
        let first = self
            .func
            .layout
            .iter()
            .enumerate()
            .find_map(|(at, &block)| number(block)?.checked_sub(at as u32));
        let (mut next, mut wanted) = (first.unwrap_or(0), Vec::new());
        for &block in &self.func.layout {
            wanted.extend((!self.blocks.has_label[block]).then_some((block, next)));
            next = number(block).unwrap_or(next) + 1;
        }
        let mut taken: FxHashSet<_> =
            self.func.layout.iter().filter_map(|&block| number(block)).collect();
        let mut spare = taken
            .iter()
            .chain(wanted.iter().map(|(_, number)| number))
            .max()
            .map_or(0, |highest| highest + 1)..;
        for (block, number) in wanted {
            let label = BlockLabel::Number(if taken.insert(number) {
                number
            } else {
                spare.next().unwrap_or(0)
            });
            self.blocks.labelled.entry(label.clone()).or_insert(block);
            self.func.label_block(block, label);
        }
    }

    fn referenced(&self, reference: Block) -> Option<Block> {
        match &self.blocks.references[reference].0 {
            Some(label) => self
                .blocks
                .labelled
                .get(label)
                .copied()
                .or((*label == self.func[Function::END].label).then_some(Function::END)),
            None => Some(Function::END),
        }
    }

    fn resolve_gotos(&mut self) -> Read {
        let (entry, mut reenters) = (self.func.entry(), false);
        for at in 0..self.func.layout.len() {
            let (block, next) =
                (self.func.layout[at], *self.func.layout.get(at + 1).unwrap_or(&Function::END));
            let mut seam = self.func[block].seam;
            for target in seam.targets_mut() {
                *target = match (*target != FALLS_THROUGH).then(|| self.referenced(*target)) {
                    None => next,
                    Some(Some(found)) => found,
                    Some(None) if self.is_fragment && self.is_numbered(*target) => {
                        self.guess(
                            self.blocks.references[*target].1,
                            "this block is not in the fragment; took the goto to leave it",
                        );
                        Function::END
                    }
                    Some(None) => return self.no_such_block(*target),
                };
                reenters |= *target == entry;
            }
            self.func[block].seam = seam;
        }
        if reenters {
            let before = self.func.make_block(Seam::Goto(entry), None);
            self.func.layout.insert(0, before);
        }
        Ok(())
    }

    fn is_numbered(&self, reference: Block) -> bool {
        matches!(self.blocks.references[reference].0, Some(BlockLabel::Number(_)))
    }

    fn no_such_block(&self, reference: Block) -> Read {
        let (label, at) = &self.blocks.references[reference];
        at.fail(format!(
            "there is no block {}",
            label.as_ref().unwrap_or(&self.func[Function::END].label)
        ))
    }

    fn wrap_stray_jumps(&mut self) {
        let Some(jump) = self.blocks.stray_jump.filter(|_| self.is_fragment) else { return };
        self.guess(jump, "this stands in no loop; took the fragment for the body of one");
        let (last, before, after) = (
            self.block(),
            self.func.make_block(Seam::Loop, None),
            self.func.make_block(Seam::End, None),
        );
        self.func[last].seam = Seam::EndLoop;
        self.func.layout.insert(0, before);
        self.func.layout.push(after);
    }

    fn resolve_phis(&mut self) -> Read {
        let phis: Vec<_> =
            self.func.placed().filter(|&(_, value)| self.func[value].is_phi()).collect();
        let cfg = self.is_fragment.then(|| Cfg::new(&self.func));
        for (block, phi) in phis {
            let references: Vec<_> =
                self.func[phi].operands.iter().map(|source| source.pred).collect();
            let mut preds: Vec<_> =
                references.iter().map(|&reference| self.referenced(reference)).collect();
            if let Some(edges) =
                cfg.as_ref().map(|cfg| cfg.preds(block)).filter(|_| preds.contains(&None))
            {
                let at = self.blocks.references[references[0]].1;
                if preds.len() == edges.len() {
                    self.guess(at, "this phi names blocks that are not here; matched its sources to the edges in order");
                    let mut unclaimed = edges
                        .iter()
                        .copied()
                        .filter(|&edge| !preds.contains(&Some(edge)))
                        .collect::<Vec<_>>()
                        .into_iter();
                    preds.iter_mut().for_each(|pred| *pred = pred.or_else(|| unclaimed.next()));
                } else if preds.iter().all(Option::is_none) {
                    self.guess(
                        at,
                        "this phi merges blocks from before the fragment; took it for an input",
                    );
                    self.turn_into_input(phi, self.func[phi].size);
                    continue;
                }
            }
            for (index, (pred, reference)) in preds.into_iter().zip(references).enumerate() {
                let Some(pred) = pred.filter(|&pred| pred != Function::END) else {
                    return self.no_such_block(reference);
                };
                self.func[phi].operands[index].pred = pred;
                let source = self.func[phi].operands[index].value;
                if self.phi_literals.binary_search(&source).is_ok() {
                    self.func[pred].insts.push(source);
                }
            }
        }
        Ok(())
    }

    fn turn_into_input(&mut self, value: Value, size: Size) {
        let name = format!("name={}", &self.func.value_name(value).to_string()[1..]);
        self.func[value].turn_into(Inst::intrinsic("unknown_value", &name, size, &[]));
    }

    fn resolve_values(&mut self) -> Read {
        let mut awaited: Vec<_> = self.names.awaited.drain().collect();
        awaited.sort_by_key(|&(value, _)| value);
        if let Some(&(value, (at, _))) = awaited.first().filter(|_| !self.is_fragment) {
            return at.fail(format!("{} is never defined", self.func.value_name(value)));
        }
        let sizes = if awaited.is_empty() { FxHashMap::default() } else { self.sizes_from_uses() };
        for &(value, (at, inline)) in &awaited {
            let size = sizes.get(&value).copied().unwrap_or(Size::WORD);
            let constant = inline.and_then(|text| {
                Literal::read_mesa(&mut Cursor::new(text, 0, 0)).ok()?.to_inst(size, false).ok()
            });
            let taken_for = if constant.is_some() { "the constant shown" } else { "an input" };
            self.guess(
                at,
                format!(
                    "{} is defined elsewhere; took it for {taken_for}",
                    self.func.value_name(value)
                ),
            );
            match constant {
                Some(constant) => self.func[value].turn_into(constant),
                None => self.turn_into_input(value, size),
            }
        }
        let entry = self.func.entry();
        self.func[entry].insts.splice(..0, awaited.iter().map(|&(value, _)| value));
        Ok(())
    }

    /// For the values that have no definition, and so no size.
    fn sizes_from_uses(&self) -> FxHashMap<Value, Size> {
        let (func, mut sizes) = (&self.func, FxHashMap::<Value, Size>::default());
        let mut certain = FxHashSet::default();
        for (_, user) in func.placed() {
            let inst = &func[user];
            let known = |value: Value| {
                if func[value].has_result() {
                    Known::Value(func[value].size)
                } else {
                    Known::Nothing
                }
            };
            let operands: Vec<_> =
                inst.operands.iter().map(|operand| known(operand.value)).collect();
            for (index, operand) in
                inst.operands.iter().enumerate().filter(|(_, o)| !func[o.value].has_result())
            {
                let pointee = || func[inst.operands[0].value].as_deref()?.ty.as_vector();
                let (mut size, is_certain) = match inst.op {
                    Op::Store { .. }
                        if index == 1
                            && let Some((_, size)) = pointee() =>
                    {
                        (size, true)
                    }
                    _ => (
                        literal_size(&inst.op, index, inst.size, &operands),
                        inst.is_phi() || inst.opcode().is_some(),
                    ),
                };
                size.width = operand.swizzle.components(size.width).max().unwrap_or(0) + 1;
                let so_far = sizes.entry(operand.value).or_insert(size);
                so_far.width = so_far.width.max(size.width);
                if is_certain && certain.insert(operand.value) {
                    so_far.bits = size.bits;
                }
            }
        }
        for condition in func.layout.iter().filter_map(|&block| func[block].seam.condition()) {
            sizes.entry(condition).or_insert(Size::BOOL);
        }
        sizes
    }

    /// Last, so that no number is handed out that the text claims further down.
    fn label_values(&mut self) {
        for &value in &self.names.unlabelled {
            if self.func[value].has_result() {
                self.func[value].label = self.func.labels.fresh(Default::default());
            }
        }
        let mut named: Vec<_> = self.names.debug_names.drain().collect();
        named.sort_unstable();
        for (value, name) in named {
            let stem = self.func.labels.stem_for(name);
            self.func[value].label = self.func.labels.fresh(stem);
        }
    }
}

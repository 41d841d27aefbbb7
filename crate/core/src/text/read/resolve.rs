//! The end of a function: names become blocks, and values get their labels.

use rustc_hash::FxHashSet;

use super::Read;
use super::blocks::FALLS_THROUGH;
use super::body::Reader;
use super::cursor::Cursor;
use crate::analysis::Cfg;
use crate::ir::{Block, BlockLabel, Function, Seam};

impl Reader<'_, '_> {
    pub fn finish(mut self, last_line: Cursor) -> Read {
        self.close_what_is_open(last_line)?;
        self.find_end_block();
        let stated_edges = self.stated_edges();
        self.wrap_stray_jumps();
        self.number_blocks();
        self.resolve_gotos()?;
        let cfg = self.fragment.is_some().then(|| Cfg::new(&self.func));
        cfg.as_ref().map_or(Ok(()), |cfg| self.check_edges(stated_edges, cfg))?;
        self.resolve_phis(cfg.as_ref())?;
        self.resolve_values()?;
        self.label_values();
        self.scope.parsed.module.functions.push(self.func);
        Ok(())
    }

    fn close_what_is_open(&mut self, last_line: Cursor) -> Read {
        self.settle_else();
        let innermost = self.blocks.open.last().map(|open| open.at);
        if let Some(opened) = innermost.or(self.blocks.opening.filter(|_| !self.blocks.is_closed)) {
            let Some(fragment) = &mut self.fragment else {
                return last_line.fail(format!(
                    "the text ends before the `{{` of line {} is closed; a `}}` is missing, or the \
                     dump is cut off",
                    opened.line
                ));
            };
            fragment.guessed_a_brace = true;
            self.scope.guess(opened, "this is never closed; took it to run to the end");
        }
        while !self.blocks.open.is_empty() {
            self.close_construct();
        }
        let mut unassigned: Vec<_> = self.unassigned.drain().collect();
        unassigned.sort_by_key(|&(local, _)| local);
        for (local, at) in unassigned {
            let name = &self.func.locals[local].name;
            if self.fragment.is_none() {
                return at.fail(format!("`{name}` is neither declared nor assigned"));
            }
            self.scope.guess(
                at,
                format!(
                    "`{name}` is never assigned, so it is undefined; `{name} = ?` would give it a \
                     value"
                ),
            );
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
                    Some(None)
                        if self.fragment.is_some() && self.referenced_number(*target).is_some() =>
                    {
                        self.scope.guess(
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

    pub fn referenced_number(&self, reference: Block) -> Option<u32> {
        if let Some(BlockLabel::Number(number)) = self.blocks.references[reference].0 {
            Some(number)
        } else {
            None
        }
    }

    fn no_such_block(&self, reference: Block) -> Read {
        let (label, at) = &self.blocks.references[reference];
        at.fail(format!(
            "there is no block {}",
            label.as_ref().unwrap_or(&self.func[Function::END].label)
        ))
    }

    fn resolve_phis(&mut self, cfg: Option<&Cfg>) -> Read {
        let phis: Vec<_> =
            self.func.placed().filter(|&(_, value)| self.func[value].is_phi()).collect();
        let mut leading = self.func.insts.side_table(false);
        self.func
            .layout
            .iter()
            .flat_map(|&block| self.func.phis(block))
            .for_each(|&phi| leading[phi] = true);
        let mut thinned = FxHashSet::default();
        for (block, phi) in phis {
            let references: Vec<_> =
                self.func[phi].operands.iter().map(|source| source.pred).collect();
            let mut preds: Vec<_> =
                references.iter().map(|&reference| self.referenced(reference)).collect();
            // Where `...` hides a construct, the phis after it stand in the middle of a block.
            let edges = cfg.map(|cfg| if leading[phi] { cfg.preds(block) } else { &[] });
            if edges.is_some_and(|edges| !self.fit_phi(phi, &mut preds, edges)) {
                thinned.insert(block);
                continue;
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
        for block in thinned {
            let insts = &self.func.insts;
            self.func.blocks[block].insts.sort_by_key(|&value| !insts[value].is_phi());
        }
        Ok(())
    }

    /// Last, so that no number is handed out that the text claims further down.
    fn label_values(&mut self) {
        for &value in &self.names.unlabelled {
            if self.func[value].has_result() {
                self.func[value].label = self.func.labels.fresh(Default::default());
            }
        }
        let mut named: Vec<_> = self.names.debug_names.drain().collect();
        named.sort_by_key(|&(value, _)| (self.func[value].span.line(), value));
        for (value, name) in named {
            let stem = self.func.labels.stem_for(name);
            self.func[value].label = self.func.labels.fresh(stem);
        }
    }
}

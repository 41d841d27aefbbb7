//! The second phase: walks the dominator tree, with a stack of definitions for each variable.
//!
//! The stacks hold the definitions in the blocks from the entry down to the current one. So the top
//! of each is the nearest definition that dominates, which is the one that a read must use. A read
//! that finds its stack empty is undefined.

use smallvec::SmallVec;

use super::assignments::Assignments;
use super::events::{Definition, RenamingEvent, Writer};
use super::placing::Placed;
use super::promotable::Promotable;
use super::rewrite::Rewriter;
use crate::analysis::{Cfg, Dominators, Place, PlaceAccess};
use crate::ir::{Block, Function, Op, Table, Value};
use crate::recorder::Recorder;

pub fn rename(
    func: &mut Function,
    cfg: &Cfg,
    dominators: &Dominators,
    rewriter: &mut Rewriter,
    placed: &Placed,
    recorder: &mut Recorder,
) {
    let children = dominators.children(func);
    let mut renamer = Renamer::new(func, cfg, rewriter, placed, recorder);

    // The textbook's recursion, with a stack of its own.
    let mut steps = vec![Step::Enter(func.entry())];
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(block) => {
                steps.push(Step::Leave { block, older_pushes: renamer.pushes.len() });
                renamer.rename_block(func, block, dominators.idom(block));
                renamer.fill_phis_of_successors(func, block);
                for &child in children[block].iter().rev() {
                    steps.push(Step::Enter(child));
                }
            }
            Step::Leave { block, older_pushes } => renamer.pop(block, older_pushes),
        }
    }

    // A definition in an unreachable block dominates nothing, not even the source of a phi.
    for position in 0..func.layout.len() {
        let block = func.layout[position];
        if !dominators.is_reachable(block) {
            renamer.rename_block(func, block, None);
            renamer.pop(block, 0);
            renamer.fill_phis_of_successors(func, block);
        }
    }
    if let Some(assignments) = renamer.assignments {
        assignments.finish(func);
    }
}

enum Step {
    Enter(Block),
    Leave { block: Block, older_pushes: usize },
}

struct Renamer<'a, 'b> {
    cfg: &'a Cfg,
    rewriter: &'a mut Rewriter<'b>,
    placed: &'a Placed,
    recorder: &'a mut Recorder,
    /// Of all places, whether they are promoted or not.
    accesses: Table<Block, &'b [PlaceAccess]>,
    stacks: Table<Place, SmallVec<[Value; 4]>>,
    /// The stack of each push that has not been undone, the latest last.
    pushes: Vec<Place>,
    /// Only if source lines are traced.
    assignments: Option<Assignments>,
}

impl<'a, 'b> Renamer<'a, 'b> {
    fn new(
        func: &Function,
        cfg: &'a Cfg,
        rewriter: &'a mut Rewriter<'b>,
        placed: &'a Placed,
        recorder: &'a mut Recorder,
    ) -> Self {
        let mut accesses = func.blocks.side_table(&[][..]);
        for of_block in rewriter.places.accesses.chunk_by(|a, b| a.block == b.block) {
            accesses[of_block[0].block] = of_block;
        }
        let stacks = rewriter.promotable.side_table_with(SmallVec::new);
        let assignments = func.lineage.is_kept.then(Assignments::default);
        Self { cfg, rewriter, placed, recorder, accesses, stacks, pushes: Vec::new(), assignments }
    }

    fn rename_block(&mut self, func: &mut Function, block: Block, idom: Option<Block>) {
        self.recorder.note(|| RenamingEvent::Entered { block, idom });
        if block == func.entry() {
            for &(place, constant) in &self.placed.initial_values {
                self.push(place, constant, block, Writer::Initializer);
            }
        }
        for &(place, phi) in &self.placed.phis[block] {
            self.push(place, phi, block, Writer::Phi);
        }
        for &access in self.accesses[block] {
            if self.rewriter.promotable[access.place].is_some() {
                self.rename_access(func, access);
            }
        }
    }

    fn rename_access(&mut self, func: &mut Function, access: PlaceAccess) {
        let PlaceAccess { place, block, inst } = access;
        let size = self.variable(place).size;
        let component = self.rewriter.component(func, inst);
        if let Op::Load { .. } = func[inst].op {
            let old = self.read(func, access, component);
            self.rewriter.rewrite_load(func, inst, old, component);
        } else if self.rewriter.is_partial(func, inst, size) {
            let old = self.read(func, access, component);
            self.rewriter.rewrite_partial_store(func, inst, old, size);
            self.push(place, inst, block, Writer::Store { store: inst, component });
        } else {
            let (value, writer) = self.rewriter.rewrite_whole_store(func, inst, size);
            self.push(place, value, block, writer);
        }
    }

    fn read(&mut self, func: &mut Function, access: PlaceAccess, component: Option<u8>) -> Value {
        let PlaceAccess { place, block, inst } = access;
        let Promotable { name, size, .. } = self.variable(place);
        let top = self.stacks[place].last().copied();
        self.recorder.note(|| RenamingEvent::Read {
            variable: name.clone(),
            block,
            inst,
            component,
            top,
        });
        top.unwrap_or_else(|| func.undef(*size))
    }

    fn fill_phis_of_successors(&mut self, func: &mut Function, block: Block) {
        for &succ in self.cfg.succs(block) {
            let phis = &self.placed.phis[succ];
            if phis.is_empty() {
                continue;
            }
            let position = self.cfg.position(block);
            let index = self.cfg.preds(succ).partition_point(|&p| self.cfg.position(p) < position);
            for &(place, phi) in phis {
                let Promotable { name, size, .. } = self.variable(place);
                let top = self.stacks[place].last().copied();
                self.recorder.note(|| RenamingEvent::Filled {
                    variable: name.clone(),
                    block,
                    succ,
                    phi,
                    top,
                });
                let source = top.unwrap_or_else(|| func.undef(*size));
                func[phi].operands[index].value = source;
                if let Some(assignments) = &mut self.assignments {
                    assignments.fill(place, phi);
                }
            }
        }
    }

    fn push(&mut self, place: Place, value: Value, block: Block, writer: Writer) {
        self.stacks[place].push(value);
        self.pushes.push(place);
        if let Some(assignments) = &mut self.assignments {
            assignments.push(place, writer.store().unwrap_or(value));
        }
        let name = &self.variable(place).name;
        self.recorder.note(|| {
            let definition = Definition { variable: name.clone(), value };
            RenamingEvent::Pushed { definition, block, writer }
        });
    }

    /// Undoes the block's pushes, which are all but the older ones.
    fn pop(&mut self, block: Block, older_pushes: usize) {
        let mut popped = Vec::new();
        while self.pushes.len() > older_pushes
            && let Some(place) = self.pushes.pop()
            && let Some(value) = self.stacks[place].pop()
        {
            if let Some(assignments) = &mut self.assignments {
                assignments.pop(place);
            }
            if self.recorder.is_on() {
                popped.push(Definition { variable: self.variable(place).name.clone(), value });
            }
        }
        if !popped.is_empty() {
            self.recorder.note(|| RenamingEvent::Left { block, popped });
        }
    }

    fn variable(&self, place: Place) -> &'b Promotable {
        self.rewriter.promotable[place].as_ref().expect("only promoted places are renamed")
    }
}

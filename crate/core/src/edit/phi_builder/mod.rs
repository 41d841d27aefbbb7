//! SSA construction for one variable at a time: places its phis, and finds the definition that
//! reaches each read. `vars_to_ssa` and SSA repair are both built on it.
//!
//! ```text
//! b0: write %a                 b0 and b1 define the variable
//!     if %c {
//! b1:   write %b               b3 is in b1's dominance frontier, so it is a candidate
//!     } else { b2: }
//! b3: read                     the read asks for it, and gets `phi b1: %b, b2: %a`
//! ```
//!
//! Phis belong on the iterated dominance frontier of the defining blocks. A block there is only a
//! *candidate*: its phi is made when a read, or another phi, asks for it. That gives pruned SSA
//! with no sets of live variables, as each read looks up the nearest dominator that has a
//! definition.
//!
//! - [`PhiBuilder::place`] only places the phis. `vars_to_ssa` then renames all its variables in
//!   one walk, as the textbook does.
//! - [`PhiBuilder::build`] also keeps what the lookups find, so a repair needs no such walk.
//!
//! So the work for one variable depends on its own accesses and frontiers, not on the function's
//! size. Works on both forms. A read that no write reaches gets an undefined value.
//!
//! Source: Cytron et al., "Efficiently Computing Static Single Assignment Form and the Control
//! Dependence Graph" (1991); Cooper and Torczon, *Engineering a Compiler*, chapter 9; and Mesa's
//! `nir_phi_builder.c`, which makes its phis on demand in the same way.

mod events;
mod sites;
mod variable;

pub use events::{PhiEvent, Subject};
pub use variable::{Flavour, SsaAccess, SsaVariable};

use super::insert::{NewPhi, insert_phis};
use crate::analysis::{Cfg, Dominators, Frontiers};
use crate::ir::{Block, Function, Inst, Op, Operand, Size, Stem, Value};
use crate::recorder::Recorder;
use sites::Sites;

pub struct PhiBuilder<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    frontiers: Frontiers,
    /// Of all variables so far.
    new_phis: Vec<NewPhi>,

    // The rest is about the current variable.
    sites: Sites<'a>,
    /// The worklist of phis whose sources have not been looked up.
    incomplete_phis: Vec<NewPhi>,
}

impl<'a> PhiBuilder<'a> {
    pub fn new(func: &Function, cfg: &'a Cfg, dominators: &'a Dominators) -> Self {
        Self {
            cfg,
            dominators,
            frontiers: Frontiers::new(func, cfg, dominators),
            new_phis: Vec::new(),
            sites: Sites::new(func, dominators),
            incomplete_phis: Vec::new(),
        }
    }

    /// Returns the variable's phis, whose sources are the caller's to fill in. The accesses of a
    /// block must be adjacent and in order.
    pub fn place(
        &mut self,
        func: &mut Function,
        variable: &SsaVariable,
        flavour: Flavour,
        accesses: &[SsaAccess],
        recorder: &mut Recorder,
    ) -> &[NewPhi] {
        let older_phis = self.new_phis.len();
        // The textbook calls such a variable a global name.
        let crosses_blocks = blocks_that_read_first(accesses).next().is_some();
        if crosses_blocks || flavour == Flavour::Minimal {
            self.find_candidates(variable, accesses, recorder);
            match flavour {
                Flavour::Pruned => self.make_live_phis(func, variable.size, accesses),
                Flavour::SemiPruned | Flavour::Minimal => self.make_all_phis(func, variable.size),
            }
            self.report_candidates(variable, recorder);
        } else {
            recorder.note(|| PhiEvent::Local { subject: variable.subject.clone() });
        }
        self.name_definitions(func, variable.stem, accesses);
        self.sites.clear();
        &self.new_phis[older_phis..]
    }

    /// Places the phis of pruned SSA, and fills in their sources and `reaching` for each read. The
    /// accesses of a block that writes must be adjacent and in order.
    pub fn build(
        &mut self,
        func: &mut Function,
        variable: &SsaVariable,
        accesses: &mut [SsaAccess],
        recorder: &mut Recorder,
    ) {
        let size = variable.size;
        let older_phis = self.new_phis.len();
        self.find_candidates(variable, accesses, recorder);

        for index in resolve_within_blocks(accesses) {
            let def = self.def_at_start(func, size, accesses[index].block);
            accesses[index].reaching = def.unwrap_or_else(|| func.undef(size));
        }
        // A source may ask for more phis.
        while let Some(NewPhi { phi, block }) = self.incomplete_phis.pop() {
            for &pred in self.cfg.preds(block) {
                let source = self.def_at_end(func, size, pred).unwrap_or_else(|| func.undef(size));
                func[phi].operands.push(Operand::phi_source(pred, source));
            }
        }
        self.name_definitions(func, variable.stem, accesses);
        if let Subject::Phi(replaced) | Subject::Value(replaced) = variable.subject {
            for new in &self.new_phis[older_phis..] {
                func.inherit_lines(new.phi, replaced);
            }
        }

        self.report_candidates(variable, recorder);
        report_reads(variable, accesses, recorder);
        self.sites.clear();
    }

    /// Puts the phis of all variables into their blocks.
    pub fn finish(self, func: &mut Function) {
        insert_phis(func, &self.new_phis);
    }

    fn find_candidates(
        &mut self,
        variable: &SsaVariable,
        accesses: &[SsaAccess],
        recorder: &mut Recorder,
    ) {
        for access in accesses {
            if let Some(value) = access.written
                && self.dominators.is_reachable(access.block)
            {
                self.sites.add_definition(access.block, value);
            }
        }
        recorder.note(|| PhiEvent::Defined {
            subject: variable.subject.clone(),
            blocks: self.sites.blocks().to_vec(),
        });
        self.sites.add_iterated_frontier(&self.frontiers, recorder);
    }

    /// The variable is live at a candidate if the search from a read ends there, or that from the
    /// source of a live phi.
    fn make_live_phis(&mut self, func: &mut Function, size: Size, accesses: &[SsaAccess]) {
        // The searches can stop once every candidate has its phi.
        let most_phis = self.new_phis.len() + self.sites.candidate_count();
        for block in blocks_that_read_first(accesses) {
            if self.new_phis.len() == most_phis {
                break;
            }
            self.def_at_start(func, size, block);
        }
        while let Some(NewPhi { block, .. }) = self.incomplete_phis.pop() {
            if self.new_phis.len() < most_phis {
                for &pred in self.cfg.preds(block) {
                    self.def_at_end(func, size, pred);
                }
            }
        }
    }

    fn make_all_phis(&mut self, func: &mut Function, size: Size) {
        for block in self.sites.blocks().to_vec() {
            if self.sites[block].is_candidate() {
                self.phi_in(func, size, block);
            }
        }
        self.incomplete_phis.clear();
    }

    /// The definition that reaches the start of a block: its phi, or what leaves its idom.
    fn def_at_start(&mut self, func: &mut Function, size: Size, block: Block) -> Option<Value> {
        if self.sites[block].is_candidate() {
            return Some(self.phi_in(func, size, block));
        }
        self.def_at_end(func, size, self.dominators.idom(block)?)
    }

    /// The definition that reaches the end of a block: the last in the nearest site at or above it.
    fn def_at_end(&mut self, func: &mut Function, size: Size, block: Block) -> Option<Value> {
        let site = self.sites.nearest(block)?;
        match self.sites[site].last_def {
            Some(value) => Some(value),
            None => Some(self.phi_in(func, size, site)),
        }
    }

    /// A candidate's phi, which is made when it is first asked for. Its sources come later: in a
    /// loop, the search for them leads back to the phi itself.
    fn phi_in(&mut self, func: &mut Function, size: Size, block: Block) -> Value {
        if let Some(phi) = self.sites[block].phi {
            return phi;
        }
        let phi = func.insts.push(Inst::new(Op::Phi, size, []));
        self.sites[block].phi = Some(phi);
        self.incomplete_phis.push(NewPhi { phi, block });
        self.new_phis.push(NewPhi { phi, block });
        phi
    }

    /// Gives out the subscripts in text order: `%x.1`, `%x.2`. An input is version 0, `%x`.
    fn name_definitions(&self, func: &mut Function, stem: Stem, accesses: &[SsaAccess]) {
        let mut definitions = Vec::new();
        for &block in self.sites.blocks() {
            if let Some(phi) = self.sites[block].phi {
                definitions.push((self.cfg.position(block), phi));
            }
        }
        for access in accesses.iter().filter(|access| access.takes_name) {
            if let Some(value) = access.written {
                definitions.push((self.cfg.position(access.block), value));
            }
        }
        // The sort is stable, so a block's phi stays ahead of its writes.
        definitions.sort_by_key(|&(position, _)| position);
        for (_, value) in definitions {
            if func[value].label.is_named() {
                continue;
            }
            func[value].label = match func[value].initial_name() {
                Some(_) => func.labels.fresh_initial(stem),
                None => func.labels.fresh(stem),
            };
        }
    }

    fn report_candidates(&self, variable: &SsaVariable, recorder: &mut Recorder) {
        if !recorder.is_on() {
            return;
        }
        for &block in self.sites.blocks() {
            let Some(from) = self.sites[block].in_frontier_of else { continue };
            let from_defines = self.sites[from].last_def.is_some();
            let subject = variable.subject.clone();
            recorder.note(|| match self.sites[block].phi {
                Some(phi) => PhiEvent::Placed { subject, block, from, from_defines, phi },
                None => PhiEvent::Pruned { subject, block },
            });
        }
    }
}

/// Those whose first access is a read. They need a definition from another block.
fn blocks_that_read_first(accesses: &[SsaAccess]) -> impl Iterator<Item = Block> {
    let by_block = accesses.chunk_by(|a, b| a.block == b.block);
    by_block.filter(|of_block| of_block[0].reader.is_some()).map(|of_block| of_block[0].block)
}

/// Answers each read that follows a write in its own block. Returns the indices of the other reads,
/// the *upward-exposed* ones.
fn resolve_within_blocks(accesses: &mut [SsaAccess]) -> Vec<usize> {
    let mut upward_exposed = Vec::new();
    let mut current_block = Function::END;
    let mut last_def = None;
    for (index, access) in accesses.iter_mut().enumerate() {
        if access.block != current_block {
            current_block = access.block;
            last_def = None;
        }
        if access.reader.is_some() {
            match last_def {
                Some(value) => access.reaching = value,
                None => upward_exposed.push(index),
            }
        }
        if access.written.is_some() {
            last_def = access.written;
        }
    }
    upward_exposed
}

fn report_reads(variable: &SsaVariable, accesses: &[SsaAccess], recorder: &mut Recorder) {
    for access in accesses {
        let Some(user) = access.reader else { continue };
        recorder.note(|| PhiEvent::Renamed {
            subject: variable.subject.clone(),
            user,
            block: access.block,
            value: access.reaching,
        });
    }
}

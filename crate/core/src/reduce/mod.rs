//! Shrinks a program and its pipeline while some test still holds.
//!
//! Each kind of cut has a list of sites. It is tried on all of them, then on halves, and so on down
//! to single sites, as in delta debugging; and the kinds take turns until none makes progress.

mod block_cuts;
mod case;
mod cuts;
pub mod edits;
mod failure;
mod value_cuts;

use std::ops::ControlFlow;

pub use case::{Case, module_weight};
pub use failure::{Failure, Symptom};

use crate::ir::Module;
use crate::text::{print_short, read};
use crate::verify::verify;
use cuts::{CUTS, Cut};

/// A case that the test accepts always replaces the current one, so the test can show progress.
pub fn reduce(case: Case, test: &mut dyn FnMut(&Case) -> Answer) -> Case {
    let mut reducer = Reducer { allowed: Validity::of(&case.module), case, test };
    loop {
        let weight_before = reducer.case.weight();
        for cut in CUTS {
            if reducer.try_cut(cut).is_break() {
                return reducer.case;
            }
        }
        if reducer.case.weight() == weight_before {
            return reducer.case;
        }
    }
}

/// What a test says of a smaller case.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    StillFails,
    Passes,
    Stop,
}

impl From<bool> for Answer {
    fn from(still_fails: bool) -> Self {
        if still_fails { Self::StillFails } else { Self::Passes }
    }
}

struct Reducer<'a> {
    /// The smallest so far.
    case: Case,
    allowed: Validity,
    test: &'a mut dyn FnMut(&Case) -> Answer,
}

impl Reducer<'_> {
    /// Breaks if the test asks to stop.
    fn try_cut(&mut self, cut: Cut) -> ControlFlow<()> {
        let mut chunk_size = cut.sites(&self.case).len();
        while chunk_size > 0 {
            self.try_each_chunk(cut, chunk_size)?;
            chunk_size /= 2;
        }
        ControlFlow::Continue(())
    }

    fn try_each_chunk(&mut self, cut: Cut, chunk_size: usize) -> ControlFlow<()> {
        let mut sites = cut.sites(&self.case);
        let mut start = 0;
        while start < sites.len() {
            let end = sites.len().min(start + chunk_size);
            let mut smaller = self.case.clone();
            cut.apply(&mut smaller, &sites[start..end]);
            match self.judge(&smaller) {
                Answer::StillFails => {
                    self.case = smaller;
                    sites = cut.sites(&self.case);
                }
                Answer::Passes => start += chunk_size,
                Answer::Stop => return ControlFlow::Break(()),
            }
        }
        ControlFlow::Continue(())
    }

    fn judge(&mut self, candidate: &Case) -> Answer {
        let is_lighter = candidate.weight() < self.case.weight();
        if !is_lighter || Validity::of(&candidate.module) > self.allowed {
            return Answer::Passes;
        }
        (self.test)(candidate)
    }
}

/// No cut may make this worse.
#[derive(PartialEq, PartialOrd)]
enum Validity {
    Valid,
    Invalid,
    /// The short form folds a misplaced constant into its use, and so would not show the fault.
    InvisiblyInvalid,
}

impl Validity {
    fn of(module: &Module) -> Self {
        if verify(module).is_empty() {
            return Self::Valid;
        }
        match read(&print_short(module)) {
            Ok(parsed) if !verify(&parsed.module).is_empty() => Self::Invalid,
            _ => Self::InvisiblyInvalid,
        }
    }
}

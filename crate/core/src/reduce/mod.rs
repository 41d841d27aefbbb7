//! Shrinks a program and its pipeline while some test still holds.
//!
//! Each kind of cut has a list of sites. It is tried on all of them, then on halves, and so on down
//! to single sites, as in delta debugging; and the kinds take turns until none makes progress.

mod cuts;
mod failure;

pub use failure::{Failure, Symptom};

use crate::ir::{Function, Module};
use crate::pipeline::Pipeline;
use crate::text::{print_short, read};
use crate::verify::verify;
use cuts::CUTS;

#[derive(Clone, Debug)]
pub struct Case {
    pub module: Module,
    pub pipeline: Pipeline,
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

/// A case that the test accepts always replaces the current one, so the test can show progress.
pub fn reduce(mut case: Case, test: &mut dyn FnMut(&Case) -> Answer) -> Case {
    let allowed = Validity::of(&case.module);
    loop {
        let before = case.weight();
        for cut in CUTS {
            let mut chunk = cut.sites(&case).len();
            while chunk > 0 {
                let (mut sites, mut start) = (cut.sites(&case), 0);
                while start < sites.len() {
                    let mut smaller = case.clone();
                    cut.apply(&mut smaller, &sites[start..sites.len().min(start + chunk)]);
                    let is_candidate = smaller.weight() < case.weight()
                        && Validity::of(&smaller.module) <= allowed;
                    match if is_candidate { test(&smaller) } else { Answer::Passes } {
                        Answer::StillFails => {
                            case = smaller;
                            sites = cut.sites(&case);
                        }
                        Answer::Passes => start += chunk,
                        Answer::Stop => return case,
                    }
                }
                chunk /= 2;
            }
        }
        if case.weight() == before {
            return case;
        }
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

impl Case {
    /// Every accepted cut lowers this, so reduction ends.
    fn weight(&self) -> (usize, usize) {
        let Module { header, globals, declarations, functions } = &self.module;
        let bodies: usize = functions.iter().map(weight).sum();
        (self.pipeline.items.len(), header.len() + globals.len() + declarations.len() + bodies)
    }
}

/// Roughly, four for each line that the short form spends.
fn weight(func: &Function) -> usize {
    let insts = func.placed().map(|(_, value)| if func[value].is_literal() { 1 } else { 4 });
    let ends = func.layout.iter().map(|&block| {
        4 + usize::from(func[block].jump.is_some()) + func[block].seam.condition().map_or(0, |_| 4)
    });
    insts.chain(ends).sum::<usize>() + func.declared.len()
}

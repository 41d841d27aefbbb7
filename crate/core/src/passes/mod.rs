//! The passes. Each is one function from a body and a [`Context`] to whether it changed anything,
//! and one row in [`PASSES`].

mod analyses;
mod const_fold;
mod const_prop;
mod continue_constructs;
mod copy_prop;
mod dce;
mod dead_cf;
mod edit;
mod from_ssa;
mod lcssa;
mod licm;
mod loop_unroll;
mod lower_to_gotos;
mod remove_phis;
mod repair_ssa;
mod simplify_loops;
mod structurize;
mod table;
mod vars_to_ssa;

pub(crate) use table::NO_REPAIR;
pub use table::{PASSES, PRESETS};

use crate::event::Recorder;
use crate::ir::{Function, Variable};

#[derive(Debug)]
pub struct Pass {
    pub name: &'static str,
    /// Mesa's names for it.
    pub aliases: &'static [&'static str],
    pub kind: Kind,
    pub summary: &'static str,
    pub needs: &'static [Need],
    pub options: &'static [PassOption],
    pub run: fn(&mut Function, &mut Context) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Keeps valid SSA valid.
    Rewrite,
    /// Leaves valid SSA, whatever it was given.
    Repair,
    /// At most leaves marks.
    Analysis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Structured,
    ValidSsa,
    NoContinueConstruct,
}

#[derive(Debug, PartialEq)]
pub struct PassOption {
    pub name: &'static str,
    pub summary: &'static str,
    /// The default of an option that takes a number.
    pub default: Option<u64>,
    /// It makes the pass wrong or worse, to show why the pass is as it is.
    pub is_fault: bool,
    /// A pass takes at most one of the options that are its choices.
    pub is_choice: bool,
}

/// The options given to a pass, with the numbers of those that take one.
pub type Options = Vec<(&'static PassOption, Option<u64>)>;

pub struct Context<'a> {
    pub options: &'a Options,
    pub globals: &'a [Variable],
    pub recorder: &'a mut Recorder,
    /// Set by a pass that gives up, leaving the body as it was. It completes "The pass ...".
    pub refusal: Option<String>,
}

impl Context<'_> {
    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|(given, _)| given.name == option)
    }

    pub fn number(&self, option: &PassOption) -> u64 {
        let given = self.options.iter().find(|(given, _)| given.name == option.name);
        given.and_then(|(_, number)| *number).or(option.default).unwrap_or(0)
    }
}

impl Pass {
    pub fn named(name: &str) -> Option<&'static Self> {
        PASSES.iter().find(|pass| pass.name == name || pass.aliases.contains(&name))
    }
}

impl PassOption {
    /// For two options of one pass: whether they cannot be given together.
    pub fn excludes(&self, other: &Self) -> bool {
        self.is_choice && other.is_choice && self != other
    }
}

impl Need {
    pub fn description(self) -> &'static str {
        match self {
            Self::Structured => "structured control flow",
            Self::ValidSsa => "valid SSA",
            Self::NoContinueConstruct => "loops without continue constructs",
        }
    }

    pub fn provider(self) -> &'static str {
        match self {
            Self::Structured => "lower_goto_ifs",
            Self::ValidSsa => "repair_ssa",
            Self::NoContinueConstruct => "lower_continue_constructs",
        }
    }
}

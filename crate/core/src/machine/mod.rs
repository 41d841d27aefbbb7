//! The lane machine and the wave machine.
//!
//! A module is first [`compile`]d to one flat list of [`step`]s over registers. Each [`lane`] runs
//! that list by itself ([`interpret`]), until it ends or has to wait for others. [`schedule`]
//! decides who runs next, and lets lanes meet for a barrier, a [`subgroup`] operation or one on
//! [`quads`]. The wave machine is the same, but that lanes meet after every instruction ([`wave`]).
//!
//! Arithmetic, branches and calls have steps of their own. Any other instruction has an [`action`],
//! which [`execute`] hands to the file for its kind. All lanes share one [`world`], and what is
//! neither given nor computed comes from the [`oracle`]. LLVM IR also has a [`process`].

mod action;
mod arguments;
mod atomics;
mod built_ins;
mod bytes;
mod checked;
mod class;
mod compile;
mod derefs;
mod execute;
mod figure_inputs;
mod heap;
mod images;
mod inputs;
mod interface;
mod interpret;
mod lane;
mod launch;
mod leeway;
mod memory;
mod named;
mod opaque;
mod options;
mod oracle;
mod outcome;
mod palette;
mod process;
mod quads;
mod resources;
mod run_error;
mod schedule;
mod sharing;
mod source;
mod space;
mod step;
mod subgroup;
mod textures;
mod variables;
mod varyings;
mod wave;
mod world;

pub use figure_inputs::{FigureInput, InputKind, InputPart, figure_inputs};
pub use inputs::{Inputs, Origin};
pub use interface::Interface;
pub(crate) use interface::{InterfaceUse, Stability, interface_of, operation_name};
pub use launch::Launch;
pub(crate) use leeway::Perturbation;
pub use named::{InputPlace, named_inputs};
pub(crate) use options::Checking;
pub use options::{Machine, Options, Refusal, Strictness};
pub(crate) use oracle::mix;
pub use oracle::{Oracle, Question};
pub use outcome::{
    BufferWord, Location, Observation, Outcome, Race, Site, Stop, TraceEntry, TracedOperand,
    Watched,
};
pub(crate) use outcome::{Sample, TakenCase, Truths};
pub(crate) use palette::{Dictionary, Palette};
pub(crate) use process::Choice;
pub(crate) use resources::Resources;
pub use resources::has_default_buffer;
pub use run_error::{ArgumentKind, RunError};
pub(crate) use sharing::Unordered;
pub use space::{NUMBERED_BUFFERS, Space, Texel, Varying};
pub use variables::identity;
pub use world::LineHandler;

use crate::ir::Module;
use compile::compile;
use step::Code;
pub(crate) use step::Cooperation;
use world::World;

/// A module that is ready to run any number of times.
pub struct Runner<'a> {
    pub module: &'a Module,
    pub options: Options,
    pub(crate) checking: Checking,
    code: Code,
}

impl<'a> Runner<'a> {
    pub fn new(module: &'a Module, machine: Machine) -> Self {
        Self::with_options(module, Options { machine, ..Options::default() })
    }

    pub fn with_options(module: &'a Module, options: Options) -> Self {
        Self::for_checker(module, options, Checking::none(module))
    }

    pub(crate) fn for_checker(
        module: &'a Module,
        mut options: Options,
        checking: Checking,
    ) -> Self {
        if options.machine.refusal(module).is_some() {
            options.machine = Machine::Lane;
        }
        let code = compile(module, &options, &checking);
        Self { module, options, checking, code }
    }

    pub(crate) fn cooperation(&self) -> Cooperation {
        self.code.cooperation
    }

    /// `fuel` is how many instructions each lane may run.
    pub fn run(&self, inputs: &Inputs, oracle: &mut Oracle, fuel: u64) -> Outcome {
        schedule::run(World::new(self, inputs, oracle), fuel)
    }

    /// Each line that the program prints goes to `output` at once, and is not kept in the outcome.
    pub fn stream(
        &self,
        inputs: &Inputs,
        oracle: &mut Oracle,
        fuel: u64,
        output: &mut LineHandler,
    ) -> Outcome {
        let mut world = World::new(self, inputs, oracle);
        world.output = Some(output);
        schedule::run(world, fuel)
    }

    pub(crate) fn run_perturbed(
        &self,
        inputs: &Inputs,
        oracle: &mut Oracle,
        fuel: u64,
        perturbation: Perturbation,
    ) -> Outcome {
        let mut world = World::new(self, inputs, oracle);
        world.perturbation = Some(perturbation);
        schedule::run(world, fuel)
    }
}

//! The lane machine and the wave machine.
//!
//! They are one interpreter ([`wave`]): the lane machine runs each lane as a wave of its own, one
//! after another. What cannot be computed still runs, as an opaque operation ([`oracle`]).
//!
//! Before a run, each function gets a [`plan`], which gives each instruction an [`action`], and
//! [`execute`] hands each action to the file for its kind: [`derefs`], [`bytes`], [`opaque`] or
//! [`checked`]. A wave keeps its values in [`registers`], and all lanes share one [`world`].

mod action;
mod arguments;
mod buffers;
mod bytes;
mod checked;
mod class;
mod derefs;
mod execute;
mod frame;
mod heap;
mod inputs;
mod interface;
mod lane_set;
mod opaque;
mod oracle;
mod outcome;
mod plan;
mod registers;
mod run_error;
mod sharing;
mod source;
mod variables;
mod wave;
mod world;

pub use inputs::Inputs;
pub use interface::Interface;
pub(crate) use interface::interfaces_of;
pub use oracle::Oracle;
pub use outcome::{
    BufferWord, Location, NUMBERED_BUFFERS, Observation, Outcome, Site, Space, Stop, TraceEntry,
    TracedOperand, Watched,
};
pub use run_error::{ArgumentKind, RunError};
pub use world::LineHandler;

use crate::ir::Module;
use crate::limits;
use plan::FunctionPlan;
use wave::Wave;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Machine {
    #[default]
    Lane,
    /// Runs a goto body as the lane machine would, since only structure says where lanes meet again.
    Wave,
}

/// Why a machine cannot run a module in its own way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    HasGotos,
}

/// Which uses of an undefined value fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Strictness {
    #[default]
    Lenient,
    /// No undefined value is printed, passed, returned or on the heap, and all memory is freed.
    Effects,
    /// Nor is one computed with, or a variable read before it is assigned. This is only for a
    /// program as it was written: a pass may rightly do both, where the result goes unused.
    Everything,
}

/// A module that is ready to run any number of times.
pub struct Runner<'a> {
    pub module: &'a Module,
    machine: Machine,
    plans: Vec<FunctionPlan>,
    /// The function whose paths and values are kept.
    pub watched: Option<usize>,
    pub strictness: Strictness,
    /// Cells of memory, registers and trace that a run may hold.
    pub cell_limit: usize,
}

impl<'a> Runner<'a> {
    pub fn new(module: &'a Module, machine: Machine) -> Self {
        let machine = if machine.refusal(module).is_some() { Machine::Lane } else { machine };
        let plans =
            module.functions.iter().map(|func| FunctionPlan::new(module, func, machine)).collect();
        Self {
            module,
            machine,
            plans,
            watched: None,
            strictness: Strictness::Lenient,
            cell_limit: limits::MACHINE_CELLS,
        }
    }

    /// `fuel` is how many instructions each lane may run.
    pub fn run(&self, inputs: &Inputs, oracle: &mut Oracle, fuel: u64) -> Outcome {
        self.run_lanes(inputs, oracle, fuel, None)
    }

    /// Each line that the program prints goes to `output` at once, and is not kept in the outcome.
    pub fn stream(
        &self,
        inputs: &Inputs,
        oracle: &mut Oracle,
        fuel: u64,
        output: &mut LineHandler,
    ) -> Outcome {
        self.run_lanes(inputs, oracle, fuel, Some(output))
    }

    fn run_lanes<'r>(
        &'r self,
        inputs: &'r Inputs,
        oracle: &'r mut Oracle,
        fuel: u64,
        output: Option<&'r mut LineHandler<'r>>,
    ) -> Outcome {
        let width = match self.machine {
            Machine::Lane => 1,
            Machine::Wave => inputs.lanes,
        };
        let mut wave = Wave::new(self, inputs, oracle, width);
        wave.world.output = output;
        for first_lane in (0..inputs.lanes).step_by(width) {
            if let Err(stop) = wave.run(first_lane, fuel) {
                return wave.world.into_outcome(Some(stop));
            }
        }
        wave.world.into_outcome(None)
    }
}

impl Machine {
    pub fn refusal(self, module: &Module) -> Option<Refusal> {
        let has_gotos = module.functions.iter().any(|func| !func.is_structured());
        if self == Self::Wave && has_gotos { Some(Refusal::HasGotos) } else { None }
    }
}

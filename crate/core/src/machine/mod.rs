//! The lane machine and the wave machine.
//!
//! They are one interpreter ([`wave`]): the lane machine runs each lane as a wave of its own, one
//! after another. What cannot be computed still runs, as an opaque operation ([`oracle`]).

mod buffers;
mod effects;
mod heap;
mod memory;
mod oracle;
mod outcome;
mod plan;
mod printing;
mod registers;
mod strict;
mod variables;
mod wave;

use std::collections::BTreeMap;
use std::io::Write;

pub use oracle::Oracle;
pub use outcome::{
    Location, NUMBERED_BUFFERS, Observation, Outcome, Site, Space, Stop, TraceEntry, Watched,
};
pub(crate) use plan::opaque_kind;
pub use strict::Strictness;

use crate::ir::Module;
use crate::limits;
use plan::Plan;
use wave::Wave;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Machine {
    #[default]
    Lane,
    /// Runs a goto body as the lane machine would, since only structure says where lanes meet again.
    Wave,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Inputs {
    pub lanes: usize,
    /// Storage buffers by index. Past its end a buffer reads 0 and drops writes.
    pub buffers: BTreeMap<u64, Vec<u32>>,
    /// For the parameters of the entry function.
    pub arguments: Vec<String>,
    /// Decides all that is not given.
    pub seed: u64,
}

impl Inputs {
    /// The buffer grows to hold the word.
    pub fn set_word(&mut self, buffer: u64, index: u64, word: u32) {
        let words = self.buffers.entry(buffer).or_default();
        words.resize(words.len().max(index as usize + 1), 0);
        words[index as usize] = word;
    }
}

impl Machine {
    /// Why it cannot run the module in its own way.
    pub fn refusal(self, module: &Module) -> Option<&'static str> {
        let has_gotos = module.functions.iter().any(|func| !func.is_structured());
        (self == Self::Wave && has_gotos)
            .then_some("the wave machine needs structured control flow: run lower_goto_ifs first")
    }
}

impl Default for Inputs {
    fn default() -> Self {
        Self { lanes: 8, buffers: BTreeMap::new(), arguments: Vec::new(), seed: 0 }
    }
}

/// A module that is ready to run any number of times.
pub struct Runner<'a> {
    pub module: &'a Module,
    machine: Machine,
    plans: Vec<Plan>,
    /// The function whose paths and values are kept.
    pub watched: Option<usize>,
    pub strictness: Strictness,
    /// Cells of memory, registers and trace that a run may hold.
    pub cell_limit: usize,
}

impl<'a> Runner<'a> {
    pub fn new(module: &'a Module, machine: Machine) -> Self {
        let machine = if machine.refusal(module).is_some() { Machine::Lane } else { machine };
        let plans = module.functions.iter().map(|func| Plan::new(module, func, machine)).collect();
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

    /// What the program prints goes to `output` at once, and is not kept in the outcome.
    pub fn stream(
        &self,
        inputs: &Inputs,
        oracle: &mut Oracle,
        fuel: u64,
        output: &mut dyn Write,
    ) -> Outcome {
        self.run_lanes(inputs, oracle, fuel, Some(output))
    }

    fn run_lanes<'r>(
        &'r self,
        inputs: &'r Inputs,
        oracle: &'r mut Oracle,
        fuel: u64,
        output: Option<&'r mut dyn Write>,
    ) -> Outcome {
        let together = if self.machine == Machine::Wave { inputs.lanes } else { 1 };
        let mut wave = Wave::new(self, inputs, oracle, together);
        wave.world.output = output;
        let stop =
            (0..inputs.lanes).step_by(together).try_for_each(|first| wave.run(first, fuel)).err();
        wave.into_outcome(stop)
    }
}

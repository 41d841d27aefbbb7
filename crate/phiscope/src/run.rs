//! One run of one step, for a person to look at.

use phiscope_core::check::describe_stop;
use phiscope_core::ir::Module;
use phiscope_core::limits;
use phiscope_core::machine::{
    Inputs, Location, Machine, NUMBERED_BUFFERS, Oracle, Outcome, Runner, Space,
};
use phiscope_core::text::{ShortForm, literal};

use crate::Error;
use crate::inputs;

pub struct Run {
    pub outcome: Outcome,
    /// The inputs, with the first and then the final contents of the storage buffers.
    pub before: Inputs,
    pub after: Inputs,
    /// Why the run ended early.
    pub stop: Option<String>,
}

/// A buffer that was not given is listed up to this many words.
const LISTED_WORDS: u64 = 1 << 16;

pub fn run(
    module: &Module,
    inputs: &Inputs,
    machine: Machine,
    watched: Option<usize>,
) -> Result<Run, Error> {
    if let Some(reason) = machine.refusal(module) {
        return Err(Error::whole(reason));
    }
    let mut runner = Runner::new(module, machine);
    runner.watched = watched;
    // Someone who watches is waiting for a picture.
    let fuel = if watched.is_some() { 16 * limits::CHECK_FUEL } else { limits::RUN_FUEL }
        / inputs.lanes as u64;
    let outcome = runner.run(inputs, &mut Oracle::new(inputs.seed), fuel);
    let (mut before, mut after) = (inputs.clone(), inputs.clone());
    let is_listed = |buffer: u64, index: u64| {
        inputs.buffers.contains_key(&buffer) || (buffer < NUMBERED_BUFFERS && index < LISTED_WORDS)
    };
    for (&(buffer, index), &first) in
        outcome.touched_words.iter().filter(|((buffer, index), _)| is_listed(*buffer, *index))
    {
        let last = outcome
            .written
            .get(&Location::Word(Space::Storage(buffer), index))
            .map_or(first, |seen| seen.bits as u32);
        before.set_word(buffer, index, first);
        after.set_word(buffer, index, last);
    }
    let stop =
        outcome.stop.as_ref().map(|stop| format!("the program {}", describe_stop(module, stop)));
    Ok(Run { outcome, before, after, stop })
}

impl Run {
    pub fn buffers_json(&self) -> String {
        format!("{{{}}}", inputs::buffers_json(&self.after))
    }

    /// What the buffers do not show: outputs, undefined words, and opaque side effects.
    pub fn other_effects(&self, module: &Module) -> Vec<String> {
        const SHOWN: usize = 64;
        let forms: Vec<_> =
            module.functions.iter().map(|func| ShortForm::new(module, func)).collect();
        let written = self.outcome.written.iter().filter(|(location, seen)| {
            !matches!(location, Location::Word(Space::Storage(..NUMBERED_BUFFERS), _))
                || seen.defined == 0
        });
        let written = written.take(SHOWN).map(|(location, seen)| {
            let inst = &module.functions[seen.writer.function][seen.writer.value];
            let is_float = inst
                .operands
                .iter()
                .any(|operand| forms[seen.writer.function].is_float(operand.value, 0));
            let value = if seen.defined == 0 {
                "undefined".into()
            } else {
                literal(seen.bits, seen.size, is_float)
            };
            format!("lane {}: {location} = {value}", seen.writer.lane)
        });
        let traced = self
            .outcome
            .traces
            .iter()
            .flatten()
            .filter(|_| self.outcome.printed.is_empty())
            .take(SHOWN)
            .map(|entry| {
                let operands: Vec<_> = entry
                    .operands
                    .iter()
                    .map(|cell| cell.map_or("undefined".into(), |bits| literal(bits, 32, false)))
                    .collect();
                let given = if operands.is_empty() {
                    String::new()
                } else {
                    format!(", given {}", operands.join(", "))
                };
                format!(
                    "lane {}: {}{given}",
                    entry.site.lane,
                    forms[entry.site.function].instruction(entry.site.value).string
                )
            });
        written.chain(traced).collect()
    }
}

//! One run of one step, for a person to look at.

use std::collections::BTreeMap;

use phiscope_core::ir::{Intrinsic, Module, Op};
use phiscope_core::limits;
use phiscope_core::machine::{
    self, BufferWord, InputKind, Inputs, LineHandler, Location, NUMBERED_BUFFERS, Observation,
    Options, Oracle, Origin, Outcome, Runner, Site, Space, Stop, Strictness, TraceEntry,
};
use phiscope_core::text::ShortForm;
use phiscope_protocol::wording::counted;
use phiscope_protocol::{Error, Machine};

use super::c_arguments::written_lists;
use super::inputs;
use super::made_up::MadeUp;
use super::observed::{Observer, Showing};
use super::outputs::{Number, output_fields, output_part, outputs};
use super::run_words::{describe_location, describe_operand, describe_refusal, describe_stop};
use super::spelled::{Entry, Known, by_input, given_parts};
use super::terms::Terms;

pub struct Run {
    pub outcome: Outcome,
    /// The inputs, with the first and then the final contents of the storage buffers.
    pub before: Inputs,
    pub after: Inputs,
    /// Why the run ended early.
    pub stop: Option<String>,
    pub made_up: MadeUp,
}

/// A buffer that was not given is listed up to this many words.
const LISTED_WORDS: u64 = 1 << 16;
/// A run that reaches a limit may have shown millions of numbers.
const OBSERVED_OF_ENDLESS_RUN: usize = 10_000;

/// For the page, which shows the paths and values of the watched function.
pub fn run(
    module: &Module,
    inputs: &Inputs,
    machine: Machine,
    watched: usize,
) -> Result<Run, Error> {
    let runner = runner(module, machine, Options { watched: Some(watched), ..Options::default() })?;
    // Someone who watches is waiting for a picture.
    let fuel = 16 * limits::CHECK_FUEL;
    let oracle = &mut Oracle::new(inputs);
    let outcome = runner.run(inputs, oracle, fuel / inputs.lanes as u64);
    Ok(finished(&runner, inputs, oracle, fuel, outcome))
}

/// For the command. Each line goes to `output` as the program prints it.
pub fn stream(
    module: &Module,
    inputs: &Inputs,
    machine: Machine,
    strictness: Strictness,
    output: &mut LineHandler,
) -> Result<Run, Error> {
    let options = Options { strictness, cell_limit: limits::RUN_CELLS, ..Options::default() };
    let runner = runner(module, machine, options)?;
    let lane_fuel = limits::RUN_FUEL / inputs.lanes as u64;
    let oracle = &mut Oracle::new(inputs);
    let outcome = runner.stream(inputs, oracle, lane_fuel, output);
    Ok(finished(&runner, inputs, oracle, limits::RUN_FUEL, outcome))
}

pub(super) fn core_machine(machine: Machine) -> machine::Machine {
    match machine {
        Machine::Lane => machine::Machine::Lane,
        Machine::Wave => machine::Machine::Wave,
    }
}

fn runner(module: &Module, machine: Machine, options: Options) -> Result<Runner<'_>, Error> {
    let machine = core_machine(machine);
    match machine.refusal(module) {
        Some(refusal) => Err(Error::whole(describe_refusal(refusal))),
        None => Ok(Runner::with_options(module, Options { machine, ..options })),
    }
}

fn finished(runner: &Runner, inputs: &Inputs, oracle: &Oracle, fuel: u64, outcome: Outcome) -> Run {
    let mut before = inputs.clone();
    let mut after = inputs.clone();
    let mut words = BTreeMap::new();
    for (&origin, &bits) in &inputs.values {
        if let Origin::Word(Space::Storage(buffer), index) = origin {
            words.insert(BufferWord { buffer, index }, bits as u32);
        }
    }
    for question in &oracle.questions {
        // A store asks too, for what it has overwritten.
        if let Origin::Named(_) = question.origin
            && runner.module.inst(question.site.id()).has_result()
        {
            before.values.insert(question.origin, question.answer);
        }
    }
    words.extend(&outcome.touched_words);
    for (BufferWord { buffer, index }, first) in words {
        let is_small = buffer < NUMBERED_BUFFERS && index < LISTED_WORDS;
        let is_given = inputs.buffers.get(&buffer).is_some_and(|words| index < words.len() as u64);
        if !is_small && !is_given {
            continue;
        }
        let written = outcome.written.get(&Location::Word(Space::Storage(buffer), index));
        let last = written.map_or(first, |seen| seen.bits as u32);
        before.set_word(buffer, index, first);
        after.set_word(buffer, index, last);
    }
    let stop = outcome.stop.as_ref().map(|stop| explain(runner, fuel, stop));
    let made_up = MadeUp::of(runner.module, &outcome, oracle);
    Run { outcome, before, after, stop, made_up }
}

/// With the limit that was reached, or the line that failed.
fn explain(runner: &Runner, fuel: u64, stop: &Stop) -> String {
    const MILLION: usize = 1_000_000;
    let what = format!("the program {}", describe_stop(runner.module, stop));
    let limit = match stop {
        Stop::OutOfFuel => format!("{} million instructions", fuel / MILLION as u64),
        Stop::OutOfMemory => format!("{} million cells", runner.options.cell_limit / MILLION),
        Stop::OutOfStack => format!("{} calls in progress", limits::CALL_DEPTH),
        Stop::Interrupted => return what,
        Stop::Undefined(site) | Stop::Error(site, _) => {
            return match runner.module.functions[site.function].line(site.value) {
                None => what,
                Some(line) => format!("on line {line}, {what}"),
            };
        }
    };
    format!("{what}; the limit is {limit}")
}

impl Run {
    /// The buffers, and what the first lane that ran has shown and left in its outputs. Lines that
    /// were streamed are not kept, so if there were any, nothing is said to be `observed`.
    pub fn json(&self, module: &Module, has_streamed: bool) -> String {
        let mut fields = vec![inputs::buffers_json(&self.after)];
        let observed = self.observed(module);
        if !observed.is_empty() && !has_streamed {
            fields.push(format!("\"observed\": [{}]", observed.join(", ")));
        }
        let mut named = output_fields(&outputs(module, &self.outcome), self.first_lane());
        for known in self.final_contents(module) {
            named.extend(known.entries().iter().map(Entry::field));
        }
        named.extend(written_lists(module, &self.outcome));
        if !named.is_empty() {
            fields.push(format!("\"outputs\": {{{}}}", named.join(", ")));
        }
        format!("{{{}}}", fields.join(", "))
    }

    fn observed(&self, module: &Module) -> Vec<String> {
        let most = if self.is_endless() { OBSERVED_OF_ENDLESS_RUN } else { usize::MAX };
        let observer = Observer::new(module);
        let trace = &self.outcome.traces[self.first_lane()];
        observer.observed(trace).take(most).map(Number::json).collect()
    }

    fn is_endless(&self) -> bool {
        matches!(self.outcome.stop, Some(Stop::OutOfFuel | Stop::OutOfMemory | Stop::OutOfStack))
    }

    pub fn notes_on_observed(&self, module: &Module) -> Vec<String> {
        let observer = Observer::new(module);
        let observed = || observer.observed(&self.outcome.traces[self.first_lane()]);
        let mut notes = Vec::new();
        if self.is_endless() && observed().nth(OBSERVED_OF_ENDLESS_RUN).is_some() {
            notes.push(format!("`observed` has only the first {OBSERVED_OF_ENDLESS_RUN} numbers"));
        } else if observed().any(|number| !number.is_defined()) {
            notes.push("`null` is undefined, as what was never assigned is".into());
        }
        notes
    }

    /// Of a figure's arrays from outside, and of its other inputs that it has overwritten there.
    pub(crate) fn final_contents(&self, module: &Module) -> Vec<Known> {
        let written = &self.outcome.overwritten_inputs;
        let mut parts: BTreeMap<_, _> = given_parts(&self.before).collect();
        parts.extend(written);
        let mut all = by_input(module, parts.into_iter());
        all.retain(|Known { input, .. }| {
            matches!(input.kind, InputKind::Array { .. }) || written.contains_key(&input.whole())
        });
        all
    }

    pub fn first_lane(&self) -> usize {
        self.before.active_lanes()[0]
    }

    /// The writes and side effects that nothing else shows. `is_shown` tells the lanes whose outputs are.
    pub fn other_effects(
        &self,
        module: &Module,
        terms: Terms,
        is_shown: impl Fn(usize) -> bool,
    ) -> Vec<String> {
        let forms: Vec<_> =
            module.functions.iter().map(|func| ShortForm::new(module, func)).collect();
        let named = self.final_contents(module);
        let is_named = |path: &str| {
            named.iter().any(|known| path.split('[').next() == Some(&known.input.name))
        };
        let writes = self.outcome.written.iter().filter(|(location, seen)| {
            let output = output_part(module, location, module.inst(seen.writer.id()));
            let is_input = matches!(location, Location::Variable { path, .. } if is_named(path));
            !is_input
                && !self.lists(location, seen)
                && output.is_none_or(|output| !is_shown(output.lane))
        });
        let effects = self.outcome.traces.iter().flatten().filter(|entry| {
            let inst = module.inst(entry.site.id());
            // A program's numbers are shown as what it printed, and its choices as its path.
            let is_told = Showing::of(inst).is_some() || inst.is_intrinsic(Intrinsic::Any);
            !is_print(module, entry) && (terms == Terms::Shader || !is_told)
        });

        let observer = Observer::new(module);
        let mut lines = first_few(writes, "more write", |(location, seen)| {
            in_lane(terms, seen.writer.lane, describe_write(module, &forms, location, seen))
        });
        lines.extend(first_few(effects, "more side effect", |entry| {
            match (terms, &module.inst(entry.site.id()).op) {
                (Terms::Program, Op::Call(callee)) => describe_call(&observer, callee, entry),
                _ => in_lane(terms, entry.site.lane, describe_effect(&forms, entry)),
            }
        }));
        lines
    }

    /// Whether the buffers show this write.
    fn lists(&self, location: &Location, seen: &Observation) -> bool {
        let Location::Word(Space::Storage(buffer), index) = *location else { return false };
        let length = self.after.buffers.get(&buffer).map_or(0, Vec::len);
        seen.defined != 0 && index < length as u64
    }
}

fn is_print(module: &Module, entry: &TraceEntry) -> bool {
    module.inst(entry.site.id()).is_intrinsic(Intrinsic::Print) || entry.printed_line().is_some()
}

fn in_lane(terms: Terms, lane: usize, line: String) -> String {
    match terms {
        Terms::Shader => format!("lane {lane}: {line}"),
        Terms::Program => line,
    }
}

fn describe_write(
    module: &Module,
    forms: &[ShortForm],
    location: &Location,
    seen: &Observation,
) -> String {
    let place = describe_location(module, location, module.inst(seen.writer.id()));
    let value = Number::of(module, forms, seen).text();
    format!("{place} = {value}")
}

/// Of a function that is not defined.
fn describe_call(observer: &Observer, callee: &str, entry: &TraceEntry) -> String {
    let arguments: Vec<_> = observer.numbers(entry).into_iter().map(Number::decimal).collect();
    format!("it calls {callee}({})", arguments.join(", "))
}

fn describe_effect(forms: &[ShortForm], entry: &TraceEntry) -> String {
    let Site { function, value, .. } = entry.site;
    let instruction = forms[function].instruction(value).string;
    if entry.operands.is_empty() {
        return instruction;
    }
    let mut operands = Vec::new();
    for operand in &entry.operands {
        operands.push(describe_operand(operand.cell, operand.size, false));
    }
    format!("{instruction}, given {}", operands.join(", "))
}

/// With a last line that counts the rest.
fn first_few<T>(
    mut items: impl Iterator<Item = T>,
    noun: &str,
    describe: impl Fn(T) -> String,
) -> Vec<String> {
    const SHOWN: usize = 64;
    let mut lines: Vec<_> = items.by_ref().take(SHOWN).map(describe).collect();
    let rest = items.count();
    if rest > 0 {
        lines.push(format!("… and {}", counted(rest, noun)));
    }
    lines
}

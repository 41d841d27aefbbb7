//! The one way through a program: read its dumps, then run its pipeline from the last of them.
//!
//! The walk keeps nothing. It copies a module only if the observer holds on to it.

use std::rc::Rc;

use phiscope_core::driver::Driver;
use phiscope_core::edit::trace_lines;
use phiscope_core::ir::{Module, Notation};
use phiscope_core::pipeline::Pipeline;
use phiscope_core::verify::verify;
use phiscope_protocol::{Error, Program};
use rustc_hash::FxHashSet;

use super::llvm_log::ChangedFunction;
use super::pipeline;
use super::source::{Dump, Source, error_of};
use super::step::{Origin, Step};
use super::syntax::reword;

/// Returns the module after the last step. `source` is the program's, opened.
pub fn walk(
    source: &Source,
    program: &Program,
    plan: Plan,
    observer: &mut dyn Observer,
) -> Result<Rc<Module>, Error> {
    let pipeline = pipeline::parse(&program.pipeline)?;
    let mut module = DumpReader::new(source, program, plan).read(observer)?;
    if !pipeline.items.is_empty() {
        run_passes(&pipeline, &mut module, plan.verification, observer);
    }
    Ok(module)
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub dumps: Dumps,
    pub verification: Verification,
    /// The one that the modules are shown in.
    pub notation: Notation,
    /// Whether what the passes make is to get source lines, which takes some time.
    pub traces_lines: bool,
}

impl Plan {
    /// A module that has just been read.
    pub fn adopt(self, mut module: Module) -> Rc<Module> {
        module.notation = self.notation;
        if self.traces_lines {
            for func in &mut module.functions {
                trace_lines(func);
            }
        }
        Rc::new(module)
    }
}

/// Which dumps of a log are read.
#[derive(Clone, Copy)]
pub enum Dumps {
    All,
    /// Only the one that the pipeline goes on from.
    Last,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verification {
    On,
    Off,
}

pub trait Observer {
    /// Before each dump. It is one of `count`.
    fn will_read(&mut self, _dump: usize, _count: usize) {}

    /// After the last dump, and before the first pass.
    fn has_read(&mut self, reading: Reading);

    /// After each dump that can be read, and each pass, even an idle one.
    fn step(&mut self, step: Step, module: &Rc<Module>);

    /// In place of [`Self::step`], for a dump of which only the changed functions have been read.
    fn local_step(&mut self, _step: Step, _changed: &[ChangedFunction]) {}
}

/// What there is to say about the dumps that were read.
#[derive(Default)]
pub struct Reading {
    pub notes: Vec<Error>,
    pub mesa_errors: Vec<Error>,
    /// The mistake in the dump that the pipeline should go on from. An earlier dump stands in.
    pub unread_end: Option<Error>,
}

struct DumpReader<'a> {
    source: &'a Source,
    shader: usize,
    /// The dump that the user chose to go on from.
    chosen: Option<usize>,
    plan: Plan,
    reading: Reading,
    /// The words of the notes so far.
    said: FxHashSet<String>,
    /// The last dump that could be read.
    module: Option<Rc<Module>>,
    /// A later one, of which only the change has been read.
    last_local_step: Option<usize>,
    is_valid: bool,
    /// The titles of the dumps since then. The next step shows the work of all their passes.
    titles: Vec<String>,
    /// The mistake that is first in the text.
    first_error: Option<Error>,
}

impl<'a> DumpReader<'a> {
    fn new(source: &'a Source, program: &Program, plan: Plan) -> Self {
        Self {
            source,
            shader: source.nearest_shader(program.shader),
            chosen: program.dump,
            plan,
            reading: Reading::default(),
            said: FxHashSet::default(),
            module: None,
            last_local_step: None,
            is_valid: false,
            titles: Vec::new(),
            first_error: None,
        }
    }

    /// Returns the module that the pipeline starts from. It fails if no dump can be read.
    fn read(mut self, observer: &mut dyn Observer) -> Result<Rc<Module>, Error> {
        let last_in_log = self.source.dump_count(self.shader) - 1;
        let last = self.chosen.unwrap_or(last_in_log).min(last_in_log);
        self.reading.notes = self.source.notes(self.shader);
        match self.plan.dumps {
            Dumps::All => {
                let dumps = self.source.dumps_up_to(self.shader, last);
                for &dump in &dumps {
                    if Some(&dump) == dumps.last() || !self.read_change(dump, observer) {
                        self.read_dump(dump, observer);
                    }
                }
            }
            Dumps::Last => {
                self.read_dump(last, observer);
                let is_cut_off = self.module.is_none() && self.reading.unread_end.is_none();
                if is_cut_off && last > 0 {
                    self.titles.clear();
                    self.read_dump(last - 1, observer);
                }
            }
        }
        if let Some(dump) = self.last_local_step {
            let module = self.source.parse(self.shader, dump)?.module;
            self.module = Some(self.plan.adopt(module));
        }
        // A log can do without a dump, but two files are there to be compared.
        if self.source.is_pair_of_files()
            && let Some(error) = self.first_error
        {
            return Err(error);
        }
        let Some(module) = self.module else {
            return Err(self.first_error.expect("a dump that gives no module gives an error"));
        };
        observer.has_read(self.reading);
        Ok(module)
    }

    fn read_dump(&mut self, index: usize, observer: &mut dyn Observer) {
        observer.will_read(index, self.source.dump_count(self.shader));
        self.titles.push(self.source.dump_title(self.shader, index));
        match self.source.parse(self.shader, index) {
            Ok(dump) => self.add_step(index, dump, observer),
            Err(error) => self.leave_out(error),
        }
    }

    /// An LLVM log has a step for each pass on each function. To read the whole module for each
    /// would take time in the square of its size. Returns whether the step could do without.
    fn read_change(&mut self, index: usize, observer: &mut dyn Observer) -> bool {
        let follows_valid_step = self.is_valid && self.titles.is_empty();
        let Some(log) = self.source.llvm_log().filter(|_| follows_valid_step) else { return false };
        let in_log = log.step(self.shader, index);
        let Some(change) = log.read_change(in_log) else { return false };
        observer.will_read(index, self.source.dump_count(self.shader));
        self.add_notes(change.notes.into_iter().map(error_of).collect());
        let step = Step {
            title: in_log.title.clone(),
            origin: Origin::Dump(index),
            changed: true,
            violations: Vec::new(),
            is_at_fault: false,
            remark: None,
        };
        observer.local_step(step, &change.functions);
        self.last_local_step = Some(index);
        true
    }

    fn add_notes(&mut self, mut notes: Vec<Error>) {
        // The steps of an LLVM log share most of their text, and would repeat what is said of it.
        if self.source.llvm_log().is_some() {
            notes.retain(|note| self.said.insert(note.message.clone()));
        }
        self.reading.notes.extend(notes);
    }

    fn add_step(&mut self, index: usize, dump: Dump, observer: &mut dyn Observer) {
        self.add_notes(dump.notes);
        self.reading.mesa_errors.extend(dump.mesa_errors);
        self.reading.unread_end = None;
        let module = self.plan.adopt(dump.module);
        let mut violations = match self.plan.verification {
            Verification::On => verify(&module),
            Verification::Off => Vec::new(),
        };
        reword(&mut violations, &module);
        let was_valid = self.is_valid;
        self.is_valid = violations.is_empty();
        let step = Step {
            title: self.titles.join(" + "),
            origin: Origin::Dump(index),
            changed: true,
            violations,
            is_at_fault: was_valid && !self.is_valid,
            remark: None,
        };
        self.titles.clear();
        observer.step(step, &module);
        self.module = Some(module);
        self.last_local_step = None;
    }

    fn leave_out(&mut self, error: Error) {
        let is_cut_off = self.source.is_cut_off_at(&error);
        let cause = if is_cut_off { ", as the log is cut off" } else { "" };
        let note = format!("left this dump out{cause}: {}", error.message);
        self.reading.notes.push(Error::at(error.line, error.column, note));
        // A log that a crash cut off ends at its last whole dump, unless the user wants this one.
        if !is_cut_off || self.chosen.is_some() {
            self.reading.unread_end = Some(error.clone());
        }
        if self.first_error.as_ref().is_none_or(|first| error.line < first.line) {
            self.first_error = Some(error);
        }
    }
}

fn run_passes(
    pipeline: &Pipeline,
    module: &mut Rc<Module>,
    verification: Verification,
    observer: &mut dyn Observer,
) {
    let mut driver = match verification {
        Verification::On => Driver::new(pipeline, module),
        Verification::Off => Driver::unverified(pipeline),
    };
    while let Some(done) = driver.step(Rc::make_mut(module)) {
        let invocation = done.invocation.clone();
        let mut violations = driver.violations.clone();
        reword(&mut violations, module);
        let step = Step {
            title: invocation.to_string(),
            origin: Origin::Pass { invocation, item: done.item, round: done.round },
            changed: done.changed,
            violations,
            is_at_fault: done.is_at_fault,
            remark: done.remark,
        };
        observer.step(step, module);
    }
}

//! Every step of a walk: a log's dumps, then our passes.
//!
//! Passes are deterministic, so only a bounded number of modules is kept, and the rest is replayed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use phiscope_core::driver::Recording;
use phiscope_core::ir::{Module, Notation, Value};
use phiscope_core::pass::Pass;
use phiscope_front_llvm::log::Step as LlvmStep;
use phiscope_protocol::{Error, Program};

use super::counts::{Counts, FunctionCounts};
use super::front_ends::Linked;
use super::llvm_log::ChangedFunction;
use super::snapshots::{Snapshot, Snapshots};
use super::source::Source;
use super::step::{Origin, Step};
use super::walk::{Dumps, Observer, Plan, Reading, Verification, walk};
use crate::explain::{self, Replay, Story};
use crate::frame::{Frame, Keys, Outline};

pub struct Steps {
    pub source: Rc<Source>,
    pub shader: usize,
    /// That of every step's module.
    pub notation: Notation,
    /// Never empty. Idle passes are left out.
    pub list: Vec<Step>,
    /// One for each step.
    pub counts: Vec<Counts>,
    pub reading: Reading,
    snapshots: RefCell<Snapshots>,
    /// By function: the keys of the first dumps, as far as they have been asked for.
    keys: RefCell<BTreeMap<String, Vec<Rc<Keys>>>>,
}

/// Instructions and blocks, of about 100 bytes each.
const USUAL_BUDGET: usize = 500_000;

impl Steps {
    /// With every front end linked in.
    pub fn open(program: &Program) -> Result<Self, Error> {
        let source = Source::open(&program.source, program.language, &Linked)?;
        Self::new(Rc::new(source), program, &mut |_| ())
    }

    /// `source` is the program's, opened. `progress` is told in words what is being done.
    pub fn new(
        source: Rc<Source>,
        program: &Program,
        progress: &mut dyn FnMut(&str),
    ) -> Result<Self, Error> {
        let notation = source.notation(None);
        Self::in_notation(source, program, notation, progress)
    }

    pub fn in_notation(
        source: Rc<Source>,
        program: &Program,
        notation: Notation,
        progress: &mut dyn FnMut(&str),
    ) -> Result<Self, Error> {
        Self::with_budget(source, program, notation, USUAL_BUDGET, progress)
    }

    /// `budget` bounds the instructions and blocks in all the modules that are kept.
    pub fn with_budget(
        source: Rc<Source>,
        program: &Program,
        notation: Notation,
        budget: usize,
        progress: &mut dyn FnMut(&str),
    ) -> Result<Self, Error> {
        let mut steps = Self {
            source: source.clone(),
            shader: source.nearest_shader(program.shader),
            notation,
            list: Vec::new(),
            counts: Vec::new(),
            reading: Reading::default(),
            snapshots: RefCell::new(Snapshots::new(budget)),
            keys: RefCell::default(),
        };
        let plan = steps.plan();
        let result = walk(
            &source,
            program,
            plan,
            &mut Collector { steps: &mut steps, progress, latest: Vec::new() },
        )?;
        let last_change = steps.last_change(steps.last());
        steps.snapshots.get_mut().keep(last_change, result);
        Ok(steps)
    }

    fn plan(&self) -> Plan {
        let notation = self.notation;
        Plan { dumps: Dumps::All, verification: Verification::On, notation, traces_lines: true }
    }

    pub fn last(&self) -> usize {
        self.list.len() - 1
    }

    /// The step that stands in for one that may not exist. `None` asks for the last.
    pub fn nearest(&self, step: Option<usize>) -> usize {
        step.unwrap_or(usize::MAX).min(self.last())
    }

    /// The dump that this step is, or goes on from.
    pub fn last_dump(&self, step: usize) -> usize {
        self.list[..=step].iter().rposition(Step::is_dump).unwrap_or(0)
    }

    /// `None` for a dump.
    pub fn pass(&self, step: usize) -> Option<&'static Pass> {
        match &self.list[step].origin {
            Origin::Pass { invocation, .. } => Some(invocation.pass),
            Origin::Dump(_) => None,
        }
    }

    pub fn module(&self, step: usize) -> Rc<Module> {
        let step = self.last_change(step);
        let start = self.start_of_replay(step);
        let mut module = start.module;
        for replayed in start.step + 1..=step {
            if self.list[replayed].changed {
                self.apply(replayed, Rc::make_mut(&mut module), None);
            }
        }
        self.snapshots.borrow_mut().keep(step, module.clone());
        module
    }

    /// The function to show where none is chosen, if not the entry: the one that LLVM's pass changed.
    pub fn focus(&self, step: usize) -> Option<String> {
        let in_log = self.llvm_step(self.last_dump(step))?;
        let changed = &in_log.functions;
        let name = changed.iter().find(|name| *name == "main").or(changed.first())?;
        Some(self.module(step).functions[in_log.function_index(name)?].name.clone())
    }

    fn llvm_step(&self, step: usize) -> Option<&LlvmStep> {
        let Origin::Dump(dump) = self.list[step].origin else { return None };
        Some(self.source.llvm_log()?.step(self.shader, dump))
    }

    /// `None` gives the step's focus. A name that the step does not have gives the entry.
    pub fn frame(&self, step: usize, function: Option<&str>) -> Frame {
        let module = self.module(step);
        let index = function_index(&module, function.or(self.focus(step).as_deref()));
        let keys = self.keys(step, &module.functions[index].name, index);
        Frame { module, index, keys }
    }

    /// Runs the step's pass again, with the recorder on. The decision that places `wanted_phi` is
    /// told even if it comes after the limit.
    pub fn story(&self, step: usize, function: Option<&str>, wanted_phi: Option<Value>) -> Story {
        let Origin::Pass { invocation, .. } = &self.list[step].origin else {
            return match self.source.leaders() {
                [] => Story::default(),
                leaders => explain::tell_leaders(&self.frame(step, function), leaders),
            };
        };
        // The entry stands in for a function that the step removes.
        let shown = function.map(|name| self.frame(step, Some(name)));
        let before = self.frame(step - 1, shown.as_ref().map(|frame| &*frame.func().name));
        let violations = &self.list[step - 1].violations;
        explain::tell(invocation.pass, Replay::new(&before, invocation, violations, wanted_phi))
    }

    /// Runs a step's pass again on the module from before it.
    pub fn apply(&self, step: usize, module: &mut Module, recording: Option<Recording>) {
        if let Origin::Pass { invocation, .. } = &self.list[step].origin {
            invocation.apply(module, &self.list[step - 1].violations, recording);
        }
    }

    /// Our passes keep ids, so a step has the keys of its dump. `index` is the function's there.
    fn keys(&self, step: usize, function: &str, index: usize) -> Rc<Keys> {
        let dump = self.last_dump(step);
        let mut all = self.keys.borrow_mut();
        let known = all.entry(function.into()).or_insert_with(|| vec![Rc::default()]);
        let in_log = self.llvm_step(dump).map(|in_log| in_log.function_name(index));
        for next in known.len()..=dump {
            if in_log.is_some_and(|name| self.leaves_alone(next, name)) {
                known.push(known[next - 1].clone());
                continue;
            }
            let old = self.outline(next - 1, function);
            let new = self.outline(next, function);
            known.push(Rc::new(known[next - 1].inherit(&old, &new)));
        }
        known[dump].clone()
    }

    /// Whether the function that LLVM calls so is read just as it was at the dump before.
    fn leaves_alone(&self, step: usize, function: &str) -> bool {
        let (Some(before), Some(after)) = (self.llvm_step(step - 1), self.llvm_step(step)) else {
            return false;
        };
        after.follows(before)
            && after.is_local
            && after.functions.iter().all(|name| name != function)
    }

    fn outline(&self, step: usize, function: &str) -> Outline {
        let module = self.module(step);
        Outline::new(&module, &module.functions[function_index(&module, Some(function))])
    }

    fn last_change(&self, step: usize) -> usize {
        self.list[..=step].iter().rposition(|step| step.changed).unwrap_or(0)
    }

    /// The nearest module at or before the step. If none is kept, its dump is read again.
    fn start_of_replay(&self, step: usize) -> Snapshot {
        let first = self.last_dump(step);
        if let Some(snapshot) = self.snapshots.borrow().latest_in(first..=step) {
            return snapshot;
        }
        let Origin::Dump(index) = self.list[first].origin else {
            unreachable!("the first step is a dump")
        };
        let dump = self.source.parse(self.shader, index).expect("it was read before");
        Snapshot { step: first, module: self.plan().adopt(dump.module) }
    }
}

/// The function of that name, or else the entry.
pub fn function_index(module: &Module, name: Option<&str>) -> usize {
    name.and_then(|name| module.function_named(name)).unwrap_or_else(|| module.entry())
}

struct Collector<'a> {
    steps: &'a mut Steps,
    progress: &'a mut dyn FnMut(&str),
    /// For each function, at the latest step.
    latest: Vec<FunctionCounts>,
}

impl Observer for Collector<'_> {
    fn will_read(&mut self, dump: usize, count: usize) {
        (self.progress)(&format!("Reading dump {} of {count}", dump + 1));
    }

    fn has_read(&mut self, reading: Reading) {
        self.steps.reading = reading;
    }

    fn step(&mut self, step: Step, module: &Rc<Module>) {
        if !step.is_dump() {
            (self.progress)(&format!("Ran {}", step.title));
        }
        if step.is_idle() {
            return;
        }
        // Keeping a pass's module costs a copy, while a dump's is there anyway.
        let snapshots = self.steps.snapshots.get_mut();
        if step.is_dump() || (step.changed && snapshots.has_room_for(module)) {
            snapshots.keep(self.steps.list.len(), module.clone());
        }
        self.steps.list.push(step);
        self.latest = module.functions.iter().map(FunctionCounts::of).collect();
        self.steps.counts.push(Counts::of(&self.latest));
    }

    fn local_step(&mut self, step: Step, changed: &[ChangedFunction]) {
        for ChangedFunction { index, func } in changed {
            self.latest[*index] = FunctionCounts::of(func);
        }
        self.steps.list.push(step);
        self.steps.counts.push(Counts::of(&self.latest));
    }
}

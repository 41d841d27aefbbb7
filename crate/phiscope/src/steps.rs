//! The steps of a timeline: a log's dumps, then our passes.
//!
//! Passes are deterministic, so only a bounded number of modules is kept, and the rest is replayed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use phiscope_core::driver::{Driver, Progress};
use phiscope_core::event::Recorder;
use phiscope_core::ir::Module;
use phiscope_core::pipeline::{Invocation, Pipeline};
use phiscope_core::verify::{Violation, verify};

use crate::Error;
use crate::identity::Keys;
use crate::source::Source;
use crate::state::State;
use crate::stats::phi_count;

pub struct Steps {
    pub source: Rc<Source>,
    pub shader: usize,
    /// Never empty.
    pub list: Vec<Step>,
    pub notes: Vec<Error>,
    pub mesa_errors: Vec<Error>,
    /// The mistake in the dump that the pipeline should go on from. An earlier dump stands in.
    pub unread_end: Option<Error>,
    snapshots: RefCell<Snapshots>,
    /// By step and function.
    keys: RefCell<BTreeMap<(usize, String), Rc<Keys>>>,
}

pub struct Step {
    pub title: String,
    pub origin: Origin,
    pub changed: bool,
    /// Its violations are its own doing, and were not asked for.
    pub is_at_fault: bool,
    pub remark: Option<String>,
    pub violations: Vec<Violation>,
    pub phis: usize,
    pub blocks: usize,
    pub instructions: usize,
    /// By function: values from this number on were made by later steps.
    pub values_made: Vec<usize>,
}

pub enum Origin {
    Dump(usize),
    /// `item` is the index in the pipeline.
    Pass {
        invocation: Invocation,
        item: usize,
        round: Option<usize>,
    },
}

/// By step, the most recently used last.
#[derive(Default)]
struct Snapshots(Vec<(usize, Rc<Module>)>);

/// Instructions in all snapshots together, about 100 bytes each. A few are kept whatever their size.
const SNAPSHOT_INSTRUCTIONS: usize = 500_000;
const SNAPSHOTS_ALWAYS_KEPT: usize = 3;

impl Steps {
    pub fn new(
        source: Rc<Source>,
        state: &State,
        progress: &mut dyn FnMut(&str),
    ) -> Result<Self, Error> {
        let pipeline = Pipeline::parse(&state.pipeline)?;
        let shader = state.shader.min(source.shader_titles().len() - 1);
        let mut steps = Self {
            source,
            shader,
            list: Vec::new(),
            notes: Vec::new(),
            mesa_errors: Vec::new(),
            unread_end: None,
            snapshots: RefCell::default(),
            keys: RefCell::default(),
        };
        steps.read_dumps(state.dump, progress)?;
        if !pipeline.items.is_empty() {
            steps.run(&pipeline, progress);
        }
        Ok(steps)
    }

    fn read_dumps(
        &mut self,
        last: Option<usize>,
        progress: &mut dyn FnMut(&str),
    ) -> Result<(), Error> {
        let (passes, mut unread, mut first_error) =
            (self.source.passes(self.shader), Vec::new(), None);
        for (dump, pass) in
            passes.iter().enumerate().take(last.map_or(usize::MAX, |last| last.saturating_add(1)))
        {
            progress(&format!("Reading dump {} of {}", dump + 1, passes.len()));
            let unnamed = if dump == 0 { "input".into() } else { format!("dump {}", dump + 1) };
            unread.push(pass.clone().unwrap_or(unnamed));
            match self.source.parse(self.shader, dump) {
                Ok(parsed) => {
                    self.unread_end = None;
                    self.notes.extend(parsed.notes.into_iter().map(Error::from));
                    self.mesa_errors.extend(parsed.mesa_errors.into_iter().map(Error::from));
                    // The step after a dump that cannot be read shows the work of both passes.
                    let title = std::mem::take(&mut unread).join(" + ");
                    let (origin, violations) = (Origin::Dump(dump), verify(&parsed.module));
                    let is_at_fault = !violations.is_empty()
                        && self.list.last().is_some_and(|last| last.violations.is_empty());
                    let step = Step::new(title, origin, &parsed.module, violations);
                    self.list.push(Step { is_at_fault, ..step });
                    self.snapshots.get_mut().keep(self.list.len() - 1, Rc::new(parsed.module));
                }
                Err(error) => {
                    self.notes.push(left_out(&self.source, &error));
                    let is_excused = last.is_none() && self.source.is_cut_off_at(&error);
                    if !is_excused {
                        self.unread_end = Some(error.clone());
                    }
                    first_error.get_or_insert(error);
                }
            }
        }
        first_error.filter(|_| self.list.is_empty()).map_or(Ok(()), Err)
    }

    fn run(&mut self, pipeline: &Pipeline, progress: &mut dyn FnMut(&str)) {
        let mut module = Module::clone(&self.module(self.list.len() - 1));
        let mut driver = Driver::new(pipeline, &module, true);
        while let Some(done) = driver.step(&mut module) {
            progress(&format!("Ran {}", done.invocation));
            let is_news = done.changed || (done.remark.is_some() && done.round == Some(1));
            if done.round.is_some() && !is_news {
                continue;
            }
            let origin = Origin::Pass {
                invocation: done.invocation.clone(),
                item: done.item,
                round: done.round,
            };
            let step =
                Step::new(done.invocation.to_string(), origin, &module, driver.violations.clone());
            let Progress { changed, is_at_fault, remark, .. } = done;
            self.list.push(Step { changed, is_at_fault, remark, ..step });
            if changed && self.snapshots.get_mut().has_room(&module) {
                self.snapshots.get_mut().keep(self.list.len() - 1, Rc::new(module.clone()));
            }
        }
        let last = self.last_change(self.list.len() - 1);
        self.snapshots.get_mut().keep(last, Rc::new(module));
    }

    /// The step that stands in for one that may not exist. `None` asks for the last.
    pub fn nearest(&self, step: Option<usize>) -> usize {
        step.unwrap_or(usize::MAX).min(self.list.len() - 1)
    }

    fn last_change(&self, step: usize) -> usize {
        self.list[..=step].iter().rposition(|step| step.changed).unwrap_or(0)
    }

    /// The dump that this step is, or goes on from.
    pub fn last_dump(&self, step: usize) -> usize {
        self.list[..=step]
            .iter()
            .rposition(|step| matches!(step.origin, Origin::Dump(_)))
            .unwrap_or(0)
    }

    pub fn module(&self, step: usize) -> Rc<Module> {
        let (step, snapshots) = (self.last_change(step), &mut *self.snapshots.borrow_mut());
        let usable =
            snapshots.0.iter().filter(|(at, _)| (self.last_dump(step)..=step).contains(at));
        let (start, mut module) = usable.max_by_key(|(at, _)| *at).cloned().unwrap_or_else(|| {
            let start = self.last_dump(step);
            let Origin::Dump(dump) = self.list[start].origin else {
                unreachable!("the first step is a dump")
            };
            (
                start,
                Rc::new(self.source.parse(self.shader, dump).expect("it was read before").module),
            )
        });
        for replayed in (start + 1..=step).filter(|&replayed| self.list[replayed].changed) {
            self.apply(replayed, Rc::make_mut(&mut module), None);
        }
        snapshots.keep(step, module.clone());
        module
    }

    pub fn keys(&self, step: usize, function: &str) -> Rc<Keys> {
        let (dump, known) = (self.last_dump(step), &mut *self.keys.borrow_mut());
        let cached = |step| Some((step, known.get(&(step, function.to_owned()))?.clone()));
        let (start, mut keys) = (1..=dump).rev().find_map(cached).unwrap_or_default();
        for step in start + 1..=dump {
            let modules = [step - 1, step].map(|step| self.module(step));
            let dumps = modules.each_ref().map(|at| (&**at, function_index(at, Some(function))));
            keys = Rc::new(keys.inherit(dumps));
            known.insert((step, function.to_owned()), keys.clone());
        }
        keys
    }

    /// Runs a step's pass again on the module from before it.
    pub fn apply(
        &self,
        step: usize,
        module: &mut Module,
        recorded: Option<(usize, &mut Recorder)>,
    ) {
        if let Origin::Pass { invocation, .. } = &self.list[step].origin {
            invocation.apply(module, &self.list[step - 1].violations, recorded);
        }
    }

    pub fn pass_name(&self, step: usize) -> Option<&'static str> {
        if let Origin::Pass { invocation, .. } = &self.list[step].origin {
            Some(invocation.pass.name)
        } else {
            None
        }
    }
}

/// The note on a dump that cannot be read.
pub fn left_out(source: &Source, error: &Error) -> Error {
    let cause = if source.is_cut_off_at(error) { ", as the log is cut off" } else { "" };
    Error { message: format!("left this dump out{cause}: {}", error.message), ..error.clone() }
}

/// The function of that name, or else the entry.
pub fn function_index(module: &Module, name: Option<&str>) -> usize {
    name.and_then(|name| module.function_named(name)).unwrap_or_else(|| module.entry())
}

impl Step {
    fn new(title: String, origin: Origin, module: &Module, violations: Vec<Violation>) -> Self {
        let functions = module.functions.iter();
        let (phis, instructions) = (
            functions.clone().map(phi_count).sum(),
            functions.clone().map(|func| func.instruction_count()).sum(),
        );
        let blocks = functions.clone().map(|func| func.layout.len()).sum();
        let values_made = functions.map(|func| func.insts.len()).collect();
        Self {
            title,
            origin,
            changed: true,
            is_at_fault: false,
            remark: None,
            violations,
            phis,
            blocks,
            instructions,
            values_made,
        }
    }
}

impl Snapshots {
    fn size(module: &Module) -> usize {
        module.functions.iter().map(|func| func.insts.len() + func.blocks.len()).sum()
    }

    fn total(&self) -> usize {
        self.0.iter().map(|(_, module)| Self::size(module)).sum()
    }

    fn has_room(&self, module: &Module) -> bool {
        self.total() + Self::size(module) <= SNAPSHOT_INSTRUCTIONS
    }

    fn keep(&mut self, step: usize, module: Rc<Module>) {
        self.0.retain(|&(other, _)| other != step);
        self.0.push((step, module));
        while self.0.len() > SNAPSHOTS_ALWAYS_KEPT && self.total() > SNAPSHOT_INSTRUCTIONS {
            self.0.remove(0);
        }
    }
}

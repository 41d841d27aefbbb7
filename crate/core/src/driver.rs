//! Runs a pipeline, one pass at a time.

use std::fmt;

use crate::ir::{Facts, Function, Id, Local, Module};
use crate::limits;
use crate::pass::{Context, Kind, Need, OptionKind, Pass, RestOfModule};
use crate::passes::{continue_constructs, repair_ssa, structurize};
use crate::pipeline::{Invocation, Item, Pipeline};
use crate::recorder::Recorder;
use crate::verify::{Rule, Violation, verify};

/// A place in a pipeline. It follows `repeat` around until a round changes nothing.
pub struct Driver<'a> {
    pipeline: &'a Pipeline,
    next_item: usize,
    /// The innermost last.
    repeats: Vec<Repeat>,
    verifies: bool,
    /// What is wrong with the module as it now is. Empty if the driver does not verify.
    pub violations: Vec<Violation>,
}

struct Repeat {
    first_item: usize,
    round: usize,
    has_changed: bool,
}

/// What one step did.
pub struct Progress<'a> {
    pub invocation: &'a Invocation,
    /// The index in the pipeline.
    pub item: usize,
    /// Of the innermost `repeat`, counting from 1.
    pub round: Option<usize>,
    pub changed: bool,
    /// The module is invalid, and the pass had promised otherwise.
    pub is_at_fault: bool,
    pub remark: Option<Remark>,
}

/// Why a pass has not finished its work. Its text completes "The pass ...".
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Unmet(Need),
    /// With the verifier's message.
    Malformed(String),
    LimitReached(String),
}

/// What a pass did to a module.
#[derive(Default)]
pub struct Applied {
    pub changed: bool,
    /// Why it left a function alone.
    pub refusal: Option<Remark>,
}

/// The one function whose events are wanted, by its index in the module.
pub struct Recording<'a> {
    pub function: usize,
    pub recorder: &'a mut Recorder,
}

impl<'a> Driver<'a> {
    /// It verifies the module now, and after each change.
    pub fn new(pipeline: &'a Pipeline, module: &Module) -> Self {
        Self { verifies: true, violations: verify(module), ..Self::unverified(pipeline) }
    }

    pub fn unverified(pipeline: &'a Pipeline) -> Self {
        Self {
            pipeline,
            next_item: 0,
            repeats: Vec::new(),
            verifies: false,
            violations: Vec::new(),
        }
    }

    /// Runs the next pass, if there is one.
    pub fn step(&mut self, module: &mut Module) -> Option<Progress<'a>> {
        let invocation = self.advance_to_next_pass()?;
        let was_valid = self.violations.is_empty();
        let Applied { changed, refusal } = invocation.apply(module, &self.violations, None);
        if changed {
            self.note_change(module);
        }

        let has_repaired = invocation.pass.kind == Kind::Repair && refusal.is_none();
        let may_break = invocation.options.has_kind(OptionKind::SkipsRepair);
        let must_be_valid = (was_valid || has_repaired) && !may_break;
        let is_at_fault = must_be_valid && !self.violations.is_empty();

        let round = self.repeats.last().map(|repeat| repeat.round);
        let mut remark = refusal;
        if changed && round == Some(limits::REPEAT_ROUNDS) {
            let limit = limits::REPEAT_ROUNDS;
            let text = format!("still makes changes after {limit} rounds, the limit of `repeat`");
            remark = Some(Remark::LimitReached(text));
        }
        Some(Progress { invocation, item: self.next_item - 1, round, changed, is_at_fault, remark })
    }

    fn advance_to_next_pass(&mut self) -> Option<&'a Invocation> {
        loop {
            let item = self.pipeline.items.get(self.next_item)?;
            self.next_item += 1;
            match item {
                Item::Pass(invocation) => return Some(invocation),
                Item::Repeat => self.start_round(self.next_item, 1),
                Item::EndRepeat => {
                    let ended = self.repeats.pop()?;
                    if ended.has_changed && ended.round < limits::REPEAT_ROUNDS {
                        self.start_round(ended.first_item, ended.round + 1);
                    }
                }
            }
        }
    }

    fn start_round(&mut self, first_item: usize, round: usize) {
        self.repeats.push(Repeat { first_item, round, has_changed: false });
        self.next_item = first_item;
    }

    fn note_change(&mut self, module: &Module) {
        for repeat in &mut self.repeats {
            repeat.has_changed = true;
        }
        if self.verifies {
            self.violations = verify(module);
        }
    }
}

impl Pipeline {
    /// Runs to the end, and returns what is wrong with the result.
    pub fn run(&self, module: &mut Module) -> Vec<Violation> {
        let mut driver = Driver::new(self, module);
        while driver.step(module).is_some() {}
        driver.violations
    }
}

impl Invocation {
    /// Runs the pass on each function that has what it needs. `violations` are the module's.
    pub fn apply(
        &self,
        module: &mut Module,
        violations: &[Violation],
        mut recording: Option<Recording>,
    ) -> Applied {
        let mut all = Applied::default();
        for index in 0..module.functions.len() {
            let recorder = match &mut recording {
                Some(recording) if recording.function == index => &mut *recording.recorder,
                _ => &mut Recorder::off(),
            };
            let applied = match self.unmet_need(&module.functions[index], index, violations) {
                Some(refusal) => Applied { changed: false, refusal: Some(refusal) },
                None => self.apply_to_function(module, index, recorder),
            };
            all.changed |= applied.changed;
            all.refusal = all.refusal.or(applied.refusal);
        }
        all
    }

    fn apply_to_function(
        &self,
        module: &mut Module,
        index: usize,
        recorder: &mut Recorder,
    ) -> Applied {
        let (earlier_functions, rest) = module.functions.split_at_mut(index);
        let (func, later_functions) = rest.split_first_mut().expect("the function exists");
        let module = RestOfModule { globals: &module.globals, earlier_functions, later_functions };
        let mut context = Context { options: &self.options, module, recorder, limit_reached: None };

        let first_new_local = Local::new(func.locals.len());
        let changed = (self.pass.run)(func, &mut context);
        if changed {
            func.settle_names(first_new_local, module.globals);
        }
        if changed && self.pass.kind != Kind::Analysis {
            func.facts = Facts::default();
        }
        Applied { changed, refusal: context.limit_reached.map(Remark::LimitReached) }
    }

    fn unmet_need(
        &self,
        func: &Function,
        index: usize,
        violations: &[Violation],
    ) -> Option<Remark> {
        let mut is_valid_ssa = true;
        for violation in violations.iter().filter(|violation| violation.function == index) {
            if violation.rule != Rule::Dominance {
                return Some(Remark::Malformed(violation.message.clone()));
            }
            is_valid_ssa = false;
        }
        let unmet = self.pass.needs.iter().find(|need| match need {
            Need::Structured => !func.is_structured(),
            Need::ValidSsa => !is_valid_ssa,
            Need::NoContinueConstruct => func.has_continue_constructs(),
        })?;
        Some(Remark::Unmet(*unmet))
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unmet(need) => {
                write!(f, "needs {}: run {} first", need.description(), need.provider().name)
            }
            Self::Malformed(message) => write!(f, "needs a valid function, but {message}"),
            Self::LimitReached(text) => f.write_str(text),
        }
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

    pub fn provider(self) -> &'static Pass {
        match self {
            Self::Structured => &structurize::PASS,
            Self::ValidSsa => &repair_ssa::PASS,
            Self::NoContinueConstruct => &continue_constructs::PASS,
        }
    }
}

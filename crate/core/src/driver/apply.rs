//! Runs one pass on each function of a module, and tidies up after it.

use crate::analysis::CallGraph;
use crate::edit::trace_new_values;
use crate::ir::{Facts, Function, Id, Local, Module, Value};
use crate::pass::{Context, Kind, Limit, Need, RestOfModule};
use crate::pipeline::Invocation;
use crate::recorder::Recorder;
use crate::verify::{Rule, Violation};

/// Why a pass has not finished its work.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Unmet(Need),
    /// With the verifier's message.
    Malformed(String),
    LimitReached(Limit),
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

impl Applied {
    pub(super) fn add(&mut self, other: Self) {
        self.changed |= other.changed;
        self.refusal = self.refusal.take().or(other.refusal);
    }
}

impl Recording<'_> {
    pub(super) fn recorder_for(
        recording: &mut Option<Self>,
        index: usize,
    ) -> Option<&mut Recorder> {
        let recording = recording.as_mut().filter(|recording| recording.function == index)?;
        Some(recording.recorder)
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
        if self.pass.kind == Kind::Interprocedural {
            return self.apply_callers_first(module, violations, recording);
        }
        let mut all = Applied::default();
        for index in 0..module.functions.len() {
            let mut off = Recorder::off();
            let recorder = Recording::recorder_for(&mut recording, index).unwrap_or(&mut off);
            let applied = match self.unmet_need(&module.functions[index], index, violations) {
                Some(refusal) => Applied { changed: false, refusal: Some(refusal) },
                None => self.apply_to_function(module, index, None, recorder),
            };
            all.add(applied);
        }
        all
    }

    pub(super) fn apply_to_function(
        &self,
        module: &mut Module,
        index: usize,
        calls: Option<&CallGraph>,
        recorder: &mut Recorder,
    ) -> Applied {
        let (earlier_functions, rest) = module.functions.split_at_mut(index);
        let (func, later_functions) = rest.split_first_mut().expect("the function exists");
        let module =
            RestOfModule { globals: &module.globals, earlier_functions, later_functions, calls };
        let mut context = Context { options: &self.options, module, recorder, limit_reached: None };

        let first_new_local = Local::new(func.locals.len());
        let first_new_value = Value::new(func.insts.len());
        let changed = (self.pass.run)(func, &mut context);
        if changed {
            func.settle_names(first_new_local, module.globals);
            trace_new_values(func, first_new_value);
        }
        if changed && self.pass.kind != Kind::Analysis {
            func.facts = Facts::default();
        }
        Applied { changed, refusal: context.limit_reached.map(Remark::LimitReached) }
    }

    pub(super) fn unmet_need(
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

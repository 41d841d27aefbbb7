//! The words for what the checker finds between two modules.

use phiscope_core::check::{
    self, Change, EffectChange, Excuse, Hazard, Mismatch, Pair, Reason, Relation, Rounding, Trials,
};
use phiscope_core::ir::{Function, Module, Op};
use phiscope_core::machine::Interface;
use phiscope_core::text::ShortForm;

use super::run_words::{
    describe_cell, describe_location, describe_operand, describe_refusal, describe_stop,
};

/// What was compared. The checker's verdict points into these modules.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    modules: Pair<&'a Module>,
    relation: Relation,
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Module, after: &'a Module, relation: Relation) -> Self {
        Self { modules: Pair { before, after }, relation }
    }

    pub fn run(self, trials: &Trials) -> check::Verdict {
        check::compare(self.modules.before, self.modules.after, trials, self.relation, None)
    }

    pub fn describe_reason(self, reason: &Reason) -> String {
        match reason {
            Reason::MachineRefuses(refusal) => describe_refusal(*refusal).into(),
            Reason::NoInput => "there is no input to try".into(),
            Reason::FirstNeverFinishes(stop) => {
                let ends = describe_stop(self.modules.before, stop);
                format!("on every input tried, the program {ends}")
            }
            Reason::SecondDoesNotFinish(stop) => {
                let ends = describe_stop(self.modules.after, stop);
                format!("the first run finishes, but the second {ends}")
            }
            Reason::NothingObservable => {
                "nothing observable: the program writes no buffer and no output".into()
            }
            Reason::OutputsNeverVary => {
                "the outputs never vary with the inputs, so agreeing shows little".into()
            }
            Reason::NotComparable(excuse) => format!("not comparable: {}", describe_excuse(excuse)),
            Reason::Rounding(rounding) => {
                format!("the step rewrites float arithmetic, {}", self.describe_rounding(rounding))
            }
        }
    }

    fn describe_rounding(self, rounding: &Rounding) -> String {
        match rounding {
            Rounding::AllAreSmall { largest_error } => {
                format!("and results differ by at most {largest_error:.1e} of their size")
            }
            Rounding::FewAreLarge { large, tried, example } => {
                let example = self.describe_mismatch(example);
                format!("which may explain why on {large} of {tried} inputs {example}")
            }
            Rounding::FeedsOpaque => "whose last bits decide what an opaque operation gives".into(),
        }
    }

    pub fn describe_mismatch(self, mismatch: &Mismatch) -> String {
        match self.relation {
            Relation::OwnPass | Relation::Foreign => self.between_modules(mismatch),
            Relation::Machines => self.between_machines(mismatch),
        }
    }

    fn between_modules(self, mismatch: &Mismatch) -> String {
        let is_float = self.takes_float(mismatch);
        match &mismatch.change {
            Change::SecondStops(stop) => {
                let ends = describe_stop(self.modules.after, stop);
                format!("the first run finishes, but the second {ends}")
            }
            Change::Memory(location, values) => {
                let Pair { before, after } =
                    values.cells.map(|cell| describe_cell(cell, values.bits, is_float));
                format!("{} was {before}, and is now {after}", describe_location(location))
            }
            Change::Operand { effect, values } => {
                let Pair { before, after } =
                    values.cells.map(|cell| describe_operand(cell, values.bits, is_float));
                format!("side effect {effect} was given {before}, and is now given {after}")
            }
            Change::Effect { effect, change } => {
                let change = match change {
                    EffectChange::Replaced => "is now another operation",
                    EffectChange::Lost => "no longer happens",
                    EffectChange::Gained => "did not happen before",
                };
                format!("side effect {effect} {change}")
            }
        }
    }

    fn between_machines(self, mismatch: &Mismatch) -> String {
        let is_float = self.takes_float(mismatch);
        match &mismatch.change {
            Change::SecondStops(stop) => {
                let ends = describe_stop(self.modules.after, stop);
                format!("the lane machine finishes, but the wave machine {ends}")
            }
            Change::Memory(location, values) => {
                let shown = values.cells.map(|cell| describe_cell(cell, values.bits, is_float));
                format!("{} is {}", describe_location(location), on_each_machine(shown))
            }
            Change::Operand { effect, values } => {
                let shown = values.cells.map(|cell| describe_operand(cell, values.bits, is_float));
                format!("side effect {effect} is given {}", on_each_machine(shown))
            }
            Change::Effect { effect, change } => {
                let change = match change {
                    EffectChange::Replaced => "is another operation on the wave machine",
                    EffectChange::Lost => "happens only on the lane machine",
                    EffectChange::Gained => "happens only on the wave machine",
                };
                format!("side effect {effect} {change}")
            }
        }
    }

    /// Whether what the mismatch's instruction stores or passes on is a float.
    fn takes_float(self, mismatch: &Mismatch) -> bool {
        let inst = &self.function_at(mismatch)[mismatch.site.value];
        let index = if matches!(inst.op, Op::Store { .. }) { 1 } else { 0 };
        let Some(taken) = inst.operands.get(index) else { return false };
        self.short_form_at(mismatch).is_float(taken.value, 0)
    }

    fn function_at(self, mismatch: &Mismatch) -> &'a Function {
        &self.modules.on(mismatch.side).functions[mismatch.site.function]
    }

    fn short_form_at(self, mismatch: &Mismatch) -> ShortForm<'a> {
        ShortForm::new(self.modules.on(mismatch.side), self.function_at(mismatch))
    }
}

fn on_each_machine(shown: Pair<String>) -> String {
    format!("{} on the lane machine, but {} on the wave machine", shown.before, shown.after)
}

fn describe_excuse(excuse: &Excuse) -> String {
    const IS_OPAQUE: &str = "and what that reads or writes is opaque";
    match excuse {
        Excuse::LanesInteract => {
            "lanes talk to each other, so the order in which they run matters".into()
        }
        Excuse::AddsOpaque(added) => format!("the step brings in {}, {IS_OPAQUE}", one_of(added)),
        Excuse::RemovesOpaque(removed) => {
            format!("the step does away with {}, {IS_OPAQUE}", one_of(removed))
        }
        Excuse::MovesUnknown(name) => {
            format!("the step moves, merges or removes @{name}, which phiscope does not know")
        }
        Excuse::Lowers(Hazard::Division) => {
            "the step lowers division, which is undefined by zero".into()
        }
        Excuse::Lowers(Hazard::Indexing) => {
            "the step lowers indexing, which is undefined out of bounds".into()
        }
    }
}

/// The first in the alphabet.
fn one_of(interfaces: &[Interface]) -> String {
    interfaces.iter().map(describe_interface).min().unwrap_or_default()
}

fn describe_interface(interface: &Interface) -> String {
    match interface {
        Interface::Operation(name) => name.clone(),
        Interface::Variable(identity) => format!("the variable {identity}"),
        Interface::Cast(ty) => format!("a cast to {ty}"),
        Interface::Initializer { variable, .. } => format!("the initializer of {variable}"),
    }
}

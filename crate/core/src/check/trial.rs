//! One trial: both modules on one input, and what that shows.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::changes::{Changes, find_changes};
use super::compare::Trials;
use super::dictionary::dictionary;
use super::disagreements::{Disagreement, disagreements};
use super::doubts::{Doubts, find_doubts};
use super::excuses::is_small;
use super::mismatch::Change;
use super::pair::{Pair, Relation, SIDES, Side};
use super::verdict::Excuse;
use crate::ir::{Block, Inst, InstId, Mode, Module, Op, Table, Value};
use crate::limits;
use crate::machine::{
    Checking, Cooperation, Dictionary, Inputs, Launch, Machine, Options, Oracle, Outcome,
    Perturbation, Resources, Runner, Stop,
};
use crate::opcode::Opcode;

/// Two modules, compiled for comparing.
pub(super) struct Comparison<'a> {
    pub runners: Pair<Runner<'a>>,
    pub relation: Relation,
    /// These three are empty unless the step is from elsewhere.
    pub changes: Pair<Changes>,
    pub doubts: Pair<Doubts>,
    pub rewrites_floats: bool,
    pub dictionary: Rc<Dictionary>,
    /// By function.
    def_blocks: Pair<Vec<Table<Value, Option<Block>>>>,
    /// Roughly the instructions of all runs so far.
    pub spent: Cell<u64>,
}

pub(super) enum Trial {
    FirstStops { stop: Stop, took_input: bool },
    SecondDoesNotFinish(Stop),
    Finished(Box<Runs>, Finding),
}

pub(super) struct Runs {
    pub inputs: Inputs,
    pub outcomes: Pair<Outcome>,
    pub fuel: u64,
    /// The lanes raced, so this is one of them by itself.
    pub is_alone: bool,
}

pub(super) enum Finding {
    Same,
    WithinRounding,
    Excused(Excuse, Disagreement),
    Differs(Disagreement),
}

/// How many times slower a step may make a long run before it is taken not to finish.
const SLOWDOWN: u64 = 32;
/// What starting and reading out one lane costs, in instructions.
const LANE_OVERHEAD: u64 = 40;

impl<'a> Comparison<'a> {
    pub fn new(modules: Pair<&'a Module>, trials: &Trials, relation: Relation) -> Self {
        let resources = Resources::of(modules.before);
        let after_resources = Resources::of(modules.after).numbered_like(&resources);
        let shared = Checking {
            launch: Launch::of(modules.before).or(Launch::of(modules.after)),
            covers: true,
            is_foreign: relation == Relation::Foreign,
            meets_at_atomics: relation == Relation::Machines,
            textures_need_quads: relation == Relation::Foreign && trials.is_on_wave,
            trusts_marks: relation == Relation::Machines,
            ..Checking::default()
        };
        let machine = if relation == Relation::Machines { Machine::Wave } else { Machine::Lane };
        let first = Checking { resources, ..shared.clone() };
        let second = Checking { resources: after_resources, ..shared };
        let runners = Pair {
            before: Runner::for_checker(modules.before, Options::default(), first),
            after: Runner::for_checker(
                modules.after,
                Options { machine, ..Options::default() },
                second,
            ),
        };
        let has_special_values =
            relation != Relation::Foreign || keeps_special_values(modules.before);
        let mut comparison = Self {
            runners,
            relation,
            changes: Pair::default(),
            doubts: Pair::default(),
            rewrites_floats: false,
            dictionary: Rc::default(),
            def_blocks: modules
                .map(|module| module.functions.iter().map(|func| func.def_blocks()).collect()),
            spent: Cell::new(0),
        };
        if trials.adds_seeded {
            comparison.dictionary = Rc::new(dictionary(modules, has_special_values));
        }
        if relation == Relation::Foreign {
            comparison.allow_what_nir_allows(trials.floats_are_exact);
        }
        comparison
    }

    /// Compiles both modules again, now that it is known where they differ.
    fn allow_what_nir_allows(&mut self, floats_are_exact: bool) {
        let modules = self.modules();
        self.changes = find_changes(modules);
        self.doubts = find_doubts(self.runners.as_ref(), self.changes.as_ref());
        let count = |side: Side, test: fn(&Inst) -> bool| {
            self.changes.as_ref().on(side).insts(modules.on(side)).filter(|inst| test(inst)).count()
        };
        let inexact = SIDES.map(|side| count(side, is_inexact_float));
        self.rewrites_floats = !floats_are_exact && inexact.before + inexact.after > 0;
        let halves = SIDES.map(|side| count(side, gives_half));
        let loose = self.loose_insts();

        let meets_at_atomics = self.cooperation() == Cooperation::Workgroup;
        let mut checking = SIDES.map(|side| Checking {
            doubtful: self.doubts.as_ref().on(side).keys().copied().collect(),
            meets_at_atomics,
            ..self.runners.as_ref().on(side).checking.clone()
        });
        checking.before.is_reference = true;
        checking.before.forgets_shared_memory =
            shared_layout(modules.before) != shared_layout(modules.after);
        checking.before.loose = loose;
        checking.before.has_half_precision = halves.after > halves.before;
        self.runners.before =
            Runner::for_checker(modules.before, Options::default(), checking.before);
        self.runners.after = Runner::for_checker(modules.after, Options::default(), checking.after);
    }

    /// What the step has not touched computes the same in both modules, and needs no leeway.
    fn loose_insts(&self) -> FxHashSet<InstId> {
        let module = self.modules().before;
        let func_of = |id: InstId| &module.functions[id.function];
        let mut loose = self.changes.before.affected.clone();
        // A result that was shared may now be computed anew, and otherwise, for one of its users.
        for &id in &self.changes.before.affected {
            for &operand in &module.inst(id).operands {
                for at in 0..func_of(id).operand_size(operand).width {
                    let value = func_of(id).through_copies(operand.reads(at)).value;
                    loose.insert(InstId { value, ..id });
                }
            }
        }
        if !self.rewrites_floats {
            loose.retain(|&id| !module.inst(id).opcode().is_some_and(Opcode::involves_floats));
        }
        loose
    }

    pub fn modules(&self) -> Pair<&'a Module> {
        self.runners.as_ref().map(|runner| runner.module)
    }

    pub fn cooperation(&self) -> Cooperation {
        self.runners.before.cooperation().max(self.runners.after.cooperation())
    }

    pub fn has_run(&self, side: Side, id: InstId, outcome: &Outcome) -> bool {
        let block = self.def_blocks.as_ref().on(side)[id.function][id.value];
        block.is_some_and(|block| outcome.reached[id.function][block])
    }

    pub fn attempt(&self, inputs: &Inputs, oracle: &mut Oracle, fuel: u64) -> Trial {
        let first = self.charged(self.runners.before.run(inputs, oracle, fuel));
        if let Some(stop) = first.stop.clone() {
            return match self.survivors(inputs, &first) {
                Some(fewer) => self.attempt(&fewer, oracle, fuel),
                None => Trial::FirstStops { stop, took_input: first.took_input },
            };
        }
        let longest = first.lane_steps.iter().flatten().max().copied().unwrap_or(0);
        let second_fuel = (SLOWDOWN * longest).max(limits::CHECK_FUEL.min(2 * fuel));
        let second = self.charged(self.runners.after.run(inputs, oracle, second_fuel));
        if let Some(stop @ (Stop::OutOfFuel | Stop::OutOfMemory | Stop::OutOfStack)) = &second.stop
        {
            // The lanes that did finish may settle it.
            let fewer =
                self.survivors(inputs, &second).map(|fewer| self.attempt(&fewer, oracle, fuel));
            return match fewer {
                Some(differs @ Trial::Finished(_, Finding::Differs(_))) => differs,
                _ => Trial::SecondDoesNotFinish(stop.clone()),
            };
        }
        let outcomes = Pair { before: first, after: second };
        let runs = Runs { inputs: inputs.clone(), outcomes, fuel: second_fuel, is_alone: false };
        self.judge(runs, oracle, fuel)
    }

    pub fn rerun(
        &self,
        side: Side,
        runs: &Runs,
        oracle: &mut Oracle,
        how: Perturbation,
    ) -> Outcome {
        let runner = self.runners.as_ref().on(side);
        let longest = runs.outcomes.as_ref().on(side).lane_steps.iter().flatten().max();
        let fuel = longest.map_or(runs.fuel, |steps| runs.fuel.min(SLOWDOWN * steps));
        self.charged(runner.run_perturbed(&runs.inputs, oracle, fuel, how))
    }

    pub fn charged(&self, outcome: Outcome) -> Outcome {
        let lanes = outcome.lane_steps.iter().flatten().count() as u64;
        self.spent.set(self.spent.get() + outcome.steps + LANE_OVERHEAD * (lanes + 1));
        outcome
    }

    /// The same input for only those lanes that got to their end, if they can do without the rest.
    fn survivors(&self, inputs: &Inputs, outcome: &Outcome) -> Option<Inputs> {
        let mut lanes = inputs.active_lanes();
        let count = lanes.len();
        lanes.retain(|&lane| outcome.lane_steps[lane].is_some());
        let is_useful = !lanes.is_empty() && lanes.len() < count;
        (is_useful && self.cooperation() != Cooperation::Workgroup)
            .then(|| inputs.with_active(lanes))
    }

    fn judge(&self, runs: Runs, oracle: &mut Oracle, fuel: u64) -> Trial {
        let mut found = disagreements(runs.outcomes.as_ref());
        if found.is_empty() {
            let finding = self.new_race(&runs, oracle).map_or(Finding::Same, Finding::Differs);
            return Trial::Finished(Box::new(runs), finding);
        }
        let is_foreign = self.relation == Relation::Foreign;
        let mut rounded = Vec::new();
        let mut doubtful = None;
        if is_foreign {
            rounded = found.clone();
            self.drop_rounding(&mut found, &runs, oracle);
            doubtful = found.first().cloned();
            self.drop_doubtful(&mut found, &runs, oracle);
        }
        let finding = match (found.into_iter().next(), doubtful) {
            (Some(one), _) if self.order_of_lanes_matters(&runs) => {
                return self.attempt_alone(runs, one, oracle, fuel);
            }
            (Some(one), _) if self.lanes_meet_otherwise(&runs) => {
                Finding::Excused(Excuse::Convergence, one)
            }
            (Some(one), _) => Finding::Differs(one),
            (None, Some(one)) => {
                Finding::Excused(self.doubt_behind(&one).expect("a doubt has explained it"), one)
            }
            (None, None) => extent_of_rounding(rounded, &runs.outcomes.before),
        };
        Trial::Finished(Box::new(runs), finding)
    }

    /// One that only the second module has. A lane may read more than it needs, so it counts only if
    /// another order of the lanes gives another result.
    fn new_race(&self, runs: &Runs, oracle: &mut Oracle) -> Option<Disagreement> {
        let race = runs.outcomes.after.race.as_ref()?;
        if runs.outcomes.before.race.is_some() || self.relation == Relation::Machines {
            return None;
        }
        let before = self.rerun(Side::Before, runs, oracle, Perturbation::ReverseLanes);
        let after = self.rerun(Side::After, runs, oracle, Perturbation::ReverseLanes);
        let is_comparable = before.stop.is_none() && before.atomic_order == after.atomic_order;
        let matters =
            is_comparable && !disagreements(Pair { before: &before, after: &after }).is_empty();
        matters.then(|| Disagreement::of_second(Change::Race(race.location.clone()), race.site))
    }

    /// Lanes that never meet run one after another in both modules, whatever our own pass does.
    fn order_of_lanes_matters(&self, runs: &Runs) -> bool {
        let Pair { before, after } = runs.outcomes.as_ref();
        let may_be_reordered =
            self.relation != Relation::OwnPass || before.meetings != after.meetings;
        let has_order = before.race.is_some() || before.atomic_order != after.atomic_order;
        let interleaves = before.meetings != 0 || after.meetings != 0;
        let takes_turns_otherwise = before.race.is_some() || interleaves;
        may_be_reordered
            && has_order
            && takes_turns_otherwise
            && runs.inputs.active_lanes().len() > 1
    }

    fn lanes_meet_otherwise(&self, runs: &Runs) -> bool {
        let has_gotos = self.modules().map(|module| Machine::Wave.refusal(module).is_some());
        let is_open = match self.relation {
            Relation::Foreign => has_gotos.before || has_gotos.after,
            Relation::OwnPass | Relation::Machines => has_gotos.before != has_gotos.after,
        };
        is_open && runs.outcomes.before.meetings != runs.outcomes.after.meetings
    }

    fn attempt_alone(
        &self,
        runs: Runs,
        one: Disagreement,
        oracle: &mut Oracle,
        fuel: u64,
    ) -> Trial {
        // A driver may count on the first lane of a workgroup to be there.
        let is_cooperative = self.cooperation() == Cooperation::Workgroup;
        let lane = if is_cooperative { 0 } else { one.moment().site.lane };
        let changes_subgroup_work = SIDES.both().into_iter().any(|side| {
            let mut roots = self.changes.as_ref().on(side).roots.iter();
            is_cooperative && roots.any(|&id| self.modules().on(side).inst(id).is_cross_lane())
        });
        let shows_change = self.relation != Relation::Machines && !changes_subgroup_work;
        match self.attempt(&runs.inputs.with_active(vec![lane]), oracle, fuel) {
            differs @ Trial::Finished(_, Finding::Differs(_)) => differs,
            Trial::Finished(alone, finding) if shows_change => {
                Trial::Finished(Box::new(Runs { is_alone: true, ..*alone }), finding)
            }
            _ => Trial::Finished(Box::new(runs), Finding::Excused(Excuse::LanesRace, one)),
        }
    }
}

/// Rounding may tip a comparison now and then. If it moves many results far, they show nothing.
fn extent_of_rounding(mut rounded: Vec<Disagreement>, first: &Outcome) -> Finding {
    const ONE_IN: usize = 8;
    let effects: usize =
        first.traces.iter().flatten().map(|entry| entry.operands.len().max(1)).sum();
    rounded.retain(|one| !is_small(one));
    if rounded.len() * ONE_IN <= first.written.len() + effects {
        return Finding::WithinRounding;
    }
    Finding::Excused(Excuse::Unstable, rounded.swap_remove(0))
}

fn is_inexact_float(inst: &Inst) -> bool {
    let Op::Alu(opcode, flags) = inst.op else { return false };
    opcode.involves_floats() && !(flags.exact && opcode.is_settled_by_exactness())
}

fn gives_half(inst: &Inst) -> bool {
    inst.size.bits == 16 && inst.opcode().is_some_and(Opcode::rounds)
}

/// Where this is the same in two modules, a read of what was never written finds the same in both.
fn shared_layout(module: &Module) -> (Vec<&str>, Option<&str>) {
    let mut names = Vec::new();
    for func in &module.functions {
        let roots = func.placed().filter_map(|(_, value)| func.root_variable(value));
        let variables = roots.map(|var| module.variable(func, var));
        names.extend(
            variables
                .filter(|variable| variable.mode == Mode::Shared)
                .map(|variable| variable.name.as_str()),
        );
    }
    names.sort_unstable();
    names.dedup();
    (names, module.header_value("shared").or(module.header_value("shared_size")))
}

fn keeps_special_values(module: &Module) -> bool {
    let mut insts = module.functions.iter().flat_map(|func| func.insts.values());
    module.keeps_special_floats()
        || insts.any(|inst| matches!(inst.op, Op::Alu(_, flags) if flags.keeps_all()))
}

//! Compiles a module to the flat form in [`super::step`].
//!
//! Each function first gets its [`registers`]. Then its [`blocks`] are laid out one after another,
//! with the steps for their [`instructions`] and their edges.

mod arithmetic;
mod blocks;
mod handles;
mod instructions;
mod locals;
mod registers;

use super::action::{Action, Region};
use super::class::Backing;
use super::options::{Checking, Machine, Options, Strictness};
use super::step::{Code, Cooperation, FunctionCode, Register, Step};
use crate::analysis::{Cfg, Divergence};
use crate::ir::{Function, InstId, Mode, Module, Operand, Value};
use registers::{Allocation, UNDEFINED};

/// What holds for the whole module.
struct Context<'a> {
    module: &'a Module,
    options: &'a Options,
    checking: &'a Checking,
    /// By function.
    parameters: Vec<Vec<ParameterRegisters>>,
    /// Some instruction depends on which lanes run it together.
    needs_convergence: bool,
    keeps_special_floats: bool,
    /// A strict run has to look out for undefined operands.
    may_hold_undefined: bool,
}

struct ParameterRegisters {
    index: usize,
    first: Register,
    width: u8,
}

/// Appends the steps of one function.
struct Emitter<'a> {
    context: &'a Context<'a>,
    function: usize,
    func: &'a Function,
    cfg: &'a Cfg,
    allocation: Allocation,
    /// Only the wave machine has it.
    divergence: Option<Divergence>,
    steps: &'a mut Vec<Step>,
    /// The step that each label stands for. Until the end, an edge holds a label.
    labels: Vec<u32>,
    /// The instruction that the latest step computes, if it is in the same block.
    latest: Option<Value>,
}

pub(super) fn compile(module: &Module, options: &Options, checking: &Checking) -> Code {
    let mut cfgs = Vec::new();
    let mut allocations = Vec::new();
    for func in &module.functions {
        let cfg = Cfg::new(func);
        allocations.push(Allocation::new(module, func, &cfg, options, checking));
        cfgs.push(cfg);
    }
    let context = Context::new(module, options, checking, &allocations);
    let cooperation = context.cooperation(&allocations);

    let mut steps = Vec::new();
    let mut functions = Vec::new();
    for (function, (allocation, cfg)) in allocations.into_iter().zip(&cfgs).enumerate() {
        let func = &module.functions[function];
        let divergence = (options.machine == Machine::Wave).then(|| Divergence::new(func, cfg));
        let emitter = Emitter {
            context: &context,
            function,
            func,
            cfg,
            allocation,
            divergence,
            steps: &mut steps,
            labels: Vec::new(),
            latest: None,
        };
        functions.push(emitter.emit_function());
    }
    let globals = 0..module.globals.len() as u32;
    let backings = globals.map(|index| Backing::of_global(module, index, checking)).collect();
    Code { steps, functions, backings, cooperation }
}

impl<'a> Context<'a> {
    fn new(
        module: &'a Module,
        options: &'a Options,
        checking: &'a Checking,
        allocations: &[Allocation],
    ) -> Self {
        let mut insts = module.functions.iter().flat_map(|func| func.insts.values());
        let makes_undefined = insts.any(|inst| inst.is_undef() || inst.is_phi());
        let mut context = Self {
            module,
            options,
            checking,
            parameters: allocations.iter().map(|one| parameter_registers(&one.code)).collect(),
            needs_convergence: false,
            keeps_special_floats: module.keeps_special_floats(),
            // At the strictest, no variable is read before it is assigned.
            may_hold_undefined: makes_undefined || options.strictness != Strictness::Everything,
        };
        context.needs_convergence =
            actions(allocations).any(|action| context.is_run_together(action));
        context
    }

    fn cooperation(&self, allocations: &[Allocation]) -> Cooperation {
        let has_shared = self.module.globals.iter().any(|global| global.mode == Mode::Shared);
        if has_shared || self.options.machine == Machine::Wave {
            return Cooperation::Workgroup;
        }
        let of_action = |action| match action {
            Action::Barrier | Action::Subgroup(_) => Cooperation::Workgroup,
            Action::LoadBytes(access) if access.region == Region::Shared => Cooperation::Workgroup,
            Action::Derivative(_) | Action::Texture(_) if self.is_run_together(action) => {
                Cooperation::Quads
            }
            _ => Cooperation::Independent,
        };
        actions(allocations).map(of_action).max().unwrap_or_default()
    }

    fn is_run_together(&self, action: Action) -> bool {
        match action {
            Action::Subgroup(_) | Action::Derivative(_) => true,
            Action::Atomic(..) => self.checking.meets_at_atomics,
            Action::Texture(access) => {
                access.has_implicit_derivatives && self.checking.textures_need_quads
            }
            _ => false,
        }
    }
}

fn actions(allocations: &[Allocation]) -> impl Iterator<Item = Action> {
    allocations.iter().flat_map(|one| one.code.values.values()).map(|held| held.action)
}

fn parameter_registers(code: &FunctionCode) -> Vec<ParameterRegisters> {
    let mut all = Vec::new();
    for parameter in &code.parameters {
        let held = code.values[parameter.value];
        let index = parameter.index;
        all.push(ParameterRegisters { index, first: held.register, width: held.size.width });
    }
    all
}

impl Emitter<'_> {
    fn push(&mut self, step: Step) {
        self.steps.push(step);
        self.latest = None;
    }

    fn copy(&mut self, from: Register, to: Register) {
        if from != to {
            self.push(Step::Copy { from, to });
        }
    }

    /// That of one component of an operand.
    fn source(&self, operand: &Operand, at: u8) -> Register {
        self.allocation.code.register(operand, at).unwrap_or(UNDEFINED)
    }

    /// That of one component of a result.
    fn target(&self, value: Value, at: u8) -> Register {
        self.allocation.code.values[value].register + Register::from(at)
    }

    fn id(&self, value: Value) -> InstId {
        InstId { function: self.function, value }
    }
}

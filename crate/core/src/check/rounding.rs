//! Whether float rounding would account for the differences that a step makes.

use rustc_hash::FxHashMap;

use super::pair::Pair;
use super::useful_insts;
use super::verdict::{Difference, Rounding};
use crate::ir::{Function, Inst, Module, Op, Operand, Scalar};
use crate::opcode::{Family, Opcode};

/// A relative error up to this is put down to rounding.
const ROUNDING: f64 = 1e-2;

pub(super) fn rewrites_float_arithmetic(modules: Pair<&Module>) -> bool {
    FloatArithmetic::of(modules.before) != FloatArithmetic::of(modules.after)
}

pub(super) fn is_small(difference: &Difference) -> bool {
    difference.float_error.is_some_and(|error| error <= ROUNDING)
}

/// The large differences must come first.
pub(super) fn rounding(
    modules: Pair<&Module>,
    differences: &[Difference],
    agreed: usize,
) -> Option<Rounding> {
    let large = differences.iter().filter(|difference| !is_small(difference)).count();
    if large == 0 {
        let errors = differences.iter().filter_map(|difference| difference.float_error);
        return Some(Rounding::AllAreSmall { largest_error: errors.fold(0.0, f64::max) });
    }
    // Rounding can tip a comparison, and so change a result by any amount, but only now and then.
    let tried = differences.len() + agreed;
    if 4 * large <= tried {
        return Some(Rounding::FewAreLarge { large, tried, example: differences[0].what.clone() });
    }
    let mut functions = modules.both().into_iter().flat_map(|module| &module.functions);
    if functions.any(feeds_floats_to_opaque) {
        return Some(Rounding::FeedsOpaque);
    }
    None
}

/// A summary that stays the same unless a step rewrites float arithmetic.
#[derive(PartialEq)]
struct FloatArithmetic {
    counts: FxHashMap<FloatPattern, usize>,
    /// Mesa prints these rounded.
    float_initializers: usize,
}

/// One component of a float operation, with the float operations that give its operands.
#[derive(PartialEq, Eq, Hash)]
struct FloatPattern {
    operation: Family,
    bits: u8,
    sources: Vec<Option<Family>>,
}

impl FloatArithmetic {
    fn of(module: &Module) -> Self {
        let mut counts = FxHashMap::default();
        let mut variables: Vec<_> = module.globals.iter().collect();
        for func in &module.functions {
            for pattern in useful_insts(func).flat_map(|inst| float_patterns(func, inst)) {
                *counts.entry(pattern).or_insert(0) += 1;
            }
            variables.extend(func.declared.iter().map(|&local| &func.locals[local]));
        }
        let initializers = variables.iter().filter_map(|variable| variable.initializer.as_ref());
        let float_initializers =
            initializers.filter(|initializer| initializer.is_rounded()).count();
        Self { counts, float_initializers }
    }
}

fn float_patterns(func: &Function, inst: &Inst) -> Vec<FloatPattern> {
    let Some(operation) = float_operation(inst) else { return Vec::new() };
    let mut patterns = Vec::new();
    for component in 0..inst.size.width {
        let mut sources = Vec::new();
        for operand in &inst.operands {
            let source = func.through_copies(operand.reads(component)).value;
            sources.push(float_operation(&func[source]));
        }
        patterns.push(FloatPattern { operation, bits: inst.size.bits, sources });
    }
    patterns
}

fn float_operation(inst: &Inst) -> Option<Family> {
    let opcode = inst.opcode()?;
    let takes_floats = opcode.inputs().iter().any(|input| input.scalar == Scalar::Float);
    if takes_floats || gives_floats(opcode) { Some(opcode.family()) } else { None }
}

fn gives_floats(opcode: Opcode) -> bool {
    opcode.result().scalar == Scalar::Float
}

/// An opaque operation turns the smallest change in an operand into any change in its result.
fn feeds_floats_to_opaque(func: &Function) -> bool {
    let mut worklist = Vec::new();
    for (_, value) in func.placed() {
        if gives_opaque_result(&func[value]) {
            worklist.extend(&func[value].operands);
        }
    }
    let mut visited = func.insts.side_table(false);
    while let Some(&Operand { value, .. }) = worklist.pop() {
        let inst = &func[value];
        if inst.opcode().is_some_and(gives_floats) {
            return true;
        }
        let only_copies = inst.is_phi() || inst.opcode().is_some_and(Opcode::only_moves_bits);
        if only_copies && !visited[value] {
            visited[value] = true;
            worklist.extend(&inst.operands);
        }
    }
    false
}

fn gives_opaque_result(inst: &Inst) -> bool {
    match inst.op {
        Op::Tex(_) | Op::UnknownAlu(_) => true,
        Op::Intrinsic(_) => inst.has_result(),
        _ => false,
    }
}

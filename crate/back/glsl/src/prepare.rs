//! Brings a copy of the module into the form that the writer takes: structured, out of SSA, and
//! with no instruction that is unused, unreachable, or arithmetic on constants alone.

use phiscope_core::analysis::{Cfg, useful_values};
use phiscope_core::ir::{DerefStep, Function, Id, Local, Mode, Module, Op, Scalar, Type, Variable};
use phiscope_core::passes::{copy_prop, from_ssa, inline, repair_ssa, structurize};
use phiscope_core::pipeline::{Invocation, Item, Pipeline};
use phiscope_core::verify::{Violation, verify};
use rustc_hash::FxHashMap;

use crate::NESTING;
use crate::refusal::{Refusal, Written};
use crate::samplers::take_out_of_structs;
use crate::signatures::can_be_main;

pub struct Prepared {
    pub module: Module,
    /// For each function, the first local that is none of the program's own.
    pub first_added: Vec<Local>,
}

pub fn prepare(original: &Module, inlines: bool) -> Written<Prepared> {
    refuse_invalid(verify(original))?;
    if original.keeps_special_floats() {
        return Err(Refusal::no_form("`float_controls_execution_mode`"));
    }
    let mut module = original.clone();
    if inlines {
        refuse_invalid(Pipeline::of(&[&inline::PASS]).run(&mut module))?;
    }
    let first_added = module.functions.iter().map(|func| Local::new(func.locals.len())).collect();

    let to_structure = Pipeline::of(&[&structurize::PASS, &repair_ssa::PASS, &copy_prop::PASS]);
    refuse_invalid(to_structure.run(&mut module))?;
    for func in &mut module.functions {
        fold_constants(func);
        remove_unused(func);
    }

    take_out_of_structs(&mut module);

    let coalescing = Invocation::new(&from_ssa::PASS, &[from_ssa::COALESCE]);
    // Coalescing gives up on a function that is too large for it.
    let out_of_ssa = Pipeline { items: vec![Item::Pass(coalescing)] };
    refuse_invalid(out_of_ssa.then(Pipeline::of(&[&from_ssa::PASS])).run(&mut module))?;
    for func in &mut module.functions {
        refuse_unstructured(func)?;
        empty_unreachable_blocks(func);
        remove_unused(func);
        split_unions(func);
    }
    if !can_be_main(&module.functions[module.entry()]) {
        make_unlocated_private(&mut module);
    }
    Ok(Prepared { module, first_added })
}

/// A bare function has no stage to give its `out` parameters to.
fn make_unlocated_private(module: &mut Module) {
    for global in &mut module.globals {
        if matches!(global.mode, Mode::ShaderIn | Mode::ShaderOut) && global.location.is_none() {
            global.mode = Mode::ShaderTemp;
        }
    }
}

fn refuse_invalid(violations: Vec<Violation>) -> Written {
    let Some(first) = violations.first() else { return Ok(()) };
    let message = format!("only a valid program can be written as GLSL: {}", first.message);
    Err(Refusal::new(message).at(first.span))
}

fn refuse_unstructured(func: &Function) -> Written {
    let name = &func.name;
    if !func.is_structured() {
        return Err(Refusal::new(format!("the gotos of `{name}` are too many to structurize")));
    }
    if func.nesting_depth() > NESTING {
        let message =
            format!("`{name}` nests more than {NESTING} deep, which is the limit for GLSL");
        return Err(Refusal::new(message));
    }
    Ok(())
}

/// A GLSL compiler would fold them anyway, and with more bits than a float has.
fn fold_constants(func: &mut Function) {
    let values: Vec<_> = func.placed().map(|(_, value)| value).collect();
    for value in values {
        if let Some(constant) = func.evaluate(&func[value]) {
            func[value].turn_into(constant);
        }
    }
}

fn remove_unused(func: &mut Function) {
    let is_useful = useful_values(func);
    func.retain_insts(|value| is_useful[value]);
}

fn empty_unreachable_blocks(func: &mut Function) {
    let is_reachable = Cfg::new(func).reachable(func);
    for block in func.layout.clone() {
        if !is_reachable[block] {
            func[block].insts.clear();
        }
    }
}

/// A register that holds several types in turn becomes a variable for each of them.
fn split_unions(func: &mut Function) {
    let mut parts = FxHashMap::<(Local, Type), Local>::default();
    let values: Vec<_> = func.placed().map(|(_, value)| value).collect();
    for value in values {
        let Op::Deref(deref) = func[value].op.clone() else { continue };
        let DerefStep::Field(field) = &deref.step else { continue };
        let parent = func.addressed_local(func[value].operands[0].value);
        let Some(union) = parent.filter(|&local| func.locals[local].ty.is_union()) else {
            continue;
        };
        // Fields of one size share their bits, whatever those stand for.
        let Some((_, size)) = deref.ty.as_vector() else { continue };
        let key = (union, Type::vector(Scalar::Int, size));
        let part = *parts.entry(key).or_insert_with(|| {
            let name = format!("{}_{field}", func.locals[union].name);
            func.declare(Variable::new(name, deref.ty.clone(), deref.mode.clone()))
        });
        let address = func.deref_of(part);
        func[value].turn_into(address);
    }
}

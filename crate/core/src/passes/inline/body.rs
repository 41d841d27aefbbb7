//! Makes a callee ready to be copied into one caller. That is done once, however many calls it has.
//!
//! ```text
//! if %c { @result (1); return }          if %c { result = 1 } else { result = 2 }
//! @result (2)                      =>    %value = result
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{Kept, Return};
use super::hoisted::is_input;
use super::locals::{assign_initial_values, fixed_allocas, has_variables, parameter_variables};
use super::returns::{lower_goto_returns, lower_structured_returns};
use crate::analysis::{Cfg, float_components};
use crate::edit::{
    DemotedPhi, Insertions, cleanup_cfg, demote_phis, remove_orphans, restore_ssa, spell_out_gotos,
    trace_new_values,
};
use crate::ir::{
    Block, Format, Function, Id, Inst, Intrinsic, Jump, Local, Mode, Op, Operands, Scalar, Seam,
    Size, Type, Value, Variable,
};
use crate::recorder::Recorder;

/// A function in its caller's form, which is left only at the end of its last block.
pub struct Body {
    pub func: Function,
    /// All blocks, each after those that define what it reads.
    pub order: Vec<Block>,
    /// The loads of its parameters.
    pub parameters: Vec<Value>,
    pub parameter_variables: FxHashMap<Local, Value>,
    /// Its `alloca`s and inputs, which go to the top of the caller.
    pub hoisted: Vec<Value>,
    pub returns: FxHashMap<Block, Return>,
    /// What each `return` assigns to, unless phis have taken its place.
    pub result_variable: Option<Local>,
    /// What it gives back, at the end of the last block.
    pub result: Option<Value>,
    can_return: bool,
    /// The locals and the blocks below these are the callee's own.
    pub own_locals: Local,
    pub own_blocks: Block,
}

#[derive(Clone, Copy)]
pub struct CallerForm {
    pub is_structured: bool,
    /// If neither it nor the callee has any, then the copy gets phis instead of new variables.
    pub has_variables: bool,
}

impl Body {
    pub fn new(callee: &Function, caller: CallerForm) -> Result<Self, Kept> {
        let mut func = callee.clone();
        if !caller.is_structured {
            spell_out_gotos(&mut func);
        }
        drop_unreachable_code(&mut func);
        let hoisted = [fixed_allocas(&func)?, values_where(&func, is_input)].concat();
        let parameters = values_where(&func, Inst::is_parameter);
        // At the top, no phi will come between these and their uses.
        move_to_top(&mut func, &[&parameters[..], &hoisted].concat());
        let parameter_variables = parameter_variables(&func);
        let result_variable = assign_results(&mut func)?;
        assign_initial_values(&mut func);

        let mut demoted = Vec::new();
        let lowered = if caller.is_structured {
            if has_early_return(&func) {
                let blocks = func.layout.clone();
                demoted = demote_phis(&mut func, &blocks);
            }
            lower_structured_returns(&mut func)
        } else {
            lower_goto_returns(&mut func)
        };
        // This keeps track of the result while loads give way to values.
        let marker = result_variable.map(|variable| give_result_at_end(&mut func, variable));
        if !caller.has_variables && !has_variables(callee) {
            for variable in [result_variable, lowered.flag].into_iter().flatten() {
                demoted.extend(as_demoted_phi(&func, variable));
            }
        }
        restore_ssa(&mut func, &demoted, &mut Recorder::off());
        remove_orphans(&mut func);
        func.retain_insts(|value| Some(value) != marker);
        trace_new_values(&mut func, Value::new(callee.insts.len()));

        Ok(Self {
            order: definition_order(&func),
            parameters,
            parameter_variables,
            hoisted,
            result_variable,
            returns: lowered.returns.into_iter().collect(),
            result: marker.map(|marker| func[marker].operands[0].value),
            can_return: Cfg::new(&func).reachable(&func)[last_block(&func)],
            own_locals: Local::new(callee.locals.len()),
            own_blocks: Block::new(callee.blocks.len()),
            func,
        })
    }

    /// Whether the call passes each parameter, and takes the result, at the size that the callee has.
    pub fn fits(&self, caller: &Function, call: Value) -> bool {
        let call = &caller[call];
        let is_passed = |&parameter: &Value| {
            let argument = call.operands.get(self.index_of(parameter));
            argument
                .is_some_and(|argument| caller[argument.value].size == self.func[parameter].size)
        };
        let gets_result = match self.result {
            Some(result) => self.func[result].size == call.size,
            None => !self.can_return,
        };
        caller.signature.is_c() == self.func.signature.is_c()
            && self.parameters.iter().all(is_passed)
            && (!call.has_result() || gets_result)
    }

    pub fn index_of(&self, parameter: Value) -> usize {
        self.func[parameter].as_intrinsic().map_or(0, |load| load.indices().parameter())
    }

    pub fn stack_bytes(&self) -> u64 {
        let hoisted = self.hoisted.iter().filter_map(|&value| self.func[value].as_intrinsic());
        hoisted.filter_map(|alloca| alloca.indices().bytes()).fold(0, u64::saturating_add)
    }
}

/// An `@result` that takes what some earlier call gave, and so ties the function's calls down.
pub fn has_loose_result(func: &Function) -> bool {
    let is_loose = |inst: &Inst| inst.is_intrinsic(Intrinsic::Result) && inst.has_result();
    !values_where(func, is_loose).is_empty()
}

fn values_where(func: &Function, test: impl Fn(&Inst) -> bool) -> Vec<Value> {
    func.placed().map(|(_, value)| value).filter(|&value| test(&func[value])).collect()
}

/// It may hold anything, and without the returns it might run.
fn drop_unreachable_code(func: &mut Function) {
    let is_reachable = Cfg::new(func).reachable(func);
    if func.is_structured() {
        end_lists_at_jumps(func, |block| is_reachable[block]);
    } else {
        func.layout.retain(|&block| is_reachable[block]);
        for block in func.layout.clone() {
            if func[block].jump.is_some() {
                func[block].seam = Seam::Goto(Function::END);
            }
        }
    }
    for phi in values_where(func, Inst::is_phi) {
        func[phi].operands.retain(|source| is_reachable[source.pred]);
        if func[phi].operands.is_empty() {
            func[phi].op = Op::Undef;
        }
    }
    cleanup_cfg(func);
}

/// An unreachable block stays, empty, where one must follow an `if` or a loop.
fn end_lists_at_jumps(func: &mut Function, is_reachable: impl Fn(Block) -> bool) {
    let mut rest = std::mem::take(&mut func.layout).into_iter();
    while let Some(block) = rest.next() {
        func.layout.push(block);
        if !is_reachable(block) {
            func[block].insts.clear();
            func[block].jump = None;
        } else if func[block].jump.is_none() {
            continue;
        }
        let mut seam = func[block].seam;
        let mut depth = 0;
        while depth > 0 || !seam.closes_list() {
            depth += seam.depth_change();
            seam = func[rest.next().expect("the seams nest")].seam;
        }
        func[block].seam = seam;
        func[block].hint = None;
    }
}

pub fn move_to_top(func: &mut Function, values: &[Value]) {
    let is_moved: FxHashSet<_> = values.iter().collect();
    func.retain_insts(|value| !is_moved.contains(&value));
    let entry = func.entry();
    func[entry].insts.splice(..0, values.iter().copied());
}

/// Turns each `@result` into an assignment to a new variable.
fn assign_results(func: &mut Function) -> Result<Option<Local>, Kept> {
    let results = values_where(func, |inst| inst.is_intrinsic(Intrinsic::Result));
    let Some(&first) = results.first() else { return Ok(None) };
    let size_of = |result: Value| match func[result].operands[..] {
        [given] if !func[result].has_result() => Ok(func[given.value].size),
        _ => Err(Kept::Mismatch),
    };
    let size = size_of(first)?;
    if results.iter().any(|&result| size_of(result) != Ok(size)) {
        return Err(Kept::Mismatch);
    }
    let ty = Type::vector(scalar_of_result(func, first), size);
    let variable = func.declare(Variable::new("result", ty, Mode::FunctionTemp));
    let mut addresses = Insertions::default();
    for result in results {
        let address = func.make_deref(variable);
        addresses.put_before(result, address);
        let store = Inst::store(address, func[result].operands[0].value, size.full_mask());
        func[result].turn_into(store);
    }
    addresses.finish(func);
    Ok(Some(variable))
}

/// As the instruction states it, or else as the value's uses suggest.
fn scalar_of_result(func: &Function, result: Value) -> Scalar {
    let formats = func[result].as_intrinsic().map(|given| given.indices().print_formats());
    match formats {
        Some([Format::Float]) => Scalar::Float,
        Some([Format::Unsigned]) => Scalar::Uint,
        _ if float_components(func)[func[result].operands[0].value] != 0 => Scalar::Float,
        _ => Scalar::Int,
    }
}

fn has_early_return(func: &Function) -> bool {
    func.layout.iter().rev().skip(1).any(|&block| func[block].jump == Some(Jump::Return))
}

fn last_block(func: &Function) -> Block {
    *func.layout.last().expect("a body has a block")
}

fn give_result_at_end(func: &mut Function, variable: Local) -> Value {
    let last = last_block(func);
    let (_, size) = func.locals[variable].ty.as_vector().expect("it holds a value");
    let result = func.append_load(last, variable, size);
    func.append(last, Inst::intrinsic(Intrinsic::Result, Size::NONE, &[result]))
}

/// A variable that is only loaded and stored whole is promoted as that of a phi is.
fn as_demoted_phi(func: &Function, variable: Local) -> Option<DemotedPhi> {
    let is_load = |value| func.accessed_local(value) == Some(variable) && func[value].has_result();
    let (block, load) = func.placed().find(|&(_, value)| is_load(value))?;
    Some(DemotedPhi { phi: load, block, variable, sources: Operands::new() })
}

fn definition_order(func: &Function) -> Vec<Block> {
    if func.is_structured() {
        return func.layout.clone();
    }
    let mut order = Cfg::new(func).forward_order(func);
    // Only the last block can be unreachable, where the callee never returns.
    order.extend(&func.layout[order.len()..]);
    order
}

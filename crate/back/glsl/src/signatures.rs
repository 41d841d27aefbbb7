//! What each function takes and gives, and what else it touches.
//!
//! In the IR a parameter may be a pointer. GLSL copies the variable in, and out again if the
//! parameter is `inout`. That is the same unless the callee can also reach the variable another way.

use std::ops::Index;

use phiscope_core::analysis::CallGraph;
use phiscope_core::edit::deref_chain;
use phiscope_core::ir::{
    DerefStep, Effect, Function, Inst, Intrinsic, Mode, Module, Op, Size, Type, Value, Var,
};

use crate::names::Names;
use crate::refusal::{Refusal, Written};

/// No compiler takes more.
const MOST_PARAMETERS: usize = 255;

pub struct Signatures {
    by_function: Vec<Signature>,
    /// The functions to write.
    pub callees_first: Vec<usize>,
    /// Bare functions have none.
    pub has_main: bool,
}

#[derive(Clone, Default)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: Size,
    /// It does more than give its result and write its parameters.
    pub has_effects: bool,
    /// It reads or writes an output, or a global that is private to the lane.
    pub uses_private_globals: bool,
}

#[derive(Clone)]
pub enum Parameter {
    Value(Size),
    Pointer { ty: Type, is_written: bool },
}

impl Signatures {
    pub fn of(module: &Module, names: &mut Names) -> Written<Self> {
        let calls = CallGraph::new(module);
        let entry = module.entry();
        let has_main = can_be_main(&module.functions[entry]);
        let mut is_wanted = vec![!has_main; module.functions.len()];
        is_wanted[entry] = true;

        let by_function = vec![Signature::default(); module.functions.len()];
        let mut signatures = Self { by_function, callees_first: Vec::new(), has_main };
        for &index in calls.callers_first() {
            let func = &module.functions[index];
            if !is_wanted[index] {
                continue;
            }
            if calls.is_recursive(index) {
                return Err(Refusal::no_form(format_args!("the recursion of `{}`", func.name)));
            }
            for &callee in calls.callees(index) {
                is_wanted[callee] = true;
            }
            signatures.by_function[index].name = match has_main && index == entry {
                true => "main".into(),
                false => names.take_for_function(&func.name),
            };
            signatures.learn_from_body(module, index)?;
            signatures.callees_first.push(index);
        }
        signatures.callees_first.reverse();
        for index in signatures.callees_first.clone() {
            signatures.find_effects(module, index);
        }
        Ok(signatures)
    }

    /// About the function itself, and about those that it calls.
    fn learn_from_body(&mut self, module: &Module, index: usize) -> Written {
        let func = &module.functions[index];
        if let Some(last) = func.signature.parameter_count().and_then(|count| count.checked_sub(1))
        {
            self.learn(index, last, None)?;
        }
        for (_, value) in func.placed() {
            let inst = &func[value];
            if let Some(number) = parameter_number(inst) {
                self.learn(index, number, Some(Parameter::Value(inst.size)))?;
            } else if let Some(deref) = inst.as_deref()
                && matches!(deref.step, DerefStep::Cast(_))
                && let Some(number) = parameter_number(&func[inst.operands[0].value])
            {
                self.learn(index, number, Some(Parameter::pointer(&deref.ty)))?;
            } else if let Some(result) = given_result(inst) {
                self.by_function[index].result = func[result].size;
            }
        }
        for (_, value) in func.placed() {
            let Some(callee) = callee(module, &func[value]) else { continue };
            if func[value].has_result() {
                self.by_function[callee].result = func[value].size;
            }
            for (number, argument) in func[value].operands.iter().enumerate() {
                let argument = &func[argument.value];
                let parameter = match (argument.as_deref(), parameter_number(argument)) {
                    (Some(deref), _) => Parameter::pointer(&deref.ty),
                    (_, Some(own)) => self[index].parameters[own].clone(),
                    _ => Parameter::Value(argument.size),
                };
                self.learn(callee, number, Some(parameter))?;
            }
        }
        Ok(())
    }

    /// What is known to be a pointer stays one.
    fn learn(&mut self, function: usize, number: usize, parameter: Option<Parameter>) -> Written {
        if number >= MOST_PARAMETERS {
            let what = format_args!("a function with more than {MOST_PARAMETERS} parameters");
            return Err(Refusal::no_form(what));
        }
        let parameters = &mut self.by_function[function].parameters;
        if parameters.len() <= number {
            parameters.resize(number + 1, Parameter::Value(Size::WORD));
        }
        if let (Parameter::Value(_), Some(parameter)) = (&parameters[number], parameter) {
            parameters[number] = parameter;
        }
        Ok(())
    }

    /// Those of its callees are known.
    fn find_effects(&mut self, module: &Module, index: usize) {
        let func = &module.functions[index];
        let mut signature = self[index].clone();
        for (_, value) in func.placed() {
            let inst = &func[value];
            if let Some(deref) = inst.as_deref()
                && matches!(deref.step, DerefStep::Var(Var::Global(_)))
            {
                signature.uses_private_globals |=
                    matches!(deref.mode, Mode::ShaderTemp | Mode::ShaderOut);
            }
            if let Some(callee) = callee(module, inst) {
                let callee = &self[callee];
                signature.has_effects |= callee.has_effects;
                signature.uses_private_globals |= callee.uses_private_globals;
                for (argument, parameter) in inst.operands.iter().zip(&callee.parameters) {
                    if parameter.is_written() {
                        signature.note_write(func, argument.value);
                    }
                }
            } else if matches!(inst.op, Op::Store { .. }) || inst.is_intrinsic(Intrinsic::CopyDeref)
            {
                if let Some(target) = inst.operands.first() {
                    signature.note_write(func, target.value);
                }
            } else if inst.effect() == Effect::Writes {
                signature.has_effects |=
                    !inst.is_intrinsic(Intrinsic::Result) && !inst.is_intrinsic(Intrinsic::Nop);
            }
        }
        self.by_function[index] = signature;
    }
}

impl Signature {
    fn note_write(&mut self, func: &Function, pointer: Value) {
        if matches!(func.root_variable(pointer), Some(Var::Local(_))) {
            return;
        }
        let root = deref_chain(func, pointer).last().copied();
        let source = root.and_then(|root| func[root].operands.first());
        let number = parameter_number(&func[source.map_or(pointer, |source| source.value)]);
        match number.and_then(|number| self.parameters.get_mut(number)) {
            Some(Parameter::Pointer { is_written, .. }) => *is_written = true,
            _ => self.has_effects = true,
        }
    }

    pub fn only_gives_result(&self) -> bool {
        !self.has_effects && !self.parameters.iter().any(Parameter::is_written)
    }
}

impl Parameter {
    fn pointer(ty: &Type) -> Self {
        Self::Pointer { ty: ty.clone(), is_written: false }
    }

    pub fn is_written(&self) -> bool {
        matches!(self, Self::Pointer { is_written: true, .. })
    }
}

impl Index<usize> for Signatures {
    type Output = Signature;

    fn index(&self, function: usize) -> &Signature {
        &self.by_function[function]
    }
}

pub fn can_be_main(func: &Function) -> bool {
    let mut insts = func.placed().map(|(_, value)| &func[value]);
    !insts.any(|inst| inst.is_parameter() || given_result(inst).is_some())
}

pub fn parameter_number(inst: &Inst) -> Option<usize> {
    let intrinsic = inst.as_intrinsic().filter(|_| inst.is_parameter())?;
    Some(intrinsic.indices().parameter())
}

/// The operand of a `@result`.
pub fn given_result(inst: &Inst) -> Option<Value> {
    let operand = inst.operands.first().filter(|_| inst.is_intrinsic(Intrinsic::Result))?;
    Some(operand.value)
}

/// `None` also for a function with no body.
pub fn callee(module: &Module, inst: &Inst) -> Option<usize> {
    let Op::Call(name) = &inst.op else { return None };
    module.function_named(name)
}

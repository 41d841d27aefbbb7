//! A function's heading: the names and types of its parameters, and the type of its result.

use phiscope_core::ir::{Inst, Local, Op, Size, Type, Value, Var, without_number};

use super::Writer;
use crate::expression::Expression;
use crate::inference::Node;
use crate::place::Root;
use crate::refusal::{Refusal, Remedy, Written};
use crate::signatures::{Parameter, parameter_number};
use crate::statement::Kind;
use crate::types::Vector;

impl Writer<'_> {
    /// Such as `float distanceTo(vec3 p, inout int steps)`. It adds their variables.
    pub fn heading(&mut self) -> Written<String> {
        let function = self.function;
        let signature = &self.shader.signatures[function];
        let mut parameters = Vec::new();
        for (number, parameter) in signature.parameters.iter().enumerate() {
            let ty = self.type_of_parameter(function, number);
            let copy = self.first_copy(number);
            let name = match copy.and_then(|store| self.merge_with_local(store, number, &ty)) {
                Some(local) => self.func.locals[local].name.clone(),
                None => self.parameter_name(number, copy),
            };
            let name = self.names.take(&name, "parameter");
            let declarator = self.shader.interface.structs.declarator(&ty, &name)?;
            let is_written = parameter.is_written();
            parameters.push(if is_written { format!("inout {declarator}") } else { declarator });
            self.add_variable(
                name,
                ty,
                if is_written || self.locals.values().any(|&it| it == Some(number)) {
                    Kind::Local
                } else {
                    Kind::Constant
                },
            );
        }
        let mut result = "void".to_owned();
        if signature.result != Size::NONE {
            let ty = self.type_of_result(function).to_type();
            result = self.shader.interface.structs.type_name(&ty)?;
            let name = self.names.take("result", "");
            self.result = Some(self.add_variable(name, ty, Kind::Added));
        }
        Ok(format!("{result} {}({})", signature.name, parameters.join(", ")))
    }

    /// The store by which a reader of GLSL copies the parameter to the variable that the user named.
    fn first_copy(&self, number: usize) -> Option<Value> {
        let func = self.func;
        let is_parameter = |value: Value| match func[value].op {
            Op::Load { .. } => self
                .pointee(func[value].operands[0])
                .is_ok_and(|it| it.root == Root::Parameter(number)),
            _ => parameter_number(&func[value]) == Some(number),
        };
        let mut insts = func[func.entry()].insts.iter().copied();
        insts.find(|&it| {
            matches!(func[it].op, Op::Store { .. }) && is_parameter(func[it].operands[1].value)
        })
    }

    /// A local that starts as a copy of the parameter can be the parameter, if that has no other use.
    fn merge_with_local(&mut self, store: Value, number: usize, ty: &Type) -> Option<Local> {
        let func = self.func;
        let local = func.accessed_local(store).filter(|_| func.is_full_store(&func[store]))?;
        let reads = |value: Value| parameter_number(&func[value]) == Some(number);
        let operands =
            func.placed().flat_map(|(_, value)| &func[value].operands).map(|it| it.value);
        let conditions = func.layout.iter().filter_map(|&block| func[block].seam.condition());
        let earlier = func[func.entry()].insts.iter().take_while(|&&value| value != store);
        let mut pointers = earlier.flat_map(|&value| &func[value].operands);
        let declared = &func.locals[local];
        let can_merge = reads(func[store].operands[1].value)
            && operands.chain(conditions).filter(|&value| reads(value)).count() == 1
            && !pointers.any(|operand| func.addressed_local(operand.value) == Some(local))
            && declared.initializer.is_none()
            && self.types.of_local(self.function, local, &declared.ty) == *ty;
        if !can_merge {
            return None;
        }
        self.locals[local] = Some(number);
        self.needless_copies.push(store);
        Some(local)
    }

    fn parameter_name(&self, number: usize, copy: Option<Value>) -> String {
        let func = self.func;
        let mut insts = func.placed().map(|(_, value)| &func[value]);
        let load = insts.find(|inst| parameter_number(inst) == Some(number));
        if let Some(load) = load.filter(|load| load.label.is_named()) {
            return func.labels.stem_text(load.label.stem).into();
        }
        let mut loads = func
            .placed()
            .map(|(_, value)| &func[value])
            .filter(|inst| matches!(inst.op, Op::Load { .. }));
        let is_through_it = |load: &Inst| {
            self.pointee(load.operands[0]).is_ok_and(|it| it.root == Root::Parameter(number))
        };
        if let Some(first) = loads.find(|load| load.label.is_named() && is_through_it(load)) {
            return format!("{}_in", func.labels.stem_text(first.label.stem));
        }
        let target = copy.and_then(|store| func.root_variable(func[store].operands[0].value));
        match (load.and_then(Inst::initial_name), target) {
            (Some(name), _) => name.into(),
            (None, Some(Var::Local(local))) => {
                format!("{}_in", without_number(&func.locals[local].name))
            }
            _ => format!("parameter{number}"),
        }
    }

    pub fn type_of_parameter(&self, function: usize, number: usize) -> Type {
        match &self.shader.signatures[function].parameters[number] {
            Parameter::Value(size) => {
                Type::vector(self.types.of(Node::Parameter { function, number }), *size)
            }
            Parameter::Pointer { ty, .. } => ty.clone(),
        }
    }

    pub fn type_of_result(&self, function: usize) -> Vector {
        Vector::new(self.types.of(Node::Result(function)), self.shader.signatures[function].result)
    }

    pub fn parameter(&mut self, inst: &Inst, number: usize) -> Written<Expression> {
        match self.shader.signatures[self.function].parameters[number] {
            Parameter::Value(size) if size == inst.size => Ok(self.mention(number)),
            _ => Err(Refusal::no_form("a pointer that is used as a value").unless(Remedy::Inline)),
        }
    }
}

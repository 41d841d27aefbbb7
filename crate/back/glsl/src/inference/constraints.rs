//! What each instruction says about the types of its result and its operands.

use phiscope_core::ir::{Format, Function, Inst, Op, Scalar, Value};
use phiscope_core::opcode::Opcode;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Node;
use crate::Shader;
use crate::address::{Action, Address};
use crate::body::{keeps_type_of_operand, result_of_intrinsic};
use crate::forms::{Typing, operand_typing, result_typing};
use crate::signatures::{callee, given_result, parameter_number};
use crate::types::is_integer;

#[derive(Default)]
pub struct Constraints {
    pub given: Vec<(Node, Scalar)>,
    pub wanted: Vec<(Node, Scalar)>,
    /// From a node to those that copy it, and back.
    pub forward: FxHashMap<Node, Vec<Node>>,
    pub backward: FxHashMap<Node, Vec<Node>>,
    pub integers: FxHashSet<Node>,
}

impl Constraints {
    pub fn of(shader: &Shader, open: &FxHashSet<Node>) -> Self {
        let mut all = Self::default();
        for &function in shader.signatures.callees_first.iter().rev() {
            let func = &shader.module.functions[function];
            let mut reader = Reader { shader, function, func, open, all: &mut all };
            for (_, value) in func.placed() {
                reader.read(value);
            }
        }
        all
    }

    pub fn used_as_integers(&self) -> FxHashSet<Node> {
        let wanted = self.wanted.iter().filter(|(_, scalar)| is_integer(*scalar));
        let operands = self.integers.iter().filter_map(|node| self.backward.get(node)).flatten();
        wanted.map(|(node, _)| node).chain(operands).copied().collect()
    }
}

/// Gathers the constraints of one function.
struct Reader<'a> {
    shader: &'a Shader<'a>,
    function: usize,
    func: &'a Function,
    open: &'a FxHashSet<Node>,
    all: &'a mut Constraints,
}

impl Reader<'_> {
    fn read(&mut self, value: Value) {
        let inst = &self.func[value];
        let own = self.node(value);
        match &inst.op {
            Op::Alu(opcode, _) => self.read_arithmetic(own, inst, *opcode),
            Op::Load { .. } => match self.open_local(value) {
                Some(local) => self.copy(local, own),
                None => self.give(own, self.pointee(inst)),
            },
            Op::Store { .. } => match self.open_local(value) {
                Some(local) => self.copy_operand(inst, 1, local),
                None => self.want(inst, 1, self.pointee(inst)),
            },
            Op::Tex(tex) => {
                self.give(own, result_of_intrinsic(self.shader, self.function, inst));
                for position in 0..inst.operands.len().min(tex.roles.len()) {
                    let scalar =
                        if tex.reads_floats(position) { Scalar::Float } else { Scalar::Int };
                    self.want(inst, position, Some(scalar));
                }
            }
            Op::Call(_) if let Some(function) = callee(self.shader.module, inst) => {
                self.copy(Node::Result(function), own);
                for number in 0..inst.operands.len() {
                    self.copy_operand(inst, number, Node::Parameter { function, number });
                }
            }
            Op::Intrinsic(_) | Op::UnknownAlu(_) => self.read_intrinsic(own, inst),
            _ => {}
        }
    }

    fn read_arithmetic(&mut self, own: Node, inst: &Inst, opcode: Opcode) {
        let result = result_typing(opcode);
        match result {
            Typing::Fixed(Scalar::Bool) if inst.size.bits > 1 => self.give(own, Some(Scalar::Int)),
            Typing::Fixed(scalar) => self.give(own, Some(scalar)),
            Typing::Integer => _ = self.all.integers.insert(own),
            Typing::Bits | Typing::Count => {}
        }
        for position in 0..inst.operands.len() {
            match operand_typing(opcode, position) {
                Typing::Fixed(Scalar::Bool) | Typing::Count => {}
                Typing::Fixed(scalar) => self.want(inst, position, Some(scalar)),
                typing if typing == result => self.copy_operand(inst, position, own),
                _ => {}
            }
        }
    }

    fn read_intrinsic(&mut self, own: Node, inst: &Inst) {
        let indices = inst.as_intrinsic().map(|intrinsic| intrinsic.indices());
        if let Some(number) = parameter_number(inst) {
            let parameter = Node::Parameter { function: self.function, number };
            let is_float = indices.and_then(|it| it.result_format()) == Some(Format::Float);
            self.give(parameter, is_float.then_some(Scalar::Float));
            self.copy(parameter, own);
        } else if given_result(inst).is_some() {
            self.copy_operand(inst, 0, Node::Result(self.function));
        } else if let Some(Ok(address)) = Address::of(self.func, inst) {
            let member = self.shader.interface.buffers.member_type(self.func, inst, &address);
            match address.action {
                Action::Store => self.want(inst, 0, member),
                Action::Load | Action::Atomic(_) => self.give(own, member),
                Action::Size => self.give(own, Some(Scalar::Uint)),
            }
        } else if let Some(scalar) = result_of_intrinsic(self.shader, self.function, inst) {
            self.give(own, Some(scalar));
        } else if keeps_type_of_operand(inst) {
            self.copy_operand(inst, 0, own);
        }
    }

    fn node(&self, value: Value) -> Node {
        Node::Value(self.function, value)
    }

    fn open_local(&self, access: Value) -> Option<Node> {
        let local = Node::Local(self.function, self.func.accessed_local(access)?);
        self.open.contains(&local).then_some(local)
    }

    fn pointee(&self, access: &Inst) -> Option<Scalar> {
        let place = self.shader.place(self.function, access.operands[0].value).ok()?;
        place.ty.as_vector().map(|(scalar, _)| scalar)
    }

    fn give(&mut self, node: Node, scalar: Option<Scalar>) {
        self.all.given.extend(scalar.map(|scalar| (node, scalar)));
    }

    fn want(&mut self, inst: &Inst, position: usize, scalar: Option<Scalar>) {
        let node = self.node(inst.operands[position].value);
        self.all.wanted.extend(scalar.map(|scalar| (node, scalar)));
    }

    /// A literal is written anew at each use, in the type that is wanted there.
    fn copy_operand(&mut self, inst: &Inst, position: usize, to: Node) {
        let operand = inst.operands[position].value;
        if !self.func[operand].is_literal() {
            self.copy(self.node(operand), to);
        }
    }

    fn copy(&mut self, from: Node, to: Node) {
        self.all.forward.entry(from).or_default().push(to);
        self.all.backward.entry(to).or_default().push(from);
    }
}

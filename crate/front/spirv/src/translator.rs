//! The one pass over the instructions, and what each id has come to mean.

use std::rc::Rc;

use phiscope_core::ir::{self, Block, Function, Inst, Module, Operand, Size, Value, Var};
use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::{ExecutionModel, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::annotations::Annotations;
use super::binary::{Instruction, number};
use super::control::Body;
use super::pointer::Place;
use super::types::{Shape, Type};
use crate::{Id, Read};
use phiscope_core::front::Names;

pub type Leaves = SmallVec<[Value; 1]>;

pub struct Translator<'m> {
    pub annotations: &'m Annotations,
    pub module: Module,
    pub types: FxHashMap<Id, Rc<Type>>,
    pub type_names: Names,
    pub variable_names: Names,
    /// Global variables, each with the constant that it starts as.
    pub initializers: Vec<(Id, Id)>,
    /// `None` between functions.
    pub body: Option<Body>,
    /// Outside the blocks of a function it is a scratch pad, on which constants are worked out.
    pub func: Function,
    pub block: Option<Block>,
    /// Those of the module, and those of the current function.
    global_meanings: FxHashMap<Id, (Rc<Type>, Meaning)>,
    meanings: FxHashMap<Id, (Rc<Type>, Meaning)>,
    /// A few words can load a huge array, so the leaves that are handled in all are limited.
    budget: usize,
}

#[derive(Clone)]
pub enum Meaning {
    Leaves(Leaves),
    /// Made again at each use, where the short form can fold it.
    Constant(Rc<[Inst]>),
    Variable(Var),
    Place(Place),
    SampledImage {
        image: Value,
        sampler: Value,
    },
}

impl<'m> Translator<'m> {
    pub fn new(annotations: &'m Annotations, words: usize) -> Self {
        Self {
            annotations,
            module: Module::default(),
            types: FxHashMap::default(),
            type_names: Names::default(),
            variable_names: Names::default(),
            initializers: Vec::new(),
            body: None,
            func: Function::new(""),
            block: None,
            global_meanings: FxHashMap::default(),
            meanings: FxHashMap::default(),
            budget: (1 << 20) + 4 * words,
        }
    }

    pub fn finish(mut self) -> Read<Module> {
        if self.body.is_some() || self.module.functions.is_empty() {
            return Err(
                "the file ends before a function does: it is cut off, or holds no code".into()
            );
        }
        let stage = self.annotations.entry_point.and_then(|(_, model)| stage(model?));
        self.module.header.extend(stage.map(|stage| format!("shader: MESA_SHADER_{stage}")));
        Ok(self.module)
    }

    pub fn translate(&mut self, instruction: &Instruction) -> Read {
        let (op, operands) = (instruction.op(), instruction.operands);
        let leaves = match op {
            _ if instruction.grammar.opname.starts_with("Type") => {
                return self.define_type(instruction);
            }
            _ if self.says_nothing(instruction) => return Ok(()),
            Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Label => {
                return self.function_part(instruction);
            }
            Op::Variable => return self.declare_variable(instruction),
            Op::SpecConstantOp => return self.spec_constant_op(instruction),
            Op::Constant | Op::SpecConstant => self.filled(instruction, Some(number(operands)))?,
            Op::ConstantTrue | Op::SpecConstantTrue => self.filled(instruction, Some(1))?,
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => {
                self.filled(instruction, Some(0))?
            }
            Op::ConstantComposite | Op::SpecConstantComposite => self.construct(instruction)?,
            Op::Undef => self.filled(instruction, None)?,
            Op::ConstantSampler => self.filled(
                instruction,
                Some(operands.iter().fold(0, |all, &mode| all << 8 | u64::from(mode))),
            )?,
            _ if self.body.is_none() => return Ok(()),
            _ if self.block.is_none() => return Err("it stands outside any block".into()),
            _ => return self.compute(instruction),
        };
        self.define_constant(instruction, &leaves)
    }

    fn says_nothing(&self, instruction: &Instruction) -> bool {
        match instruction.op() {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let set = self.annotations.instruction_sets.get(&instruction.operands[0]);
                set.is_some_and(|set| set.contains("DebugInfo") || set.starts_with("NonSemantic."))
            }
            op => matches!(
                op,
                Op::Nop
                    | Op::Line
                    | Op::NoLine
                    | Op::SelectionMerge
                    | Op::LoopMerge
                    | Op::LifetimeStart
                    | Op::LifetimeStop
            ),
        }
    }

    fn compute(&mut self, instruction: &Instruction) -> Read {
        if self.control_flow(instruction)? {
            return Ok(());
        }
        let meaning = match self.memory(instruction)? {
            Some(meaning) => meaning,
            None if let Some(meaning) = self.image(instruction)? => meaning,
            None if let Some(leaves) = self.composite(instruction)? => Meaning::Leaves(leaves),
            None if let Some(leaves) = self.formula(instruction)? => Meaning::Leaves(leaves),
            None => Meaning::Leaves(self.opaque(instruction)?),
        };
        self.define(instruction, meaning)
    }

    /// Specialization constants keep their default values, so this is a constant too.
    fn spec_constant_op(&mut self, outer: &Instruction) -> Read {
        let grammar =
            INSTRUCTION_TABLE.lookup_opcode(outer.operands[0]).ok_or("its operation is unknown")?;
        let words = [&[outer.ty, outer.result], &outer.operands[1..]].concat();
        let inner = Instruction::new(grammar, &words, outer.byte)?;
        let leaves = match self.composite(&inner)? {
            Some(leaves) => leaves,
            None if let Some(leaves) = self.formula(&inner)? => leaves,
            None => self.filled(outer, None)?,
        };
        self.define_constant(outer, &leaves)
    }

    /// Every component of every leaf the same, or undefined.
    fn filled(&mut self, instruction: &Instruction, bits: Option<u64>) -> Read<Leaves> {
        let sizes = self.result_sizes(instruction)?;
        let is_pointer = matches!(self.ty(instruction.ty)?.shape, Shape::Pointer { .. });
        let leaf = |size: Size| match bits {
            // All zeros would be the start of buffer 0.
            Some(0) if is_pointer && size.width == 2 => Inst::constant(size, [0, u64::MAX]),
            Some(bits) => Inst::constant(size, std::iter::repeat_n(bits, size.width.into())),
            None => Inst::new(ir::Op::Undef, size, []),
        };
        Ok(sizes.into_iter().map(|size| self.func.insts.push(leaf(size))).collect())
    }

    fn define_constant(&mut self, instruction: &Instruction, leaves: &[Value]) -> Read {
        let literal = |&leaf: &Value| match &self.func[leaf] {
            inst if inst.is_literal() => inst.clone(),
            inst => Inst::new(ir::Op::Undef, inst.size, []),
        };
        self.define(instruction, Meaning::Constant(leaves.iter().map(literal).collect()))
    }

    pub fn define(&mut self, instruction: &Instruction, meaning: Meaning) -> Read {
        if instruction.ty == 0 {
            return Ok(());
        }
        let ty = self.ty(instruction.ty)?;
        let sizes = match &meaning {
            Meaning::Leaves(leaves) => {
                Some(leaves.iter().map(|&leaf| self.func[leaf].size).collect())
            }
            Meaning::Constant(leaves) => {
                Some(leaves.iter().map(|leaf| leaf.size).collect::<Vec<_>>())
            }
            _ => None,
        };
        let wanted = self.result_sizes(instruction)?;
        if sizes.map_or(ty.size().is_none(), |sizes| sizes != wanted) {
            return Err(format!("its operands do not give a {}", ty.name));
        }
        if let (Meaning::Leaves(leaves), Some(name)) =
            (&meaning, self.annotations.name((instruction.result, None)))
        {
            let stem = self.func.labels.stem_for(name);
            for &leaf in leaves {
                if !self.func[leaf].label.is_named() && !self.func[leaf].is_literal() {
                    self.func[leaf].label = self.func.labels.fresh(stem);
                }
            }
        }
        let scope =
            if self.body.is_some() { &mut self.meanings } else { &mut self.global_meanings };
        scope.insert(instruction.result, (ty, meaning));
        Ok(())
    }

    pub fn leave_function(&mut self) -> Function {
        (self.meanings, self.body, self.block) = Default::default();
        std::mem::replace(&mut self.func, Function::new(""))
    }

    pub fn meaning(&self, id: Id) -> Read<&(Rc<Type>, Meaning)> {
        let found = self.meanings.get(&id).or_else(|| self.global_meanings.get(&id));
        found.ok_or_else(|| format!("%{id} is not a value that is defined above"))
    }

    pub fn type_of(&self, id: Id) -> Read<Rc<Type>> {
        Ok(self.meaning(id)?.0.clone())
    }

    /// A scalar constant, sign-extended.
    pub fn constant(&self, id: Id) -> Option<i64> {
        let Ok((_, Meaning::Constant(leaves))) = self.meaning(id) else { return None };
        let leaf = leaves.first()?;
        Some(phiscope_core::scalar::signed_value(leaf.as_const()?[0], leaf.size.bits))
    }

    pub fn leaves(&mut self, id: Id) -> Read<Leaves> {
        let (ty, meaning) = self.meaning(id)?.clone();
        self.spend(&ty)?;
        Ok(match meaning {
            Meaning::Leaves(leaves) => leaves,
            Meaning::Constant(leaves) => {
                leaves.iter().map(|leaf| self.emit(leaf.clone())).collect()
            }
            Meaning::SampledImage { image, .. } => [image].into(),
            Meaning::Variable(_) | Meaning::Place(_) => {
                let place = self.place(id)?;
                [self.pointer_value(&place)].into()
            }
        })
    }

    pub fn value(&mut self, id: Id) -> Read<Value> {
        match self.leaves(id)?[..] {
            [value] => Ok(value),
            _ => Err(format!("%{id} is not a scalar or a vector")),
        }
    }

    pub fn all_leaves(&mut self, ids: &[Id]) -> Read<Leaves> {
        let mut all = Leaves::new();
        ids.iter().try_for_each(|&id| self.leaves(id).map(|leaves| all.extend(leaves)))?;
        Ok(all)
    }

    pub fn result_sizes(&mut self, instruction: &Instruction) -> Read<Vec<Size>> {
        if instruction.ty == 0 {
            return Ok(Vec::new());
        }
        let ty = self.ty(instruction.ty)?;
        self.spend(&ty).map(|()| ty.leaf_sizes())
    }

    pub fn result_size(&self, instruction: &Instruction) -> Read<Size> {
        Ok(self.ty(instruction.ty)?.size().ok_or("its result is not a scalar or a vector")?)
    }

    /// Comes before each walk over a value of this type.
    pub fn spend(&mut self, ty: &Type) -> Read {
        let left = self.budget.checked_sub(ty.weight);
        self.budget = left.ok_or(
            "the module moves more than a million elements of arrays as whole values, which is \
             the limit",
        )?;
        Ok(())
    }

    pub fn emit(&mut self, inst: Inst) -> Value {
        match self.block {
            Some(block) => self.func.append(block, inst),
            None => self.func.insts.push(self.folded(&inst).unwrap_or(inst)),
        }
    }

    fn folded(&self, inst: &Inst) -> Option<Inst> {
        let opcode = inst.opcode().filter(|opcode| opcode.inputs().len() == inst.operands.len())?;
        let bits = self.func.operand_bits(inst);
        let read = |operand: usize, component| {
            let Operand { value, swizzle, .. } = inst.operands[operand];
            self.func[value].as_const()?.get(usize::from(swizzle.get(component))).copied()
        };
        let components = (0..inst.size.width).map(|at| opcode.evaluate(inst.size, bits, at, &read));
        Some(Inst::constant(inst.size, components.collect::<Option<Vec<_>>>()?))
    }

    pub fn alu(&mut self, name: &str, size: Size, operands: &[Value]) -> Value {
        self.emit(named_alu(name, size, operands.iter().map(|&operand| operand.into())))
    }

    pub fn number(&mut self, bits: u8, number: u64) -> Value {
        self.emit(Inst::constant(Size { bits, width: 1 }, [number]))
    }

    /// To another bit size, by `i2i`, `u2u` or `f2f`.
    pub fn resized(&mut self, conversion: &str, operand: Operand, bits: u8) -> Operand {
        let size = self.func.operand_size(operand);
        if size.bits == bits {
            return operand;
        }
        self.emit(named_alu(&format!("{conversion}{bits}"), Size { bits, ..size }, [operand]))
            .into()
    }

    /// For the places that take no swizzle.
    pub fn whole(&mut self, operand: Operand) -> Value {
        if operand.swizzle.is_identity(self.func[operand.value].size.width) {
            return operand.value;
        }
        self.emit(named_alu("mov", self.func.operand_size(operand), [operand]))
    }
}

fn stage(model: ExecutionModel) -> Option<&'static str> {
    const STAGES: [&str; 7] =
        ["VERTEX", "TESS_CTRL", "TESS_EVAL", "GEOMETRY", "FRAGMENT", "COMPUTE", "KERNEL"];
    STAGES.get(model as usize).copied()
}

pub fn named_intrinsic(name: &str, indices: &str, size: Size, operands: &[Value]) -> Inst {
    Inst::new(
        ir::IntrinsicOp::named(name, ir::Indices::parse(indices)).into(),
        size,
        Operand::whole(operands),
    )
}

pub fn named_alu(name: &str, size: Size, operands: impl IntoIterator<Item = Operand>) -> Inst {
    let op = phiscope_core::opcode::Opcode::named(name)
        .map_or_else(|| ir::Op::UnknownAlu(name.into()), ir::Op::from);
    Inst::new(op, size, operands)
}

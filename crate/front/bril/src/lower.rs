//! From a Bril program to a module. Each variable becomes a local, for `vars_to_ssa` to promote.

use phiscope_core::analysis::Cfg;
use phiscope_core::error::Diagnostic;
use phiscope_core::ir::{self, Block, Inst, Local, Op, Operand, Seam, Size, Value, Variable};
use phiscope_core::ir::{Mode, Module, Signature};
use phiscope_core::opcode::Opcode;
use rustc_hash::FxHashMap;

use super::Read;
use super::program::{Function, Instruction, Literal, Position, Type};
use super::typing::{Functions, Types, arithmetic, callee, check_return, check_shape};
use phiscope_core::front::Names;

pub fn module(program: &[Function]) -> Read<Module> {
    let (mut functions, mut names, mut renamed) =
        (Functions::default(), Names::default(), FxHashMap::default());
    for function in program {
        if functions.insert(function.name, function).is_some() {
            return function.at.fail(format!("there is already a function @{}", function.name));
        }
        renamed.insert(function.name, names.unique(function.name));
    }
    if program.is_empty() {
        return Err(Diagnostic::new(1, 1, "this Bril program has no function"));
    }
    let mut module = Module::default();
    for function in program {
        function.body.iter().try_for_each(|instruction| check_shape(instruction, &functions))?;
        let lowering = Lowering {
            function,
            functions: &functions,
            renamed: &renamed,
            types: Types::new(function, &functions),
            func: ir::Function::new(&renamed[function.name]),
            block: None,
            at: function.at,
            names: Names::default(),
            locals: FxHashMap::default(),
            labelled: FxHashMap::default(),
            phis: Vec::new(),
        };
        module.functions.push(lowering.lower()?);
    }
    Ok(module)
}

struct Lowering<'p> {
    function: &'p Function<'p>,
    functions: &'p Functions<'p>,
    renamed: &'p FxHashMap<&'p str, String>,
    types: Types<'p>,
    func: ir::Function,
    /// `None` after a jump.
    block: Option<Block>,
    at: Position,
    names: Names,
    /// A name that is assigned at several types is a local for each.
    locals: FxHashMap<(Name<'p>, Type), Local>,
    labelled: FxHashMap<&'p str, Block>,
    phis: Vec<(Block, Value, Type, &'p Instruction<'p>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'p> {
    Variable(&'p str),
    /// What `set` writes and `get` reads.
    Shadow(&'p str),
}

impl<'p> Lowering<'p> {
    fn lower(mut self) -> Read<ir::Function> {
        let function = self.function;
        self.func.signature = Signature::new(function.parameters.len());
        self.make_labelled_blocks(function)?;
        // The entry block has no predecessors, so a first label that is jumped to cannot be it.
        let mut body = &function.body[..];
        if let [first @ Instruction { op: Instruction::LABEL, .. }, rest @ ..] = body {
            let jumps_here =
                |other: &Instruction| other.op != "phi" && other.labels.contains(&first.labels[0]);
            if !rest.iter().any(jumps_here) {
                self.instruction(first)?;
                body = rest;
            }
        }
        self.current_block();
        for (index, &(name, ty)) in function.parameters.iter().enumerate() {
            let kind = match ty {
                Type::FLOAT => ", dest_type=float64",
                Type::CHAR => ", dest_type=char",
                _ => "",
            };
            let indices = format!("param_idx={index}{kind}");
            let value = self.emit(named_intrinsic("load_param", &indices, ty.size(), &[]));
            self.store(Name::Variable(name), ty, value);
        }
        body.iter().try_for_each(|instruction| self.instruction(instruction))?;
        self.connect_phis()?;
        Ok(self.func)
    }

    fn make_labelled_blocks(&mut self, function: &'p Function<'p>) -> Read {
        let mut names = Names::default();
        for label in function.body.iter().filter(|item| item.op == Instruction::LABEL) {
            let (name, data) = (label.labels[0], ir::BlockData::new(ir::BlockLabel::Number(0)));
            let block = self.func.blocks.push(data);
            self.func.label_block(block, names.block_label(name));
            if self.labelled.insert(name, block).is_some() {
                return label.at.fail(format!("there is already a label .{name}"));
            }
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &'p Instruction<'p>) -> Read {
        self.at = instruction.at;
        match instruction.destination {
            Some(name) => {
                let Some(ty) = self.types.result(instruction) else {
                    return self.at.fail(format!(
                        "cannot tell the type of `{name}`; write it, as in `{name}: int`"
                    ));
                };
                let value = self.value(instruction, name, ty)?;
                let given = self.types.given(instruction).unwrap_or(ty);
                if given.erased() != ty.erased() {
                    return self.at.fail(format!(
                        "what `{}` gives here is not of `{name}`'s type",
                        instruction.op
                    ));
                }
                self.store(Name::Variable(name), ty, value);
            }
            None => self.effect(instruction)?,
        }
        self.types.follow(instruction);
        Ok(())
    }

    fn value(&mut self, instruction: &'p Instruction<'p>, name: &'p str, ty: Type) -> Read<Value> {
        let size = ty.size();
        let inst = match instruction.op {
            "const" => Inst::constant(size, [self.constant(instruction.literal, ty)?]),
            "undef" => Inst::new(Op::Undef, size, []),
            "id" => {
                let source = instruction.arguments[0];
                return Ok(self.argument(source, Some(ty))?.0);
            }
            "get" => return Ok(self.load(Name::Shadow(name), ty)),
            "phi" => {
                let (block, stem) = (self.current_block(), self.func.labels.stem_for(name));
                let phi = self.func.make_phi(size, stem, &[]);
                self.func[phi].span = self.at.span();
                let place = self.func.phis(block).len();
                self.func[block].insts.insert(place, phi);
                self.phis.push((block, phi, ty, instruction));
                return Ok(phi);
            }
            "call" => return self.call(instruction, size),
            "div" => {
                self.intrinsic("checked_idiv", instruction, &[Type::INT; 2], Type::INT.size())?
            }
            "int2char" => self.intrinsic("checked_int2char", instruction, &[Type::INT], size)?,
            "alloc" => self.intrinsic("alloc", instruction, &[Type::INT], Type::INT.size())?,
            "load" => self.intrinsic("load_heap", instruction, &[Type::POINTER], size)?,
            op => {
                let known = arithmetic(op);
                let mut operands = self.arguments(
                    instruction,
                    known.as_ref().map_or(&[Type::POINTER, Type::INT], |known| known.operands),
                )?;
                if known.as_ref().is_some_and(|known| known.swaps) {
                    operands.reverse();
                }
                let (opcode, result) =
                    known.map_or(("iadd", Type::POINTER), |known| (known.opcode, known.result));
                Inst::new(
                    Opcode::named(opcode).expect("a known opcode").into(),
                    result.size(),
                    operands.into_iter().map(Operand::from),
                )
            }
        };
        Ok(self.emit(inst))
    }

    fn constant(&self, literal: Option<Literal>, ty: Type) -> Read<u64> {
        match (literal, ty.erased()) {
            (Some(Literal::Bool(truth)), Type::BOOL) => Ok(truth.into()),
            (Some(Literal::Char(character)), Type::CHAR) => Ok(character.into()),
            (Some(Literal::Int(number)), Type::INT | Type::POINTER) => Ok(number as u64),
            // JSON does not tell 2 from 2.0. Past 2^53 a float has lost digits.
            (Some(Literal::Float(number)), Type::INT)
                if number.fract() == 0.0 && number.abs() < 9e15 =>
            {
                Ok(number as i64 as u64)
            }
            (Some(Literal::Int(number)), Type::FLOAT) => Ok((number as f64).to_bits()),
            (Some(Literal::Float(number)), Type::FLOAT) => Ok(number.to_bits()),
            _ => self.at.fail("this constant does not fit its type"),
        }
    }

    fn effect(&mut self, instruction: &'p Instruction<'p>) -> Read {
        let inst = match instruction.op {
            "call" => return self.call(instruction, Size::NONE).map(drop),
            "free" => self.intrinsic("free", instruction, &[Type::POINTER], Size::NONE)?,
            "store" => {
                let mut types = vec![Type::POINTER];
                types.extend(self.types.pointee(instruction.arguments[0]));
                self.intrinsic("store_heap", instruction, &types, Size::NONE)?
            }
            "print" => {
                let mut formats = Vec::new();
                for name in &instruction.arguments {
                    formats.push(self.types.of(name).unwrap_or(Type::INT).format());
                }
                let indices = if formats.iter().all(|&format| format == Type::INT.format()) {
                    String::new()
                } else {
                    format!("as={}", formats.join("|"))
                };
                named_intrinsic("print", &indices, Size::NONE, &self.arguments(instruction, &[])?)
            }
            "set" => {
                let (value, ty) = self.argument(instruction.arguments[1], None)?;
                self.store(Name::Shadow(instruction.arguments[0]), ty, value);
                return Ok(());
            }
            "nop" => return Ok(()),
            _ => return self.control_flow(instruction),
        };
        self.emit(inst);
        Ok(())
    }

    fn control_flow(&mut self, instruction: &'p Instruction<'p>) -> Read {
        let targets: Vec<_> =
            instruction.labels.iter().map(|label| self.target(label)).collect::<Read<_>>()?;
        let seam = match targets[..] {
            [block] if instruction.op == Instruction::LABEL => {
                self.block
                    .into_iter()
                    .for_each(|previous| self.func[previous].seam = Seam::Goto(block));
                self.start(block);
                return Ok(());
            }
            [then, otherwise] if then != otherwise => {
                let condition = self.arguments(instruction, &[Type::BOOL])?[0];
                Seam::Branch { condition, then, otherwise }
            }
            [target, ..] => {
                // A `br` with one target twice still reads its condition, which can fail.
                self.arguments(instruction, &[Type::BOOL])?;
                Seam::Goto(target)
            }
            [] => {
                check_return(instruction, self.function)?;
                if !instruction.arguments.is_empty() {
                    let wanted = self.function.result;
                    let result =
                        self.intrinsic("result", instruction, wanted.as_slice(), Size::NONE)?;
                    self.emit(result);
                }
                Seam::Goto(ir::Function::END)
            }
        };
        let block = self.current_block();
        (self.func[block].seam, self.func[block].seam_span, self.block) =
            (seam, self.at.span(), None);
        Ok(())
    }

    fn call(&mut self, call: &'p Instruction<'p>, size: Size) -> Read<Value> {
        let callee = callee(call, self.functions)?;
        let types: Vec<_> = callee.parameters.iter().map(|&(_, ty)| ty).collect();
        let operands = self.arguments(call, &types)?.into_iter().map(Operand::from);
        Ok(self.emit(Inst::new(
            Op::Call(self.renamed[callee.name].as_str().into()),
            size,
            operands,
        )))
    }

    /// Each source is read at the end of its block. One that is missing, or that no instruction
    /// assigns, such as `__undefined`, is undefined.
    fn connect_phis(&mut self) -> Read {
        let cfg = Cfg::new(&self.func);
        for (block, phi, ty, instruction) in std::mem::take(&mut self.phis) {
            self.at = instruction.at;
            let mut sources = FxHashMap::default();
            for (label, &name) in instruction.labels.iter().zip(&instruction.arguments) {
                sources.extend(self.labelled.get(label).map(|&pred| (pred, name)));
            }
            for &pred in cfg.preds(block) {
                self.block = Some(pred);
                let value = match sources.get(&pred).filter(|name| self.types.of(name).is_some()) {
                    Some(name) => self.load(Name::Variable(name), ty),
                    None => self.emit(Inst::new(Op::Undef, ty.size(), [])),
                };
                self.func[phi].operands.push(Operand::phi_source(pred, value));
            }
        }
        Ok(())
    }

    fn target(&self, label: &str) -> Read<Block> {
        self.labelled
            .get(label)
            .map_or_else(|| self.at.fail(format!("there is no label .{label}")), |&block| Ok(block))
    }

    fn intrinsic(
        &mut self,
        name: &str,
        instruction: &Instruction<'p>,
        types: &[Type],
        size: Size,
    ) -> Read<Inst> {
        Ok(named_intrinsic(name, "", size, &self.arguments(instruction, types)?))
    }

    /// Those past the end of `types` may have any type.
    fn arguments(&mut self, instruction: &Instruction<'p>, types: &[Type]) -> Read<Vec<Value>> {
        let names = instruction.arguments.iter().enumerate();
        names.map(|(index, name)| Ok(self.argument(name, types.get(index).copied())?.0)).collect()
    }

    fn argument(&mut self, name: &'p str, wanted: Option<Type>) -> Read<(Value, Type)> {
        let Some(latest) = self.types.of(name) else {
            return self.at.fail(format!("`{name}` is never assigned"));
        };
        let ty = wanted.unwrap_or(latest);
        if ty.erased() != latest.erased() && !self.holds(name, ty) {
            return self.at.fail(format!(
                "`{name}` must be {} here, but is {}",
                ty.description(),
                latest.description()
            ));
        }
        Ok((self.load(Name::Variable(name), ty), ty))
    }

    fn holds(&self, name: &'p str, ty: Type) -> bool {
        self.locals.contains_key(&(Name::Variable(name), ty.erased()))
    }

    fn load(&mut self, name: Name<'p>, ty: Type) -> Value {
        let address = self.address(name, ty);
        self.emit(Inst::load(address, ty.size()))
    }

    fn store(&mut self, name: Name<'p>, ty: Type, value: Value) {
        let address = self.address(name, ty);
        self.emit(Inst::store(address, value, 1));
    }

    fn address(&mut self, name: Name<'p>, ty: Type) -> Value {
        let held = ty.lowered();
        let local = *self.locals.entry((name, ty.erased())).or_insert_with(|| {
            let name = match name {
                Name::Variable(name) => self.names.unique(name),
                Name::Shadow(name) => self.names.unique(&format!("{name}_shadow")),
            };
            self.func.declare(Variable::new(name, held.clone(), Mode::FunctionTemp))
        });
        self.emit(Inst::deref(
            ir::DerefStep::Var(ir::Var::Local(local)),
            Mode::FunctionTemp,
            held,
            &[],
        ))
    }

    fn emit(&mut self, inst: Inst) -> Value {
        let block = self.current_block();
        self.func.append(block, Inst { span: self.at.span(), ..inst })
    }

    /// What follows a jump without a label gets a block that nothing reaches.
    fn current_block(&mut self) -> Block {
        self.block.unwrap_or_else(|| {
            let block = self.func.make_block(Seam::End, None);
            self.start(block);
            block
        })
    }

    fn start(&mut self, block: Block) {
        (self.func[block].seam, self.func[block].span) =
            (Seam::Goto(ir::Function::END), self.at.span());
        self.func.layout.push(block);
        self.block = Some(block);
    }
}

fn named_intrinsic(name: &str, indices: &str, size: Size, operands: &[Value]) -> Inst {
    Inst::new(
        ir::IntrinsicOp::named(name, ir::Indices::parse(indices)).into(),
        size,
        Operand::whole(operands),
    )
}

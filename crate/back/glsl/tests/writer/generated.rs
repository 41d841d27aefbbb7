//! Generated programs, which are first cut down to what GLSL, and our reader of it, can say.

use std::sync::Arc;

use phiscope_core::check::{Reason, Relation, Verdict};
use phiscope_core::ir::{Block, Function, Inst, Intrinsic, Module, Op, Size, Type, Value};
use phiscope_core::opcode::{Family, Opcode};
use phiscope_testkit::generate::{Shape, inputs, program};
use phiscope_testkit::{compare, seeds};

use crate::{after, round_trip};

#[test]
fn a_generated_program_agrees_with_its_export() {
    let mut agreeing = 0;
    let mut all = 0;
    for seed in seeds(12) {
        for shape in [Shape::Structured, Shape::Reducible, Shape::Irreducible] {
            let generated = cut_down(program(seed, shape, 14));
            for passes in ["", "vars_to_ssa", "full"] {
                let name = format!("seed {seed}, {shape:?}, after `{passes}`");
                let module = after(passes, generated.clone());
                let (text, read_back) = round_trip(&name, &module);
                all += 1;
                match compare(&module, &read_back, Some(&inputs(seed)), Relation::Foreign) {
                    Verdict::Agrees(_) => agreeing += 1,
                    // Cutting it down may have put an index out of bounds, or removed all that it shows.
                    Verdict::Inconclusive(
                        Reason::FirstNeverFinishes(_)
                        | Reason::NothingObservable
                        | Reason::ChangeIsNeverSeen,
                    ) => {}
                    verdict => panic!("{name}: {verdict:?} for\n{text}"),
                }
            }
        }
    }
    assert!(2 * agreeing > all, "only {agreeing} of {all} could be compared");
}

fn cut_down(mut module: Module) -> Module {
    // Some of its loops end by discarding.
    module.header.push("shader: MESA_SHADER_FRAGMENT".into());
    let mut shown = 0;
    for func in &mut module.functions {
        for local in func.locals.values_mut() {
            local.ty = in_words(&local.ty);
        }
        let values: Vec<_> = func.insts.keys().collect();
        for &value in &values {
            func[value].size = size_in_words(func[value].size);
        }
        for value in values {
            cut_down_instruction(func, value);
        }
        for block in func.layout.clone() {
            for value in std::mem::take(&mut func[block].insts) {
                if func[value].is_intrinsic(Intrinsic::Use) {
                    store_in_buffer(func, block, func[value].operands[0].value, shown);
                    shown += 1;
                } else {
                    func[block].insts.push(value);
                }
            }
        }
    }
    module
}

fn size_in_words(size: Size) -> Size {
    if size.bits > 1 { Size { bits: 32, ..size } } else { size }
}

fn in_words(ty: &Type) -> Type {
    match ty.as_vector() {
        Some((scalar, size)) => Type::vector(scalar, size_in_words(size)),
        None => in_words(&ty.element().unwrap()).array(ty.length()),
    }
}

/// What cannot be kept becomes a constant.
fn cut_down_instruction(func: &mut Function, value: Value) {
    use Family::*;
    let inst = &func[value];
    let size = inst.size;
    let constant = Inst::constant(
        size,
        (0..size.width).map(|index| u64::from(value.0) % 7 + u64::from(index)),
    );
    let mut operands = inst.operands.iter().map(|operand| func[operand.value].size);
    let has_truths = operands.any(|size| size.bits == 1);
    let replacement = match &inst.op {
        Op::Const(components) => Inst::constant(size, components.iter().copied()),
        Op::Deref(deref) => {
            let mut deref = (**deref).clone();
            deref.ty = in_words(&deref.ty);
            Inst { op: Op::Deref(Arc::new(deref)), ..inst.clone() }
        }
        Op::Alu(opcode, _) => match opcode.family() {
            _ if size.width > 4 => constant,
            Iadd | Isub | Imul | Ineg | Ishl | Ishr | Ushr | Imin | Umax | Ilt | Ige | Ult
                if has_truths =>
            {
                constant
            }
            family @ (Iadd | Isub | Imul | Ineg | Ishl | Ishr | Ushr | Imin | Umax | Ilt | Ige
            | Ult | Ieq | Ine | Iand | Ior | Ixor | Inot | Mov | Vector | Bcsel) => {
                Inst { op: Opcode::giving(family, size).into(), ..inst.clone() }
            }
            _ => constant,
        },
        _ if inst.is_intrinsic(Intrinsic::LoadInput) => constant,
        _ if inst.is_intrinsic(Intrinsic::LoadLocalInvocationIndex) => lane(),
        _ => return,
    };
    func[value].turn_into(replacement);
}

fn lane() -> Inst {
    Inst::intrinsic(Intrinsic::LoadSubgroupInvocation, Size::WORD, &[])
}

/// In a place of its own in buffer 2.
fn store_in_buffer(func: &mut Function, block: Block, mut value: Value, number: u64) {
    let size = func[value].size;
    let mut append = |inst| func.append(block, inst);
    if size.bits == 1 {
        value = append(Inst::alu(Family::B2i, Size { bits: 32, ..size }, [value.into()]));
    }
    let [buffer, stride, start] =
        [2, 16, 1024 * number].map(|it| append(Inst::constant(Size::WORD, [it])));
    let lane = append(lane());
    let own = append(Inst::alu(Family::Imul, Size::WORD, [lane.into(), stride.into()]));
    let offset = append(Inst::alu(Family::Iadd, Size::WORD, [own.into(), start.into()]));
    append(Inst::intrinsic(Intrinsic::StoreSsbo, Size::NONE, &[value, buffer, offset]));
}

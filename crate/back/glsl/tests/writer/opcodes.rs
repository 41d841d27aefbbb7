//! Each opcode that has a form, on words and on vectors of them, means there what it does here.

use phiscope_back_glsl::write;
use phiscope_core::check::{Relation, Verdict};
use phiscope_core::ir::{Module, Scalar};
use phiscope_core::machine::Inputs;
use phiscope_core::opcode::{Opcode, Slot};
use phiscope_core::text::read;
use phiscope_testkit::compare;

use crate::round_trip;

const LANES: usize = 64;

/// Numbers at which opcodes tend to differ.
const INTEGERS: [i32; 13] = [0, 1, -1, 2, 3, -7, 5, 31, 32, 45, 0x1234_5678, i32::MAX, i32::MIN];
const FLOATS: [f32; 11] =
    [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -3.75, 1e-7, 300.25, f32::INFINITY, f32::NAN];

/// Each lane applies it to operands of its own. `None` if it takes other than words and truths.
fn program(opcode: Opcode, width: u8) -> Option<Module> {
    let width_of = |slot: &Slot| if slot.width == 0 { width } else { slot.width };
    let mut slots = opcode.inputs().iter().copied().chain([opcode.result()]);
    if !slots.all(|slot| matches!(slot.bits, 0 | 1 | 32) && slot.width <= 4) {
        return None;
    }
    let mut text = "%lane = @load_local_invocation_index\n%at = imul %lane, 16\n".to_owned();
    let mut operands = Vec::new();
    for (position, slot) in opcode.inputs().iter().enumerate() {
        let buffer = if slot.scalar == Scalar::Float { 4 + position } else { position };
        text += &format!("32x{} %a{position} = @load_ssbo ({buffer}, %at)\n", width_of(slot));
        operands.push(format!("%a{position}"));
    }
    let result = opcode.result();
    let bits = if result.bits == 1 { 1 } else { 32 };
    let operands = operands.join(", ");
    text += &format!("{bits}x{} %r = {}! {operands}\n", width_of(&result), opcode.name());
    text += if bits == 1 { "%word = b2i32 %r\n" } else { "%word = mov %r\n" };
    text += "@store_ssbo (%word, 8, %at)";
    let header = format!("shader: MESA_SHADER_COMPUTE\nworkgroup_size: {LANES}, 1, 1");
    let text = format!("{header}\nimpl main {{\n{}\n}}", text.replace("x1 ", " "));
    Some(read(&text).unwrap_or_else(|error| panic!("{error:?} in\n{text}")).module)
}

fn inputs() -> Inputs {
    let mut inputs = Inputs { lanes: LANES, ..Inputs::default() };
    for position in 0..4 {
        // Each operand goes through the list at a pace of its own.
        let picks =
            (0..4 * LANES).map(|word| word * (position + 1) + word / 11 * position + word / 4);
        let integers = picks.clone().map(|pick| INTEGERS[pick % INTEGERS.len()] as u32);
        inputs.buffers.insert(position as u64, integers.collect());
        let floats = picks.map(|pick| FLOATS[pick % FLOATS.len()].to_bits());
        inputs.buffers.insert(4 + position as u64, floats.collect());
    }
    inputs
}

#[test]
fn each_form_means_what_its_opcode_does() {
    let inputs = inputs();
    let mut written = 0;
    let mut wrong = Vec::new();
    for opcode in Opcode::all() {
        for width in [1, 3] {
            let Some(module) = program(opcode, width) else { continue };
            if write(&module).is_err() {
                continue;
            }
            written += 1;
            let (text, read_back) = round_trip(opcode.name(), &module);
            let verdict = compare(&module, &read_back, Some(&inputs), Relation::Foreign);
            if !matches!(verdict, Verdict::Agrees(_)) {
                wrong.push(format!("{opcode:?}: {verdict:?} for\n{text}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(written >= 300, "only {written} were written");
}

//! What the reader cannot compute is opaque, or has a note.

use phiscope_core::front::Translation;
use phiscope_core::text::print_short;
use phiscope_front_spirv::read;
use rspirv::spirv::{Decoration, FPRoundingMode, MAGIC_NUMBER, Op};

const VOID: u32 = 1;
const SIGNATURE: u32 = 2;
const INT: u32 = 3;
const FLOAT: u32 = 4;
const AN_INT: u32 = 5;
const A_FLOAT: u32 = 6;
const MAIN: u32 = 7;
const ENTRY: u32 = 8;
const RESULT: u32 = 9;

fn instruction(op: Op, operands: &[u32]) -> Vec<u32> {
    let mut words = vec![(operands.len() as u32 + 1) << 16 | op as u32];
    words.extend(operands);
    words
}

/// A module with one instruction before its only function, and one inside it.
fn translate(outside: Vec<u32>, inside: Vec<u32>) -> Translation {
    let words = [
        vec![MAGIC_NUMBER, 0x10000, 0, RESULT + 1, 0],
        instruction(Op::TypeVoid, &[VOID]),
        instruction(Op::TypeFunction, &[SIGNATURE, VOID]),
        instruction(Op::TypeInt, &[INT, 32, 0]),
        instruction(Op::TypeFloat, &[FLOAT, 32]),
        instruction(Op::Constant, &[INT, AN_INT, 300]),
        instruction(Op::Constant, &[FLOAT, A_FLOAT, 2.7f32.to_bits()]),
        outside,
        instruction(Op::Function, &[VOID, MAIN, 0, SIGNATURE]),
        instruction(Op::Label, &[ENTRY]),
        inside,
        instruction(Op::Return, &[]),
        instruction(Op::FunctionEnd, &[]),
    ];
    let bytes: Vec<_> = words.concat().into_iter().flat_map(u32::to_le_bytes).collect();
    read(&bytes).unwrap()
}

fn is_opaque(decoration: &[u32], conversion: Vec<u32>) -> bool {
    let decorate = instruction(Op::Decorate, &[&[RESULT], decoration].concat());
    print_short(&translate(decorate, conversion).module).contains("@spv_")
}

#[test]
fn a_conversion_that_saturates_or_rounds_in_its_own_way_is_opaque() {
    let to_int = || instruction(Op::ConvertFToS, &[INT, RESULT, A_FLOAT]);
    let to_float = || instruction(Op::ConvertSToF, &[FLOAT, RESULT, AN_INT]);
    let rounding = |mode: FPRoundingMode| [Decoration::FPRoundingMode as u32, mode as u32];
    assert!(is_opaque(&[Decoration::SaturatedConversion as u32], to_int()));
    assert!(is_opaque(&rounding(FPRoundingMode::RTE), to_int()));
    assert!(is_opaque(&rounding(FPRoundingMode::RTZ), to_float()));
    assert!(!is_opaque(&rounding(FPRoundingMode::RTZ), to_int()));
    assert!(!is_opaque(&rounding(FPRoundingMode::RTE), to_float()));
}

#[test]
fn a_specialization_constant_that_does_not_fold_has_a_note() {
    let notes = |operation: Op| {
        let constant = instruction(Op::SpecConstantOp, &[INT, RESULT, operation as u32, AN_INT]);
        translate(constant, Vec::new()).notes
    };
    assert_eq!(notes(Op::SNegate), []);
    let [note] = &notes(Op::SatConvertSToU)[..] else { panic!("one note") };
    assert_eq!(
        note.message,
        "at byte 0x64: phiscope cannot compute this specialization constant, so it is undefined"
    );
}

//! What the machines compute, against values worked out from NIR's definitions.

use phiscope_core::ir::Size;
use phiscope_core::machine::{Inputs, Machine, Stop};
use phiscope_core::opcode::Opcode;
use phiscope_testkit::describe_error;

use crate::support::{buffer, parse, run};

#[test]
fn opcodes_at_their_edges() {
    let single = |value: f32| u64::from(value.to_bits());
    let cases: [(&str, u8, u8, &[u64], u64); 22] = [
        ("iadd", 8, 8, &[0xff, 2], 1),
        ("ishl", 16, 16, &[1, 17], 2),
        ("ishr", 8, 8, &[0x80, 7], 0xff),
        ("idiv", 32, 32, &[7, 0], 0),
        ("idiv", 32, 32, &[0x8000_0000, 0xffff_ffff], 0x8000_0000),
        ("imod", 8, 8, &[0xf9, 3], 2),
        ("irem", 8, 8, &[0xf9, 3], 0xff),
        ("umul_high", 64, 64, &[u64::MAX, u64::MAX], u64::MAX - 1),
        ("imul_high", 32, 32, &[0xffff_ffff, 2], 0xffff_ffff),
        ("iadd_sat", 8, 8, &[100, 100], 127),
        ("usub_sat", 16, 16, &[1, 2], 0),
        ("ilt", 1, 8, &[0x80, 0], 1),
        ("ilt32", 32, 32, &[1, 2], 0xffff_ffff),
        ("ufind_msb", 32, 32, &[0], 0xffff_ffff),
        ("ibfe", 32, 32, &[0xf0, 4, 4], 0xffff_ffff),
        ("i2i64", 64, 8, &[0x80], 0xffff_ffff_ffff_ff80),
        ("fadd", 16, 16, &[0x6800, 0x3c00], 0x6800),
        ("fmin", 32, 32, &[single(f32::NAN), single(2.0)], single(2.0)),
        ("fmax", 32, 32, &[single(-0.0), single(0.0)], single(0.0)),
        ("fround_even", 32, 32, &[single(2.5)], single(2.0)),
        ("f2i32", 32, 32, &[single(-2.9)], 0xffff_fffe),
        ("u2f32", 32, 64, &[(1 << 53) + (1 << 29) + 1], single(9_007_200_328_482_816.0)),
    ];
    for (name, bits, operand_bits, operands, expected) in cases {
        let opcode = Opcode::named(name).unwrap();
        let size = Size { bits, width: 1 };
        let found = opcode.evaluate(size, [operand_bits; 4], 0, &|at, _| Some(operands[at]));
        assert_eq!(found, Some(expected), "{name} {operands:x?}");
    }
}

fn buffer_after(body: &str, machine: Machine) -> Vec<u32> {
    let inputs = Inputs { lanes: 3, buffers: [(1, vec![0; 4])].into(), ..Inputs::default() };
    let lane = "%lane = @load_local_invocation_index\n%at = imul %lane, 4";
    buffer(&parse(&format!("impl main {{\n{lane}\n{body}\n}}")), machine, &inputs, 1)
}

#[test]
fn lanes_take_turns_at_an_atomic() {
    let body = "%ticket = @ssbo_atomic (1, 12, 5) (atomic_op=iadd)\n@store_ssbo (%ticket, 1, %at)";
    for machine in [Machine::Lane, Machine::Wave] {
        assert_eq!(buffer_after(body, machine), [0, 5, 10, 15]);
    }
    let first_wins =
        "%mine = iadd %lane, 7\n%old = @ssbo_atomic_swap (1, 0, 0, %mine) (atomic_op=cmpxchg)";
    assert_eq!(buffer_after(first_wins, Machine::Lane), [7, 0, 0, 0]);
}

#[test]
fn a_given_buffer_has_a_size_and_an_end() {
    let body = "%size = @get_ssbo_size (1)\n@store_ssbo (%size, 1, 0)\n@store_ssbo (9, 1, %size)\n\
                %past = @load_ssbo (1, %size)\n%sum = iadd %past, 1\n@store_ssbo (%sum, 1, 4)";
    assert_eq!(buffer_after(body, Machine::Lane), [16, 1, 0, 0]);
}

#[test]
fn a_branch_on_an_undefined_value_stops_the_run() {
    let module = parse("impl main {\nvar x: bool\nif x { use 1 }\n}");
    let stop = run(&module, Machine::Lane, &Inputs::default()).stop;
    assert!(matches!(stop, Some(Stop::Undefined(_))), "{stop:?}");
}

#[test]
fn a_checked_instruction_says_why_it_fails() {
    let cases = [
        ("64 %q = @alloc (0:64)", "the size of an allocation must be positive"),
        ("64 %x = @load_heap (0:64)", "this is not a pointer"),
        ("%q = iadd %p, 2:64\n@store_heap (%q, 1:64)", "the pointer is out of bounds"),
        ("%q = isub %p, 1:64\n64 %x = @load_heap (%q)", "the pointer is out of bounds"),
        ("%q = iadd %p, 1:64\n@free (%q)", "only the start of an allocation can be freed"),
        ("@free (%p)\n@free (%p)", "the memory has been freed"),
        ("64 %x = @checked_idiv (1:64, 0:64)", "division by zero"),
        ("32 %x = @checked_int2char (-1:64)", "no character has the code -1"),
    ];
    for (body, expected) in cases {
        let module = parse(&format!("impl main {{\n64 %p = @alloc (2:64)\n{body}\n}}"));
        match run(&module, Machine::Lane, &Inputs::default()).stop {
            Some(Stop::Error(_, error)) => assert_eq!(describe_error(&error), expected),
            stop => panic!("{body}: {stop:?}"),
        }
    }
}

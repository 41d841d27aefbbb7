//! What lanes compute together, against values worked out by hand.

use fastrand::Rng;
use phiscope_core::check::{Reason, Relation, Verdict};
use phiscope_core::ir::{Inst, Intrinsic, Module, Size};
use phiscope_core::machine::{Inputs, Machine};
use phiscope_testkit::compare;
use phiscope_testkit::generate::{Shape, inputs, program};

use crate::support::{after, buffer, parse, seeds};

/// Each of eight lanes stores `%out`.
fn storing(body: &str) -> Module {
    let lane = "%id = @load_local_invocation_index\n%at = imul %id, 4";
    parse(&format!("impl main {{\n{lane}\n{body}\n@store_ssbo (%out, 1, %at)\n}}"))
}

/// On both machines, as gotos, and structurized again.
#[track_caller]
fn assert_gives(body: &str, expected: [u32; 8]) {
    let inputs = Inputs { buffers: [(1, vec![0; 8])].into(), ..Inputs::default() };
    let module = storing(body);
    assert_eq!(buffer(&module, Machine::Lane, &inputs, 1), expected, "{body}");
    assert_eq!(buffer(&module, Machine::Wave, &inputs, 1), expected, "wave: {body}");
    let gotos = after(&module, "lower_to_gotos");
    assert_eq!(buffer(&gotos, Machine::Lane, &inputs, 1), expected, "gotos: {body}");
    let again = after(&gotos, "full");
    assert_eq!(buffer(&again, Machine::Lane, &inputs, 1), expected, "full: {body}");
}

#[test]
fn subgroup_operations_see_all_lanes() {
    let odd = "%low = iand %id, 1\n%odd = ine %low, 0\n";
    assert_gives(&format!("{odd}32 %out = @ballot (%odd)"), [0xaa; 8]);
    assert_gives(
        &format!("{odd}32 %all = @ballot (%odd)\n32 %out = @ballot_bit_count_exclusive (%all)"),
        [0, 0, 1, 1, 2, 2, 3, 3],
    );
    assert_gives(
        &format!(
            "{odd}1 %any = @vote_any (%odd)\n1 %all = @vote_all (%odd)\n%only = ixor %any, %all\n%out = b2i32 %only"
        ),
        [1; 8],
    );
    assert_gives(
        "32 %out = @reduce (%id) (reduction_op=iadd, cluster_size=4)",
        [6, 6, 6, 6, 22, 22, 22, 22],
    );
    assert_gives(
        "32 %out = @inclusive_scan (%id) (reduction_op=iadd)",
        [0, 1, 3, 6, 10, 15, 21, 28],
    );
    assert_gives(
        "32 %out = @exclusive_scan (%id) (reduction_op=umin)",
        [u32::MAX, 0, 0, 0, 0, 0, 0, 0],
    );
    assert_gives("32 %out = @shuffle_xor (%id, 5)", [5, 4, 7, 6, 1, 0, 3, 2]);
    assert_gives("32 %out = @rotate (%id, 1) (cluster_size=4)", [1, 2, 3, 0, 5, 6, 7, 4]);
    assert_gives("32 %out = @quad_broadcast (%id, 2)", [2, 2, 2, 2, 6, 6, 6, 6]);
}

#[test]
fn only_the_lanes_that_take_a_branch_meet_there() {
    let arms = "var x: int\n%few = ult %id, 3\nif %few {\nx = @ballot (true)\n} else {\nx = @read_first_invocation (%id)\n}";
    assert_gives(&format!("{arms}\n%out = x"), [7, 7, 7, 3, 3, 3, 3, 3]);
}

#[test]
fn lanes_meet_in_the_same_iteration_and_again_after_the_loop() {
    // Lane n runs n iterations, and in iteration i finds 7 - i lanes.
    let counting = "var i: int\nvar sum: int\ni = 0\nsum = 0\nloop {\nif uge i, %id { break }\n\
                    32 %here = @reduce (1) (reduction_op=iadd, cluster_size=0)\nsum = iadd sum, %here\ni = iadd i, 1\n}";
    assert_gives(&format!("{counting}\n%out = sum"), [0, 7, 13, 18, 22, 25, 27, 28]);
    assert_gives(&format!("{counting}\n32 %out = @ballot (true)"), [0xff; 8]);
}

#[test]
fn a_derivative_is_a_difference_within_a_quad() {
    let squares = "%square = imul %id, %id\n%x = u2f32 %square\n";
    let along = |name| format!("{squares}32 %slope = @{name} (%x)\n%out = f2u32 %slope");
    assert_gives(&along("ddx_fine"), [1, 1, 5, 5, 9, 9, 13, 13]);
    assert_gives(&along("ddx_coarse"), [1, 1, 1, 1, 9, 9, 9, 9]);
    assert_gives(&along("ddy_fine"), [4, 8, 4, 8, 20, 24, 20, 24]);
}

#[test]
fn a_barrier_lets_lanes_see_each_others_stores() {
    let mirrored = "@store_shared (%id, %at)\n@barrier (execution_scope=WORKGROUP)\n%other = isub 28, %at\n%out = @load_shared (%other)";
    assert_gives(mirrored, [7, 6, 5, 4, 3, 2, 1, 0]);
}

#[test]
fn a_subgroup_operation_before_a_break_stays_in_its_iteration() {
    // Each iteration serves the lanes that have the same key as the first one left.
    let waterfall = "var x: int\n%key = iand %id, 1\nloop {\n32 %first = @read_first_invocation (%key)\n\
                     if ieq %first, %key {\nx = @reduce (%id) (reduction_op=iadd, cluster_size=0)\nbreak\n}\n}\n%out = x";
    assert_gives(waterfall, [12, 16, 12, 16, 12, 16, 12, 16]);
}

/// Their results go unused, so the programs mean the same wherever the ballots end up.
#[test]
fn the_structurizer_copes_with_ballots_anywhere() {
    for seed in seeds(300) {
        let shape = if seed % 2 == 0 { Shape::Reducible } else { Shape::Irreducible };
        let mut module = program(seed, shape, 12);
        let func = module.functions.last_mut().unwrap();
        let mut rng = Rng::with_seed(seed);
        for block in func.layout.clone().into_iter().filter(|_| rng.u8(..3) == 0) {
            let vote = func.append(block, Inst::constant(Size::BOOL, [1]));
            func.append(block, Inst::intrinsic(Intrinsic::Ballot, Size::WORD, &[vote]));
        }
        let structured = after(&module, "lower_goto_ifs");
        let verdict = compare(&module, &structured, Some(&inputs(seed)), Relation::OwnPass);
        let shows_nothing = matches!(
            verdict,
            Verdict::Inconclusive(Reason::FirstNeverFinishes(_) | Reason::NothingObservable)
        );
        assert!(shows_nothing || matches!(verdict, Verdict::Agrees(_)), "seed {seed}: {verdict:?}");
    }
}

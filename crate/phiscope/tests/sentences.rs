//! What each pass says of its decisions. `UPDATE_EXPECT=1` rewrites `tests/sentences`.

use expect_test::expect_file;
use phiscope::Timeline;
use phiscope_testkit::test_path;

#[test]
fn the_last_pass_of_each_pipeline_explains_itself() {
    for (name, example, pipeline) in [
        ("dominators", "figure", "dominators"),
        ("frontiers", "figure", "frontiers"),
        ("vars_to_ssa", "figure", "vars_to_ssa"),
        ("repair_ssa", "repair", "lower_continue_constructs(no_repair), repair_ssa"),
        ("lower_goto_ifs", "irreducible", "lower_goto_ifs"),
        ("lcssa", "invariant-bool", "vars_to_ssa, cleanup, lcssa(skip_invariants)"),
        ("loop_unroll", "unroll", "vars_to_ssa, loop_unroll"),
        ("const_prop", "constants", "const_prop"),
        ("from_ssa", "unroll", "vars_to_ssa, from_ssa"),
        ("licm", "invariant-bool", "vars_to_ssa, cleanup, licm"),
        ("divergence", "unroll", "vars_to_ssa, lcssa, divergence"),
    ] {
        let source =
            std::fs::read(test_path(&format!("../public/examples/{example}.nir"))).unwrap();
        let sentences = Timeline::new(source, pipeline).unwrap().sentences(usize::MAX);
        expect_file![test_path(&format!("sentences/{name}.txt"))]
            .assert_eq(&(sentences.join("\n") + "\n"));
    }
}

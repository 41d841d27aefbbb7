//! What each pass says of its decisions. `UPDATE_EXPECT=1` rewrites `tests/sentences`.

use expect_test::expect_file;
use phiscope::Timeline;
use phiscope_testkit::{files, test_path};

fn told(source: &[u8], pipeline: &str) -> Vec<String> {
    let timeline = Timeline::new(source, pipeline).unwrap();
    (1..timeline.step_count()).flat_map(|step| timeline.sentences(step)).collect()
}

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

#[test]
fn every_decision_on_the_corpus_is_a_whole_sentence() {
    let pipeline = "dominators, frontiers, full, divergence, licm, from_ssa";
    for folder in ["shaders", "gotos", "broken-ssa"] {
        for path in files(&test_path(&format!("corpus/{folder}")), ".nir") {
            for sentence in told(&std::fs::read(&path).unwrap(), pipeline) {
                let has_gap = [" ,", " .", "``"].iter().any(|gap| sentence.contains(gap));
                assert!(sentence.ends_with('.') && !has_gap, "{}: {sentence}", path.display());
            }
        }
    }
}

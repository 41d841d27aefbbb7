//! The export of a real shader computes what the shader does.

use phiscope_core::check::{Relation, Verdict};
use phiscope_core::machine::Inputs;
use phiscope_testkit::{compare, files, test_path};

use crate::{after, assert_export_agrees, read, round_trip};

/// On one input, which keeps so many shaders quick.
fn assert_all_agree(folder: &str, ending: &str, pipelines: &[&str]) {
    let inputs = Inputs { seed: 3, ..Inputs::default() };
    for path in files(&test_path(folder), ending) {
        for passes in pipelines {
            let module = after(passes, read(&path));
            assert_export_agrees(&format!("{path:?} after `{passes}`"), &module, Some(&inputs));
        }
    }
}

#[test]
fn shaders_from_glsl() {
    assert_all_agree("corpus/pairs", ".frag", &["full"]);
    assert_all_agree("corpus/pairs", ".comp", &["vars_to_ssa"]);
    assert_all_agree("corpus/glsl", ".frag", &["vars_to_ssa"]);
    assert_all_agree("corpus/glsl", ".vert", &["full"]);
    assert_all_agree("inputs/glsl", ".comp", &[""]);
    assert_all_agree("inputs/glsl", ".vert", &[""]);
}

#[test]
fn shaders_from_spirv() {
    assert_all_agree("corpus/pairs", "source.spv", &[""]);
    assert_all_agree("corpus/graphics", ".spv", &["vars_to_ssa"]);
}

#[test]
fn every_shape_of_loop() {
    assert_all_agree("corpus/shaders", "vars.nir", &[""]);
    assert_all_agree("corpus/shaders", "ssa.nir", &["", "regalloc"]);
}

#[test]
fn gotos() {
    assert_all_agree("corpus/gotos", "goto.nir", &["vars_to_ssa"]);
}

#[test]
fn dumps_of_a_driver() {
    assert_all_agree("corpus/pairs", "gl26-linked.nir", &[""]);
}

#[test]
fn an_interface_that_had_to_change_is_not_taken_for_a_difference() {
    for name in ["corpus/pairs/glyph_outline/gl26-final.nir", "inputs/pairs/struct-sampler.frag"] {
        let original = read(&test_path(name));
        let (_, exported) = round_trip(name, &original);
        let verdict = compare(&original, &exported, None, Relation::Foreign);
        assert!(matches!(verdict, Verdict::Inconclusive(_)), "{name}: {verdict:?}");
    }
}

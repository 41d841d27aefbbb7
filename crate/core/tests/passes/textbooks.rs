//! Figures from the literature get the phis that are printed there.

use phiscope_testkit::test_path;

use crate::support::{after, read_file};

/// Each block that has phis, with the variables that they are for.
fn phis(figure: &str, passes: &str) -> String {
    let module = after(&read_file(&test_path(&format!("passes/textbooks/{figure}.nir"))), passes);
    let func = &module.functions[0];
    let blocks = func.layout.iter().filter(|&&block| !func.phis(block).is_empty()).map(|&block| {
        let stem = |&phi: &_| func.labels.stem_text(func.insts[phi].label.stem);
        let mut variables: Vec<_> = func.phis(block).iter().map(stem).collect();
        variables.sort_unstable();
        format!("{}: {}", func[block].label, variables.join(" "))
    });
    blocks.collect::<Vec<_>>().join(", ")
}

#[test]
fn cytrons_example_is_the_same_in_every_flavour() {
    for passes in ["vars_to_ssa", "vars_to_ssa(semi_pruned)", "vars_to_ssa(minimal)"] {
        assert_eq!(phis("cytron", passes), "B2: I J K L, B6: L, B8: J K L, B9: L, B11: L");
    }
}

#[test]
fn cooper_and_torczons_example_tells_the_flavours_apart() {
    for (passes, in_header) in [
        ("vars_to_ssa", "i"),
        ("vars_to_ssa(semi_pruned)", "a b c d i"),
        ("vars_to_ssa(minimal)", "a b c d i y z"),
    ] {
        assert_eq!(
            phis("cooper-torczon", passes),
            format!("B1: {in_header}, B3: a b c d, B7: c d")
        );
    }
}

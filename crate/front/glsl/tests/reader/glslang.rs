//! glslang is the judge: each shader must compute what the SPIR-V beside it does.

use std::path::{Path, PathBuf};

use phiscope_core::check::{Relation, Verdict};
use phiscope_core::ir::Module;
use phiscope_core::verify::verify;
use phiscope_testkit::{assert_reads_back, compare, files, test_path};

fn read(path: &Path) -> Module {
    let bytes = std::fs::read(path).unwrap();
    let translation = match path.extension().unwrap() == "spv" {
        true => phiscope_front_spirv::read(&bytes),
        false => phiscope_front_glsl::read(&bytes, None),
    };
    translation.unwrap_or_else(|error| panic!("{path:?}: {error:?}")).module
}

fn assert_agree_with_glslang(folder: &str) {
    let is_shader = |path: &PathBuf| {
        path.extension()
            .is_some_and(|ending| ["vert", "frag", "comp"].map(Some).contains(&ending.to_str()))
    };
    let sources: Vec<_> = files(&test_path(folder), "").into_iter().filter(is_shader).collect();
    assert!(!sources.is_empty());
    for source in sources {
        let ours = read(&source);
        assert_eq!(verify(&ours).len(), 0, "{source:?}: {:?}", verify(&ours));
        assert_reads_back(&source.to_string_lossy(), &ours);
        let theirs = read(&source.with_extension("spv"));
        assert_eq!(ours.header, theirs.header, "{source:?}");
        // glslang's comes first, so that ours may leave nothing undefined that it defines.
        let verdict = compare(&theirs, &ours, None, Relation::Foreign);
        assert!(matches!(verdict, Verdict::Agrees(_)), "{source:?}: {verdict:?}");
    }
}

#[test]
fn each_part_of_the_language_agrees() {
    assert_agree_with_glslang("inputs/glsl");
}

#[test]
fn each_family_of_built_in_functions_agrees() {
    assert_agree_with_glslang("inputs/glsl-built-ins");
}

#[test]
fn realistic_shaders_agree() {
    assert_agree_with_glslang("corpus/pairs");
    assert_agree_with_glslang("corpus/graphics");
}

#[test]
fn every_shape_of_loop_agrees() {
    assert_agree_with_glslang("corpus/shaders");
}

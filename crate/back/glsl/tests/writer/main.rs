//! Each test reads the export back with our own reader of GLSL. One binary, as each costs a link.

mod corpus;
mod expected;
mod generated;
mod opcodes;

use std::path::Path;

use phiscope_back_glsl::{Stage, write};
use phiscope_core::check::{Relation, Verdict};
use phiscope_core::ir::Module;
use phiscope_core::machine::Inputs;
use phiscope_front_glsl as reader;
use phiscope_testkit::{compare, pipeline};

fn read(path: &Path) -> Module {
    let bytes = std::fs::read(path).unwrap();
    let module = match path.extension().unwrap().to_str() {
        Some("spv") => phiscope_front_spirv::read(&bytes).map(|it| it.module),
        Some("nir") => {
            phiscope_core::text::read(str::from_utf8(&bytes).unwrap()).map(|it| it.module)
        }
        _ => reader::read(&bytes, None).map(|it| it.module),
    };
    module.unwrap_or_else(|error| panic!("{path:?}: {error:?}"))
}

fn after(passes: &str, mut module: Module) -> Module {
    assert!(pipeline(passes).run(&mut module).is_empty());
    module
}

/// The export, and what it reads back as.
fn round_trip(name: &str, module: &Module) -> (String, Module) {
    let glsl = write(module).unwrap_or_else(|error| panic!("{name}: {error:?}"));
    let stage = match glsl.stage {
        Stage::Vertex => reader::Stage::Vertex,
        Stage::Fragment => reader::Stage::Fragment,
        Stage::Compute => reader::Stage::Compute,
    };
    match reader::read(glsl.text.as_bytes(), Some(stage)) {
        Ok(translation) => (glsl.text, translation.module),
        Err(error) => panic!("{name}: {error:?} in\n{}", glsl.text),
    }
}

/// On seeded inputs, unless one is given and that settles it.
fn assert_export_agrees(name: &str, module: &Module, inputs: Option<&Inputs>) {
    let (text, read_back) = round_trip(name, module);
    let mut verdict = compare(module, &read_back, inputs, Relation::Foreign);
    if inputs.is_some() && matches!(verdict, Verdict::Inconclusive(_)) {
        verdict = compare(module, &read_back, None, Relation::Foreign);
    }
    assert!(matches!(verdict, Verdict::Agrees(_)), "{name}: {verdict:?} for\n{text}");
}

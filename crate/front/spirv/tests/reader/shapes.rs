//! Variables, textures, images and subgroup operations come out as Mesa prints them, and nothing
//! that a run needs is lost on the way.

use crate::support::{BUFFER, Kernel, WORD, run_one_lane};
use expect_test::expect_file;
use phiscope_core::front::Translation;
use phiscope_core::ir::{Layout, Scalar, Size};
use phiscope_core::text::print_short;
use phiscope_core::verify::verify;
use phiscope_testkit::{assert_reads_back, files, test_path};
use rspirv::spirv::{Op, StorageClass};

fn translate(name: &str) -> Translation {
    phiscope_front_spirv::read(&std::fs::read(test_path(name)).unwrap()).unwrap()
}

#[test]
fn each_shader_has_its_listing() {
    for path in files(&test_path("inputs/spirv-shapes"), ".spv") {
        let Translation { module, notes, .. } = translate(path.to_str().unwrap());
        assert!(verify(&module).is_empty(), "{:?}", verify(&module));
        assert_reads_back(path.to_str().unwrap(), &module);
        let notes: String = notes.iter().map(|note| format!("// {}\n", note.message)).collect();
        expect_file![path.with_extension("expected")].assert_eq(&(notes + &print_short(&module)));
    }
}

#[test]
fn the_runs_of_the_corpus_give_their_buffers() {
    let run = |name: &str, first: u32| {
        run_one_lane(&translate(&format!("corpus/runs/{name}.spv")).module, &[first, 7, 0, 0])
    };
    assert_eq!(run("bitfield-sizes", 0), [42, 32768, 0, 0]);
    assert_eq!(run("generic-pointer", 0), [42, 7, 7, 0]);
    assert_eq!(run("convert-decorations", 0), [255, 3, 0, 0]);
    assert_eq!(run("binding-collision", 0), [1, 7, 0, 0]);
    assert_eq!(run("opencl-fmod-vstore", 0), [1, 5, 5, 0]);
    assert_eq!(run("atan", 1f32.to_bits()), [1.0, 1f32.atan(), 1f32.asin(), 2.0].map(f32::to_bits));
}

#[test]
fn a_binding_whose_number_is_taken_gets_a_spare_one() {
    let translation = translate("corpus/runs/binding-collision.spv");
    let [note] = &translation.notes[..] else { panic!("one note") };
    assert!(note.message.ends_with("set 0, binding 100 has the number 9000, as 100 is taken"));
    assert!(print_short(&translation.module).contains("@store_ssbo (2, 100, 0)"));
}

#[test]
fn a_kernels_built_in_is_a_system_value() {
    let text = print_short(&translate("corpus/runs/global-size.spv").module);
    assert!(text.contains("(SYSTEM_VALUE_GLOBAL_GROUP_SIZE)"));
}

#[test]
fn a_kernels_constant_argument_is_a_buffer() {
    let mut kernel = Kernel::with_buffer_in(StorageClass::UniformConstant);
    kernel.value(Op::Load, WORD, &[BUFFER]);
    assert!(print_short(&kernel.read().unwrap().module).contains("@load_ssbo (0, 0)"));
}

/// The offset and the layout of a struct's member.
fn member<'a>(layout: &'a Layout, name: &str) -> (u64, &'a Layout) {
    let Layout::Struct(members) = layout else { panic!("{layout:?}") };
    let member = members.iter().find(|member| member.name == name).unwrap();
    (member.offset, &member.layout)
}

#[test]
fn blocks_have_their_layouts() {
    let module = translate("inputs/spirv-shapes/constants.spv").module;
    let block = |ty: &str| {
        let variable = module.globals.iter().find(|variable| variable.ty.to_string() == ty);
        variable.unwrap().layout.as_deref().unwrap()
    };
    let floats = |width, stride| Layout::Vector {
        scalar: Scalar::Float,
        size: Size { bits: 32, width },
        stride,
    };
    let array = |element, stride, length, is_matrix| Layout::Array {
        element: Box::new(element),
        stride,
        length,
        is_matrix,
    };

    let (0, Layout::Array { element: light, stride: 16, length: Some(2), .. }) =
        member(block("Scene"), "lights")
    else {
        panic!("{:?}", block("Scene"));
    };
    assert_eq!(member(light, "range"), (12, &floats(1, 4)));
    assert_eq!(member(block("Scene"), "turn"), (32, &array(floats(3, 16), 4, Some(2), true)));
    assert_eq!(member(block("Pushed"), "frame").0, 8);
    assert_eq!(member(block("Weights[2]"), "weights"), (0, &array(floats(1, 4), 4, None, false)));
}

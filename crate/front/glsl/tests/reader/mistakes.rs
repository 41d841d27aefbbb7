//! What a user is told, and where.

use expect_test::expect_file;
use phiscope_front_glsl::read;
use phiscope_testkit::test_path;

/// Each line of the file is a shader, in which `\n` stands for a line break.
#[test]
fn each_mistake_has_its_place_and_cause() {
    let mut report = String::new();
    for line in std::fs::read_to_string(test_path("inputs/glsl/mistakes.txt")).unwrap().lines() {
        let source = line.replace("\\n", "\n");
        let Err(error) = read(source.as_bytes(), None) else { panic!("{line} was read") };
        let shown = source.lines().nth(error.line.saturating_sub(1) as usize).unwrap_or_default();
        report += &format!("{shown}\n{:>1$} {2}\n", "^", error.column as usize, error.message);
    }
    expect_file![test_path("inputs/glsl/mistakes.expected")].assert_eq(&report);
}

#[test]
fn every_state_of_typing_is_read_or_refused_in_place() {
    let source = std::fs::read_to_string(test_path("corpus/glsl/core330_toon.frag")).unwrap();
    for end in 0..source.len() {
        let with_gap = format!("{}{}", &source[..end], &source[end + 1..]);
        for text in [&source[..end], &with_gap] {
            let Err(error) = read(text.as_bytes(), None) else { continue };
            let has_place = error.line > 0 || error.message.contains("no function");
            assert!(has_place && !error.message.contains("phiscope made"), "{text}\n{error:?}");
        }
    }
}

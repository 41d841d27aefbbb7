//! Runs the `console` blocks of the manual. `TRYCMD=overwrite` rewrites their output.

#[test]
fn the_manual_shows_what_the_command_prints() {
    std::env::set_current_dir(phiscope_testkit::test_path("..")).unwrap();
    trycmd::TestCases::new()
        .register_bin("phiscope", std::path::Path::new(env!("CARGO_BIN_EXE_phiscope")))
        .case("README.md")
        .case("docs/checker.md")
        .case("docs/command.md")
        .case("docs/course/dataflow.md")
        .case("docs/figures.md")
        .case("docs/glsl-export.md")
        .case("docs/llvm-logs.md")
        .case("docs/llvm.md")
        .case("docs/passes.md");
}

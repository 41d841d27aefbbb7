//! `reduce`, and the files that it writes.

use std::fs;
use std::io::Read;

use crate::support::{command, corpus, fed, printed, run};

const FAULTY: [&str; 4] = ["reduce", "shaders/swap/ssa.nir", "-p", "from_ssa(naive)"];

#[test]
fn reduce_keeps_the_failure() {
    let reduced = printed(&["reduce", "shaders/swap/vars.nir", "-p", "full, from_ssa(naive)"]);
    let pipeline = reduced.lines().find_map(|line| line.strip_prefix("// pipeline: ")).unwrap();
    assert!(reduced.lines().count() <= 26, "{reduced}");
    assert_eq!(fed(&["check", "-", "-p", pipeline], &reduced).status, 1);
    assert_eq!(run(&["reduce", "shaders/swap/vars.nir", "-p", "full"]).status, 2);
}

#[test]
fn reduced_bril_keeps_its_inputs() {
    let pipeline = "vars_to_ssa, from_ssa(naive)";
    let reduced = printed(&["reduce", "../inputs/bril/ssa.bril", "-p", pipeline]);
    assert!(reduced.contains("// inputs: {\"lanes\": 1}"), "{reduced}");
    assert_eq!(fed(&["check", "-", "-p", pipeline], &reduced).status, 1);
}

#[test]
fn a_log_reduces_to_the_pair_of_dumps_at_fault() {
    let pair = printed(&["reduce", "logs/passes-planted-miscompile.log"]);
    assert_eq!(pair.matches("impl main").count(), 2);
    assert!(pair.starts_with("// inputs: "));
    assert!(fed(&["check", "-"], pair).out.contains("planted_opt_shifts: differs"));
}

#[cfg(unix)]
#[test]
fn reduce_obeys_a_script() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("keeps-imul");
    std::fs::write(&script, "#!/bin/sh\ngrep -q imul \"$1\"\n").unwrap();
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    let reduced =
        printed(&["reduce", "shaders/collatz/vars.nir", "--test", script.to_str().unwrap()]);
    assert!(reduced.contains("imul") && reduced.lines().count() <= 8, "{reduced}");
}

#[cfg(unix)]
#[test]
fn a_script_can_be_given_glsl() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("keeps-product");
    let test = "#!/bin/sh\ncase \"$1\" in *.comp) grep -q '3 \\* ' \"$1\";; *) exit 1;; esac\n";
    std::fs::write(&script, test).unwrap();
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    let source = "shaders/collatz/source.comp";
    let reduced = printed(&["reduce", source, "--to", "glsl", "--test", script.to_str().unwrap()]);
    assert!(reduced.starts_with("#version 450") && reduced.contains("3 * "), "{reduced}");
    assert!(!reduced.contains("while"), "{reduced}");
    assert_eq!(fed(&["opt", "-", "--quiet"], &reduced).status, 0);
}

#[cfg(unix)]
#[test]
fn a_script_that_stops_running_is_an_error_after_the_best_case() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("runs-once");
    std::fs::write(&script, "#!/bin/sh\nrm \"$0\"\n").unwrap();
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    let ran = run(&["reduce", "shaders/collatz/vars.nir", "--test", script.to_str().unwrap()]);
    assert!(ran.status == 2 && ran.err.contains("cannot run"), "{}: {}", ran.status, ran.err);
    assert!(ran.out.contains("impl main"), "{}", ran.out);
}

#[test]
fn a_reduced_file_is_checked_with_its_own_pipeline() {
    let reduced = printed(&FAULTY);
    let checked = fed(&["check", "-"], &reduced);
    assert!(
        checked.status == 1 && checked.out.contains("from_ssa(naive): differs"),
        "{}",
        checked.out
    );
    assert_eq!(fed(&["check", "-", "-p", "from_ssa"], &reduced).out.matches("differs").count(), 0);
    assert!(
        fed(&["opt", "-", "--short"], &reduced).out.contains("= phi"),
        "opt shows the file itself"
    );
}

#[test]
fn the_output_is_replaced_whole_and_never_truncated() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("small.nir");
    fs::write(&path, "an earlier result").unwrap();
    let mut earlier = fs::File::open(&path).unwrap();
    printed(&[&FAULTY[..], &["-o", path.to_str().unwrap()]].concat());

    let mut kept = String::new();
    earlier.read_to_string(&mut kept).unwrap();
    assert_eq!(kept, "an earlier result");
    assert_eq!(fs::read_to_string(&path).unwrap(), printed(&FAULTY));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_input_is_never_the_output() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case.nir");
    fs::write(&path, corpus("shaders/swap/ssa.nir")).unwrap();
    let same = folder.path().join(".").join("case.nir");
    let ran = run(&[
        "reduce",
        path.to_str().unwrap(),
        "-p",
        "from_ssa(naive)",
        "-o",
        same.to_str().unwrap(),
    ]);
    assert!(ran.status == 2 && ran.err.contains("is an input"), "{}", ran.err);
    let mut redirected =
        command(&["reduce", "-", "-p", "from_ssa(naive)", "-o", path.to_str().unwrap()]);
    if cfg!(target_os = "linux") {
        redirected.stdin(fs::File::open(&path).unwrap());
        assert_eq!(redirected.output().unwrap().status.code(), Some(2));
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), corpus("shaders/swap/ssa.nir"));
}

#[test]
fn an_unwritable_output_is_refused_before_any_work() {
    for path in ["no/such/folder/small.nir", "shaders"] {
        let ran = run(&["reduce", "shaders/swap/ssa.nir", "--test", "no-such-script", "-o", path]);
        assert!(ran.status == 2 && ran.err.contains("cannot write"), "{}", ran.err);
    }
}

//! The checker's verdicts, and their words.

use phiscope_core::check::{
    Change, CheckedSteps, Fate, Mismatch, Reason, Relation, Trials, Verdict, compare,
    compare_within,
};
use phiscope_core::ir::Module;
use phiscope_testkit::test_path;

use crate::support::{parse, pipeline, read_file};

fn main_with(body: &str) -> Module {
    parse(&format!("impl main {{\n{body}\n}}"))
}

fn verdict_on(before: &str, after: &str) -> Verdict {
    compare_within(&main_with(before), &main_with(after), None, Relation::OwnPass, 1_000)
}

#[track_caller]
fn reason(before: &str, after: &str) -> Reason {
    match verdict_on(before, after) {
        Verdict::Inconclusive(reason) => reason,
        verdict => panic!("{verdict:?}"),
    }
}

#[track_caller]
fn mismatch(before: &str, after: &str) -> Mismatch {
    match verdict_on(before, after) {
        Verdict::Differs(difference) => difference.what,
        verdict => panic!("{verdict:?}"),
    }
}

#[test]
fn an_undefined_result_may_become_anything_but_not_the_reverse() {
    let storing =
        |value| parse(&format!("impl main {{\n%n = ?\nuse %n\n@store_ssbo ({value}, 1, 0)\n}}"));
    let undefined = storing("undefined");
    let defined = storing("%n");
    let verdict = |before, after| compare(before, after, None, Relation::OwnPass);
    assert!(matches!(verdict(&undefined, &defined), Verdict::Agrees { .. }));
    assert!(matches!(verdict(&defined, &undefined), Verdict::Differs(_)));
}

#[test]
fn the_inputs_of_a_difference_show_it_again() {
    let shifting =
        |by| parse(&format!("impl main {{\n%n = @load_ssbo (0, 8)\n%m = {by} %n, 1\nuse %m\n}}"));
    let before = shifting("ishr");
    let after = shifting("ushr");
    let Verdict::Differs(first) = compare(&before, &after, None, Relation::OwnPass) else {
        panic!("some seed gives a negative number")
    };
    assert!((first.inputs.buffers[&0][2] as i32) < 0);
    let again = compare(&before, &after, Some(&first.inputs), Relation::OwnPass);
    assert!(matches!(again, Verdict::Differs(second) if second.what == first.what));
}

#[test]
fn agreeing_on_nothing_is_inconclusive() {
    let silent = "%n = @load_ssbo (0, 0)";
    assert_eq!(reason(silent, silent), Reason::NothingObservable);
    assert_eq!(
        Reason::NothingObservable.to_string(),
        "nothing observable: the program writes no buffer and no output"
    );
    assert_eq!(reason("use 1", "use 1"), Reason::OutputsNeverVary);
    assert_eq!(
        Reason::OutputsNeverVary.to_string(),
        "the outputs never vary with the inputs, so agreeing shows little"
    );
}

#[test]
fn an_endless_run_is_told_by_its_side() {
    let endless = "loop {\n}";
    let first = reason(endless, endless);
    assert!(matches!(first, Reason::FirstNeverFinishes(_)));
    assert_eq!(first.to_string(), "on every input tried, the program runs out of fuel");

    let second = reason("use 1", endless);
    assert!(matches!(second, Reason::SecondDoesNotFinish(_)));
    assert_eq!(second.to_string(), "the first run finishes, but the second runs out of fuel");
}

#[test]
fn a_mismatch_says_what_changed() {
    let lost = mismatch("use 1\nuse 2", "use 1");
    assert_eq!(lost.change, Change::Effect { effect: 2, fate: Fate::Lost });
    assert_eq!(lost.to_string(), "side effect 2 no longer happens");

    let gained = mismatch("use 1", "use 1\nuse 2");
    assert_eq!(gained.change, Change::Effect { effect: 2, fate: Fate::Gained });
    assert_eq!(gained.to_string(), "side effect 2 did not happen before");

    let operand = mismatch("use 1", "use 2");
    assert!(matches!(operand.change, Change::Operand { effect: 1, .. }));
    assert_eq!(operand.to_string(), "side effect 1 was given 1, and is now given 2");

    let memory = mismatch("@store_ssbo (5, 1, 8)", "@store_ssbo (6, 1, 8)");
    assert!(matches!(memory.change, Change::Memory(..)));
    assert_eq!(memory.to_string(), "word 2 of buffer 1 was 5, and is now 6");
}

#[test]
fn only_steps_that_leave_a_changed_and_valid_module_are_compared() {
    let module = read_file(&test_path("passes/continue_constructs/two-ways-in.nir"));
    let pipeline = pipeline("lower_continue_constructs(no_repair), repair_ssa, repair_ssa");
    let trials = Trials::seeded();
    let steps: Vec<_> = CheckedSteps::new(&pipeline, module, &trials).collect();
    let [breaks, repairs, idles] = &steps[..] else { panic!("{} steps", steps.len()) };
    assert!(!breaks.violations.is_empty() && breaks.verdict.is_none());
    assert!(matches!(repairs.verdict, Some(Verdict::Agrees { .. })));
    assert!(!idles.progress.changed && idles.verdict.is_none());
}

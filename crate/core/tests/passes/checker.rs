//! The checker's verdicts, and their words.

use phiscope_core::check::{Change, CheckedSteps, EffectChange, Reason, Relation, Trials, Verdict};
use phiscope_core::ir::Module;
use phiscope_testkit::{Comparison, compare, compare_within, test_path};

use crate::support::{parse, pipeline, read_file};

const FUEL: u64 = 1_000;

fn main_with(body: &str) -> Module {
    parse(&format!("impl main {{\n{body}\n}}"))
}

/// What the checker finds between two bodies, with its words.
struct Found<T> {
    what: T,
    words: String,
}

#[track_caller]
fn reason(before: &str, after: &str) -> Found<Reason> {
    let before = main_with(before);
    let after = main_with(after);
    let comparison = Comparison::new(&before, &after, Relation::OwnPass);
    match compare_within(&before, &after, None, Relation::OwnPass, FUEL) {
        Verdict::Inconclusive(what) => Found { words: comparison.describe_reason(&what), what },
        verdict => panic!("{verdict:?}"),
    }
}

#[track_caller]
fn mismatch(before: &str, after: &str) -> Found<Change> {
    let before = main_with(before);
    let after = main_with(after);
    let comparison = Comparison::new(&before, &after, Relation::OwnPass);
    match compare_within(&before, &after, None, Relation::OwnPass, FUEL) {
        Verdict::Differs(difference) => {
            let words = comparison.describe_mismatch(&difference.what);
            Found { what: difference.what.change, words }
        }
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
    assert!(matches!(verdict(&undefined, &defined), Verdict::Agrees(_)));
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
    let nothing = reason(silent, silent);
    assert_eq!(nothing.what, Reason::NothingObservable);
    assert_eq!(nothing.words, "nothing observable: the program writes no buffer and no output");
    let times_zero = "%n = @load_ssbo (0, 0)\n%m = imul %n, 0\nuse %m";
    let constant = reason(times_zero, times_zero);
    assert_eq!(constant.what, Reason::OutputsNeverVary);
    assert_eq!(constant.words, "the outputs never vary with the inputs, so agreeing shows little");
}

#[test]
fn an_endless_run_is_told_by_its_side() {
    let endless = "loop {\n}";
    let first = reason(endless, endless);
    assert!(matches!(first.what, Reason::FirstNeverFinishes(_)));
    assert_eq!(first.words, "on every input tried, the program runs out of fuel");

    let second = reason("use 1", endless);
    assert!(matches!(second.what, Reason::SecondDoesNotFinish(_)));
    assert_eq!(second.words, "the first run finishes, but the second runs out of fuel");
}

#[test]
fn a_mismatch_says_what_changed() {
    let lost = mismatch("use 1\nuse 2", "use 1");
    assert_eq!(lost.what, Change::Effect { effect: 2, change: EffectChange::Lost });
    assert_eq!(lost.words, "side effect 2 no longer happens");

    let gained = mismatch("use 1", "use 1\nuse 2");
    assert_eq!(gained.what, Change::Effect { effect: 2, change: EffectChange::Gained });
    assert_eq!(gained.words, "side effect 2 did not happen before");

    let operand = mismatch("use 1", "use 2");
    assert!(matches!(operand.what, Change::Operand { effect: 1, .. }));
    assert_eq!(operand.words, "side effect 1 was given 1, and is now given 2");

    let memory = mismatch("@store_ssbo (5, 1, 8)", "@store_ssbo (6, 1, 8)");
    assert!(matches!(memory.what, Change::Memory(..)));
    assert_eq!(memory.words, "word 2 of buffer 1 was 5, and is now 6");
}

#[test]
fn only_steps_that_leave_a_changed_and_valid_module_are_compared() {
    let module = read_file(&test_path("passes/continue_constructs/two-ways-in.nir"));
    let pipeline = pipeline("lower_continue_constructs(no_repair), repair_ssa, repair_ssa");
    let trials = Trials::seeded();
    let steps: Vec<_> = CheckedSteps::new(&pipeline, module, &trials).collect();
    let [breaks, repairs, idles] = &steps[..] else { panic!("{} steps", steps.len()) };
    assert!(!breaks.violations.is_empty() && breaks.verdict.is_none());
    assert!(matches!(repairs.verdict, Some(Verdict::Agrees(_))));
    assert!(!idles.progress.changed && idles.verdict.is_none());
}

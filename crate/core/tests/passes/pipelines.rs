//! What the pipeline language accepts, and what it says of the rest.

use phiscope_core::pipeline::Pipeline;

/// `marked` has a `^` before the word that the error must point at.
#[track_caller]
fn assert_refused(marked: &str, message: &str) {
    let text = marked.replace('^', "");
    let error = Pipeline::parse(&text).expect_err(&text);
    assert_eq!(error.message, message);
    assert_eq!(error.column, marked.find('^').unwrap() + 1, "{text}");
}

#[test]
fn flavours_exclude_each_other() {
    let flavours = ["pruned", "minimal", "semi_pruned"];
    for first in flavours {
        for second in flavours.into_iter().filter(|&second| second != first) {
            assert_refused(
                &format!("vars_to_ssa({first}, keep_copies, ^{second})"),
                &format!(
                    "`{second}` cannot go with `{first}`; vars_to_ssa takes one of pruned, \
                     minimal, semi_pruned"
                ),
            );
        }
    }
}

#[test]
fn an_option_is_given_once() {
    assert_refused("from_ssa(naive, ^naive)", "`naive` is given twice; give it once");
    assert_refused(
        "loop_unroll(max_trips=1, ^max_trips=2)",
        "`max_trips` is given twice; give it once",
    );
}

#[test]
fn a_number_is_whole_and_in_range() {
    for number in ["2.5", "-1", "+1", "1e3", "0x10", "many", "٣", "18446744073709551616"] {
        assert_refused(
            &format!("loop_unroll(max_trips=^{number})"),
            &format!("`max_trips` takes a whole number from 0 to {}, not `{number}`", u64::MAX),
        );
    }
}

#[test]
fn a_number_cannot_be_left_out() {
    for options in ["max_trips", "max_trips=", "max_trips=, ignore_complex", "max_trips 8"] {
        assert_refused(
            &format!("loop_unroll(^{options})"),
            "`max_trips` needs a whole number, as in `max_trips=32`",
        );
    }
}

#[test]
fn a_flag_takes_no_value() {
    for value in ["1", "false", ""] {
        assert_refused(
            &format!("vars_to_ssa(^minimal={value})"),
            "`minimal` takes no value; write it alone, or leave it out",
        );
    }
}

#[test]
fn only_passes_take_options() {
    assert_refused("^cleanup(minimal)", "`cleanup` is a preset, and takes no options");
    assert_refused("dce(^minimal)", "dce takes no options, so it cannot have `minimal`");
    for word in ["3", "rounds=3", "-1"] {
        assert_refused(
            &format!("repeat(^{word}, dce)"),
            &format!("`repeat` takes only passes, not `{word}`; it runs until nothing changes"),
        );
    }
}

#[test]
fn a_stray_mark_is_named() {
    assert_refused("loop_unroll^=8", "expected the name of a pass, not `=8`");
    assert_refused("dce^)", "expected the name of a pass, not `)`");
    assert_refused("lcssa(^-x)", "expected an option or `)`, not `-x`");
    assert_refused("lcssa(skip_invariants^", "`lcssa(` is never closed");
    assert_refused("repeat(dce^", "`repeat(` is never closed");
}

#[test]
fn options_that_go_together_print_back() {
    for text in [
        "vars_to_ssa(keep_copies, minimal)",
        "lcssa(skip_invariants, skip_bool_invariants)",
        "loop_unroll(max_trips=0, ignore_complex), loop_unroll(max_trips=18446744073709551615)",
        "repeat(vars_to_ssa(pruned), repeat(), vars_to_ssa(minimal))",
    ] {
        assert_eq!(Pipeline::parse(text).unwrap().to_string(), text);
    }
    let spaced = Pipeline::parse(" loop_unroll ( max_trips = 8 , ) ; dce() ").unwrap();
    assert_eq!(spaced.to_string(), "loop_unroll(max_trips=8), dce");
}

//! Verdicts on steps from elsewhere: what the checker finds, and how far an excuse goes.

use phiscope_core::check::{Change, Excuse, Reason, Relation, Verdict};
use phiscope_testkit::compare;

use crate::support::parse;

const READS: &str = "%id = @load_local_invocation_index\n%at = imul %id, 4\n\
                     %a = @load_ssbo (0, %at)\n%b = @load_ssbo (2, %at)\n";

/// Each body computes `%out`, which is stored.
fn verdict(before: &str, after: &str) -> Verdict {
    let [before, after] = [before, after]
        .map(|body| parse(&format!("impl main {{\n{READS}{body}\n@store_ssbo (%out, 1, %at)\n}}")));
    let verdict = compare(&before, &after, None, Relation::Foreign);
    if let Verdict::Differs(difference) = &verdict {
        let again = compare(&before, &after, Some(&difference.inputs), Relation::Foreign);
        assert!(matches!(again, Verdict::Differs(_)), "its inputs give {again:?}");
    }
    verdict
}

fn edited(body: &str, old: &str, new: &str) -> Verdict {
    assert!(body.contains(old));
    verdict(body, &body.replace(old, new))
}

#[track_caller]
fn assert_differs(verdict: Verdict) {
    assert!(matches!(verdict, Verdict::Differs(_)), "{verdict:?}");
}

#[track_caller]
fn assert_agrees(verdict: Verdict) {
    assert!(matches!(verdict, Verdict::Agrees(_)), "{verdict:?}");
}

/// No constant of these programs, and no neighbour of one, passes the test.
#[test]
fn steering_reaches_what_no_seed_does() {
    let tests = [
        "%t = imul %a, 3\n%u = iadd %t, 1234\n%rare = ieq %u, 91234",
        "%t = ushr %a, 16\n%u = iadd %t, 77\n%rare = ieq %u, 5000",
        "%t = iadd %a, 100\n%p = ieq %t, 7000\n%u = isub %b, 100\n%q = ieq %u, 9000\n%rare = iand %p, %q",
        "%t = fmul %a, 0.001\n%p = flt 777.0, %t\n%q = flt %t, 850.0\n%rare = iand %p, %q",
    ];
    for test in tests {
        assert_differs(edited(&format!("{test}\n%out = bcsel %rare, 41, %id"), "41", "42"));
    }
}

#[test]
fn a_change_that_never_runs_or_is_never_defined_shows_nothing() {
    let unreached = "var x: int\nx = %a\n%square = imul %a, %a\n%low = iand %square, 3\nif ieq %low, 2 {\nx = iadd %b, 41\n}\n%out = x";
    assert!(matches!(
        edited(unreached, "41", "42"),
        Verdict::Inconclusive(Reason::ChangeNeverRuns)
    ));
    let undefined = "use %a\n%zero = isub %a, %a\n%sum = iadd %b, 41\n%out = udiv %sum, %zero";
    assert!(matches!(
        edited(undefined, "41", "42"),
        Verdict::Inconclusive(Reason::ChangeIsNeverSeen)
    ));
}

#[test]
fn rounding_excuses_last_bits_and_no_more() {
    let third = "%out = fdiv %a, 3.0";
    assert!(
        matches!(verdict(third, "%out = fmul %a, 0.33333334"), Verdict::Agrees(found) if found.is_within_rounding)
    );
    assert_differs(verdict(third, "%out = fmul %a, 0.3333"));
}

#[test]
fn a_hash_of_floats_excuses_only_what_comes_before_it() {
    let hash = "%p = fmul %a, 12.9898\n%q = fadd %p, %b\n%s = fsin %q\n%t = fmul %s, 43758.5\n%h = ffract %t\n%out = fmul %h, 0.5";
    let fused = edited(hash, "fadd %p, %b", "ffma %a, 12.9898, %b");
    assert!(!matches!(fused, Verdict::Differs(_)), "{fused:?}");
    assert_differs(edited(hash, "%h, 0.5", "%h, 0.51"));
    let wrong = edited(hash, "fadd %p", "fsub %p");
    assert!(!matches!(wrong, Verdict::Agrees(_)), "{wrong:?}");
}

#[test]
fn an_opaque_operation_excuses_only_what_depends_on_it() {
    let unknown = "32 %t = mystery %a\n@store_ssbo (%t, 3, %at)\n%out = isub %a, %b";
    let lowered = unknown.replace("mystery", "ineg");
    assert!(matches!(
        verdict(unknown, &lowered),
        Verdict::Inconclusive(Reason::Excused(Excuse::Opaque(..), _))
    ));
    assert_differs(verdict(unknown, &lowered.replace("isub %a, %b", "isub %b, %a")));
}

#[test]
fn a_race_counts_only_if_it_is_new_and_matters() {
    let guarded = "%next = iadd %at, 4\n%out = @load_shared (%next)\n@barrier (execution_scope=WORKGROUP)\n@store_shared (%a, %at)";
    // Run in order, each lane has read its neighbour's word before that lane writes it.
    let Verdict::Differs(race) = edited(guarded, "@barrier (execution_scope=WORKGROUP)", "") else {
        panic!()
    };
    assert!(matches!(race.what.change, Change::Race(_)), "{race:?}");

    let own = "@store_shared (%a, %at)\n%out = @load_shared (%at)";
    assert_agrees(edited(
        own,
        "%out = @load_shared (%at)",
        "32x2 %two = @load_shared (%at)\n%out = mov %two.x",
    ));
}

#[test]
fn lanes_that_race_are_checked_alone() {
    let racing = "@store_shared (%a, 0)\n%all = @reduce (%id) (reduction_op=iadd, cluster_size=0)\nuse %all\n%out = @load_shared (0)";
    let forwarded = edited(racing, "@load_shared (0)", "mov %a");
    assert!(matches!(&forwarded, Verdict::Agrees(found) if found.has_lanes_alone), "{forwarded:?}");
    assert_differs(edited(racing, "@load_shared (0)", "mov %b"));
}

//! Small programs on which it is easy to say something false, or nothing at all.

use phiscope::Timeline;

/// The sentences of the pipeline's last step, a line each.
fn told(source: &str, pipeline: &str) -> String {
    Timeline::new(source, pipeline).unwrap().sentences(usize::MAX).join("\n")
}

#[track_caller]
fn assert_says(source: &str, pipeline: &str, words: &str) {
    let told = told(source, pipeline);
    assert!(told.contains(words), "`{words}` is missing from:\n{told}");
}

#[track_caller]
fn assert_never_says(source: &str, pipeline: &str, words: &str) {
    let told = told(source, pipeline);
    assert!(!told.is_empty() && !told.contains(words), "`{words}` is false in:\n{told}");
}

#[test]
fn licm_blames_the_value_from_an_inner_loop() {
    let source = "
        loop {
          %n = ?
          loop {
            %inner = imul %n, 3
            if ? { break }
          }
          %outer = iadd %inner, 1
          use %outer
          if ? { break }
        }";
    assert_never_says(source, "licm", "several entries");
    assert_says(source, "licm", "it reads `%inner = imul %n, 3`, which stays there");
}

#[test]
fn licm_hoists_what_reads_a_value_that_leaves_both_loops() {
    let source = "
        %n = ?
        loop {
          loop {
            %inner = imul %n, 3
            if ? { break }
          }
          %outer = iadd %inner, 1
          use %outer
          if ? { break }
        }";
    assert_says(source, "licm", "`%outer = iadd %inner, 1` is pure");
}

#[test]
fn copy_prop_speaks_of_the_components_that_are_read() {
    let source = "
        %a = ?
        %c = ?
        %v = vec2 %a, %c
        %sum = iadd %v.x, %v.y
        use %sum";
    assert_never_says(source, "copy_prop", "only ever");
    assert_says(source, "copy_prop", "%v.x is a copy of %a,");
    assert_says(source, "copy_prop", "%v.y is a copy of %c,");
}

#[test]
fn simplify_loops_reports_each_of_its_rules() {
    assert_says("loop { use 1\n continue }", "simplify_loops", "(line 1) ends in `continue`");
    assert_says("loop { if ? { use 1 } else { break } }", "simplify_loops", "moves after the `if`");
    assert_says("loop { if ? { break } else { break } }", "simplify_loops", "Both arms");
}

#[test]
fn other_passes_report_each_way_in_which_they_change_a_function() {
    let construct = "impl main { loop { if ? { break } } continue { use 1 } }";
    assert_says(construct, "lower_continue_constructs", "has one way in");
    assert_says("if ? { use 1 }", "lower_to_gotos", "becomes a branch to b1 or b2");
    assert_says("var x: int\n use 1", "dce", "Nothing mentions `x`");
    assert_says(
        "x = ?\n %sum = iadd 1, 2\n use %sum",
        "const_prop",
        "`%sum = iadd 1, 2` comes down to `3`",
    );
    assert_says("%sum = iadd 1, 2", "divergence", "marked uniform");
}

#[test]
fn dead_cf_calls_a_branch_constant_only_if_it_is() {
    assert_says("A: goto B if ? else B\n B: use 1", "dead_cf", "lead to one block");
    assert_says("if undefined { use 1 }", "dead_cf", "either way will do");
}

#[test]
fn an_if_is_named_by_its_own_block_after_blocks_have_fused() {
    let source = "if true { x = false } else { x = true }\n Later: if x { use 1 }";
    assert_says(source, "vars_to_ssa, dead_cf", "at the end of Later is always false");
}

#[test]
fn a_phi_with_an_undefined_source_is_not_only_ever_the_other() {
    let source = "%a = ?\n if ? { x = %a }\n use x";
    assert_never_says(source, "vars_to_ssa, remove_phis", "only ever");
}

#[test]
fn a_dominator_that_a_later_round_corrects_is_only_for_now() {
    let source = "A: goto B or C\n B: goto C or D\n C: goto B\n D: use 1";
    assert_says(source, "dominators", "its immediate dominator for now");
}

#[test]
fn the_jumps_of_an_inner_loop_are_not_denied() {
    let source = "loop { if ? { loop { break } }\n if ? { break } }";
    assert_says(source, "loop_analyze", "holds no jump of this loop");
}

#[test]
fn a_count_that_is_not_found_is_not_blamed_on_the_program() {
    let source =
        "i = 0.0\n loop { %done = fge i, 100000.0\n if %done { break }\n i = fadd i, 1.0 }";
    assert_never_says(source, "vars_to_ssa, loop_analyze", "does not compare");
}

#[test]
fn a_loop_that_may_leave_early_is_not_said_to_make_all_its_trips() {
    let source = "
        i = 0
        loop {
          if ? { break }
          %done = ige i, 50
          if %done { break }
          i = iadd i, 1
        }";
    assert_says(source, "vars_to_ssa, loop_unroll", "it may make 50 trips");
}

/// A loop on `i`, after some code that may define `%n`.
fn counting(before: &str, start: &str, test: &str, body: &str) -> String {
    format!("{before}\n i = {start}\n loop {{ {test}\n if %done {{ break }}\n {body} }}")
}

#[test]
fn a_loop_with_no_count_names_what_stands_in_the_way() {
    let load = "%n = @load_ssbo (0, 0)\n %m = isub %n, 1";
    let by_one = "i = iadd i, 1";
    let to_ten = "%done = ige i, 10";
    for (start, test, body, words) in [
        ("0", "%done = ige i, %n", by_one, "the bound is not a constant, but the result of `%n ="),
        (
            "0",
            "%done = ilt %m, i",
            by_one,
            "the bound, %m, is not a constant: it comes from the result of `%n =",
        ),
        ("%m", to_ten, by_one, "the start of %i.1, %m, is not a constant"),
        ("0", to_ten, "i = iadd i, %n", "the step of %i.1 is not a constant"),
        ("0", "%at = iadd i, %n\n %done = ige %at, 10", by_one, "a number in the test is not"),
        ("0", to_ten, "if ? { i = iadd i, 1 }", "reads %i.1, which is not seen to change by"),
        ("0", "%done = ige %n, 10", by_one, "depends on the result of `%n ="),
        ("0", "%done = ieq i, 9", "i = iadd i, 2", "is not seen to ever force the exit"),
        ("0", "%a = ige i, 9\n %b = ige %n, 2\n %done = iand %a, %b", by_one, "both halves"),
        ("0", "%a = ige %n, 2\n %b = ige i, %m\n %done = ior %a, %b", by_one, "the bound, %m,"),
    ] {
        for pipeline in ["vars_to_ssa, loop_analyze", "vars_to_ssa, loop_unroll"] {
            assert_says(&counting(load, start, test, body), pipeline, words);
        }
    }
}

#[test]
fn mesas_cost_rule_is_quoted_just_where_it_decides_otherwise() {
    // The counter's own arithmetic is free, and each `use` costs one.
    let of = |trips: u32, cost: usize, more: &str| {
        let body = format!("{}{more}\n i = iadd i, 1", "use i\n".repeat(cost));
        counting("var a: int[32]", "0", &format!("%done = ige i, {trips}"), &body)
    };
    let usual = "vars_to_ssa, loop_unroll";
    assert_never_says(&of(32, 26, ""), usual, "Mesa");
    assert_says(
        &of(32, 27, ""),
        usual,
        "would keep this loop: 32 trips × 27 instructions cost 864",
    );
    assert_never_says(&of(32, 27, "use a[i]"), usual, "Mesa");
    assert_says(&of(31, 27, "use a[i]"), usual, "would keep this loop");
    assert_never_says(&of(33, 1, ""), usual, "Mesa");
    assert_says(&of(33, 1, ""), "vars_to_ssa, loop_unroll(max_trips=40)", "33 trips are more");

    let sparing = "vars_to_ssa, loop_unroll(max_trips=4)";
    assert_says(&of(5, 2, ""), sparing, "would unroll this loop: 5 trips × 2 instructions cost 10");
    assert_says(&of(32, 27, "use a[i]"), sparing, "indexes an array of 32 elements");
    assert_never_says(&of(32, 27, ""), sparing, "Mesa");
}

#[test]
fn a_hint_does_not_lift_the_limits_on_growth() {
    let source = counting("", "0", "%done = ige i, 5000", "use i\n i = iadd i, 1");
    let hinted = source.replace("loop {", "loop /* unroll */ {");
    for words in ["in spite of its hint", "the limit for one loop is 8192", "would unroll"] {
        assert_says(&hinted, "vars_to_ssa, loop_unroll", words);
    }
}

#[test]
fn a_loop_that_a_later_round_unrolls_is_not_said_to_stay() {
    let source = "
        i = 0
        loop { m = 2\n break }
        loop {
          %done = ige i, m
          if %done { break }
          i = iadd i, 1
        }";
    let passes = "vars_to_ssa, lcssa, loop_unroll";
    assert_says(source, passes, "Unroll the loop");
    assert_never_says(source, passes, "is not unrolled:");
}

#[test]
fn a_continue_construct_is_not_the_other_arm() {
    let source = "loop { x = 1\n if ? { break } } continue { use x }";
    assert_never_says(source, "const_prop", "The other way");
}

#[test]
fn a_long_list_of_kills_is_counted_in_full() {
    let stores = |number: u32| (0..60).map(move |index| format!("v{index} = {number}\n"));
    let before: String = stores(1).collect();
    let inside: String = stores(2).collect();
    assert_says(&format!("{before} loop {{ {inside} }}"), "const_prop", "`v15` and 44 more");
}

#[test]
fn a_long_chain_of_divergence_goes_back_to_its_source() {
    let mut source = String::from("%v0 = @load_local_invocation_index\n");
    for index in 1..=40 {
        source += &format!("%v{index} = ineg %v{}\n", index - 1);
    }
    assert_says(&source, "divergence", "reads %v39, which goes back to `%v0 =");
}

#[test]
fn a_constant_index_is_not_called_a_variable() {
    assert_says("var v: ivec2\n v[5] = 1\n use v", "vars_to_ssa", "past its end");
}

#[test]
fn the_variable_that_stands_in_for_a_phi_is_named_after_it() {
    let source = "A: x = ?\n goto B or C\n B: x = iadd x, 1\n C: use x";
    assert_says(source, "vars_to_ssa, lower_goto_ifs", "%x.3's variable is written in");
}

#[test]
fn a_goto_body_has_branches_and_no_ifs() {
    let source = "A: goto B or C\n B: %n = ?\n %c = ieq %n, 1\n C: goto D if %c else E\n D: use 1\n E: use 2";
    assert_says(source, "repair_ssa", "the branch at the end of C");
}

#[test]
fn a_copy_of_a_variable_pushes_what_that_variable_holds() {
    assert_says("y = ?\n x = y\n use x", "vars_to_ssa", "`x` is just set to y₁");
}

#[test]
fn a_long_count_says_how_many_steps_are_left_out() {
    let source = "i = 0\n loop { %done = ige i, 50\n if %done { break }\n i = iadd i, 1 }";
    assert_says(source, "vars_to_ssa, loop_analyze", "0, 1, 2, 3, 4, 5 and 45 more steps,");
}

#[test]
fn the_load_of_a_split_copy_is_not_called_by_a_name() {
    let source = "var x: int\n var y: int\n x = ?\n @copy_deref (&y, &x)\n use y";
    assert_says(source, "vars_to_ssa", "a read of `y` takes the top of its stack, %x.1");
}

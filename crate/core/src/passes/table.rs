//! Every pass and every preset.

use super::Need::{NoContinueConstruct, Structured, ValidSsa};
use super::*;

/// Each preset's name, and the pipeline that it stands for, which has one `repeat`.
pub const PRESETS: [(&str, &str); 2] = [
    ("cleanup", "repeat(copy_prop, remove_phis, const_fold, dce, dead_cf)"),
    (
        "full",
        "repair_ssa, lower_goto_ifs, lower_continue_constructs, simplify_loops, const_prop, vars_to_ssa, \
         repeat(copy_prop, remove_phis, const_fold, dce, dead_cf, simplify_loops, const_prop, vars_to_ssa, \
         loop_unroll), lcssa, dce",
    ),
];

pub(super) const MAX_TRIPS: PassOption =
    PassOption { default: Some(32), ..flag("max_trips", "the most trips that are unrolled") };

pub(crate) const NO_REPAIR: PassOption = flag("no_repair", "leave SSA for repair_ssa to mend");

const fn flag(name: &'static str, summary: &'static str) -> PassOption {
    PassOption { name, summary, default: None, is_fault: false, is_choice: false }
}

const fn choice(name: &'static str, summary: &'static str) -> PassOption {
    PassOption { is_choice: true, ..flag(name, summary) }
}

const fn fault(name: &'static str, summary: &'static str) -> PassOption {
    PassOption { is_fault: true, ..flag(name, summary) }
}

pub static PASSES: &[Pass] = &[
    Pass {
        name: "lower_goto_ifs",
        aliases: &["nir_lower_goto_ifs"],
        kind: Kind::Rewrite,
        summary: "Turns gotos into ifs and loops, without copying a block",
        needs: &[ValidSsa],
        options: &[fault("no_outside_set", "forget which blocks belong after an enclosing loop")],
        run: structurize::lower_goto_ifs,
    },
    Pass {
        name: "repair_ssa",
        aliases: &["nir_repair_ssa"],
        kind: Kind::Repair,
        summary: "Adds phis until every definition dominates its uses",
        needs: &[],
        options: &[fault("ignore_if_uses", "overlook conditions")],
        run: repair_ssa::repair_ssa,
    },
    Pass {
        name: "lcssa",
        aliases: &["nir_convert_to_lcssa"],
        kind: Kind::Rewrite,
        summary: "Gives each value that leaves a loop a phi after that loop",
        needs: &[Structured, ValidSsa],
        options: &[
            flag("skip_invariants", "leave invariant values open, except booleans"),
            fault(
                "skip_bool_invariants",
                "leave invariant booleans open too, which the wave machine cannot bear",
            ),
        ],
        run: lcssa::lcssa,
    },
    Pass {
        name: "loop_analyze",
        aliases: &["nir_loop_analyze", "nir_loop_analyze_impl"],
        kind: Kind::Analysis,
        summary: "Finds each loop's terminators and trip count",
        needs: &[Structured],
        options: &[],
        run: analyses::loop_analyze,
    },
    Pass {
        name: "loop_unroll",
        aliases: &["nir_opt_loop_unroll"],
        kind: Kind::Rewrite,
        summary: "Unrolls counted loops, and unwraps those that never repeat",
        needs: &[Structured, ValidSsa, NoContinueConstruct],
        options: &[
            MAX_TRIPS,
            fault("ignore_complex", "trust a complex loop's empty list of terminators"),
        ],
        run: loop_unroll::loop_unroll,
    },
    Pass {
        name: "const_prop",
        aliases: &["do_constant_propagation", "opt_constant_propagation"],
        kind: Kind::Rewrite,
        summary: "Carries constants from stores to loads, also into loops",
        needs: &[Structured, ValidSsa],
        options: &[fault("single_pass", "enter every loop knowing nothing")],
        run: const_prop::const_prop,
    },
    Pass {
        name: "vars_to_ssa",
        aliases: &["nir_lower_vars_to_ssa"],
        kind: Kind::Rewrite,
        summary: "Turns local variables into SSA values and phis",
        needs: &[ValidSsa],
        options: &[
            choice("pruned", "place a phi only where it is used, which is the default"),
            choice("minimal", "place a phi wherever two definitions meet, used or not"),
            choice("semi_pruned", "like minimal, for variables that live across blocks"),
            flag("keep_copies", "keep each assignment as an instruction"),
        ],
        run: vars_to_ssa::vars_to_ssa,
    },
    Pass {
        name: "from_ssa",
        aliases: &["nir_convert_from_ssa"],
        kind: Kind::Rewrite,
        summary: "Turns phis into variables",
        needs: &[ValidSsa],
        options: &[fault("naive", "read a phi's variable at each use, not where the phi stood")],
        run: from_ssa::from_ssa,
    },
    Pass {
        name: "licm",
        aliases: &["nir_opt_licm"],
        kind: Kind::Rewrite,
        summary: "Hoists invariant instructions out of loops",
        needs: &[ValidSsa],
        options: &[],
        run: licm::licm,
    },
    Pass {
        name: "lower_continue_constructs",
        aliases: &["nir_lower_continue_constructs"],
        kind: Kind::Rewrite,
        summary: "Moves each continue construct into its loop's body",
        needs: &[ValidSsa],
        options: &[NO_REPAIR],
        run: continue_constructs::lower_continue_constructs,
    },
    Pass {
        name: "lower_to_gotos",
        aliases: &[],
        kind: Kind::Rewrite,
        summary: "Turns ifs and loops into gotos",
        needs: &[],
        options: &[],
        run: lower_to_gotos::lower_to_gotos,
    },
    Pass {
        name: "simplify_loops",
        aliases: &["nir_opt_loop"],
        kind: Kind::Rewrite,
        summary: "Tidies jumps, so that a loop's terminators show",
        needs: &[Structured, ValidSsa, NoContinueConstruct],
        options: &[],
        run: simplify_loops::simplify_loops,
    },
    Pass {
        name: "const_fold",
        aliases: &["nir_opt_constant_folding"],
        kind: Kind::Rewrite,
        summary: "Evaluates constant instructions, and applies exact identities",
        needs: &[ValidSsa],
        options: &[],
        run: const_fold::const_fold,
    },
    Pass {
        name: "copy_prop",
        aliases: &["nir_copy_prop", "nir_opt_copy_prop"],
        kind: Kind::Rewrite,
        summary: "Reads through movs and vecs",
        needs: &[ValidSsa],
        options: &[],
        run: copy_prop::copy_prop,
    },
    Pass {
        name: "remove_phis",
        aliases: &["nir_opt_remove_phis"],
        kind: Kind::Rewrite,
        summary: "Removes phis that merge only one value",
        needs: &[ValidSsa],
        options: &[],
        run: remove_phis::remove_phis,
    },
    Pass {
        name: "dce",
        aliases: &["nir_opt_dce"],
        kind: Kind::Rewrite,
        summary: "Removes instructions that nothing depends on",
        needs: &[],
        options: &[],
        run: dce::dce,
    },
    Pass {
        name: "dead_cf",
        aliases: &["nir_opt_dead_cf"],
        kind: Kind::Rewrite,
        summary: "Folds constant branches, and removes code that cannot run or does nothing",
        needs: &[ValidSsa],
        options: &[],
        run: dead_cf::dead_cf,
    },
    Pass {
        name: "divergence",
        aliases: &["nir_divergence_analysis"],
        kind: Kind::Analysis,
        summary: "Marks each value uniform or divergent",
        needs: &[Structured],
        options: &[],
        run: analyses::divergence,
    },
    Pass {
        name: "dominators",
        aliases: &["dominance", "nir_calc_dominance"],
        kind: Kind::Analysis,
        summary: "Finds each block's immediate dominator",
        needs: &[],
        options: &[],
        run: analyses::dominators,
    },
    Pass {
        name: "frontiers",
        aliases: &[],
        kind: Kind::Analysis,
        summary: "Finds each block's dominance frontier",
        needs: &[],
        options: &[],
        run: analyses::frontiers,
    },
];

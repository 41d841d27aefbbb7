//! What the overlays add to blocks, rows and loops.

use phiscope_core::analysis::{
    Cfg, Complexity, Divergence, Induction, Invariance, Loops, loop_facts,
};
use phiscope_core::event::Recorder;
use phiscope_core::ir::{Block, Function, Loop, Value};
use phiscope_core::machine::Watched;
use phiscope_core::text::{ShortForm, literal};
use rustc_hash::FxHashMap;

use super::Node;
use crate::narrate::counted;
use crate::state::Overlay;

const DIVERGENT: &str = "divergent";
const INDUCTION: &str = "induction";
const INVARIANT: &str = "invariant";

#[derive(Default)]
pub struct Tags {
    pub values: FxHashMap<Value, String>,
    /// For the branch or the jump that ends a block.
    pub ends: FxHashMap<Block, String>,
    pub loops: FxHashMap<Loop, String>,
}

impl Tags {
    pub fn new(func: &Function, cfg: &Cfg, loops: &Loops, overlays: &[Overlay]) -> Self {
        let mut tags = Self::default();
        if overlays.contains(&Overlay::Loops) {
            tags.add_loop_facts(func, cfg);
        }
        if overlays.contains(&Overlay::Values) {
            tags.add_loop_values(func, cfg, loops);
        }
        if overlays.contains(&Overlay::Divergence) && func.is_structured() {
            Divergence::new(func, cfg)
                .marked
                .into_iter()
                .for_each(|value| tags.add(value, DIVERGENT));
        }
        tags
    }

    /// The values that one lane computed.
    pub fn add_lane(&mut self, func: &Function, form: &ShortForm, lane: &Watched) {
        let values = lane.values.iter().filter(|&(&value, _)| func[value].as_deref().is_none());
        for (&value, cells) in values {
            let shown = |(cell, at): (&Option<u64>, u8)| match *cell {
                Some(bits) => literal(bits, func[value].size.bits, form.is_float(value, at)),
                None => "?".into(),
            };
            let cells: Vec<_> = cells.iter().zip(0..).map(shown).collect();
            self.add(value, &format!("= {}", cells.join(", ")));
        }
    }

    fn add(&mut self, value: Value, tag: &str) {
        let tags = self.values.entry(value).or_default();
        *tags += if tags.is_empty() { "" } else { ", " };
        *tags += tag;
    }

    fn add_loop_facts(&mut self, func: &Function, cfg: &Cfg) {
        for (id, facts) in loop_facts(func, cfg, &mut Recorder::off()).iter() {
            for terminator in &facts.terminators {
                let count = terminator.count.map(|count| {
                    format!(
                        ", {}{}",
                        if count.exact { "" } else { "≤ " },
                        counted(count.trips, "trip")
                    )
                });
                self.ends.insert(
                    func.layout[terminator.span.before],
                    format!("terminator{}", count.unwrap_or_default()),
                );
            }
            let summary = match (facts.complexity, facts.max_trip_count()) {
                (Some(Complexity::StrayJump(block)), _) => {
                    self.ends.insert(block, "makes it complex".into());
                    format!("complex, by the jump in {}", func[block].label)
                }
                (Some(Complexity::PhiCondition(phi)), _) => {
                    self.add(phi, "makes it complex");
                    format!("complex, as it exits on the phi {}", func.value_name(phi))
                }
                (None, Some(trips)) => format!(
                    "{} {}",
                    if facts.is_exact() { "exactly" } else { "at most" },
                    counted(trips, "trip")
                ),
                (None, None) => "trip count unknown".into(),
            };
            self.loops.insert(id, summary);
        }
    }

    fn add_loop_values(&mut self, func: &Function, cfg: &Cfg, loops: &Loops) {
        for &span in cfg.structure.loops.values() {
            let mut phis: Vec<_> =
                Induction::of_loop(func, span).iter().map(|counter| counter.phi.0).collect();
            phis.dedup();
            phis.into_iter().for_each(|phi| self.add(phi, INDUCTION));
        }
        let invariance = Invariance::new(func, cfg, loops, |_, _| None);
        for (block, value) in func.placed() {
            if func[value].has_result()
                && loops.innermost(block).is_some_and(|id| invariance.is_invariant(value, id))
            {
                self.add(value, INVARIANT);
            }
        }
    }
}

/// Why an overlay adds nothing to these nodes, if it does not.
pub fn why_empty(
    overlay: Overlay,
    func: &Function,
    loops: &Loops,
    nodes: &[Node],
) -> Option<String> {
    let is_shown = |tag| nodes.iter().flat_map(|node| &node.rows).any(|row| row.tag.contains(tag));
    let has_no_loop = loops.all.is_empty();
    let variables = match func.declared.is_empty() {
        true => "",
        false => " Variables get no marks; `vars_to_ssa` turns them into values.",
    };
    let needs_structure = "structured control flow, which `lower_goto_ifs` makes";
    match overlay {
        Overlay::Loops if has_no_loop => Some("There are no loop facts: there is no loop.".into()),
        Overlay::Loops if !func.is_structured() => {
            Some(format!("Loop facts need {needs_structure}."))
        }
        Overlay::Values if has_no_loop => {
            Some("There are no induction or invariant values: there is no loop.".into())
        }
        Overlay::Values if !func.is_structured() => {
            Some(format!("Induction values need {needs_structure}."))
        }
        Overlay::Values if !is_shown(INDUCTION) && !is_shown(INVARIANT) => {
            Some(format!("No value shown is an induction or an invariant value.{variables}"))
        }
        Overlay::Divergence if !func.is_structured() => {
            Some(format!("Divergence needs {needs_structure}."))
        }
        Overlay::Divergence if !is_shown(DIVERGENT) => {
            Some(format!("No value shown is divergent.{variables}"))
        }
        _ => None,
    }
}

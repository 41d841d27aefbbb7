//! What the overlays add to blocks, rows and loops.

use phiscope_core::analysis::{
    Cfg, Complexity, Divergence, Induction, Invariance, Loops, loop_facts,
};
use phiscope_core::event::Recorder;
use phiscope_core::ir::{Block, Function, Loop, Value};
use phiscope_core::machine::Watched;
use phiscope_core::text::{ShortForm, literal};
use phiscope_protocol::scene::Node;
use phiscope_protocol::wording::counted;
use phiscope_protocol::{Overlay, OverlayInfo};
use rustc_hash::FxHashMap;

pub const DOMINATORS: Overlay = Overlay::from_static("dominators");
const LOOPS: Overlay = Overlay::from_static("loops");
const VALUES: Overlay = Overlay::from_static("values");
const DIVERGENCE: Overlay = Overlay::from_static("divergence");

/// For the catalogue. Links store these names.
pub fn overlays() -> Vec<OverlayInfo> {
    let info = |overlay, title: &str| OverlayInfo { overlay, title: title.into() };
    vec![
        info(DOMINATORS, "Dominator tree"),
        info(Overlay::FRONTIER, "Selected block's dominators and frontier"),
        info(LOOPS, "Loop facts"),
        info(VALUES, "Induction and invariant values"),
        info(DIVERGENCE, "Divergence"),
        info(Overlay::UNMARKED, "No change marks"),
    ]
}

/// The overlay that shows what an analysis finds.
pub fn overlay_of_pass(pass: &str) -> Option<Overlay> {
    match pass {
        "loop_analyze" => Some(LOOPS),
        "dominators" => Some(DOMINATORS),
        _ => None,
    }
}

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
        if overlays.contains(&LOOPS) {
            tags.add_loop_facts(func, cfg);
        }
        if overlays.contains(&VALUES) {
            tags.add_loop_values(func, cfg, loops);
        }
        if overlays.contains(&DIVERGENCE) && func.is_structured() {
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
    overlay: &Overlay,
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
    match overlay.name() {
        "loops" if has_no_loop => Some("There are no loop facts: there is no loop.".into()),
        "loops" if !func.is_structured() => Some(format!("Loop facts need {needs_structure}.")),
        "values" if has_no_loop => {
            Some("There are no induction or invariant values: there is no loop.".into())
        }
        "values" if !func.is_structured() => {
            Some(format!("Induction values need {needs_structure}."))
        }
        "values" if !is_shown(INDUCTION) && !is_shown(INVARIANT) => {
            Some(format!("No value shown is an induction or an invariant value.{variables}"))
        }
        "divergence" if !func.is_structured() => {
            Some(format!("Divergence needs {needs_structure}."))
        }
        "divergence" if !is_shown(DIVERGENT) => {
            Some(format!("No value shown is divergent.{variables}"))
        }
        _ => None,
    }
}

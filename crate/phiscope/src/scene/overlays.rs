//! What the overlays add to blocks, rows and loops.

use phiscope_core::analysis::{
    Cfg, Complexity, Divergence, Induction, Invariance, Loops, loop_facts,
};
use phiscope_core::event::Recorder;
use phiscope_core::ir::{Block, Function, Loop, Value};
use phiscope_core::machine::Watched;
use phiscope_core::text::{ShortForm, literal};
use rustc_hash::FxHashMap;

use crate::narrate::counted;
use crate::state::Overlay;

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
                .for_each(|value| tags.add(value, "divergent"));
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
            phis.into_iter().for_each(|phi| self.add(phi, "induction"));
        }
        let invariance = Invariance::new(func, cfg, loops, |_, _| None);
        for (block, value) in func.placed() {
            if func[value].has_result()
                && loops.innermost(block).is_some_and(|id| invariance.is_invariant(value, id))
            {
                self.add(value, "invariant");
            }
        }
    }
}

//! The words for loop analysis, and the overlay of what it finds.

mod panel;

use phiscope_core::analysis::{Complexity, Induction, LoopEvent, LoopFacts, TripCount, loop_facts};
use phiscope_core::ir::{Block, Function};
use phiscope_core::passes::loop_analyze::PASS;
use phiscope_core::recorder::Recorder;
use phiscope_protocol::Overlay;
use phiscope_protocol::scene::Light::{Focus, Related};
use phiscope_protocol::wording::counted;

use super::loop_reasons::{bound, component, counter_values, why_complex, why_no_count};
use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::overlay::{Graph, OverlayKind, STRUCTURE, Tags};
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation = Explanation {
    panel: Some(panel::panel),
    overlays: &[FACTS],
    ..Explanation::new(&PASS, teller::<Words>)
};

/// Steps of a counter that are spelled out.
const TRIPS_SHOWN: u64 = 5;

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = LoopEvent;

    fn tell(&mut self, n: &mut Narrator, event: &LoopEvent) -> String {
        match *event {
            LoopEvent::Entered { header } => {
                format!("Look at each `if` directly in the loop at {}.", n.header(header, Focus))
            }
            LoopEvent::PlainIf { block } => format!(
                "The `if` at the end of {} holds no jump of this loop, so it does not matter.",
                n.block(block, Focus)
            ),
            LoopEvent::Terminator { block, exit } => format!(
                "The `if` at the end of {} is a terminator: one arm ends in `break`, in {}, and \
                 it holds no other jump of this loop.",
                n.block(block, Focus),
                n.block(exit, Related)
            ),
            LoopEvent::Uncounted { block, obstacle } => format!(
                "No count is found for the test in {}, as {}.",
                n.block(block, Focus),
                why_no_count(n, obstacle)
            ),
            LoopEvent::Counted { block, count } => {
                n.block(block, Focus);
                arithmetic(n, count)
            }
            LoopEvent::Concluded { header, ref facts } => conclusion(n, header, facts),
        }
    }
}

fn arithmetic(n: &mut Narrator, count: TripCount) -> String {
    let test = n.instruction(count.test);
    let times = bound(count.exact, count.trips, "time");
    let Some(counter @ Induction { start: Some(_), .. }) = count.counter else {
        return format!("{test} needs no counter to force the exit, so it is passed {times}.");
    };
    let name = component(n, counter.phi);
    let update = n.instruction(counter.update);
    let values = first_values(n.old, counter, count.trips);
    format!(
        "By {update}, {name} goes {values}, so {test} is passed {times} before it forces the exit."
    )
}

/// Such as `0, 1, 2, 3, 4, 5 and 3 more steps`.
fn first_values(func: &Function, counter: Induction, trips: u64) -> String {
    let trips_shown = trips.min(TRIPS_SHOWN);
    let values: Vec<_> = counter_values(func, counter).take(trips_shown as usize + 1).collect();
    let mut text = values.join(", ");
    if trips > trips_shown {
        text += &format!(" and {}", counted(trips - trips_shown, "more step"));
    }
    text
}

fn conclusion(n: &mut Narrator, header: Block, facts: &LoopFacts) -> String {
    let name = format!("The loop at {}", n.header(header, Focus));
    let trips = facts.max_trip_count();
    if let Some(complexity) = facts.complexity {
        let reason = why_complex(n, complexity);
        return format!(
            "{name} is complex: {reason}. Its list of terminators cannot be trusted, so it is empty."
        );
    }
    match trips {
        Some(trips) => format!("{name} makes {}.", bound(facts.is_exact(), trips, "trip")),
        None => {
            let terminators = counted(facts.terminators.len(), "terminator");
            format!("{name} has {terminators}, and no trip count.")
        }
    }
}

const FACTS: OverlayKind = OverlayKind {
    name: Overlay::from_static("loops"),
    title: "Loop facts",
    rank: 30,
    shows_at_own_step: true,
    draw,
    why_empty,
};

const MAKES_COMPLEX: &str = "makes it complex";

fn draw(graph: &Graph, tags: &mut Tags) {
    let func = graph.func;
    for (id, facts) in loop_facts(func, graph.cfg, &mut Recorder::off()).iter() {
        for terminator in &facts.terminators {
            let block = func.layout[terminator.span.before];
            tags.ends.insert(block, terminator_tag(terminator.count));
        }
        let summary = match (facts.complexity, facts.max_trip_count()) {
            (Some(Complexity::StrayJump(block)), _) => {
                tags.ends.insert(block, MAKES_COMPLEX.into());
                format!("complex, by the jump in {}", func[block].label)
            }
            (Some(Complexity::PhiCondition(phi)), _) => {
                tags.add(phi, MAKES_COMPLEX);
                format!("complex, as it exits on the phi {}", graph.form.name(phi))
            }
            (None, Some(trips)) => bound(facts.is_exact(), trips, "trip"),
            (None, None) => "trip count unknown".into(),
        };
        tags.loops.insert(id, summary);
    }
}

fn terminator_tag(count: Option<TripCount>) -> String {
    match count {
        Some(count) if count.exact => format!("terminator, {}", counted(count.trips, "trip")),
        Some(count) => format!("terminator, ≤ {}", counted(count.trips, "trip")),
        None => "terminator".into(),
    }
}

fn why_empty(graph: &Graph, _: usize) -> Option<String> {
    if graph.loops.all.is_empty() {
        Some("There are no loop facts: there is no loop.".into())
    } else if !graph.func.is_structured() {
        Some(format!("Loop facts need {STRUCTURE}."))
    } else {
        None
    }
}

//! Marks each value uniform or divergent, as [`Divergence`] finds it. The marks are kept in the
//! function's facts, and so last until another pass changes it.

use crate::analysis::{Cfg, Divergence, DivergenceCause};
use crate::ir::{Function, Table, Value};
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::{Event, Excerpt, Recorder};

pub static PASS: Pass = Pass {
    name: "divergence",
    aliases: &["nir_divergence_analysis"],
    kind: Kind::Analysis,
    summary: "Marks each value uniform or divergent",
    needs: &[Need::Structured],
    options: &[],
    run: divergence,
};

#[derive(Clone, Debug)]
pub enum DivergenceEvent {
    /// The chain starts with the value itself, and goes from cause to cause towards the source.
    Divergent {
        chain: Excerpt<(Value, DivergenceCause)>,
        source: Value,
    },
    Uniform {
        count: usize,
    },
}

impl Event for DivergenceEvent {}

pub fn divergence(func: &mut Function, context: &mut Context) -> bool {
    let divergence = Divergence::new(func, &Cfg::new(func));
    if context.recorder.is_on() {
        report_causes(func, &divergence, context.recorder);
    }
    let mut marks = func.insts.side_table(None);
    let mut changed = false;
    let mut count = 0;
    for (_, value) in func.placed().filter(|&(_, value)| func[value].has_result()) {
        let is_divergent = divergence.is_divergent(value);
        marks[value] = Some(is_divergent);
        changed |= func.facts.is_divergent(value) != marks[value];
        if !is_divergent {
            count += 1;
        }
    }
    if count > 0 {
        context.recorder.note(|| DivergenceEvent::Uniform { count });
    }
    if changed {
        func.facts.divergence = marks;
    }
    changed
}

fn report_causes(func: &Function, divergence: &Divergence, recorder: &mut Recorder) {
    let link = |value: Value| Some((value, divergence.cause(value)?));
    // Where each value's chain ends, and how long it is. A cause is marked before its effect.
    let mut sources: Table<Value, Value> = func.insts.keys().collect();
    let mut lengths = func.insts.side_table(1);
    for &value in &divergence.marked {
        if let Some(culprit) = divergence.cause(value).and_then(DivergenceCause::culprit) {
            sources[value] = sources[culprit];
            lengths[value] = lengths[culprit] + 1;
        }
        let links = std::iter::successors(link(value), |(_, cause)| link(cause.culprit()?));
        recorder.note(|| DivergenceEvent::Divergent {
            chain: Excerpt::new(lengths[value], links),
            source: sources[value],
        });
    }
}

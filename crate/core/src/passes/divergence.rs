//! Marks each value uniform (`con`) or divergent (`div`), as [`Divergence`] finds it. The algorithm
//! and its source are there.
//!
//! ```text
//! %id = @load_local_invocation_index        div %id = @load_local_invocation_index
//! %a = iadd %id, 1                     =>   div %a = iadd %id, 1
//! %b = iadd 2, 1                            con %b = iadd 2, 1
//! ```
//!
//! Needs a structured body, and changes no instruction. The marks are kept in the function's facts,
//! and so last until another pass changes it.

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

pub fn divergence(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    let divergence = Divergence::new(func, &cfg);
    if context.recorder.is_on() {
        report_divergent(func, &divergence, context.recorder);
        report_uniform(func, &divergence, context.recorder);
    }
    update_marks(func, &divergence)
}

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

/// Returns whether any mark has changed.
fn update_marks(func: &mut Function, divergence: &Divergence) -> bool {
    let mut marks = func.insts.side_table(None);
    let mut changed = false;
    for value in results(func) {
        marks[value] = Some(divergence.is_divergent(value));
        changed |= marks[value] != func.facts.is_divergent(value);
    }
    if changed {
        func.facts.divergence = marks;
    }
    changed
}

fn report_divergent(func: &Function, divergence: &Divergence, recorder: &mut Recorder) {
    // Where each value's chain ends, and how long it is. A cause is marked before its effect.
    let mut sources: Table<Value, Value> = func.insts.keys().collect();
    let mut lengths = func.insts.side_table(1);
    for &value in &divergence.marked {
        if let Some(culprit) = divergence.cause(value).and_then(DivergenceCause::culprit) {
            sources[value] = sources[culprit];
            lengths[value] = lengths[culprit] + 1;
        }
        recorder.note(|| DivergenceEvent::Divergent {
            chain: Excerpt::new(lengths[value], chain_of_causes(divergence, value)),
            source: sources[value],
        });
    }
}

fn report_uniform(func: &Function, divergence: &Divergence, recorder: &mut Recorder) {
    let count = results(func).filter(|&value| !divergence.is_divergent(value)).count();
    if count > 0 {
        recorder.note(|| DivergenceEvent::Uniform { count });
    }
}

/// The value with its cause, then its culprit with its own, and so on to a source.
fn chain_of_causes(
    divergence: &Divergence,
    value: Value,
) -> impl Iterator<Item = (Value, DivergenceCause)> {
    let with_cause = |value| divergence.cause(value).map(|cause| (value, cause));
    std::iter::successors(with_cause(value), move |(_, cause)| with_cause(cause.culprit()?))
}

/// The instructions that define a value, in text order.
fn results(func: &Function) -> impl Iterator<Item = Value> {
    func.placed().map(|(_, value)| value).filter(|&value| func[value].has_result())
}

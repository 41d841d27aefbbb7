//! Analyses as steps of a pipeline, so that their decisions can be stepped through.

use super::Context;
use crate::analysis::{Cfg, Divergence, DivergenceCause, Dominators, Frontiers, loop_facts};
use crate::event::{Excerpt, Recorder, ValueEvent};
use crate::ir::{Function, Table, Value};

pub fn dominators(func: &mut Function, context: &mut Context) -> bool {
    Dominators::recorded(func, &Cfg::new(func), context.recorder);
    false
}

pub fn frontiers(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    Frontiers::recorded(func, &cfg, &Dominators::new(func, &cfg), context.recorder);
    false
}

pub fn loop_analyze(func: &mut Function, context: &mut Context) -> bool {
    loop_facts(func, &Cfg::new(func), context.recorder);
    false
}

/// The marks last until another pass changes the function.
pub fn divergence(func: &mut Function, context: &mut Context) -> bool {
    let divergence = Divergence::new(func, &Cfg::new(func));
    if context.recorder.is_on() {
        report_causes(func, &divergence, context.recorder);
    }
    let mut changed = false;
    let mut count = 0;
    for (_, value) in func.placed().collect::<Vec<_>>() {
        let mark = func[value].has_result().then(|| divergence.is_divergent(value));
        changed |= func[value].divergent != mark;
        func[value].divergent = mark;
        count += usize::from(mark == Some(false));
    }
    if count > 0 {
        context.recorder.note(|| ValueEvent::Uniform { count });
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
        recorder.note(|| ValueEvent::Divergent {
            chain: Excerpt::new(lengths[value], links),
            source: sources[value],
        });
    }
}

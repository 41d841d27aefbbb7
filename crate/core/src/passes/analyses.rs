//! Analyses as steps of a pipeline, so that their decisions can be stepped through.

use super::Context;
use crate::analysis::{Cfg, Divergence, Dominators, Frontiers, loop_facts};
use crate::event::ValueEvent;
use crate::ir::{Function, Value};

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
    std::hint::black_box(loop_facts(func, &Cfg::new(func), context.recorder));
    false
}

/// The marks last until another pass changes the function.
pub fn divergence(func: &mut Function, context: &mut Context) -> bool {
    const CHAIN_SHOWN: usize = 32;
    let divergence = Divergence::new(func, &Cfg::new(func));
    for &value in &divergence.marked {
        let link = |value: Value| Some((value, divergence.cause(value)?));
        let chain = std::iter::successors(link(value), |(_, cause)| link(cause.culprit()?));
        context
            .recorder
            .note(|| ValueEvent::Divergent { chain: chain.take(CHAIN_SHOWN).collect() });
    }
    let mut changed = false;
    for (_, value) in func.placed().collect::<Vec<_>>() {
        let mark = func[value].has_result().then(|| divergence.is_divergent(value));
        changed |= std::mem::replace(&mut func[value].divergent, mark) != mark;
    }
    changed
}

//! Loop-invariant code motion: a pure instruction that computes the same value in every iteration
//! moves to the preheader of the outermost loop for which that holds.
//!
//! Works on both forms. A goto loop gets a preheader only if it lacks one and needs it. An
//! irreducible loop has no block before all its entries, so nothing leaves it.

use super::Context;
use crate::analysis::{Cfg, Invariance, Loops};
use crate::event::{Held, LoopEvent, Recorder, ValueEvent};
use crate::ir::{Block, Effect, Function, Loop, Operand, Seam, Table, Value};

pub fn licm(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    let (loops, homes) = (Loops::new(func, &cfg), func.homes());
    let home_loop = |value: Value| loops.innermost(homes[value]?);
    let irreducible =
        |value: Value| loops.outwards(home_loop(value)).find(|&id| loops.all[id].entries.len() > 1);
    // What cannot move holds back whatever reads it, invariant or not.
    let is_stuck = |value: Value, user| {
        func[value].is_phi() || home_loop(value).is_some_and(|id| !loops.contains(id, user))
    };
    let invariance = Invariance::new(func, &cfg, &loops, |value, user| match () {
        _ if func[value].is_literal() => irreducible(value),
        _ if is_stuck(value, user) => home_loop(value),
        _ => irreducible(value),
    });

    let order: Vec<_> =
        cfg.forward_order(func).iter().flat_map(|&block| func[block].insts.clone()).collect();
    let mut leaves: Table<Value, Option<Loop>> = func.insts.side_table(None);
    let mut wanted_by_user = func.insts.side_table(false);
    for &value in order.iter().rev() {
        let inst = &func[value];
        // Constants and derefs cost nothing, so they move only to keep up with a user.
        let is_free = inst.is_literal() || inst.as_deref().is_some();
        if inst.effect() == Effect::Pure && !inst.is_phi() && (!is_free || wanted_by_user[value]) {
            let can_leave =
                |&id: &Loop| invariance.is_invariant(value, id) && loops.all[id].entries.len() == 1;
            leaves[value] = loops.outwards(home_loop(value)).take_while(can_leave).last();
            inst.operands
                .iter()
                .for_each(|operand| wanted_by_user[operand.value] |= leaves[value].is_some());
        }
    }

    let mut hoisted = Vec::new();
    let mut preheaders = loops.all.side_table(None);
    for value in order {
        let is_news =
            !func[value].is_literal() && func[value].as_deref().is_none() && !func[value].is_phi();
        if let Some(id) = leaves[value] {
            let header = loops.header(id);
            let preheader = *preheaders[id]
                .get_or_insert_with(|| preheader(func, &cfg, &loops, id, context.recorder));
            if is_news {
                context.recorder.note(|| ValueEvent::Hoisted { value, header, preheader });
            }
            hoisted.push((preheader, value));
        } else if let Some(id) = home_loop(value).filter(|_| is_news) {
            let stays = |o: &&Operand| {
                let inside = homes
                    .get(o.value)
                    .copied()
                    .flatten()
                    .is_some_and(|home| loops.contains(id, home));
                inside && leaves[o.value].is_none() && !func[o.value].is_literal()
            };
            let reason = match (func[value].effect(), func[value].operands.iter().find(stays)) {
                (Effect::Pure, Some(operand)) if loops.all[id].entries.len() == 1 => {
                    Held::Varies(operand.value)
                }
                (Effect::Pure, _) => Held::Irreducible,
                _ => Held::NotPure,
            };
            context.recorder.note(|| ValueEvent::Held { value, header: loops.header(id), reason });
        }
    }
    func.retain_insts(|value| leaves.get(value).is_none_or(Option::is_none));
    hoisted.iter().for_each(|&(preheader, value)| func[preheader].insts.push(value));
    !hoisted.is_empty()
}

/// The one block through which the loop is entered, and that leads nowhere else.
fn preheader(
    func: &mut Function,
    cfg: &Cfg,
    loops: &Loops,
    id: Loop,
    recorder: &mut Recorder,
) -> Block {
    let header = loops.header(id);
    let outside: Vec<_> =
        cfg.preds(header).iter().copied().filter(|&pred| !loops.contains(id, pred)).collect();
    if let [only] = outside[..]
        && cfg.succs(only).len() == 1
    {
        return only;
    }
    let block = func.make_block(Seam::Goto(header), Some(header));
    let at = func.layout.iter().take_while(|&&other| other != header).count();
    func.layout.insert(at, block);
    for &pred in &outside {
        func[pred]
            .seam
            .targets_mut()
            .filter(|target| **target == header)
            .for_each(|target| *target = block);
    }
    for served in func.phis(header).to_vec() {
        let sources: Vec<_> =
            func[served].operands.drain_filter(|source| outside.contains(&source.pred)).collect();
        let mut value = sources[0].value;
        if sources.len() > 1 {
            value = func.make_phi(func[served].size, func[served].label.stem, &sources);
            func[block].insts.push(value);
            recorder.note(|| LoopEvent::Merged { phi: value, block });
        }
        func[served].operands.insert(0, Operand::phi_source(block, value));
    }
    block
}

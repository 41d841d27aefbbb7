//! The claims of `const_prop`.

use phiscope_core::analysis::Address;
use phiscope_core::ir::{Block, Component, Effect, Op, Seam, Value};
use phiscope_core::passes::const_prop::{Components, ConstantEvent, ConstantStep};
use phiscope_core::recorder::Excerpt;

use crate::evidence::{Evidence, Version};
use crate::folding::is_folded;

pub fn const_prop(e: &Evidence, event: &ConstantEvent) -> bool {
    let old = e.before;
    let available = &event.available;
    let is_gone = |killed: &Components| {
        killed.values.iter().all(|&(at, _)| lookup(available, &killed.name, at).is_none())
    };
    let are_killed_in = |killed: &Excerpt<Components>, blocks: &[Block]| {
        let insts = || blocks.iter().flat_map(|&block| &old.func[block].insts);
        let is_written = |name: &str| insts().any(|&inst| may_write(old, inst, name));
        killed.items.iter().all(|killed| is_gone(killed) && is_written(&killed.name))
    };
    let follows = |block, seam| old.func[old.previous(block)].seam == seam;
    match event.step {
        ConstantStep::Stored { store, ref stored } => {
            let [pointer, source] = [0, 1].map(|at| old.func[store].operands[at].value);
            old.place_name(pointer).as_deref() == Some(&stored.name)
                && stored.values.iter().all(|&(at, bits)| {
                    let is_listed =
                        available.left_out > 0 || lookup(available, &stored.name, at) == bits;
                    is_listed
                        && bits.is_none_or(|bits| e.always_was(source, moved(old, store, at), bits))
                })
        }
        ConstantStep::Clobbered { by, ref killed } => {
            killed.items.iter().all(|killed| is_gone(killed) && may_write(old, by, &killed.name))
        }
        ConstantStep::Replaced { load, ref known } => {
            old.place_name(old.func[load].operands[0].value).as_deref() == Some(&known.name)
                && known.values.iter().all(|&(at, bits)| {
                    let at = moved(old, load, at);
                    e.after.func.constant(load.component(at)) == bits
                        && e.always_was(load, at, bits.unwrap())
                })
        }
        ConstantStep::Missed { load, ref unknown } => {
            is_gone(unknown) && matches!(e.after.func[load].op, Op::Load { .. })
        }
        ConstantStep::Evaluated { value } => is_folded(e, value),
        ConstantStep::SecondArm { block } => {
            follows(block, Seam::Else) && all_hold_at(e, available, block)
        }
        ConstantStep::Joined { block, ref killed } => {
            let span = old.cfg.structure.if_at(old.cfg.position(block) - 1);
            follows(block, Seam::EndIf)
                && are_killed_in(killed, old.blocks(span.before + 1..=span.else_last))
                && all_hold_at(e, available, block)
        }
        ConstantStep::FirstPass { header, ref killed } => {
            are_killed_in(killed, old.blocks(old.loop_span(header).positions()))
        }
        ConstantStep::SecondPass { header } => {
            follows(header, Seam::Loop) && all_hold_at(e, available, header)
        }
        ConstantStep::EnteredEmpty { header } => {
            follows(header, Seam::Loop) && available.items.is_empty()
        }
        ConstantStep::ContinueConstruct { block } => {
            follows(block, Seam::ContinueConstruct) && all_hold_at(e, available, block)
        }
        ConstantStep::LeftLoop { block } => {
            follows(block, Seam::EndLoop) && all_hold_at(e, available, block)
        }
    }
}

fn lookup(available: &Excerpt<Components>, name: &str, component: u8) -> Option<u64> {
    let known = available.items.iter().find(|known| *known.name == *name)?;
    known.values.iter().find(|&&(at, _)| at == component)?.1
}

/// Which component of a load or of a stored value stands for this component of the place.
fn moved(version: &Version, access: Value, component: u8) -> u8 {
    match version.places().address(version.func[access].operands[0].value) {
        Address::Component(..) => 0,
        _ => component,
    }
}

fn may_write(version: &Version, value: Value, name: &str) -> bool {
    let inst = &version.func[value];
    let Op::Store { .. } = inst.op else { return inst.effect() == Effect::Writes };
    let pointer = inst.operands[0].value;
    let written = version.place_name(pointer).unwrap_or_default();
    match version.places().address(pointer) {
        Address::Whole(_) | Address::Component(..) => written == name,
        Address::Within(_) => written.split(['[', '.']).next() == name.split(['[', '.']).next(),
        Address::Unknown => true,
        Address::Elsewhere => false,
    }
}

fn all_hold_at(e: &Evidence, available: &Excerpt<Components>, block: Block) -> bool {
    available.items.iter().all(|known| {
        known.values.iter().all(|&(at, bits)| holds_at(e, block, &known.name, at, bits.unwrap()))
    })
}

/// Whether the last store on every path to the block may have given the component these bits.
fn holds_at(e: &Evidence, start: Block, name: &str, component: u8, bits: u64) -> bool {
    let old = e.before;
    let mut seen = old.func.blocks.side_table(false);
    let mut worklist = old.reachable_preds(start);
    while let Some(block) = worklist.pop() {
        if std::mem::replace(&mut seen[block], true) {
            continue;
        }
        let mut insts = old.func[block].insts.iter().rev();
        match insts.find_map(|&inst| stored_by(old, inst, name, component)) {
            Some(source) if !may_be(e, source, bits) => return false,
            Some(_) => {}
            None if block == old.func.entry() => return false,
            None => worklist.extend(old.reachable_preds(block)),
        }
    }
    true
}

fn stored_by(version: &Version, store: Value, name: &str, component: u8) -> Option<Component> {
    let Op::Store { mask, .. } = version.func[store].op else { return None };
    let [pointer, source] = [0, 1].map(|at| version.func[store].operands[at].value);
    let writes_component = match version.places().address(pointer) {
        Address::Whole(_) => mask >> component & 1 == 1,
        Address::Component(_, at) => at == component,
        _ => false,
    };
    (writes_component && version.place_name(pointer)? == name)
        .then(|| source.component(moved(version, store, component)))
}

/// A load that had to stay, for its other components, can still bring a constant. Runs judge that.
fn may_be(e: &Evidence, source: Component, bits: u64) -> bool {
    let Component { value, index } = e.after.func.through_copies(source);
    match e.after.func[value].op {
        Op::Load { .. } => e.always_was(value, index, bits),
        _ => e.after.func.constant(source) == Some(bits),
    }
}

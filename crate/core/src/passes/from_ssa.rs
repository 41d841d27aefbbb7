//! Translation out of SSA: each phi becomes a variable of its own, written at the end of each
//! predecessor and read *once*, where the phi stood.
//!
//! ```text
//! b0:                         a = 1
//! loop {                      loop {
//!   %a = phi b0: 1, b3: %b      %a = a
//!   ...                  =>     ...
//!                               a = %b
//! ```
//!
//! That early read is the whole trick. Every use sees the value as it was on entering the block, so
//! the writes may come in any order, and on an edge that is not taken: no critical edge has to be
//! split. `naive` reads the variable at each use instead, and so has the *lost-copy problem* and
//! the *swap problem*.
//!
//! Needs valid SSA, in either form. Keeps the CFG, and leaves no phi. No copies are coalesced.
//!
//! Source: Method I of Sreedhar et al., "Translating Out of Static Single Assignment Form" (1999).
//! For the two problems, see Cooper and Torczon, *Engineering a Compiler*, chapter 9.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::{DemotedPhi, demote_phis};
use crate::ir::{Block, Function, Local, Operand, Value};
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "from_ssa",
    aliases: &["nir_convert_from_ssa"],
    kind: Kind::Rewrite,
    summary: "Turns phis into variables",
    needs: &[Need::ValidSsa],
    options: &[NAIVE],
    run: from_ssa,
};

pub fn from_ssa(func: &mut Function, context: &mut Context) -> bool {
    let read_at_uses = context.options.has(NAIVE);
    let blocks = func.layout.clone();
    drop_undefined_sources(func, &blocks);
    let demoted = demote_phis(func, &blocks);
    report(func, &demoted, read_at_uses, context.recorder);
    if read_at_uses {
        move_reads_to_uses(func, &demoted);
    }
    !demoted.is_empty()
}

pub const NAIVE: PassOption = PassOption::new(
    OptionKind::Fault,
    "naive",
    "read a phi's variable at each use, not where the phi stood",
);

#[derive(Clone, Debug)]
pub enum FromSsaEvent {
    /// The phi gets its variable.
    Demoted { phi: Value, block: Block, variable: Local, read_at_uses: bool },
    /// A source becomes a write. `ordinal` counts those at the end of `pred`, from 1.
    Copied { phi: Value, variable: Local, pred: Block, source: Value, ordinal: usize },
}

impl Event for FromSsaEvent {}

/// Whatever the variable holds will do for an undefined source, so that needs no write.
fn drop_undefined_sources(func: &mut Function, blocks: &[Block]) {
    for &block in blocks {
        for phi in func.phis(block).to_vec() {
            let mut sources = std::mem::take(&mut func[phi].operands);
            sources.retain(|source| !func[source.value].is_undef());
            func[phi].operands = sources;
        }
    }
}

fn report(func: &Function, demoted: &[DemotedPhi], read_at_uses: bool, recorder: &mut Recorder) {
    let mut store_counts = func.blocks.side_table(0);
    for &DemotedPhi { phi, block, variable, ref sources } in demoted {
        recorder.note(|| FromSsaEvent::Demoted { phi, block, variable, read_at_uses });
        for &Operand { pred, value: source, .. } in sources {
            store_counts[pred] += 1;
            let ordinal = store_counts[pred];
            recorder.note(|| FromSsaEvent::Copied { phi, variable, pred, source, ordinal });
        }
    }
}

/// The fault: drops the early reads, and loads the variable right before each use.
fn move_reads_to_uses(func: &mut Function, demoted: &[DemotedPhi]) {
    let mut variables = FxHashMap::default();
    let mut dropped = FxHashSet::default();
    for &DemotedPhi { phi: load, variable, .. } in demoted {
        let address = func[load].operands[0].value;
        variables.insert(load, variable);
        dropped.extend([address, load]);
    }

    // Each block is emptied and filled again, so a load that is appended comes before its user.
    for block in func.layout.clone() {
        let insts = std::mem::take(&mut func[block].insts);
        for user in insts.into_iter().filter(|inst| !dropped.contains(inst)) {
            for index in 0..func[user].operands.len() {
                let operand = func[user].operands[index].value;
                func[user].operands[index].value = read_late(func, block, operand, &variables);
            }
            func[block].insts.push(user);
        }
        if let Some(condition) = func[block].seam.condition() {
            let condition = read_late(func, block, condition, &variables);
            func[block].seam.map_condition(|_| condition);
        }
    }
}

/// A new load at the end of the block if the value was a phi, and else the value itself.
fn read_late(
    func: &mut Function,
    block: Block,
    value: Value,
    variables: &FxHashMap<Value, Local>,
) -> Value {
    match variables.get(&value) {
        Some(&variable) => func.append_load(block, variable, func[value].size),
        None => value,
    }
}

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

use crate::ir::{Block, Function, Inst, Local, Operand, Table, Value};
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

pub fn from_ssa(func: &mut Function, context: &mut Context) -> bool {
    let naive = context.options.has(NAIVE);
    let blocks = func.layout.clone();
    let demoted = demote_phis(func, &blocks, Purpose::Leaving { naive }, context.recorder);
    if naive {
        move_reads_to_uses(func, &demoted);
    }
    !demoted.is_empty()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// To leave SSA for good.
    Leaving { naive: bool },
    /// To have no phis in the way while a pass changes edges. Undefined sources are stored too, or
    /// stale values would stay alive and cost phis.
    ToPromoteAgain,
}

#[derive(Clone, Copy)]
pub(super) struct DemotedPhi {
    /// It has turned into the load of the variable, so its uses need no change.
    pub phi: Value,
    pub variable: Local,
}

/// Turns the phis of these blocks into variables.
pub(super) fn demote_phis(
    func: &mut Function,
    blocks: &[Block],
    purpose: Purpose,
    recorder: &mut Recorder,
) -> Vec<DemotedPhi> {
    let read_at_uses = purpose == Purpose::Leaving { naive: true };
    let mut all_demoted = Vec::new();
    let mut store_counts = func.blocks.side_table(0);
    for &block in blocks {
        let phis = func.phis(block).to_vec();
        let mut loads = Vec::new();
        for &phi in &phis {
            let variable = declare_variable(func, phi);
            recorder.note(|| FromSsaEvent::Demoted { phi, block, variable, read_at_uses });
            let demoted = DemotedPhi { phi, variable };
            store_sources(func, demoted, purpose, &mut store_counts, recorder);
            let address = turn_into_load(func, demoted);
            loads.extend([address, phi]);
            all_demoted.push(demoted);
        }
        func[block].insts.splice(..phis.len(), loads);
    }
    all_demoted
}

fn declare_variable(func: &mut Function, phi: Value) -> Local {
    let Inst { size, label, .. } = func[phi];
    let stem = if label.is_named() { func.labels.stem_text(label.stem) } else { "phi" };
    let name = stem.to_owned();
    func.declare_temporary(&name, size)
}

/// Takes the phi's sources away, and stores each at the end of its predecessor.
fn store_sources(
    func: &mut Function,
    DemotedPhi { phi, variable }: DemotedPhi,
    purpose: Purpose,
    store_counts: &mut Table<Block, usize>,
    recorder: &mut Recorder,
) {
    let sources = std::mem::take(&mut func[phi].operands);
    for Operand { pred, value: source, .. } in sources {
        if func[source].is_undef() && purpose != Purpose::ToPromoteAgain {
            continue;
        }
        store_counts[pred] += 1;
        let ordinal = store_counts[pred];
        recorder.note(|| FromSsaEvent::Copied { phi, variable, pred, source, ordinal });
        func.append_store(pred, variable, source);
    }
}

/// Returns the load's address, which is in no block yet.
fn turn_into_load(func: &mut Function, DemotedPhi { phi, variable }: DemotedPhi) -> Value {
    let address = func.make_deref(variable);
    let size = func[phi].size;
    func[phi].turn_into(Inst::load(address, size));
    address
}

/// The fault: drops the early reads, and loads the variable right before each use.
fn move_reads_to_uses(func: &mut Function, demoted: &[DemotedPhi]) {
    let mut variables = FxHashMap::default();
    let mut dropped = FxHashSet::default();
    for &DemotedPhi { phi: load, variable } in demoted {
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

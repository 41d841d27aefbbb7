//! Leaves SSA: each phi becomes a variable of its own, written at the end of each predecessor and
//! read *once*, where the phi stood.
//!
//! ```text
//! b0:                         a = 1
//! loop {                      loop {
//!   %a = phi b0: 1, b3: %b      %a = a
//!   ...                  =>     ...
//!                               a = %b
//! ```
//!
//! That early read is the whole trick (Sreedhar's first method). Every use sees the value as it was
//! on entering the block, so the writes may come in any order, and on an edge that is not taken.
//! `naive` reads the variable at each use instead, which loses a copy and breaks a swap.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Function, Inst, Local, Operand, Value};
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
    Demoted { phi: Value, block: Block, variable: Local, read_at_uses: bool },
    Copied { phi: Value, variable: Local, pred: Block, source: Value, ordinal: usize },
}

impl Event for FromSsaEvent {}

pub fn from_ssa(func: &mut Function, context: &mut Context) -> bool {
    let naive = context.options.has(NAIVE);
    let demoted =
        demote_phis(func, &func.layout.clone(), Purpose::Leaving { naive }, context.recorder);
    if naive {
        read_at_uses(func, &demoted.iter().copied().collect());
    }
    !demoted.is_empty()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Leaving {
        naive: bool,
    },
    /// Undefined sources are stored too, or stale values would stay alive and cost phis.
    ToPromoteAgain,
}

/// Returns each phi, now a load, with its variable.
pub(super) fn demote_phis(
    func: &mut Function,
    blocks: &[Block],
    purpose: Purpose,
    recorder: &mut Recorder,
) -> Vec<(Value, Local)> {
    let (mut demoted, mut copies_in) = (Vec::new(), func.blocks.side_table(0));
    for &block in blocks {
        let mut reads = Vec::new();
        for phi in func.phis(block).to_vec() {
            let (size, label) = (func[phi].size, func[phi].label);
            let name =
                if label.is_named() { func.labels.stem_text(label.stem) } else { "phi" }.to_owned();
            let variable = func.declare_temporary(&name, size);
            let read_at_uses = purpose == Purpose::Leaving { naive: true };
            recorder.note(|| FromSsaEvent::Demoted { phi, block, variable, read_at_uses });
            for Operand { pred, value: source, .. } in std::mem::take(&mut func[phi].operands) {
                if purpose == Purpose::ToPromoteAgain || !func[source].is_undef() {
                    copies_in[pred] += 1;
                    recorder.note(|| FromSsaEvent::Copied {
                        phi,
                        variable,
                        pred,
                        source,
                        ordinal: copies_in[pred],
                    });
                    func.append_store(pred, variable, source);
                }
            }
            let address = func.make_deref(variable);
            func[phi].turn_into(Inst::load(address, size));
            reads.extend([address, phi]);
            demoted.push((phi, variable));
        }
        func[block].insts.splice(..reads.len() / 2, reads);
    }
    demoted
}

fn read_at_uses(func: &mut Function, variables: &FxHashMap<Value, Local>) {
    let early_addresses: FxHashSet<_> =
        variables.keys().map(|&load| func[load].operands[0].value).collect();
    let read = |func: &mut Function, block, value: Value| match variables.get(&value) {
        Some(&variable) => func.append_load(block, variable, func[value].size),
        None => value,
    };
    for block in func.layout.clone() {
        for user in std::mem::take(&mut func[block].insts) {
            for at in 0..func[user].operands.len() {
                func[user].operands[at].value = read(func, block, func[user].operands[at].value);
            }
            if !variables.contains_key(&user) && !early_addresses.contains(&user) {
                func[block].insts.push(user);
            }
        }
        if let Some(condition) = func[block].seam.condition().map(|value| read(func, block, value))
        {
            func[block].seam.map_condition(|_| condition);
        }
    }
}

//! Restores the rule that a definition dominates its uses, after control flow has changed.
//!
//! ```text
//! if %c { %x = ... }          if %c { %x = ... }
//! use %x                 =>   %x.1 = phi b1: %x, b2: undefined
//!                             use %x.1
//! ```
//!
//! Each broken value is treated as a variable with one definition. Works on both forms.

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Dominators, Loops};
use crate::edit::{
    Access, Flavour, Insertions, PhiBuilder, Request, Subject, Use, deref_chain, find_uses,
    rebuild_derefs,
};
use crate::ir::{Block, Function, Inst, Table, User, Value};
use crate::opcode::Family;
use crate::pass::{Context, Kind, OptionKind, Pass, PassOption};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "repair_ssa",
    aliases: &["nir_repair_ssa"],
    kind: Kind::Repair,
    summary: "Adds phis until every definition dominates its uses",
    needs: &[],
    options: &[IGNORE_IF_USES],
    run: repair_ssa,
};

pub const IGNORE_IF_USES: PassOption =
    PassOption::new(OptionKind::Fault, "ignore_if_uses", "overlook conditions");

#[derive(Clone, Debug)]
pub enum RepairEvent {
    Broken { value: Value, def_block: Block, user: User, block: Block },
}

impl Event for RepairEvent {}

pub fn repair_ssa(func: &mut Function, context: &mut Context) -> bool {
    repair(func, context.options.has(IGNORE_IF_USES), context.recorder)
}

pub(super) fn repair(func: &mut Function, ignore_if_uses: bool, recorder: &mut Recorder) -> bool {
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(func, &cfg);
    let (mut def_blocks, mut broken) = broken_uses(func, &dominators);
    let saved = save_indices(func, &cfg, &def_blocks, &broken);
    let index_for = |deref, index| saved.get(&(deref, index)).copied().unwrap_or(index);
    let rebuilt = rebuild_derefs(func, &broken, index_for, recorder);
    if rebuilt || !saved.is_empty() {
        (def_blocks, broken) = broken_uses(func, &dominators);
    }
    broken.retain(|site| !ignore_if_uses || matches!(site.user, User::Inst(_)));
    if broken.is_empty() {
        return rebuilt;
    }

    broken.sort_by_key(|site| site.value);
    let mut builder = PhiBuilder::new(func, &cfg, &dominators);
    for uses in broken.chunk_by(|a, b| a.value == b.value) {
        let Use { value, user, block, .. } = uses[0];
        let home = def_blocks[value].unwrap_or(Function::END);
        recorder.note(|| RepairEvent::Broken { value, def_block: home, user, block });
        let reads = uses.iter().map(|site| Access::read(site.block, site.user));
        let mut accesses: Vec<_> = reads.chain([Access::write(home, value, false)]).collect();
        let (size, stem) = (func[value].size, func[value].label.stem);
        let request =
            Request { size, stem, flavour: Flavour::Pruned, subject: &|_| Subject::Value(value) };
        builder.build(func, &request, &mut accesses, recorder);
        uses.iter().zip(accesses).for_each(|(site, access)| site.redirect(func, access.reaching));
    }
    builder.finish(func);
    true
}

/// A loop may compute an index again after a deref has read it. The deref's copy must get the old
/// one, so that is saved beside the deref. Returns the saved value for each deref and index.
fn save_indices(
    func: &mut Function,
    cfg: &Cfg,
    def_blocks: &Table<Value, Option<Block>>,
    broken: &[Use],
) -> FxHashMap<(Value, Value), Value> {
    let (mut saved, mut copies, mut loops) = (FxHashMap::default(), Insertions::default(), None);
    for &Use { value: deref, .. } in broken {
        for link in deref_chain(func, deref) {
            let Some(&index) = func[link].operands.get(1) else { continue };
            let (size, home) = (func[index.value].size, def_blocks[index.value]);
            let loops = loops.get_or_insert_with(|| Loops::new(func, cfg));
            let repeats = home.is_some_and(|home| loops.innermost(home).is_some());
            if repeats && home != def_blocks[deref] && !func[index.value].is_literal() {
                saved.entry((deref, index.value)).or_insert_with(|| {
                    let label = func[index.value].label;
                    let copy = func.make(Inst { label, ..Inst::alu(Family::Mov, size, [index]) });
                    copies.put_before(deref, copy);
                    copy
                });
            }
        }
    }
    copies.finish(func);
    saved
}

fn broken_uses(
    func: &Function,
    dominators: &Dominators,
) -> (Table<Value, Option<Block>>, Vec<Use>) {
    let def_blocks = func.def_blocks();
    let is_broken = |value, block| {
        let reaches = def_blocks[value]
            .is_some_and(|home| home == block || dominators.dominates(home, block));
        // An unreachable use can be given nothing better than the undefined value that it has.
        !reaches && (dominators.is_reachable(block) || !func[value].is_undef())
    };
    let uses = find_uses(func, is_broken);
    (def_blocks, uses)
}

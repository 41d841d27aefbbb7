//! Loop-closed SSA: a value that is used after its loop gets there through a phi.
//!
//! ```text
//! loop {                      loop {
//!   %i = phi ...                %i = phi ...
//!   if %done { break }   =>     if %done { break }
//! }                           }
//! use %i                      %i.1 = phi b2: %i
//!                             use %i.1
//! ```
//!
//! On a GPU that phi is where each lane keeps the value with which it left.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Cfg, Invariance, Loops};
use crate::edit::{Use, find_uses, insert_phis, rebuild_derefs};
use crate::ir::{Block, Function, Loop, Operand, Table, User, Value};
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "lcssa",
    aliases: &["nir_convert_to_lcssa"],
    kind: Kind::Rewrite,
    summary: "Gives each value that leaves a loop a phi after that loop",
    needs: &[Need::Structured, Need::ValidSsa],
    options: &[SKIP_INVARIANTS, SKIP_BOOL_INVARIANTS],
    run: lcssa,
};

pub const SKIP_INVARIANTS: PassOption = PassOption::new(
    OptionKind::Flag,
    "skip_invariants",
    "leave invariant values open, except booleans",
);
pub const SKIP_BOOL_INVARIANTS: PassOption = PassOption::new(
    OptionKind::Fault,
    "skip_bool_invariants",
    "leave invariant booleans open too, which the wave machine cannot bear",
);

#[derive(Clone, Debug)]
pub enum LcssaEvent {
    Closed { value: Value, header: Block, user: User, phi: Value, block: Block, is_invariant: bool },
    LeftOpen { value: Value, header: Block, never_repeats: bool },
}

impl Event for LcssaEvent {
    fn placed_phi(&self) -> Option<Value> {
        match self {
            Self::Closed { phi, .. } => Some(*phi),
            _ => None,
        }
    }
}

pub fn lcssa(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    let skipped =
        match (context.options.has(SKIP_INVARIANTS), context.options.has(SKIP_BOOL_INVARIANTS)) {
            (_, true) => Skipped::AllInvariants,
            (true, false) => Skipped::InvariantsButBooleans,
            (false, false) => Skipped::Nothing,
        };
    close_loops(func, &cfg, |_| true, skipped, context.recorder)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Skipped {
    Nothing,
    InvariantsButBooleans,
    AllInvariants,
}

pub(super) fn close_loops(
    func: &mut Function,
    cfg: &Cfg,
    wanted: impl Fn(Loop) -> bool,
    skipped: Skipped,
    recorder: &mut Recorder,
) -> bool {
    let mut nest = Nest::new(func, cfg, &wanted, skipped);
    let mut leaving = nest.leaving_uses(func);
    let rebuilt = rebuild_derefs(func, &leaving, |_, index| index, recorder);
    if rebuilt {
        nest = Nest::new(func, cfg, &wanted, skipped);
        leaving = nest.leaving_uses(func);
    }
    let invariance = (skipped != Skipped::Nothing).then(|| nest.invariance(func, &leaving));

    let (mut closing_phis, mut left_open) = (FxHashMap::default(), FxHashSet::default());
    closing_phis.reserve(leaving.len());
    let mut made = Vec::with_capacity(leaving.len());
    for site @ Use { mut value, user, .. } in leaving {
        for id in nest.loops_left(value, site.block).filter(|&id| wanted(id)) {
            let (span, never_repeats) = (cfg.structure.loops[id], nest.is_skipped[id]);
            let is_invariant = value == site.value
                && invariance.as_ref().is_some_and(|known| known.is_invariant(value, id));
            if never_repeats || (is_invariant && !nest.is_kept_boolean(func, value)) {
                if recorder.is_on() && left_open.insert((value, id)) {
                    let header = func.layout[span.header()];
                    recorder.note(|| LcssaEvent::LeftOpen { value, header, never_repeats });
                }
                continue;
            }
            value = *closing_phis.entry(value).or_insert_with(|| {
                let block = func.layout[span.after()];
                let phi = closing_phi(func, value, cfg.preds(block));
                recorder.note(|| {
                    let header = func.layout[span.header()];
                    LcssaEvent::Closed { value, header, user, phi, block, is_invariant }
                });
                made.push((block, phi));
                phi
            });
        }
        site.redirect(func, value);
    }
    insert_phis(func, &made);
    rebuilt || !made.is_empty()
}

fn closing_phi(func: &mut Function, value: Value, exits: &[Block]) -> Value {
    let phi = func.make_phi(func[value].size, func[value].label.stem, &[]);
    let sources = &mut func[phi].operands;
    exits.iter().for_each(|&exit| sources.push(Operand::phi_source(exit, value)));
    phi
}

/// Which loops each value is in. A loop is a range of positions, and a use comes after its
/// definition, so a use is outside a loop when it is past that loop's end.
struct Nest<'a> {
    cfg: &'a Cfg,
    /// The position of each value's block, and the end of the innermost wanted loop around it.
    /// Values that are in no loop all count as the entry's.
    def_blocks: Table<Value, (u32, u32)>,
    skipped: Skipped,
    /// The loops that are skipped whole, since they never repeat.
    is_skipped: Table<Loop, bool>,
}

impl<'a> Nest<'a> {
    fn new(func: &Function, cfg: &'a Cfg, wanted: impl Fn(Loop) -> bool, skipped: Skipped) -> Self {
        const NO_END: u32 = u32::MAX;
        let loops = &cfg.structure.loops;
        let (mut ends, mut is_skipped) = (loops.side_table(NO_END), loops.side_table(false));
        for (id, span) in loops.iter() {
            let around = span.parent.map_or(NO_END, |parent| ends[parent]);
            ends[id] = if wanted(id) { span.last as u32 } else { around };
            is_skipped[id] =
                skipped != Skipped::Nothing && cfg.preds(func.layout[span.header()]).len() == 1;
        }
        let mut def_blocks = func.insts.side_table((0, NO_END));
        for (at, &block) in func.layout.iter().enumerate() {
            if let Some(id) = cfg.structure.innermost_loop(at) {
                let home = (at as u32, ends[id]);
                func[block].insts.iter().for_each(|&value| def_blocks[value] = home);
            }
        }
        Self { cfg, def_blocks, skipped, is_skipped }
    }

    /// The reachable uses that lie outside a wanted loop around their definitions.
    fn leaving_uses(&self, func: &Function) -> Vec<Use> {
        let reachable = self.cfg.reachable(func);
        find_uses(func, |value, user| {
            self.cfg.position(user) as u32 > self.def_blocks[value].1 && reachable[user]
        })
    }

    /// The loops that a value leaves on its way to a use in this block, innermost first.
    fn loops_left(&self, value: Value, user: Block) -> impl Iterator<Item = Loop> {
        let (structure, at) = (&self.cfg.structure, self.cfg.position(user));
        let mut next = structure.innermost_loop(self.def_blocks[value].0 as usize);
        std::iter::from_fn(move || {
            let id = next.filter(|&id| structure.loops[id].last < at)?;
            next = structure.loops[id].parent;
            Some(id)
        })
    }

    fn is_kept_boolean(&self, func: &Function, value: Value) -> bool {
        self.skipped == Skipped::InvariantsButBooleans && func[value].size.bits == 1
    }

    fn invariance(&self, func: &Function, uses: &[Use]) -> Invariance {
        // Seen from outside its loop, a kept boolean is a phi after that loop, and so varies.
        let closed_by = |value, user| {
            let closing = || self.loops_left(value, user).find(|&id| !self.is_skipped[id]);
            self.is_kept_boolean(func, value).then(closing)?
        };
        let home = |value| func.layout[self.def_blocks[value].0 as usize];
        let (wanted, loops) = (uses.iter().map(|site| site.value), Loops::new(func, self.cfg));
        Invariance::of(wanted, func, self.cfg, &loops, home, closed_by)
    }
}

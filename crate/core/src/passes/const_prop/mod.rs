//! Constant propagation on variables, before SSA.
//!
//! ```text
//! k = 3                    k = 3
//! i = 0                    i = 0
//! loop {              =>   loop {
//!   i = iadd i, k            i = iadd i, 3
//! ```
//!
//! One sweep carries the *available constants*, by component. A loop needs to know what its body
//! kills before it is entered. That first pass is done for all loops at once: the kills are listed
//! in text order, so each loop's are a slice of the list.

mod available;
mod events;

use available::Available;
use rustc_hash::FxHashMap;

use super::const_fold::evaluated;
use super::dce::remove_orphans;
use crate::analysis::{Address, Cfg, Place, Places};
use crate::ir::{Block, Effect, Function, Inst, Op, Seam, Table, Value};
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::recorder::Recorder;

pub use events::{Components, ConstantEvent, ConstantStep};

pub static PASS: Pass = Pass {
    name: "const_prop",
    aliases: &["do_constant_propagation", "opt_constant_propagation"],
    kind: Kind::Rewrite,
    summary: "Carries constants from stores to loads, also into loops",
    needs: &[Need::Structured, Need::ValidSsa],
    options: &[SINGLE_PASS],
    run: const_prop,
};

pub const SINGLE_PASS: PassOption =
    PassOption::new(OptionKind::Fault, "single_pass", "enter every loop knowing nothing");

pub fn const_prop(func: &mut Function, context: &mut Context) -> bool {
    let (cfg, places) = (Cfg::new(func), Places::new(func));
    if places.all.is_empty() {
        return false;
    }
    let (kills, kills_before) = list_kills(func, &places);
    let (available, used) =
        (Available::new(&places, context.module.globals), used_components(func));
    let single_pass = context.options.has(SINGLE_PASS);
    let (recorder, loaded) = (&mut *context.recorder, FxHashMap::default());
    let mut sweep = Sweep { places: &places, available, used, loaded, recorder, changed: false };
    // For each open `if` or loop: the state to go back to, and what its first arm killed.
    let mut open = Vec::new();
    for at in 0..func.layout.len() {
        let (block, next) = (func.layout[at], *func.layout.get(at + 1).unwrap_or(&Function::END));
        sweep.visit_block(func, block);
        match func[block].seam {
            Seam::If(_) => open.push((sweep.available.mark(), Vec::new())),
            Seam::Loop => {
                let (span, before) =
                    (cfg.structure.loops[cfg.structure.loop_at(at)], sweep.available.mark());
                let in_body = &kills[kills_before[span.header()]..kills_before[span.after()]];
                in_body.iter().for_each(|&kill| sweep.available.kill(kill));
                open.push((sweep.available.mark(), Vec::new()));
                if single_pass {
                    places
                        .all
                        .keys()
                        .for_each(|place| sweep.available.kill(Kill::Components(place, u16::MAX)));
                    sweep.note(func, |_| ConstantStep::EnteredEmpty { header: next });
                } else {
                    sweep.note(func, |now| ConstantStep::FirstPass {
                        header: next,
                        killed: now.lost_since(func, before),
                    });
                    sweep.note(func, |_| ConstantStep::SecondPass { header: next });
                }
            }
            seam => {
                let Some((mark, mut killed)) = open.pop() else { continue };
                killed.extend(sweep.available.go_back(mark));
                match seam {
                    Seam::EndIf => {
                        killed.into_iter().for_each(|kill| sweep.available.kill(kill));
                        sweep.note(func, |now| ConstantStep::Joined {
                            block: next,
                            killed: now.lost_since(func, mark),
                        });
                    }
                    Seam::EndLoop => sweep.note(func, |_| ConstantStep::LeftLoop { block: next }),
                    Seam::ContinueConstruct => {
                        sweep.note(func, |_| ConstantStep::ContinueConstruct { block: next });
                        open.push((mark, killed));
                    }
                    _ => {
                        if !killed.is_empty() {
                            sweep.note(func, |_| ConstantStep::SecondArm { block: next });
                        }
                        open.push((mark, killed));
                    }
                }
            }
        }
    }
    if sweep.changed {
        remove_orphans(func);
    }
    sweep.changed
}

#[derive(Clone, Copy, Debug)]
enum Kill {
    Components(Place, u16),
    /// All of the variable that this place is part of.
    Variable(Place),
    /// Globals, and locals whose address escapes.
    Reachable,
}

/// Every kill in text order, and for each position how many come before it.
fn list_kills(func: &Function, places: &Places) -> (Vec<Kill>, Vec<usize>) {
    let (mut kills, mut before, def_blocks) = (Vec::new(), vec![0], func.def_blocks());
    for &block in &func.layout {
        for &value in &func[block].insts {
            let kill = kill_of(func, places, value).map(|kill| {
                let Kill::Components(place, mask) = kill else { return kill };
                // `v.x = ...` arrives as a load of all of `v`, a `vec` and a store of all of `v`.
                let is_put_back = |&at: &u8| {
                    let (load, from) = func.chase((func[value].operands[1].value, at));
                    let whole = |access: Value| {
                        places.address(func[access].operands[0].value) == Address::Whole(place)
                    };
                    from == at
                        && def_blocks[load] == Some(block)
                        && matches!(func[load].op, Op::Load { .. })
                        && whole(load)
                        && whole(value)
                };
                Kill::Components(
                    place,
                    (0..16).filter(is_put_back).fold(mask, |mask, at| mask & !(1 << at)),
                )
            });
            kills.extend(kill);
        }
        before.push(kills.len());
    }
    (kills, before)
}

fn kill_of(func: &Function, places: &Places, value: Value) -> Option<Kill> {
    let inst = &func[value];
    match &inst.op {
        &Op::Store { mask, .. } => match places.address(inst.operands[0].value) {
            Address::Whole(place) => Some(Kill::Components(place, mask)),
            Address::Component(place, at) => Some(Kill::Components(place, (mask & 1) << at)),
            Address::Within(place) => Some(Kill::Variable(place)),
            Address::Unknown => Some(Kill::Reachable),
            Address::Elsewhere => None,
        },
        Op::Call(_) => Some(Kill::Reachable),
        Op::Intrinsic(intrinsic) if intrinsic.effect() == Effect::Writes => {
            let takes_pointer =
                inst.operands.iter().any(|operand| func[operand.value].as_deref().is_some());
            (takes_pointer || intrinsic.may_go_through_deref()).then_some(Kill::Reachable)
        }
        _ => None,
    }
}

fn used_components(func: &Function) -> Table<Value, u16> {
    let mut used = func.insts.side_table(0);
    for operand in func.placed().flat_map(|(_, user)| &func[user].operands) {
        used[operand.value] |= operand.swizzle.mask(func[operand.value].size.width);
    }
    func.layout
        .iter()
        .filter_map(|&block| func[block].seam.condition())
        .for_each(|value| used[value] |= 1);
    used
}

struct Sweep<'a> {
    places: &'a Places,
    available: Available<'a>,
    used: Table<Value, u16>,
    /// What was known of the loads that had to stay.
    loaded: FxHashMap<(Value, u8), u64>,
    recorder: &'a mut Recorder,
    changed: bool,
}

impl Sweep<'_> {
    fn visit_block(&mut self, func: &mut Function, block: Block) {
        for index in 0..func[block].insts.len() {
            let value = func[block].insts[index];
            let constant = match (&func[value].op, kill_of(func, self.places, value)) {
                (Op::Load { .. }, _) => self.visit_load(func, value),
                (_, None) => {
                    let constant = evaluated(func, value);
                    if constant.is_some() {
                        self.note(func, |_| ConstantStep::Evaluated { value });
                    }
                    constant
                }
                (_, Some(kill)) => {
                    self.visit_write(func, value, kill);
                    None
                }
            };
            if let Some(constant) = constant {
                func[value].turn_into(constant);
                self.changed = true;
            }
        }
    }

    fn visit_write(&mut self, func: &Function, writer: Value, kill: Kill) {
        let (Kill::Components(place, mask), mark) = (kill, self.available.mark()) else {
            let mark = self.available.mark();
            self.available.kill(kill);
            if self.available.mark() != mark {
                self.note(func, |now| ConstantStep::Clobbered {
                    by: writer,
                    killed: now.lost_since(func, mark),
                });
            }
            return;
        };
        let [pointer, stored] = [0, 1].map(|at| func[writer].operands[at].value);
        let is_whole = self.places.address(pointer) == Address::Whole(place);
        let size = self.places.all[place].size.unwrap_or_default();
        for at in (0..size.width).filter(|at| mask >> at & 1 == 1) {
            let source = func.chase((stored, if is_whole { at } else { 0 }));
            let constant = func.constant(source).or_else(|| self.loaded.get(&source).copied());
            self.available.set(place, at, constant.filter(|_| func[stored].size.bits == size.bits));
        }
        if self.available.mark() != mark {
            self.note(func, |now| ConstantStep::Stored {
                store: writer,
                stored: now.describe(func, place, mask),
            });
        }
    }

    fn visit_load(&mut self, func: &Function, load: Value) -> Option<Inst> {
        let size = func[load].size;
        let (place, first) = match self.places.address(func[load].operands[0].value) {
            _ if func[load].effect() == Effect::Writes => return None,
            Address::Whole(place) => (place, 0),
            Address::Component(place, at) => (place, at),
            _ => return None,
        };
        self.places.all[place]
            .size
            .filter(|held| held.bits == size.bits && first + size.width <= held.width)?;
        let known = |at: u8| self.available.get(place, first + at);
        let unknown =
            (0..size.width).filter(|&at| known(at).is_none()).fold(0, |mask, at| mask | 1 << at);
        let (used, missing) = (self.used[load], self.used[load] & unknown);
        if missing == 0 && used != 0 {
            let constant = Inst::constant(size, (0..size.width).map(|at| known(at).unwrap_or(0)));
            self.note(func, |now| ConstantStep::Replaced {
                load,
                known: now.describe(func, place, used << first),
            });
            return Some(constant);
        }
        self.loaded.extend((0..size.width).filter_map(|at| Some(((load, at), known(at)?))));
        if missing != 0 {
            self.note(func, |now| ConstantStep::Missed {
                load,
                unknown: now.describe(func, place, missing << first),
            });
        }
        None
    }

    fn note(&mut self, func: &Function, step: impl FnOnce(&Available) -> ConstantStep) {
        self.recorder.note(|| ConstantEvent {
            step: step(&self.available),
            available: self.available.all(func),
        });
    }
}

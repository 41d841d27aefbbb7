//! Promotes local variables to SSA values.
//!
//! ```text
//! x = 1                        if %c { %x.1 = iadd %a, 1 }
//! if %c { x = iadd %a, 1 }  => %x.2 = phi b1: %x.1, b2: 1
//! use x                        use %x.2
//! ```
//!
//! Each place (a variable, a field, a constant-indexed element) is promoted by itself, unless its
//! address escapes or it is indexed by a variable. Works on both forms.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dce::{remove_orphans, remove_unused_locals};
use crate::analysis::{Address, Cfg, Dominators, Obstacle, Place, Places};
use crate::edit::{Access, Flavour, Insertions, PhiBuilder, Request, Subject};
use crate::ir::{
    Block, Function, Inst, Intrinsic, Local, Op, Operand, Replacements, Size, Table, User, Value,
    Var,
};
use crate::opcode::Family;
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "vars_to_ssa",
    aliases: &["nir_lower_vars_to_ssa"],
    kind: Kind::Rewrite,
    summary: "Turns local variables into SSA values and phis",
    needs: &[Need::ValidSsa],
    options: &[PRUNED, MINIMAL, SEMI_PRUNED, KEEP_COPIES],
    run: vars_to_ssa,
};

pub const PRUNED: PassOption = PassOption::new(
    OptionKind::Choice,
    "pruned",
    "place a phi only where it is used, which is the default",
);
pub const MINIMAL: PassOption = PassOption::new(
    OptionKind::Choice,
    "minimal",
    "place a phi wherever two definitions meet, used or not",
);
pub const SEMI_PRUNED: PassOption = PassOption::new(
    OptionKind::Choice,
    "semi_pruned",
    "like minimal, for variables that live across blocks",
);
pub const KEEP_COPIES: PassOption =
    PassOption::new(OptionKind::Flag, "keep_copies", "keep each assignment as an instruction");

#[derive(Clone, Debug)]
pub enum PromotionEvent {
    StaysInMemory {
        name: Arc<str>,
        obstacle: Obstacle,
    },
    /// A `copy_deref` becomes a load and a store.
    Split {
        copy: Value,
    },
}

impl Event for PromotionEvent {}

pub fn vars_to_ssa(func: &mut Function, context: &mut Context) -> bool {
    let flavour = match (context.options.has(MINIMAL), context.options.has(SEMI_PRUNED)) {
        (true, _) => Flavour::Minimal,
        (_, true) => Flavour::SemiPruned,
        _ => Flavour::Pruned,
    };
    let split = split_copies(func, context.recorder);
    promote(func, None, flavour, context.options.has(KEEP_COPIES), context.recorder) || split
}

/// Undoes [`demote_phis`](super::from_ssa::demote_phis).
pub(super) fn promote_again(
    func: &mut Function,
    demoted: &[(Value, Local)],
    recorder: &mut Recorder,
) {
    if !demoted.is_empty() {
        let phis = demoted.iter().map(|&(phi, local)| (local, phi)).collect();
        promote(func, Some(&phis), Flavour::Pruned, false, recorder);
    }
}

/// With `phis`, only the variables that stand in for those.
fn promote(
    func: &mut Function,
    phis: Option<&FxHashMap<Local, Value>>,
    flavour: Flavour,
    keep_copies: bool,
    recorder: &mut Recorder,
) -> bool {
    let places = Places::new(func);
    let wanted = |local| phis.is_none_or(|phis| phis.contains_key(&local));
    let promoted = promotable(func, &places, wanted, recorder);
    let mut accesses = places.all.side_table(Vec::new());
    for &(place, block, value) in places.accesses.iter().filter(|at| promoted[at.0].is_some()) {
        accesses[place].push((block, value));
    }
    if accesses.values().all(Vec::is_empty) {
        return false;
    }

    let cfg = Cfg::new(func);
    let dominators = Dominators::new(func, &cfg);
    let mut builder = PhiBuilder::new(func, &cfg, &dominators);
    let (replacements, removed) = (Replacements::default(), func.insts.side_table(false));
    let mut rewriter =
        Rewriter { places: &places, promoted: &promoted, keep_copies, replacements, removed };
    for (place, insts) in accesses.iter().filter(|(_, insts)| !insts.is_empty()) {
        let Some((local, size)) = promoted[place] else { continue };
        let name = places.name(place, &func.locals[local]);
        let stem = func.labels.stem_for(name.split(['#', '@']).next().unwrap_or_default());
        let initial = places.initial_value(place, &func.locals[local]).map(|components| {
            let (entry, constant) = (func.entry(), func.make(Inst::constant(size, components)));
            func[entry].insts.insert(0, constant);
            Access::write(entry, constant, false)
        });
        let described =
            insts.iter().map(|&(block, value)| rewriter.describe(func, block, value, size));
        let mut described: Vec<_> = initial.into_iter().chain(described).collect();
        let subject = |_: &Function| match phis {
            Some(phis) => Subject::Phi(phis[&local]),
            None => Subject::Variable(name.as_str().into()),
        };
        let request = Request { size, stem, flavour, subject: &subject };
        builder.build(func, &request, &mut described, recorder);
        for (&(_, value), access) in insts.iter().zip(&described[described.len() - insts.len()..]) {
            rewriter.rewrite(func, value, access, size);
        }
    }
    builder.finish(func);
    func.retain_insts(|value| rewriter.removed.get(value) != Some(&true));
    func.rewrite_uses(|value| rewriter.replacements.resolve(value));
    remove_orphans(func);
    remove_unused_locals(func);
    true
}

/// The variable and the size of each place that can be promoted.
type Promoted = Table<Place, Option<(Local, Size)>>;

fn promotable(
    func: &Function,
    places: &Places,
    wanted: impl Fn(Local) -> bool,
    recorder: &mut Recorder,
) -> Promoted {
    let judge = |place: Place| {
        let data = &places.all[place];
        let Var::Local(local) = data.var else { return None };
        let variable = Some(&func.locals[local]).filter(|_| wanted(local))?;
        if let Some(obstacle) = data.obstacle {
            let name = || places.name(place, variable).into();
            recorder.note(|| PromotionEvent::StaysInMemory { name: name(), obstacle });
        }
        if places.stays_in_memory(place) {
            return None;
        }
        let size = data.size?;
        let starts_known = || {
            places.initial_value(place, variable).is_some_and(|all| all.len() == size.width.into())
        };
        (variable.initializer.is_none() || starts_known()).then_some((local, size))
    };
    places.all.keys().map(judge).collect()
}

fn accessed_place(func: &Function, places: &Places, value: Value) -> Option<Place> {
    let inst =
        Some(&func[value]).filter(|inst| matches!(inst.op, Op::Load { .. } | Op::Store { .. }))?;
    places.address(inst.operands[0].value).place()
}

struct Rewriter<'a> {
    places: &'a Places,
    promoted: &'a Promoted,
    keep_copies: bool,
    replacements: Replacements,
    removed: Table<Value, bool>,
}

impl Rewriter<'_> {
    fn describe(&self, func: &Function, block: Block, value: Value, size: Size) -> Access {
        let Op::Store { mask, .. } = func[value].op else {
            return Access::read(block, User::Inst(value));
        };
        let (address, stored) =
            (self.places.address(func[value].operands[0].value), func[value].operands[1].value);
        if !matches!(address, Address::Whole(_)) || mask != size.full_mask() {
            // The store itself becomes the instruction that merges the new components into the old.
            return Access { reader: Some(User::Inst(value)), ..Access::write(block, value, true) };
        }
        let will_vanish = accessed_place(func, self.places, stored)
            .is_some_and(|place| self.promoted[place].is_some());
        let takes_name =
            !will_vanish && !func[stored].is_literal() && !func[stored].label.is_named();
        match self.keep_copies && !takes_name {
            true => Access::write(block, value, true),
            false => Access::write(block, stored, takes_name),
        }
    }

    fn rewrite(&mut self, func: &mut Function, value: Value, access: &Access, size: Size) {
        let (address, old) = (self.places.address(func[value].operands[0].value), access.reaching);
        let stored = func[value].operands.get(1).map(|operand| operand.value);
        let becomes = match (&func[value].op, address, stored) {
            (_, Address::Component(_, at), None) => {
                Inst::vector(size.bits, [Operand::component(old, at)])
            }
            (&Op::Store { mask, .. }, _, Some(stored)) if access.reader.is_some() => {
                let source = |at| match address {
                    Address::Component(_, written) if at == written && mask != 0 => {
                        Operand::component(stored, 0)
                    }
                    Address::Whole(_) if mask >> at & 1 == 1 => Operand::component(stored, at),
                    _ => Operand::component(old, at),
                };
                Inst::vector(size.bits, (0..size.width).map(source))
            }
            (_, _, Some(stored)) if access.written == Some(value) => {
                Inst::alu(Family::Mov, size, [stored.into()])
            }
            (_, _, Some(_)) => return self.removed[value] = true,
            (_, _, None) => {
                self.removed[value] = true;
                // Only in unreachable code can a load lead back to itself.
                if !self.replacements.insert(value, old) {
                    self.replacements.insert(value, func.undef(size));
                }
                return;
            }
        };
        func[value].turn_into(becomes);
    }
}

/// Turns each `copy_deref` of a scalar or vector into a load and a store.
fn split_copies(func: &mut Function, recorder: &mut Recorder) -> bool {
    let copied_size =
        |func: &Function, value: Value| match (&func[value].op, &func[value].operands[..]) {
            (Op::Intrinsic(copy), [to, from])
                if copy.known() == Some(Intrinsic::CopyDeref) && !copy.indices().is_volatile() =>
            {
                let size = |side: &Operand| Some(func[side.value].as_deref()?.ty.as_vector()?.1);
                size(to).filter(|_| size(to) == size(from))
            }
            _ => None,
        };
    let (mut copies, mut loads) = (Vec::new(), Insertions::default());
    for &block in &func.layout {
        for &value in &func[block].insts {
            if let Some(size) = copied_size(func, value) {
                copies.push((value, size));
            }
        }
    }
    for (copy, size) in copies {
        recorder.note(|| PromotionEvent::Split { copy });
        let load = func.make(Inst::load(func[copy].operands[1].value, size));
        let store = Inst::store(func[copy].operands[0].value, load, size.full_mask());
        func[copy].turn_into(store);
        loads.put_before(copy, load);
    }
    loads.finish(func)
}

//! Describes a place's loads and stores to the phi builder, and rewrites them with its answers.
//!
//! With `%old` for the definition that reaches the instruction:
//!
//! | instruction | is a | becomes |
//! |---|---|---|
//! | `%r = v` | read | nothing: the uses of `%r` read `%old` |
//! | `%r = v[1]` | read | `%r = mov %old.y` |
//! | `v = %a` | write of `%a` | nothing; or, to keep the copy, `%v.1 = mov %a` |
//! | `v[1] = %a` | read, then a write | `%v.1 = vec2 %old.x, %a` |

use super::promotable::Promotable;
use crate::analysis::{Address, Place, PlaceAccess, Places};
use crate::edit::SsaAccess;
use crate::ir::{
    Block, Function, Inst, Op, Operand, Operands, Replacements, Size, Table, User, Value,
};
use crate::opcode::Family;

/// What becomes of `x = y`, and of `x = 1`.
#[derive(Clone, Copy, PartialEq)]
pub enum Copies {
    /// It goes, and whoever reads `x` reads its source. The textbook calls this copy folding.
    Fold,
    /// It stays as a `mov`, so that each assignment defines a name.
    Keep,
}

pub struct Rewriter<'a> {
    places: &'a Places,
    promotable: &'a Table<Place, Option<Promotable>>,
    copies: Copies,
    /// What the uses of each removed load are to read.
    replacements: Replacements,
    /// Instructions that are made during the pass have no entry.
    is_removed: Table<Value, bool>,
}

impl<'a> Rewriter<'a> {
    pub fn new(
        func: &Function,
        places: &'a Places,
        promotable: &'a Table<Place, Option<Promotable>>,
        copies: Copies,
    ) -> Self {
        let is_removed = func.insts.side_table(false);
        Self { places, promotable, copies, replacements: Replacements::default(), is_removed }
    }

    /// One access for each load and store, after one for the initializer if there is any.
    pub fn describe_accesses(&self, func: &mut Function, place: &Promotable) -> Vec<SsaAccess> {
        let mut accesses = Vec::with_capacity(1 + place.loads_and_stores.len());
        if let Some(components) = &place.initial_value {
            let entry = func.entry();
            let constant = func.make_inst(Inst::constant(place.size, components.iter().copied()));
            func[entry].insts.insert(0, constant);
            accesses.push(SsaAccess::write(entry, constant));
        }
        for &PlaceAccess { block, inst, .. } in &place.loads_and_stores {
            accesses.push(match func[inst].op {
                Op::Store { mask, .. } => self.describe_store(func, block, inst, mask, place.size),
                _ => SsaAccess::read(block, User::Inst(inst)),
            });
        }
        accesses
    }

    /// Takes what [`Self::describe_accesses`] gave, with the builder's answers filled in.
    pub fn rewrite_accesses(
        &mut self,
        func: &mut Function,
        place: &Promotable,
        accesses: &[SsaAccess],
    ) {
        let accesses = if place.initial_value.is_some() { &accesses[1..] } else { accesses };
        for (&PlaceAccess { inst, .. }, access) in place.loads_and_stores.iter().zip(accesses) {
            match func[inst].op {
                Op::Store { mask, .. } => self.rewrite_store(func, inst, mask, access, place.size),
                _ => self.rewrite_load(func, inst, access.reaching, place.size),
            }
        }
    }

    /// Removes the loads and stores that are left over, and redirects the uses of those loads.
    pub fn finish(mut self, func: &mut Function) {
        func.retain_insts(|value| self.is_removed.get(value) != Some(&true));
        func.rewrite_uses(|value| self.replacements.resolve(value));
    }

    /// Where the store itself is said to be the value written, it will turn into that value.
    fn describe_store(
        &self,
        func: &Function,
        block: Block,
        store: Value,
        mask: u16,
        size: Size,
    ) -> SsaAccess {
        let is_whole = matches!(self.address(func, store), Address::Whole(_));
        if !is_whole || mask != size.full_mask() {
            return SsaAccess::update(block, store);
        }
        let stored = func[store].operands[1].value;
        if self.can_take_name(func, stored) {
            return SsaAccess::naming_write(block, stored);
        }
        match self.copies {
            Copies::Fold => SsaAccess::write(block, stored),
            Copies::Keep => SsaAccess::naming_write(block, store),
        }
    }

    /// Whether `x = value` can read as the definition of a value `%x.1`, and so is no mere copy.
    fn can_take_name(&self, func: &Function, value: Value) -> bool {
        let inst = &func[value];
        !inst.is_literal() && !inst.label.is_named() && !self.is_promoted_load(func, value)
    }

    fn is_promoted_load(&self, func: &Function, value: Value) -> bool {
        if !matches!(func[value].op, Op::Load { .. }) {
            return false;
        }
        let place = self.address(func, value).place();
        place.is_some_and(|place| self.promotable[place].is_some())
    }

    fn rewrite_load(&mut self, func: &mut Function, load: Value, old: Value, size: Size) {
        if let Address::Component(_, component) = self.address(func, load) {
            func[load].turn_into(Inst::vector(size.bits, [Operand::component(old, component)]));
            return;
        }
        self.is_removed[load] = true;
        self.replacements.insert_or_undefine(func, load, old);
    }

    fn rewrite_store(
        &mut self,
        func: &mut Function,
        store: Value,
        mask: u16,
        access: &SsaAccess,
        size: Size,
    ) {
        let stored = func[store].operands[1].value;
        let is_partial = access.reader.is_some();
        let is_kept_copy = access.written == Some(store);
        if is_partial {
            let address = self.address(func, store);
            let merged = merge_components(access.reaching, stored, address, mask, size);
            func[store].turn_into(merged);
        } else if is_kept_copy {
            func[store].turn_into(Inst::alu(Family::Mov, size, [stored.into()]));
        } else {
            self.is_removed[store] = true;
        }
    }

    /// What a load or a store touches.
    fn address(&self, func: &Function, access: Value) -> Address {
        self.places.address(func[access].operands[0].value)
    }
}

/// The vector that a partial store leaves: the components that it writes, and the old ones between.
fn merge_components(old: Value, stored: Value, address: Address, mask: u16, size: Size) -> Inst {
    let mut components = Operands::new();
    for index in 0..size.width {
        components.push(match address {
            Address::Whole(_) if mask & (1 << index) != 0 => Operand::component(stored, index),
            Address::Component(_, written) if written == index && mask != 0 => {
                Operand::component(stored, 0)
            }
            _ => Operand::component(old, index),
        });
    }
    Inst::vector(size.bits, components)
}

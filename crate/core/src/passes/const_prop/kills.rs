//! What each instruction may overwrite, and so what each loop may.

use crate::analysis::{Address, Place, Places, Structure};
use crate::ir::{Block, Effect, Function, Inst, Op, Table, Value};

#[derive(Clone, Copy, Debug)]
pub enum Kill {
    /// Bit `n` of the mask stands for component `n`.
    Components { place: Place, mask: u16 },
    /// All of the variable that this place is part of.
    Variable(Place),
    /// What a callee or an unknown pointer can reach: globals, and locals whose address escapes.
    Escaped,
}

/// The components of a value of this width that are set in the mask.
pub fn components_in(mask: u16, width: u8) -> impl Iterator<Item = u8> {
    (0..width).filter(move |component| mask & (1 << component) != 0)
}

pub fn kill_of(func: &Function, places: &Places, inst: &Inst) -> Option<Kill> {
    match &inst.op {
        &Op::Store { mask, .. } => kill_of_store(places.address(inst.operands[0].value), mask),
        Op::Call(_) => Some(Kill::Escaped),
        Op::Intrinsic(intrinsic)
            if intrinsic.effect() == Effect::Writes
                && (takes_pointer(func, inst) || intrinsic.may_go_through_deref()) =>
        {
            Some(Kill::Escaped)
        }
        _ => None,
    }
}

fn kill_of_store(address: Address, mask: u16) -> Option<Kill> {
    match address {
        Address::Whole(place) => Some(Kill::Components { place, mask }),
        Address::Component(place, component) => {
            Some(Kill::Components { place, mask: (mask & 1) << component })
        }
        Address::Within(place) => Some(Kill::Variable(place)),
        Address::Unknown => Some(Kill::Escaped),
        Address::Elsewhere => None,
    }
}

fn takes_pointer(func: &Function, inst: &Inst) -> bool {
    inst.operands.iter().any(|operand| func[operand.value].as_deref().is_some())
}

/// The first pass, for all loops at once: the kills are listed in text order, so those of each
/// loop are a slice of the list.
pub struct LoopKills {
    structure: Structure,
    kills: Vec<Kill>,
    /// For each position in the layout, how many kills come before it.
    count_before: Vec<usize>,
}

impl LoopKills {
    pub fn new(func: &Function, places: &Places) -> Self {
        let def_blocks = func.def_blocks();
        let mut kills = Vec::new();
        let mut count_before = vec![0];
        for &block in &func.layout {
            for &value in &func[block].insts {
                let Some(mut kill) = kill_of(func, places, &func[value]) else { continue };
                if let Kill::Components { place, mask } = &mut kill {
                    *mask &= !put_back_by(func, places, &def_blocks, value, *place);
                }
                kills.push(kill);
            }
            count_before.push(kills.len());
        }
        Self { structure: Structure::new(func), kills, count_before }
    }

    /// Of the loop that opens after the block at this position.
    pub fn of_loop_at(&self, position: usize) -> &[Kill] {
        let span = self.structure.loops[self.structure.loop_at(position)];
        &self.kills[self.count_before[span.header()]..self.count_before[span.after()]]
    }
}

/// The mask of the components that a store only puts back, as they were loaded in the same block.
///
/// `v.x = ...` arrives as a load of all of `v`, a `vec` and a store of all of `v`, and yet a loop
/// that does this keeps `v.y`. A store between that load and this one counts as a kill by itself.
fn put_back_by(
    func: &Function,
    places: &Places,
    def_blocks: &Table<Value, Option<Block>>,
    store: Value,
    place: Place,
) -> u16 {
    let accesses_whole =
        |access: Value| places.address(func[access].operands[0].value) == Address::Whole(place);
    if !accesses_whole(store) {
        return 0;
    }
    let stored = func[store].operands[1].value;
    let mut mask = 0;
    for component in 0..func[stored].size.width {
        let source = func.through_copies(stored.component(component));
        if source.index == component
            && def_blocks[source.value] == def_blocks[store]
            && matches!(func[source.value].op, Op::Load { .. })
            && accesses_whole(source.value)
        {
            mask |= 1 << component;
        }
    }
    mask
}

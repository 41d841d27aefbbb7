//! What is worked out once for each function, so that running it needs no strings.

use super::Machine;
use super::action::Action;
use crate::analysis::{Cfg, Divergence, float_components};
use crate::ir::{Function, Module, Size, Table, Value};

pub(super) struct FunctionPlan {
    pub cfg: Cfg,
    pub values: Table<Value, ValuePlan>,
    /// The components of all values, which one lane of one call must hold.
    pub cell_count: usize,
}

/// How one value is computed and held.
#[derive(Clone, Copy, Default)]
pub(super) struct ValuePlan {
    /// Where the value's components start among a frame's cells.
    pub offset: u32,
    /// No components for a value that is in no block.
    pub size: Size,
    pub operand_bits: [u8; 4],
    /// The components that are used as floats, as a mask.
    pub floats: u16,
    pub is_divergent: bool,
    pub feeds_phi: bool,
    pub action: Action,
}

impl FunctionPlan {
    pub fn new(module: &Module, func: &Function, machine: Machine) -> Self {
        let cfg = Cfg::new(func);
        let floats = float_components(func);
        let divergence = match machine {
            Machine::Lane => None,
            Machine::Wave => Some(Divergence::new(func, &cfg)),
        };

        let mut values = func.insts.side_table(ValuePlan::default());
        let mut cell_count = 0;
        for (_, value) in func.placed() {
            let inst = &func[value];
            values[value] = ValuePlan {
                offset: cell_count as u32,
                size: inst.size,
                operand_bits: func.operand_bits(inst),
                floats: floats[value],
                is_divergent: divergence.as_ref().is_none_or(|known| known.is_divergent(value)),
                feeds_phi: false,
                action: Action::of(module, func, inst),
            };
            cell_count += usize::from(inst.size.width);
        }
        mark_phi_sources(func, &mut values);
        Self { cfg, values, cell_count }
    }
}

fn mark_phi_sources(func: &Function, values: &mut Table<Value, ValuePlan>) {
    for &block in &func.layout {
        for &phi in func.phis(block) {
            for source in &func[phi].operands {
                values[source.value].feeds_phi = true;
            }
        }
    }
}

/// Whether a mask of components has this one.
pub(super) fn has_component(mask: u16, component: u8) -> bool {
    mask >> component & 1 == 1
}

/// The components of a value of this size that a write mask has.
pub(super) fn written_components(size: Size, mask: u16) -> impl Iterator<Item = u8> {
    (0..size.width).filter(move |&component| has_component(mask, component))
}

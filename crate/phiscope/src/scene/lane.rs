//! The values that one lane computed, as they are written beside their rows.

use phiscope_core::ir::{Function, Op, Value};
use phiscope_core::machine::Watched;
use phiscope_core::text::{ShortForm, literal};

/// Such as `= 1, ?`. `None` if the lane has no value for this row.
pub fn lane_tag(func: &Function, form: &ShortForm, lane: &Watched, row: Value) -> Option<String> {
    let value = computed_in(func, form, row);
    if func[value].as_deref().is_some() {
        return None;
    }
    let mut shown = Vec::new();
    for (component, &cell) in (0..).zip(lane.values.get(&value)?) {
        shown.push(match cell {
            Some(bits) => literal(bits, func[value].size.bits, form.is_float(value, component)),
            None => "?".into(),
        });
    }
    Some(format!("= {}", shown.join(", ")))
}

/// A store shows what it stores, if that has no row of its own.
fn computed_in(func: &Function, form: &ShortForm, row: Value) -> Value {
    let inst = &func[row];
    match inst.op {
        Op::Store { .. } if form.is_hidden(inst.operands[1].value) => inst.operands[1].value,
        _ => row,
    }
}

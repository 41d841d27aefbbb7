//! What sets the wave machine apart: how a GPU with a scalar unit holds values.
//!
//! A uniform value has one register for all lanes, active or not. A divergent boolean is a bit
//! mask, which an instruction writes whole. Those two rules are what LCSSA protects a program from.

use super::lane::{Lane, State};
use super::step::FunctionCode;
use crate::ir::Value;

/// Gives every lane the value that the last of the active ones computed. One that is undefined, as
/// a phi's source may be, overwrites nothing.
pub(super) fn broadcast(code: &FunctionCode, value: Value, lanes: &mut [Lane], active: &[usize]) {
    let sharers = sharing_registers(lanes, active[0]);
    for at in 0..code.values[value].size.width {
        let last =
            active.iter().rev().find_map(|&index| lanes[index].read(code, &value.into(), at));
        if last.is_some() {
            for &index in &sharers {
                lanes[index].write(code, value, at, last);
            }
        }
    }
}

pub(super) fn clear_idle_lanes(
    code: &FunctionCode,
    value: Value,
    lanes: &mut [Lane],
    active: &[usize],
) {
    for index in sharing_registers(lanes, active[0]) {
        if active.contains(&index) {
            continue;
        }
        for at in 0..code.values[value].size.width {
            lanes[index].write(code, value, at, Some(0));
        }
    }
}

/// The lanes that are in the same call as this one.
fn sharing_registers(lanes: &[Lane], member: usize) -> Vec<usize> {
    let shares = |lane: &Lane| lane.state != State::Ended && lane.is_in_same_call(&lanes[member]);
    (0..lanes.len()).filter(|&index| shares(&lanes[index])).collect()
}

//! Where the Run tab shows a difference.

use phiscope_core::check::{Change, Difference, Pair, Relation};
use phiscope_core::ir::Module;
use phiscope_core::machine::{Inputs, Location, Space};
use phiscope_protocol::{Machine, Spot};

use super::run::run;

/// In a run of each program. Each may have its own name for an output.
pub fn spots(
    modules: Pair<&Module>,
    difference: &Difference,
    relation: Relation,
) -> Pair<Option<Spot>> {
    let Change::Memory(location, ..) = &difference.what.change else {
        return Pair { before: None, after: None };
    };
    if let Location::Word(Space::Storage(buffer), index) = *location {
        return modules.map(|_| Some(Spot::Word { buffer, index }));
    }
    let second_machine = if relation == Relation::Machines { Machine::Wave } else { Machine::Lane };
    let before = output_at(location, modules.before, &difference.inputs, Machine::Lane);
    let after = output_at(location, modules.after, &difference.inputs, second_machine);
    // A program that leaves the write out may still write the rest of that output.
    Pair { before: before.clone().or(after.clone()), after: after.or(before) }
}

/// The component that a run no longer shows without its write to the location.
fn output_at(
    location: &Location,
    module: &Module,
    inputs: &Inputs,
    machine: Machine,
) -> Option<Spot> {
    let mut run = run(module, inputs, machine, module.entry()).ok()?;
    let with_write = run.outputs(module);
    run.outcome.written.remove(location)?;
    let without_write = run.outputs(module);
    for (name, lanes) in with_write {
        let others = without_write.iter().find(|(other, _)| *other == name);
        for (lane, components) in lanes.iter().enumerate() {
            let other_components = others.and_then(|(_, lanes)| lanes.get(lane));
            for (component, text) in components.iter().enumerate() {
                let other = other_components.and_then(|components| components.get(component));
                if !text.is_empty() && other != Some(text) {
                    return Some(Spot::Output { name, lane, component });
                }
            }
        }
    }
    None
}

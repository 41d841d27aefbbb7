//! Where the Run tab shows a difference.

use phiscope_core::check::{Change, Difference, Pair};
use phiscope_core::ir::Module;
use phiscope_core::machine::{Location, Space};
use phiscope_protocol::Spot;

use super::outputs::{OutputPart, output_part};

/// In a run of each program. Each may have its own name for an output.
pub fn spots(modules: Pair<&Module>, difference: &Difference) -> Pair<Option<Spot>> {
    let (Change::Memory(location, _) | Change::Race(location)) = &difference.what.change else {
        return Pair::default();
    };
    let writer = modules.on(difference.what.side).inst(difference.what.site.id());
    modules.map(|module| {
        if let Location::Word(Space::Storage(buffer), index) = *location {
            return Some(Spot::Word { buffer, index });
        }
        let OutputPart { name, lane, component, .. } = output_part(module, location, writer)?;
        Some(Spot::Output { name, lane, component })
    })
}

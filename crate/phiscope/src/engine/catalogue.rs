//! All that the page and the command can ask for by name.

use phiscope_protocol::Catalogue;

use crate::explain;
use crate::timeline::pipeline::PASSES_AND_PRESETS;

pub fn catalogue() -> Catalogue {
    Catalogue {
        overlays: explain::overlay_infos(),
        exercises: explain::exercise_infos(),
        ..PASSES_AND_PRESETS.clone()
    }
}

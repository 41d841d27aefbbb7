//! The values that one lane computed, as tags on their rows.

use phiscope_core::ir::Function;
use phiscope_core::machine::Watched;
use phiscope_core::text::{ShortForm, literal};

use crate::explain::Tags;

pub fn tag_lane_values(func: &Function, form: &ShortForm, lane: &Watched, tags: &mut Tags) {
    for (&value, cells) in &lane.values {
        if func[value].as_deref().is_some() {
            continue;
        }
        let mut shown = Vec::new();
        for (component, &cell) in (0..).zip(cells) {
            shown.push(match cell {
                Some(bits) => literal(bits, func[value].size.bits, form.is_float(value, component)),
                None => "?".into(),
            });
        }
        tags.add(value, &format!("= {}", shown.join(", ")));
    }
}

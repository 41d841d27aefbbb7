//! A program under comments that say how to run it, as `phiscope reduce` writes it.

use crate::state::{Machine, State};

pub fn write(state: &State) -> String {
    let State { program, running, .. } = state;
    let inputs = running.inputs.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut listing = String::new();
    if !program.pipeline.is_empty() {
        listing += &format!("// pipeline: {}\n", program.pipeline);
    }
    if !inputs.is_empty() {
        listing += &format!("// inputs: {inputs}\n");
    }
    if running.compares_machines() {
        listing += "// machine: wave\n";
    }
    listing + &String::from_utf8_lossy(&program.source)
}

/// Takes over the settings in the source's first comments. Returns whether there are any.
pub(crate) fn follow_comments(state: &mut State) -> bool {
    let text = str::from_utf8(&state.program.source).unwrap_or_default();
    let mut has_settings = false;
    for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim) {
        if line.is_empty() || line.starts_with("```") {
            continue;
        }
        let Some(comment) = line.strip_prefix("//") else { break };
        let Some((name, value)) = comment.split_once(':') else { continue };
        let value = value.trim();
        match name.trim() {
            "pipeline" => state.program.pipeline = value.into(),
            // A textbook's figure may well start with `// inputs: a, b`.
            "inputs" if value.starts_with('{') => state.running.inputs = value.into(),
            "machine" if value == "lane" => state.running.checked_on = Machine::Lane,
            "machine" if value == "wave" => state.running.checked_on = Machine::Wave,
            _ => continue,
        }
        has_settings = true;
    }
    has_settings
}

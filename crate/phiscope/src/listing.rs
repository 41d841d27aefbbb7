//! A program under comments that say how to run it, as `phiscope reduce` writes it.

use crate::state::State;

pub fn write(state: &State) -> String {
    let inputs = state.inputs.split_whitespace().collect::<Vec<_>>().join(" ");
    let machine = if state.wave { "wave" } else { "" };
    let mut listing = String::new();
    for (name, value) in [("pipeline", &*state.pipeline), ("inputs", &inputs), ("machine", machine)]
    {
        if !value.is_empty() {
            listing += &format!("// {name}: {value}\n");
        }
    }
    listing + &String::from_utf8_lossy(&state.source)
}

/// Takes over the settings in the source's first comments. Returns whether there are any.
pub fn follow_comments(state: &mut State) -> bool {
    let text = str::from_utf8(&state.source).unwrap_or_default();
    let mut has_settings = false;
    for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim) {
        if line.is_empty() || line.starts_with("```") {
            continue;
        }
        let Some(comment) = line.strip_prefix("//") else { break };
        let Some((name, value)) = comment.split_once(':') else { continue };
        let value = value.trim();
        match name.trim() {
            "pipeline" => state.pipeline = value.into(),
            // A textbook's figure may well start with `// inputs: a, b`.
            "inputs" if value.starts_with('{') => state.inputs = value.into(),
            "machine" if matches!(value, "wave" | "lane") => state.wave = value == "wave",
            _ => continue,
        }
        has_settings = true;
    }
    has_settings
}

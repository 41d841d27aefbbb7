//! A verdict in the shape that `types.d.ts` promises.

use serde::Serialize;

#[derive(Serialize)]
pub struct Verdict {
    kind: &'static str,
    summary: String,
    details: Vec<String>,
    inputs: Option<String>,
}

impl From<phiscope::Verdict> for Verdict {
    fn from(verdict: phiscope::Verdict) -> Self {
        let phiscope::Verdict { kind, summary, details, inputs, .. } = verdict;
        Self { kind: kind.name(), summary, details, inputs }
    }
}

//! A verdict in the shape that `types.d.ts` promises.

use phiscope::VerdictKind;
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
        Self { kind: name_of(kind), summary, details, inputs }
    }
}

fn name_of(kind: VerdictKind) -> &'static str {
    match kind {
        VerdictKind::Valid => "valid",
        VerdictKind::Agrees => "agrees",
        VerdictKind::Differs => "differs",
        VerdictKind::Invalid => "invalid",
        // A kind that the package's types lack must not pass for agreement.
        _ => "inconclusive",
    }
}

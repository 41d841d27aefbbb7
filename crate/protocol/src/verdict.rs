//! What the checker says of a step.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The checker tests a step. It never claims proof.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    pub kind: VerdictKind,
    /// One line.
    pub summary: String,
    /// The instructions that feed a difference, or further violations.
    pub details: Vec<String>,
    /// For a difference: the JSON with which `phiscope run --inputs` shows it.
    pub inputs: Option<String>,
    /// For a difference: the first lane that shows it.
    pub lane: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VerdictKind {
    /// There is nothing to compare: this is the input, or the step changed nothing.
    Valid,
    Agrees,
    Inconclusive,
    Differs,
    Invalid,
}

impl VerdictKind {
    /// One word, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Agrees => "agrees",
            Self::Inconclusive => "inconclusive",
            Self::Differs => "differs",
            Self::Invalid => "invalid",
        }
    }
}

impl Verdict {
    #[doc(hidden)]
    pub fn new(kind: VerdictKind, summary: impl Into<String>) -> Self {
        Self { kind, summary: summary.into(), details: Vec::new(), inputs: None, lane: None }
    }

    #[doc(hidden)]
    pub fn inconclusive(reason: &str) -> Self {
        Self::new(VerdictKind::Inconclusive, format!("inconclusive: {reason}"))
    }

    /// Whether the step differs or is invalid.
    pub fn is_failure(&self) -> bool {
        matches!(self.kind, VerdictKind::Differs | VerdictKind::Invalid)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.summary)?;
        if let Some(inputs) = &self.inputs {
            write!(f, "\n    inputs: {inputs}")?;
        }
        for detail in &self.details {
            write!(f, "\n    {detail}")?;
        }
        Ok(())
    }
}

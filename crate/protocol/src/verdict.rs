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
    /// The instructions that feed a difference in each program, with their values; or further
    /// violations.
    pub details: Vec<String>,
    /// For a difference: the JSON with which `phiscope run --inputs` shows it.
    pub inputs: Option<String>,
    /// For a difference: the first lane that shows it.
    pub lane: Option<usize>,
    /// For a difference: `details` as data. The first program's chain, then the second's.
    #[doc(hidden)]
    pub chains: Vec<Chain>,
}

/// How one of the two programs comes to its side of a difference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    pub title: String,
    /// The instruction that shows the difference, then those that feed it. Empty if there is none.
    pub links: Vec<ChainLink>,
    /// Where a run of this program shows it, if that is in a buffer or an output.
    pub spot: Option<Spot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChainLink {
    pub code: String,
    /// Empty if it has no result, or never ran.
    pub values: String,
    /// The other chain has no such operation with these values.
    pub is_unmatched: bool,
    pub function: String,
    /// What selects it in the graph.
    pub selection: String,
    /// Of the source.
    pub line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spot {
    Word { buffer: u64, index: u64 },
    Output { name: String, lane: usize, component: usize },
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
        Self {
            kind,
            summary: summary.into(),
            details: Vec::new(),
            inputs: None,
            lane: None,
            chains: Vec::new(),
        }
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

//! What a check reports.

use crate::ir::{Block, User};

/// The three groups of rules, as the verifier's header lists them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Shape,
    Form,
    Dominance,
}

pub(super) struct Fault {
    pub rule: Rule,
    pub message: String,
}

pub(super) struct PlacedFault {
    pub block: Block,
    pub at: User,
    pub fault: Fault,
}

pub(super) type Checked = Result<(), Fault>;

/// Fails with a fault of form.
pub(super) fn malformed(message: impl Into<String>) -> Checked {
    Err(Fault { rule: Rule::Form, message: message.into() })
}

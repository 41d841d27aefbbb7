//! The decisions that are reported while loops are closed.

use crate::ir::{Block, User, Value};
use crate::recorder::Event;

#[derive(Clone, Debug)]
pub enum LcssaEvent {
    /// `value` leaves the loop at `header` for `user`, and gets its `phi` in `block`.
    Closed { value: Value, header: Block, user: User, phi: Value, block: Block, is_invariant: bool },
    /// `value` gets no phi, since it is invariant or since the loop never repeats.
    LeftOpen { value: Value, header: Block, never_repeats: bool },
}

impl Event for LcssaEvent {
    fn placed_phi(&self) -> Option<Value> {
        match self {
            Self::Closed { phi, .. } => Some(*phi),
            _ => None,
        }
    }
}

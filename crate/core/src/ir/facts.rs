//! The home of analyses whose results outlast their step, and are printed with the function.

use serde::{Deserialize, Serialize};

use super::ids::{Table, Value};

/// What analysis passes have found out about one function, in side tables. The driver drops all
/// of it when a pass changes the function, so a fact is never stale.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// Mesa's `div` and `con` marks. An instruction with no result has neither.
    pub divergence: Table<Value, Option<bool>>,
}

impl Facts {
    /// For a reader, which meets the marks one by one.
    pub fn mark_divergence(&mut self, value: Value, is_divergent: Option<bool>) {
        if is_divergent.is_some() {
            self.divergence.grow_to_hold(value, None);
            self.divergence[value] = is_divergent;
        }
    }

    /// `None` if the value has no mark.
    pub fn is_divergent(&self, value: Value) -> Option<bool> {
        *self.divergence.get(value)?
    }
}

//! Bounds the structurizer's work, which some graphs make quadratic.

use std::fmt;

use crate::limits;

pub struct Budget {
    work_left: usize,
}

/// Its text completes "The pass ...".
#[derive(Debug)]
pub struct OverBudget;

impl Budget {
    pub fn full() -> Self {
        Self { work_left: limits::STRUCTURIZER_WORK }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), OverBudget> {
        self.work_left = self.work_left.checked_sub(work).ok_or(OverBudget)?;
        Ok(())
    }
}

impl fmt::Display for OverBudget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let limit = limits::STRUCTURIZER_WORK;
        write!(f, "needs more than {limit} steps of work for this graph, which is its limit")
    }
}

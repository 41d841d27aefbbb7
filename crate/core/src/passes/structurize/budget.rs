//! Bounds the structurizer's work, which some graphs make quadratic.

use crate::limits;

pub struct Budget {
    work_left: usize,
}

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

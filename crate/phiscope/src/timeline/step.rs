//! One step: a dump that was read, or a pass that was run.

use phiscope_core::driver::Remark;
use phiscope_core::pipeline::Invocation;
use phiscope_core::verify::Violation;

pub struct Step {
    pub title: String,
    pub origin: Origin,
    /// A dump always counts as a change.
    pub changed: bool,
    /// What is wrong with the module after it.
    pub violations: Vec<Violation>,
    /// Its violations are its own doing, and were not asked for.
    pub is_at_fault: bool,
    pub remark: Option<Remark>,
}

pub enum Origin {
    Dump(usize),
    Pass {
        invocation: Invocation,
        /// The index in the pipeline.
        item: usize,
        /// Of the innermost `repeat`, counting from 1.
        round: Option<usize>,
    },
}

impl Step {
    pub fn is_dump(&self) -> bool {
        matches!(self.origin, Origin::Dump(_))
    }

    /// A pass inside `repeat` that changed nothing, and has nothing to say that it has not said.
    pub fn is_idle(&self) -> bool {
        let Origin::Pass { round: Some(round), .. } = self.origin else { return false };
        let is_first_remark = self.remark.is_some() && round == 1;
        !self.changed && !is_first_remark
    }
}

//! All that is said of one pass.

use phiscope_core::pass::Pass;

use super::exercise::ExerciseKind;
use super::overlay::OverlayKind;
use super::story::NewTeller;

pub struct Explanation {
    pub pass: &'static Pass,
    /// Words the events that the pass declares. Those that it gets from shared code are worded
    /// where that code is explained.
    pub teller: NewTeller,
    pub overlays: &'static [OverlayKind],
    pub exercises: &'static [ExerciseKind],
}

impl Explanation {
    /// With sentences alone.
    pub const fn new(pass: &'static Pass, teller: NewTeller) -> Self {
        Self { pass, teller, overlays: &[], exercises: &[] }
    }
}

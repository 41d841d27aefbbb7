//! The difference that the Run tab is showing, if it is showing one.

use phiscope_protocol::{Machine, Spot, State, Target, Verdict};

use super::Model;

pub struct RunDifference<'a> {
    pub verdict: &'a Verdict,
    /// In the run on the screen.
    pub spot: Option<&'a Spot>,
}

impl Model {
    /// The run on the screen has to be one of the two that a verdict is about, on its input.
    pub fn run_difference(&self) -> Option<RunDifference<'_>> {
        let State { program, running, .. } = &self.shown.state;
        if *program != self.state.program {
            return None;
        }
        let step = self.shown.update.step;
        let is_on_wave = running.machine() == Machine::Wave;
        // Each with the index of this run among its two.
        let mut candidates = Vec::new();
        if !is_on_wave {
            candidates.extend([(Target::Step(step), 1), (Target::Step(step + 1), 0)]);
        }
        if step == self.last_step() {
            candidates.push((Target::Machines, usize::from(is_on_wave)));
        }
        for (target, side) in candidates {
            if let Some(verdict) = self.verdict(target)
                && verdict.inputs.as_ref() == Some(&running.inputs)
            {
                let spot = verdict.chains.get(side).and_then(|chain| chain.spot.as_ref());
                return Some(RunDifference { verdict, spot });
            }
        }
        None
    }
}

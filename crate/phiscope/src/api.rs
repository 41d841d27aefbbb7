//! The stable face of a timeline.

use std::rc::Rc;

use phiscope_core::text::{print_mesa, print_short};

use crate::inputs::Asked;
use crate::source::Source;
use crate::state::State;
use crate::steps::Steps;
use crate::{Error, Verdict, narrate, scene, stats, verdict};

/// A program at each step of a pipeline.
///
/// A log of many dumps gives a step for each, and the pipeline goes on from the last. Every method
/// takes a step past the end to mean the last one, and shows the entry function.
pub struct Timeline {
    steps: Steps,
}

/// The two ways to write the IR. Both read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// As Mesa 24 prints it.
    Mesa,
    /// With constants and derefs folded into their uses.
    Short,
}

impl Timeline {
    /// Reads NIR, Bril or SPIR-V, and runs the pipeline on it.
    ///
    /// ```
    /// let error = phiscope::Timeline::new("x = iadd 1,", "").err().unwrap();
    /// assert_eq!(error.to_string(), "1:12: expected a value, but the line ends");
    /// ```
    pub fn new(source: impl AsRef<[u8]>, pipeline: &str) -> Result<Self, Error> {
        let state = State { pipeline: pipeline.into(), ..State::default() };
        let source = Rc::new(Source::open(source.as_ref(), None)?);
        Ok(Self { steps: Steps::new(source, &state, &mut |_| ())? })
    }

    /// At least one. A pass inside `repeat` is a step only when it changes something.
    pub fn step_count(&self) -> usize {
        self.steps.list.len()
    }

    /// `input`, or the pass and its options.
    pub fn step_name(&self, step: usize) -> &str {
        &self.steps.list[self.clamped(step)].title
    }

    pub fn text(&self, step: usize, syntax: Syntax) -> String {
        let module = self.steps.module(self.clamped(step));
        if syntax == Syntax::Short { print_short(&module) } else { print_mesa(&module) }
    }

    /// The control-flow graph, with the step's changes marked, as a self-contained SVG file.
    pub fn svg(&self, step: usize) -> String {
        scene::to_svg(&scene::build(
            &self.steps,
            self.clamped(step),
            &State::default(),
            &scene::Extras::default(),
        ))
    }

    /// Each decision of the step's pass, in plain words.
    pub fn sentences(&self, step: usize) -> Vec<String> {
        let story = narrate::story(&self.steps, self.clamped(step), None, None);
        story.sentences.into_iter().map(|sentence| sentence.text).collect()
    }

    /// Verifies the step, and runs it against the one before, as `phiscope check` does.
    pub fn verdict(&self, step: usize) -> Verdict {
        verdict::of_step(&self.steps, self.clamped(step), &Asked::Usual)
    }

    /// The JSON that `phiscope stats` prints.
    pub fn stats(&self, step: usize) -> String {
        stats::stats(&self.steps.module(self.clamped(step)))
    }

    fn clamped(&self, step: usize) -> usize {
        self.steps.nearest(Some(step))
    }
}

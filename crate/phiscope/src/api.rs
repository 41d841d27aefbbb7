//! The stable face of a timeline.

use phiscope_protocol::{Error, Language, Program, Syntax, Verdict, View};

use crate::check::inputs::InputChoice;
use crate::check::verdict;
use crate::scene;
use crate::timeline::{self, Steps};

/// A program at each step of a pipeline.
///
/// A log of many dumps gives a step for each, and the pipeline goes on from the last. Every method
/// takes a step past the end to mean the last one, and shows the entry function.
pub struct Timeline {
    steps: Steps,
}

impl Timeline {
    /// Reads a figure, GLSL, WGSL, LLVM IR, NIR, a log, Bril or SPIR-V, and runs the pipeline on it.
    ///
    /// ```
    /// let error = phiscope::Timeline::new("x = iadd 1,", "").err().unwrap();
    /// assert_eq!(error.to_string(), "1:12: expected a value, but the line ends");
    /// ```
    pub fn new(source: impl AsRef<[u8]>, pipeline: &str) -> Result<Self, Error> {
        Ok(Self { steps: Steps::open(&Program::new(source, pipeline))? })
    }

    /// The same for a source whose language, or whose stage in GLSL, is not to be guessed.
    ///
    /// ```
    /// use phiscope::{Language, Timeline};
    ///
    /// assert!(Timeline::in_language("x := 1", Language::Figure, "").is_ok());
    /// assert!(Timeline::in_language("x := 1", Language::Wgsl, "").is_err());
    /// ```
    pub fn in_language(
        source: impl AsRef<[u8]>,
        language: Language,
        pipeline: &str,
    ) -> Result<Self, Error> {
        let program = Program { language: Some(language), ..Program::new(source, pipeline) };
        Ok(Self { steps: Steps::open(&program)? })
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
        timeline::print_in(syntax, &self.steps.module(self.clamped(step)))
    }

    /// The step as Vulkan GLSL, or the first operation in it that has no GLSL form.
    ///
    /// ```
    /// let timeline = phiscope::Timeline::new("%x = @load_ssbo (0, 0)\n@store_ssbo (%x, 1, 8)", "")?;
    /// assert!(timeline.glsl(0)?.contains("buffer1[2] = x;"));
    /// # Ok::<(), phiscope::Error>(())
    /// ```
    pub fn glsl(&self, step: usize) -> Result<String, Error> {
        Ok(timeline::write_glsl(&self.steps.module(self.clamped(step)))?.text)
    }

    /// The control-flow graph, with the step's changes marked, as a self-contained SVG file. An
    /// analysis has its panel beside it.
    pub fn svg(&self, step: usize) -> String {
        let step = self.clamped(step);
        let story = self.steps.story(step, None, None);
        let graph = scene::build_told(&self.steps, step, &View::default(), &story);
        scene::told_svg(&graph, &story, None)
    }

    /// Each decision of the step's pass, in plain words.
    pub fn sentences(&self, step: usize) -> Vec<String> {
        let story = self.steps.story(self.clamped(step), None, None);
        story.sentences.iter().map(|sentence| sentence.text_and_place()).collect()
    }

    /// Verifies the step, and runs it against the one before, as `phiscope check` does.
    pub fn verdict(&self, step: usize) -> Verdict {
        verdict::of_step(&self.steps, self.clamped(step), &InputChoice::default())
    }

    /// The JSON that `phiscope stats` prints.
    pub fn stats(&self, step: usize) -> String {
        timeline::stats(&self.steps.module(self.clamped(step)))
    }

    /// The same as data, for the JavaScript package.
    #[doc(hidden)]
    pub fn module_stats(&self, step: usize) -> timeline::ModuleStats {
        timeline::module_stats(&self.steps.module(self.clamped(step)))
    }

    fn clamped(&self, step: usize) -> usize {
        self.steps.nearest(Some(step))
    }
}

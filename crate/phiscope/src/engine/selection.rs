//! Follows what the user selected from step to step, even when its name changes.

use phiscope_protocol::{Inspection, Program, View};

use super::find::{Selected, find};
use super::inspect::inspect;
use crate::frame::Frame;
use crate::scene;
use crate::timeline::Steps;

#[derive(Default)]
pub struct Selection {
    /// The selection as the page was last told it, and what that stands for.
    held: Option<(Name, Selected)>,
}

/// A key means nothing in another program or function, so these are part of a name.
#[derive(PartialEq)]
struct Name {
    program: Program,
    function: Option<String>,
    text: String,
    step: Option<usize>,
}

impl Selection {
    /// `None` if nothing is selected.
    pub fn inspect(
        &mut self,
        steps: &Steps,
        program: &Program,
        step: usize,
        view: &View,
    ) -> Option<Inspection> {
        let name = Name {
            program: program.clone(),
            function: view.function.clone(),
            text: view.selection.clone()?,
            step: view.selection_step,
        };
        let search = Search::new(steps, step, view);
        if self.held.as_ref().is_some_and(|(held_name, _)| *held_name != name) {
            self.held = None;
        }
        if let Some((_, selected)) = self.held
            && let Some(inspection) = search.describe(selected)
        {
            self.hold(name, selected, &inspection);
            return Some(inspection);
        }
        if let Some(selected) = search.resolve(&name.text)
            && let Some(inspection) = search.describe(selected)
        {
            self.hold(name, selected, &inspection);
            return Some(inspection);
        }

        let facts = vec!["It is not in the function at this step.".into()];
        let inspection = Inspection { name: name.text.clone(), facts, ..Inspection::default() };
        // It may be there again at the next step.
        if let Some((_, selected)) = self.held {
            self.hold(name, selected, &inspection);
        }
        Some(inspection)
    }

    /// The page will call it what the inspection calls it.
    fn hold(&mut self, asked: Name, selected: Selected, inspection: &Inspection) {
        let told = Name { text: inspection.name.clone(), step: inspection.other_step, ..asked };
        self.held = Some((told, selected));
    }
}

/// The steps in which a selection is looked for.
struct Search<'a> {
    steps: &'a Steps,
    view: &'a View,
    function: String,
    /// The step on the screen, and then the others of which the screen may show rows.
    order: Vec<usize>,
}

impl<'a> Search<'a> {
    fn new(steps: &'a Steps, step: usize, view: &'a View) -> Self {
        let function = steps.frame(step, view.function.as_deref()).func().name.clone();
        let mut order = vec![step];
        for other in [view.selection_step, view.compared, step.checked_sub(1)] {
            if other.is_some() {
                order.push(steps.nearest(other));
            }
        }
        Self { steps, view, function, order }
    }

    fn frame(&self, step: usize) -> Frame {
        self.steps.frame(step, Some(&self.function))
    }

    /// The step in which it was clicked goes first.
    fn resolve(&self, name: &str) -> Option<Selected> {
        let clicked_in = self.view.selection_step.map(|step| self.steps.nearest(Some(step)));
        clicked_in.iter().chain(&self.order).find_map(|&step| find(&self.frame(step), name))
    }

    /// As it is in the first step that has it.
    fn describe(&self, selected: Selected) -> Option<Inspection> {
        for &step in &self.order {
            let frame = self.frame(step);
            let Some(mut inspection) = inspect(self.steps, step, &frame, self.view, selected)
            else {
                continue;
            };
            if step != self.order[0] {
                let title = &self.steps.list[step].title;
                inspection.facts.insert(0, format!("Not in this step. In step {step}, `{title}`:"));
                inspection.other_step = Some(step);
            }
            if !self.view.folded.is_empty() {
                inspection.hidden_by = scene::headers_around(&frame, &inspection.lights);
            }
            return Some(inspection);
        }
        None
    }
}

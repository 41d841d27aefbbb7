//! Draws the overlays of a step, and says why one that was asked for shows nothing.

use phiscope_core::pass::Pass;
use phiscope_core::text::ShortForm;
use phiscope_protocol::View;

use super::folds::Folds;
use crate::explain::{Graph, Tags, overlays_at_step_of, overlays_named};

#[derive(Default)]
pub struct Overlays {
    pub tags: Tags,
    pub remarks: Vec<String>,
}

impl Overlays {
    /// `pass` is the step's.
    pub fn draw(
        graph: &Graph,
        form: &ShortForm,
        folds: &Folds,
        view: &View,
        pass: Option<&Pass>,
    ) -> Self {
        let mut names = view.overlays.clone();
        // An analysis changes nothing, so its step shows what it found, unless that is yet to be told.
        if let Some(pass) = pass
            && view.exercise.is_none()
            && view.event.is_none()
        {
            names.extend(overlays_at_step_of(pass));
        }

        let mut all = Self::default();
        for overlay in overlays_named(&names) {
            let mut tags = Tags::default();
            (overlay.draw)(graph, &mut tags);
            if view.overlays.contains(&overlay.name) {
                let shown = count_shown(&tags, graph, form, folds);
                all.remarks.extend((overlay.why_empty)(graph, shown));
            }
            all.tags.extend(&tags);
        }
        all
    }
}

fn count_shown(tags: &Tags, graph: &Graph, form: &ShortForm, folds: &Folds) -> usize {
    let mut count = 0;
    for &block in &graph.func.layout {
        if folds.stand_in[block].is_none() {
            count += form.visible(block).filter(|value| tags.values.contains_key(value)).count();
        }
    }
    count
}

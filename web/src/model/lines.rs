//! How the source and the code that came of it light each other.

use std::rc::Rc;

use phiscope_protocol::scene::Scene;

use super::Model;

/// What is pointed at. No link holds it, and no worker is asked about it.
#[derive(Default)]
pub struct Pointing {
    pub pointer: Option<Pointed>,
    /// The line that the user has put the caret in. It stays lit from step to step.
    pub followed: Option<u32>,
}

/// What is under the mouse, or was last touched.
#[derive(Clone, PartialEq)]
pub enum Pointed {
    SourceLine(u32),
    /// A row or a block, by its source lines.
    Code(Rc<[u32]>),
}

/// Where the code of a source line is, at the step on the screen.
#[derive(Debug, PartialEq)]
pub enum Whereabouts {
    /// Their labels.
    InBlocks(Vec<String>),
    InFunction(String),
    Gone,
}

impl Model {
    /// Whether the lines of the picture are those of a text on the screen. While the user types,
    /// they are those of an older one. An exercise has the graph to itself.
    pub fn has_source_lines(&self) -> bool {
        let has_text = !self.has_binary_source()
            || self.overview().is_some_and(|overview| overview.embedded_source.is_some());
        has_text
            && self.failure.is_none()
            && self.state.view.exercise.is_none()
            && self.state.view.lesson.is_none()
            && self.shown.state.program.source == self.state.program.source
    }

    /// The mouse goes before the caret.
    pub fn pointed_line(&self) -> Option<u32> {
        match self.screen.pointing.pointer {
            Some(Pointed::SourceLine(line)) if self.has_source_lines() => Some(line),
            _ => self.followed_line(),
        }
    }

    pub fn followed_line(&self) -> Option<u32> {
        self.screen.pointing.followed.filter(|_| self.has_source_lines())
    }

    /// Those of the row or the block that is pointed at.
    pub fn lines_of_pointed_code(&self) -> &[u32] {
        match &self.screen.pointing.pointer {
            Some(Pointed::Code(lines)) if self.has_source_lines() => lines,
            _ => &[],
        }
    }

    /// `None` for a line that never had code, such as a comment.
    pub fn whereabouts(&self, line: u32) -> Option<Whereabouts> {
        let blocks = blocks_with_line(&self.shown.scenes.as_ref()?.main, line);
        if !blocks.is_empty() {
            return Some(Whereabouts::InBlocks(blocks));
        }
        let index = self.shown.line_index.as_ref()?;
        let has_it = |lines: &[u32]| lines.binary_search(&line).is_ok();
        match index.functions.iter().find(|function| has_it(&function.lines)) {
            // The decisions of a step are drawn on the graph from before it.
            Some(function) if function.name == self.shown.update.function => None,
            Some(function) => Some(Whereabouts::InFunction(function.name.clone())),
            None => has_it(&index.at_first).then_some(Whereabouts::Gone),
        }
    }
}

fn blocks_with_line(scene: &Scene, line: u32) -> Vec<String> {
    let nodes = scene.nodes.iter().filter(|node| node.lines.contains(&line));
    nodes.map(|node| node.label.clone()).collect()
}

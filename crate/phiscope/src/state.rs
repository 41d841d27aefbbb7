//! All that a link holds. It is stored data: a field may be added, with a default, but no field and
//! no variant may be renamed, removed or given another meaning.

use std::rc::Rc;

use phiscope_core::machine::Machine;
use serde::{Deserialize, Serialize};

use crate::source::Language;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// It travels beside the other fields, as it is.
    #[serde(skip)]
    pub source: Rc<[u8]>,
    /// `None` lets the source decide.
    pub language: Option<Language>,
    pub pipeline: String,
    /// As JSON: the input of a run, which the checker tries as well as its own.
    pub inputs: String,
    /// The two machines are compared.
    pub wave: bool,
    /// The machine of a run. `None` follows `wave`.
    pub run_on: Option<RunOn>,
    pub shader: usize,
    /// The dump of a log from which the pipeline goes on. `None` is the last.
    pub dump: Option<usize>,
    pub function: Option<String>,
    /// `None` is the last.
    pub step: Option<usize>,
    pub event: Option<usize>,
    /// A block's label, a value's name with its `%`, or a word to look for.
    pub selection: Option<String>,
    /// The step in which the selection has that name, if it is not this one.
    pub selection_step: Option<usize>,
    pub tab: Tab,
    pub overlays: Vec<Overlay>,
    /// The labels of the headers of folded loops.
    pub folded: Vec<String>,
    /// The step to show beside this one, and to mark the changes from.
    pub compared: Option<usize>,
    pub mesa_syntax: bool,
    pub lane: usize,
    pub exercise: Option<Exercise>,
    /// A lesson's name, and the page.
    pub lesson: Option<(String, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunOn {
    Lane,
    Wave,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tab {
    #[default]
    Graph,
    Diff,
    Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overlay {
    Dominators,
    Frontier,
    Loops,
    Values,
    Divergence,
    /// Leaves out the marks of what the step changed.
    Unmarked,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exercise {
    Frontier {
        block: String,
    },
    /// `flavour` is `pruned`, `semi_pruned` or `minimal`.
    Phis {
        variable: String,
        flavour: String,
    },
    Closing {
        skip_invariants: bool,
    },
}

impl State {
    pub fn line_count(&self) -> usize {
        self.source.iter().filter(|&&byte| byte == b'\n').count()
    }

    /// The machine of a run.
    pub fn machine(&self) -> Machine {
        match self.run_on {
            Some(RunOn::Lane) => Machine::Lane,
            Some(RunOn::Wave) => Machine::Wave,
            None if self.wave => Machine::Wave,
            None => Machine::Lane,
        }
    }
}

impl Overlay {
    /// Each with its name on the command line, and for people.
    pub const ALL: [(Self, &str, &str); 6] = [
        (Self::Dominators, "dominators", "Dominator tree"),
        (Self::Frontier, "frontier", "Selected block's dominators and frontier"),
        (Self::Loops, "loops", "Loop facts"),
        (Self::Values, "values", "Induction and invariant values"),
        (Self::Divergence, "divergence", "Divergence"),
        (Self::Unmarked, "unmarked", "No change marks"),
    ];
}

//! The settings of a link, a draft, a lesson's page or an example: all of a state but its source.
//!
//! This is stored data. A field may be added, with a default, but no field and no variant may be
//! renamed, removed or given another meaning.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::exercise::Exercise;
use crate::language::Language;
use crate::state::{LessonPlace, Machine, Overlay, Program, Running, State, Syntax, Tab, View};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    language: Option<Language>,
    pipeline: String,
    inputs: String,
    wave: bool,
    run_on: Option<Machine>,
    shader: usize,
    dump: Option<usize>,
    function: Option<String>,
    step: Option<usize>,
    event: Option<usize>,
    selection: Option<String>,
    selection_step: Option<usize>,
    tab: Tab,
    overlays: Vec<Overlay>,
    folded: Vec<String>,
    compared: Option<usize>,
    mesa_syntax: bool,
    lane: usize,
    exercise: Option<Exercise>,
    /// A lesson's name, and the page.
    lesson: Option<(String, usize)>,
}

impl Settings {
    pub fn of(state: &State) -> Self {
        let State { program, running, view } = state.clone();
        Self {
            language: program.language,
            pipeline: program.pipeline,
            shader: program.shader,
            dump: program.dump,
            wave: running.compares_machines(),
            inputs: running.inputs,
            run_on: running.run_on,
            function: view.function,
            step: view.step,
            event: view.event,
            selection: view.selection,
            selection_step: view.selection_step,
            tab: view.tab,
            overlays: view.overlays,
            folded: view.folded,
            compared: view.compared,
            mesa_syntax: view.syntax == Syntax::Mesa,
            lane: view.lane,
            exercise: view.exercise,
            lesson: view.lesson.map(|place| (place.name, place.page)),
        }
    }

    pub fn into_state(self, source: Rc<[u8]>) -> State {
        let program = Program {
            source,
            language: self.language,
            pipeline: self.pipeline,
            shader: self.shader,
            dump: self.dump,
        };
        let running = Running {
            inputs: self.inputs,
            checked_on: if self.wave { Machine::Wave } else { Machine::Lane },
            run_on: self.run_on,
        };
        let view = View {
            function: self.function,
            step: self.step,
            event: self.event,
            selection: self.selection,
            selection_step: self.selection_step,
            tab: self.tab,
            overlays: self.overlays,
            folded: self.folded,
            compared: self.compared,
            syntax: if self.mesa_syntax { Syntax::Mesa } else { Syntax::Short },
            lane: self.lane,
            exercise: self.exercise,
            lesson: self.lesson.map(|(name, page)| LessonPlace { name, page }),
        };
        State { program, running, view }
    }
}

//! The settings of a link, a draft, a lesson's page or an example: all of a state but its source.
//!
//! This is stored data. A field may be added, with a default, but no field and no variant may be
//! renamed, removed or given another meaning. So it has enums of its own, and the state's are free
//! to change.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::exercise::Exercise;
use crate::language::{Language, Stage};
use crate::state::{LessonPlace, Machine, Overlay, Program, Running, State, Syntax, Tab, View};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    language: Option<StoredLanguage>,
    pipeline: String,
    inputs: String,
    wave: bool,
    run_on: Option<StoredMachine>,
    shader: usize,
    dump: Option<usize>,
    function: Option<String>,
    step: Option<usize>,
    event: Option<usize>,
    selection: Option<String>,
    selection_step: Option<usize>,
    tab: StoredTab,
    overlays: Vec<Overlay>,
    folded: Vec<String>,
    compared: Option<usize>,
    mesa_syntax: bool,
    /// It overrules `mesa_syntax`. With neither, the source's language decides.
    syntax: Option<StoredSyntax>,
    lane: usize,
    exercise: Option<Exercise>,
    /// A lesson's name, and the page.
    lesson: Option<(String, usize)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredLanguage {
    Nir,
    Bril,
    BrilJson,
    Spirv,
    Figure,
    Llvm,
    Glsl,
    GlslVertex,
    GlslFragment,
    GlslCompute,
    Wgsl,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredMachine {
    Lane,
    Wave,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSyntax {
    Short,
    Textbook,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredTab {
    #[default]
    Graph,
    Diff,
    Run,
}

impl Settings {
    pub fn of(state: &State) -> Self {
        let State { program, running, view } = state.clone();
        Self {
            language: program.language.map(StoredLanguage::from),
            pipeline: program.pipeline,
            shader: program.shader,
            dump: program.dump,
            wave: running.compares_machines(),
            inputs: running.inputs,
            run_on: running.run_on.map(StoredMachine::from),
            function: view.function,
            step: view.step,
            event: view.event,
            selection: view.selection,
            selection_step: view.selection_step,
            tab: view.tab.into(),
            overlays: view.overlays,
            folded: view.folded,
            compared: view.compared,
            mesa_syntax: view.syntax == Some(Syntax::Mesa),
            syntax: match view.syntax {
                Some(Syntax::Short) => Some(StoredSyntax::Short),
                Some(Syntax::Textbook) => Some(StoredSyntax::Textbook),
                Some(Syntax::Mesa) | None => None,
            },
            lane: view.lane,
            exercise: view.exercise,
            lesson: view.lesson.map(|place| (place.name, place.page)),
        }
    }

    pub fn into_state(self, source: Rc<[u8]>) -> State {
        let program = Program {
            source,
            language: self.language.map(Language::from),
            pipeline: self.pipeline,
            shader: self.shader,
            dump: self.dump,
        };
        let running = Running {
            inputs: self.inputs,
            checked_on: if self.wave { Machine::Wave } else { Machine::Lane },
            run_on: self.run_on.map(Machine::from),
        };
        let view = View {
            function: self.function,
            step: self.step,
            event: self.event,
            selection: self.selection,
            selection_step: self.selection_step,
            tab: self.tab.into(),
            overlays: self.overlays,
            folded: self.folded,
            compared: self.compared,
            syntax: match self.syntax {
                Some(StoredSyntax::Short) => Some(Syntax::Short),
                Some(StoredSyntax::Textbook) => Some(Syntax::Textbook),
                None => self.mesa_syntax.then_some(Syntax::Mesa),
            },
            lane: self.lane,
            exercise: self.exercise,
            lesson: self.lesson.map(|(name, page)| LessonPlace { name, page }),
        };
        State { program, running, view }
    }
}

impl From<Language> for StoredLanguage {
    fn from(live: Language) -> Self {
        match live {
            Language::Nir => Self::Nir,
            Language::Bril => Self::Bril,
            Language::BrilJson => Self::BrilJson,
            Language::Spirv => Self::Spirv,
            Language::Figure => Self::Figure,
            Language::Llvm => Self::Llvm,
            Language::Glsl(None) => Self::Glsl,
            Language::Glsl(Some(Stage::Vertex)) => Self::GlslVertex,
            Language::Glsl(Some(Stage::Fragment)) => Self::GlslFragment,
            Language::Glsl(Some(Stage::Compute)) => Self::GlslCompute,
            Language::Wgsl => Self::Wgsl,
        }
    }
}

impl From<StoredLanguage> for Language {
    fn from(stored: StoredLanguage) -> Self {
        match stored {
            StoredLanguage::Nir => Self::Nir,
            StoredLanguage::Bril => Self::Bril,
            StoredLanguage::BrilJson => Self::BrilJson,
            StoredLanguage::Spirv => Self::Spirv,
            StoredLanguage::Figure => Self::Figure,
            StoredLanguage::Llvm => Self::Llvm,
            StoredLanguage::Glsl => Self::Glsl(None),
            StoredLanguage::GlslVertex => Self::Glsl(Some(Stage::Vertex)),
            StoredLanguage::GlslFragment => Self::Glsl(Some(Stage::Fragment)),
            StoredLanguage::GlslCompute => Self::Glsl(Some(Stage::Compute)),
            StoredLanguage::Wgsl => Self::Wgsl,
        }
    }
}

impl From<Machine> for StoredMachine {
    fn from(live: Machine) -> Self {
        match live {
            Machine::Lane => Self::Lane,
            Machine::Wave => Self::Wave,
        }
    }
}

impl From<StoredMachine> for Machine {
    fn from(stored: StoredMachine) -> Self {
        match stored {
            StoredMachine::Lane => Self::Lane,
            StoredMachine::Wave => Self::Wave,
        }
    }
}

impl From<Tab> for StoredTab {
    fn from(live: Tab) -> Self {
        match live {
            Tab::Graph => Self::Graph,
            Tab::Diff => Self::Diff,
            Tab::Run => Self::Run,
        }
    }
}

impl From<StoredTab> for Tab {
    fn from(stored: StoredTab) -> Self {
        match stored {
            StoredTab::Graph => Self::Graph,
            StoredTab::Diff => Self::Diff,
            StoredTab::Run => Self::Run,
        }
    }
}

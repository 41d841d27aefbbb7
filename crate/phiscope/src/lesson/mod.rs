//! The pages of a lesson, and the mistakes in them. `docs/teaching.md` describes the format.

mod check;
mod fences;
mod settings;

use serde::{Deserialize, Serialize};

pub use check::check;
pub use fences::{OtherBlock, misspelt_fence};
pub use settings::{misspelt, without_place};

use crate::Error;
use crate::state::State;
use settings::Setting;

/// What the Markdown has for one page: its `show` block, and the last `program` block before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blocks {
    pub program: Option<Fenced>,
    pub show: Fenced,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fenced {
    /// That of the opening fence, counting from 1.
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub state: State,
    /// Words of the decision to show.
    pub decision: Option<String>,
    /// Those that could be read, with the ones that last from earlier pages.
    settings: Vec<Setting>,
    /// The settings that could not be read. The page does without them.
    mistakes: Vec<Error>,
}

/// These hold until the next program. The rest are for one page.
const LASTING: [&str; 3] = ["pipeline", "inputs", "wave"];

pub fn read(all: &[Blocks]) -> Vec<Page> {
    let mut pages: Vec<Page> = Vec::new();
    for (index, blocks) in all.iter().enumerate() {
        let mut page = Page::default();
        if index > 0 && all[index - 1].program == blocks.program {
            page.settings = pages[index - 1].settings.clone();
            page.settings.retain(|setting| LASTING.contains(&&*setting.name));
        }
        for (line, text) in (blocks.show.line + 1..).zip(blocks.show.text.lines()) {
            if text.trim().is_empty() {
                continue;
            }
            match Setting::read(line, text) {
                Ok(setting) => page.set(setting, blocks.show.line),
                Err(message) => page.mistakes.push(mistake(line, message)),
            }
        }
        page.state = settings::state(&page.settings);
        if let Some(program) = &blocks.program {
            page.state.source = program.text.as_bytes().into();
        }
        page.decision = page.setting("decision").map(|setting| setting.text.clone());
        pages.push(page);
    }
    pages
}

impl Page {
    fn set(&mut self, setting: Setting, block_line: u32) {
        if settings::may_repeat(&setting.name) {
            return self.settings.push(setting);
        }
        if self.setting(&setting.name).is_some_and(|earlier| earlier.line > block_line) {
            let message = format!("`{}` is set twice on this page", setting.name);
            self.mistakes.push(mistake(setting.line, message));
        }
        self.settings.retain(|earlier| earlier.name != setting.name);
        self.settings.push(setting);
    }

    fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }
}

fn mistake(line: u32, message: impl Into<String>) -> Error {
    Error { line, column: 1, message: message.into() }
}

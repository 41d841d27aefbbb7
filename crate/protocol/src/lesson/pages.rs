//! From the blocks of a lesson to the state of each page.

use serde::{Deserialize, Serialize};

use super::names::SettingName;
use super::settings::{self, Setting};
use crate::catalogue::Catalogue;
use crate::error::Error;
use crate::state::State;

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
    /// The settings that could not be read. The page does without them.
    pub mistakes: Vec<Error>,
    /// Those that could be read, with the ones that last from earlier pages.
    settings: Vec<Setting>,
    /// That of the `show` block's opening fence.
    line: u32,
}

pub fn read(all: &[Blocks], catalogue: &Catalogue) -> Vec<Page> {
    let mut pages: Vec<Page> = Vec::new();
    for (index, blocks) in all.iter().enumerate() {
        let mut inherited = Vec::new();
        if index > 0 && all[index - 1].program == blocks.program {
            inherited = pages[index - 1].settings.clone();
            inherited.retain(|setting| setting.name.lasts());
        }
        pages.push(Page::read(blocks, inherited, catalogue));
    }
    pages
}

impl Page {
    fn read(blocks: &Blocks, inherited: Vec<Setting>, catalogue: &Catalogue) -> Self {
        let mut page = Self { settings: inherited, line: blocks.show.line, ..Self::default() };
        for (line, text) in (blocks.show.line + 1..).zip(blocks.show.text.lines()) {
            if text.trim().is_empty() {
                continue;
            }
            match Setting::read(line, text, catalogue) {
                Ok(setting) => page.set(setting),
                Err(message) => page.mistakes.push(Error::on_line(line, message)),
            }
        }
        page.state = settings::state(&page.settings);
        if let Some(program) = &blocks.program {
            page.state.program.source = program.text.as_bytes().into();
        }
        page.decision = page.setting(SettingName::Decision).map(|setting| setting.text.clone());
        page
    }

    /// Where the setting is given, or else where the page's `show` block starts.
    pub fn line_of(&self, name: SettingName) -> u32 {
        self.setting(name).map_or(self.line, |setting| setting.line)
    }

    fn set(&mut self, setting: Setting) {
        if !setting.name.may_repeat() {
            let is_on_this_page = self.line_of(setting.name) > self.line;
            if is_on_this_page {
                let message = format!("`{}` is set twice on this page", setting.name.word());
                self.mistakes.push(Error::on_line(setting.line, message));
            }
            self.settings.retain(|earlier| earlier.name != setting.name);
        }
        self.settings.push(setting);
    }

    fn setting(&self, name: SettingName) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }
}

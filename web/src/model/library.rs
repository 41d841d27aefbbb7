//! Lessons and drafts, as the browser's side describes them.

use std::hash::BuildHasher;
use std::rc::Rc;

use phiscope::Error;
use phiscope::studio::lesson::{self, Blocks, OtherBlock, Page};
use phiscope::studio::link;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Draft {
    pub id: String,
    pub title: String,
    /// The time and the size.
    pub detail: String,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Stored,
    /// The browser has refused it so far.
    Unstored,
    /// It can still be brought back.
    Deleted,
}

pub struct Lesson {
    pub name: String,
    pub title: String,
    /// Never empty. `html` and `blocks` have one item for each.
    pub pages: Vec<Page>,
    /// Made from Markdown with raw HTML off.
    pub html: Vec<Rc<str>>,
    pub blocks: Rc<Vec<Blocks>>,
    /// In the order of their lines.
    pub mistakes: Vec<Error>,
    /// A worker has run every page.
    pub is_checked: bool,
}

/// From `web/ts/lesson.ts`.
#[derive(Deserialize)]
struct Parsed {
    name: String,
    title: String,
    pages: Vec<ParsedPage>,
    others: Vec<OtherBlock>,
}

#[derive(Deserialize)]
struct ParsedPage {
    html: Rc<str>,
    blocks: Blocks,
}

impl Lesson {
    pub fn read(json: &str) -> Result<Self, String> {
        let Parsed { name, title, pages, others } =
            serde_json::from_slice(json.as_bytes()).map_err(|error| error.to_string())?;
        let blocks: Vec<_> = pages.iter().map(|page| page.blocks.clone()).collect();
        let lesson = Self {
            name,
            title,
            pages: lesson::read(&blocks),
            html: pages.into_iter().map(|page| page.html).collect(),
            blocks: Rc::new(blocks),
            mistakes: others.iter().filter_map(lesson::misspelt_fence).collect(),
            is_checked: false,
        };
        if lesson.pages.is_empty() {
            let no_page = Error::whole("there is no `show` block, so the lesson has no page");
            return Err(lesson.placed(lesson.mistakes.first().unwrap_or(&no_page)));
        }
        Ok(lesson)
    }

    pub fn add_mistakes(&mut self, mistakes: Vec<Error>) {
        self.mistakes.extend(mistakes);
        self.mistakes.sort_by_key(|mistake| mistake.line);
        self.is_checked = true;
    }

    /// A mistake, after its file and line.
    pub fn placed(&self, mistake: &Error) -> String {
        match mistake.line {
            0 => format!("lessons/{}.md: {}", self.name, mistake.message),
            line => format!("lessons/{}.md, line {line}: {}", self.name, mistake.message),
        }
    }

    /// It changes when the page's program or settings do.
    pub fn fingerprint(&self, index: usize) -> String {
        let Page { state, decision, .. } = &self.pages[index];
        FxBuildHasher.hash_one((link::settings(state), &state.source, decision)).to_string()
    }
}

//! A lesson, from its Markdown's pages to their states.

use std::hash::BuildHasher;
use std::rc::Rc;

use phiscope_protocol::lesson::{self, Blocks, OtherBlock, Page};
use phiscope_protocol::{Catalogue, Error, link};
use rustc_hash::FxBuildHasher;
use serde::Deserialize;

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

/// A lesson that is on its way.
pub struct LessonRequest {
    pub name: String,
    /// Once it is fetched, it may still have to wait for the catalogue.
    pub parsed: Option<Rc<ParsedLesson>>,
}

/// `web/ts/messages.ts` has its twin.
#[derive(Deserialize)]
pub struct ParsedLesson {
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
    pub fn read(name: &str, parsed: &ParsedLesson, catalogue: &Catalogue) -> Result<Self, String> {
        let blocks: Vec<_> = parsed.pages.iter().map(|page| page.blocks.clone()).collect();
        let mut mistakes = Vec::new();
        for block in &parsed.others {
            mistakes.extend(lesson::misspelt_fence(block, catalogue));
        }
        let lesson = Self {
            name: name.into(),
            title: parsed.title.clone(),
            pages: lesson::read(&blocks, catalogue),
            html: parsed.pages.iter().map(|page| page.html.clone()).collect(),
            blocks: Rc::new(blocks),
            mistakes,
            is_checked: false,
        };
        if lesson.pages.is_empty() {
            let no_page = Error::whole("there is no `show` block, so the lesson has no page");
            return Err(lesson.describe(lesson.mistakes.first().unwrap_or(&no_page)));
        }
        Ok(lesson)
    }

    pub fn finish_check(&mut self, mistakes: Vec<Error>) {
        self.mistakes.extend(mistakes);
        self.mistakes.sort_by_key(|mistake| mistake.line);
        self.is_checked = true;
    }

    /// A mistake, after its file and line.
    pub fn describe(&self, mistake: &Error) -> String {
        match mistake.line {
            0 => format!("lessons/{}.md: {}", self.name, mistake.message),
            line => format!("lessons/{}.md, line {line}: {}", self.name, mistake.message),
        }
    }

    /// It changes when the page's program or settings do.
    pub fn fingerprint(&self, index: usize) -> String {
        let Page { state, decision, .. } = &self.pages[index];
        FxBuildHasher.hash_one((link::settings(state), &state.program.source, decision)).to_string()
    }
}

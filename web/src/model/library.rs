//! Examples, lessons and drafts, as the browser's side describes them.

use std::rc::Rc;

use phiscope::Error;
use phiscope::studio::{State, link};
use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
pub struct Catalog {
    pub examples: Vec<Example>,
    pub lessons: Vec<LessonEntry>,
}

#[derive(Deserialize)]
pub struct Example {
    pub title: String,
    pub file: String,
    pub settings: Value,
}

#[derive(Deserialize)]
pub struct LessonEntry {
    pub title: String,
    pub name: String,
}

#[derive(Deserialize)]
pub struct Draft {
    pub id: String,
    pub title: String,
    pub date: String,
}

#[derive(Deserialize)]
pub struct Lesson {
    pub name: String,
    pub title: String,
    /// Never empty.
    pub pages: Vec<Page>,
}

#[derive(Deserialize)]
pub struct Page {
    /// Made from Markdown with raw HTML off.
    pub html: Rc<str>,
    pub source: String,
    pub settings: Value,
    pub decision: Option<String>,
}

impl Lesson {
    pub fn state_at(&self, index: usize) -> Result<State, Error> {
        let page = &self.pages[index];
        let settings = page.settings.to_string();
        let state = link::from_settings(settings.as_bytes(), page.source.as_bytes())?;
        Ok(State { lesson: Some((self.name.clone(), index)), ..state })
    }
}

//! Code blocks that were meant as `program` or `show`.

use serde::Deserialize;

use super::settings::Setting;
use crate::catalogue::Catalogue;
use crate::error::Error;
use crate::wording::closest;

/// A code block of the prose.
#[derive(Deserialize)]
pub struct OtherBlock {
    pub line: u32,
    /// What follows the opening fence.
    pub word: String,
    pub text: String,
}

const FENCES: [&str; 2] = ["program", "show"];
/// Near enough to `show` for a slip, but the name of a language.
const LANGUAGES: [&str; 3] = ["sh", "shell", "flow"];

pub fn misspelt_fence(block: &OtherBlock, catalogue: &Catalogue) -> Option<Error> {
    let written = &block.word;
    let word = written.to_lowercase();
    let by_name = FENCES.into_iter().find(|fence| word.starts_with(fence));
    let by_slip = closest(&word, &FENCES).filter(|_| !LANGUAGES.contains(&&*word));
    // `text` is how a lesson quotes settings on purpose.
    let by_content = (word != "text" && holds_settings(&block.text, catalogue)).then_some("show");
    let meant = by_name.or(by_slip).or(by_content)?;
    let message = if written.is_empty() {
        format!("this block has no name; did you mean `{meant}`?")
    } else {
        format!("there is no block `{written}`; did you mean `{meant}`?")
    };
    Some(Error::on_line(block.line, message))
}

fn holds_settings(text: &str, catalogue: &Catalogue) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
    lines.peek().is_some() && lines.all(|line| Setting::read(0, line, catalogue).is_ok())
}

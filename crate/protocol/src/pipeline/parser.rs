//! Reads a pipeline, against the passes and presets of a catalogue.

use super::items::{GivenOption, Invocation, Item, Pipeline};
use crate::catalogue::{Catalogue, OptionInfo, PassInfo};
use crate::error::Error;
use crate::limits::REPEAT_NESTING;
use crate::wording::closest;

#[derive(Clone, Debug, PartialEq)]
pub struct PipelineError {
    /// In characters, counting from 1.
    pub column: usize,
    pub message: String,
}

impl Pipeline {
    pub fn parse(text: &str, catalogue: &Catalogue) -> Result<Self, PipelineError> {
        Parser { catalogue, text, rest: text, depth: 0 }.pipeline()
    }
}

struct Parser<'a> {
    catalogue: &'a Catalogue,
    text: &'a str,
    /// What is yet to be read. An earlier value of it stands for a place in the text.
    rest: &'a str,
    /// How many `repeat`s are open.
    depth: usize,
}

type Parsed<T> = Result<T, PipelineError>;

impl<'a> Parser<'a> {
    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let mut items = Vec::new();
        self.skip_separators();
        while !self.rest.is_empty() {
            items.extend(self.next_items()?);
            self.skip_separators();
        }
        if self.depth > 0 {
            return self.fail(self.rest, "`repeat(` is never closed".into());
        }
        Ok(Pipeline { items })
    }

    /// One item, or all those of a preset.
    fn next_items(&mut self) -> Parsed<Vec<Item>> {
        if self.depth > 0 && self.eat(')') {
            self.depth -= 1;
            return Ok(vec![Item::EndRepeat]);
        }
        let start = self.rest;
        let name = self.name()?;
        let preset = self.catalogue.preset(name);
        let nests = name == "repeat" || preset.is_some();
        if nests && self.depth == REPEAT_NESTING {
            return self.fail(start, format!("`repeat` nests at most {REPEAT_NESTING} deep"));
        }
        if name == "repeat" {
            if !self.eat('(') {
                return self.fail(self.rest, "expected `(` after `repeat`".into());
            }
            self.depth += 1;
            return Ok(vec![Item::Repeat]);
        }
        if let Some(preset) = preset {
            if self.eat('(') {
                return self.fail(start, format!("`{name}` is a preset, and takes no options"));
            }
            return Ok(Pipeline::parse(&preset.pipeline, self.catalogue)?.items);
        }
        Ok(vec![Item::Pass(self.invocation(start, name)?)])
    }

    /// The word that stands for a pass, a preset or `repeat`.
    fn name(&mut self) -> Parsed<&'a str> {
        let start = self.rest;
        let found = first_token(start);
        let name = self.word();
        let is_number = found.parse::<f64>().is_ok();
        if self.depth > 0 && (is_number || self.rest.starts_with('=')) {
            let message =
                format!("`repeat` takes only passes, not `{found}`; it runs until nothing changes");
            return self.fail(start, message);
        }
        if name.is_empty() {
            return self.fail(start, format!("expected the name of a pass, not `{found}`"));
        }
        Ok(name)
    }

    /// What follows the name of a pass, which stood at `start`.
    fn invocation(&mut self, start: &str, name: &str) -> Parsed<Invocation> {
        let Some(pass) = self.catalogue.pass(name) else {
            return self.fail(start, unknown_pass(self.catalogue, name));
        };
        let mut invocation = Invocation { pass: pass.name.clone(), options: Vec::new() };
        if !self.eat('(') {
            return Ok(invocation);
        }
        while !self.eat(')') {
            let start = self.rest;
            if start.is_empty() {
                return self.fail(start, format!("`{name}(` is never closed"));
            }
            let option = self.option(pass)?;
            if let Some(message) = conflict(pass, &invocation, option) {
                return self.fail(start, message);
            }
            let number = self.number(start, option)?;
            invocation.options.push(GivenOption { name: option.name.clone(), number });
            self.eat(',');
        }
        Ok(invocation)
    }

    fn option(&mut self, pass: &'a PassInfo) -> Parsed<&'a OptionInfo> {
        let start = self.rest;
        let name = self.word();
        if let Some(option) = pass.option(name) {
            return Ok(option);
        }
        let known: Vec<_> = pass.options.iter().map(|option| &*option.name).collect();
        let message = if name.is_empty() {
            format!("expected an option or `)`, not `{}`", first_token(start))
        } else if known.is_empty() {
            format!("{} takes no options, so it cannot have `{name}`", pass.name)
        } else {
            format!("{} has no option `{name}`; it has {}", pass.name, known.join(", "))
        };
        self.fail(start, message)
    }

    /// What follows the name of an option, which stood at `start`. `None` for a flag.
    fn number(&mut self, start: &str, option: &OptionInfo) -> Parsed<Option<u64>> {
        let name = &option.name;
        let has_value = self.eat('=');
        let Some(default) = option.default else {
            if has_value {
                let message = format!("`{name}` takes no value; write it alone, or leave it out");
                return self.fail(start, message);
            }
            return Ok(None);
        };
        if !has_value || self.rest.is_empty() || self.rest.starts_with(is_separator) {
            let message = format!("`{name}` needs a whole number, as in `{name}={default}`");
            return self.fail(start, message);
        }
        let value = first_token(self.rest);
        let Some(number) = whole_number(value) else {
            let most = u64::MAX;
            let message = format!("`{name}` takes a whole number from 0 to {most}, not `{value}`");
            return self.fail(self.rest, message);
        };
        self.rest = &self.rest[value.len()..];
        Ok(Some(number))
    }

    fn skip_separators(&mut self) {
        self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || ",;".contains(c));
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(mark) else { return false };
        self.rest = rest.trim_start();
        true
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn fail<T>(&self, at: &str, message: String) -> Parsed<T> {
        let before = &self.text[..self.text.len() - at.len()];
        Err(PipelineError { column: before.chars().count() + 1, message })
    }
}

fn unknown_pass(catalogue: &Catalogue, name: &str) -> String {
    let mut known: Vec<_> = catalogue.passes.iter().map(|pass| &*pass.name).collect();
    known.extend(catalogue.presets.iter().map(|preset| &*preset.name));
    match closest(name, &known) {
        Some(meant) => format!("there is no pass `{name}`; did you mean `{meant}`?"),
        None => format!("there is no pass `{name}`"),
    }
}

/// Why `option` cannot join those that are already given.
fn conflict(pass: &PassInfo, given: &Invocation, option: &OptionInfo) -> Option<String> {
    let name = &option.name;
    if given.option(name).is_some() {
        return Some(format!("`{name}` is given twice; give it once"));
    }
    let is_rival =
        |other: &&OptionInfo| option.excludes(other) && given.option(&other.name).is_some();
    let rival = pass.options.iter().find(is_rival)?;
    let choices = pass.options.iter().filter(|choice| choice.is_choice);
    let choices: Vec<_> = choices.map(|choice| &*choice.name).collect();
    Some(format!(
        "`{name}` cannot go with `{}`; {} takes one of {}",
        rival.name,
        pass.name,
        choices.join(", ")
    ))
}

/// Digits alone: `parse` would take a sign too.
fn whole_number(text: &str) -> Option<u64> {
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    text.parse().ok()
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '(' | ')')
}

/// The text up to the next separator, or the separator that it starts with.
fn first_token(text: &str) -> &str {
    match text.find(is_separator) {
        Some(0) => &text[..text.ceil_char_boundary(1)],
        Some(length) => &text[..length],
        None => text,
    }
}

#[doc(hidden)]
impl From<PipelineError> for Error {
    fn from(PipelineError { column, message }: PipelineError) -> Self {
        Self::whole(format!("in the pipeline, at column {column}: {message}"))
    }
}

//! The pipeline language: `lower_goto_ifs, repeat(copy_prop, dce), lcssa(skip_invariants)`.

use std::fmt;

use crate::error::closest;
use crate::limits;
use crate::pass::{GivenOption, OptionKind, Options, Pass, PassOption};
use crate::passes::{PASSES, PRESETS};

/// A flat list, in which each `Repeat` has its `EndRepeat`. Presets are spelled out.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub enum Item {
    Pass(Invocation),
    Repeat,
    EndRepeat,
}

#[derive(Clone, Debug)]
pub struct Invocation {
    pub pass: &'static Pass,
    pub options: Options,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PipelineError {
    /// In characters, counting from 1.
    pub column: usize,
    pub message: String,
}

impl Invocation {
    /// The pass with these flags.
    pub fn new(pass: &'static Pass, flags: &[PassOption]) -> Self {
        let given = flags.iter().map(|&option| GivenOption { option, number: None });
        Self { pass, options: Options(given.collect()) }
    }
}

impl Pipeline {
    /// Each pass once, with no options.
    pub fn of(passes: &[&'static Pass]) -> Self {
        Self { items: passes.iter().map(|pass| Item::Pass(Invocation::new(pass, &[]))).collect() }
    }

    pub fn then(mut self, next: Self) -> Self {
        self.items.extend(next.items);
        self
    }

    /// Until a round changes nothing.
    pub fn repeated(mut self) -> Self {
        self.items.insert(0, Item::Repeat);
        self.items.push(Item::EndRepeat);
        self
    }

    pub fn parse(text: &str) -> Result<Self, PipelineError> {
        Parser { text, rest: text }.pipeline()
    }

    /// The same pipeline without the item at `index`, and without its partner if it has one.
    pub fn without(&self, index: usize) -> Self {
        let mut open = Vec::new();
        let mut gone = (index, index);
        for (at, item) in self.items.iter().enumerate() {
            match item {
                Item::Repeat => open.push(at),
                Item::EndRepeat => {
                    gone = open
                        .pop()
                        .map(|start| (start, at))
                        .filter(|&(a, b)| a == index || b == index)
                        .unwrap_or(gone)
                }
                Item::Pass(_) => {}
            }
        }
        let kept = self.items.iter().enumerate().filter(|&(at, _)| at != gone.0 && at != gone.1);
        Self { items: kept.map(|(_, item)| item.clone()).collect() }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

type Parsed<T> = Result<T, PipelineError>;

impl<'a> Parser<'a> {
    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let mut items = Vec::new();
        let mut depth = 0;
        loop {
            while self.eat(',') || self.eat(';') {}
            if self.rest.is_empty() {
                break;
            }
            if depth > 0 && self.eat(')') {
                items.push(Item::EndRepeat);
                depth -= 1;
                continue;
            }
            let start = self.rest;
            let name = self.name(depth > 0)?;
            let preset = PRESETS.iter().find(|(preset, _)| *preset == name);
            let nests = name == "repeat" || preset.is_some();
            if nests && depth == limits::REPEAT_NESTING {
                return self.fail(start, format!("`repeat` nests at most {depth} deep"));
            }
            if name == "repeat" {
                if !self.eat('(') {
                    return self.fail(self.rest, "expected `(` after `repeat`".into());
                }
                items.push(Item::Repeat);
                depth += 1;
            } else if let Some((_, spelled_out)) = preset {
                if self.eat('(') {
                    return self.fail(start, format!("`{name}` is a preset, and takes no options"));
                }
                items.extend(Pipeline::parse(spelled_out)?.items);
            } else {
                items.push(Item::Pass(self.invocation(start, name)?));
            }
        }
        if depth > 0 {
            return self.fail(self.rest, "`repeat(` is never closed".into());
        }
        Ok(Pipeline { items })
    }

    /// The word that stands for a pass, a preset or `repeat`.
    fn name(&mut self, is_in_repeat: bool) -> Parsed<&'a str> {
        let start = self.rest;
        let found = first_token(start);
        let name = self.word();
        let is_number = found.parse::<f64>().is_ok();
        if is_in_repeat && (is_number || self.rest.starts_with('=')) {
            let message =
                format!("`repeat` takes only passes, not `{found}`; it runs until nothing changes");
            return self.fail(start, message);
        }
        if name.is_empty() {
            return self.fail(start, format!("expected the name of a pass, not `{found}`"));
        }
        Ok(name)
    }

    fn invocation(&mut self, start: &str, name: &str) -> Parsed<Invocation> {
        let Some(pass) =
            PASSES.iter().copied().find(|pass| pass.name == name || pass.aliases.contains(&name))
        else {
            let names = PASSES.iter().map(|pass| pass.name).chain(PRESETS.map(|(name, _)| name));
            let hint = closest(name, names).map(|near| format!("; did you mean `{near}`?"));
            return self
                .fail(start, format!("there is no pass `{name}`{}", hint.unwrap_or_default()));
        };
        let mut options = Options::default();
        if !self.eat('(') {
            return Ok(Invocation { pass, options });
        }
        while !self.eat(')') {
            let start = self.rest;
            if start.is_empty() {
                return self.fail(start, format!("`{name}(` is never closed"));
            }
            let option = self.option(pass)?;
            if let Some(message) = conflict(pass, &options, option) {
                return self.fail(start, message);
            }
            let number = self.number(start, option)?;
            options.0.push(GivenOption { option: *option, number });
            self.eat(',');
        }
        Ok(Invocation { pass, options })
    }

    fn option(&mut self, pass: &'static Pass) -> Parsed<&'static PassOption> {
        let start = self.rest;
        let name = self.word();
        if let Some(option) = pass.options.iter().find(|option| option.name == name) {
            return Ok(option);
        }
        let known: Vec<_> = pass.options.iter().map(|option| option.name).collect();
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
    fn number(&mut self, start: &str, option: &PassOption) -> Parsed<Option<u64>> {
        let name = option.name;
        let has_value = self.eat('=');
        let Some(default) = option.default_number() else {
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
        let is_digits = value.bytes().all(|byte| byte.is_ascii_digit());
        let (true, Ok(number)) = (is_digits, value.parse()) else {
            let most = u64::MAX;
            let message = format!("`{name}` takes a whole number from 0 to {most}, not `{value}`");
            return self.fail(self.rest, message);
        };
        self.rest = &self.rest[value.len()..];
        Ok(Some(number))
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(mark) else { return false };
        self.rest = rest.trim_start();
        true
    }

    fn word(&mut self) -> &'a str {
        let length =
            self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        word
    }

    fn fail<T>(&self, at: &str, message: String) -> Parsed<T> {
        Err(PipelineError {
            column: self.text[..self.text.len() - at.len()].chars().count() + 1,
            message,
        })
    }
}

/// Why `option` cannot join those that are already given.
fn conflict(pass: &Pass, given: &Options, option: &PassOption) -> Option<String> {
    let name = option.name;
    if given.has(*option) {
        return Some(format!("`{name}` is given twice; give it once"));
    }
    let rival = given
        .0
        .iter()
        .find(|e| e.option.kind == OptionKind::Choice && option.kind == OptionKind::Choice)?
        .option;
    let choices = pass.options.iter().filter(|choice| choice.kind == OptionKind::Choice);
    let choices: Vec<_> = choices.map(|choice| choice.name).collect();
    Some(format!(
        "`{name}` cannot go with `{}`; {} takes one of {}",
        rival.name,
        pass.name,
        choices.join(", ")
    ))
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

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut separator = "";
        for item in &self.items {
            match item {
                Item::Pass(invocation) => write!(f, "{separator}{invocation}")?,
                Item::Repeat => write!(f, "{separator}repeat(")?,
                Item::EndRepeat => f.write_str(")")?,
            }
            separator = if matches!(item, Item::Repeat) { "" } else { ", " };
        }
        Ok(())
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.pass.name)?;
        if self.options.0.is_empty() {
            return Ok(());
        }
        let options = self.options.0.iter().map(|given| match given.number {
            Some(number) => format!("{}={number}", given.option.name),
            None => given.option.name.into(),
        });
        write!(f, "({})", options.collect::<Vec<_>>().join(", "))
    }
}

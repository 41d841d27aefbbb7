//! The pipeline language: `lower_goto_ifs, repeat(copy_prop, dce), lcssa(skip_invariants)`.

use std::fmt;

use crate::error::closest;
use crate::limits;
use crate::passes::{Options, PASSES, PRESETS, Pass};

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

impl Pipeline {
    pub fn parse(text: &str) -> Result<Self, PipelineError> {
        let mut parser = Parser { text, rest: text };
        let (mut items, mut depth) = (Vec::new(), 0);
        loop {
            while parser.eat(',') || parser.eat(';') {}
            if depth > 0 && parser.eat(')') {
                items.push(Item::EndRepeat);
                depth -= 1;
                continue;
            }
            let (start, name) = (parser.rest, parser.word());
            match (name, PRESETS.iter().find(|(preset, _)| *preset == name)) {
                ("", _) if start.is_empty() && depth == 0 => return Ok(Self { items }),
                ("", _) if start.is_empty() => {
                    return parser.fail(start, "`repeat(` is never closed".into());
                }
                ("", _) => return parser.fail(start, "expected the name of a pass".into()),
                (_, preset)
                    if depth == limits::REPEAT_NESTING
                        && (name == "repeat" || preset.is_some()) =>
                {
                    return parser.fail(start, format!("`repeat` nests at most {depth} deep"));
                }
                ("repeat", _) if parser.eat('(') => {
                    items.push(Item::Repeat);
                    depth += 1;
                }
                ("repeat", _) => {
                    return parser.fail(parser.rest, "expected `(` after `repeat`".into());
                }
                (_, Some((_, spelled_out))) => items.extend(Self::parse(spelled_out)?.items),
                (_, None) => items.push(Item::Pass(parser.invocation(start, name)?)),
            }
        }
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

impl<'a> Parser<'a> {
    fn invocation(&mut self, start: &str, name: &str) -> Result<Invocation, PipelineError> {
        let Some(pass) = Pass::named(name) else {
            let names = PASSES.iter().map(|pass| pass.name).chain(PRESETS.map(|(name, _)| name));
            let hint = closest(name, names).map(|near| format!("; did you mean `{near}`?"));
            return self
                .fail(start, format!("there is no pass `{name}`{}", hint.unwrap_or_default()));
        };
        let mut options = Options::new();
        let mut is_open = self.eat('(');
        while is_open && !self.eat(')') {
            let (start, name) = (self.rest, self.word());
            let Some(option) = pass.options.iter().find(|option| option.name == name) else {
                let known: Vec<_> = pass.options.iter().map(|option| option.name).collect();
                let message = match (name, known.is_empty()) {
                    ("", _) => "expected an option or `)`".into(),
                    (_, true) => format!("{} takes no options", pass.name),
                    (_, false) => {
                        format!("{} has no option `{name}`; it has {}", pass.name, known.join(", "))
                    }
                };
                return self.fail(start, message);
            };
            let number =
                option.default.and_then(|_| self.eat('=').then(|| self.word().parse().ok())?);
            if let (Some(default), None) = (option.default, number) {
                return self
                    .fail(start, format!("`{name}` takes a number, as in `{name}={default}`"));
            }
            options.retain(|(given, _)| *given != option);
            options.push((option, number));
            is_open = self.eat(',') || !self.eat(')');
        }
        Ok(Invocation { pass, options })
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn word(&mut self) -> &'a str {
        let length =
            self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        word
    }

    fn fail<T>(&self, at: &str, message: String) -> Result<T, PipelineError> {
        Err(PipelineError {
            column: self.text[..self.text.len() - at.len()].chars().count() + 1,
            message,
        })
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
        for (index, (option, number)) in self.options.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { "(" } else { ", " }, option.name)?;
            number.iter().try_for_each(|number| write!(f, "={number}"))?;
        }
        f.write_str(if self.options.is_empty() { "" } else { ")" })
    }
}

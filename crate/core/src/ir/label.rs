//! The names that people see for values and blocks: `%7`, `%i.2`, `b3`, `exit`.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::ids::Table;

crate::id! {
    /// The part of a label before its number. The default is the empty stem of `%7`.
    Stem
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label {
    pub stem: Stem,
    pub number: u32,
}

impl Label {
    pub fn is_named(self) -> bool {
        self.stem != Stem::default()
    }
}

/// Hands out the value labels of one function, each once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Labels {
    /// Each stem's text, and the next number that is free with it.
    stems: Table<Stem, (Arc<str>, u32)>,
    by_text: FxHashMap<Arc<str>, Stem>,
}

impl Default for Labels {
    fn default() -> Self {
        Self { stems: [("".into(), 0)].into_iter().collect(), by_text: FxHashMap::default() }
    }
}

impl Labels {
    pub fn fresh(&mut self, stem: Stem) -> Label {
        let next = &mut self.stems[stem].1;
        *next += 1;
        Label { stem, number: *next - 1 }
    }

    /// The label that is written `text`, which `fresh` will then never return.
    pub fn claim(&mut self, text: &str) -> Label {
        let numbered = text.rsplit_once('.').and_then(|(stem, n)| Some((stem, plain_number(n)?)));
        let label = match (plain_number(text), numbered) {
            (Some(number), _) => Label { stem: Stem::default(), number },
            (_, Some((stem, number @ 1..))) => Label { stem: self.intern(stem), number },
            _ => Label { stem: self.intern(text), number: 0 },
        };
        let next = &mut self.stems[label.stem].1;
        *next = (*next).max(label.number + 1);
        label
    }

    /// The stem for values that are named after `name`, which may be any text.
    pub fn stem_for(&mut self, name: &str) -> Stem {
        let is_mark = |c: char| !c.is_alphanumeric() && c != '_';
        let joined = name.contains(is_mark).then(|| {
            name.split(is_mark).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
        });
        let text = joined.as_deref().unwrap_or(name);
        match text.chars().next() {
            Some(first) if !first.is_numeric() => self.intern(text),
            _ => Stem::default(),
        }
    }

    pub fn stem_text(&self, stem: Stem) -> &str {
        &self.stems[stem].0
    }

    pub fn display(&self, label: Label) -> impl fmt::Display {
        fmt::from_fn(move |f| match (self.stem_text(label.stem), label.number) {
            ("", number) => write!(f, "%{number}"),
            (stem, 0) => write!(f, "%{stem}"),
            (stem, number) => write!(f, "%{stem}.{number}"),
        })
    }

    fn intern(&mut self, text: &str) -> Stem {
        if let Some(&stem) = self.by_text.get(text) {
            return stem;
        }
        let text: Arc<str> = text.into();
        let stem = self.stems.push((text.clone(), 1));
        self.by_text.insert(text, stem);
        stem
    }
}

/// A number that prints back as `text`, and leaves room to count on from it.
fn plain_number(text: &str) -> Option<u32> {
    let canonical = text.len() <= 9 && (text == "0" || !text.starts_with(['0', '+']));
    text.parse().ok().filter(|_| canonical)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BlockLabel {
    Number(u32),
    Name(Arc<str>),
}

impl BlockLabel {
    pub fn parse(text: &str) -> Self {
        let digits = text.strip_prefix("block_").or_else(|| text.strip_prefix('b'));
        digits.and_then(plain_number).map_or_else(|| Self::Name(text.into()), Self::Number)
    }
}

impl fmt::Display for BlockLabel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "b{number}"),
            Self::Name(name) => f.write_str(name),
        }
    }
}

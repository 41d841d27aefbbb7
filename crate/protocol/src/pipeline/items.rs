//! A pipeline as a list that can be edited and written back.

use std::fmt;

use crate::catalogue::{OptionInfo, PassInfo};

/// A flat list, in which each `Repeat` has its `EndRepeat`. Presets are spelled out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pipeline {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Pass(Invocation),
    Repeat,
    EndRepeat,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Invocation {
    /// Our name for it, even if it was written by Mesa's.
    pub pass: String,
    pub options: Vec<GivenOption>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GivenOption {
    pub name: String,
    /// `None` for a flag.
    pub number: Option<u64>,
}

impl Pipeline {
    /// The same pipeline without the item at `index`, and without its partner if it has one.
    pub fn without(&self, index: usize) -> Self {
        let partner = self.partner(index);
        let mut items = Vec::new();
        for (at, item) in self.items.iter().enumerate() {
            if at != index && Some(at) != partner {
                items.push(item.clone());
            }
        }
        Self { items }
    }

    /// A pass moves in and out of a `repeat` by passing its ends, which themselves stay in order.
    pub fn can_move(&self, from: usize, to: usize) -> bool {
        to < self.items.len() && matches!(self.items.get(from), Some(Item::Pass(_)))
    }

    /// For one end of a `repeat`, the other.
    fn partner(&self, index: usize) -> Option<usize> {
        let mut open = Vec::new();
        for (at, item) in self.items.iter().enumerate() {
            match item {
                Item::Pass(_) => {}
                Item::Repeat => open.push(at),
                Item::EndRepeat => {
                    let start = open.pop()?;
                    if start == index {
                        return Some(at);
                    }
                    if at == index {
                        return Some(start);
                    }
                }
            }
        }
        None
    }
}

impl Invocation {
    pub fn option(&self, name: &str) -> Option<&GivenOption> {
        self.options.iter().find(|given| given.name == name)
    }

    /// The option takes the place of those that it contradicts.
    pub fn set(&mut self, pass: &PassInfo, option: &OptionInfo, number: Option<u64>) {
        self.unset(&option.name);
        for other in &pass.options {
            if option.excludes(other) {
                self.unset(&other.name);
            }
        }
        self.options.push(GivenOption { name: option.name.clone(), number });
    }

    pub fn unset(&mut self, name: &str) {
        self.options.retain(|given| given.name != name);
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
            separator = if *item == Item::Repeat { "" } else { ", " };
        }
        Ok(())
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.options.is_empty() {
            return f.write_str(&self.pass);
        }
        let options: Vec<_> = self.options.iter().map(GivenOption::to_string).collect();
        write!(f, "{}({})", self.pass, options.join(", "))
    }
}

impl fmt::Display for GivenOption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.number {
            Some(number) => write!(f, "{}={number}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

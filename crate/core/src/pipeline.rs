//! A list of passes to run, such as `lower_goto_ifs, repeat(copy_prop, dce)`.
//!
//! Core prints one in that form. Reading it takes the table of all passes, which is phiscope's.

use std::fmt;

use crate::pass::{GivenOption, Options, Pass, PassOption};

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

    /// The same pipeline without the item at `index`, and without its partner if it has one.
    pub fn without(&self, index: usize) -> Self {
        let mut items = Vec::new();
        // For each `repeat` that is open, whether it goes.
        let mut open = Vec::new();
        for (at, item) in self.items.iter().enumerate() {
            let goes = match item {
                Item::Pass(_) => at == index,
                Item::Repeat => {
                    let goes = at == index || self.end_of_repeat(at) == index;
                    open.push(goes);
                    goes
                }
                Item::EndRepeat => open.pop() == Some(true),
            };
            if !goes {
                items.push(item.clone());
            }
        }
        Self { items }
    }

    fn end_of_repeat(&self, start: usize) -> usize {
        let mut depth = 0;
        for (at, item) in self.items.iter().enumerate().skip(start) {
            match item {
                Item::Pass(_) => {}
                Item::Repeat => depth += 1,
                Item::EndRepeat if depth == 1 => return at,
                Item::EndRepeat => depth -= 1,
            }
        }
        unreachable!("each `Repeat` has its `EndRepeat`")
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
        let options: Vec<_> = self.options.0.iter().map(GivenOption::to_string).collect();
        write!(f, "({})", options.join(", "))
    }
}

impl fmt::Display for GivenOption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.number {
            Some(number) => write!(f, "{}={number}", self.option.name),
            None => f.write_str(self.option.name),
        }
    }
}

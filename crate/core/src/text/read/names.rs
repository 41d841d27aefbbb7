//! The names of values: `%7`, `ssa_7`, `%i.2`, `%7.debug_name`.

use rustc_hash::FxHashMap;

use super::Read;
use super::body::Reader;
use super::cursor::{Cursor, is_word_char, length_of};
use crate::ir::{Inst, Label, Op, Size, Value};
use crate::scalar::signed_value;

#[derive(Default)]
pub struct Names<'a> {
    pub values: FxHashMap<Label, Value>,
    /// Values that were used before any definition, with where, and what the use says they hold.
    pub awaited: FxHashMap<Value, (Cursor<'a>, Option<&'a str>)>,
    pub debug_names: FxHashMap<Value, &'a str>,
    pub unlabelled: Vec<Value>,
    /// Scalar constants by value, each with the depth and serial number of its scope.
    constants: FxHashMap<i64, Vec<(Value, usize, u32)>>,
    scopes: Vec<u32>,
    scopes_opened: u32,
}

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub label: Label,
    debug_name: Option<&'a str>,
}

impl Names<'_> {
    pub fn open_scope(&mut self) {
        self.scopes_opened += 1;
        self.scopes.push(self.scopes_opened);
    }

    pub fn close_scope(&mut self) {
        self.scopes.pop();
    }

    pub fn forget_constants(&mut self) {
        self.constants.clear();
    }

    /// Mesa prints a constant index as a bare number. This finds the constant that it stands for.
    pub fn constant_in_scope(&mut self, number: i64) -> Option<Value> {
        let candidates = self.constants.get_mut(&number)?;
        let is_closed = |&mut (_, depth, scope): &mut _| {
            depth > 0 && self.scopes.get(depth - 1) != Some(&scope)
        };
        while candidates.pop_if(is_closed).is_some() {}
        Some(candidates.last()?.0)
    }
}

impl<'a> Reader<'_, 'a> {
    pub fn sees_value(&self) -> bool {
        let after_mark =
            self.at.rest.strip_prefix('%').filter(|rest| rest.starts_with(is_word_char));
        after_mark.is_some()
            || self
                .at
                .rest
                .strip_prefix("ssa_")
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    }

    fn value_label(&mut self) -> Label {
        let mark = if self.at.sees("%") { 1 } else { "ssa_".len() };
        let text = &self.at.rest[mark..];
        let mut length = length_of(text, is_word_char);
        while let Some(after) = text[length..].strip_prefix('.')
            && let digits @ 1.. = length_of(after, |c| c.is_ascii_digit())
        {
            length += 1 + digits;
        }
        self.func.labels.claim(&self.at.advance(mark + length)[mark..])
    }

    pub fn definition_name(&mut self) -> Read<Name<'a>> {
        let label = self.value_label();
        let debug_name =
            self.at.eat(".").then(|| self.at.take_while(|c| !c.is_whitespace() && c != '='));
        Ok(Name { label, debug_name })
    }

    /// A value's name, and its debug name if it has one.
    pub fn used_value(&mut self, may_swizzle: bool) -> Value {
        let (start, label) = (self.at, self.value_label());
        let value = *self.names.values.entry(label).or_insert_with(|| {
            let value =
                self.func.insts.push(Inst { label, ..Inst::new(Op::Undef, Size::NONE, []) });
            self.names.awaited.insert(value, (start, None));
            value
        });
        if let Some(after_dot) = self.at.rest.strip_prefix('.') {
            match self.names.debug_names.get(&value).filter(|name| after_dot.starts_with(**name)) {
                Some(name) => _ = self.at.advance(1 + name.len()),
                // Where the definition has not been seen, only `xyzw` can be told from a name.
                None if !self.func[value].has_result() => {
                    let word = &after_dot[..length_of(after_dot, is_word_char)];
                    if !may_swizzle {
                        self.at.take_while(|c| !" ,)]".contains(c));
                    } else if !word.chars().all(|c| "xyzw".contains(c))
                        && !self.func[value].label.is_named()
                    {
                        self.at.advance(1 + word.len());
                    }
                }
                None => {}
            }
        }
        value
    }

    /// The value for a name, whether or not it has been used above.
    pub fn claim(&mut self, start: Cursor, name: Name<'a>, inst: Inst) -> Read<Value> {
        let inst = Inst { label: name.label, span: start.span(), ..inst };
        let value = match self.names.values.get(&name.label) {
            Some(&used) if self.names.awaited.remove(&used).is_some() => {
                self.func[used] = inst;
                used
            }
            Some(&other) => {
                let (name, line) =
                    (self.func.value_name(other), self.func[other].span.line().unwrap_or(0));
                return start.fail(format!(
                    "{name} is already defined on line {line}; a name without `%` can be assigned \
                     again"
                ));
            }
            None => self.func.insts.push(inst),
        };
        self.names.values.insert(name.label, value);
        self.names.debug_names.extend(name.debug_name.map(|debug_name| (value, debug_name)));
        Ok(value)
    }

    pub fn define(&mut self, start: Cursor, name: Name<'a>, inst: Inst) -> Read<Value> {
        let (value, block) = (self.claim(start, name, inst)?, self.block());
        self.func[block].insts.push(value);
        let inst = &self.func[value];
        if let Some(&[bits]) = inst.as_const() {
            let (depth, scope) = (self.names.scopes.len(), *self.names.scopes.last().unwrap_or(&0));
            self.names
                .constants
                .entry(signed_value(bits, inst.size.bits))
                .or_default()
                .push((value, depth, scope));
        }
        Ok(value)
    }
}

//! Where each function and each instruction stands in the text of the JSON.
//!
//! serde_json's values know no places. Its raw values are slices of the text, which tells theirs.

use std::collections::BTreeMap;

use phiscope_core::ir::Span;
use serde_json::value::RawValue;

/// Empty, or cut short, where the JSON is no Bril program.
pub struct Spans(Vec<FunctionSpans>);

struct FunctionSpans {
    function: Span,
    instructions: Vec<Span>,
}

impl Spans {
    pub fn find(text: &str) -> Self {
        let mut cursor = Cursor { text, offset: 0, line: 1, column: 1 };
        let mut all = Vec::new();
        for function in items_of(text, "functions") {
            let mut spans =
                FunctionSpans { function: cursor.span_of(function), instructions: Vec::new() };
            for instruction in items_of(function, "instrs") {
                spans.instructions.push(cursor.span_of(instruction));
            }
            all.push(spans);
        }
        Self(all)
    }

    pub fn function(&self, function: usize) -> Span {
        self.0.get(function).map_or(Span::None, |spans| spans.function)
    }

    pub fn instruction(&self, function: usize, instruction: usize) -> Span {
        let found = self.0.get(function).and_then(|spans| spans.instructions.get(instruction));
        found.copied().unwrap_or_default()
    }
}

/// The text of each item in the list that an object has under `key`.
fn items_of<'a>(object: &'a str, key: &str) -> Vec<&'a str> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(object).unwrap_or_default();
    let Some(list) = members.get(key) else { return Vec::new() };
    let items: Vec<&RawValue> = serde_json::from_str(list.get()).unwrap_or_default();
    items.into_iter().map(RawValue::get).collect()
}

/// Counts lines and columns, only ever forwards.
struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    column: u32,
}

impl Cursor<'_> {
    /// Of the first line of a slice of the text.
    fn span_of(&mut self, slice: &str) -> Span {
        let start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        for character in self.text[self.offset..start].chars() {
            if character == '\n' {
                self.line += 1;
                self.column = 1;
            } else {
                self.column += 1;
            }
        }
        self.offset = start;
        let length = slice.chars().take_while(|&character| character != '\n').count() as u32;
        Span::Text { line: self.line, column: self.column, length }
    }
}

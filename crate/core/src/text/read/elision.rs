//! Instructions with a part left out, as in `%3 = fadd %1, ...`. As much as is there is kept.

use super::Read;
use super::body::Reader;
use super::cursor::{Cursor, is_word_char};
use super::prose::without_comments;
use super::shape::ELLIPSES;
use crate::brackets::Brackets;
use crate::error::Diagnostic;
use crate::ir::{Inst, Intrinsic, Size};

impl<'a> Reader<'_, 'a> {
    /// For a right side, from `start` on, that gave `error`. If it is cut, it still gives a value.
    pub fn elided_value(
        &mut self,
        start: Cursor<'a>,
        size: Option<Size>,
        error: Diagnostic,
    ) -> Read<Inst> {
        let text = statement_at(start);
        // As in `load_const (limit)`.
        let has_placeholder = self.fragment.is_some()
            && start.sees("load_const")
            && error.message.starts_with("expected a number");
        if !has_placeholder && !has_ellipsis(text) {
            return Err(error);
        }
        self.scope.guess(start, "part of this is left out; took it to give some value");
        self.skip_statement(start);
        Ok(Inst::intrinsic(Intrinsic::Any, size.unwrap_or(Size::WORD), &[]))
    }

    /// The same for a store or a call. The values that it shows stay in use, so that they are not dead.
    pub fn elided_effect(&mut self, start: Cursor<'a>, error: Diagnostic) -> Read<Option<Inst>> {
        let text = statement_at(start);
        if !has_ellipsis(text) {
            return Err(error);
        }
        let rest_after = start.rest.len() - text.len();
        let mut shown = Vec::new();
        self.at = start;
        while self.at.rest.len() > rest_after && !self.at.at_end() {
            if self.sees_value() {
                shown.push(self.used_value(false));
            } else if self.at.take_while(is_word_char).is_empty() {
                self.at.advance_one_character();
            }
        }
        shown.retain(|value| !self.registers.contains_key(value));
        self.scope.guess(start, "part of this is left out; took it only to use the values shown");
        self.skip_statement(start);
        Ok((!shown.is_empty()).then(|| Inst::intrinsic(Intrinsic::Use, Size::NONE, &shown)))
    }

    /// If the indices here are cut, as in `(base=2, wrmask=x, src_ty...`, those that are whole.
    pub fn elided_indices(&mut self) -> Option<String> {
        let start = self.at;
        let inside = start.clone().group().unwrap_or_else(|_| &statement_at(start)[1..]);
        if !has_ellipsis(inside) {
            return None;
        }
        self.scope.guess(start, "some indices are left out; took them to be the usual ones");
        if self.at.group().is_err() {
            self.skip_statement(start);
        }
        let indices = without_comments(inside);
        let whole = Brackets::ROUND
            .split_at_commas(&indices)
            .filter(|index| !index.is_empty() && !has_ellipsis(index));
        Some(whole.collect::<Vec<_>>().join(", "))
    }

    /// After an instruction that is whole without it.
    pub fn skip_trailing_ellipsis(&mut self) {
        let start = self.at;
        if self.at.eat_ellipsis() {
            self.scope.guess(start, "took `...` for a part that does not matter here");
        }
    }

    fn skip_statement(&mut self, start: Cursor<'a>) {
        self.at = start;
        self.at.advance(statement_at(start).len());
        self.brackets = 0;
    }
}

fn statement_at(start: Cursor<'_>) -> &str {
    start.rest.split(['{', '}', ';']).next().unwrap_or_default()
}

fn has_ellipsis(text: &str) -> bool {
    // Every list of indices comes here, and nearly all are spared the copy by this test.
    if !text.contains("..") && !text.contains("snip") && text.is_ascii() {
        return false;
    }
    let code = without_comments(text);
    code.contains("..") || ELLIPSES.iter().any(|mark| code.contains(mark))
}

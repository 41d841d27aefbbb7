//! Tells control flow from other statements, and reads the jumps.

use super::gotos::{end_with_goto, read_conditional_goto, read_goto, read_label};
use super::labels::is_label_char;
use super::right_side::{read_condition, read_use};
use super::structure::{
    open_construct, read_closing_brace, read_opening_brace, settle_else, start_else,
};
use crate::ir::{Jump, Seam};
use crate::spelling::spelled_enum;
use crate::text::read::lexical::prose::LineKind;
use crate::text::read::lexical::{Cursor, Read};
use crate::text::read::state::{Ending, Reader};
use crate::text::words::DivergenceMark;

/// A piece of control flow. Where it has a cursor, that stands after its first word.
pub enum Control<'a> {
    Label,
    ClosingBrace,
    Else(Cursor<'a>),
    Keyword(Keyword, Cursor<'a>),
    /// `...` for whole statements.
    Omission(Cursor<'a>),
}

spelled_enum! {
    Keyword {
        Block = "block",
        If = "if",
        Loop = "loop",
        Goto = "goto",
        Break = "break",
        Continue = "continue",
        Return = "return",
        Halt = "halt",
        Abort = "abort",
    }
}

impl<'a> Control<'a> {
    pub fn seen_at(at: Cursor<'a>) -> Option<Self> {
        if at.sees("}") {
            return Some(Self::ClosingBrace);
        }
        let mut after = at;
        let mut word = after.take_while(is_label_char);
        if !word.is_empty() && after.sees(":") && !after.sees(":=") {
            return Some(Self::Label);
        }
        if word == "else" {
            return Some(Self::Else(after));
        }
        if DivergenceMark::named(word).is_some() {
            word = after.take_while(is_label_char);
        }
        match Keyword::named(word) {
            Some(keyword) if !at.sees_assignment() => Some(Self::Keyword(keyword, after)),
            _ => after_omission(at).map(Self::Omission),
        }
    }

    pub fn read(self, reader: &mut Reader<'a>) -> Read {
        let start = reader.at;
        if !matches!(self, Self::Else(_)) {
            settle_else(reader);
        }
        if let Self::Else(after) | Self::Keyword(_, after) | Self::Omission(after) = self {
            reader.at = after;
        }
        match self {
            Self::Label => read_label(reader),
            Self::ClosingBrace => read_closing_brace(reader),
            Self::Else(_) => read_else_arm(reader, start),
            Self::Keyword(keyword, _) => read_after_keyword(reader, keyword, start),
            Self::Omission(_) => {
                skip_omitted_code(reader, start);
                Ok(())
            }
        }
    }
}

fn read_after_keyword<'a>(reader: &mut Reader<'a>, keyword: Keyword, start: Cursor<'a>) -> Read {
    match keyword {
        Keyword::Block => read_label(reader),
        Keyword::If => read_if(reader, start, Ending::Alone),
        Keyword::Loop => open_construct(reader, start, Seam::Loop, Ending::Alone),
        Keyword::Goto => read_goto(reader),
        Keyword::Break => read_jump(reader, start, Jump::Break),
        Keyword::Continue => read_jump(reader, start, Jump::Continue),
        Keyword::Return => read_jump(reader, start, Jump::Return),
        Keyword::Halt | Keyword::Abort => read_jump(reader, start, Jump::Halt),
    }
}

/// `if c {`, or `if c goto L`.
fn read_if<'a>(reader: &mut Reader<'a>, start: Cursor<'a>, ending: Ending) -> Read {
    if reader.blocks.uses_gotos {
        reader.require_open_block()?;
    }
    let condition = read_condition(reader)?;
    reader.at.eat_word("then");
    if reader.at.eat_word("goto") {
        return read_conditional_goto(reader, condition);
    }
    open_construct(reader, start, Seam::If(condition), ending)
}

fn read_else_arm<'a>(reader: &mut Reader<'a>, start: Cursor<'a>) -> Read {
    start_else(reader, start)?;
    if reader.at.eat_word("if") {
        return read_if(reader, start, Ending::WithElse);
    }
    read_opening_brace(reader)
}

fn read_jump<'a>(reader: &mut Reader<'a>, start: Cursor<'a>, jump: Jump) -> Read {
    reader.require_open_block()?;
    if matches!(jump, Jump::Break | Jump::Continue) {
        if reader.blocks.uses_gotos {
            return start.fail(format!("`{jump}` cannot stand in a body that uses goto"));
        }
        if let Some(fragment) = &mut reader.fragment
            && !reader.blocks.open.iter().rev().any(|open| open.part.is_of_loop())
        {
            fragment.stray_jump.get_or_insert(start);
        }
    }
    if jump == Jump::Return && !reader.at.at_statement_end() {
        read_use(reader, start)?;
    }
    reader.block_data().seam_span = reader.line_span();
    // In a goto body, a `return` is only a goto to the end block.
    if !reader.blocks.uses_gotos || jump == Jump::Halt {
        reader.block_data().jump = Some(jump);
    }
    if reader.blocks.uses_gotos {
        let end = reader.blocks.refer_to(None, start);
        end_with_goto(reader, Seam::Goto(end));
    }
    Ok(())
}

/// `... = x` is no omission, but a textbook's way to use a value.
fn after_omission(mut at: Cursor) -> Option<Cursor> {
    let has_ellipsis = at.eat_ellipsis();
    (has_ellipsis && !at.sees("=") && !at.sees("←")).then_some(at)
}

fn skip_omitted_code(reader: &mut Reader, start: Cursor) {
    // As in `... twenty more like this ...`.
    let next = reader.at.rest.split([';', '}']).next().unwrap_or_default();
    if !LineKind::of(next).is_code() {
        reader.at.take_while(|c| c != '}');
    }
    reader.scope.guess(start, "took `...` for code that does not matter here");
    // The block's successors may be among what is left out.
    let block = reader.block();
    if let Some(fragment) = &mut reader.fragment {
        fragment.successors.pop_if(|stated| stated.block == block);
    }
}

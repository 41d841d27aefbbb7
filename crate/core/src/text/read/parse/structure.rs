//! The braces of `if` and `loop`. Each piece of syntax ends one block and starts the next.

use super::enclosure::guess_enclosure;
use crate::ir::{Hint, Seam};
use crate::limits;
use crate::text::read::lexical::{Cursor, Read};
use crate::text::read::state::{Construct, Ending, Part, Reader};
use crate::text::words::Keyword;

/// The `{` of an `if` or a `loop`, whose keyword is at `start`.
pub fn open_construct<'a>(
    reader: &mut Reader<'a>,
    start: Cursor<'a>,
    seam: Seam,
    ending: Ending,
) -> Read {
    if reader.blocks.uses_gotos {
        return start.fail("a body that uses goto cannot also hold `if { }` or `loop { }`");
    }
    if reader.blocks.open.len() == limits::NESTING {
        let limit = limits::NESTING;
        return start.fail(format!("this nests more than {limit} deep, which is the limit"));
    }
    reader.block_data().hint = hint_before_brace(start.rest);
    // Mesa prints the brace inside the comment that holds the hint.
    if reader.at.sees("//") && reader.at.rest.ends_with('{') {
        reader.at.advance(reader.at.rest.len() - 1);
    }
    read_opening_brace(reader)?;
    let part = if seam == Seam::Loop { Part::Body } else { Part::Then };
    reader.blocks.open.push(Construct { start, part, ending });
    end_block_with(reader, seam);
    reader.constants.open_scope();
    Ok(())
}

/// Only a comment that is the hint and nothing else: `// do not unroll` is no `unroll`.
fn hint_before_brace(line: &str) -> Option<Hint> {
    let (head, _) = line.split_once('{')?;
    let (_, comment) = head.split_once('/')?;
    comment.split(['/', '*']).find_map(|text| Hint::named(text.trim()))
}

/// It may stand on the next line.
pub fn read_opening_brace(reader: &mut Reader) -> Read {
    reader.blocks.awaits_brace = reader.at.at_end();
    if reader.blocks.awaits_brace { Ok(()) } else { reader.at.expect("{") }
}

pub fn start_else(reader: &mut Reader, keyword: Cursor) -> Read {
    if reader.blocks.open.last().is_none_or(|open| open.part != Part::Then) {
        return keyword.fail("this `else` belongs to no `if`");
    }
    if !reader.blocks.awaits_else {
        let Some(fragment) = &mut reader.fragment else {
            return keyword.fail("expected `}` before `else`");
        };
        fragment.guessed_a_brace = true;
        reader.scope.guess(keyword, "assumed a `}` before this `else`");
    }
    reader.blocks.awaits_else = false;
    switch_part(reader, Part::Else, Seam::Else);
    Ok(())
}

pub fn read_closing_brace(reader: &mut Reader) -> Read {
    let brace = reader.at;
    reader.at.expect("}")?;
    if reader.blocks.open.is_empty() && reader.blocks.opening.is_none() {
        guess_enclosure(reader, brace)?;
    }
    match reader.blocks.open.last().map(|open| open.part) {
        None => reader.blocks.is_closed = true,
        Some(Part::Then) => reader.blocks.awaits_else = true,
        Some(Part::Body) if sees_continue_construct(reader.at) => {
            reader.at.word();
            reader.at.expect("{")?;
            switch_part(reader, Part::Continue, Seam::ContinueConstruct);
        }
        Some(_) => close_construct(reader),
    }
    Ok(())
}

fn sees_continue_construct(at: Cursor) -> bool {
    at.rest
        .strip_prefix(Keyword::Continue.name())
        .is_some_and(|rest| rest.trim_start().starts_with('{'))
}

/// Closes an `if` whose `}` turns out to have no `else` after it.
pub fn settle_else(reader: &mut Reader) {
    if reader.blocks.awaits_else {
        reader.blocks.awaits_else = false;
        close_construct(reader);
    }
}

/// The innermost one, with the chain of `else if` that it ends.
pub fn close_construct(reader: &mut Reader) {
    while let Some(Construct { part, ending, .. }) = reader.blocks.open.pop() {
        if part == Part::Then {
            end_block_with(reader, Seam::Else);
        }
        end_block_with(reader, if part.is_of_loop() { Seam::EndLoop } else { Seam::EndIf });
        reader.constants.close_scope();
        if ending == Ending::Alone {
            break;
        }
    }
}

fn switch_part(reader: &mut Reader, part: Part, seam: Seam) {
    if let Some(open) = reader.blocks.open.last_mut() {
        open.part = part;
    }
    end_block_with(reader, seam);
    reader.constants.close_scope();
    reader.constants.open_scope();
}

fn end_block_with(reader: &mut Reader, seam: Seam) {
    let span = reader.line_span();
    let block = reader.block_data();
    block.seam = seam;
    if block.jump.is_none() {
        block.seam_span = span;
    }
    reader.start_block();
}

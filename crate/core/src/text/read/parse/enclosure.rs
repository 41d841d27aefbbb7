//! A fragment may start inside an `if` or a `loop`. Its `}` then closes what the text never
//! opened, and all that has been read so far is put inside such a construct.

use super::terms::any;
use crate::ir::{BlockLabel, Jump, Seam, Size};
use crate::limits;
use crate::text::read::lexical::{Cursor, Read};
use crate::text::read::state::{Construct, Ending, Fragment, Part, Reader};
use crate::text::words::Keyword;

/// Opens a construct for the brace to close, unless that may as well end the function.
pub fn guess_enclosure<'a>(reader: &mut Reader<'a>, brace: Cursor<'a>) -> Read {
    let Some(fragment) = &reader.fragment else { return Ok(()) };
    let Some(part) = closed_part(reader, fragment, brace)? else { return Ok(()) };
    if reader.blocks.uses_gotos || fragment.enclosures == limits::NESTING {
        return brace.fail("this `}` closes nothing");
    }
    let what = if part == Part::Body { "a loop" } else { "an `if` that can go either way" };
    let message = format!("this closes something from before the fragment; took it for {what}");
    reader.scope.guess(brace, message);
    open_at_top(reader, part, brace);
    if let Some(fragment) = &mut reader.fragment {
        fragment.enclosures += 1;
        if part == Part::Body {
            fragment.stray_jump = None;
        }
    }
    Ok(())
}

fn closed_part(reader: &Reader, fragment: &Fragment, brace: Cursor) -> Read<Option<Part>> {
    let jump = reader.func[reader.block()].jump;
    let distance = distance_to_successor(reader, fragment, brace);
    let loops_back = jump.is_none() && distance.is_some_and(|distance| distance <= 0);
    if reader.at.sees_keyword(Keyword::Else) {
        return Ok(Some(Part::Then));
    }
    if reader.at.sees_keyword(Keyword::Continue) || loops_back {
        return Ok(Some(Part::Body));
    }
    if brace.line >= fragment.last_code_line {
        return Ok(None);
    }
    match (jump, distance) {
        (Some(Jump::Break), Some(1)) => Ok(Some(Part::Body)),
        (None | Some(Jump::Break), Some(_)) => Ok(Some(Part::Else)),
        _ => brace.fail(
            "this `}` closes nothing; if the text starts inside an `if` or a `loop`, include the \
             line that opens it",
        ),
    }
}

/// By how many blocks the current one's `succs` comment leads on, if it names just one.
fn distance_to_successor(reader: &Reader, fragment: &Fragment, brace: Cursor) -> Option<i64> {
    let stated = fragment.successors.last().filter(|stated| stated.block == reader.block())?;
    let [BlockLabel::Number(successor)] = stated.labels[..] else { return None };
    let own = match reader.blocks.stated_number(&reader.func, stated.block) {
        Some(own) => own,
        // Blocks are numbered in text order, so the header below tells what a missing one would.
        None => fragment.block_after_brace.get(&brace.line)?.checked_sub(1)?,
    };
    Some(i64::from(successor) - i64::from(own))
}

/// Adds the blocks that lead into the part, ahead of all others.
fn open_at_top<'a>(reader: &mut Reader<'a>, part: Part, brace: Cursor<'a>) {
    let before = reader.detached_block(Seam::Loop);
    let mut front = vec![before];
    if part != Part::Body {
        let condition = reader.make(reader.span_from(brace), any(Size::BOOL));
        reader.func[before].insts.push(condition);
        reader.func[before].seam = Seam::If(condition);
    }
    if part == Part::Else {
        front.push(reader.detached_block(Seam::Else));
    }
    reader.func.layout.splice(..0, front);
    reader.constants.forget_all();
    reader.blocks.open.push(Construct { start: brace, part, ending: Ending::Alone });
}

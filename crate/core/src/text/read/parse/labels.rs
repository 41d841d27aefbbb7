//! The names of blocks: `b3`, `block_3`, `Head`, `loop.exit`.

use crate::ir::BlockLabel;
use crate::text::read::lexical::{Cursor, Read, is_word_char};
use crate::text::read::state::{Reader, ReferenceId};

pub fn is_label_char(c: char) -> bool {
    is_word_char(c) || c == '.'
}

pub fn read_block_name(at: &mut Cursor) -> Read<BlockLabel> {
    match at.take_while(is_label_char) {
        "" => at.expected("the name of a block"),
        text => Ok(BlockLabel::parse(text)),
    }
}

/// A block that a goto or a phi names. It may come further down.
pub fn read_reference(reader: &mut Reader) -> Read<ReferenceId> {
    let start = reader.at;
    let label = read_block_name(&mut reader.at)?;
    Ok(reader.blocks.refer_to(Some(label), start))
}

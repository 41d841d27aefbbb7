//! Where a fragment's braces had to be guessed, Mesa's `succs` comments check the guess.

use crate::analysis::Cfg;
use crate::ir::{Block, Jump};
use crate::text::read::lexical::{Cursor, Read};
use crate::text::read::state::{Reader, StatedSuccessors};

pub struct StatedEdges<'a> {
    from: Block,
    to: Vec<Block>,
    line: Cursor<'a>,
}

/// The comments whose blocks are all in the text.
pub fn collect<'a>(reader: &Reader<'a>) -> Vec<StatedEdges<'a>> {
    match &reader.fragment {
        Some(fragment) if fragment.guessed_a_brace => {
            fragment.successors.iter().filter_map(|stated| edges_of(reader, stated)).collect()
        }
        _ => Vec::new(),
    }
}

fn edges_of<'a>(reader: &Reader, stated: &StatedSuccessors<'a>) -> Option<StatedEdges<'a>> {
    let mut to = Vec::new();
    for label in &stated.labels {
        to.push(*reader.blocks.by_label.get(label)?);
    }
    Some(StatedEdges { from: stated.block, to, line: stated.line })
}

pub fn check(reader: &Reader, stated: &[StatedEdges], cfg: &Cfg) -> Read {
    for StatedEdges { from, to, line } in stated {
        let leaves = matches!(reader.func[*from].jump, Some(Jump::Return | Jump::Halt))
            || *from == reader.block();
        if !leaves && !to.iter().all(|next| cfg.succs(*from).contains(next)) {
            return line.fail(
                "a `}` is missing near here: the braces do not lead where this `succs` comment \
                 says",
            );
        }
    }
    Ok(())
}

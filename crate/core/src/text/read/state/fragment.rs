//! What is kept about text that is plainly cut out of something, to guess the rest from.

use rustc_hash::FxHashMap;

use crate::ir::{Block, BlockLabel};
use crate::text::read::lexical::Cursor;
use crate::text::read::lexical::prose::LineKind;
use crate::text::read::lexical::shape::is_mesa_code;
use crate::text::words::Keyword;

#[derive(Default)]
pub struct Fragment<'a> {
    pub is_from_mesa: bool,
    /// The last line that is more than a closing brace.
    pub last_code_line: u32,
    /// By the line of a `}`, the number of the block whose header comes next.
    pub block_after_brace: FxHashMap<u32, u32>,
    /// They tell whether a guess at a brace was right.
    pub successors: Vec<StatedSuccessors<'a>>,
    pub guessed_a_brace: bool,
    /// The first `break` or `continue` that stands in no loop.
    pub stray_jump: Option<Cursor<'a>>,
    /// How many constructs were taken to start before the fragment.
    pub enclosures: usize,
}

/// One of Mesa's `succs` comments.
pub struct StatedSuccessors<'a> {
    pub block: Block,
    pub line: Cursor<'a>,
    pub labels: Vec<BlockLabel>,
}

impl<'a> Fragment<'a> {
    pub fn new(lines: &[Cursor]) -> Self {
        let is_from_mesa = lines.iter().any(|line| is_mesa_code(line.rest));
        let last_code = if is_from_mesa {
            lines.iter().rfind(|line| LineKind::of(line.rest).is_code() && !line.sees("}"))
        } else {
            lines.iter().rfind(|line| !line.at_end() && line.rest != "}")
        };
        Self {
            is_from_mesa,
            last_code_line: last_code.map_or(0, |line| line.line),
            block_after_brace: blocks_after_braces(lines),
            ..Self::default()
        }
    }

    /// Keeps the line's `succs` comment, if it has one.
    pub fn note_successors(&mut self, block: Block, line: Cursor<'a>) {
        let Some((_, list)) = line.text.split_once("succs:") else { return };
        let names = list.split_ascii_whitespace().take_while(|name| name.starts_with('b'));
        let labels = names.map(BlockLabel::parse).collect();
        self.successors.push(StatedSuccessors { block, line, labels });
    }
}

fn blocks_after_braces(lines: &[Cursor]) -> FxHashMap<u32, u32> {
    let mut numbers = FxHashMap::default();
    let mut brace = None;
    for &(mut line) in lines.iter().filter(|line| !line.at_end()) {
        line.divergence_mark();
        if let Some(brace) = brace
            && line.eat_keyword(Keyword::Block)
        {
            let label = BlockLabel::parse(line.word());
            if let BlockLabel::Number(number) = label {
                numbers.insert(brace, number);
            }
        }
        brace = line.sees("}").then_some(line.line);
    }
    numbers
}

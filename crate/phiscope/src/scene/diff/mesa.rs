//! The lines of Mesa's syntax, with the keys of what they name.
//!
//! That syntax numbers in text order, so `%7` is the eighth value and `b3` the fourth block.

use phiscope_core::ir::{Block, Function, Module, Op, Value};
use phiscope_core::text::print_mesa;
use phiscope_protocol::scene::{Code, Span, Token};

use super::listing::Listing;
use crate::frame::{BlockLines, Frame, lines_of_end, lines_of_row};
use crate::scene::comparer::Comparer;

pub fn mesa_listing(frame: &Frame, comparer: &Comparer) -> Listing {
    let alone = Module {
        functions: vec![frame.func().clone()],
        globals: frame.module.globals.clone(),
        ..Module::default()
    };
    let numbering = Numbering::new(frame);
    let mut reader = LineReader::new(frame.func());
    let mut listing = Listing::default();
    for line in print_mesa(&alone).trim_end().lines() {
        let fingerprint = comparer.fingerprint(&numbering.marked(without_edges(line)));
        // What is shown has no spans: the page would take `%7` for the value of that name.
        listing.push(0, Code::plain(line.trim_end().into()), reader.lines_of(line), fingerprint);
    }
    listing
}

/// The comments that list a block's edges only repeat what other lines say.
fn without_edges(line: &str) -> &str {
    let comment = line.find("// preds:").or_else(|| line.find("// succs:"));
    line[..comment.unwrap_or(line.len())].trim()
}

/// Follows the text, in which a block's label comes before one line for each of its instructions.
struct LineReader<'a> {
    func: &'a Function,
    block_lines: BlockLines<'a>,
    following: std::slice::Iter<'a, Block>,
    block: Option<Block>,
    /// Those of that block that are yet to come, the next one last.
    insts: Vec<Value>,
}

impl<'a> LineReader<'a> {
    fn new(func: &'a Function) -> Self {
        let block_lines = BlockLines::new(func);
        Self { func, block_lines, following: func.layout.iter(), block: None, insts: Vec::new() }
    }

    /// The source lines of the text's next line.
    fn lines_of(&mut self, line: &str) -> Vec<u32> {
        if let Some(value) = self.insts.pop() {
            return lines_of_row(self.func, &[value]);
        }
        match (line.split_whitespace().next(), self.block) {
            (Some("block"), _) => {
                self.start_block();
                Vec::from_iter(self.block.and_then(|block| self.block_lines.of_label(block)))
            }
            (Some("}" | "//") | None, _) | (_, None) => Vec::new(),
            (_, Some(block)) => lines_of_end(self.func, block, &[]),
        }
    }

    fn start_block(&mut self) {
        self.block = self.following.next().copied();
        let Some(block) = self.block else { return };
        for &value in self.func[block].insts.iter().rev() {
            self.insts.push(value);
            // The result of a call has a line of its own.
            if matches!(self.func[value].op, Op::Call(_)) && self.func[value].has_result() {
                self.insts.push(value);
            }
        }
    }
}

/// The key for each number.
struct Numbering {
    values: Vec<u32>,
    blocks: Vec<u32>,
}

impl Numbering {
    fn new(frame: &Frame) -> Self {
        let func = frame.func();
        let results = func.placed().filter(|&(_, value)| func[value].has_result());
        let blocks = func.layout.iter().chain([&Function::END]);
        Self {
            values: results.map(|(_, value)| frame.keys.value(value)).collect(),
            blocks: blocks.map(|&block| frame.keys.block(block)).collect(),
        }
    }

    fn marked(&self, line: &str) -> Code {
        // Anywhere else, `b3` is the name of a variable or a field.
        let names_blocks =
            line.starts_with("block ") || line.contains("goto ") || line.contains(" = phi ");
        let is_gap = |c: char| !c.is_alphanumeric() && c != '%' && c != '_';
        let mut spans = Vec::new();
        let mut start = 0;
        for piece in line.split_inclusive(is_gap) {
            let word = piece.trim_end_matches(is_gap);
            let token = match word.split_at_checked(1) {
                Some(("%", number)) => key(&self.values, number).map(Token::Use),
                Some(("b", number)) if names_blocks => key(&self.blocks, number).map(Token::Block),
                _ if start == 0 && matches!(word, "div" | "con") => Some(Token::Detail),
                _ => None,
            };
            if let Some(token) = token {
                spans.push(Span { start, end: start + word.len(), token });
            }
            start += piece.len();
        }
        Code { text: line.into(), spans }
    }
}

fn key(keys: &[u32], number: &str) -> Option<u32> {
    keys.get(number.parse::<usize>().ok()?).copied()
}

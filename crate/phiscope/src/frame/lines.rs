//! The source lines of what is drawn or listed. The first of each list is the one to look at.

use std::collections::BTreeSet;

use phiscope_core::ir::{Block, Function, Lines, Module, Seam, Value};
use phiscope_protocol::FunctionLines;
use rustc_hash::FxHashSet;

/// A row shows several instructions, and the literals that they read.
pub fn lines_of_row(func: &Function, values: &[Value]) -> Vec<u32> {
    let mut lines = Lines::default();
    for &value in values {
        lines.add(&func.lines(value));
        for operand in &func[value].operands {
            if func[operand.value].is_unnamed_literal() {
                lines.own.extend(func.lines(operand.value).own);
            }
        }
    }
    in_order(values.first().and_then(|&value| func.line(value)), lines)
}

/// `values` are the instructions that are written in the block's test.
pub fn lines_of_end(func: &Function, block: Block, values: &[Value]) -> Vec<u32> {
    let data = &func[block];
    // A reader puts the goto into a block on the line of that block's label.
    if let Seam::Goto(target) = data.seam
        && data.seam_span == func[target].span
    {
        return Vec::new();
    }
    let mut lines = in_order(None, func.lines_of_end(block));
    for line in lines_of_row(func, values) {
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}

fn in_order(first: Option<u32>, lines: Lines) -> Vec<u32> {
    let mut ordered = Vec::from_iter(first);
    let calls = lines.calls.difference(&lines.own);
    ordered.extend(lines.own.iter().chain(calls).filter(|&&line| Some(line) != first));
    ordered
}

pub struct BlockLines<'a> {
    func: &'a Function,
    /// Those that ever had an instruction or a jump.
    statement_lines: FxHashSet<u32>,
}

impl<'a> BlockLines<'a> {
    pub fn new(func: &'a Function) -> Self {
        let spans = func.insts.values().map(|inst| inst.span);
        let jumping = func.blocks.values().filter(|data| data.jump.is_some());
        let spans = spans.chain(jumping.map(|data| data.seam_span));
        Self { func, statement_lines: spans.filter_map(|span| span.line()).collect() }
    }

    /// A label or a goto that the source does not spell out has the span of the statement before it.
    fn is_written_out(&self, line: u32) -> bool {
        !self.statement_lines.contains(&line)
    }

    /// The line that only starts the block, such as a label or `do {`.
    pub fn of_label(&self, block: Block) -> Option<u32> {
        self.func[block].span.line().filter(|&line| self.is_written_out(line))
    }

    pub fn of_block(&self, block: Block) -> Vec<u32> {
        let func = self.func;
        let mut lines = Lines::of(self.of_label(block));
        for &value in &func[block].insts {
            // A literal is shown where it is used.
            if !func[value].is_unnamed_literal() {
                let Lines { own, calls } = func.lines(value);
                lines.own.extend(own);
                lines.calls.extend(calls);
            }
        }
        let has_row = func[block].jump.is_some() || func[block].seam.condition().is_some();
        let of_end = lines_of_end(func, block, &[]).into_iter();
        lines.own.extend(of_end.filter(|&line| has_row || self.is_written_out(line)));
        in_order(None, lines)
    }
}

/// Which lines each function has code of.
pub fn lines_by_function(module: &Module) -> Vec<FunctionLines> {
    let mut all = Vec::new();
    for func in &module.functions {
        let blocks = BlockLines::new(func);
        let mut lines = BTreeSet::new();
        for &block in &func.layout {
            lines.extend(blocks.of_block(block));
        }
        for (_, value) in func.placed().filter(|&(_, value)| func[value].is_literal()) {
            lines.extend(func.lines(value).own);
        }
        all.push(FunctionLines { name: func.name.clone(), lines: lines.into_iter().collect() });
    }
    all
}

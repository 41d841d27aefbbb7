//! Where each `if` and `loop` of a structured body starts and ends. This is what Mesa keeps as a
//! tree of control-flow nodes; here it is found by matching seams, as one matches brackets.
//!
//! A *position* is an index into the function's layout, so a construct is a range of positions.
//! Each line here stands for a block, and shows the seam that follows it:
//!
//! ```text
//! 0  loop {          the loop's `before`
//! 1    if %c {       its header, and the `if`'s `before`
//! 2    } else {      `then_last`
//! 3    }             `else_last`
//! 4  }               the `if`'s `after`, and the loop's `body_last` and `last`
//! 5                  the loop's `after`
//! ```

use std::ops::RangeInclusive;

use crate::ir::{Function, Id, Loop, Seam, Table};

/// Empty for a goto body.
#[derive(Debug, Default)]
pub struct Structure {
    /// In text order, as are the loops.
    pub ifs: Vec<IfSpan>,
    pub loops: Table<Loop, LoopSpan>,
    /// By position: the index of the `if` or loop that the block's seam is part of.
    constructs: Vec<u32>,
    /// By position: the innermost loop around the block.
    innermost: Vec<Option<Loop>>,
}

#[derive(Clone, Copy, Debug)]
pub struct IfSpan {
    /// The block that ends in the condition.
    pub before: usize,
    pub then_last: usize,
    pub else_last: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct LoopSpan {
    /// The preheader.
    pub before: usize,
    /// Less than `last` when a continue construct follows the body.
    pub body_last: usize,
    pub last: usize,
    pub parent: Option<Loop>,
}

/// Stands for the end of a construct until its seam is met. None can end at the entry block.
const NOT_MET: usize = 0;

impl Structure {
    pub fn new(func: &Function) -> Self {
        let mut structure = Self::default();
        if func.is_structured() {
            structure.match_seams(func);
        }
        structure
    }

    /// The `if` that the seam at this position opens, divides or closes.
    pub fn if_at(&self, position: usize) -> IfSpan {
        self.ifs[self.constructs[position] as usize]
    }

    /// The loop that the seam at this position opens, divides or closes.
    pub fn loop_at(&self, position: usize) -> Loop {
        Loop(self.constructs[position])
    }

    pub fn innermost_loop(&self, position: usize) -> Option<Loop> {
        *self.innermost.get(position)?
    }

    fn match_seams(&mut self, func: &Function) {
        self.constructs = vec![0; func.layout.len()];
        self.innermost = vec![None; func.layout.len()];
        // The indices of the constructs that have started and not ended.
        let mut open = Vec::new();
        let mut innermost = None;
        for (position, &block) in func.layout.iter().enumerate() {
            self.innermost[position] = innermost;
            let mut construct = open.last().copied().unwrap_or(0);
            match func[block].seam {
                Seam::If(_) => {
                    construct = self.ifs.len();
                    self.ifs.push(IfSpan::opening_at(position));
                    open.push(construct);
                }
                Seam::Else => self.ifs[construct].then_last = position,
                Seam::EndIf => {
                    self.ifs[construct].else_last = position;
                    open.pop();
                }
                Seam::Loop => {
                    let id = self.loops.push(LoopSpan::opening_at(position, innermost));
                    innermost = Some(id);
                    construct = id.index();
                    open.push(construct);
                }
                Seam::ContinueConstruct => self.loops[Loop::new(construct)].body_last = position,
                Seam::EndLoop => {
                    let span = &mut self.loops[Loop::new(construct)];
                    span.close_at(position);
                    innermost = span.parent;
                    open.pop();
                }
                _ => {}
            }
            self.constructs[position] = construct as u32;
        }
    }
}

impl IfSpan {
    /// The positions that run when the condition has this value.
    pub fn arm(self, taken_when: bool) -> RangeInclusive<usize> {
        if taken_when {
            self.before + 1..=self.then_last
        } else {
            self.then_last + 1..=self.else_last
        }
    }

    /// Where the two arms meet.
    pub fn after(self) -> usize {
        self.else_last + 1
    }

    fn opening_at(before: usize) -> Self {
        Self { before, then_last: NOT_MET, else_last: NOT_MET }
    }
}

impl LoopSpan {
    pub fn header(self) -> usize {
        self.before + 1
    }

    pub fn positions(self) -> RangeInclusive<usize> {
        self.header()..=self.last
    }

    /// Where a `break` goes.
    pub fn after(self) -> usize {
        self.last + 1
    }

    /// Where a `continue` at this position goes.
    pub fn continue_target(self, position: usize) -> usize {
        let has_continue_construct = self.body_last < self.last;
        if has_continue_construct && position <= self.body_last {
            self.body_last + 1
        } else {
            self.header()
        }
    }

    fn opening_at(before: usize, parent: Option<Loop>) -> Self {
        Self { before, body_last: NOT_MET, last: NOT_MET, parent }
    }

    fn close_at(&mut self, last: usize) {
        self.last = last;
        if self.body_last == NOT_MET {
            self.body_last = last;
        }
    }
}

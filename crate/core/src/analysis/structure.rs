//! Where each `if` and `loop` of a structured body starts and ends, as positions in the layout.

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
    pub before: usize,
    /// Less than `last` when a continue construct follows the body.
    pub body_last: usize,
    pub last: usize,
    pub parent: Option<Loop>,
}

impl Structure {
    pub fn new(func: &Function) -> Self {
        let mut found = Self::default();
        if !func.is_structured() {
            return found;
        }
        found.constructs = vec![0; func.layout.len()];
        found.innermost = vec![None; func.layout.len()];
        let (mut open, mut innermost) = (Vec::new(), None);
        for (at, &block) in func.layout.iter().enumerate() {
            found.innermost[at] = innermost;
            let mut construct = open.last().copied().unwrap_or(0);
            match func[block].seam {
                Seam::If(_) => {
                    construct = found.ifs.len();
                    found.ifs.push(IfSpan { before: at, then_last: at, else_last: at });
                    open.push(construct);
                }
                Seam::Else => found.ifs[construct].then_last = at,
                Seam::EndIf => {
                    found.ifs[construct].else_last = at;
                    open.pop();
                }
                Seam::Loop => {
                    let span = LoopSpan { before: at, body_last: 0, last: 0, parent: innermost };
                    construct = found.loops.len();
                    innermost = Some(found.loops.push(span));
                    open.push(construct);
                }
                Seam::ContinueConstruct => found.loops[Loop::new(construct)].body_last = at,
                Seam::EndLoop => {
                    let span = &mut found.loops[Loop::new(construct)];
                    (span.last, innermost) = (at, span.parent);
                    if span.body_last == 0 {
                        span.body_last = at;
                    }
                    open.pop();
                }
                _ => {}
            }
            found.constructs[at] = construct as u32;
        }
        found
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
}

impl IfSpan {
    pub fn arm(self, taken_when: bool) -> RangeInclusive<usize> {
        match taken_when {
            true => self.before + 1..=self.then_last,
            false => self.then_last + 1..=self.else_last,
        }
    }

    pub fn after(self) -> usize {
        self.else_last + 1
    }
}

impl LoopSpan {
    pub fn header(self) -> usize {
        self.before + 1
    }

    pub fn positions(self) -> RangeInclusive<usize> {
        self.header()..=self.last
    }

    pub fn after(self) -> usize {
        self.last + 1
    }

    /// Where a `continue` at this position goes.
    pub fn continue_target(self, position: usize) -> usize {
        match self.body_last < self.last && position <= self.body_last {
            true => self.body_last + 1,
            false => self.header(),
        }
    }
}

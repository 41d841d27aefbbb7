//! One lane: its registers, its calls in progress, and what it is waiting for.

use std::cmp::Ordering;

use super::step::{Call, Code, FunctionCode, Meeting};
use super::{Site, Stop};
use crate::ir::{Operand, Value};
use crate::limits;
use crate::opcode::Cell;

pub(super) struct Lane {
    pub number: usize,
    pub state: State,
    pub stack: Stack,
    /// The step that runs next.
    pub next: usize,
    /// Instructions that it may still run. It is out of fuel below zero.
    pub fuel: i64,
    /// What its last call gave back.
    pub result: [Cell; 16],
    /// It has been demoted: it has no more effects, but goes on for its neighbours' derivatives.
    pub is_helper: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    NotStarted,
    Ready,
    Waiting(Meeting),
    Ended,
}

#[derive(Default)]
pub(super) struct Stack {
    /// The frames of all calls in progress, and then room for more.
    cells: Vec<Cell>,
    /// Where the innermost frame starts and ends.
    base: usize,
    top: usize,
    /// The innermost call's.
    pub function: usize,
    callers: Vec<Caller>,
    cell_limit: usize,
}

#[derive(Clone, Copy)]
struct Caller {
    function: usize,
    base: usize,
    resume: usize,
}

impl Lane {
    pub fn new(number: usize, fuel: i64) -> Self {
        Self {
            number,
            state: State::NotStarted,
            stack: Stack::default(),
            next: 0,
            fuel,
            result: [None; 16],
            is_helper: false,
        }
    }

    pub fn site(&self, value: Value) -> Site {
        Site { lane: self.number, function: self.stack.function, value }
    }

    /// Component `at` of the operand. `code` is that of the innermost call.
    pub fn read(&self, code: &FunctionCode, operand: &Operand, at: u8) -> Cell {
        self.stack.cells[self.stack.base + code.register(operand, at)? as usize]
    }

    pub fn read_all(&self, code: &FunctionCode, operand: &Operand) -> Vec<Cell> {
        (0..code.size_of(operand).width).map(|at| self.read(code, operand, at)).collect()
    }

    pub fn write(&mut self, code: &FunctionCode, value: Value, at: u8, cell: Cell) {
        self.stack.frame()[code.values[value].register as usize + usize::from(at)] = cell;
    }

    /// Which of two lanes is further on in the program.
    pub fn compare_progress(&self, other: &Self) -> Ordering {
        self.position().cmp(other.position())
    }

    pub fn is_in_same_call(&self, other: &Self) -> bool {
        self.stack.resume_points().eq(other.stack.resume_points())
    }

    fn position(&self) -> impl Iterator<Item = usize> {
        self.stack.resume_points().chain([self.next])
    }
}

impl Stack {
    pub fn new(code: &Code, function: usize, cell_limit: usize) -> Result<Self, Stop> {
        let frame = &code.functions[function].frame;
        if frame.len() > cell_limit {
            return Err(Stop::OutOfMemory);
        }
        Ok(Self {
            cells: frame.clone(),
            base: 0,
            top: frame.len(),
            function,
            callers: Vec::new(),
            cell_limit,
        })
    }

    /// The registers of the innermost call.
    #[inline(always)]
    pub fn frame(&mut self) -> &mut [Cell] {
        &mut self.cells[self.base..]
    }

    /// Whether the lane has started, and has not been retired.
    pub fn is_open(&self) -> bool {
        !self.cells.is_empty()
    }

    /// Calls in progress, without the entry function.
    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    #[inline(always)]
    pub fn push(&mut self, call: &Call, callee: &FunctionCode, resume: usize) -> Result<(), Stop> {
        if self.callers.len() == limits::CALL_DEPTH {
            return Err(Stop::OutOfStack);
        }
        let top = self.top + callee.frame.len();
        if top > self.cells.len() {
            self.grow(top)?;
        }
        let (outer, inner) = self.cells[self.base..top].split_at_mut(self.top - self.base);
        inner.copy_from_slice(&callee.frame);
        for &(from, to) in &call.arguments {
            inner[to as usize] = outer[from as usize];
        }
        self.callers.push(Caller { function: self.function, base: self.base, resume });
        self.function = call.function;
        self.base = self.top;
        self.top = top;
        Ok(())
    }

    /// Returns the step at which the caller goes on, or `None` in the entry function.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let caller = self.callers.pop()?;
        self.top = self.base;
        self.base = caller.base;
        self.function = caller.function;
        Some(caller.resume)
    }

    #[cold]
    fn grow(&mut self, length: usize) -> Result<(), Stop> {
        if length > self.cell_limit {
            return Err(Stop::OutOfMemory);
        }
        self.cells.resize(length, None);
        Ok(())
    }

    fn resume_points(&self) -> impl Iterator<Item = usize> {
        self.callers.iter().map(|caller| caller.resume)
    }
}

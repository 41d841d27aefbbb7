//! Lanes in lock-step: the interpreter's loop over blocks, instructions and calls.
//!
//! A `lane` here counts from the wave's first. The lane of a [`Site`] counts from the run's first.

use std::collections::BTreeMap;

use super::action::Action;
use super::frame::{CallFrame, Cursor};
use super::lane_set::LaneSet;
use super::registers::{Cells, Registers};
use super::world::World;
use super::{Inputs, Oracle, Runner, Site, Stop, Strictness, Watched};
use crate::ir::{Block, Jump, Operand, Size, Value};
use crate::limits;
use crate::opcode::Cell;

pub(super) struct Wave<'a> {
    pub runner: &'a Runner<'a>,
    pub world: World<'a>,
    /// How many lanes run together.
    pub width: usize,
    pub first_lane: usize,
    pub frame: CallFrame<'a>,
    pub callers: Vec<CallFrame<'a>>,
    pub registers: Registers,
    pub halted: LaneSet,
}

/// Blocks of one lane's path that are kept.
const WATCHED_PATH: usize = 4_096;

impl<'a> Wave<'a> {
    pub fn new(
        runner: &'a Runner<'a>,
        inputs: &'a Inputs,
        oracle: &'a mut Oracle,
        width: usize,
    ) -> Self {
        let mut world = World::new(inputs, oracle, runner.cell_limit);
        for func in &runner.module.functions {
            world.outcome.reached.push(func.blocks.side_table(false));
        }
        if runner.watched.is_some() {
            world.outcome.watched = vec![Watched::default(); inputs.lanes];
        }
        let mut registers = Registers::new(width);
        let frame = open_frame(runner, runner.module.entry(), &mut registers);
        Self {
            runner,
            world,
            width,
            first_lane: 0,
            frame,
            callers: Vec::new(),
            registers,
            halted: LaneSet::default(),
        }
    }

    /// Runs the lanes from `first_lane` on.
    pub fn run(&mut self, first_lane: usize, fuel: u64) -> Result<(), Stop> {
        if first_lane != self.first_lane {
            self.restart(first_lane);
        }
        let ended = self.run_until_stopped(fuel.saturating_mul(self.width as u64));
        self.keep_watched_values();
        while !self.callers.is_empty() {
            self.pop_frame();
            self.keep_watched_values();
        }
        ended?;
        if self.is_strict() { self.check_leaks() } else { Ok(()) }
    }

    fn restart(&mut self, first_lane: usize) {
        self.registers.close(self.frame.window);
        self.frame = open_frame(self.runner, self.frame.function, &mut self.registers);
        self.first_lane = first_lane;
        self.halted = LaneSet::default();
    }

    fn run_until_stopped(&mut self, steps: u64) -> Result<(), Stop> {
        let last_step = self.world.outcome.steps.saturating_add(steps);
        loop {
            let cursor = match self.frame.resume.take() {
                Some(after_call) => Some(after_call),
                None => self.enter_next_block(),
            };
            match cursor {
                Some(cursor) => self.run_block(cursor)?,
                None if self.callers.is_empty() => return Ok(()),
                None => self.return_to_caller()?,
            }
            if self.world.outcome.steps > last_step {
                return Err(Stop::OutOfFuel);
            }
            if self.world.cell_count() + self.registers.cell_count() > self.runner.cell_limit {
                return Err(Stop::OutOfMemory);
            }
        }
    }

    /// Picks the next block, and writes its phis.
    fn enter_next_block(&mut self) -> Option<Cursor> {
        let Cursor { block, active, .. } = self.frame.next_block(self.halted)?;
        self.world.outcome.reached[self.frame.function][block] = true;
        let phis = self.frame.func.phis(block);
        for lane in active {
            self.frame.write_phis(phis, lane, &mut self.registers);
            if self.is_watched() {
                self.add_to_watched_path(block, lane);
            }
        }
        Some(Cursor { block, index: phis.len(), active })
    }

    /// To its end, or to a call.
    fn run_block(&mut self, cursor: Cursor) -> Result<(), Stop> {
        let CallFrame { func, window, .. } = self.frame;
        let block = cursor.block;
        let lane_count = cursor.active.size();
        for (index, &value) in func[block].insts.iter().enumerate().skip(cursor.index) {
            let planned = &window.plan.values[value];
            let active = cursor.active.without(self.halted);
            self.world.outcome.steps += lane_count;
            if self.is_strict() {
                for lane in active {
                    self.check_operands(&func[value], planned, self.site(value, lane))?;
                }
            }
            if let Action::Call(callee) = planned.action {
                self.frame.resume = Some(Cursor { block, index: index + 1, active });
                return self.call(callee, value, active);
            }
            for lane in active {
                self.execute(&func[value], planned, self.site(value, lane))?;
            }
            self.registers.clear_idle_lanes_of_mask(window, planned, active);
        }
        for lane in cursor.active.without(self.halted) {
            self.leave_block(block, lane)?;
        }
        Ok(())
    }

    fn leave_block(&mut self, block: Block, lane: usize) -> Result<(), Stop> {
        self.world.outcome.steps += 1;
        let data = &self.frame.func[block];
        let successors = self.frame.window.plan.cfg.succs(block);
        let next = match (successors, data.seam.condition()) {
            (&[then, otherwise], Some(condition)) => match self.read(&condition.into(), 0, lane) {
                Some(0) => otherwise,
                Some(_) => then,
                None => return Err(Stop::Undefined(self.site(condition, lane))),
            },
            _ => successors[0],
        };
        self.frame.take_edge(block, next, lane, &self.registers);
        if data.jump == Some(Jump::Halt) {
            self.halted.insert(lane);
        }
        Ok(())
    }

    fn call(&mut self, callee: usize, call: Value, active: LaneSet) -> Result<(), Stop> {
        if self.callers.len() == limits::CALL_DEPTH {
            return Err(Stop::OutOfStack);
        }
        let mut frame = open_frame(self.runner, callee, &mut self.registers);
        frame.call = call;
        frame.keep_only(active);
        let caller = std::mem::replace(&mut self.frame, frame);
        self.callers.push(caller);
        Ok(())
    }

    /// Gives the call its result, in the lanes that made it.
    fn return_to_caller(&mut self) -> Result<(), Stop> {
        let call = self.frame.call;
        self.keep_watched_values();
        self.pop_frame();

        let CallFrame { func, window, resume, .. } = self.frame;
        if let Some(after_call) = resume
            && func[call].has_result()
        {
            let active = after_call.active.without(self.halted);
            let planned = &window.plan.values[call];
            for lane in active {
                self.execute(&func[call], planned, self.site(call, lane))?;
            }
            self.registers.clear_idle_lanes_of_mask(window, planned, active);
        }
        Ok(())
    }

    fn pop_frame(&mut self) {
        self.registers.close(self.frame.window);
        self.frame = self.callers.pop().expect("a call is in progress");
    }

    fn is_watched(&self) -> bool {
        self.runner.watched == Some(self.frame.function)
    }

    fn add_to_watched_path(&mut self, block: Block, lane: usize) {
        let path = &mut self.world.outcome.watched[self.first_lane + lane].path;
        if path.len() < WATCHED_PATH {
            path.push(block);
        }
    }

    fn keep_watched_values(&mut self) {
        if self.is_watched() {
            for lane in 0..self.width {
                let values = self.defined_values(lane);
                self.world.outcome.watched[self.first_lane + lane].values = values;
            }
        }
    }

    fn defined_values(&self, lane: usize) -> BTreeMap<Value, Vec<Cell>> {
        let mut values = BTreeMap::new();
        for (_, value) in self.frame.func.placed() {
            let cells = self.read_all(&value.into(), lane);
            if cells.iter().any(Option::is_some) {
                values.insert(value, cells.into_vec());
            }
        }
        values
    }

    pub fn is_strict(&self) -> bool {
        self.runner.strictness != Strictness::Lenient
    }

    fn site(&self, value: Value, lane: usize) -> Site {
        Site { lane: self.first_lane + lane, function: self.frame.function, value }
    }

    /// The site's lane, counting from the wave's first.
    pub fn lane_of(&self, site: Site) -> usize {
        site.lane - self.first_lane
    }

    pub fn size_of(&self, operand: &Operand) -> Size {
        self.frame.func.operand_size(*operand)
    }

    /// Component `at` of the operand.
    pub fn read(&self, operand: &Operand, at: u8, lane: usize) -> Cell {
        self.registers.read(self.frame.window, operand, at, lane)
    }

    pub fn read_all(&self, operand: &Operand, lane: usize) -> Cells {
        (0..self.size_of(operand).width).map(|at| self.read(operand, at, lane)).collect()
    }

    /// A scalar without which the run cannot go on.
    pub fn read_defined(&self, operand: &Operand, site: Site) -> Result<u64, Stop> {
        defined(self.read(operand, 0, self.lane_of(site)), site)
    }
}

/// Stops the run at what is undefined.
pub(super) fn defined<T>(needed: Option<T>, site: Site) -> Result<T, Stop> {
    match needed {
        Some(needed) => Ok(needed),
        None => Err(Stop::Undefined(site)),
    }
}

fn open_frame<'a>(runner: &'a Runner, function: usize, registers: &mut Registers) -> CallFrame<'a> {
    CallFrame::new(function, &runner.module.functions[function], &runner.plans[function], registers)
}

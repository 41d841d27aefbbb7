//! Lanes in lock-step: control flow, calls, and how values are held.
//!
//! Each lane waits at some block, and the earliest block in the text runs next, with the lanes that
//! wait there. A lane that takes a back edge waits at the loop's end, so that is where lanes meet.

use smallvec::SmallVec;

use super::effects::World;
use super::plan::{Action, Slot};
use super::registers::{Cells, Registers, Window};
use super::variables::Node;
use super::{Inputs, Oracle, Outcome, Runner, Site, Stop, Strictness, Watched};
use crate::ir::{Block, Function, Inst, Jump, Op, Operand, Size, Value};
use crate::limits;
use crate::opcode::Cell;

pub(super) struct Wave<'a> {
    pub runner: &'a Runner<'a>,
    pub world: World<'a>,
    /// How many lanes run together, and the number of the first. Masks count from it.
    pub width: usize,
    pub first_lane: usize,
    pub frame: Frame<'a>,
    pub callers: Vec<Frame<'a>>,
    pub registers: Registers,
    pub halted: u64,
}

/// One call in progress.
pub(super) struct Frame<'a> {
    pub function: usize,
    pub func: &'a Function,
    pub window: Window<'a>,
    lanes: SmallVec<[Waiting; 1]>,
    /// The block that a call interrupted, the next instruction, and the active lanes.
    resume: Option<(Block, usize, u64)>,
    /// The call, in the caller.
    pub call: Value,
    /// Where each local is kept once it has been used: by local, then lane.
    pub roots: Vec<Option<Node>>,
}

struct Waiting {
    /// The lowest runs next. `DONE` once the lane has returned.
    turn: usize,
    block: Block,
    /// The sources of the block's phis, read on leaving the predecessor.
    carried: Vec<Cell>,
}

const DONE: usize = usize::MAX;
/// Blocks of one lane's path that are kept.
const WATCHED_PATH: usize = 4_096;

fn lanes_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl<'a> Frame<'a> {
    fn new(runner: &'a Runner, registers: &mut Registers, function: usize, width: usize) -> Self {
        let func = &runner.module.functions[function];
        let waiting = |_| Waiting { turn: 0, block: func.entry(), carried: Vec::new() };
        Self {
            function,
            func,
            window: registers.open(&runner.plans[function]),
            lanes: (0..width).map(waiting).collect(),
            resume: None,
            call: Value::default(),
            roots: vec![None; func.locals.len() * width],
        }
    }
}

impl<'a> Wave<'a> {
    pub fn new(
        runner: &'a Runner<'a>,
        inputs: &'a Inputs,
        oracle: &'a mut Oracle,
        width: usize,
    ) -> Self {
        let mut world = World::new(inputs, oracle, runner.cell_limit);
        world.outcome.reached =
            runner.module.functions.iter().map(|func| func.blocks.side_table(false)).collect();
        world.outcome.watched =
            vec![Watched::default(); runner.watched.map_or(0, |_| inputs.lanes)];
        let mut registers = Registers::new(width);
        let frame = Frame::new(runner, &mut registers, runner.module.entry(), width);
        Self {
            runner,
            world,
            width,
            first_lane: 0,
            frame,
            callers: Vec::new(),
            registers,
            halted: 0,
        }
    }

    /// Runs the lanes from `first_lane` on.
    pub fn run(&mut self, first_lane: usize, fuel: u64) -> Result<(), Stop> {
        if first_lane != self.first_lane {
            self.registers.close(self.frame.window);
            self.frame =
                Frame::new(self.runner, &mut self.registers, self.frame.function, self.width);
            (self.first_lane, self.halted) = (first_lane, 0);
        }
        let ended = self.run_until_stopped(fuel.saturating_mul(self.width as u64));
        while self.leave() {}
        ended?;
        if self.is_strict() { self.check_leaks() } else { Ok(()) }
    }

    pub fn into_outcome(self, stop: Option<Stop>) -> Outcome {
        Outcome { stop, ..self.world.into_outcome() }
    }

    fn run_until_stopped(&mut self, steps: u64) -> Result<(), Stop> {
        let last_step = self.world.outcome.steps.saturating_add(steps);
        loop {
            match self.frame.resume.take().or_else(|| self.start_next_block()) {
                Some((block, next, active)) => self.run_block(block, next, active)?,
                None if self.callers.is_empty() => return Ok(()),
                None => self.return_to_caller()?,
            }
            if self.world.outcome.steps > last_step {
                return Err(Stop::OutOfFuel);
            }
            if self.world.len() + self.registers.len() > self.runner.cell_limit {
                return Err(Stop::OutOfMemory);
            }
        }
    }

    fn enter(&mut self, function: usize, active: u64, call: Value) -> Result<(), Stop> {
        if self.callers.len() == limits::CALL_DEPTH {
            return Err(Stop::OutOfStack);
        }
        let mut callee = Frame::new(self.runner, &mut self.registers, function, self.width);
        callee.call = call;
        let idle = (0..self.width).filter(|lane| active >> lane & 1 == 0);
        idle.for_each(|lane| callee.lanes[lane].turn = DONE);
        self.callers.push(std::mem::replace(&mut self.frame, callee));
        Ok(())
    }

    /// Gives the call its result, in the lanes that made it.
    fn return_to_caller(&mut self) -> Result<(), Stop> {
        let call = self.frame.call;
        self.leave();
        let Frame { func, window, resume, .. } = self.frame;
        let Some((_, _, active)) = resume.filter(|_| func[call].has_result()) else {
            return Ok(());
        };
        let active = active & !self.halted;
        let slot = &window.plan.slots[call];
        for lane in lanes_in(active) {
            self.execute(call, &func[call], slot, lane)?;
        }
        self.registers.clear_idle_lanes_of_mask(window, slot, active);
        Ok(())
    }

    /// Returns whether there was a caller to go back to.
    fn leave(&mut self) -> bool {
        if self.runner.watched == Some(self.frame.function) {
            for lane in 0..self.width {
                let read =
                    |(_, value): (_, Value)| (value, self.read_all(&value.into(), lane).into_vec());
                let values = self.frame.func.placed().map(read);
                self.world.outcome.watched[self.first_lane + lane].values =
                    values.filter(|(_, cells)| cells.iter().any(Option::is_some)).collect();
            }
        }
        let Some(caller) = self.callers.pop() else { return false };
        self.registers.close(std::mem::replace(&mut self.frame, caller).window);
        true
    }

    /// Picks the next block, and writes its phis.
    fn start_next_block(&mut self) -> Option<(Block, usize, u64)> {
        let Frame { func, function, window, ref lanes, .. } = self.frame;
        let (mut turn, mut block, mut active) = (DONE, Function::END, 0);
        for (lane, waiting) in
            lanes.iter().enumerate().filter(|(lane, _)| self.halted >> lane & 1 == 0)
        {
            if waiting.turn < turn {
                (turn, block, active) = (waiting.turn, waiting.block, 0);
            }
            active |= u64::from((waiting.turn, waiting.block) == (turn, block)) << lane;
        }
        if turn == DONE {
            return None;
        }
        self.world.outcome.reached[function][block] = true;
        let phis = func.phis(block);
        for lane in lanes_in(active) {
            let mut carried = lanes[lane].carried.iter();
            for slot in phis.iter().map(|&phi| &window.plan.slots[phi]) {
                for (at, &cell) in (0..slot.size.width).zip(&mut carried) {
                    // In a wave, a source that is undefined is never moved into the phi's register.
                    if cell.is_some() || self.width == 1 {
                        self.registers.write(window, slot, at, lane, cell);
                    }
                }
            }
            if self.runner.watched == Some(function) {
                let path = &mut self.world.outcome.watched[self.first_lane + lane].path;
                path.extend((path.len() < WATCHED_PATH).then_some(block));
            }
        }
        Some((block, phis.len(), active))
    }

    fn run_block(&mut self, block: Block, first: usize, active: u64) -> Result<(), Stop> {
        let Frame { func, window, .. } = self.frame;
        let lane_count = u64::from(active.count_ones());
        for (index, &value) in func[block].insts.iter().enumerate().skip(first) {
            let (slot, active) = (&window.plan.slots[value], active & !self.halted);
            self.world.outcome.steps += lane_count;
            if self.is_strict() {
                for lane in lanes_in(active) {
                    self.check_operands(&func[value], slot, self.site(value, lane))?;
                }
            }
            if let Action::Call(callee) = slot.action {
                self.frame.resume = Some((block, index + 1, active));
                return self.enter(callee, active, value);
            }
            for lane in lanes_in(active) {
                self.execute(value, &func[value], slot, lane)?;
            }
            self.registers.clear_idle_lanes_of_mask(window, slot, active);
        }
        lanes_in(active & !self.halted).try_for_each(|lane| self.leave_block(block, lane))
    }

    fn execute(&mut self, value: Value, inst: &Inst, slot: &Slot, lane: usize) -> Result<(), Stop> {
        let window = self.frame.window;
        match &inst.op {
            Op::Const(components) => {
                for (&bits, at) in components.iter().zip(0..) {
                    self.registers.write(window, slot, at, lane, Some(bits));
                }
            }
            &Op::Alu(opcode, _) => {
                let operands = &inst.operands[..];
                for at in 0..slot.size.width {
                    let read =
                        |index: usize, at| self.registers.read(window, &operands[index], at, lane);
                    let cell = opcode.evaluate(slot.size, slot.operand_bits, at, &read);
                    self.registers.write(window, slot, at, lane, cell);
                }
            }
            _ => {
                let cells = self.perform(inst, slot, self.site(value, lane))?;
                for at in 0..slot.size.width {
                    let cell = cells.get(usize::from(at)).copied().flatten();
                    self.registers.write(window, slot, at, lane, cell);
                }
                if self.is_strict() {
                    self.check_result(inst, slot, self.site(value, lane))?;
                }
            }
        }
        Ok(())
    }

    fn leave_block(&mut self, block: Block, lane: usize) -> Result<(), Stop> {
        let Frame { func, window, .. } = self.frame;
        let cfg = &window.plan.cfg;
        self.world.outcome.steps += 1;
        let next = match (cfg.succs(block), func[block].seam.condition()) {
            (&[then, otherwise], Some(condition)) => match self.read(&condition.into(), 0, lane) {
                Some(bits) => [otherwise, then][usize::from(bits != 0)],
                None => return Err(Stop::Undefined(self.site(condition, lane))),
            },
            (succs, _) => succs[0],
        };
        let waiting = &mut self.frame.lanes[lane];
        waiting.carried.clear();
        for phi in func.phis(next).iter().map(|&phi| &func[phi]) {
            let source = phi.operands.iter().find(|source| source.pred == block);
            for at in 0..phi.size.width {
                waiting.carried.push(source.and_then(|s| self.registers.read(window, s, at, lane)));
            }
        }
        let (here, there) = (cfg.position(block), cfg.position(next));
        waiting.block = next;
        waiting.turn = match cfg.structure.innermost_loop(here).filter(|_| there <= here) {
            _ if next == Function::END => DONE,
            Some(repeated) => 2 * cfg.structure.loops[repeated].last + 1,
            None => 2 * there,
        };
        self.halted |= u64::from(func[block].jump == Some(Jump::Halt)) << lane;
        Ok(())
    }

    fn is_strict(&self) -> bool {
        self.runner.strictness != Strictness::Lenient
    }

    fn site(&self, value: Value, lane: usize) -> Site {
        Site { lane: self.first_lane + lane, function: self.frame.function, value }
    }

    pub fn size_of(&self, operand: &Operand) -> Size {
        self.frame.func.operand_size(*operand)
    }

    pub fn read(&self, operand: &Operand, at: u8, lane: usize) -> Cell {
        self.registers.read(self.frame.window, operand, at, lane)
    }

    pub fn read_all(&self, operand: &Operand, lane: usize) -> Cells {
        (0..self.size_of(operand).width).map(|at| self.read(operand, at, lane)).collect()
    }
}

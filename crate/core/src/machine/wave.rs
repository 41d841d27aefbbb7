//! Lanes in lock-step: control flow, calls, and how values are held.
//!
//! Each lane waits at some block, and the earliest block in the text runs next, with the lanes that
//! wait there. A lane that takes a back edge waits at the loop's end, so that is where lanes meet.
//!
//! A uniform value is written for every lane, active or not. A divergent boolean is a bit mask,
//! which an instruction writes whole. Those two rules are what LCSSA protects a program from.

use smallvec::SmallVec;

use super::effects::World;
use super::plan::{Action, Plan, Slot};
use super::variables::Node;
use super::{Inputs, Oracle, Outcome, Runner, Site, Stop, Watched};
use crate::ir::{Block, Function, Jump, Op, Operand, Value};
use crate::limits;
use crate::opcode::Cell;

pub(super) type Cells = SmallVec<[Cell; 4]>;

pub(super) struct Wave<'a> {
    pub runner: &'a Runner<'a>,
    pub world: World<'a>,
    /// How many lanes run together, and the number of the first. Masks count from it.
    width: usize,
    pub first_lane: usize,
    pub frames: Vec<Frame<'a>>,
    /// The cells of all frames: by frame, then component, then lane.
    cells: Vec<Cell>,
    pub halted: u64,
}

pub(super) struct Frame<'a> {
    pub function: usize,
    pub func: &'a Function,
    pub plan: &'a Plan,
    base: usize,
    lanes: SmallVec<[Waiting; 1]>,
    /// The block that a call interrupted, the next instruction, and the active lanes.
    resume: Option<(Block, usize, u64)>,
    /// The call, in the frame below.
    pub call: Value,
    /// By local, then lane.
    pub roots: Vec<Option<Node>>,
}

#[derive(Clone)]
struct Waiting {
    /// The lowest runs next. `DONE` once the lane has returned.
    turn: usize,
    block: Block,
    /// The sources of the block's phis, read on leaving the predecessor.
    carried: SmallVec<[Cell; 8]>,
}

const DONE: usize = usize::MAX;
/// Blocks of one lane's path that are kept.
const WATCHED_PATH: usize = 4_096;

fn lanes_in(mask: u64) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

impl<'a> Wave<'a> {
    pub fn new(
        runner: &'a Runner<'a>,
        inputs: &'a Inputs,
        oracle: &'a mut Oracle,
        width: usize,
    ) -> Self {
        let mut world = World::new(inputs, oracle);
        world.outcome.reached =
            runner.module.functions.iter().map(|func| func.blocks.side_table(false)).collect();
        world.outcome.watched =
            vec![Watched::default(); runner.watched.map_or(0, |_| inputs.lanes)];
        Self {
            runner,
            world,
            width,
            first_lane: 0,
            frames: Vec::new(),
            cells: Vec::new(),
            halted: 0,
        }
    }

    pub fn run(&mut self, first_lane: usize, fuel: u64) -> Result<(), Stop> {
        (self.first_lane, self.halted) = (first_lane, 0);
        let last_step =
            self.world.outcome.steps.saturating_add(fuel.saturating_mul(self.width as u64));
        self.enter(self.runner.module.entry(), u64::MAX >> (64 - self.width), Value::default())?;
        while let Some(frame) = self.frames.last_mut() {
            match frame.resume.take().or_else(|| self.start_next_block()) {
                Some((block, next, active)) => self.run_block(block, next, active)?,
                None => self.leave(),
            }
            if self.world.outcome.steps > last_step {
                return Err(Stop::OutOfFuel);
            }
            if self.world.len() + self.cells.len() > limits::MACHINE_CELLS {
                return Err(Stop::OutOfMemory);
            }
        }
        Ok(())
    }

    pub fn into_outcome(mut self, stop: Option<Stop>) -> Outcome {
        while !self.frames.is_empty() {
            self.leave();
        }
        Outcome { stop, ..self.world.into_outcome() }
    }

    fn enter(&mut self, function: usize, active: u64, call: Value) -> Result<(), Stop> {
        if self.frames.len() == limits::CALL_DEPTH {
            return Err(Stop::OutOfMemory);
        }
        let (func, plan) = (&self.runner.module.functions[function], &self.runner.plans[function]);
        let waiting = |lane: usize| Waiting {
            turn: if active >> lane & 1 == 1 { 0 } else { DONE },
            block: func.entry(),
            carried: SmallVec::new(),
        };
        let (base, lanes, roots) =
            (self.cells.len(), (0..self.width).map(waiting).collect(), Vec::new());
        self.cells.resize(base + plan.cell_count * self.width, None);
        self.frames.push(Frame { function, func, plan, base, lanes, resume: None, call, roots });
        Ok(())
    }

    fn leave(&mut self) {
        let frame = self.frame();
        if self.runner.watched == Some(frame.function) {
            let (func, base) = (frame.func, self.first_lane);
            for lane in 0..self.width {
                let values = func
                    .placed()
                    .map(|(_, value)| (value, self.read_all(value.into(), lane).into_vec()));
                self.world.outcome.watched[base + lane].values =
                    values.filter(|(_, cells)| cells.iter().any(Option::is_some)).collect();
            }
        }
        self.cells.truncate(self.frames.pop().map_or(0, |frame| frame.base));
    }

    pub fn frame(&self) -> &Frame<'a> {
        &self.frames[self.frames.len() - 1]
    }

    fn frame_mut(&mut self) -> &mut Frame<'a> {
        let top = self.frames.len() - 1;
        &mut self.frames[top]
    }

    /// Picks the next block, and writes its phis.
    fn start_next_block(&mut self) -> Option<(Block, usize, u64)> {
        let Frame { func, function, ref lanes, .. } = *self.frame();
        let alive = || {
            lanes
                .iter()
                .enumerate()
                .filter(|(lane, waiting)| waiting.turn != DONE && self.halted >> lane & 1 == 0)
        };
        let (_, &Waiting { turn, block, .. }) = alive().min_by_key(|(_, waiting)| waiting.turn)?;
        let active = alive()
            .filter(|(_, waiting)| waiting.turn == turn && waiting.block == block)
            .fold(0, |mask, (lane, _)| mask | 1 << lane);
        self.world.outcome.reached[function][block] = true;
        let phis = func.phis(block);
        for lane in lanes_in(active) {
            let mut carried = std::mem::take(&mut self.frame_mut().lanes[lane].carried).into_iter();
            for &phi in phis {
                for (at, cell) in (0..func[phi].size.width).zip(&mut carried) {
                    // In a wave, a source that is undefined is never moved into the phi's register.
                    if cell.is_some() || self.width == 1 {
                        self.write(phi, at, lane, cell);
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
        let Frame { func, plan, .. } = *self.frame();
        for (index, &value) in func[block].insts.iter().enumerate().skip(first) {
            let (slot, active) = (&plan.slots[value], active & !self.halted);
            self.world.outcome.steps += u64::from(active.count_ones());
            if let Action::Call(callee) = slot.action {
                self.frame_mut().resume = Some((block, index + 1, active));
                return self.enter(callee, active, value);
            }
            for lane in lanes_in(active) {
                self.execute(value, slot, lane)?;
            }
            if self.width > 1 && slot.is_divergent && slot.size.bits == 1 {
                for lane in (0..self.width).filter(|lane| active >> lane & 1 == 0) {
                    (0..slot.size.width).for_each(|at| self.write(value, at, lane, Some(0)));
                }
            }
        }
        lanes_in(active & !self.halted).try_for_each(|lane| self.leave_block(block, lane))
    }

    fn execute(&mut self, value: Value, slot: &Slot, lane: usize) -> Result<(), Stop> {
        let Frame { func, plan, .. } = *self.frame();
        let inst = &func[value];
        match &inst.op {
            Op::Const(components) => components
                .iter()
                .zip(0..)
                .for_each(|(&bits, at)| self.write(value, at, lane, Some(bits))),
            &Op::Alu(opcode, _) => {
                let bits = inst.operands.iter().map(|operand| plan.slots[operand.value].size.bits);
                for at in 0..inst.size.width {
                    let cell = opcode.evaluate(inst.size, bits.clone(), at, &|operand, at| {
                        self.read(inst.operands[operand], at, lane)
                    });
                    self.write(value, at, lane, cell);
                }
            }
            _ => {
                let cells = self.perform(value, slot, lane)?;
                (0..inst.size.width).for_each(|at| {
                    self.write(value, at, lane, cells.get(usize::from(at)).copied().flatten())
                });
            }
        }
        Ok(())
    }

    fn leave_block(&mut self, block: Block, lane: usize) -> Result<(), Stop> {
        let Frame { func, plan: Plan { cfg, .. }, .. } = *self.frame();
        self.world.outcome.steps += 1;
        let next = match (cfg.succs(block), func[block].seam.condition()) {
            (&[then, otherwise], Some(condition)) => match self.read(condition.into(), 0, lane) {
                Some(bits) => [otherwise, then][usize::from(bits != 0)],
                None => return Err(Stop::Undefined(self.site(condition, lane))),
            },
            (succs, _) => succs[0],
        };
        let mut carried = SmallVec::new();
        for &phi in func.phis(next) {
            let source = func[phi].source_from(block);
            carried.extend((0..func[phi].size.width).map(|at| self.read(source?.into(), at, lane)));
        }
        let (here, there) = (cfg.position(block), cfg.position(next));
        let turn = match cfg.structure.innermost_loop(here).filter(|_| there <= here) {
            _ if next == Function::END => DONE,
            Some(repeated) => 2 * cfg.structure.loops[repeated].last + 1,
            None => 2 * there,
        };
        self.halted |= u64::from(func[block].jump == Some(Jump::Halt)) << lane;
        self.frame_mut().lanes[lane] = Waiting { turn, block: next, carried };
        Ok(())
    }

    pub fn site(&self, value: Value, lane: usize) -> Site {
        Site { lane: self.first_lane + lane, function: self.frame().function, value }
    }

    pub fn read(&self, operand: Operand, at: u8, lane: usize) -> Cell {
        self.read_in(self.frame(), operand, at, lane)
    }

    pub fn read_in(&self, frame: &Frame, operand: Operand, at: u8, lane: usize) -> Cell {
        let (slot, component) = (&frame.plan.slots[operand.value], operand.swizzle.get(at));
        (component < slot.size.width).then(|| {
            self.cells
                [frame.base + (slot.offset as usize + usize::from(component)) * self.width + lane]
        })?
    }

    pub fn read_all(&self, operand: Operand, lane: usize) -> Cells {
        (0..self.frame().func.operand_size(operand).width)
            .map(|at| self.read(operand, at, lane))
            .collect()
    }

    fn write(&mut self, value: Value, at: u8, lane: usize, cell: Cell) {
        let Frame { plan, base, .. } = *self.frame();
        let first = base + (plan.slots[value].offset as usize + usize::from(at)) * self.width;
        match plan.slots[value].is_divergent {
            true => self.cells[first + lane] = cell,
            false => self.cells[first..first + self.width].fill(cell),
        }
    }

    /// Where this activation keeps a local, once it has used it.
    pub fn root_of(&mut self, local: usize, lane: usize) -> &mut Option<Node> {
        let (width, frame) = (self.width, self.frame_mut());
        frame.roots.resize(frame.func.locals.len() * width, None);
        &mut frame.roots[local * width + lane]
    }
}

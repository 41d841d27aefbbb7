//! The instructions that reach beyond their operands: memory, the heap, output, opaque operations.

use std::fmt::Write;

use super::buffers::{Buffers, Spot};
use super::oracle::{key_of, mix};
use super::plan::{Action, HeapAction, Memory, Opaque, Slot, SystemValue};
use super::variables::{Class, Part, Pointer, Variables};
use super::wave::{Cells, Wave};
use super::{Inputs, Location, Observation, Oracle, Outcome, Space, Stop, TraceEntry};
use crate::ir::{DerefStep, Id, Inst, Op, Operand, Value, Var};
use crate::limits;
use crate::opcode::{Cell, float_bits, signed_value};

pub(super) struct World<'a> {
    inputs: &'a Inputs,
    oracle: &'a mut Oracle,
    buffers: Buffers<'a>,
    variables: Variables<'a>,
    /// A pointer into the heap has the allocation's number above a biased 32-bit offset.
    heap: Vec<Option<Vec<Cell>>>,
    /// Cells in the heap and in the traces.
    held: usize,
    /// What each lane's last call gave back.
    results: Vec<Cells>,
    discarded: u64,
    pub outcome: Outcome,
}

const HEAP_BIAS: u64 = 1 << 31;

impl<'a> World<'a> {
    pub fn new(inputs: &'a Inputs, oracle: &'a mut Oracle) -> Self {
        let outcome = Outcome { traces: vec![Vec::new(); inputs.lanes], ..Outcome::default() };
        let (buffers, variables, results) =
            (Buffers::new(inputs), Variables::default(), vec![Cells::new(); inputs.lanes]);
        Self {
            inputs,
            oracle,
            buffers,
            variables,
            heap: Vec::new(),
            held: 0,
            results,
            discarded: 0,
            outcome,
        }
    }

    /// Roughly, in cells.
    pub fn len(&self) -> usize {
        4 * self.buffers.len()
            + 16 * self.variables.len()
            + self.oracle.len()
            + self.held
            + 8 * self.outcome.written.len()
    }

    pub fn into_outcome(mut self) -> Outcome {
        self.buffers.report(&mut self.outcome);
        self.variables.report(&mut self.outcome, self.oracle);
        self.outcome.written.retain(|location, _| match *location {
            Location::Output { lane, .. } | Location::Variable { lane: Some(lane), .. } => {
                self.discarded >> lane & 1 == 0
            }
            _ => true,
        });
        self.outcome
    }
}

impl Wave<'_> {
    /// Returns the result's components. Those that it leaves out are undefined.
    pub(super) fn perform(
        &mut self,
        value: Value,
        slot: &Slot,
        lane: usize,
    ) -> Result<Cells, Stop> {
        let (inst, site) = (&self.frame().func[value], self.site(value, lane));
        let undefined = || Stop::Undefined(site);
        let scalar = |wave: &Self, operand: usize| wave.read(inst.operands[operand], 0, lane);
        let is_float = |at: u8| slot.floats >> at & 1 == 1;
        let (components, order) = (0..slot.size.width, self.world.outcome.steps);
        let mut result = Cells::new();
        match (&inst.op, slot.action) {
            (Op::Deref(_), _) => {
                result.resize(slot.size.width.into(), Some(0));
                result[0] = self.deref(inst, slot.action, lane).map(Pointer::to_bits);
            }
            (Op::Load { .. }, _) => {
                let Some(pointer) = self.pointer(inst.operands[0], Class::Storage, lane) else {
                    return Ok(result);
                };
                for at in components {
                    let World { variables, oracle, .. } = &mut self.world;
                    let loaded = variables.load(
                        pointer,
                        at,
                        slot.size.bits,
                        is_float(at),
                        site.lane,
                        oracle,
                    );
                    result.push(loaded.unwrap_or_else(|system| {
                        self.system_value(system, pointer.component + at, site.lane)
                    }));
                }
            }
            (&Op::Store { mask, .. }, _) => {
                let pointer =
                    self.pointer(inst.operands[0], Class::Storage, lane).ok_or_else(undefined)?;
                for (at, cell, bits) in self.masked(inst.operands[1], mask, lane) {
                    self.world.variables.store(pointer, at, cell, bits, site, order);
                }
            }
            (_, Action::Copy) => {
                let [to, from] = [0, 1]
                    .map(|operand| self.pointer(inst.operands[operand], Class::Storage, lane));
                let (to, from) = to.zip(from).ok_or_else(undefined)?;
                let held = self.frame().func[inst.operands[0].value]
                    .as_deref()
                    .and_then(|deref| deref.ty.as_vector());
                let World { variables, oracle, .. } = &mut self.world;
                let Some((kind, size)) = held else {
                    return Ok((variables.copy(to.node, from.node), result).1);
                };
                for at in 0..size.width {
                    let cell = variables.load(
                        from,
                        at,
                        size.bits,
                        kind == crate::ir::Scalar::Float,
                        site.lane,
                        oracle,
                    );
                    variables.store(to, at, cell.unwrap_or(None), size.bits, site, order);
                }
            }
            (_, Action::LoadBytes { space, base, shift }) => {
                let Some(first) =
                    self.spot(space, &inst.operands, base, shift, slot.size.bits, lane)
                else {
                    return Ok(result);
                };
                for at in components {
                    let spot = Spot {
                        address: first.address.wrapping_add(first.bytes() * u64::from(at)),
                        is_float: is_float(at),
                        ..first
                    };
                    result.push(self.world.buffers.load(spot, site.lane, self.world.oracle));
                }
            }
            (_, Action::StoreBytes { space, base, shift, mask }) => {
                for (at, cell, bits) in self.masked(inst.operands[0], mask, lane) {
                    let first = self
                        .spot(space, &inst.operands[1..], base, shift, bits, lane)
                        .ok_or_else(undefined)?;
                    let spot = Spot {
                        address: first.address.wrapping_add(first.bytes() * u64::from(at)),
                        ..first
                    };
                    self.world.buffers.store(spot, cell, site, order, self.world.oracle);
                }
            }
            (_, Action::StoreOutput { base, component, mask }) => {
                let slot = base.wrapping_add(scalar(self, 1).ok_or_else(undefined)?);
                for (at, cell, bits) in self.masked(inst.operands[0], mask, lane) {
                    let location =
                        Location::Output { lane: site.lane, slot, component: component + at };
                    self.world
                        .outcome
                        .written
                        .insert(location, Observation::new(cell, bits, None, site, order));
                }
            }
            (_, Action::System(system)) => {
                result.extend(components.map(|at| self.system_value(system, at, site.lane)))
            }
            (_, Action::Parameter { index, is_float }) => {
                return self.parameter(value, index, is_float, lane);
            }
            (_, Action::Discard)
                if inst.operands.is_empty() || scalar(self, 0).ok_or_else(undefined)? != 0 =>
            {
                self.trace(key_of("discard"), value, &[], lane);
                self.world.discarded |= 1 << site.lane;
                self.halted |= 1 << lane;
            }
            (_, Action::Result) => match inst.operands.first() {
                Some(&given) => self.world.results[site.lane] = self.read_all(given, lane),
                None => result = std::mem::take(&mut self.world.results[site.lane]),
            },
            (_, Action::Heap(action)) => {
                let stored = inst.operands.get(1).and_then(|_| scalar(self, 1));
                let operand = scalar(self, 0).ok_or_else(undefined)?;
                result.push(
                    self.world
                        .heap(action, operand, stored)
                        .map_err(|message| Stop::Error(site, message.into()))?,
                );
            }
            (_, Action::CheckedDivide) => {
                let signed =
                    |operand| scalar(self, operand).map(|bits| signed_value(bits, slot.size.bits));
                let divisor =
                    Some(signed(1).ok_or_else(undefined)?).filter(|&divisor| divisor != 0);
                let divisor =
                    divisor.ok_or_else(|| Stop::Error(site, "division by zero".into()))?;
                result.push(
                    signed(0)
                        .map(|dividend| dividend.wrapping_div(divisor) as u64 & slot.size.mask()),
                );
            }
            (Op::Intrinsic(print), Action::Print) => {
                let kinds = print
                    .index("as")
                    .unwrap_or_default()
                    .split('|')
                    .chain(std::iter::repeat("int"));
                let shown = |(&operand, kind): (&Operand, &str)| {
                    printed(
                        self.read(operand, 0, lane),
                        self.frame().func[operand.value].size.bits,
                        kind,
                    )
                };
                let line: Vec<_> = inst.operands.iter().zip(kinds).map(shown).collect();
                _ = writeln!(self.world.outcome.printed, "{}", line.join(" "));
                self.trace(key_of("print"), value, &inst.operands, lane);
            }
            (_, Action::Opaque(opaque)) => return Ok(self.opaque(value, slot, opaque, lane)),
            _ => {}
        }
        Ok(result)
    }

    fn masked(
        &self,
        operand: Operand,
        mask: u16,
        lane: usize,
    ) -> impl Iterator<Item = (u8, Cell, u8)> + use<> {
        let bits = self.frame().func[operand.value].size.bits;
        (0..)
            .zip(self.read_all(operand, lane))
            .filter(move |(at, _)| mask >> at & 1 == 1)
            .map(move |(at, cell)| (at, cell, bits))
    }

    /// A scalar as it is, and a vector such as a descriptor as one number.
    fn number(&self, operand: Operand, lane: usize) -> Cell {
        self.read_all(operand, lane).into_iter().reduce(|all, next| Some(mix(all?, next?)))?
    }

    fn pointer(&mut self, operand: Operand, class: Class, lane: usize) -> Option<Pointer> {
        self.world.variables.pointer(self.read(operand, 0, lane)?).or_else(|| {
            Some(Pointer {
                node: self.world.variables.behind(self.number(operand, lane)?, class),
                component: 0,
            })
        })
    }

    fn deref(&mut self, inst: &Inst, action: Action, lane: usize) -> Option<Pointer> {
        let (var, class) = match action {
            Action::Variable(var, class) => (var, class),
            Action::Cast(class) => return self.pointer(inst.operands[0], class, lane),
            _ => return self.step(inst, action, lane),
        };
        let (variable, real_lane) =
            (self.runner.module.variable(self.frame().func, var), self.first_lane + lane);
        let node = match var {
            Var::Global(index) => {
                let instance = mix(
                    index.into(),
                    if class.is_per_lane() { real_lane as u64 } else { u64::MAX },
                );
                self.world.variables.root(instance, variable, class, real_lane, false)
            }
            Var::Local(local) => self.root_of(local.index(), lane).unwrap_or_else(|| {
                // Activations at the same depth never overlap, so they take turns with one tree.
                let instance = [self.frames.len(), self.frame().function, local.index(), lane]
                    .into_iter()
                    .fold(u64::MAX, |all, n| mix(all, n as u64));
                let root =
                    self.world.variables.root(instance, variable, Class::Private, real_lane, true);
                *self.root_of(local.index(), lane).insert(root)
            }),
        };
        Some(Pointer { node, component: 0 })
    }

    fn step(&mut self, inst: &Inst, action: Action, lane: usize) -> Option<Pointer> {
        let parent = self.pointer(inst.operands[0], Class::Storage, lane)?;
        let index = inst.operands.get(1).and_then(|&index| self.read(index, 0, lane));
        let node = match (&inst.as_deref()?.step, action) {
            (_, Action::Component) if index? < 16 => {
                return Some(Pointer { component: index? as u8, ..parent });
            }
            (DerefStep::Field(name), _) => {
                self.world.variables.child(parent.node, Part::Field(name.clone()))
            }
            (DerefStep::Wildcard, _) => parent.node,
            (DerefStep::PointerAsArray, _) => self.world.variables.sibling(parent.node, index?),
            _ => self.world.variables.child(parent.node, Part::Element(index?)),
        };
        Some(Pointer { node, component: 0 })
    }

    fn spot(
        &self,
        memory: Memory,
        address: &[Operand],
        base: u64,
        shift: u32,
        bits: u8,
        lane: usize,
    ) -> Option<Spot> {
        let space = match memory {
            Memory::Storage => Space::Storage(self.number(address[0], lane)?),
            Memory::Uniform => Space::Uniform(self.number(address[0], lane)?),
            Memory::Scratch => Space::Scratch(self.first_lane + lane),
            Memory::Flat(space) => space,
        };
        let offset = self.read(*address.last()?, 0, lane)?;
        Some(Spot { space, address: (offset << shift).wrapping_add(base), bits, is_float: false })
    }

    fn system_value(&self, system: SystemValue, component: u8, lane: usize) -> Cell {
        Some(match (system, component) {
            (SystemValue::Lane, 0) => lane as u64,
            (SystemValue::LaneCount, _) => self.world.inputs.lanes as u64,
            _ => 0,
        })
    }

    fn parameter(
        &mut self,
        value: Value,
        index: usize,
        is_float: bool,
        lane: usize,
    ) -> Result<Cells, Stop> {
        let (size, site) = (self.frame().func[value].size, self.site(value, lane));
        if let [.., caller, callee] = &self.frames[..] {
            let argument = caller.func[callee.call].operands.get(index);
            return Ok((0..size.width)
                .map(|at| self.read_in(caller, *argument?, at, lane))
                .collect());
        }
        let bits = match self.world.inputs.arguments.get(index) {
            None => Some(self.world.oracle.value(
                mix(index as u64, site.lane as u64),
                size.bits,
                is_float,
            )),
            Some(text) if is_float => text.parse().ok().map(|number| float_bits(number, size.bits)),
            Some(text) if size.bits == 1 => text.parse::<bool>().ok().map(u64::from),
            Some(text) => text.parse::<i64>().ok().map(|number| number as u64 & size.mask()),
        };
        let kind = if is_float {
            "a number"
        } else if size.bits == 1 {
            "true or false"
        } else {
            "an integer"
        };
        let bits = bits
            .ok_or_else(|| Stop::Error(site, format!("argument {} must be {kind}", index + 1)))?;
        Ok((0..size.width).map(|_| Some(bits)).collect())
    }

    /// A pointer counts as the path that it stands for, which is the same in another module.
    fn portable(&self, cell: Cell) -> Cell {
        cell.map(|bits| {
            self.world
                .variables
                .pointer(bits)
                .map_or(bits, |pointer| self.world.variables.key(pointer))
        })
    }

    fn trace(&mut self, key: u64, value: Value, operands: &[Operand], lane: usize) {
        let cells = operands.iter().flat_map(|&operand| self.read_all(operand, lane));
        let entry = TraceEntry {
            key,
            operands: cells.map(|cell| self.portable(cell)).collect(),
            site: self.site(value, lane),
        };
        self.world.held += 4 + entry.operands.len();
        self.world.outcome.traces[entry.site.lane].push(entry);
    }

    fn opaque(&mut self, value: Value, slot: &Slot, opaque: Opaque, lane: usize) -> Cells {
        let (operands, real_lane) = (&self.frame().func[value].operands, self.first_lane + lane);
        self.world.outcome.lanes_talked |= opaque.involves_other_lanes;
        let mut key =
            if opaque.differs_by_lane { mix(opaque.key, real_lane as u64) } else { opaque.key };
        if opaque.has_effect {
            self.trace(opaque.key, value, operands, lane);
            key = mix(key, self.world.outcome.traces[real_lane].len() as u64);
        }
        // An effect's operands are in the trace. A vote must give all lanes one answer.
        let ignores_operands =
            opaque.has_effect || (opaque.involves_other_lanes && !opaque.differs_by_lane);
        let component = |at: u8| {
            let read = |&operand: &Operand| match opaque.is_componentwise {
                true => Cells::from_elem(self.read(operand, at, lane), 1),
                false => self.read_all(operand, lane),
            };
            let mut cells = operands.iter().filter(|_| !ignores_operands).flat_map(read);
            let key = cells.try_fold(key, |key, cell| Some(mix(key, self.portable(cell)?)))?;
            let key = if opaque.is_componentwise {
                key
            } else {
                mix(key, (opaque.first_component + at).into())
            };
            Some(self.world.oracle.value(key, slot.size.bits, slot.floats >> at & 1 == 1))
        };
        (0..slot.size.width).map(component).collect()
    }
}

impl World<'_> {
    fn heap(
        &mut self,
        action: HeapAction,
        operand: u64,
        stored: Cell,
    ) -> Result<Cell, &'static str> {
        if let HeapAction::Allocate = action {
            let length = usize::try_from(operand)
                .ok()
                .filter(|length| (1..limits::MACHINE_CELLS).contains(length));
            let length = length.ok_or(
                "the size of an allocation must be positive, and within the machine's limit",
            )?;
            self.held += length + 2;
            self.heap.push(Some(vec![None; length]));
            return Ok(Some((self.heap.len() as u64) << 32 | HEAP_BIAS));
        }
        let allocation = self
            .heap
            .get_mut(((operand >> 32) as usize).wrapping_sub(1))
            .ok_or("this is not a pointer")?;
        let (offset, cells) = (
            (operand as u32).wrapping_sub(HEAP_BIAS as u32) as usize,
            allocation.as_mut().ok_or("the memory has been freed")?,
        );
        let cell = cells.get_mut(offset).ok_or("the pointer is out of bounds")?;
        match action {
            HeapAction::Store => *cell = stored,
            HeapAction::Free if offset != 0 => {
                return Err("only the start of an allocation can be freed");
            }
            HeapAction::Free => self.held -= allocation.take().map_or(0, |cells| cells.len()),
            _ => return Ok(*cell),
        }
        Ok(None)
    }
}

/// As Bril's reference interpreter prints.
fn printed(cell: Cell, size: u8, kind: &str) -> String {
    let Some(bits) = cell else { return "undefined".into() };
    let float = crate::opcode::float_value(bits, size);
    match kind {
        _ if size == 1 => (bits != 0).to_string(),
        "float" if float.is_infinite() => format!("{}Infinity", if float < 0.0 { "-" } else { "" }),
        "float" if float != 0.0 && libm::log10(float.abs()).abs() >= 10.0 => {
            format!("{float:.17e}").replace('e', "e+").replace("+-", "-")
        }
        "float" => format!("{float:.17}"),
        _ => signed_value(bits, size).to_string(),
    }
}

//! The instructions that take or give pointers.

use phiscope_core::ir::{Inst, Mode, Operand, Size, Value};
use rspirv::spirv::Op;

use super::binary::Instruction;
use super::pointer::{Address, Bytes, Index, Place, Space};
use super::translator::{Leaves, Meaning, Translator};
use super::types::Shape;
use crate::{Id, Read};

impl Translator<'_> {
    pub fn memory(&mut self, instruction: &Instruction) -> Read<Option<Meaning>> {
        let operands = instruction.operands;
        let gives_pointer = self
            .types
            .get(&instruction.ty)
            .is_some_and(|ty| matches!(ty.shape, Shape::Pointer { .. }));
        let leaves = match instruction.op() {
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::PtrAccessChain
            | Op::InBoundsPtrAccessChain => {
                return self.access_chain(instruction).map(|place| Some(Meaning::Place(place)));
            }
            Op::CopyObject | Op::Bitcast | Op::PtrCastToGeneric
                if gives_pointer && self.is_pointer(operands[0]) =>
            {
                return self.cast_pointer(instruction).map(|place| place.map(Meaning::Place));
            }
            Op::Load => self.place(operands[0]).and_then(|place| self.load(&place))?,
            Op::Store => self.store_ids(operands[0], operands[1]).map(|()| Leaves::new())?,
            Op::CopyMemory => {
                let [to, from] = [self.place(operands[0])?, self.place(operands[1])?];
                self.load(&from)
                    .and_then(|leaves| self.store(&to, &leaves))
                    .map(|()| Leaves::new())?
            }
            Op::ArrayLength => [self.array_length(operands[0], operands[1])?].into(),
            _ => return Ok(self.atomic(instruction)?.map(Meaning::Leaves)),
        };
        Ok(Some(Meaning::Leaves(leaves)))
    }

    fn is_pointer(&self, id: Id) -> bool {
        self.type_of(id).is_ok_and(|ty| matches!(ty.shape, Shape::Pointer { .. }))
    }

    fn access_chain(&mut self, instruction: &Instruction) -> Read<Place> {
        let (base, mut indices) = (instruction.operands[0], &instruction.operands[1..]);
        let mut place = self.place(base)?;
        if matches!(instruction.op(), Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
            let stride = if let Shape::Pointer { stride, .. } = self.type_of(base)?.shape {
                stride
            } else {
                None
            };
            let element = self.index(indices[0])?;
            (place, indices) =
                (self.step_along(place, element, stride.map(u64::from)), &indices[1..]);
        }
        for &index in indices {
            let index = self.index(index)?;
            place = self.step(&place, index)?;
        }
        Ok(place)
    }

    fn cast_pointer(&mut self, instruction: &Instruction) -> Read<Option<Place>> {
        let (space, ty) = self.pointee(&*self.ty(instruction.ty)?)?;
        let mut place = self.place(instruction.operands[0])?;
        // A variable has no bytes to look at anew, but its first part may have the wanted type.
        let firsts = std::iter::successors(Some(&place.ty), |outer| Some(outer.part(0).ok()?.0));
        let depth = firsts.map(|first| &first.name).position(|name| *name == ty.name);
        Ok(match (space, place.address, depth) {
            (Space::Variables(_), Address::Deref(_), Some(depth)) => {
                for _ in 0..depth {
                    place = self.step(&place, Index::Constant(0))?;
                }
                Some(place)
            }
            (Space::Variables(mode), Address::Deref(deref), _) => {
                Some(self.cast(deref, Mode::parse(mode), ty))
            }
            (Space::Variables(mode), ..) => {
                let pointer = self.pointer_value(&place);
                Some(self.cast(pointer, Mode::parse(mode), ty))
            }
            (_, Address::Bytes(_), _) => Some(Place { ty, ..place }),
            _ => None,
        })
    }

    pub fn load(&mut self, place: &Place) -> Read<Leaves> {
        let load = |this: &mut Self, leaf: Place| {
            let size = leaf.ty.size().unwrap_or_default();
            match (leaf.address, &leaf.ty.shape) {
                // As in Mesa, texture instructions take the deref of an image, not a load from it.
                (Address::Deref(deref), Shape::Handle) if this.is_resource(deref) => deref,
                (Address::Deref(deref), _) => this.emit(Inst::load(deref, size)),
                (Address::Bytes(bytes), _) => this.load_bytes(bytes, size),
            }
        };
        self.spend(&place.ty)?;
        let mut leaves = Leaves::new();
        self.each_leaf(place.clone(), &mut |this, leaf| leaves.push(load(this, leaf)))?;
        Ok(leaves)
    }

    fn is_resource(&self, deref: Value) -> bool {
        self.func[deref].as_deref().is_some_and(|deref| deref.mode == Mode::Uniform)
    }

    pub fn store_ids(&mut self, pointer: Id, value: Id) -> Read {
        let (leaves, place) = (self.leaves(value)?, self.place(pointer)?);
        self.store(&place, &leaves)
    }

    pub fn store(&mut self, place: &Place, leaves: &[Value]) -> Read {
        self.spend(&place.ty)?;
        if !leaves.iter().map(|&leaf| self.func[leaf].size).eq(place.ty.leaf_sizes()) {
            return Err(format!("what it stores is not a {}", place.ty.name));
        }
        let mut leaves = leaves.iter();
        self.each_leaf(place.clone(), &mut |this, place| match (place.address, leaves.next()) {
            (Address::Deref(deref), Some(&value)) => {
                _ = this.emit(Inst::store(deref, value, this.func[value].size.full_mask()))
            }
            (Address::Bytes(bytes), Some(&value)) => this.store_bytes(bytes, value),
            (_, None) => {}
        })
    }

    fn each_leaf(&mut self, place: Place, visit: &mut dyn FnMut(&mut Self, Place)) -> Read {
        for index in 0..place.ty.part_count() {
            let part = self.step(&place, Index::Constant(index.into()))?;
            self.each_leaf(part, visit)?;
        }
        if place.ty.size().is_some() {
            visit(self, place);
        }
        Ok(())
    }

    fn load_bytes(&mut self, bytes: Bytes, size: Size) -> Value {
        if bytes.component_stride.is_none() {
            return self.access("load", bytes, size, &[]);
        }
        let component = |at| self.access("load", bytes.component(at), size.scalar(), &[]).into();
        let components: Vec<_> = (0..size.width).map(component).collect();
        self.emit(Inst::vector(size.bits, components))
    }

    fn store_bytes(&mut self, bytes: Bytes, value: Value) {
        if bytes.component_stride.is_none() {
            self.access("store", bytes, Size::NONE, &[value]);
            return;
        }
        for at in 0..self.func[value].size.width {
            let component = self.whole(Operand::component(value, at));
            self.access("store", bytes.component(at), Size::NONE, &[component]);
        }
    }

    /// Such as `@store_ssbo (value, buffer, offset)`.
    fn access(&mut self, verb: &str, bytes: Bytes, size: Size, stored: &[Value]) -> Value {
        let (noun, address) = self.address_operands(bytes);
        self.emit(crate::translator::named_intrinsic(
            &format!("{verb}_{noun}"),
            "",
            size,
            &[stored, &address].concat(),
        ))
    }

    fn address_operands(&mut self, bytes: Bytes) -> (&'static str, Vec<Value>) {
        let (noun, has_buffer) = match bytes.space {
            Space::Uniform => ("ubo", true),
            Space::PushConstants => ("push_constant", false),
            Space::Physical => ("global", false),
            _ => ("ssbo", true),
        };
        let buffer = has_buffer.then(|| self.total(bytes.buffer, 32));
        (noun, buffer.into_iter().chain([self.total(bytes.offset, bytes.offset_bits())]).collect())
    }

    fn array_length(&mut self, block: Id, member: u32) -> Read<Value> {
        let block = self.place(block)?;
        let array = self.step(&block, Index::Constant(member.into()))?;
        let (Address::Bytes(bytes), &Shape::Array { stride, .. }) =
            (array.address, &array.ty.shape)
        else {
            return Err("it is not given an array in a buffer".into());
        };
        let buffer = self.total(bytes.buffer, 32);
        let span = [
            self.emit(crate::translator::named_intrinsic(
                "get_ssbo_size",
                "",
                Size::WORD,
                &[buffer],
            )),
            self.total(bytes.offset, 32),
        ];
        let quotient = [self.alu("usub_sat", Size::WORD, &span), self.number(32, stride)];
        Ok(self.alu("udiv", Size::WORD, &quotient))
    }

    /// The scope and the ordering are left out, as neither machine has a use for them.
    fn atomic(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let operands = instruction.operands;
        let name = match instruction.op() {
            Op::AtomicLoad => {
                return self.place(operands[0]).and_then(|place| self.load(&place)).map(Some);
            }
            Op::AtomicStore => {
                return self.store_ids(operands[0], operands[3]).map(|()| Some(Leaves::new()));
            }
            Op::AtomicIAdd | Op::AtomicISub | Op::AtomicIIncrement | Op::AtomicIDecrement => "iadd",
            Op::AtomicSMin => "imin",
            Op::AtomicUMin => "umin",
            Op::AtomicSMax => "imax",
            Op::AtomicUMax => "umax",
            Op::AtomicAnd => "iand",
            Op::AtomicOr => "ior",
            Op::AtomicXor => "ixor",
            Op::AtomicFAddEXT => "fadd",
            Op::AtomicExchange => "xchg",
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => "cmpxchg",
            _ => return Ok(None),
        };
        let size = self.result_size(instruction)?;
        let (noun, address) = match self.place(operands[0])?.address {
            Address::Deref(deref) => ("deref", vec![deref]),
            Address::Bytes(bytes) => self.address_operands(bytes),
        };
        let data = match instruction.op() {
            Op::AtomicIIncrement => vec![self.number(size.bits, 1)],
            Op::AtomicIDecrement => vec![self.number(size.bits, u64::MAX)],
            Op::AtomicISub => {
                vec![self.value(operands[3]).map(|value| self.alu("ineg", size, &[value]))?]
            }
            _ if name == "cmpxchg" => vec![self.value(operands[5])?, self.value(operands[4])?],
            _ => vec![self.value(operands[3])?],
        };
        let intrinsic = format!("{noun}_atomic{}", if data.len() == 2 { "_swap" } else { "" });
        let atomic = crate::translator::named_intrinsic(
            &intrinsic,
            &format!("atomic_op={name}"),
            size,
            &[address, data].concat(),
        );
        Ok(Some([self.emit(atomic)].into()))
    }
}

impl Bytes {
    fn component(mut self, index: u8) -> Self {
        let distance = self.component_stride.unwrap_or(0) * u64::from(index);
        self.offset.constant = self.offset.constant.wrapping_add(distance);
        self
    }
}

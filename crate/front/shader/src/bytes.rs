//! Addresses in buffers: how they step through a type's layout, and the intrinsics that use them.

use phiscope_core::ir::{Builder, Indices, Intrinsic, IntrinsicOp, Operand, Scalar, Size, Value};
use phiscope_core::opcode::Family;

use crate::bindings::ARRAY_STEP;
use crate::space::Memory;
use crate::types::{MatrixLayout, Member, Shape, Type};

/// A `bool` in a buffer is a word that is 0 or not.
pub const BOOL_BITS: u8 = 32;

#[derive(Clone, Copy)]
pub struct Bytes {
    memory: Memory,
    buffer: Sum,
    offset: Sum,
    /// Of the matrices in the member that this is in.
    matrix: Option<MatrixLayout>,
    /// Set in a column of a row-major matrix.
    component_stride: Option<u64>,
    /// An index picks a buffer from an array of them, and no element yet.
    selects_buffer: bool,
    coherence: Coherence,
}

/// Whether two loads with no store or barrier between them may see different values.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coherence {
    #[default]
    None,
    Coherent,
    Volatile,
}

impl Coherence {
    /// As Mesa prints them after `access=`.
    pub fn flags(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Coherent => Some("coherent"),
            Self::Volatile => Some("coherent|volatile"),
        }
    }

    fn indices(self) -> Indices {
        self.flags()
            .map_or_else(Indices::default, |flags| Indices::parse(&format!("access={flags}")))
    }
}

#[derive(Clone, Copy)]
pub enum Index {
    Constant(i64),
    Variable(Value),
}

#[derive(Clone, Copy)]
pub enum Access {
    Load,
    Store,
    Atomic,
    AtomicSwap,
}

/// Making and moving an address.
impl Bytes {
    pub fn start_of(memory: Memory, buffer: u64) -> Self {
        Self {
            memory,
            buffer: Sum { size: Size::WORD, variable: None, constant: buffer },
            offset: Sum { size: memory.pointer_size().scalar(), variable: None, constant: 0 },
            matrix: None,
            component_stride: None,
            selects_buffer: false,
            coherence: Coherence::None,
        }
    }

    /// A binding may be a whole array of buffers.
    pub fn of_binding(memory: Memory, buffer: u64) -> Self {
        Self { selects_buffer: true, ..Self::start_of(memory, buffer) }
    }

    pub fn with_coherence(self, coherence: Coherence) -> Self {
        Self { coherence, ..self }
    }

    pub fn from_pointer(builder: &mut Builder, memory: Memory, pointer: Value) -> Self {
        let mut bytes = Self::start_of(memory, 0);
        if memory == Memory::Physical {
            bytes.offset.variable = Some(pointer);
        } else {
            bytes.offset.variable = Some(builder.whole(Operand::component(pointer, 0)));
            bytes.buffer.variable = Some(builder.whole(Operand::component(pointer, 1)));
        }
        bytes
    }

    pub fn to_pointer(self, builder: &mut Builder) -> Value {
        let offset = self.offset.total(builder);
        if self.memory == Memory::Physical {
            return offset;
        }
        let buffer = self.buffer.total(builder);
        builder.vector(&[offset.into(), buffer.into()])
    }

    pub fn member(mut self, member: &Member) -> Self {
        self.offset.add_constant(member.offset);
        self.matrix = member.matrix;
        self.selects_buffer = false;
        self
    }

    /// From an array, a matrix or a vector to a `part` of it.
    pub fn element(
        mut self,
        builder: &mut Builder,
        whole: &Type,
        part: &Type,
        index: Index,
    ) -> Self {
        if self.selects_buffer {
            let buffers_in_part = match part.shape {
                Shape::Array { length, .. } => length.into(),
                _ => 1,
            };
            self.buffer.add(builder, index, ARRAY_STEP * buffers_in_part);
            return self;
        }
        let stride = match (&whole.shape, self.matrix) {
            (Shape::Array { is_matrix: true, .. }, Some(layout)) => self.enter_column(part, layout),
            (Shape::Array { stride, .. }, _) => *stride,
            (Shape::Vector(Scalar::Bool, _), _) => BOOL_BITS.div_ceil(8).into(),
            _ => self.component_stride.take().unwrap_or(part.bytes),
        };
        self.advanced(builder, index, stride)
    }

    /// Returns the distance between columns. In a row-major matrix they are interleaved.
    fn enter_column(&mut self, column: &Type, layout: MatrixLayout) -> u64 {
        match column.size() {
            Some(size) if layout.is_row_major => {
                self.component_stride = Some(layout.stride);
                (size.bits / 8).into()
            }
            _ => {
                self.component_stride = None;
                layout.stride
            }
        }
    }

    pub fn advanced(mut self, builder: &mut Builder, index: Index, stride: u64) -> Self {
        self.offset.add(builder, index, stride);
        self
    }

    fn component(mut self, index: u8, stride: u64) -> Self {
        self.offset.add_constant(stride * u64::from(index));
        self
    }
}

/// Using an address.
impl Bytes {
    pub fn load(self, builder: &mut Builder, size: Size) -> Value {
        let Some(stride) = self.component_stride else {
            return self.load_adjacent(builder, size);
        };
        let mut components = Vec::new();
        for index in 0..size.width {
            let component = self.component(index, stride).load_adjacent(builder, size.scalar());
            components.push(component.into());
        }
        builder.vector(&components)
    }

    pub fn store(self, builder: &mut Builder, value: Value) {
        let Some(stride) = self.component_stride else {
            return self.store_adjacent(builder, value);
        };
        for index in 0..builder.size_of(value).width {
            let component = builder.whole(Operand::component(value, index));
            self.component(index, stride).store_adjacent(builder, component);
        }
    }

    /// Such as `@load_ssbo (buffer, offset)`.
    fn load_adjacent(self, builder: &mut Builder, size: Size) -> Value {
        if size.bits == 1 {
            let stored_size = Size { bits: BOOL_BITS, ..size };
            let words = self.load_adjacent(builder, stored_size);
            let zero = builder.constant(stored_size, 0);
            return builder.alu(Family::Ine, size, &[words, zero]);
        }
        let operands = self.operands(builder);
        builder.intrinsic_op(
            self.intrinsic(Access::Load, self.coherence.indices()),
            size,
            &operands,
        )
    }

    /// Such as `@store_ssbo (value, buffer, offset)`.
    fn store_adjacent(self, builder: &mut Builder, mut value: Value) {
        let size = builder.size_of(value);
        if size.bits == 1 {
            value = builder.alu(Family::B2i, Size { bits: BOOL_BITS, ..size }, &[value]);
        }
        let mut operands = vec![value];
        operands.extend(self.operands(builder));
        let store = self.intrinsic(Access::Store, self.coherence.indices());
        builder.intrinsic_op(store, Size::NONE, &operands);
    }

    /// How many elements fit between here and the end of the buffer.
    pub fn array_length(self, builder: &mut Builder, stride: u64) -> Value {
        let buffer = self.buffer.total(builder);
        let end = builder.intrinsic(Intrinsic::GetSsboSize, Size::WORD, &[buffer]);
        let start = self.offset.total(builder);
        let room = builder.alu(Family::UsubSat, Size::WORD, &[end, start]);
        let stride = builder.constant(Size::WORD, stride);
        builder.alu(Family::Udiv, Size::WORD, &[room, stride])
    }

    /// The address, as this memory's intrinsics take it.
    pub fn operands(self, builder: &mut Builder) -> Vec<Value> {
        let mut operands = Vec::new();
        if matches!(self.memory, Memory::Storage | Memory::Uniform) {
            operands.push(self.buffer.total(builder));
        }
        operands.push(self.offset.total(builder));
        operands
    }

    pub fn intrinsic(self, access: Access, indices: Indices) -> IntrinsicOp {
        let intrinsic = match (self.memory, access) {
            (Memory::Storage, Access::Load) => Intrinsic::LoadSsbo,
            (Memory::Storage, Access::Store) => Intrinsic::StoreSsbo,
            (Memory::Storage, Access::Atomic) => Intrinsic::SsboAtomic,
            (Memory::Storage, Access::AtomicSwap) => Intrinsic::SsboAtomicSwap,
            (Memory::Physical, Access::Load) => Intrinsic::LoadGlobal,
            (Memory::Physical, Access::Store) => Intrinsic::StoreGlobal,
            (Memory::Physical, Access::Atomic) => Intrinsic::GlobalAtomic,
            (Memory::Physical, Access::AtomicSwap) => Intrinsic::GlobalAtomicSwap,
            (Memory::Uniform, Access::Load) => Intrinsic::LoadUbo,
            (Memory::PushConstants, Access::Load) => Intrinsic::LoadPushConstant,
            (Memory::Uniform, _) => return opaque_write("ubo", access, indices),
            (Memory::PushConstants, _) => return opaque_write("push_constant", access, indices),
        };
        IntrinsicOp::new(intrinsic, indices)
    }
}

/// NIR has no intrinsic that writes read-only memory.
fn opaque_write(memory: &str, access: Access, indices: Indices) -> IntrinsicOp {
    let name = match access {
        Access::Atomic => format!("{memory}_atomic"),
        Access::AtomicSwap => format!("{memory}_atomic_swap"),
        Access::Load | Access::Store => format!("store_{memory}"),
    };
    IntrinsicOp::named(&name, indices)
}

impl Index {
    pub fn value(self, builder: &mut Builder, size: Size) -> Value {
        match self {
            Self::Constant(index) => builder.constant(size, index as u64),
            Self::Variable(index) => builder.resize(Family::I2i, index.into(), size.bits).value,
        }
    }
}

/// A number whose constant part is added last, so that constant steps cost no instructions.
#[derive(Clone, Copy)]
struct Sum {
    size: Size,
    variable: Option<Value>,
    constant: u64,
}

impl Sum {
    fn add_constant(&mut self, constant: u64) {
        self.constant = self.constant.wrapping_add(constant);
    }

    /// Adds `index * stride`.
    fn add(&mut self, builder: &mut Builder, index: Index, stride: u64) {
        if let Index::Constant(index) = index {
            return self.add_constant(stride.wrapping_mul(index as u64));
        }
        let index = index.value(builder, self.size);
        let stride = builder.constant(self.size, stride);
        let product = builder.alu(Family::Imul, self.size, &[index, stride]);
        self.variable = Some(match self.variable {
            Some(earlier) => builder.alu(Family::Iadd, self.size, &[earlier, product]),
            None => product,
        });
    }

    fn total(self, builder: &mut Builder) -> Value {
        match self.variable {
            Some(variable) if self.constant == 0 => variable,
            Some(variable) => {
                let constant = builder.constant(self.size, self.constant);
                builder.alu(Family::Iadd, self.size, &[variable, constant])
            }
            None => builder.constant(self.size, self.constant),
        }
    }
}

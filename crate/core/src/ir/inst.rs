//! Instructions and their operands.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Block, Effect, Intrinsic, Label, Type, Value, Var};
use crate::opcode::Opcode;

#[derive(Debug)]
pub struct Inst {
    pub op: Op,
    pub operands: Operands,
    /// [`Size::NONE`] when there is no result.
    pub size: Size,
    pub label: Label,
    /// The line of the source that this came from, counting from 1; 0 if a pass made it.
    pub line: u32,
    /// The instruction that this is a copy of.
    pub origin: Option<Value>,
    /// Mesa's `div` or `con` mark.
    pub divergent: Option<bool>,
}

pub type Operands = SmallVec<[Operand; 2]>;

#[derive(Clone, Debug)]
pub enum Op {
    /// The bits of each component.
    Const(SmallVec<[u64; 1]>),
    Undef,
    Phi,
    Alu(Opcode, AluFlags),
    /// An ALU opcode that we do not know, with its suffixes. It is taken to be pure.
    UnknownAlu(Arc<str>),
    Deref(Arc<Deref>),
    /// Reads through its operand, a deref. `access` is Mesa's index of that name, if not `none`.
    Load {
        access: Option<Arc<String>>,
    },
    /// Writes the components in `mask` of its second operand through its first.
    Store {
        mask: u16,
        access: Option<Arc<String>>,
    },
    Intrinsic(Arc<Intrinsic>),
    Tex(Arc<Tex>),
    Call(Arc<str>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AluFlags {
    pub exact: bool,
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deref {
    pub step: DerefStep,
    pub mode: Arc<str>,
    pub ty: Type,
}

/// Every step but `Var` has its parent as first operand, and an index follows it.
#[derive(Clone, Debug, PartialEq)]
pub enum DerefStep {
    Var(Var),
    Array,
    /// `[*]`, every element at once.
    Wildcard,
    PointerAsArray,
    Field(Arc<str>),
    /// Holds the cast's properties, such as `ptr_stride=0`.
    Cast(Arc<str>),
}

#[derive(Clone, Debug)]
pub struct Tex {
    /// With its type prefix: `(float32)txl`.
    pub name: String,
    /// What each operand is for: `coord`, `lod`.
    pub roles: Vec<String>,
    /// The items that name no value: `0 (texture)`, `2D`.
    pub details: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub value: Value,
    /// The predecessor that a phi's source comes from. Meaningless elsewhere.
    pub pred: Block,
    /// Only ALU instructions have any but [`Swizzle::WHOLE`].
    pub swizzle: Swizzle,
}

/// Up to 16 component numbers, of four bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    components: [u8; 8],
    len: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub bits: u8,
    pub width: u8,
}

impl Inst {
    pub fn new(op: Op, size: Size, operands: impl IntoIterator<Item = Operand>) -> Self {
        let (mut all, label) = (Operands::new(), Label::default());
        operands.into_iter().for_each(|operand| all.push(operand));
        Self { op, operands: all, size, label, line: 0, origin: None, divergent: None }
    }

    pub fn alu(name: &str, size: Size, operands: impl IntoIterator<Item = Operand>) -> Self {
        let op = match Opcode::named(name) {
            Some(opcode) => Op::Alu(opcode, AluFlags::default()),
            None => Op::UnknownAlu(name.into()),
        };
        Self::new(op, size, operands)
    }

    pub fn constant(size: Size, components: impl IntoIterator<Item = u64>) -> Self {
        Self::new(Op::Const(components.into_iter().map(|c| c & size.mask()).collect()), size, [])
    }

    /// Gathers scalars into a vector.
    pub fn vector(bits: u8, components: impl IntoIterator<Item = Operand>) -> Self {
        let operands: Operands = components.into_iter().collect();
        let size = Size { bits, width: operands.len() as u8 };
        match size.width {
            1 => Self::alu("mov", size, operands),
            width => Self::alu(&format!("vec{width}"), size, operands),
        }
    }

    pub fn deref(step: DerefStep, mode: &str, ty: Type, operands: &[Value]) -> Self {
        let op = Op::Deref(Arc::new(Deref { step, mode: mode.into(), ty }));
        Self::new(op, Size::WORD, operands.iter().map(|&value| value.into()))
    }

    pub fn load(address: Value, size: Size) -> Self {
        Self::new(Op::Load { access: None }, size, [address.into()])
    }

    pub fn store(address: Value, value: Value, mask: u16) -> Self {
        Self::new(Op::Store { mask, access: None }, Size::NONE, [address.into(), value.into()])
    }

    pub fn intrinsic(name: &str, indices: &str, size: Size, operands: &[Value]) -> Self {
        let op = Op::Intrinsic(Arc::new(Intrinsic::new(name, indices)));
        Self::new(op, size, operands.iter().map(|&value| value.into()))
    }

    /// Changes what the instruction does. It keeps its name and its place in the source.
    pub fn turn_into(&mut self, other: Self) {
        (self.op, self.operands, self.size) = (other.op, other.operands, other.size);
    }

    pub fn has_result(&self) -> bool {
        self.size != Size::NONE
    }

    pub fn is_phi(&self) -> bool {
        matches!(self.op, Op::Phi)
    }

    pub fn is_undef(&self) -> bool {
        matches!(self.op, Op::Undef)
    }

    /// A constant or an undef: the same wherever it stands.
    pub fn is_literal(&self) -> bool {
        matches!(self.op, Op::Const(_) | Op::Undef)
    }

    pub fn as_const(&self) -> Option<&[u64]> {
        if let Op::Const(components) = &self.op { Some(components) } else { None }
    }

    pub fn as_deref(&self) -> Option<&Deref> {
        if let Op::Deref(deref) = &self.op { Some(deref) } else { None }
    }

    pub fn opcode(&self) -> Option<Opcode> {
        if let Op::Alu(opcode, _) = self.op { Some(opcode) } else { None }
    }

    pub fn effect(&self) -> Effect {
        match &self.op {
            Op::Load { access: Some(access) } if access.contains("volatile") => Effect::Writes,
            Op::Load { .. } => Effect::Reads,
            Op::Store { .. } | Op::Call(_) => Effect::Writes,
            Op::Intrinsic(intrinsic) => intrinsic.effect,
            _ => Effect::Pure,
        }
    }

    /// What a phi receives from `pred`.
    pub fn source_from(&self, pred: Block) -> Option<Value> {
        self.operands.iter().find(|source| source.pred == pred).map(|source| source.value)
    }

    /// Where one component of a `mov` or a `vecN` comes from.
    pub fn copied_component(&self, component: u8) -> Option<(Value, u8)> {
        let (operand, component) = match self.opcode().filter(|op| op.only_moves_bits())?.family() {
            "mov" => (self.operands.first()?, component),
            "vec" => (self.operands.get(usize::from(component))?, 0),
            _ => return None,
        };
        Some((operand.value, operand.swizzle.get(component)))
    }
}

/// Every step of a pipeline may be kept as a copy, and `SmallVec` would clone item by item.
impl Clone for Inst {
    fn clone(&self) -> Self {
        Self { op: self.op.clone(), operands: Operands::from_slice(&self.operands), ..*self }
    }
}

impl Operand {
    pub fn component(value: Value, component: u8) -> Self {
        Self::swizzled(value, Swizzle::from_iter([component]))
    }

    pub fn swizzled(value: Value, swizzle: Swizzle) -> Self {
        Self { value, pred: Block::default(), swizzle }
    }

    pub fn phi_source(pred: Block, value: Value) -> Self {
        Self { value, pred, swizzle: Swizzle::WHOLE }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::swizzled(value, Swizzle::WHOLE)
    }
}

impl Swizzle {
    /// Every component in order, however many there are.
    pub const WHOLE: Self = Self { components: 0xfedc_ba98_7654_3210_u64.to_le_bytes(), len: 0 };

    /// Reads `xyzw` or `a` to `p`.
    pub fn parse(letters: &str) -> Option<Self> {
        let alphabet = if letters.starts_with(['x', 'y', 'z', 'w']) { 4 } else { 16 };
        let component = |letter| Some(Self::alphabet(alphabet).find(letter)? as u8);
        (1..=16).contains(&letters.len()).then(|| letters.chars().map(component).collect())?
    }

    /// The letters for the components of a value that is `width` wide.
    pub fn alphabet(width: u8) -> &'static str {
        if width <= 4 { "xyzw" } else { "abcdefghijklmnop" }
    }

    /// The components that are set in a write mask.
    pub fn of_mask(mask: u16) -> Self {
        (0..16).filter(|component| mask >> component & 1 == 1).collect()
    }

    pub fn get(self, index: u8) -> u8 {
        (u64::from_le_bytes(self.components) >> (4 * (index & 15))) as u8 & 15
    }

    /// How many components this reads from a value that is `width` wide.
    pub fn len(self, width: u8) -> u8 {
        if self.len == 0 { width } else { self.len }
    }

    pub fn components(self, width: u8) -> impl Iterator<Item = u8> + Clone {
        (0..self.len(width)).map(move |index| self.get(index))
    }

    pub fn mask(self, width: u8) -> u16 {
        self.components(width).fold(0, |mask, component| mask | 1 << component)
    }

    pub fn is_identity(self, width: u8) -> bool {
        self.len == 0 || self.components(width).eq(0..width)
    }

    pub fn letters(self, width: u8) -> String {
        let highest = self.components(width).max().unwrap_or(0);
        let alphabet = Self::alphabet(width.max(highest + 1)).as_bytes();
        self.components(width).map(|c| char::from(alphabet[usize::from(c)])).collect()
    }
}

impl FromIterator<u8> for Swizzle {
    fn from_iter<I: IntoIterator<Item = u8>>(components: I) -> Self {
        let (mut packed, mut len) = (0, 0);
        for component in components.into_iter().take(16) {
            packed |= u64::from(component & 15) << (4 * len);
            len += 1;
        }
        Self { components: packed.to_le_bytes(), len }
    }
}

impl Size {
    pub const NONE: Self = Self { bits: 0, width: 0 };
    pub const BOOL: Self = Self { bits: 1, width: 1 };
    pub const WORD: Self = Self { bits: 32, width: 1 };

    pub fn scalar(self) -> Self {
        Self { width: 1, ..self }
    }

    /// The bits of one component.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits.clamp(1, 64))
    }

    /// The write mask of all components.
    pub fn full_mask(self) -> u16 {
        ((1u32 << self.width) - 1) as u16
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.width {
            1 => write!(f, "{}", self.bits),
            width => write!(f, "{}x{width}", self.bits),
        }
    }
}

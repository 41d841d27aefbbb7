//! Values of the IR with Rust's operators on them, so that a long formula reads as mathematics.
//! Each operation emits an instruction. The operators are those of floats.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use phiscope_core::ir::{Builder, Operand, Size, Value};
use phiscope_core::opcode::Family::{self, *};
use phiscope_core::scalar::float_bits;

pub type SharedBuilder<'a> = RefCell<&'a mut Builder>;

/// A scalar or a vector.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    builder: &'a SharedBuilder<'a>,
    operand: Operand,
}

/// What may stand to the right of a number: another, a float, or the bits of an integer.
pub trait RightSide<'a>: Copy {
    fn beside(self, left: Number<'a>) -> Number<'a>;
}

impl<'a> RightSide<'a> for Number<'a> {
    fn beside(self, _: Self) -> Self {
        self
    }
}

impl<'a> RightSide<'a> for f64 {
    fn beside(self, left: Number<'a>) -> Number<'a> {
        left.float(self)
    }
}

impl<'a> RightSide<'a> for u64 {
    fn beside(self, left: Number<'a>) -> Number<'a> {
        left.integer(self)
    }
}

/// Any instruction.
impl<'a> Number<'a> {
    pub fn new(builder: &'a SharedBuilder<'a>, operand: impl Into<Operand>) -> Self {
        Self { builder, operand: operand.into() }
    }

    pub fn value(self) -> Value {
        self.builder.borrow_mut().whole(self.operand)
    }

    pub fn size(self) -> Size {
        self.builder.borrow().func.operand_size(self.operand)
    }

    pub fn bits(self) -> u8 {
        self.size().bits
    }

    /// A constant with as many bits as this number.
    pub fn integer(self, integer: u64) -> Self {
        self.constant(self.bits(), integer)
    }

    pub fn float(self, float: f64) -> Self {
        self.integer(float_bits(float, self.bits()))
    }

    /// For a shift's count or an exponent, which have 32 bits beside any number.
    pub fn word(self, word: u64) -> Self {
        self.constant(32, word)
    }

    fn constant(self, bits: u8, value: u64) -> Self {
        let constant = self.builder.borrow_mut().constant(Size { bits, width: 1 }, value);
        Self::new(self.builder, constant)
    }

    /// The result has these bits, and the width of the widest operand.
    fn emit(self, family: Family, bits: u8, others: &[Self]) -> Self {
        let numbers = [&[self], others].concat();
        let width = numbers.iter().map(|number| number.size().width).max().unwrap_or(1);
        let mut builder = self.builder.borrow_mut();
        let operands: Vec<_> =
            numbers.iter().map(|number| builder.splat(number.operand, width)).collect();
        Self::new(self.builder, builder.alu_swizzled(family, Size { bits, width }, &operands))
    }

    pub fn apply(self, family: Family) -> Self {
        self.emit(family, self.bits(), &[])
    }

    pub fn with(self, family: Family, right: impl RightSide<'a>) -> Self {
        self.emit(family, self.bits(), &[right.beside(self)])
    }

    /// For an opcode of one operand whose result has other bits.
    pub fn convert(self, family: Family, bits: u8) -> Self {
        self.emit(family, bits, &[])
    }

    /// By `I2i`, `U2u` or `F2f`, if it has not these bits already.
    pub fn resize(self, conversion: Family, bits: u8) -> Self {
        if self.bits() == bits { self } else { self.convert(conversion, bits) }
    }

    pub fn test(self, family: Family, right: impl RightSide<'a>) -> Self {
        self.emit(family, 1, &[right.beside(self)])
    }

    /// On a boolean.
    pub fn select(self, then: Self, otherwise: Self) -> Self {
        self.emit(Bcsel, then.bits(), &[then, otherwise])
    }

    pub fn component(self, index: u8) -> Self {
        let component = self.operand.swizzle.get(index);
        Self::new(self.builder, Operand::component(self.operand.value, component))
    }

    /// Of 1 to 16 scalars.
    pub fn vector(components: &[Self]) -> Self {
        let builder = components[0].builder;
        let operands: Vec<_> = components.iter().map(|component| component.operand).collect();
        let vector = builder.borrow_mut().vector(&operands);
        Self::new(builder, vector)
    }
}

/// Floats.
impl<'a> Number<'a> {
    /// The bits of the significand, with the one that is not stored.
    pub fn precision(self) -> u64 {
        Self::precision_of(self.bits())
    }

    pub fn precision_of(bits: u8) -> u64 {
        match bits {
            16 => 11,
            64 => 53,
            _ => 24,
        }
    }

    pub fn abs(self) -> Self {
        self.apply(Fabs)
    }

    pub fn sqrt(self) -> Self {
        self.apply(Fsqrt)
    }

    pub fn equals(self, right: impl RightSide<'a>) -> Self {
        self.test(Feq, right)
    }

    pub fn is_below(self, right: impl RightSide<'a>) -> Self {
        self.test(Flt, right)
    }

    pub fn is_at_least(self, right: impl RightSide<'a>) -> Self {
        self.test(Fge, right)
    }

    pub fn is_finite(self) -> Self {
        self.convert(Fisfinite, 1)
    }

    /// True of -0 too.
    pub fn has_sign_bit(self) -> Self {
        self.test(Ilt, 0)
    }

    /// Negated if `other` is negative.
    pub fn times_sign_of(self, other: Self) -> Self {
        other.has_sign_bit().select(-self, self)
    }

    /// By Horner's rule. The constant term comes first, and there is at least one more.
    pub fn polynomial(self, coefficients: &[f64]) -> Self {
        let mut sum = self.float(coefficients[coefficients.len() - 1]);
        for &coefficient in coefficients.iter().rev().skip(1) {
            sum = sum.emit(Ffma, self.bits(), &[self, self.float(coefficient)]);
        }
        sum
    }
}

impl<'a, R: RightSide<'a>> Add<R> for Number<'a> {
    type Output = Self;

    fn add(self, right: R) -> Self {
        self.with(Fadd, right)
    }
}

impl<'a, R: RightSide<'a>> Sub<R> for Number<'a> {
    type Output = Self;

    fn sub(self, right: R) -> Self {
        self.with(Fsub, right)
    }
}

impl<'a, R: RightSide<'a>> Mul<R> for Number<'a> {
    type Output = Self;

    fn mul(self, right: R) -> Self {
        self.with(Fmul, right)
    }
}

impl<'a, R: RightSide<'a>> Div<R> for Number<'a> {
    type Output = Self;

    fn div(self, right: R) -> Self {
        self.with(Fdiv, right)
    }
}

impl Neg for Number<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.apply(Fneg)
    }
}

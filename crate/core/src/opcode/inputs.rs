//! What the rule of an opcode computes with.

use super::slot::Slot;
use crate::scalar::{Scalar, float_bits, float_value, signed_value};

/// One component of a value. `None` is undefined.
pub type Cell = Option<u64>;

/// Computes one component of the result. Bits past the result's size are dropped afterwards.
pub(super) type Rule = fn(&Inputs) -> Cell;

/// The operands, and which component of the result is wanted.
pub(super) struct Inputs<'a> {
    pub read: &'a dyn Fn(usize, u8) -> Cell,
    pub slots: &'a [Slot],
    pub bits: [u8; 4],
    pub result_bits: u8,
    pub component: u8,
}

impl Inputs<'_> {
    /// One component of an operand.
    pub fn at(&self, operand: usize, component: u8) -> Cell {
        (self.read)(operand, component)
    }

    /// An operand's bits, in the component that is being computed.
    pub fn u(&self, operand: usize) -> Cell {
        self.at(operand, if self.slots[operand].width == 0 { self.component } else { 0 })
    }

    /// Wide enough that no sum or difference of two overflows.
    pub fn wide(&self, operand: usize) -> Option<i128> {
        match self.slots[operand].scalar {
            Scalar::Int => self.i(operand).map(i128::from),
            _ => self.u(operand).map(i128::from),
        }
    }

    /// The same as a signed integer.
    pub fn i(&self, operand: usize) -> Option<i64> {
        Some(signed_value(self.u(operand)?, self.bits[operand]))
    }

    /// The same as a float.
    pub fn f(&self, operand: usize) -> Option<f64> {
        Some(float_value(self.u(operand)?, self.bits[operand]))
    }

    pub fn f_at(&self, operand: usize, component: u8) -> Option<f64> {
        Some(float_value(self.at(operand, component)?, self.bits[operand]))
    }

    /// The width of the first input, where the opcode fixes it.
    pub fn width(&self) -> u8 {
        self.slots[0].width
    }

    /// A float as the result.
    pub fn float(&self, value: f64) -> Cell {
        Some(float_bits(value, self.result_bits))
    }

    /// An intermediate result, rounded to the result's size.
    pub fn rounded(&self, value: f64) -> f64 {
        float_value(float_bits(value, self.result_bits), self.result_bits)
    }
}

/// A boolean is all ones at its size.
pub(super) fn truth(holds: bool) -> Cell {
    Some(if holds { u64::MAX } else { 0 })
}

//! What an opcode takes and gives.

use crate::scalar::{Scalar, Size};

/// A result or an input. A zero stands for "as the instruction has it".
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub scalar: Scalar,
    pub bits: u8,
    pub width: u8,
}

pub(super) const INT: Slot = Slot { scalar: Scalar::Int, bits: 0, width: 0 };
pub(super) const UINT: Slot = Slot { scalar: Scalar::Uint, ..INT };
pub(super) const FLOAT: Slot = Slot { scalar: Scalar::Float, ..INT };
pub(super) const BOOL: Slot = Slot { scalar: Scalar::Bool, ..INT };
pub(super) const I32: Slot = INT.of_bits(32);
pub(super) const U32: Slot = UINT.of_bits(32);
pub(super) const F32: Slot = FLOAT.of_bits(32);

impl Slot {
    pub(super) const fn of_bits(self, bits: u8) -> Self {
        Self { bits, ..self }
    }

    pub(super) const fn of_width(self, width: u8) -> Self {
        Self { width, ..self }
    }

    pub(super) fn allows(self, size: Size) -> bool {
        let bits_fit = self.bits == 0 || self.bits == size.bits;
        let width_fits = self.width == 0 || self.width == size.width;
        bits_fit && width_fits
    }
}

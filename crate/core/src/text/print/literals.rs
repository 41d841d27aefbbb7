//! Constants in the short form: `7`, `1.5`, `[1, 2]`, `7:64`, `undefined`.

use super::marked::{Role, Text};
use crate::ir::{Function, Operand, Size};
use crate::scalar::{float_bits, float_value, signed_value};
use crate::text::infer::Known;

/// Larger numbers are more likely masks, and are written in hexadecimal.
const LARGEST_DECIMAL: u64 = 10_000_000;

/// One component of a constant, in the shortest form that reads back to the same bits.
pub fn literal(bits: u64, size: u8, is_float: bool) -> String {
    if size == 1 {
        return (bits != 0).to_string();
    }
    let decimal = if is_float && size >= 16 {
        decimal_float(bits, size)
    } else {
        decimal_integer(bits, size)
    };
    decimal.unwrap_or_else(|| format!("{bits:#x}"))
}

fn decimal_float(bits: u64, size: u8) -> Option<String> {
    let value = float_value(bits, size);
    let text = if size == 64 { format!("{value:?}") } else { format!("{:?}", value as f32) };
    let read_back: f64 = text.parse().ok()?;
    (!read_back.is_nan() && float_bits(read_back, size) == bits).then_some(text)
}

fn decimal_integer(bits: u64, size: u8) -> Option<String> {
    let number = signed_value(bits, size);
    (number.unsigned_abs() <= LARGEST_DECIMAL).then(|| number.to_string())
}

/// For a constant whose use says nothing: bits such as `0x3fc00000` are hardly meant as an integer.
pub fn looks_like_floats(func: &Function, operand: Operand) -> bool {
    let inst = &func[operand.value];
    let constant = inst.as_const().unwrap_or_default();
    let mut components = operand.swizzle.components(inst.size.width);
    inst.size.bits == 32
        && components.all(|index| constant.get(usize::from(index)).is_some_and(is_round_float))
}

fn is_round_float(&bits: &u64) -> bool {
    (1e-3..1e6).contains(&float_value(bits, 32).abs()) && literal(bits, 32, true).len() <= 7
}

/// How a constant or an undef is written, in a place that expects some size.
pub struct LiteralForm {
    /// One stands for all, and none for undefined.
    components: Vec<u64>,
    bits: u8,
    suffix: Option<Size>,
}

impl LiteralForm {
    pub fn of(func: &Function, operand: Operand, expected: Size) -> Self {
        let size = func.operand_size(operand);
        let mut components = Vec::new();
        if let Some(constant) = func[operand.value].as_const() {
            for index in operand.swizzle.components(size.width) {
                components.push(constant.get(usize::from(index)).copied().unwrap_or(0));
            }
        }
        if size == expected && components.iter().all(|&other| other == components[0]) {
            components.truncate(1);
        }
        let mut form = Self { components, bits: size.bits, suffix: None };
        let is_list = form.components.len() > 1;
        let width_is_clear = is_list || size.width == expected.width;
        let bits_are_clear = form.is_boolean() || size.bits == expected.bits;
        if !(width_is_clear && bits_are_clear) {
            form.suffix = Some(if is_list { size.scalar() } else { size });
        }
        form
    }

    /// What it tells the reader of its size.
    pub fn known(&self) -> Known {
        let states_bits = self.suffix.is_some() || self.is_boolean();
        let width = (self.components.len() as u8).max(self.suffix.map_or(1, |size| size.width));
        Known::Literal { bits: states_bits.then_some(self.bits), width }
    }

    /// `floats` has a bit for each component that is written as a float.
    pub fn write(&self, text: &mut Text, floats: u16) {
        let mut shown = Vec::new();
        for (index, &component) in self.components.iter().enumerate() {
            shown.push(literal(component, self.bits, floats >> index & 1 == 1));
        }
        let suffix = self.suffix.map(|size| format!(":{size}")).unwrap_or_default();
        match &shown[..] {
            [] => text.marked(Role::Literal, format_args!("undefined{suffix}")),
            [lone] => text.marked(Role::Literal, format_args!("{lone}{suffix}")),
            _ => text.marked(Role::Literal, format_args!("[{}]{suffix}", shown.join(", "))),
        };
    }

    fn is_boolean(&self) -> bool {
        self.bits == 1 && !self.components.is_empty()
    }
}

//! ALU opcodes: their signatures, and the one evaluator that the machines, constant folding and
//! trip counts share.

mod float;
mod integer;
mod numbers;
mod vector;

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use numbers::{float_bits, float_value, signed_value};

use crate::ir::{Scalar, Size};

/// One component of a value. `None` is undefined.
pub type Cell = Option<u64>;

#[derive(Clone, Copy)]
pub struct Opcode(&'static Definition);

/// A result or an input. A zero stands for "as the instruction has it".
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub scalar: Scalar,
    pub bits: u8,
    pub width: u8,
}

struct Definition {
    name: String,
    family: &'static str,
    result: Slot,
    inputs: Vec<Slot>,
    rule: Rule,
    only_moves_bits: bool,
}

/// Computes one component of the result. Bits past the result's size are dropped afterwards.
type Rule = fn(&Inputs) -> Cell;

/// What a rule sees: the operands, and which component of the result is wanted.
struct Inputs<'a> {
    read: &'a dyn Fn(usize, u8) -> Cell,
    slots: &'a [Slot],
    bits: [u8; 4],
    result_bits: u8,
    component: u8,
}

static OPCODES: LazyLock<FxHashMap<String, Definition>> = LazyLock::new(|| {
    let mut table = Definitions::default();
    integer::define(&mut table);
    float::define(&mut table);
    vector::define(&mut table);
    table.0
});

impl Opcode {
    pub fn named(name: &str) -> Option<Self> {
        OPCODES.get(name).map(Self)
    }

    /// Every opcode, by name.
    pub fn all() -> Vec<Self> {
        let mut all: Vec<_> = OPCODES.values().map(Self).collect();
        all.sort_by_key(|opcode| opcode.name());
        all
    }

    pub fn name(self) -> &'static str {
        &self.0.name
    }

    /// The name without its sizes: `ilt` for `ilt32`, `vec` for `vec3`, `bcsel` for `b32csel`.
    pub fn family(self) -> &'static str {
        self.0.family
    }

    pub fn result(self) -> Slot {
        self.0.result
    }

    pub fn inputs(self) -> &'static [Slot] {
        &self.0.inputs
    }

    /// Whether the result's bits are an operand's, whatever they stand for.
    pub fn only_moves_bits(self) -> bool {
        self.0.only_moves_bits
    }

    /// One component of the result. `read` gives a component of an operand, after its swizzle.
    pub fn evaluate(
        self,
        result: Size,
        operand_bits: [u8; 4],
        component: u8,
        read: &dyn Fn(usize, u8) -> Cell,
    ) -> Cell {
        let (slots, result_bits) = (self.inputs(), result.bits);
        let inputs = Inputs { read, slots, bits: operand_bits, result_bits, component };
        let value = (self.0.rule)(&inputs)?;
        // A machine's pointers are wider than their nominal size, and must survive a copy.
        Some(if self.only_moves_bits() { value } else { value & result.mask() })
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Default)]
struct Definitions(FxHashMap<String, Definition>);

impl Definitions {
    /// A signature lists the result and then the inputs. Each is `i`, `u`, `f` or `b`, then the
    /// bit size if it is fixed, then `x` and the width if that is: `"u32x1 f32x2"`.
    fn add(&mut self, name: &'static str, signature: &str, rule: Rule) {
        self.add_variant(name, name.into(), signature, rule);
    }

    fn add_variant(&mut self, family: &'static str, name: String, signature: &str, rule: Rule) {
        let mut slots = signature.split_whitespace().map(|slot| {
            let (bits, width) = slot[1..].split_once('x').unwrap_or((&slot[1..], ""));
            let scalar = match &slot[..1] {
                "i" => Scalar::Int,
                "u" => Scalar::Uint,
                "f" => Scalar::Float,
                _ => Scalar::Bool,
            };
            Slot { scalar, bits: bits.parse().unwrap_or(0), width: width.parse().unwrap_or(0) }
        });
        let result = slots.next().expect("a signature starts with its result");
        let inputs = slots.collect();
        let only_moves_bits = matches!(family, "mov" | "vec" | "bcsel");
        self.0.insert(
            name.clone(),
            Definition { name, family, result, inputs, rule, only_moves_bits },
        );
    }

    /// A test, with its variants for wide booleans: `ilt`, `ilt8`, `ilt16`, `ilt32`.
    fn add_test(&mut self, name: &'static str, inputs: &str, rule: Rule) {
        self.add(name, &format!("b1 {inputs}"), rule);
        for bits in [8, 16, 32] {
            self.add_variant(name, format!("{name}{bits}"), &format!("b{bits} {inputs}"), rule);
        }
    }

    /// A conversion to each size that its result type has: `i2f16`, `i2f32`, `i2f64`.
    fn add_conversion(&mut self, family: &'static str, rule: Rule) {
        let (from, to) = (&family[..1], &family[2..]);
        for bits in [1, 8, 16, 32, 64].into_iter().filter(|&bits| to != "f" || bits >= 16) {
            self.add_variant(
                family,
                format!("{family}{bits}"),
                &format!("{to}{bits} {from}"),
                rule,
            );
        }
    }
}

impl Inputs<'_> {
    fn at(&self, operand: usize, component: u8) -> Cell {
        (self.read)(operand, component)
    }

    fn u(&self, operand: usize) -> Cell {
        self.at(operand, if self.slots[operand].width == 0 { self.component } else { 0 })
    }

    /// Wide enough that no sum or difference of two overflows.
    fn wide(&self, operand: usize) -> Option<i128> {
        match self.slots[operand].scalar {
            Scalar::Int => self.i(operand).map(i128::from),
            _ => self.u(operand).map(i128::from),
        }
    }

    fn i(&self, operand: usize) -> Option<i64> {
        Some(signed_value(self.u(operand)?, self.bits[operand]))
    }

    fn f(&self, operand: usize) -> Option<f64> {
        Some(float_value(self.u(operand)?, self.bits[operand]))
    }

    fn f_at(&self, operand: usize, component: u8) -> Option<f64> {
        Some(float_value(self.at(operand, component)?, self.bits[operand]))
    }

    /// The width of the first input, where the opcode fixes it.
    fn width(&self) -> u8 {
        self.slots[0].width
    }

    fn float(&self, value: f64) -> Cell {
        Some(float_bits(value, self.result_bits))
    }

    /// An intermediate result, rounded to the result's size.
    fn rounded(&self, value: f64) -> f64 {
        float_value(float_bits(value, self.result_bits), self.result_bits)
    }
}

/// A boolean is all ones at its size.
fn truth(holds: bool) -> Cell {
    Some(if holds { u64::MAX } else { 0 })
}

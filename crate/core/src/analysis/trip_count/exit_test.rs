//! One comparison on which a loop exits: the question that both ways of counting answer.

use crate::analysis::induction::{Induction, bit_size, both_operands};
use crate::ir::{Component, Function, Scalar, Value};
use crate::opcode::{Family, Opcode};
use crate::scalar::float_value;

/// The loop exits when `sides[0] comparison sides[1]` is `exits_when`.
#[derive(Clone, Copy)]
pub struct ExitTest {
    /// The instruction that compares.
    pub value: Value,
    pub opcode: Opcode,
    /// What the comparison takes its sides for.
    pub scalar: Scalar,
    pub comparison: Comparison,
    pub sides: [Component; 2],
    pub exits_when: bool,
}

/// NIR has no others: it writes `a > b` as `b < a`.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtLeast,
}

/// How often a test is passed, and a counter that it reads.
pub struct Count {
    pub trips: u64,
    pub counter: Option<Induction>,
}

impl ExitTest {
    /// `None` if the condition is no comparison.
    pub fn new(func: &Function, condition: Component, exits_when: bool) -> Option<Self> {
        let value = condition.value;
        let opcode = func[value].opcode()?;
        let comparison = match opcode.family() {
            Family::Ieq | Family::Feq => Comparison::Equal,
            Family::Ine | Family::Fneu => Comparison::NotEqual,
            Family::Ilt | Family::Ult | Family::Flt => Comparison::Less,
            Family::Ige | Family::Uge | Family::Fge => Comparison::AtLeast,
            _ => return None,
        };
        let scalar = opcode.inputs()[0].scalar;
        let sides = both_operands(func, condition);
        Some(Self { value, opcode, scalar, comparison, sides, exits_when })
    }

    /// Turns an exit on `i >= min(n, 8)` into one on `i >= 8`. Whenever the new test exits the old
    /// one does too, so the new one's count is a maximum for the old.
    pub fn with_constant_limits(self, func: &Function) -> Self {
        let exits_when_left_is_less = match self.comparison {
            Comparison::Less => self.exits_when,
            Comparison::AtLeast => !self.exits_when,
            Comparison::Equal | Comparison::NotEqual => return self,
        };
        let [min, max] = match self.scalar {
            Scalar::Int => [Family::Imin, Family::Imax],
            Scalar::Float => [Family::Fmin, Family::Fmax],
            Scalar::Uint | Scalar::Bool => [Family::Umin, Family::Umax],
        };
        // A `min` can only hasten the exit on the side that has to be less, a `max` on the other.
        let clamps = if exits_when_left_is_less { [min, max] } else { [max, min] };
        let mut sides = self.sides;
        for (side, clamp) in sides.iter_mut().zip(clamps) {
            if let Some(limit) = self.limit_of(func, *side, clamp) {
                *side = limit;
            }
        }
        Self { sides, ..self }
    }

    /// The constant `c`, if the side is `clamp(x, c)` or `clamp(c, x)`.
    fn limit_of(&self, func: &Function, side: Component, clamp: Family) -> Option<Component> {
        if func[side.value].family() != Some(clamp) {
            return None;
        }
        let [left, right] = both_operands(func, side);
        match (self.is_limit(func, left), self.is_limit(func, right)) {
            (true, false) => Some(left),
            (false, true) => Some(right),
            _ => None,
        }
    }

    /// Any constant but a NaN, which `fmin` and `fmax` pass over.
    fn is_limit(&self, func: &Function, operand: Component) -> bool {
        let Some(bits) = func.constant(operand) else { return false };
        self.scalar != Scalar::Float || !float_value(bits, bit_size(func, operand)).is_nan()
    }
}

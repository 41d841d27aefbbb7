//! How often a terminator's test is passed without leaving.
//!
//! A counter that steps by a constant and is compared with a constant has a closed form, exact
//! under wrap-around. Any other test of induction variables is simulated with the evaluator.

use smallvec::SmallVec;

use super::LoopSpan;
use super::induction::{Component, Induction, operand_component};
use crate::ir::{Function, Scalar, Value};
use crate::limits;
use crate::opcode::{Family, Opcode};

#[derive(Clone, Copy, Debug)]
pub struct TripCount {
    pub trips: u64,
    /// Otherwise the loop may leave here sooner.
    pub exact: bool,
    /// The comparison that forces the exit, and a counter that it reads.
    pub test: Value,
    pub counter: Option<Induction>,
}

/// Of and, or and not around a comparison, and of arithmetic inside it.
const DEPTH: u32 = 6;

pub fn trip_count(
    func: &Function,
    span: LoopSpan,
    condition: Value,
    exits_when: bool,
) -> Option<TripCount> {
    Counter { func, span }.count(func.chase((condition, 0)), exits_when, DEPTH)
}

struct Counter<'a> {
    func: &'a Function,
    span: LoopSpan,
}

/// An expression over the counters, in postorder.
enum Term {
    Constant(u64),
    Counter(Induction),
    /// With the indices of the terms that it reads.
    Apply(Component, Opcode, SmallVec<[usize; 4]>),
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Equal,
    NotEqual,
    Less,
    AtLeast,
}

/// What a comparison takes its operands for, and what it asks of them.
fn comparison(opcode: Opcode) -> Option<(Scalar, Relation)> {
    let relation = match opcode.family() {
        Family::Ieq | Family::Feq => Relation::Equal,
        Family::Ine | Family::Fneu => Relation::NotEqual,
        Family::Ilt | Family::Ult | Family::Flt => Relation::Less,
        Family::Ige | Family::Uge | Family::Fge => Relation::AtLeast,
        _ => return None,
    };
    Some((opcode.inputs()[0].scalar, relation))
}

impl Counter<'_> {
    fn count(&self, test: Component, exits_when: bool, depth: u32) -> Option<TripCount> {
        let func = self.func;
        if let Some(constant) = func.constant(test) {
            let at_once = TripCount { trips: 0, exact: true, test: test.0, counter: None };
            return ((constant != 0) == exits_when).then_some(at_once);
        }
        let (opcode, depth) = (func[test.0].opcode()?, depth.checked_sub(1)?);
        let operand = |index| operand_component(func, test, index);
        match opcode.family() {
            Family::Inot if self.is_boolean(operand(0).0) => {
                self.count(operand(0), !exits_when, depth)
            }
            // Older front ends write a negation as a comparison with `false`.
            family @ (Family::Ieq | Family::Ine)
                if self.is_boolean(operand(0).0) && func.constant(operand(1)) == Some(0) =>
            {
                self.count(operand(0), exits_when == (family == Family::Ine), depth)
            }
            family @ (Family::Ior | Family::Iand) if (family == Family::Ior) == exits_when => {
                let counts = [0, 1].map(|index| self.count(operand(index), exits_when, depth));
                let first = counts.into_iter().flatten().min_by_key(|count| count.trips)?;
                Some(TripCount { exact: false, ..first })
            }
            Family::Ieq
            | Family::Ine
            | Family::Ilt
            | Family::Ige
            | Family::Ult
            | Family::Uge
            | Family::Feq
            | Family::Fneu
            | Family::Flt
            | Family::Fge => {
                let sides = [operand(0), operand(1)];
                let bounds = [0, 1].map(|side| self.bound(opcode, side, sides[side], exits_when));
                let count = self
                    .solve(test.0, opcode, bounds, exits_when)
                    .or_else(|| self.simulate(test, opcode, bounds, exits_when))?;
                Some(TripCount { exact: bounds == sides, ..count })
            }
            _ => None,
        }
    }

    fn is_boolean(&self, value: Value) -> bool {
        let inst = &self.func[value];
        inst.size.bits == 1 || inst.opcode().is_some_and(|op| op.result().scalar == Scalar::Bool)
    }

    /// Stands `c` in for `min(x, c)` or `max(x, c)`, where an exit at `c` forces the real one.
    fn bound(&self, compare: Opcode, side: usize, limit: Component, exits_when: bool) -> Component {
        let Some((kind, relation)) = comparison(compare) else { return limit };
        let exits_when_less = (relation == Relation::Less) == exits_when;
        let (min, max) = match kind {
            Scalar::Int => (Family::Imin, Family::Imax),
            Scalar::Float => (Family::Fmin, Family::Fmax),
            _ => (Family::Umin, Family::Umax),
        };
        let helpful = if (side == 0) == exits_when_less { min } else { max };
        let clamps = self.func[limit.0].family() == Some(helpful);
        if !clamps || !matches!(relation, Relation::Less | Relation::AtLeast) {
            return limit;
        }
        let sides = [0, 1].map(|index| operand_component(self.func, limit, index));
        let is_nan = |side: Component| {
            let bits = self.func.constant(side).unwrap_or(0);
            kind == Scalar::Float
                && crate::scalar::float_value(bits, self.func[side.0].size.bits).is_nan()
        };
        match sides.map(|side| self.func.constant(side).is_some() && !is_nan(side)) {
            [true, false] => sides[0],
            [false, true] => sides[1],
            _ => limit,
        }
    }

    fn induction(&self, phi: Component) -> Option<Induction> {
        let header = &self.func[self.func.layout[self.span.header()]];
        let in_header = self.func[phi.0].is_phi() && header.insts.contains(&phi.0);
        in_header.then(|| Induction::new(self.func, self.span, phi))?
    }

    /// The closed form, for `counter + offset` against a constant.
    fn solve(
        &self,
        test: Value,
        compare: Opcode,
        sides: [Component; 2],
        exits_when: bool,
    ) -> Option<TripCount> {
        let (kind, relation) = comparison(compare)?;
        let limit_side = sides.iter().position(|&side| self.func.constant(side).is_some())?;
        let (counter, offset) =
            self.offset_counter(sides[1 - limit_side]).filter(|_| kind != Scalar::Float)?;
        let modulus = 1u128 << self.func[counter.phi.0].size.bits;
        let step = match counter.opcode.family() {
            Family::Iadd => u128::from(counter.step),
            Family::Isub => modulus - u128::from(counter.step),
            _ => return None,
        };
        // Shifting by half the range turns a signed comparison into an unsigned one.
        let bias = if kind == Scalar::Int { modulus / 2 } else { 0 };
        let limit = (u128::from(self.func.constant(sides[limit_side])?) + bias) % modulus;
        let start = (u128::from(counter.start?.wrapping_add(offset)) + bias) % modulus;
        let (mut first, mut length) = match (relation, limit_side) {
            (Relation::Equal | Relation::NotEqual, _) => (limit, 1),
            (_, 1) => (0, limit),
            _ => (limit + 1, modulus - limit - 1),
        };
        if matches!(relation, Relation::Equal | Relation::Less) != exits_when {
            (first, length) = (first + length, modulus - length);
        }
        let distance = (first + modulus - start) % modulus;
        let trips = match length {
            0 => return None,
            _ if distance == 0 || distance + length > modulus => 0,
            _ => first_multiple_in(step % modulus, modulus, distance, distance + length - 1)?,
        };
        Some(TripCount { trips: trips as u64, exact: true, test, counter: Some(counter) })
    }

    fn offset_counter(&self, side: Component) -> Option<(Induction, u64)> {
        let Some(opcode) = self.func[side.0].opcode() else {
            return Some((self.induction(side)?, 0));
        };
        let operand = |index| operand_component(self.func, side, index);
        let (phi, offset) = match opcode.family() {
            Family::Iadd => [(0, 1), (1, 0)]
                .into_iter()
                .find_map(|(a, b)| Some((operand(a), self.func.constant(operand(b))?)))?,
            Family::Isub => (operand(0), self.func.constant(operand(1))?.wrapping_neg()),
            _ => return None,
        };
        Some((self.induction(phi)?, offset))
    }

    fn simulate(
        &self,
        test: Component,
        compare: Opcode,
        sides: [Component; 2],
        exits_when: bool,
    ) -> Option<TripCount> {
        let mut terms = Vec::new();
        self.push_application(&mut terms, test, compare, &sides, DEPTH)?;
        let counter =
            terms.iter().find_map(|term| if let Term::Counter(c) = term { Some(*c) } else { None });
        let is_plain = counter.is_some_and(|c| {
            let reads_counter = sides.iter().any(|side| *side == c.phi || side.0 == c.update);
            // `solve` has had its say on a plain test of a counter that adds.
            reads_counter
                && terms.len() <= 5
                && !matches!(c.opcode.family(), Family::Iadd | Family::Isub)
        });
        let mut values = vec![0; terms.len()];
        let limit =
            if is_plain { limits::SIMULATED_TRIPS } else { limits::SIMULATED_DERIVED_TRIPS };
        for trips in 0..limit {
            let mut moved = trips == 0;
            for (index, term) in terms.iter().enumerate() {
                let value = match term {
                    Term::Constant(constant) => *constant,
                    Term::Counter(counter) if trips == 0 => counter.start?,
                    Term::Counter(counter) => counter.advance(self.func, values[index])?,
                    Term::Apply((value, _), opcode, operands) => {
                        let inst = &self.func[*value];
                        let read = |at: usize, _| Some(values[operands[at]]);
                        opcode.evaluate(inst.size, self.func.operand_bits(inst), 0, &read)?
                    }
                };
                moved |= std::mem::replace(&mut values[index], value) != value;
            }
            if (values[terms.len() - 1] != 0) == exits_when {
                return Some(TripCount { trips, exact: true, test: test.0, counter });
            }
            moved.then_some(())?;
        }
        None
    }

    fn push_application(
        &self,
        terms: &mut Vec<Term>,
        result: Component,
        opcode: Opcode,
        operands: &[Component],
        depth: u32,
    ) -> Option<()> {
        let mut slots = SmallVec::new();
        for &operand in operands {
            let inst = &self.func[operand.0];
            match (self.func.constant(operand), inst.opcode()) {
                (Some(constant), _) => terms.push(Term::Constant(constant)),
                (None, Some(inner))
                    if inner.result().width == 0 && inner.inputs().iter().all(|i| i.width == 0) =>
                {
                    let read = |index| operand_component(self.func, operand, index);
                    let read: SmallVec<[_; 4]> = (0..inst.operands.len()).map(read).collect();
                    self.push_application(terms, operand, inner, &read, depth.checked_sub(1)?)?;
                }
                _ => terms.push(Term::Counter(self.induction(operand)?)),
            }
            slots.push(terms.len() - 1);
        }
        terms.push(Term::Apply(result, opcode, slots));
        Some(())
    }
}

/// The least `k` with `low <= k * step % modulus <= high`, where `0 < low <= high < modulus`.
/// Like Euclid's algorithm, it goes at most about a hundred calls deep.
fn first_multiple_in(step: u128, modulus: u128, low: u128, high: u128) -> Option<u128> {
    let direct = low.div_ceil(Some(step).filter(|&step| step != 0)?);
    if direct * step <= high {
        return Some(direct);
    }
    // No multiple lands in the window before the first wrap, so ask how many wraps it takes.
    let wraps = first_multiple_in(modulus % step, step, step - high % step, step - low % step)?;
    Some((wraps * modulus + low).div_ceil(step))
}

#[cfg(test)]
mod tests {
    use super::first_multiple_in;

    #[test]
    fn first_multiple_matches_counting() {
        for modulus in [16, 21] {
            for (step, low) in
                (0..modulus).flat_map(|step| (1..modulus).map(move |low| (step, low)))
            {
                for high in low..modulus {
                    let counted =
                        (0..modulus).find(|k| (low..=high).contains(&(k * step % modulus)));
                    assert_eq!(first_multiple_in(step, modulus, low, high), counted);
                }
            }
        }
    }
}

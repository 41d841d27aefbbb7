//! Takes vectors apart and puts them together. A swizzle costs no instruction, so these deal in
//! operands for as long as they can.

use super::Builder;
use crate::ir::{Inst, Operand, Swizzle, Value};
use crate::opcode::Family;

impl Builder {
    pub fn components(&self, vector: Value) -> Vec<Operand> {
        (0..self.size_of(vector).width).map(|index| Operand::component(vector, index)).collect()
    }

    /// Repeats a scalar. A vector stays as it is.
    pub fn splat(&self, operand: Operand, width: u8) -> Operand {
        if self.func.operand_size(operand).width > 1 || width == 1 {
            return operand;
        }
        let repeated = std::iter::repeat_n(operand.swizzle.get(0), width.into());
        Operand::swizzled(operand.value, Swizzle::from_iter(repeated))
    }

    /// For the places that take no swizzle. It costs a `mov`, unless the swizzle does nothing.
    pub fn whole(&mut self, operand: Operand) -> Value {
        if operand.swizzle.is_identity(self.size_of(operand.value).width) {
            return operand.value;
        }
        self.alu_swizzled(Family::Mov, self.func.operand_size(operand), &[operand])
    }

    /// The vector of 1 to 16 scalars: a `vecN`, or a swizzle if all come from one value.
    pub fn vector(&mut self, components: &[Operand]) -> Value {
        let first = components[0].value;
        if components.iter().all(|component| component.value == first) {
            let swizzle = components.iter().map(|component| component.swizzle.get(0)).collect();
            return self.whole(Operand::swizzled(first, swizzle));
        }
        self.emit(Inst::vector(self.size_of(first).bits, components.iter().copied()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Size;

    #[test]
    fn a_vector_costs_no_more_than_it_must() {
        let mut builder = Builder::new("main");
        let pair = builder.undef(Size { bits: 32, width: 2 });
        let other = builder.undef(Size::WORD);
        let parts = builder.components(pair);

        assert_eq!(builder.vector(&parts), pair);
        let swapped = builder.vector(&[parts[1], parts[0]]);
        assert_eq!(builder.func[swapped].family(), Some(Family::Mov));
        let mixed = builder.vector(&[parts[0], other.into()]);
        assert_eq!(builder.func[mixed].family(), Some(Family::Vector));
    }
}

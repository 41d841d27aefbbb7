//! The value of an expression. One that is made of constants alone is folded, and costs no code.

use std::rc::Rc;

use phiscope_core::ir::{self, Builder, Function, Inst, Scalar, Size};
use phiscope_core::opcode::Family;
use phiscope_core::scalar::signed_value;
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read};

use super::Lowering;
use crate::preprocess::Version;
use crate::types::{Component, Numeric, distance, leaf_types, quoted};

#[derive(Clone)]
pub struct Value {
    pub ty: Rc<Type>,
    pub leaves: Rc<[Leaf]>,
}

#[derive(Clone)]
pub enum Leaf {
    /// With the bits of each component.
    Constant(Size, Vec<u64>),
    Computed(ir::Value),
}

impl Value {
    pub fn void() -> Self {
        Self::computed(Rc::new(Type::void()), &[])
    }

    pub fn computed(ty: Rc<Type>, leaves: &[ir::Value]) -> Self {
        Self { ty, leaves: leaves.iter().map(|&leaf| Leaf::Computed(leaf)).collect() }
    }

    pub fn scalar(component: Component, bits: u64) -> Self {
        Self::vector(component, vec![bits])
    }

    pub fn vector(component: Component, components: Vec<u64>) -> Self {
        let numeric = component.vector(components.len() as u8);
        let leaf = Leaf::Constant(numeric.column_size(), components);
        Self { ty: numeric.ty(), leaves: [leaf].into() }
    }

    pub fn zero(ty: Rc<Type>) -> Self {
        let zero = |size: Size| Leaf::Constant(size, vec![0; size.width.into()]);
        Self { leaves: ty.leaf_sizes().into_iter().map(zero).collect(), ty }
    }

    pub fn is_constant(&self) -> bool {
        self.leaves.iter().all(|leaf| matches!(leaf, Leaf::Constant(..)))
    }

    /// Of a constant integer or `bool`.
    pub fn as_number(&self) -> Option<i64> {
        let numeric = Numeric::of(&self.ty).filter(|numeric| numeric.is_scalar())?;
        let Leaf::Constant(size, components) = &self.leaves[0] else { return None };
        match numeric.component.scalar {
            Scalar::Int => Some(signed_value(components[0], size.bits)),
            Scalar::Uint | Scalar::Bool => Some(components[0] as i64),
            Scalar::Float => None,
        }
    }

    /// An element, a column or a member, whose first leaf is `first`.
    pub fn part(&self, ty: &Rc<Type>, first: usize) -> Self {
        Self { ty: ty.clone(), leaves: self.leaves[first..first + ty.leaf_count].into() }
    }

    pub fn emit(&self, builder: &mut Builder) -> Leaves {
        let mut leaves = Leaves::new();
        for leaf in self.leaves.iter() {
            leaves.push(match leaf {
                Leaf::Computed(value) => *value,
                Leaf::Constant(size, bits) => builder.emit(Inst::constant(*size, bits.clone())),
            });
        }
        leaves
    }
}

impl Lowering<'_> {
    /// `build` writes arithmetic over the leaves of each operand. It is tried on a scratch pad if all
    /// are constant, so that folding uses the same evaluator as the machines do.
    pub fn compute(
        &mut self,
        ty: Rc<Type>,
        operands: &[&Value],
        build: impl Fn(&mut Builder, &[Leaves]) -> Read<Leaves>,
    ) -> Read<Value> {
        self.spend(operands.iter().map(|operand| operand.leaves.len()).sum())?;
        let write = |builder: &mut Builder| {
            let leaves: Vec<_> = operands.iter().map(|operand| operand.emit(builder)).collect();
            build(builder, &leaves)
        };
        if operands.iter().all(|operand| operand.is_constant()) {
            let mut scratch = Builder::new("");
            let results = write(&mut scratch)?;
            if let Some(leaves) = fold(scratch.finish(), &results) {
                return Ok(Value { ty, leaves });
            }
        }
        Ok(Value::computed(ty, &write(&mut self.builder)?))
    }

    /// For a place where GLSL converts by itself. `role` is such as "the result of `f`".
    pub fn coerce(&mut self, value: Value, ty: &Rc<Type>, role: &str) -> Read<Value> {
        if self.conversion_distance(&value.ty, ty).is_none() {
            let found = quoted(&value.ty);
            return Err(format!("cannot convert {found} to {} for {role}", quoted(ty)));
        }
        // A sampler's constructor gives two leaves, for which nothing else has room.
        if value.ty.leaf_count != ty.leaf_count {
            return Err(format!(
                "a {} that is constructed must go straight to a built-in function",
                quoted(ty)
            ));
        }
        match Numeric::of(ty) {
            Some(numeric) => self.convert(value, numeric.component),
            None => Ok(value),
        }
    }

    /// GLSL ES converts nothing by itself.
    pub fn conversion_distance(&self, from: &Type, to: &Type) -> Option<u8> {
        let converts = !matches!(self.version, Version::Es(100 | 300));
        distance(from, to).filter(|&distance| distance == 0 || converts)
    }

    /// Keeps the shape of a scalar, a vector or a matrix.
    pub fn convert(&mut self, value: Value, to: Component) -> Read<Value> {
        use Scalar::*;
        let numeric = Numeric::of(&value.ty).ok_or("only numbers can be converted")?;
        let from = numeric.component;
        let ty = Numeric { component: to, ..numeric }.ty();
        let family = match (from.scalar, to.scalar) {
            _ if from == to => return Ok(value),
            (Int | Uint, Int | Uint) if from.bits == to.bits => return Ok(Value { ty, ..value }),
            (Float, Bool) => Family::Fneu,
            (_, Bool) => Family::Ine,
            (Bool, Float) => Family::B2f,
            (Bool, _) => Family::B2i,
            (Float, Float) => Family::F2f,
            (Float, Int) => Family::F2i,
            (Float, Uint) => Family::F2u,
            (Int, Float) => Family::I2f,
            (Uint, Float) => Family::U2f,
            (Int, _) => Family::I2i,
            (Uint, _) => Family::U2u,
        };
        self.compute(ty, &[&value], |builder, leaves| {
            let mut columns = Leaves::new();
            for &column in &leaves[0] {
                let mut operands = vec![column];
                if to == Component::BOOL {
                    operands.push(builder.constant(numeric.column_size(), 0));
                }
                columns.push(builder.alu(family, to.size(numeric.rows), &operands));
            }
            Ok(columns)
        })
    }

    /// What each leaf of a value is made of. It fails for one that holds a sampler or an image.
    pub fn components_of_leaves(&mut self, ty: &Rc<Type>) -> Read<Vec<Component>> {
        self.spend(ty.weight)?;
        let mut components = Vec::new();
        for leaf in leaf_types(ty) {
            let numeric = Numeric::of(&leaf);
            let numeric = numeric.ok_or_else(|| format!("a {} has no value", quoted(&leaf)))?;
            components.push(numeric.component);
        }
        Ok(components)
    }
}

/// `None` if the evaluator cannot tell one of the results.
fn fold(mut func: Function, results: &[ir::Value]) -> Option<Rc<[Leaf]>> {
    for value in func[func.entry()].insts.clone() {
        if let Some(constant) = func.evaluate(&func[value]) {
            func[value] = constant;
        }
    }
    let mut leaves = Vec::new();
    for &result in results {
        leaves.push(Leaf::Constant(func[result].size, func[result].as_const()?.to_vec()));
    }
    Some(leaves.into())
}

//! Matrix arithmetic. A matrix's leaves are its columns.

use phiscope_core::ir::{Builder, Inst, Operand, Value};
use phiscope_core::opcode::{Family, Opcode};
use spirv::Op;

use crate::vectors::gather;
use crate::{Leaves, Read};

#[derive(Clone, Copy)]
pub enum Product {
    MatrixTimesScalar,
    VectorTimesMatrix,
    /// A vector on the right is a matrix of one column.
    MatrixTimesColumns,
    Outer,
}

const NO_MATRIX: &str = "it is not given a matrix or a vector";

impl Product {
    pub fn of(op: Op) -> Option<Self> {
        match op {
            Op::MatrixTimesScalar => Some(Self::MatrixTimesScalar),
            Op::VectorTimesMatrix => Some(Self::VectorTimesMatrix),
            Op::MatrixTimesVector | Op::MatrixTimesMatrix => Some(Self::MatrixTimesColumns),
            Op::OuterProduct => Some(Self::Outer),
            _ => None,
        }
    }

    pub fn multiply(self, builder: &mut Builder, left: &[Value], right: &[Value]) -> Read<Leaves> {
        if left.is_empty() || right.is_empty() {
            return Err(NO_MATRIX.into());
        }
        let mut columns = Leaves::new();
        match self {
            Self::MatrixTimesScalar => {
                for &column in left {
                    columns.push(scale(builder, column, right[0].into()));
                }
            }
            Self::VectorTimesMatrix => columns.push(dot_products(builder, left[0], right)?),
            Self::MatrixTimesColumns => {
                for &weights in right {
                    columns.push(weighted_sum(builder, left, weights));
                }
            }
            Self::Outer => {
                for factor in builder.components(right[0]) {
                    columns.push(scale(builder, left[0], factor));
                }
            }
        }
        Ok(columns)
    }
}

pub fn transpose(builder: &mut Builder, columns: &[Value], row_count: u8) -> Read<Leaves> {
    let mut rows = Leaves::new();
    for index in 0..row_count {
        let row: Vec<_> = columns.iter().map(|&column| Operand::component(column, index)).collect();
        rows.push(gather(builder, &row)?);
    }
    Ok(rows)
}

fn scale(builder: &mut Builder, vector: Value, factor: Operand) -> Value {
    let size = builder.size_of(vector);
    let factors = builder.splat(factor, size.width);
    builder.alu_swizzled(Family::Fmul, size, &[vector.into(), factors])
}

fn dot_products(builder: &mut Builder, vector: Value, columns: &[Value]) -> Read<Value> {
    let size = builder.size_of(vector);
    let dot = Opcode::all_of(Family::Fdot).find(|dot| dot.inputs()[0].width == size.width);
    let dot = dot.ok_or(NO_MATRIX)?;
    let mut products = Vec::new();
    for &column in columns {
        let product = Inst::new(dot.into(), size.scalar(), [vector.into(), column.into()]);
        products.push(builder.emit(product).into());
    }
    gather(builder, &products)
}

fn weighted_sum(builder: &mut Builder, columns: &[Value], weights: Value) -> Value {
    let mut terms = Vec::new();
    for (&column, weight) in columns.iter().zip(builder.components(weights)) {
        terms.push(scale(builder, column, weight));
    }
    let mut sum = terms[0];
    for &term in &terms[1..] {
        sum = builder.alu(Family::Fadd, builder.size_of(sum), &[sum, term]);
    }
    sum
}

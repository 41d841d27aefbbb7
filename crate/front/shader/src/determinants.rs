//! Determinants and inverses of matrices up to 4 × 4, by cofactors.

use std::cell::RefCell;

use phiscope_core::ir::{Builder, Operand, Value};

use crate::formula::{Number, SharedBuilder};
use crate::{Leaves, Read};

/// By column, and then by row.
type Matrix<'a> = Vec<Vec<Number<'a>>>;

pub fn determinant(builder: &mut Builder, columns: &[Value]) -> Read<Leaves> {
    let builder = RefCell::new(builder);
    let matrix = elements(&builder, columns)?;
    Ok([determinant_of(&matrix).value()].into())
}

/// The transposed cofactors, over the determinant.
pub fn inverse(builder: &mut Builder, columns: &[Value]) -> Read<Leaves> {
    let builder = RefCell::new(builder);
    let matrix = elements(&builder, columns)?;
    let determinant = determinant_of(&matrix);
    let mut inverse = Leaves::new();
    for row in 0..matrix.len() {
        let cofactors: Vec<_> =
            (0..matrix.len()).map(|column| cofactor(&matrix, column, row)).collect();
        inverse.push((Number::vector(&cofactors) / determinant).value());
    }
    Ok(inverse)
}

fn elements<'a>(builder: &'a SharedBuilder<'a>, columns: &[Value]) -> Read<Matrix<'a>> {
    let order = columns.len();
    let has_order = |&column: &Value| usize::from(builder.borrow().size_of(column).width) == order;
    if !(2..=4).contains(&order) || !columns.iter().all(has_order) {
        return Err("it is not given a square matrix".into());
    }
    let mut matrix = Matrix::new();
    for &column in columns {
        let rows = 0..order as u8;
        matrix
            .push(rows.map(|row| Number::new(builder, Operand::component(column, row))).collect());
    }
    Ok(matrix)
}

fn determinant_of<'a>(matrix: &Matrix<'a>) -> Number<'a> {
    if matrix.len() == 1 {
        return matrix[0][0];
    }
    let mut sum = matrix[0][0] * minor(matrix, 0, 0);
    for row in 1..matrix.len() {
        let term = matrix[0][row] * minor(matrix, 0, row);
        sum = if row.is_multiple_of(2) { sum + term } else { sum - term };
    }
    sum
}

fn cofactor<'a>(matrix: &Matrix<'a>, column: usize, row: usize) -> Number<'a> {
    let minor = minor(matrix, column, row);
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}

fn minor<'a>(matrix: &Matrix<'a>, column: usize, row: usize) -> Number<'a> {
    let mut rest = matrix.clone();
    rest.remove(column);
    for remaining in &mut rest {
        remaining.remove(row);
    }
    determinant_of(&rest)
}

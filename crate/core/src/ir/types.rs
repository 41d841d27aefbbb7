//! The types of variables. Values have none, only a [`Size`].

use std::fmt;
use std::sync::Arc;

use super::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int,
    Uint,
    Float,
    Bool,
}

/// A GLSL type as Mesa spells it. Dumps do not define their structs, so the name is all there is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type(Arc<str>);

/// The scalar's name, the prefix of its vectors and matrices, and what it holds.
const SCALARS: [(&str, &str, Scalar, u8); 12] = [
    ("int", "i", Scalar::Int, 32),
    ("float", "", Scalar::Float, 32),
    ("bool", "b", Scalar::Bool, 1),
    ("uint", "u", Scalar::Uint, 32),
    ("double", "d", Scalar::Float, 64),
    ("float16_t", "f16", Scalar::Float, 16),
    ("int8_t", "i8", Scalar::Int, 8),
    ("uint8_t", "u8", Scalar::Uint, 8),
    ("int16_t", "i16", Scalar::Int, 16),
    ("uint16_t", "u16", Scalar::Uint, 16),
    ("int64_t", "i64", Scalar::Int, 64),
    ("uint64_t", "u64", Scalar::Uint, 64),
];

impl Type {
    pub fn named(name: &str) -> Self {
        Self(name.into())
    }

    /// The type that holds a value of `size`, as `scalar` where that exists at this size.
    pub fn vector(scalar: Scalar, size: Size) -> Self {
        let mut sized = SCALARS.iter().filter(|row| row.3 == size.bits);
        let exact = sized.clone().find(|row| row.2 == scalar);
        let (name, prefix, ..) = exact.or(sized.next()).unwrap_or(&SCALARS[0]);
        match size.width {
            1 => Self::named(name),
            width => Self::named(&format!("{prefix}vec{width}")),
        }
    }

    /// An array of this type. The outermost length is written first.
    pub fn array(&self, length: Option<u64>) -> Self {
        let (base, inner) = self.0.split_at(self.0.find('[').unwrap_or(self.0.len()));
        let length = length.map(|length| length.to_string()).unwrap_or_default();
        Self::named(&format!("{base}[{length}]{inner}"))
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    /// What a scalar or vector holds. `None` for every other type.
    pub fn as_vector(&self) -> Option<(Scalar, Size)> {
        let (row, width) = match SCALARS.iter().find(|row| row.0 == self.name()) {
            Some(row) => (row, 1),
            None => {
                let (prefix, width) = self.0.split_once("vec")?;
                let width = width.parse().ok().filter(|width| (2..=16).contains(width))?;
                (SCALARS.iter().find(|row| row.1 == prefix)?, width)
            }
        };
        Some((row.2, Size { bits: row.3, width }))
    }

    /// What indexing gives: an array's element, a matrix's column or a vector's component.
    pub fn element(&self) -> Option<Self> {
        if let Some((base, lengths)) = self.0.split_once('[') {
            return Some(Self::named(&format!("{base}{}", lengths.split_once(']')?.1)));
        }
        if let Some((scalar, size)) = self.as_vector() {
            return (size.width > 1).then(|| Self::vector(scalar, size.scalar()));
        }
        let (prefix, shape) = self.0.split_once("mat")?;
        let rows = match shape.as_bytes() {
            // `mat4x16a0B` is a square matrix with a stride, not one of a single row.
            [_, b'x', rows] | [_, b'x', rows, b'x', ..] => *rows,
            [rows] | [rows, b'x', ..] => *rows,
            _ => return None,
        };
        let column = Self::named(&format!("{prefix}vec{}", rows as char));
        column.as_vector().is_some().then_some(column)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indexing_peels_arrays_then_columns_then_components() {
        let steps = std::iter::successors(Some(Type::named("dmat2x3[4][5]")), Type::element);
        let names: Vec<_> = steps.map(|ty| ty.to_string()).collect();
        assert_eq!(names, ["dmat2x3[4][5]", "dmat2x3[5]", "dmat2x3", "dvec3", "double"]);
        assert_eq!(Type::named("mat4x16a0B").element(), Some(Type::named("vec4")));
        assert_eq!(Type::named("Format").element(), None);
    }
}

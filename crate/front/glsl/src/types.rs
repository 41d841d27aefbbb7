//! GLSL's types, as its rules see them. Two types are the same if their names are.

use std::rc::Rc;

use phiscope_core::ir::{self, Scalar, Size};
use phiscope_front_shader::types::{Shape, Type};

use crate::built_ins::opaque_type;

/// What a scalar is, and what a vector or a matrix is made of.
#[derive(Clone, Copy, PartialEq)]
pub struct Component {
    pub scalar: Scalar,
    pub bits: u8,
}

/// A scalar, a vector or a matrix. Only a matrix has more than one column.
#[derive(Clone, Copy, PartialEq)]
pub struct Numeric {
    pub component: Component,
    pub rows: u8,
    pub columns: u8,
}

impl Component {
    pub const BOOL: Self = Self { scalar: Scalar::Bool, bits: 1 };
    pub const INT: Self = Self { scalar: Scalar::Int, bits: 32 };

    pub fn size(self, width: u8) -> Size {
        Size { bits: self.bits, width }
    }

    pub fn vector(self, rows: u8) -> Numeric {
        Numeric { component: self, rows, columns: 1 }
    }

    pub fn ty(self) -> Rc<Type> {
        self.vector(1).ty()
    }

    pub fn is_integer(self) -> bool {
        matches!(self.scalar, Scalar::Int | Scalar::Uint)
    }

    /// How far an implicit conversion goes, if there is one. Overloading prefers the nearest.
    pub fn distance_to(self, other: Self) -> Option<u8> {
        use Scalar::*;
        let to_64_bits = u8::from(other.bits == 64);
        match (self.scalar, other.scalar) {
            _ if self == other => Some(0),
            _ if other.bits < self.bits => None,
            (Int, Int) | (Uint, Uint) | (Float, Float) => Some(1 + to_64_bits),
            (Int, Uint) | (Int | Uint, Float) => Some(3 + to_64_bits),
            (Uint, Int) if other.bits > self.bits => Some(3 + to_64_bits),
            _ => None,
        }
    }
}

impl Numeric {
    pub fn of(ty: &Type) -> Option<Self> {
        match &ty.shape {
            &Shape::Vector(scalar, size) => {
                Some(Component { scalar, bits: size.bits }.vector(size.width))
            }
            Shape::Array { element, length, is_matrix: true, .. } => {
                Some(Self { columns: *length as u8, ..Self::of(element)? })
            }
            _ => None,
        }
    }

    pub fn ty(self) -> Rc<Type> {
        let column = Rc::new(Type::vector(self.component.scalar, self.column_size()));
        if !self.is_matrix() {
            return column;
        }
        Rc::new(Type::matrix(column, self.columns.into()).expect("only floats come in columns"))
    }

    pub fn column_size(self) -> Size {
        self.component.size(self.rows)
    }

    pub fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }

    pub fn component_count(self) -> usize {
        usize::from(self.rows * self.columns)
    }
}

pub fn built_in_type(name: &str) -> Option<Rc<Type>> {
    match numeric_named(name) {
        Some(numeric) => Some(numeric.ty()),
        None => opaque_type(name).map(Rc::new),
    }
}

pub fn numeric_named(name: &str) -> Option<Numeric> {
    let (prefix, rows, columns) = if let Some((prefix, shape)) = name.split_once("mat") {
        let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
        (prefix, dimension(rows)?, dimension(columns)?)
    } else if let Some((prefix, rows)) = name.split_once("vec") {
        (prefix, dimension(rows)?, 1)
    } else {
        let row = COMPONENTS.iter().find(|row| row.0 == name)?;
        (row.1, 1, 1)
    };
    let &(_, _, scalar, bits) = COMPONENTS.iter().find(|row| row.1 == prefix)?;
    let numeric = Numeric { component: Component { scalar, bits }, rows, columns };
    (!numeric.is_matrix() || scalar == Scalar::Float).then_some(numeric)
}

fn dimension(digit: &str) -> Option<u8> {
    digit.parse().ok().filter(|count| digit.len() == 1 && (2..=4).contains(count))
}

/// The name of each scalar, and what its vectors' names start with.
const COMPONENTS: [(&str, &str, Scalar, u8); 16] = [
    ("float", "", Scalar::Float, 32),
    ("int", "i", Scalar::Int, 32),
    ("uint", "u", Scalar::Uint, 32),
    ("bool", "b", Scalar::Bool, 1),
    ("double", "d", Scalar::Float, 64),
    ("float16_t", "f16", Scalar::Float, 16),
    ("float32_t", "f32", Scalar::Float, 32),
    ("float64_t", "f64", Scalar::Float, 64),
    ("int8_t", "i8", Scalar::Int, 8),
    ("int16_t", "i16", Scalar::Int, 16),
    ("int32_t", "i32", Scalar::Int, 32),
    ("int64_t", "i64", Scalar::Int, 64),
    ("uint8_t", "u8", Scalar::Uint, 8),
    ("uint16_t", "u16", Scalar::Uint, 16),
    ("uint32_t", "u32", Scalar::Uint, 32),
    ("uint64_t", "u64", Scalar::Uint, 64),
];

/// As [`Component::distance_to`]. Structs and arrays are never converted.
pub fn distance(from: &Type, to: &Type) -> Option<u8> {
    if from.name == to.name {
        return Some(0);
    }
    let from = Numeric::of(from)?;
    let to = Numeric::of(to)?;
    if from.rows != to.rows || from.columns != to.columns {
        return None;
    }
    from.component.distance_to(to.component)
}

pub fn is_void(ty: &Type) -> bool {
    matches!(ty.shape, Shape::Void)
}

/// A sampler or an image, or an array of them.
pub fn is_opaque(ty: &Type) -> bool {
    matches!(ty.without_arrays().shape, Shape::Handle)
}

pub fn is_unsized(ty: &Type) -> bool {
    matches!(ty.shape, Shape::Array { length: 0, .. })
}

/// The type of each leaf, in order.
pub fn leaf_types(ty: &Rc<Type>) -> Vec<Rc<Type>> {
    match &ty.shape {
        Shape::Void | Shape::Array { length: 0, .. } => Vec::new(),
        Shape::Array { element, .. } => {
            leaf_types(element).into_iter().cycle().take(ty.leaf_count).collect()
        }
        Shape::Struct { members, .. } => {
            members.iter().flat_map(|member| leaf_types(&member.ty)).collect()
        }
        _ => vec![ty.clone()],
    }
}

/// For a message, in backticks.
pub fn quoted(ty: &Type) -> String {
    format!("`{}`", spelled(&ty.name))
}

pub fn spelled(name: &ir::Type) -> String {
    name.to_string().replace("mat2x2", "mat2").replace("mat3x3", "mat3").replace("mat4x4", "mat4")
}

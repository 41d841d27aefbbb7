//! How a block of uniforms, push constants or storage lies in its buffer. All distances are bytes.

use serde::{Deserialize, Serialize};

use crate::scalar::{Scalar, Size};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    /// A scalar is a vector of one. `stride` leads from one component to the next, which in a
    /// column of a row-major matrix is a whole row away.
    Vector {
        scalar: Scalar,
        size: Size,
        stride: u64,
    },
    /// A matrix is an array of columns. An array with no length runs to the end of the buffer.
    Array {
        element: Box<Layout>,
        stride: u64,
        length: Option<u32>,
        is_matrix: bool,
    },
    Struct(Vec<LayoutMember>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayoutMember {
    pub name: String,
    /// From the start of the struct.
    pub offset: u64,
    pub layout: Layout,
}

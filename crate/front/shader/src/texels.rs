//! The texels of storage images, by Mesa's intrinsics, and what a read of any texel gives.

use phiscope_core::ir::{
    Atomic, Builder, Index, Indices, Intrinsic, IntrinsicOp, Operand, Scalar, Size, Value,
};
use phiscope_core::opcode::Family;

use crate::image::Image;
use crate::{Leaves, Read, vectors};

/// A texel of a storage image.
#[derive(Clone, Copy)]
pub struct Texel {
    image: Image,
    /// The image, four coordinates and the sample.
    pub address: [Value; 3],
}

impl Texel {
    pub fn new(
        builder: &mut Builder,
        image: Image,
        handle: Value,
        coordinates: Value,
        sample: Option<Value>,
    ) -> Self {
        let coordinates = vectors::pad_to_four(builder, coordinates);
        let sample = sample.unwrap_or_else(|| builder.undef(Size::WORD));
        Self { image, address: [handle, coordinates, sample] }
    }

    pub fn load(
        self,
        builder: &mut Builder,
        level: Option<Value>,
        result: TexelResult,
    ) -> Read<Leaves> {
        let mut operands = self.address.to_vec();
        operands.push(level_or_first(builder, level));
        let intrinsic = match result.is_sparse {
            true => Intrinsic::ImageDerefSparseLoad,
            false => Intrinsic::ImageDerefLoad,
        };
        let ty = type_name(result.scalar, result.size.bits);
        let op = image_op(intrinsic, self.image, Some(format!("dest_type={ty}")));
        let loaded = builder.intrinsic_op(op, result.full_size(), &operands);
        result.leaves_of(builder, loaded)
    }

    pub fn store(self, builder: &mut Builder, level: Option<Value>, value: Value, scalar: Scalar) {
        let mut operands = self.address.to_vec();
        operands.push(vectors::pad_to_four(builder, value));
        operands.push(level_or_first(builder, level));
        let ty = type_name(scalar, builder.size_of(value).bits);
        let op = image_op(Intrinsic::ImageDerefStore, self.image, Some(format!("src_type={ty}")));
        builder.intrinsic_op(op, Size::NONE, &operands);
    }

    /// Gives what the texel held. `data` is as for [`crate::atomics::update`].
    pub fn update(
        self,
        builder: &mut Builder,
        atomic: Atomic,
        size: Size,
        data: &[Value],
    ) -> Value {
        let intrinsic = match atomic {
            Atomic::CompareExchange => Intrinsic::ImageDerefAtomicSwap,
            _ => Intrinsic::ImageDerefAtomic,
        };
        let op = image_op(intrinsic, self.image, Some(Index::Atomic(atomic).to_string()));
        builder.intrinsic_op(op, size, &[&self.address[..], data].concat())
    }
}

pub fn image_size(
    builder: &mut Builder,
    image: Image,
    handle: Value,
    level: Option<Value>,
    size: Size,
) -> Value {
    let level = level_or_first(builder, level);
    builder.intrinsic_op(image_op(Intrinsic::ImageDerefSize, image, None), size, &[handle, level])
}

pub fn sample_count(builder: &mut Builder, image: Image, handle: Value, size: Size) -> Value {
    builder.intrinsic_op(image_op(Intrinsic::ImageDerefSamples, image, None), size, &[handle])
}

fn level_or_first(builder: &mut Builder, level: Option<Value>) -> Value {
    level.unwrap_or_else(|| builder.constant(Size::WORD, 0))
}

fn image_op(intrinsic: Intrinsic, image: Image, last_index: Option<String>) -> IntrinsicOp {
    let mut indices = vec![
        format!("image_dim={}", image.dim_name()),
        format!("image_array={}", image.is_arrayed),
        format!("format={}", image.format()),
    ];
    indices.extend(last_index);
    IntrinsicOp::new(intrinsic, Indices::parse(&indices.join(", ")))
}

/// What a read gives.
#[derive(Clone, Copy)]
pub struct TexelResult {
    pub scalar: Scalar,
    pub size: Size,
    /// It also gives a code that says whether the texel is resident.
    pub is_sparse: bool,
}

impl TexelResult {
    /// NIR's result has the code as its last component.
    pub(crate) fn full_size(self) -> Size {
        Size { width: self.size.width + u8::from(self.is_sparse), ..self.size }
    }

    /// The code comes first.
    pub(crate) fn leaves_of(self, builder: &mut Builder, result: Value) -> Read<Leaves> {
        let mut leaves = Leaves::new();
        if self.is_sparse {
            let code = Operand::component(result, self.size.width);
            let code = builder.resize(Family::U2u, code, 32);
            leaves.push(builder.whole(code));
        }
        leaves.push(vectors::slice(builder, result, 0..self.size.width)?);
        Ok(leaves)
    }
}

/// Such as `float32`.
pub(crate) fn type_name(scalar: Scalar, bits: u8) -> String {
    let name = match scalar {
        Scalar::Int => "int",
        Scalar::Uint => "uint",
        Scalar::Float => "float",
        Scalar::Bool => "bool",
    };
    format!("{name}{bits}")
}

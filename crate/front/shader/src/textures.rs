//! Sampling, fetching and querying textures, as Mesa's texture instructions.

use std::sync::Arc;

use phiscope_core::ir::{Builder, Inst, Op, Operand, Scalar, Tex, TexOp, TexRole, Value};

use crate::image::Image;
use crate::texels::{TexelResult, type_name};
use crate::{Leaves, Read, vectors};

/// A texture instruction whose operands are being gathered.
pub struct TextureRead {
    /// [`TexOp::Sample`] and [`TexOp::Fetch`] are refined by the operands.
    op: TexOp,
    image: Image,
    roles: Vec<TexRole>,
    values: Vec<Value>,
    details: Vec<String>,
}

impl TextureRead {
    /// A variable that combines a texture and a sampler stands for both.
    pub fn new(op: TexOp, image: Image, texture: Value, sampler: Option<Value>) -> Self {
        let mut read =
            Self { op, image, roles: Vec::new(), values: Vec::new(), details: Vec::new() };
        read.add(TexRole::Texture, texture);
        if matches!(op, TexOp::Sample | TexOp::Gather | TexOp::Lod) {
            read.add(TexRole::Sampler, sampler.unwrap_or(texture));
        }
        read
    }

    pub fn add(&mut self, role: TexRole, value: Value) {
        self.roles.push(role);
        self.values.push(value);
    }

    /// Takes as many components as the texture needs, and tells how many those are.
    pub fn add_coordinates(&mut self, builder: &mut Builder, given: Value) -> Read<u8> {
        let has_layer = self.image.is_arrayed && self.op != TexOp::Lod;
        let count = self.image.dimensions() + u8::from(has_layer);
        self.add(TexRole::Coordinate, vectors::slice(builder, given, 0..count)?);
        Ok(count)
    }

    pub fn set_gather_component(&mut self, component: i64) {
        self.details.push(format!("{component} (gather_component)"));
    }

    /// The four of a gather.
    pub fn set_gather_offsets(&mut self, offsets: &[&[u64]]) -> Read {
        let mut pairs = Vec::new();
        for offset in offsets {
            let &&[x, y] = offset else { return Err("an offset is not a pair".into()) };
            pairs.push(format!("({}, {})", x as i8, y as i8));
        }
        self.details.push(format!("{{ {} }} (offsets)", pairs.join(", ")));
        Ok(())
    }

    pub fn emit(mut self, builder: &mut Builder, texel: TexelResult) -> Read<Leaves> {
        if texel.is_sparse {
            self.details.push("sparse".into());
        }
        self.details.push(self.image.dim_name().into());

        let scalar = if is_about_whole_texture(self.op) { Scalar::Int } else { texel.scalar };
        let result_type = type_name(scalar, texel.size.bits);
        let mut tex = Tex::parse(Some(&result_type), self.refined_op().name());
        tex.roles = self.roles;
        tex.details = self.details;
        let operands = Operand::whole(&self.values);
        let result = builder.emit(Inst::new(Op::Tex(Arc::new(tex)), texel.full_size(), operands));
        texel.leaves_of(builder, result)
    }

    fn refined_op(&self) -> TexOp {
        let has = |role| self.roles.contains(&role);
        match self.op {
            TexOp::Sample if has(TexRole::Bias) => TexOp::SampleWithBias,
            TexOp::Sample if has(TexRole::Lod) => TexOp::SampleAtLod,
            TexOp::Sample if has(TexRole::Ddx) => TexOp::SampleWithGradients,
            TexOp::Fetch if has(TexRole::SampleIndex) => TexOp::FetchSample,
            op => op,
        }
    }
}

/// Such an instruction takes no coordinates.
pub fn is_about_whole_texture(op: TexOp) -> bool {
    matches!(op, TexOp::Size | TexOp::LevelCount | TexOp::SampleCount)
}

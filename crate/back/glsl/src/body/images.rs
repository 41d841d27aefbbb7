//! Storage images. Each intrinsic takes the image, four coordinates and a sample.

use phiscope_core::ir::{Inst, Scalar, Swizzle};

use super::{Translated, Writer};
use crate::Shader;
use crate::expression::Expression;
use crate::interface::{Dimension, Kind, Picture};
use crate::literal::zero;
use crate::place::Place;
use crate::refusal::{Refusal, Written};
use crate::types::Vector;

impl Shader<'_> {
    /// The image, and what the intrinsic's name says after `image_` or `image_deref_`.
    fn image_of<'i>(&self, function: usize, inst: &'i Inst) -> Written<(Place, Picture, &'i str)> {
        let refusal = || Refusal::of_variant(inst, "on an image that is not declared");
        let name = inst.as_intrinsic().and_then(|it| it.name().strip_prefix("image_"));
        let (Some(name), Some(image)) = (name, inst.operands.first()) else {
            return Err(refusal());
        };
        let place = if name.starts_with("deref_") {
            self.place(function, image.value)?
        } else {
            let unit = self.module.functions[function].constant(image.reads(0));
            let place =
                unit.and_then(|unit| self.interface.pictures.place_of_unit(Kind::Image, unit));
            place.ok_or_else(refusal)?
        };
        let Some(picture) = Picture::of(&place.ty) else {
            return Err(Refusal::of_variant(inst, format_args!("on a `{}`", place.ty)));
        };
        Ok((place, picture, name.trim_start_matches("deref_")))
    }

    pub fn result_of_image(&self, function: usize, inst: &Inst) -> Option<Scalar> {
        let (_, picture, action) = self.image_of(function, inst).ok()?;
        Some(if matches!(action, "size" | "samples") { Scalar::Int } else { picture.texel })
    }
}

impl Writer<'_> {
    pub fn image(&mut self, inst: &Inst) -> Written<Translated> {
        let (place, picture, action) = self.shader.image_of(self.function, inst)?;
        let mut arguments = vec![self.spell(&place)?];
        let texel = Vector::of_words(picture.texel, 4);
        let func = self.func;
        // GLSL reaches only the first level.
        let is_first_level = |position: usize| {
            inst.operands.get(position).is_none_or(|level| func.constant(level.reads(0)) == Some(0))
        };
        match (action, inst.operands.len()) {
            ("size", 1 | 2) if is_first_level(1) => {
                let size = Expression::call(
                    "imageSize",
                    &arguments,
                    Vector::INT.with_width(picture.sides()),
                );
                first_components(inst, size).map(Translated::Value)
            }
            ("samples", 1) => {
                Ok(Translated::Value(Expression::call("imageSamples", &arguments, Vector::INT)))
            }
            ("load", 3 | 4) if is_first_level(3) => {
                self.add_texel_address(inst, picture, &mut arguments)?;
                let loaded = Expression::call("imageLoad", &arguments, texel).volatile();
                first_components(inst, loaded).map(Translated::Value)
            }
            ("store", 4 | 5)
                if is_first_level(4) && func[inst.operands[3].value].size.bits == 32 =>
            {
                self.add_texel_address(inst, picture, &mut arguments)?;
                let mut parts = vec![self.operand(inst.operands[3], picture.texel)?];
                if let missing @ 1.. = 4 - parts[0].ty.size.width {
                    parts.push(zero(texel.with_width(missing)));
                }
                arguments.push(Expression::gather(&parts));
                Ok(Translated::Effect(Expression::call("imageStore", &arguments, Vector::NONE)))
            }
            ("atomic" | "atomic_swap", 4..) => {
                self.add_texel_address(inst, picture, &mut arguments)?;
                self.atomic_call(inst, "imageAtomic", arguments, 3, texel.with_width(1))
            }
            _ => Err(Refusal::of_operation(inst)),
        }
    }

    fn add_texel_address(
        &mut self,
        inst: &Inst,
        picture: Picture,
        arguments: &mut Vec<Expression>,
    ) -> Written {
        // A cube's third coordinate counts its faces and its layers together.
        let count =
            picture.axes() + u8::from(picture.is_arrayed && picture.dimension != Dimension::Cube);
        let coordinates = inst.operands[1].value;
        let size = self.func[coordinates].size;
        if size.bits != 32 || size.width < count {
            return Err(Refusal::of_variant(inst, format_args!("at {size} coordinates")));
        }
        arguments.push(self.gathered(&self.unpacked(coordinates, count), Scalar::Int)?);
        if picture.is_multisampled {
            arguments.push(self.operand(inst.operands[2], Scalar::Int)?);
        }
        Ok(())
    }
}

/// As many as the instruction gives.
pub fn first_components(inst: &Inst, result: Expression) -> Written<Expression> {
    if inst.size.bits != 32 || inst.size.width > result.ty.size.width {
        return Err(Refusal::of_variant(inst, format_args!("with a {} result", inst.size)));
    }
    Ok(result.swizzled(Swizzle::from_iter(0..inst.size.width)))
}

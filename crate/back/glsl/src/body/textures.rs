//! Texture instructions, whose operands say which of GLSL's many functions is meant.

use phiscope_core::ir::{Component, Inst, Operand, Scalar, Tex, TexOp, TexRole};

use super::Writer;
use super::images::first_components;
use crate::expression::Expression;
use crate::interface::{Dimension, Kind, Picture};
use crate::literal::{int, zero};
use crate::place::Place;
use crate::refusal::{Refusal, Remedy, Written};
use crate::types::Vector;

/// One instruction, whose operands are taken out as they are written. None may be left over.
struct Lookup<'a> {
    inst: &'a Inst,
    tex: &'a Tex,
    operands: Vec<(&'a TexRole, Operand)>,
    function: String,
    arguments: Vec<Expression>,
}

impl Lookup<'_> {
    fn take(&mut self, wanted: TexRole) -> Option<Operand> {
        let position = self.operands.iter().position(|(role, _)| **role == wanted)?;
        Some(self.operands.remove(position).1)
    }

    fn need(&mut self, wanted: TexRole) -> Written<Operand> {
        let refusal = self.refusal(&format!("without its `{wanted}`"));
        self.take(wanted).ok_or(refusal)
    }

    fn has(&self, role: TexRole) -> bool {
        self.tex.roles.contains(&role)
    }

    /// What stands before the brackets in an item such as `2 (texture)`.
    fn detail(&self, what: &str) -> Option<&str> {
        let suffix = format!(" ({what})");
        self.tex.details.iter().find_map(|item| item.strip_suffix(&suffix))
    }

    fn refusal(&self, circumstance: &str) -> Refusal {
        Refusal::of_variant(self.inst, circumstance)
    }
}

impl Writer<'_> {
    pub fn texture(&mut self, inst: &Inst, tex: &Tex) -> Written<Expression> {
        let operands = tex.roles.iter().zip(inst.operands.iter().copied()).collect();
        let mut lookup =
            Lookup { inst, tex, operands, function: String::new(), arguments: Vec::new() };
        let op = tex.op().ok_or_else(|| Refusal::of_operation(inst))?;
        if tex.details.iter().any(|detail| detail == "implicit lod") {
            return Err(lookup.refusal("with `implicit lod`"));
        }
        let picture = self.add_texture(&mut lookup, op)?;
        let texel = Vector::of_words(picture.texel, 4);
        let ty = match op {
            TexOp::Sample
            | TexOp::SampleWithBias
            | TexOp::SampleAtLod
            | TexOp::SampleWithGradients => {
                self.sample(&mut lookup, picture)?;
                if picture.is_shadow { texel.with_width(1) } else { texel }
            }
            TexOp::Gather => self.gather(&mut lookup).map(|()| texel)?,
            TexOp::Fetch | TexOp::FetchSample => {
                self.fetch(&mut lookup, picture).map(|()| texel)?
            }
            TexOp::Size => {
                lookup.function += "textureSize";
                self.add_level(&mut lookup, picture)?;
                Vector::INT.with_width(picture.sides())
            }
            TexOp::Lod => {
                self.need_fragment_stage(inst)?;
                lookup.function += "textureQueryLod";
                self.add(&mut lookup, TexRole::Coordinate, Scalar::Float)?;
                Vector::of_words(Scalar::Float, 2)
            }
            TexOp::LevelCount | TexOp::SampleCount => {
                lookup.function +=
                    if op == TexOp::LevelCount { "textureQueryLevels" } else { "textureSamples" };
                Vector::INT
            }
            _ => return Err(Refusal::of_operation(inst)),
        };
        if let Some((role, _)) = lookup.operands.first() {
            return Err(lookup.refusal(&format!("with `{role}`")));
        }
        let call = Expression::call(&lookup.function, &lookup.arguments, ty);
        first_components(inst, if tex.has_implicit_derivative() { call.convergent() } else { call })
    }

    /// The first argument, with a sampler where the function needs one.
    fn add_texture(&mut self, lookup: &mut Lookup, op: TexOp) -> Written<Picture> {
        let place = self.texture_place(lookup)?;
        let mut picture = Picture::of(&place.ty).filter(|picture| picture.kind != Kind::Image);
        let Some(picture) = &mut picture else {
            return Err(lookup.refusal(&format!("on a `{}`", place.ty)));
        };
        let mut argument = self.spell(&place)?;
        let sampler = lookup.take(TexRole::Sampler).map(|it| self.pointee(it)).transpose()?;
        let samples =
            !op.counts_in_texels() && !matches!(op, TexOp::LevelCount | TexOp::SampleCount);
        let compares = lookup.has(TexRole::Comparator);
        if picture.kind == Kind::Texture && samples {
            let sampler = sampler.ok_or_else(|| lookup.refusal("with no sampler"))?;
            let shadow = if compares { "Shadow" } else { "" };
            let combined = place.ty.to_string().replacen("texture", "sampler", 1) + shadow;
            argument =
                Expression::call(&combined, &[argument, self.spell(&sampler)?], Vector::NONE);
            picture.is_shadow = compares;
        } else if samples && sampler.is_some_and(|sampler| sampler.root != place.root) {
            return Err(lookup
                .refusal("with the sampler of another texture")
                .unless(Remedy::Inline));
        }
        let asks_about_texture = matches!(op, TexOp::Size | TexOp::Lod | TexOp::LevelCount);
        if picture.is_shadow != compares && !asks_about_texture {
            let circumstance = "on a texture that is read both with and without a comparison";
            return Err(lookup.refusal(circumstance).unless(Remedy::Inline));
        }
        lookup.arguments.push(argument);
        Ok(*picture)
    }

    fn texture_place(&self, lookup: &mut Lookup) -> Written<Place> {
        if let Some(texture) = lookup.take(TexRole::Texture) {
            return self.pointee(texture);
        }
        if let Some((role, _)) = lookup.operands.iter().find(|(role, _)| role.picks_resource()) {
            return Err(lookup.refusal(&format!("with `{role}`")));
        }
        let unit = lookup.detail("texture").and_then(|unit| unit.parse().ok()).unwrap_or(0);
        let place = self.shader.interface.pictures.place_of_unit(Kind::Combined, unit);
        place.ok_or_else(|| lookup.refusal("on a texture that is not declared"))
    }

    fn add(&mut self, lookup: &mut Lookup, role: TexRole, scalar: Scalar) -> Written {
        let operand = lookup.need(role)?;
        let argument = self.operand(operand, scalar)?;
        if argument.ty.size.bits != 32 {
            return Err(lookup.refusal("with operands of other than 32 bits"));
        }
        lookup.arguments.push(argument);
        Ok(())
    }

    fn add_level(&mut self, lookup: &mut Lookup, picture: Picture) -> Written {
        match lookup.take(TexRole::Lod) {
            _ if !picture.has_levels() => {}
            Some(level) => lookup.arguments.push(self.operand(level, Scalar::Int)?),
            None => lookup.arguments.push(int(0)),
        }
        Ok(())
    }

    /// Only a gather takes one that is not constant.
    fn add_offset(&mut self, lookup: &mut Lookup, may_vary: bool) -> Written {
        let Some(offset) = lookup.take(TexRole::Offset) else { return Ok(()) };
        if !may_vary && !self.func[offset.value].is_literal() {
            return Err(lookup.refusal("with an offset that is not constant"));
        }
        lookup.function += "Offset";
        lookup.arguments.push(self.operand(offset, Scalar::Int)?);
        Ok(())
    }

    fn sample(&mut self, lookup: &mut Lookup, picture: Picture) -> Written {
        let is_wide_shadow = picture.is_shadow && picture.axes() + u8::from(picture.is_arrayed) > 2;
        let has_bias = lookup.has(TexRole::Bias);
        if is_wide_shadow && (lookup.has(TexRole::Lod) || (has_bias && picture.is_arrayed)) {
            return Err(lookup.refusal("on a shadow cube or a shadow array"));
        }
        if has_bias {
            self.need_fragment_stage(lookup.inst)?;
        }
        lookup.function += if lookup.has(TexRole::Projector) { "textureProj" } else { "texture" };
        self.add_coordinates(lookup, picture)?;
        if lookup.has(TexRole::Lod) {
            lookup.function += "Lod";
            self.add(lookup, TexRole::Lod, Scalar::Float)?;
        } else if lookup.has(TexRole::Ddx) {
            lookup.function += "Grad";
            self.add(lookup, TexRole::Ddx, Scalar::Float)?;
            self.add(lookup, TexRole::Ddy, Scalar::Float)?;
        }
        self.add_offset(lookup, false)?;
        if has_bias {
            self.add(lookup, TexRole::Bias, Scalar::Float)?;
        }
        Ok(())
    }

    /// The comparator and the projector go in the same vector, as far as there is room.
    fn add_coordinates(&mut self, lookup: &mut Lookup, picture: Picture) -> Written {
        if !picture.is_shadow && !lookup.has(TexRole::Projector) {
            return self.add(lookup, TexRole::Coordinate, Scalar::Float);
        }
        let coordinates = lookup.need(TexRole::Coordinate)?.value;
        let count = self.func[coordinates].size.width;
        let mut components: Vec<Component> = self.unpacked(coordinates, count);
        for role in [TexRole::Comparator, TexRole::Projector] {
            if components.len() < 4
                && let Some(operand) = lookup.take(role)
            {
                components.extend(self.unpacked(operand.value, 1));
            }
        }
        let argument = if picture.is_shadow && picture.dimension == Dimension::One && count == 1 {
            // The comparator is never second.
            let unused = zero(Vector::of_words(Scalar::Float, 1));
            let first = self.gathered(&components[..1], Scalar::Float)?;
            Expression::gather(&[first, unused, self.gathered(&components[1..], Scalar::Float)?])
        } else {
            self.gathered(&components, Scalar::Float)?
        };
        lookup.arguments.push(argument);
        if picture.is_shadow && count == 4 {
            self.add(lookup, TexRole::Comparator, Scalar::Float)?;
        }
        Ok(())
    }

    fn gather(&mut self, lookup: &mut Lookup) -> Written {
        lookup.function += "textureGather";
        self.add(lookup, TexRole::Coordinate, Scalar::Float)?;
        let compares = lookup.has(TexRole::Comparator);
        if compares {
            self.add(lookup, TexRole::Comparator, Scalar::Float)?;
        }
        self.add_offset(lookup, true)?;
        if let Some(pairs) = lookup.detail("offsets") {
            let numbers = pairs.split(|c: char| !c.is_ascii_digit() && c != '-');
            let numbers: Vec<_> =
                numbers.filter_map(|number| number.parse().ok()).map(int).collect();
            let offsets: Vec<_> = numbers.chunks(2).map(Expression::gather).collect();
            lookup.function += "Offsets";
            lookup.arguments.push(Expression::call("ivec2[4]", &offsets, Vector::NONE));
        }
        let component = lookup.detail("gather_component").and_then(|number| number.parse().ok());
        if let (Some(component @ 1..), false) = (component, compares) {
            lookup.arguments.push(int(component));
        }
        Ok(())
    }

    fn fetch(&mut self, lookup: &mut Lookup, picture: Picture) -> Written {
        lookup.function += "texelFetch";
        self.add(lookup, TexRole::Coordinate, Scalar::Int)?;
        self.add_level(lookup, picture)?;
        if picture.is_multisampled {
            return self.add(lookup, TexRole::SampleIndex, Scalar::Int);
        }
        self.add_offset(lookup, false)
    }
}

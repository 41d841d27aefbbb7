//! The functions that sample, fetch from or ask about a texture.

use std::rc::Rc;

use phiscope_core::ir::Scalar::{self, Float, Int};
use phiscope_core::ir::{Operand, Size, TexOp, TexRole, Value};
use phiscope_front_shader::image::Image;
use phiscope_front_shader::texels::TexelResult;
use phiscope_front_shader::textures::{TextureRead, is_about_whole_texture};
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read};

use super::opaque::is_combined;
use super::sampling::{Level, Offsets, Sampling, has_levels, size_width};
use super::{Call, Direction, Overload, Signature, words};
use crate::Stage;

#[derive(Clone, Copy)]
pub struct Action {
    sampling: Sampling,
    image: Image,
    /// Whether it has the last parameter that may be left out: a bias, or the component to gather.
    has_optional: bool,
}

/// What a parameter after the texture is for.
#[derive(Clone)]
enum Purpose {
    /// After them may come a depth to compare with, and a number to divide by.
    Coordinates,
    /// It is an operand as it is. With the scalars and the width of its type.
    Operand(TexRole, Scalar, u8),
    FourOffsets,
    /// Where a sparse read leaves the texel.
    TexelOut,
    Component,
}

pub fn overloads(name: &str, arguments: &[Rc<Type>]) -> Option<Vec<Overload>> {
    let sampling = Sampling::named(name)?;
    let mut overloads = Vec::new();
    let Some(texture) = arguments.first() else { return Some(overloads) };
    let needs_sampler = matches!(sampling.op, TexOp::Sample | TexOp::Gather | TexOp::Lod);
    let image = texture.image.filter(|_| is_combined(texture) || !needs_sampler);
    let Some(image) = image.filter(|&image| sampling.fits(image)) else { return Some(overloads) };
    for has_optional in [false, true] {
        let action = Action { sampling, image, has_optional };
        if has_optional && action.optional().is_none() {
            continue;
        }
        for width in action.coordinate_widths() {
            overloads.push((action.signature(texture, width), super::Action::Texture(action)));
        }
    }
    Some(overloads)
}

/// Signatures.
impl Action {
    fn signature(self, texture: &Rc<Type>, coordinate_width: u8) -> Signature {
        let TexelResult { scalar, size, is_sparse } = self.texel();
        let texel = words(scalar, if self.repeats_result() { 4 } else { size.width });
        let result = if is_sparse { words(Int, 1) } else { texel.clone() };
        let mut signature = Signature::new([texture.clone()], result);
        for purpose in self.purposes() {
            let ty = match purpose {
                Purpose::Coordinates if self.sampling.op == TexOp::Fetch => {
                    words(Int, coordinate_width)
                }
                Purpose::Coordinates => words(Float, coordinate_width),
                Purpose::Operand(_, scalar, width) => words(scalar, width),
                Purpose::FourOffsets => Rc::new(Type::array(words(Int, 2), Some(4), None)),
                Purpose::Component => words(Int, 1),
                Purpose::TexelOut => {
                    signature.add(texel.clone(), Direction::Out);
                    continue;
                }
            };
            signature.add(ty, Direction::In);
        }
        signature
    }

    fn purposes(self) -> Vec<Purpose> {
        let Self { sampling, image, .. } = self;
        let dimensions = image.dimensions();
        let mut purposes = Vec::new();
        if !is_about_whole_texture(sampling.op) {
            purposes.push(Purpose::Coordinates);
        }
        if self.compares() && !self.has_depth_in_coordinates() {
            purposes.push(Purpose::Operand(TexRole::Comparator, Float, 1));
        }
        if matches!(sampling.op, TexOp::Fetch | TexOp::Size) && has_levels(image) {
            purposes.push(Purpose::Operand(TexRole::Lod, Int, 1));
        }
        if sampling.op == TexOp::Fetch && image.is_multisampled {
            purposes.push(Purpose::Operand(TexRole::SampleIndex, Int, 1));
        }
        match sampling.level {
            Level::Implicit => {}
            Level::Stated => purposes.push(Purpose::Operand(TexRole::Lod, Float, 1)),
            Level::ByGradients => {
                purposes.push(Purpose::Operand(TexRole::Ddx, Float, dimensions));
                purposes.push(Purpose::Operand(TexRole::Ddy, Float, dimensions));
            }
        }
        match sampling.offsets {
            Offsets::None => {}
            Offsets::One => purposes.push(Purpose::Operand(TexRole::Offset, Int, dimensions)),
            Offsets::Four => purposes.push(Purpose::FourOffsets),
        }
        if sampling.is_clamped {
            purposes.push(Purpose::Operand(TexRole::MinLod, Float, 1));
        }
        if sampling.is_sparse {
            purposes.push(Purpose::TexelOut);
        }
        if self.has_optional {
            purposes.extend(self.optional());
        }
        purposes
    }

    fn optional(self) -> Option<Purpose> {
        match self.sampling.op {
            TexOp::Sample if self.sampling.level == Level::Implicit && has_levels(self.image) => {
                Some(Purpose::Operand(TexRole::Bias, Float, 1))
            }
            TexOp::Gather if !self.image.is_shadow => Some(Purpose::Component),
            _ => None,
        }
    }

    fn coordinate_widths(self) -> Vec<u8> {
        let has_layer = self.image.is_arrayed && self.sampling.op != TexOp::Lod;
        let count = self.image.dimensions() + u8::from(has_layer);
        match (self.sampling.is_projective, self.has_depth_in_coordinates()) {
            (true, false) if count < 3 => vec![count + 1, 4],
            (true, _) => vec![4],
            // The depth is never before the third component.
            (false, true) => vec![count.max(2) + 1],
            (false, false) => vec![count],
        }
    }

    fn compares(self) -> bool {
        self.image.is_shadow && matches!(self.sampling.op, TexOp::Sample | TexOp::Gather)
    }

    /// An array of cubes leaves no room for it.
    fn has_depth_in_coordinates(self) -> bool {
        let is_full = self.image.is_arrayed && self.image.dimensions() == 3;
        self.compares() && self.sampling.op == TexOp::Sample && !is_full
    }

    fn repeats_result(self) -> bool {
        self.sampling.old.is_some_and(|old| old.repeats_result)
    }

    fn texel(self) -> TexelResult {
        let (scalar, width) = match self.sampling.op {
            TexOp::Size => (Int, size_width(self.image)),
            TexOp::LevelCount | TexOp::SampleCount => (Int, 1),
            TexOp::Lod => (Float, 2),
            TexOp::Sample if self.image.is_shadow => (Float, 1),
            _ => (self.image.texel, 4),
        };
        TexelResult { scalar, size: Size { bits: 32, width }, is_sparse: self.sampling.is_sparse }
    }
}

/// Instructions.
impl Action {
    pub fn emit(self, mut call: Call) -> Read<Leaves> {
        let op = self.sampling.op;
        if op == TexOp::Lod {
            call.require_stage(Stage::Fragment)?;
        }
        let values = call.values.clone();
        let (handles, mut rest) = values.split_at(call.first_type().leaf_count);
        let mut read = TextureRead::new(op, self.image, handles[0], handles.get(1).copied());
        if op == TexOp::Gather {
            read.set_gather_component(self.gathered_component(&call)?);
        }
        for purpose in self.purposes() {
            let count = match purpose {
                Purpose::TexelOut => 0,
                Purpose::FourOffsets => 4,
                _ => 1,
            };
            let (leaves, later) = rest.split_at(count);
            self.add_argument(&mut call, &mut read, purpose, leaves)?;
            rest = later;
        }
        // Only a fragment has neighbours to pick a level by.
        let is_implicit = op == TexOp::Sample && self.sampling.level == Level::Implicit;
        if is_implicit && call.stage != Stage::Fragment {
            read.add(TexRole::Lod, call.builder.constant(Size::WORD, 0));
        }
        let mut results = read.emit(call.builder, self.texel())?;
        if self.repeats_result() {
            let repeated = call.builder.splat(results[0].into(), 4);
            results[0] = call.builder.whole(repeated);
        }
        Ok(results)
    }

    fn gathered_component(self, call: &Call) -> Read<i64> {
        let component = match call.values.last() {
            Some(&value) if self.has_optional => call.constant(value, "component")?,
            _ => 0,
        };
        if !(0..4).contains(&component) {
            return Err("its component must be 0, 1, 2 or 3".into());
        }
        Ok(component)
    }

    fn add_argument(
        self,
        call: &mut Call,
        read: &mut TextureRead,
        purpose: Purpose,
        leaves: &[Value],
    ) -> Read {
        match purpose {
            Purpose::Coordinates => {
                let given = leaves[0];
                let count = read.add_coordinates(call.builder, given)?;
                if self.sampling.is_projective {
                    let last = Operand::component(given, call.builder.size_of(given).width - 1);
                    read.add(TexRole::Projector, call.builder.whole(last));
                }
                if self.has_depth_in_coordinates() {
                    let depth = Operand::component(given, count.max(2));
                    read.add(TexRole::Comparator, call.builder.whole(depth));
                }
            }
            Purpose::Operand(TexRole::Bias, ..) if call.stage != Stage::Fragment => {
                return Err("only a fragment shader can give it a bias".into());
            }
            Purpose::Operand(role, ..) => read.add(role, leaves[0]),
            Purpose::FourOffsets => {
                let offsets: Option<Vec<_>> =
                    leaves.iter().map(|&leaf| call.builder.func[leaf].as_const()).collect();
                read.set_gather_offsets(&offsets.ok_or("its offsets must be constants")?)?;
            }
            Purpose::TexelOut | Purpose::Component => {}
        }
        Ok(())
    }
}

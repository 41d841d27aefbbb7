//! The actions on images and textures.

use super::{Action, AtomicTarget};
use crate::ir::{
    Atomic, Format, Function, Indices, Inst, IntrinsicOp, Module, Tex, TexOp, TexRole,
};
use crate::machine::launch::Stage;
use crate::machine::oracle::key_of;

#[derive(Clone, Copy)]
pub struct ImageAccess {
    pub addressing: Addressing,
    /// The coordinates that count, with an array's layer.
    pub dimensions: u8,
    pub is_multisampled: bool,
    /// Those that its format has.
    pub channels: u8,
    pub holds_floats: bool,
}

/// How the first operand says which image.
#[derive(Clone, Copy, PartialEq)]
pub enum Addressing {
    Deref,
    Unit,
    Handle,
}

#[derive(Clone, Copy)]
pub struct TextureAccess {
    pub query: TextureQuery,
    /// These count only where no operand says which.
    pub texture_unit: u32,
    pub sampler_unit: Option<u32>,
    pub has_implicit_derivatives: bool,
}

/// Each number stands for what sets this query apart from others of its kind.
#[derive(Clone, Copy)]
pub enum TextureQuery {
    Sample(u64),
    Fetch(u64),
    Size,
    /// Of levels or samples.
    Count(u64),
}

pub(super) fn action(
    module: &Module,
    func: &Function,
    inst: &Inst,
    intrinsic: &IntrinsicOp,
) -> Option<Action> {
    let prefixes = [
        ("image_deref_", Addressing::Deref),
        ("bindless_image_", Addressing::Handle),
        ("image_", Addressing::Unit),
    ];
    let name = intrinsic.known()?.name();
    let (prefix, addressing) = prefixes.into_iter().find(|(prefix, _)| name.starts_with(prefix))?;
    let indices = intrinsic.indices();
    let access = ImageAccess::of(indices, addressing, declared_channels(module, func, inst))?;
    // A texel is held as words.
    let gives_words = inst.size.bits == 32;
    let takes_words = inst.operands.get(3).is_some_and(|data| func[data.value].size.bits == 32);
    match (&name[prefix.len()..], inst.operands.len()) {
        ("load", 3 | 4) if gives_words => Some(Action::LoadImage(access)),
        ("store", 4 | 5) if takes_words => Some(Action::StoreImage(access)),
        ("size", 1 | 2) => Some(Action::ImageSize(access)),
        ("atomic" | "atomic_swap", count) if takes_words => {
            let atomic = indices.atomic()?;
            let expected = if atomic == Atomic::CompareExchange { 5 } else { 4 };
            (count == expected).then_some(Action::Atomic(AtomicTarget::Image(access), atomic))
        }
        _ => None,
    }
}

impl ImageAccess {
    fn of(indices: &Indices, addressing: Addressing, declared: Option<u8>) -> Option<Self> {
        let shape = indices.value_of("image_dim")?.to_ascii_lowercase();
        let is_array = matches!(indices.value_of("image_array"), Some("true" | "1"));
        let dimensions = match shape.as_str() {
            "3d" | "cube" => 3,
            "1d" | "buf" => 1 + u8::from(is_array),
            _ => 2 + u8::from(is_array),
        };
        let stated = indices.value_of("format").and_then(channels_of);
        let format = indices.result_format().or(indices.source_format());
        Some(Self {
            addressing,
            dimensions,
            is_multisampled: shape.contains("ms"),
            channels: stated.or(declared).unwrap_or(4),
            holds_floats: format == Some(Format::Float),
        })
    }
}

/// Before an image is lowered, only its variable may have the format.
fn declared_channels(module: &Module, func: &Function, inst: &Inst) -> Option<u8> {
    let var = func.root_variable(inst.operands.first()?.value)?;
    module.variable(func, var).qualifiers.as_ref()?.split_whitespace().find_map(channels_of)
}

/// Of a format such as `r16g16_float`.
fn channels_of(format: &str) -> Option<u8> {
    let (layout, _) = format.split_once('_')?;
    let letters = layout.split(|c: char| c.is_ascii_digit()).filter(|part| !part.is_empty());
    let mut count = 0;
    for letter in letters {
        if !matches!(letter, "r" | "g" | "b" | "a") {
            return None;
        }
        count += 1;
    }
    (1..=4).contains(&count).then_some(count)
}

impl TextureAccess {
    pub(super) fn of(tex: &Tex, stage: Stage) -> Option<Self> {
        use TexOp::*;
        let op = tex.op()?;
        if tex.roles.iter().any(|role| matches!(role, TexRole::Other(_))) {
            return None;
        }
        // Elsewhere than in a fragment shader, the level is 0.
        let has_implicit_derivatives =
            matches!(op, Sample | SampleWithBias | Lod) && stage.has_implicit_derivatives();
        let query = match op {
            Sample | SampleWithBias | SampleAtLod => {
                TextureQuery::Sample(has_implicit_derivatives.into())
            }
            SampleWithGradients | Lod => TextureQuery::Sample(key_of(op.name())),
            Gather => {
                TextureQuery::Sample(2 + u64::from(detail(tex, "gather_component").unwrap_or(0)))
            }
            Size => TextureQuery::Size,
            LevelCount | SampleCount => TextureQuery::Count(key_of(op.name())),
            _ => TextureQuery::Fetch(key_of(op.name())),
        };
        Some(Self {
            query,
            texture_unit: detail(tex, "texture").unwrap_or(0),
            sampler_unit: detail(tex, "sampler"),
            has_implicit_derivatives,
        })
    }
}

/// The number of an item such as `2 (texture)`.
fn detail(tex: &Tex, what: &str) -> Option<u32> {
    for item in &tex.details {
        if let Some((number, name)) = item.split_once(" (")
            && name.strip_suffix(')') == Some(what)
        {
            return number.parse().ok();
        }
    }
    None
}

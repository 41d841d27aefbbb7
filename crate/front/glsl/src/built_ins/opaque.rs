//! The types of samplers, textures and images, and the constructors such as `sampler2D(t, s)`.

use std::rc::Rc;

use phiscope_core::ir::Scalar;
use phiscope_front_shader::image::Image;
use phiscope_front_shader::types::Type;
use spirv::Dim;

use super::{Action, Overload, Signature};

/// A longer name comes before one that it starts with.
const DIMS: [(&str, Dim); 6] = [
    ("1D", Dim::Dim1D),
    ("2DRect", Dim::DimRect),
    ("2D", Dim::Dim2D),
    ("3D", Dim::Dim3D),
    ("Cube", Dim::DimCube),
    ("Buffer", Dim::DimBuffer),
];

/// In the order of SPIR-V's image formats, which count from 1.
#[rustfmt::skip]
const FORMATS: [&str; 39] = [
    "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8_snorm", "rg32f", "rg16f", "r11f_g11f_b10f", "r16f",
    "rgba16", "rgb10_a2", "rg16", "rg8", "r16", "r8",
    "rgba16_snorm", "rg16_snorm", "rg8_snorm", "r16_snorm", "r8_snorm",
    "rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i", "r8i",
    "rgba32ui", "rgba16ui", "rgba8ui", "r32ui", "rgb10_a2ui", "rg32ui", "rg16ui", "rg8ui", "r16ui", "r8ui",
];

/// What a layout qualifier such as `rgba8` makes of [`Image::format`].
pub fn image_format(qualifier: &str) -> Option<u32> {
    Some(FORMATS.iter().position(|format| *format == qualifier)? as u32 + 1)
}

/// A sampler, a texture, an image or a subpass input, such as `usampler2DArray`.
pub fn opaque_type(name: &str) -> Option<Type> {
    match name {
        "sampler" | "samplerShadow" => return Some(Type::handle(name)),
        "samplerExternalOES" => return opaque_type("sampler2D"),
        _ => {}
    }
    let prefixes = [("", Scalar::Float), ("i", Scalar::Int), ("u", Scalar::Uint)];
    for (prefix, texel) in prefixes {
        for kind in ["sampler", "texture", "image", "subpassInput"] {
            if let Some(rest) = name.strip_prefix(prefix).and_then(|rest| rest.strip_prefix(kind)) {
                return Some(Type::of_image(parse_image(texel, kind, rest)?, kind));
            }
        }
    }
    None
}

/// `rest` is such as `2DArrayShadow`.
fn parse_image(texel: Scalar, kind: &str, mut rest: &str) -> Option<Image> {
    let dim = match kind {
        "subpassInput" => Dim::DimSubpassData,
        _ => take_dim(&mut rest)?,
    };
    let is_multisampled = matches!(dim, Dim::Dim2D | Dim::DimSubpassData) && take(&mut rest, "MS");
    let is_arrayed =
        matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::DimCube) && take(&mut rest, "Array");
    let may_compare = kind == "sampler"
        && texel == Scalar::Float
        && !is_multisampled
        && !matches!(dim, Dim::Dim3D | Dim::DimBuffer);
    let is_shadow = may_compare && take(&mut rest, "Shadow");
    let is_storage = matches!(kind, "image" | "subpassInput");
    let image = Image { texel, dim, is_arrayed, is_multisampled, is_storage, is_shadow, format: 0 };
    rest.is_empty().then_some(image)
}

/// Takes the word off the start of a name, if it is there.
pub fn take(name: &mut &str, word: &str) -> bool {
    let Some(rest) = name.strip_prefix(word) else { return false };
    *name = rest;
    true
}

pub fn take_dim(name: &mut &str) -> Option<Dim> {
    DIMS.iter().find(|(word, _)| take(name, word)).map(|&(_, dim)| dim)
}

/// Whether it is a texture together with a sampler.
pub fn is_combined(ty: &Type) -> bool {
    let Some(image) = ty.image else { return false };
    !image.is_storage && ty.name.to_string() == image.type_name("sampler")
}

/// What a constructor gives has two leaves, the texture and the sampler. GLSL allows it only as an
/// argument of a built-in function.
pub fn overloads(name: &str, arguments: &[Rc<Type>]) -> Option<Vec<Overload>> {
    if name == "nonuniformEXT" {
        let forward = |ty: &Rc<Type>| (Signature::new([ty.clone()], ty.clone()), Action::Forward);
        return Some(Vec::from_iter(arguments.first().map(forward)));
    }
    let mut combined = opaque_type(name).filter(is_combined)?;
    combined.leaf_count = 2;
    let texture = Rc::new(Type::of_image(Image { is_shadow: false, ..combined.image? }, "texture"));
    let combined = Rc::new(combined);
    let with = |sampler| {
        let parameters = [texture.clone(), Rc::new(Type::handle(sampler))];
        (Signature::new(parameters, combined.clone()), Action::Forward)
    };
    Some(vec![with("sampler"), with("samplerShadow")])
}

//! The types of textures and images.

use phiscope_core::ir::{Scalar, Type};

/// What a type such as `usampler2DArray` says.
#[derive(Clone, Copy)]
pub struct Picture {
    pub texel: Scalar,
    pub kind: Kind,
    pub dimension: Dimension,
    pub is_multisampled: bool,
    pub is_arrayed: bool,
    pub is_shadow: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A texture with a sampler of its own.
    Combined,
    Texture,
    Image,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dimension {
    One,
    Two,
    Three,
    Cube,
    Rectangle,
    Buffer,
}

impl Picture {
    pub fn of(ty: &Type) -> Option<Self> {
        let Type::Named(name) = ty else { return None };
        Self::named(name)
    }

    pub fn named(name: &str) -> Option<Self> {
        use Dimension::*;
        let kinds =
            [("sampler", Kind::Combined), ("texture", Kind::Texture), ("image", Kind::Image)];
        let texels = [("", Scalar::Float), ("i", Scalar::Int), ("u", Scalar::Uint)];
        let dimensions = [
            ("1D", One),
            ("2DRect", Rectangle),
            ("2D", Two),
            ("3D", Three),
            ("Cube", Cube),
            ("Buffer", Buffer),
        ];
        let (texel, kind, mut rest) = texels.into_iter().find_map(|(prefix, texel)| {
            let mut rest = name.strip_prefix(prefix)?;
            Some((texel, take_one_of(&mut rest, &kinds)?, rest))
        })?;
        let dimension = take_one_of(&mut rest, &dimensions)?;
        let [is_multisampled, is_arrayed, is_shadow] =
            ["MS", "Array", "Shadow"].map(|word| take_one_of(&mut rest, &[(word, ())]).is_some());
        rest.is_empty().then_some(Self {
            texel,
            kind,
            dimension,
            is_multisampled,
            is_arrayed,
            is_shadow,
        })
    }

    pub fn is_sampler(name: &str) -> bool {
        matches!(name, "sampler" | "samplerShadow")
    }

    /// How many coordinates address a texel of one layer.
    pub fn axes(self) -> u8 {
        match self.dimension {
            Dimension::One | Dimension::Buffer => 1,
            Dimension::Two | Dimension::Rectangle => 2,
            Dimension::Three | Dimension::Cube => 3,
        }
    }

    /// How many numbers give its size.
    pub fn sides(self) -> u8 {
        self.axes() - u8::from(self.dimension == Dimension::Cube) + u8::from(self.is_arrayed)
    }

    pub fn has_levels(self) -> bool {
        !self.is_multisampled && !matches!(self.dimension, Dimension::Rectangle | Dimension::Buffer)
    }
}

fn take_one_of<T: Copy>(text: &mut &str, words: &[(&str, T)]) -> Option<T> {
    let &(word, meaning) = words.iter().find(|(word, _)| text.starts_with(word))?;
    *text = &text[word.len()..];
    Some(meaning)
}

/// `rg16f` for `r16g16_float`.
pub fn format_qualifier(format: &str) -> Option<String> {
    let (channels, kind) = format.split_once('_').filter(|_| format.starts_with('r'))?;
    let suffix = match kind {
        "float" => "f",
        "unorm" => "",
        "snorm" => "_snorm",
        "sint" => "i",
        "uint" => "ui",
        _ => return None,
    };
    Some(match channels {
        "r11g11b10" => "r11f_g11f_b10f".into(),
        "r10g10b10a2" => format!("rgb10_a2{suffix}"),
        _ => {
            let letters: String = channels.chars().filter(char::is_ascii_alphabetic).collect();
            let bits = channels.rsplit(|c: char| c.is_ascii_alphabetic()).next()?;
            format!("{letters}{bits}{suffix}")
        }
    })
}

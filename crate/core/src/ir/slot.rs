//! The slots through which a shader's inputs and outputs pass. Each holds four words.

/// By Mesa's numbers, which its older releases print in place of names. Vertex attributes, varyings
/// and fragment results each count from 0, as one stage never has two of them on one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(pub u32);

/// A name that is followed by a number stands for that many slots further on.
#[rustfmt::skip]
const NAMES: [(&str, &[(&str, u32)]); 3] = [
    ("VARYING_SLOT_", &[
        ("POS", 0), ("COL", 1), ("FOGC", 3), ("TEX", 4), ("PSIZ", 12), ("BFC", 13), ("EDGE", 15),
        ("CLIP_VERTEX", 16), ("CLIP_DIST", 17), ("CULL_DIST", 19), ("PRIMITIVE_ID", 21),
        ("LAYER", 22), ("VIEWPORT", 23), ("FACE", 24), ("PNTC", 25), ("TESS_LEVEL_OUTER", 26),
        ("TESS_LEVEL_INNER", 27), ("BOUNDING_BOX", 28), ("VIEW_INDEX", 30), ("VIEWPORT_MASK", 31),
        ("PRIMITIVE_SHADING_RATE", 24), ("PRIMITIVE_COUNT", 26), ("PRIMITIVE_INDICES", 27),
        ("CULL_PRIMITIVE", 28), ("VAR", 32), ("PATCH", 64),
    ]),
    ("VERT_ATTRIB_", &[
        ("POS", 0), ("NORMAL", 1), ("COLOR", 2), ("FOG", 4), ("COLOR_INDEX", 5), ("TEX", 6),
        ("POINT_SIZE", 14), ("GENERIC", 15), ("EDGEFLAG", 31),
    ]),
    ("FRAG_RESULT_", &[
        ("DEPTH", 0), ("STENCIL", 1), ("COLOR", 2), ("SAMPLE_MASK", 3), ("DATA", 4),
    ]),
];

impl Slot {
    pub const POSITION: Self = Self(0);
    pub const CLIP_DISTANCES: Self = Self(17);
    pub const FACE: Self = Self(24);
    pub const FIRST_PATCH: Self = Self(64);

    /// By its name, or else by its number.
    pub fn parse(text: &str) -> Option<Self> {
        Self::named(text).or_else(|| Some(Self(text.parse::<u8>().ok()?.into())))
    }

    /// Such as `VARYING_SLOT_VAR2`.
    pub fn named(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let further: u8 = name[stem.len()..].parse().unwrap_or(0);
        for (prefix, slots) in NAMES {
            if let Some(rest) = stem.strip_prefix(prefix) {
                let (_, first) = slots.iter().find(|(known, _)| *known == rest)?;
                return Some(Self(first + u32::from(further)));
            }
        }
        None
    }

    /// The inverse of [`Self::named`].
    pub fn name_of_output(self, is_fragment: bool) -> Option<String> {
        const NUMBERED: [&str; 9] =
            ["COL", "TEX", "BFC", "CLIP_DIST", "CULL_DIST", "BOUNDING_BOX", "VAR", "PATCH", "DATA"];
        let (prefix, slots) = NAMES[if is_fragment { 2 } else { 0 }];
        // Of two names for one slot, the first is the usual one.
        let (stem, first) = slots
            .iter()
            .rev()
            .filter(|(_, first)| *first <= self.0)
            .max_by_key(|(_, first)| first)?;
        let number =
            if NUMBERED.contains(stem) { (self.0 - first).to_string() } else { String::new() };
        Some(format!("{prefix}{stem}{number}"))
    }

    /// Whether an array of floats here has an element in each component, and not in each slot.
    /// So it is for clip and cull distances, and for tessellation levels.
    pub fn is_compact(self) -> bool {
        matches!(self.0, 17..=20 | 26 | 27)
    }
}

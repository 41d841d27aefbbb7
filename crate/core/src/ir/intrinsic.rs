//! Intrinsics: a name, indices kept as text, and what is known about the name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Size, Swizzle};

#[derive(Clone, Debug)]
pub struct Intrinsic {
    pub name: String,
    /// `base=0, wrmask=xy`, without the parentheses.
    pub indices: String,
    pub effect: Effect,
    /// An unknown intrinsic may write whatever it can reach.
    pub known: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// May be moved and removed.
    Pure,
    /// May be removed, but not moved.
    Reads,
    Writes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uniformity {
    Uniform,
    LikeOperands,
    Divergent,
}

static EFFECTS: LazyLock<FxHashMap<&str, Effect>> = LazyLock::new(|| {
    let lines = include_str!("intrinsics.txt").lines().filter(|line| !line.starts_with('#'));
    let (mut effects, mut section) = (FxHashMap::default(), Effect::Writes);
    for word in lines.flat_map(str::split_ascii_whitespace) {
        match word {
            "[pure]" => section = Effect::Pure,
            "[reads]" => section = Effect::Reads,
            "[writes]" => section = Effect::Writes,
            name => _ = effects.insert(name, section),
        }
    }
    effects
});

impl Intrinsic {
    pub fn new(name: &str, indices: &str) -> Self {
        let listed = EFFECTS.get(name).copied();
        let effect = listed.filter(|_| !indices.contains("volatile")).unwrap_or(Effect::Writes);
        Self { name: name.into(), indices: indices.into(), effect, known: listed.is_some() }
    }

    /// The comma-separated items of a list of indices.
    pub fn split_indices(indices: &str) -> impl Iterator<Item = &str> {
        let mut depth = 0;
        let at_top_level_comma = move |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        };
        indices.split(at_top_level_comma).map(str::trim).filter(|item| !item.is_empty())
    }

    /// The indices that say more than leaving them out would.
    pub fn stated_indices(&self, stored: Size) -> impl Iterator<Item = &str> {
        const DEFAULTS: [&str; 9] = [
            "access=none",
            "access=0",
            "align_mul=4",
            "align_offset=0",
            "base=0",
            "component=0",
            "offset_shift=0",
            "xfb()",
            "xfb2()",
        ];
        let writes_all = self.write_mask() == stored.full_mask();
        let is_default = move |item: &&str| {
            DEFAULTS.contains(item) || (writes_all && item.starts_with("wrmask="))
        };
        Self::split_indices(&self.indices).filter(move |item| !is_default(item))
    }

    pub fn index(&self, key: &str) -> Option<&str> {
        Self::split_indices(&self.indices)
            .find_map(|item| item.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn number(&self, key: &str) -> u64 {
        let text = self.index(key).unwrap_or_default();
        match text.strip_prefix("0x") {
            Some(hex) => u64::from_str_radix(hex, 16).unwrap_or(0),
            None => text.parse::<i64>().unwrap_or(0) as u64,
        }
    }

    /// The components that a store writes: all, unless it says otherwise.
    pub fn write_mask(&self) -> u16 {
        let letters = self.index("wrmask");
        letters.map_or(u16::MAX, |letters| Swizzle::parse(letters).map_or(0, |s| s.mask(0)))
    }

    pub fn uniformity(&self) -> Uniformity {
        match self.name.as_str() {
            "ballot"
            | "vote_all"
            | "vote_any"
            | "vote_feq"
            | "vote_ieq"
            | "first_invocation"
            | "last_invocation"
            | "read_first_invocation"
            | "as_uniform" => Uniformity::Uniform,
            "load_ubo"
            | "load_ubo_vec4"
            | "load_uniform"
            | "load_push_constant"
            | "load_constant"
            | "load_ssbo"
            | "load_shared"
            | "load_global"
            | "load_global_constant"
            | "load_kernel_input"
            | "load_preamble"
            | "load_scalar_arg_amd"
            | "load_smem_amd"
            | "get_ssbo_size"
            | "get_ubo_size"
            | "deref_buffer_array_length"
            | "vulkan_resource_index"
            | "vulkan_resource_reindex"
            | "load_vulkan_descriptor"
            | "image_size"
            | "image_deref_size"
            | "image_samples"
            | "image_deref_samples"
            | "load_workgroup_id"
            | "load_workgroup_size"
            | "load_num_workgroups"
            | "load_subgroup_id"
            | "load_subgroup_size"
            | "load_num_subgroups"
            | "load_base_vertex"
            | "load_first_vertex"
            | "load_base_instance"
            | "load_draw_id" => Uniformity::LikeOperands,
            _ => Uniformity::Divergent,
        }
    }

    /// Whether the result depends on what other lanes hold, or on when they get here.
    pub fn involves_other_lanes(&self) -> bool {
        const MARKS: [&str; 14] = [
            "barrier",
            "ballot",
            "vote_",
            "shuffle",
            "quad_",
            "_scan",
            "reduce",
            "elect",
            "first_invocation",
            "last_invocation",
            "read_invocation",
            "as_uniform",
            "atomic",
            "spv_group",
        ];
        MARKS.iter().any(|mark| self.name.contains(mark))
    }
}

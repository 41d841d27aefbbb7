//! The `#extension` lines for a text. No name of the user's is like the words that need one.

use std::collections::BTreeSet;

/// How a word starts, and the extension that it needs. The first row that fits counts.
const BY_PREFIX: [(&str, &str); 22] = [
    ("subgroupAll", "GL_KHR_shader_subgroup_vote"),
    ("subgroupAny", "GL_KHR_shader_subgroup_vote"),
    ("subgroupBallot", "GL_KHR_shader_subgroup_ballot"),
    ("subgroupBroadcast", "GL_KHR_shader_subgroup_ballot"),
    ("subgroupInverseBallot", "GL_KHR_shader_subgroup_ballot"),
    ("subgroupShuffleUp", "GL_KHR_shader_subgroup_shuffle_relative"),
    ("subgroupShuffleDown", "GL_KHR_shader_subgroup_shuffle_relative"),
    ("subgroupShuffle", "GL_KHR_shader_subgroup_shuffle"),
    ("subgroupClustered", "GL_KHR_shader_subgroup_clustered"),
    ("subgroupQuad", "GL_KHR_shader_subgroup_quad"),
    ("subgroupElect", "GL_KHR_shader_subgroup_basic"),
    ("subgroupBarrier", "GL_KHR_shader_subgroup_basic"),
    ("subgroupMemoryBarrier", "GL_KHR_shader_subgroup_basic"),
    ("subgroup", "GL_KHR_shader_subgroup_arithmetic"),
    ("gl_SubgroupEqMask", "GL_KHR_shader_subgroup_ballot"),
    ("gl_SubgroupG", "GL_KHR_shader_subgroup_ballot"),
    ("gl_SubgroupL", "GL_KHR_shader_subgroup_ballot"),
    ("gl_Subgroup", "GL_KHR_shader_subgroup_basic"),
    ("gl_NumSubgroups", "GL_KHR_shader_subgroup_basic"),
    ("gl_ViewIndex", "GL_EXT_multiview"),
    ("gl_Base", "GL_ARB_shader_draw_parameters"),
    ("gl_DrawID", "GL_ARB_shader_draw_parameters"),
];

const SIZED_TYPES: &str = "GL_EXT_shader_explicit_arithmetic_types";

/// `others` are those that no word gives away.
pub fn directives(code: &str, others: &[&'static str]) -> String {
    let mut needed: BTreeSet<_> = others.iter().copied().collect();
    let words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    needed.extend(words.filter_map(extension_for));
    if code.contains("[[") {
        needed.insert("GL_EXT_control_flow_attributes");
    }
    let mut lines = String::new();
    for extension in needed {
        lines += &format!("#extension {extension} : require\n");
    }
    lines
}

fn extension_for(word: &str) -> Option<&'static str> {
    if matches!(word, "demote" | "helperInvocationEXT") {
        return Some("GL_EXT_demote_to_helper_invocation");
    }
    if needs_sized_types(word) {
        return Some(SIZED_TYPES);
    }
    BY_PREFIX.iter().find(|(prefix, _)| word.starts_with(prefix)).map(|&(_, extension)| extension)
}

fn needs_sized_types(word: &str) -> bool {
    let prefixes = ["i8", "u8", "i16", "u16", "f16", "i64", "u64"];
    let shape = prefixes.iter().find_map(|prefix| word.strip_prefix(prefix));
    let is_vector = shape.is_some_and(|shape| shape.starts_with("vec") || shape.starts_with("mat"));
    let scalars = ["int8_t", "int16_t", "int64_t", "float16_t"];
    let functions = ["pack32", "pack64", "unpack8", "unpack16", "unpack32"];
    let is_cast = word.contains("BitsTo") && (word.contains("16") || word.contains("64"));
    is_vector
        || scalars.contains(&word.trim_start_matches('u'))
        || functions.contains(&word)
        || is_cast
}

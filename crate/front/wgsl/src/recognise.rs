//! Tells WGSL from Bril and NIR, whose names may start with `@` too.
//!
//! One line is enough, so a shader that is half typed or broken is still WGSL.

use phiscope_core::text::code_in;
use phiscope_front_shader::source::{is_name, tokens, without_comments};

pub fn is_wgsl(text: &str) -> bool {
    let code = without_comments(&code_in(text));
    code.lines().any(|line| only_wgsl_has(&tokens(line)))
}

fn only_wgsl_has(line: &[&str]) -> bool {
    match line {
        ["fn", name, "(", ..] => is_name(name),
        ["var", "<", "private" | "workgroup" | "uniform" | "storage" | "function", ..] => true,
        ["@", "compute" | "vertex" | "fragment", rest @ ..] => {
            matches!(rest, [] | ["@" | "fn", ..])
        }
        ["@", "group" | "binding" | "location" | "id", "(", number, ..] => {
            number.starts_with(|c: char| c.is_ascii_digit())
        }
        ["@", "workgroup_size" | "builtin", "(", _, after, ..] => *after != ":",
        ["enable" | "requires", _, ";"] | ["override", _, ":" | "=", ..] => true,
        _ => false,
    }
}

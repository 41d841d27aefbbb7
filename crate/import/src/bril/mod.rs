//! Bril, Cornell's teaching IR: core, float, memory, characters and both styles of SSA.
//!
//! [`text`] and [`json`] each give a [`program`], which [`lower`] turns into a module.

mod json;
mod lower;
mod program;
mod text;
mod typing;

use phiscope_core::error::Diagnostic;
use phiscope_core::text::{Parsed, code_in};

type Read<T = ()> = Result<T, Diagnostic>;

pub fn read_bril(text: &str) -> Read<Parsed> {
    lower::module(&text::parse(&code_in(text))?)
}

pub fn read_bril_json(text: &str) -> Read<Parsed> {
    let json = serde_json::from_str(&code_in(text)).map_err(json::syntax_error)?;
    lower::module(&json::parse(&json)?)
}

/// Whether the text opens as Bril does. A NIR fragment can start with `@` too.
pub fn is_bril(text: &str) -> bool {
    text::opens_program(&code_in(text))
}

pub fn is_bril_json(text: &str) -> bool {
    code_in(text)
        .trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// What the `# ARGS:` comment of a Bril program gives its `main`.
pub fn bril_arguments(text: &str) -> Vec<String> {
    let code = code_in(text);
    let mut comments = code.lines().filter_map(|line| Some(line.split_once('#')?.1.trim_start()));
    let listed = comments.find_map(|comment| comment.strip_prefix("ARGS:")).unwrap_or_default();
    // The same comment gives Bril's own interpreter its `-p` option.
    listed.split_whitespace().filter(|&word| word != "-p").map(str::to_owned).collect()
}

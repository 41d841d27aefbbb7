//! Bril, Cornell's teaching IR: core, float, memory, characters and both styles of SSA.
//!
//! [`text`] and [`json`] each give a [`program`], which [`lower`] turns into a module.

mod json;
mod lower;
mod program;
mod recognize;
mod text;
mod typing;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use phiscope_core::text::code_in;

pub use recognize::{is_json, is_text};

type Read<T = ()> = Result<T, Diagnostic>;

pub fn read_text(bytes: &[u8]) -> Read<Translation> {
    let code = code_in(&String::from_utf8_lossy(bytes));
    let module = lower::module(&text::parse(&code)?)?;
    Translation { module, notes: Vec::new(), arguments: arguments(&code) }.checked()
}

pub fn read_json(bytes: &[u8]) -> Read<Translation> {
    let text = &String::from_utf8_lossy(bytes);
    let json = serde_json::from_str(&code_in(text)).map_err(json::syntax_error)?;
    let module = lower::module(&json::parse(&json)?)?;
    Translation { module, ..Translation::default() }.checked()
}

/// What the `# ARGS:` comment of a Bril program gives its `main`.
fn arguments(code: &str) -> Vec<String> {
    let mut comments = code.lines().filter_map(|line| Some(line.split_once('#')?.1.trim_start()));
    let listed = comments.find_map(|comment| comment.strip_prefix("ARGS:")).unwrap_or_default();
    // The same comment gives Bril's own interpreter its `-p` option.
    listed.split_whitespace().filter(|&word| word != "-p").map(str::to_owned).collect()
}

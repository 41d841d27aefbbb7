//! Debug information: the source line of each instruction, and the source itself.
//!
//! A *marker* is an `OpLine`, or a `DebugLine` of `NonSemantic.Shader.DebugInfo.100`. It names a
//! file and a line, which hold until the next marker or the end of the block.
//!
//! Lines are those of one file, the *main* one, in which the entry point stands. Code from a file
//! that it includes gets none, since its numbers would be taken for the main file's.

mod directives;
mod markers;

use phiscope_core::front::EmbeddedSource;
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::binary::Instruction;
use directives::LineMap;
use markers::{DebugInfo, Position};

/// The registered numbers of glslang, and of shaderc, which wraps it.
const GLSLANG: [u32; 2] = [8, 13];

/// Returns the main file, if the module carries it.
pub fn assign_lines(instructions: &mut [Instruction], generator: u32) -> Option<EmbeddedSource> {
    let info = DebugInfo::of(instructions, GLSLANG.contains(&generator));
    let entry_file = info.entry_file.and_then(|file| info.name(file));
    let mut sources: Vec<_> =
        info.texts.iter().map(|(file, text)| embedded(info.name(*file), text)).collect();
    // A `#line` can give the entry point a file that has no text. Then the first is the main one.
    let main = sources.iter().position(|source| Some(source.file.as_str()) == entry_file);
    sources.rotate_left(main.unwrap_or(0));

    let line_map = LineMap::of(&sources);
    let mut files = FxHashMap::default();
    for &(index, Position { file, line }) in &info.positions {
        instructions[index].line = if sources.is_empty() {
            (Some(file) == info.entry_file).then_some(line)
        } else {
            let file = files.entry(file).or_insert_with(|| line_map.file(info.name(file)?));
            file.and_then(|file| line_map.line_in_main(file, line))
        };
    }
    start_loops_at_their_lines(instructions);
    sources.into_iter().next()
}

/// A loop is known by its header's line, which its merge tells.
fn start_loops_at_their_lines(instructions: &mut [Instruction]) {
    let mut label = None;
    for index in 0..instructions.len() {
        match (instructions[index].op(), label) {
            (Op::Label, _) => label = Some(index),
            (Op::LoopMerge, Some(header)) => instructions[header].line = instructions[index].line,
            _ => {}
        }
    }
}

/// With one kind of line break, so that an editor counts the lines as the compiler did.
fn embedded(file: Option<&str>, bytes: &[u8]) -> EmbeddedSource {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', " ");
    let text = without_preamble(&text).trim_start_matches('\u{feff}');
    EmbeddedSource { file: file.unwrap_or_default().into(), text: text.into() }
}

/// For SPIR-V 1.0, glslang puts comments on its own options before the text, and then `#line 1`.
fn without_preamble(text: &str) -> &str {
    let mut rest = text;
    while rest.starts_with("// OpModuleProcessed ")
        && let Some((_, after)) = rest.split_once('\n')
    {
        if let Some(own_text) = after.strip_prefix("#line 1\n") {
            return own_text;
        }
        rest = after;
    }
    text
}

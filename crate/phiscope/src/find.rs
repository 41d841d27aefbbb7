//! What a name that was typed or clicked stands for.

use phiscope_core::ir::{Block, Function, Value};
use phiscope_core::text::Role;

use crate::frame::Frame;

/// By key, so that it holds across steps even when the name changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selected {
    Block(u32),
    Value(u32),
    /// The rows that have the name in them: a variable, its versions in SSA, or an opcode.
    Word,
}

/// A row in which a word stands.
pub struct Occurrence {
    pub block: Block,
    /// The instruction, or the condition of the block's branch.
    pub value: Value,
    /// The row defines a version of the word, as `%n.1 = …` does of `n`.
    pub defines_version: bool,
}

/// The name itself goes first, then another case or spelling of it, and then a word in a row.
pub fn find(frame: &Frame, name: &str) -> Option<Selected> {
    let bare = name.trim_start_matches('%');
    let value_named = |bare: &str| frame.value_named(&format!("%{bare}"));
    let select_block = |block| Selected::Block(frame.keys.block(block));
    let select_value = |value| Selected::Value(frame.keys.value(value));
    if let Some(block) = frame.block_named(name) {
        return Some(select_block(block));
    }
    if let Some(value) = value_named(bare).or_else(|| value_named(bare.strip_prefix("ssa_")?)) {
        return Some(select_value(value));
    }
    let func = frame.func();
    let label = name.trim_end_matches(':').replace("block_", "b");
    let mut blocks = func.layout.iter().copied().chain([Function::END]);
    if let Some(block) =
        blocks.find(|&block| func[block].label.to_string().eq_ignore_ascii_case(&label))
    {
        return Some(select_block(block));
    }
    (!occurrences(frame, name).is_empty()).then_some(Selected::Word)
}

pub fn occurrences(frame: &Frame, word: &str) -> Vec<Occurrence> {
    let func = frame.func();
    let form = frame.short_form();
    let word = word.trim_start_matches(['%', '@']).to_lowercase();
    let mut found = Vec::new();
    for &block in &func.layout {
        for value in form.visible(block) {
            let text = form.instruction(value);
            if !has_word(&text.string, &word) {
                continue;
            }
            let defined = text.marks.iter().find(|mark| matches!(mark.role, Role::Definition(_)));
            let defines_version =
                defined.is_some_and(|mark| has_word(&text.string[mark.range.clone()], &word));
            found.push(Occurrence { block, value, defines_version });
        }
        if let Some(value) = func[block].seam.condition()
            && has_word(&form.branch(block).string, &word)
        {
            found.push(Occurrence { block, value, defines_version: false });
        }
    }
    found
}

/// `word` is in lower case. `n` is a word of `%n.1`, but neither of `len` nor `1` of `%n.1`.
fn has_word(text: &str, word: &str) -> bool {
    let text = text.to_lowercase();
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let is_number = word.starts_with(|c: char| c.is_ascii_digit());
    !word.is_empty()
        && text.match_indices(word).any(|(start, _)| {
            let before = &text[..start];
            let after = &text[start + word.len()..];
            let is_suffix = is_number && before.ends_with('.');
            !before.ends_with(is_letter) && !after.starts_with(is_letter) && !is_suffix
        })
}

//! Finds the code in a text, without parsing it.
//!
//! 1. [`lines`] splits the text, and keeps of each line what [`decoration`] leaves.
//! 2. [`dumps`] finds the dumps: by their headers and functions, or else as [`listings`] in prose.
//! 3. [`shaders`] sorts them by shader, comparing their [`contents`] where headers do not tell.
//!
//! [`log`] reads what stands around a dump's code, and [`cut_off`] how the text ends.

mod contents;
mod cut_off;
mod decoration;
mod dumps;
mod lines;
mod listings;
mod log;
mod shaders;

pub use cut_off::unfinished_from;
pub use decoration::code_in;
pub use dumps::Dump;
pub use lines::Lines;

/// Each shader's dumps, in order.
pub fn shaders(lines: &Lines) -> Vec<Vec<Dump>> {
    let whole = dumps::whole_dumps(lines);
    if whole.is_empty() {
        return shaders::one_each(dumps::fragments(lines));
    }
    shaders::group(lines, whole)
}

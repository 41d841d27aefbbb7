//! Finds the code in a text, without parsing it.
//!
//! 1. [`lines`] splits the text, and keeps of each line what [`decoration`] leaves.
//! 2. [`dumps`] finds the dumps: by their headers and functions, or else as [`listings`] in prose.
//! 3. [`shaders`] sorts them by shader, comparing their [`contents`] where headers do not tell.
//!    Where no pass is named, [`versions`] does that, by each dump's [`gist`].
//!
//! [`log`] reads what stands around a dump's code, and [`cut_off`] how the text ends.

mod contents;
mod cut_off;
mod decoration;
mod dumps;
mod gist;
mod lines;
mod listings;
mod log;
mod shaders;
mod versions;

pub use cut_off::unfinished_from;
pub use decoration::code_in;
pub use dumps::Dump;
pub use lines::Lines;
pub use log::Header;

/// Each shader's dumps, in order.
pub fn shaders(lines: &Lines) -> Vec<Vec<Dump>> {
    let whole = dumps::whole_dumps(lines);
    if whole.is_empty() {
        return versions::group_fragments(lines, dumps::fragments(lines));
    }
    if whole.len() == 1 || whole.iter().all(|dump| dump.pass.is_none()) {
        return versions::group(lines, whole);
    }
    shaders::group(lines, whole)
}

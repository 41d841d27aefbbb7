//! What there is to say about each pass: its sentences, its panel, its overlays and its exercises.
//!
//! Each file in `passes` holds one pass's [`explanation::Explanation`], and `passes::TABLE` lists
//! them. All else here serves any pass. docs/adding-a-pass.md adds one.

mod block_tree;
mod book_names;
mod dataflow;
mod exercise;
mod explanation;
mod facts;
mod leaders;
mod live_ranges;
mod lookup;
mod narrator;
mod overlay;
mod panel;
mod passes;
mod quotes;
mod remarks;
mod script;
mod story;
mod summary;
mod wording;

pub(crate) use book_names::book_names;
pub(crate) use dataflow::Spelling;
pub(crate) use facts::labeller;
pub(crate) use leaders::tell_leaders;
pub use lookup::passes;
pub(crate) use lookup::{
    exercise_infos, facts_of, group_of, offers, overlay_infos, overlays_at_step_of, overlays_named,
    sheet, tell,
};
pub(crate) use overlay::{Graph, Tags};
pub(crate) use remarks::describe_need;
pub use remarks::{LACKS_VALUES, describe_remark};
pub(crate) use script::{RowName, Script};
pub(crate) use story::Replay;
pub use story::{Backdrop, Ghost, Story};
pub use summary::Summary;
pub(crate) use wording::listed;

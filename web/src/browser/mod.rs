//! The objects that `web/ts` supplies, with Rust's types.

mod convert;
mod editor;
mod host;
mod worker;

pub use convert::{from_js, to_js};
pub use editor::{CodeMirror, Marks, Point, PointedBy};
pub use host::Host;
pub use worker::Worker;

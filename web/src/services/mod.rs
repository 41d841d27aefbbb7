//! All that talks to the browser.

mod address;
mod host;
mod worker;

pub use address::Address;
pub use host::{Editor, Host, News, when_done};
pub use worker::{Signal, Worker};

//! A shader optimizer in the style of Mesa's NIR that explains, draws and checks each step.
//!
//! A [`Timeline`] is a program taken through a pipeline. Step 0 is the input.
//!
//! ```
//! use phiscope::{Syntax, Timeline, VerdictKind};
//!
//! let source = "
//!     A: x = ?
//!        goto B or C
//!     B: x = iadd x, 1
//!     C: use x";
//! let timeline = Timeline::new(source, "vars_to_ssa")?;
//! let last = timeline.step_count() - 1;
//!
//! assert!(timeline.text(last, Syntax::Short).contains("%x.3 = phi A: %x.1, B: %x.2"));
//! assert!(timeline.sentences(last).iter().any(|sentence| sentence.contains("needs a phi")));
//! assert_eq!(timeline.verdict(last).kind, VerdictKind::Agrees);
//! assert!(timeline.svg(last).starts_with("<svg"));
//! # Ok::<(), phiscope::Error>(())
//! ```
//!
//! What this page documents is stable. The other crates of the workspace are not.

mod api;
mod diff;
mod error;
mod exercise;
mod find;
mod frame;
mod identity;
mod inputs;
mod inspect;
mod lesson;
mod lights;
mod link;
mod listing;
mod narrate;
mod opening;
mod report;
mod reproducer;
mod run;
mod scene;
mod source;
mod state;
mod stats;
mod steps;
mod verdict;

#[doc(hidden)]
pub mod studio;

pub use api::{Syntax, Timeline};
pub use error::Error;
pub use verdict::{Verdict, VerdictKind};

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
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod frame;
#[doc(hidden)]
pub mod scene;
#[doc(hidden)]
pub mod timeline;

pub use api::Timeline;
#[doc(inline)]
pub use phiscope_protocol::{Error, Language, Stage, Syntax, Verdict, VerdictKind};

//! A program taken through a pipeline.
//!
//! A [`Source`] holds the dumps. [`walk`] reads them and runs the passes, telling an [`Observer`]
//! of each step. [`Steps`] is the observer that remembers them all.

mod counts;
mod detection;
mod facts;
mod file_pair;
mod front_ends;
mod llvm_log;
pub mod pipeline;
mod prerequisites;
mod sizes;
mod snapshots;
mod source;
mod stats;
mod step;
mod steps;
mod syntax;
mod walk;

pub use counts::Counts;
pub use detection::{language_of, languages_of};
pub use facts::facts;
pub use file_pair::shaders_to_compare;
pub use front_ends::{FrontEnds, Linked, Reader};
pub use llvm_log::LlvmLog;
pub use phiscope_back_glsl::Glsl;
pub use prerequisites::Prerequisites;
pub use sizes::{Sizes, operation_name};
pub use source::{Dump, Source};
pub use stats::{FunctionStats, LoopStats, ModuleStats, module_stats, phi_count, stats};
pub use step::{Origin, Step};
pub use steps::{Steps, function_index};
pub use syntax::{print_in, write_glsl};
pub use walk::{Dumps, Observer, Plan, Reading, Verification, walk};

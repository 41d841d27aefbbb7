//! The command, as a user runs it. They are one program, as each takes long to link.

mod bril;
mod command;
mod figure_runs;
mod figures;
mod inlining;
mod llvm;
mod machines;
mod pairs;
mod reduce;
mod support;
mod values;
mod verdicts;
mod wgsl;

//! From a source to its steps, scenes and verdicts. They are one program, as each takes long to link.

mod diffs;
mod engine;
mod failures;
mod file_pairs;
mod hard_sentences;
mod inputs;
mod lines;
mod links;
mod llvm_logs;
mod pipelines;
mod recognition;
mod replay;
mod run_inputs;
mod scenes;
mod screen;
mod sentences;
mod support;

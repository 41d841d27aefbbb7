//! The tests of the SPIR-V reader, in one binary so that they share their helpers.

mod functions;
mod limits;
mod lines;
mod modules;
mod shapes;
mod support;

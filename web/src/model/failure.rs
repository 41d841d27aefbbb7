//! Why there is no picture of the state.

use phiscope_protocol::{Error, Fault};

pub struct Failure {
    pub cause: Cause,
    pub error: Error,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// The source or the pipeline has an error, so asking again would not help.
    Input(Fault),
    /// The worker panicked, or could not load a module.
    Crash,
    /// The user stopped the worker.
    Stop,
}

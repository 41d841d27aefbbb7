//! What the command gives back: standard output, standard error and the exit status.

use std::fmt::Display;
use std::io::{self, Write};

/// The exit status, the worst last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine,
    Inconclusive,
    Failed,
}

/// A message for standard error, after which the status is 2.
pub struct Failure(pub String);

pub type Outcome = Result<Status, Failure>;

/// A reader that has seen enough and closed the pipe is no error.
pub fn print(text: impl Display) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write: {error}")))
        }
        _ => Ok(()),
    }
}

/// One line on standard error.
pub fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

impl Failure {
    pub fn new(cause: impl Display) -> Self {
        Self(format!("error: {cause}"))
    }
}

impl From<phiscope::Error> for Failure {
    fn from(error: phiscope::Error) -> Self {
        Self::new(error)
    }
}

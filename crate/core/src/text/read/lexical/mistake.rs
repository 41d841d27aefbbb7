//! Why reading stopped.

use crate::error::Diagnostic;

pub type Read<T = ()> = Result<T, Mistake>;

pub enum Mistake {
    /// Something else stands where a number belongs. A fragment may mean it as a placeholder.
    NotANumber(Diagnostic),
    Other(Diagnostic),
}

impl From<Mistake> for Diagnostic {
    fn from(mistake: Mistake) -> Self {
        match mistake {
            Mistake::NotANumber(diagnostic) | Mistake::Other(diagnostic) => diagnostic,
        }
    }
}

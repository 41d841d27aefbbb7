//! A file that is rewritten as work goes on, and is whole at every moment.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::console::Failure;

pub struct Output {
    path: PathBuf,
}

impl Output {
    /// Fails at once, rather than after the work, if the file cannot or must not be written.
    pub fn new(path: &Path, inputs: &[&Path]) -> Result<Self, Failure> {
        // Through a symbolic link, it is the file behind it that is replaced.
        let output = Self { path: path.canonicalize().unwrap_or(path.into()) };
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == output.path)) {
            return Err(output.failure("it is an input of this command; name another file"));
        }
        if let Ok(existing) = fs::metadata(&output.path) {
            if !existing.is_file() {
                return Err(output.failure("it is not a plain file"));
            }
            fs::File::options().append(true).open(&output.path).map_err(|e| output.failure(e))?;
        }
        output.temporary().map_err(|error| output.failure(error.kind()))?;
        Ok(output)
    }

    /// If it fails, the file holds what it held before.
    pub fn replace(&self, text: &str) -> Result<(), Failure> {
        self.write_and_rename(text).map_err(|error| self.failure(error.kind()))
    }

    fn write_and_rename(&self, text: &str) -> io::Result<()> {
        let mut file = self.temporary()?;
        file.write_all(text.as_bytes())?;
        if let Ok(existing) = fs::metadata(&self.path) {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.persist(&self.path)?;
        Ok(())
    }

    /// Beside the file, as a rename cannot cross file systems.
    fn temporary(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        tempfile::Builder::new()
            .prefix(".phiscope")
            .make_in(folder, |path| fs::File::create_new(path))
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::new(format!("cannot write {}: {cause}", self.path.display()))
    }
}

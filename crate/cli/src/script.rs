//! The user's program that tells `reduce` whether a case is still of interest.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use phiscope_protocol::Program;
use tempfile::TempDir;

use crate::console::Failure;

pub struct Script {
    /// As the user wrote it.
    path: PathBuf,
    /// For the file that it is given.
    folder: TempDir,
}

impl Script {
    pub fn new(path: &Path) -> Result<Self, Failure> {
        let folder = tempfile::tempdir().map_err(|error| cannot_run(path, &error))?;
        Ok(Self { path: path.into(), folder })
    }

    pub fn accepts_program(&self, program: &Program) -> Result<bool, Failure> {
        self.accepts("case.nir", &program.source, &program.pipeline)
    }

    /// Whether it exits with 0.
    pub fn accepts(&self, file_name: &str, source: &[u8], pipeline: &str) -> Result<bool, Failure> {
        let file = self.folder.path().join(file_name);
        let run = || {
            std::fs::write(&file, source)?;
            Command::new(self.path.canonicalize().unwrap_or(self.path.clone()))
                .arg(&file)
                .env("PHISCOPE_PIPELINE", pipeline)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
        };
        Ok(run().map_err(|error| cannot_run(&self.path, &error))?.success())
    }

    pub fn finds_nothing(&self) -> Failure {
        let path = self.path.display();
        Failure::new(format!(
            "there is nothing to reduce: {path} does not exit with 0 on the input"
        ))
    }
}

fn cannot_run(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot run {}: {error}", path.display()))
}

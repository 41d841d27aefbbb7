//! Reading a file, and the messages that point into it.

use std::fs::File;
use std::io::{self, Read};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use phiscope::timeline::Reading;
use phiscope_protocol::limits::SOURCE_BYTES;
use phiscope_protocol::{Error, files};

use crate::console::{Failure, say};

/// Notes about guesses that are printed in full.
const NOTES_SHOWN: usize = 20;
/// A longer line is not quoted under its error.
const QUOTED_BYTES: usize = 2_000;

/// Text comes back as UTF-8, whatever its byte order mark said.
pub fn read(path: &str) -> Result<Vec<u8>, Failure> {
    let bytes =
        read_bytes(path).map_err(|error| Failure::new(format!("cannot read {path}: {error}")))?;
    if files::holds_binary(&bytes) || bytes.len() > SOURCE_BYTES {
        return Ok(bytes);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.into_owned().into_bytes())
}

/// One byte past the limit is enough to refuse the file.
fn read_bytes(path: &str) -> io::Result<Vec<u8>> {
    let file: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    file.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The error, over the line of the source that it is about.
pub fn located(name: &str, source: &[u8], error: &Error) -> Failure {
    if error.line == 0 {
        return Failure::new(format!("{name}: {error}"));
    }
    let text = String::from_utf8_lossy(source);
    let line = text.lines().nth(error.line as usize - 1).unwrap_or_default();
    if line.is_empty() || line.len() >= QUOTED_BYTES {
        return Failure::new(format!("{name}:{error}"));
    }
    let column = error.column.saturating_sub(1) as usize;
    let at = line.char_indices().nth(column).map_or(line.len(), |(at, _)| at);
    let snippet = Snippet::source(line)
        .line_start(error.line as usize)
        .path(name)
        .annotation(AnnotationKind::Primary.span(at..at));
    let report = [Level::ERROR.primary_title(&error.message).element(snippet)];
    Failure(Renderer::plain().render(&report))
}

pub fn say_notes(name: &str, reading: &Reading) {
    for note in reading.notes.iter().take(NOTES_SHOWN) {
        say(format_args!("{}: note: {}", place(name, note), note.message));
    }
    if reading.notes.len() > NOTES_SHOWN {
        say(format_args!("{name}: and {} more notes", reading.notes.len() - NOTES_SHOWN));
    }
    for error in &reading.mesa_errors {
        say(format_args!("{}: Mesa's validator: {}", place(name, error), error.message));
    }
}

fn place(name: &str, note: &Error) -> String {
    match note.line {
        0 => name.into(),
        line => format!("{name}:{line}:{}", note.column),
    }
}

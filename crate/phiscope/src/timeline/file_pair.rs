//! Two files as one timeline. Each gives a step: the last dump of the chosen shader.

use phiscope_protocol::files::{self, File};
use phiscope_protocol::{Error, Language};

use super::front_ends::FrontEnds;
use super::source::{Dump, Source};

pub struct FilePair {
    pub files: [OpenFile; 2],
    /// For each shader of the pair, its index in each file.
    shaders: Vec<[usize; 2]>,
}

pub struct OpenFile {
    pub name: String,
    pub source: Source,
    /// Its lines are numbered as in the whole source. Beside a binary, no editor shows those.
    is_in_editor: bool,
}

/// The shaders of two files that are compared with each other: the first with the first, and so
/// on. A file with only one shader stands against each of the other's that has its stage.
pub fn shaders_to_compare(before: &Source, after: &Source) -> Vec<[usize; 2]> {
    let before_count = before.shader_titles().len();
    let after_count = after.shader_titles().len();
    let mut pairs = Vec::new();
    if before_count > 1 && after_count > 1 {
        pairs.extend((0..before_count.min(after_count)).map(|shader| [shader, shader]));
        return pairs;
    }
    for shader in 0..before_count.max(after_count) {
        let pair = [shader.min(before_count - 1), shader.min(after_count - 1)];
        let stages = before.stage(pair[0]).zip(after.stage(pair[1]));
        if stages.is_none_or(|(first, second)| first == second) {
            pairs.push(pair);
        }
    }
    if pairs.is_empty() {
        pairs.push([0, 0]);
    }
    pairs
}

impl FilePair {
    /// `pair` is what `whole` splits into.
    pub fn open(
        whole: &[u8],
        pair: [File; 2],
        chosen: Option<Language>,
        front_ends: &dyn FrontEnds,
    ) -> Result<Self, Error> {
        let is_in_editor = !files::holds_binary(whole);
        let open = |file: File| {
            let lines_above = if is_in_editor { file.lines_above(whole) } else { 0 };
            let mut bytes = vec![b'\n'; lines_above];
            bytes.extend(file.bytes);
            if file.bytes.trim_ascii().is_empty() {
                let message = format!("{} is empty", file.name);
                return Err(Error::on_line(lines_above as u32, message));
            }
            match Source::open(&bytes, file.language(chosen), front_ends) {
                Ok(source) => Ok(OpenFile { name: file.name.into(), source, is_in_editor }),
                Err(error) => Err(placed(error, file.name, is_in_editor)),
            }
        };
        let files = [open(pair[0])?, open(pair[1])?];
        Ok(Self { shaders: shaders_to_compare(&files[0].source, &files[1].source), files })
    }

    /// As the file with more shaders calls them.
    pub fn shader_titles(&self) -> Vec<String> {
        let titles = self.files.each_ref().map(|file| file.source.shader_titles());
        let side = usize::from(titles[1].len() > titles[0].len());
        self.shaders.iter().map(|pair| titles[side][pair[side]].clone()).collect()
    }

    /// `side` is 0 for the file from before, and 1 for that from after.
    pub fn parse(&self, shader: usize, side: usize) -> Result<Dump, Error> {
        let OpenFile { name, source, is_in_editor } = &self.files[side];
        let shader = self.shaders[shader][side];
        let last = source.dump_count(shader) - 1;
        let mut parsed = source.parse(shader, last);
        if last > 0 && parsed.as_ref().is_err_and(|error| source.is_cut_off_at(error)) {
            parsed = source.parse(shader, last - 1);
        }
        let place = |error| placed(error, name, *is_in_editor);
        let dump = parsed.map_err(place)?;
        Ok(Dump {
            module: dump.module,
            notes: dump.notes.into_iter().map(place).collect(),
            mesa_errors: dump.mesa_errors.into_iter().map(place).collect(),
        })
    }
}

/// Where no line of the editor shows which file it is about, the message has to.
fn placed(error: Error, name: &str, is_in_editor: bool) -> Error {
    match error.line {
        0 => Error::whole(format!("{name}: {error}")),
        _ if is_in_editor => error,
        _ => Error::whole(format!("{name}:{error}")),
    }
}

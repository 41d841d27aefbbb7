//! From the lines that a compiler reports, back to the lines of the text.
//!
//! After `#line 40 "noise.glsl"`, it calls the next line 40 of that file. So two lines can get the
//! same number, and then neither is given.

use phiscope_core::front::EmbeddedSource;
use phiscope_front_shader::source::without_comments;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct LineMap {
    /// By the name of a file.
    files: FxHashMap<String, usize>,
    /// By that index and a reported line. `None` if that is no one line of the main text.
    lines: FxHashMap<(usize, u32), Option<u32>>,
}

impl LineMap {
    /// The main file comes first. If only a preprocessor could tell, the map is empty.
    pub fn of(sources: &[EmbeddedSource]) -> Self {
        let mut map = Self::default();
        let Some((main, others)) = sources.split_first() else { return map };
        let numbers_itself = numbers_directive_itself(&main.text);
        let mut is_known = map.add(main, true, numbers_itself).is_some();
        // A module may carry the same file in both kinds of debug information.
        for source in others.iter().filter(|source| source.file != main.file) {
            is_known &= map.add(source, false, numbers_itself).is_some();
        }
        if is_known { map } else { Self::default() }
    }

    pub fn file(&self, name: &str) -> Option<usize> {
        self.files.get(name).copied()
    }

    pub fn line_in_main(&self, file: usize, reported: u32) -> Option<u32> {
        *self.lines.get(&(file, reported))?
    }

    /// Fails at a `#line` that has a macro in it, or that an `#if` may skip.
    fn add(&mut self, source: &EmbeddedSource, is_main: bool, numbers_itself: bool) -> Option<()> {
        let mut file = self.file_index(&source.file);
        let mut reported: u32 = 1;
        let mut open_ifs: u32 = 0;
        for (line, text) in (1..).zip(without_comments(&source.text).lines()) {
            match directive(text) {
                Some(("if" | "ifdef" | "ifndef", _)) => open_ifs += 1,
                Some(("endif", _)) => open_ifs = open_ifs.saturating_sub(1),
                Some(("line", _)) if open_ifs > 0 => return None,
                Some(("line", arguments)) => {
                    let (number, name) = line_arguments(arguments)?;
                    reported = number.checked_add(numbers_itself.into())?;
                    file = name.map_or(file, |name| self.file_index(name));
                    continue;
                }
                None if !text.trim().is_empty() => {
                    let known = self.lines.entry((file, reported));
                    known.and_modify(|other| *other = None).or_insert(is_main.then_some(line));
                }
                _ => {}
            }
            reported = reported.checked_add(1)?;
        }
        Some(())
    }

    fn file_index(&mut self, name: &str) -> usize {
        let next = self.files.len();
        *self.files.entry(name.into()).or_insert(next)
    }
}

/// In desktop GLSL before 330, the number of a `#line` is its own, and not the next line's.
fn numbers_directive_itself(text: &str) -> bool {
    let text = without_comments(text);
    let version = text.lines().filter_map(directive).find(|&(name, _)| name == "version");
    let number = version.and_then(|(_, arguments)| arguments.split_whitespace().next());
    matches!(number, Some("110" | "120" | "130" | "140" | "150"))
}

/// Its name, and what follows that.
fn directive(line: &str) -> Option<(&str, &str)> {
    let text = line.trim_start().strip_prefix('#')?.trim();
    let end = text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len());
    Some((&text[..end], text[end..].trim_start()))
}

/// `40`, `40 "noise.glsl"`, or `40 2` with the number of a source string, which SPIR-V does not keep.
fn line_arguments(arguments: &str) -> Option<(u32, Option<&str>)> {
    let (number, rest) = arguments.split_once([' ', '\t']).unwrap_or((arguments, ""));
    let is_octal = number.len() > 1 && number.starts_with('0');
    let number = number.parse().ok().filter(|_| !is_octal)?;
    let rest = rest.trim();
    if rest.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some((number, None));
    }
    Some((number, Some(rest.strip_prefix('"')?.strip_suffix('"')?)))
}

//! Two files to compare, as one source. Each stands under its name, as `tail -n +1 A B` prints them:
//!
//! ```text
//! ==> before.nir <==
//! ...
//! ==> after.spv (1284 bytes) <==
//! ```
//!
//! So whatever holds a source holds a pair: the editor, a draft, a link, a report. A binary could
//! contain anything, and so its heading gives its length. Comments may stand above the first heading.

use crate::language::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct File<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// Where a heading is in a source, and what it says.
struct Heading<'a> {
    text: &'a str,
    start: usize,
    /// After its line end.
    end: usize,
}

pub fn join(before: File, after: File) -> Vec<u8> {
    let has_one_name = before.name == after.name;
    let mut source = Vec::new();
    for (file, role) in [(before, "before"), (after, "after")] {
        let mut name = file.name.replace(char::is_control, " ");
        if has_one_name {
            name += &format!(" ({role})");
        }
        if file.is_binary() {
            name += &format!(" ({} bytes)", file.bytes.len());
        }
        if source.last().is_some_and(|&byte| byte != b'\n') {
            source.push(b'\n');
        }
        source.extend(format!("==> {name} <==\n").bytes());
        source.extend(file.bytes);
    }
    source
}

/// The file from before and the one from after. `None` unless the source holds exactly two.
pub fn split(source: &[u8]) -> Option<[File<'_>; 2]> {
    let top = lines(source, 0).find(|&(_, line)| !is_blank_or_comment(line))?;
    let first = Heading::of(top)?;
    let (before, second) = file_under(source, &first);
    let (after, third) = file_under(source, &second?);
    third.is_none().then_some([before, after])
}

/// Whether the source is a binary, or a pair with one in it. No editor can hold either.
pub fn holds_binary(source: &[u8]) -> bool {
    Language::is_spirv(source) || split(source).is_some_and(|pair| pair.iter().any(File::is_binary))
}

impl File<'_> {
    pub fn is_binary(&self) -> bool {
        Language::is_spirv(self.bytes)
    }

    /// A language that is chosen for a pair is that of its texts.
    pub fn language(&self, chosen: Option<Language>) -> Option<Language> {
        let chosen = chosen.filter(|language| language.is_text() && !self.is_binary());
        let name = self.name.trim_end_matches(" (before)").trim_end_matches(" (after)");
        Language::for_file(chosen, name, self.bytes)
    }

    /// How many lines stand above it in the source that it was split from.
    pub fn lines_above(&self, source: &[u8]) -> usize {
        let start = self.bytes.as_ptr().addr() - source.as_ptr().addr();
        source[..start].iter().filter(|&&byte| byte == b'\n').count()
    }
}

impl<'a> Heading<'a> {
    fn of((start, line): (usize, &'a [u8])) -> Option<Self> {
        let text = line.trim_ascii_end().strip_prefix(b"==> ")?.strip_suffix(b" <==")?;
        Some(Self { text: str::from_utf8(text).ok()?, start, end: start + line.len() })
    }

    /// The name and the length.
    fn of_binary(&self) -> Option<(&'a str, usize)> {
        let (name, length) = self.text.strip_suffix(" bytes)")?.rsplit_once(" (")?;
        Some((name, length.parse().ok()?))
    }
}

/// With the heading that follows it, if any.
fn file_under<'a>(source: &'a [u8], heading: &Heading<'a>) -> (File<'a>, Option<Heading<'a>>) {
    let rest = &source[heading.end..];
    if Language::is_spirv(rest)
        && let Some((name, length)) = heading.of_binary()
        && let Some(bytes) = rest.get(..length)
    {
        return (File { name, bytes }, lines(source, heading.end + length).find_map(Heading::of));
    }
    let next = lines(source, heading.end).find_map(Heading::of);
    let end = next.as_ref().map_or(source.len(), |next| next.start);
    (File { name: heading.text, bytes: &source[heading.end..end] }, next)
}

/// Each with its offset and its line end.
fn lines(source: &[u8], from: usize) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = from;
    source[from..].split_inclusive(|&byte| byte == b'\n').map(move |line| {
        let start = next;
        next += line.len();
        (start, line)
    })
}

fn is_blank_or_comment(line: &[u8]) -> bool {
    let text = line.trim_ascii();
    text.is_empty() || text.starts_with(b"//")
}

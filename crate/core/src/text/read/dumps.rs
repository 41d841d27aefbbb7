//! Finds the dumps in a text, and which of them show the same shader.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lines::{self, Line, SHADER};
use super::{Parsed, Read, cursor::Cursor, declarations};
use crate::error::Diagnostic;

pub struct Document {
    text: String,
    lines: Vec<Line>,
    /// Each shader's dumps, in order. Neither list is ever empty.
    pub shaders: Vec<Vec<Dump>>,
}

#[derive(Clone, Debug)]
pub struct Dump {
    /// The pass that printed it.
    pub pass: Option<String>,
    /// Its stage and name, for choosing among shaders.
    pub title: String,
    /// Counting from 0.
    pub lines: Range<usize>,
}

impl Document {
    pub fn scan(text: &str) -> Read<Self> {
        let text = lines::normalize(text);
        let mut document = Self { lines: lines::split(&text), text, shaders: Vec::new() };
        let dumps = document.whole_dumps();
        document.shaders = match dumps.is_empty() {
            true => document
                .fragments()
                .into_iter()
                .map(|lines| vec![document.describe(lines)])
                .collect(),
            false => {
                document.group(dumps.into_iter().map(|lines| document.describe(lines)).collect())
            }
        };
        match document.shaders.is_empty() {
            true => Err(Diagnostic::new(
                1,
                1,
                "there is no IR here: paste a NIR dump, or pick an example",
            )),
            false => Ok(document),
        }
    }

    pub fn parse(&self, dump: &Dump) -> Read<Parsed> {
        let cursor = |index: usize| {
            Cursor::new(self.line(index), index as u32 + 1, self.lines[index].indent)
        };
        declarations::read_module(&dump.lines.clone().map(cursor).collect::<Vec<_>>())
    }

    fn line(&self, index: usize) -> &str {
        &self.text[self.lines[index].range.clone()]
    }

    /// A dump starts at its header, or, lacking one, at a function that the last one already had.
    fn whole_dumps(&self) -> Vec<Range<usize>> {
        let (mut dumps, mut is_open) = (Vec::<Range<usize>>::new(), false);
        let mut functions = rustc_hash::FxHashSet::default();
        for index in 0..self.lines.len() {
            let line = self.line(index);
            let function = declarations::function_name(line);
            let start = match function {
                _ if line.starts_with(SHADER) => Some(index),
                Some(name) if !is_open || functions.contains(name) => {
                    Some(self.declarations_before(index))
                }
                _ => None,
            };
            if let Some(start) = start {
                dumps.last_mut().into_iter().for_each(|last| last.end = last.end.min(start));
                dumps.push(start..self.lines.len());
                functions.clear();
                is_open = true;
            }
            functions.extend(function);
            if let Some(last) = dumps.last_mut().filter(|_| is_open && is_fence(line)) {
                (last.end, is_open) = (index, false);
            }
        }
        dumps
    }

    fn declarations_before(&self, function: usize) -> usize {
        let belongs = |&index: &usize| {
            let line = self.line(index);
            line.is_empty() || line.starts_with("//") || declarations::is_declaration(line)
        };
        (0..function).rev().take_while(belongs).last().unwrap_or(function)
    }

    /// What the Markdown fences hold, or else the whole text.
    fn fragments(&self) -> Vec<Range<usize>> {
        let fences: Vec<_> =
            (0..self.lines.len()).filter(|&index| is_fence(self.line(index))).collect();
        let fenced =
            fences.chunks(2).map(|pair| pair[0] + 1..*pair.get(1).unwrap_or(&self.lines.len()));
        let mut fragments: Vec<_> =
            fenced.chain(fences.is_empty().then_some(0..self.lines.len())).collect();
        fragments.retain(|lines| lines.clone().any(|index| !self.line(index).is_empty()));
        let is_nir = |lines: &Range<usize>| {
            lines.clone().any(|index| declarations::looks_like_nir(self.line(index)))
        };
        if fragments.iter().any(is_nir) {
            fragments.retain(is_nir);
        }
        fragments
    }

    fn describe(&self, lines: Range<usize>) -> Dump {
        let mut above =
            (0..lines.start).rev().map(|index| self.line(index)).take_while(|line| *line != "}");
        let pass = above.find_map(pass_name).map(str::to_owned);
        let stage = self.header_value(&lines, "shader: MESA_SHADER_").map(str::to_lowercase);
        let name = self.header_value(&lines, "name: ").map(|name| format!(" {name}"));
        let (stage, name) = (stage.as_deref().unwrap_or("code"), name.unwrap_or_default());
        Dump { pass, title: format!("{stage}{name} at line {}", lines.start + 1), lines }
    }

    fn header_value(&self, lines: &Range<usize>, key: &str) -> Option<&str> {
        let header = lines.clone().map(|index| self.line(index));
        header
            .take_while(|line| !line.starts_with("decl_") && !line.starts_with("impl "))
            .find_map(|line| line.strip_prefix(key))
    }

    /// By header, and where all hashes are the same, by what the dumps hold.
    fn group(&self, dumps: Vec<Dump>) -> Vec<Vec<Dump>> {
        let identity = |dump: &Dump| {
            ["source_", SHADER, "name: ", "label: "].map(|key| self.header_value(&dump.lines, key))
        };
        if dumps.len() == 1 {
            return vec![dumps];
        }
        let hashes_differ = dumps.iter().any(|dump| identity(dump)[0] != identity(&dumps[0])[0]);
        let mut shaders: Vec<(Vec<Dump>, Features)> = Vec::new();
        let mut by_identity = FxHashMap::<_, Vec<usize>>::default();
        for dump in dumps {
            let hash = identity(&dump)[0].and_then(|line| line.split_once(':'));
            let is_trusted = hashes_differ
                && hash.is_some_and(|(_, hash)| {
                    hash.contains(|c: char| c.is_ascii_hexdigit() && c != '0')
                });
            let (features, candidates) =
                (self.features(&dump), by_identity.entry(identity(&dump)).or_default());
            let scored = candidates
                .iter()
                .rev()
                .take(CANDIDATES)
                .map(|&index| (likeness(&shaders[index].1, &features), index));
            let continues = |&(likeness, index): &(u32, usize)| {
                // A driver runs the same passes on each shader, so the first name marks a new one.
                let may_start = dump.pass == shaders[index].0[0].pass;
                let is_only_choice = is_trusted && !may_start;
                is_only_choice
                    || likeness >= if may_start { LIKE_THE_SAME } else { LIKE_A_LATER_STEP }
            };
            match scored.max().filter(continues) {
                Some((_, index)) => {
                    shaders[index].0.push(dump);
                    shaders[index].1 = features;
                }
                None => {
                    candidates.push(shaders.len());
                    shaders.push((vec![dump], features));
                }
            }
        }
        shaders.into_iter().map(|(dumps, _)| dumps).collect()
    }

    /// How often the dump has each operation and variable, apart from those that passes churn.
    fn features(&self, dump: &Dump) -> Features<'_> {
        const CHURNED: [&str; 7] =
            ["mov", "vec", "phi", "deref", "undefined", "_reg", "load_const"];
        let mut features = Features::default();
        for line in dump.lines.clone().map(|index| self.line(index)) {
            let operation = line
                .split_once(" = ")
                .map(|(_, rest)| rest)
                .or(line.starts_with(['@', 'i']).then_some(line));
            let operation =
                operation.and_then(|rest| rest.trim_start_matches("intrinsic ").split(' ').next());
            let feature =
                operation.filter(|word| !CHURNED.iter().any(|churned| word.contains(churned)));
            if let Some(feature) = feature.or(line.starts_with("decl_var").then_some(line)) {
                *features.entry(feature).or_default() += 1;
            }
        }
        features
    }
}

type Features<'a> = FxHashMap<&'a str, u32>;

/// Shaders with the same header that a dump is compared with, latest first.
const CANDIDATES: usize = 16;
const LIKE_THE_SAME: u32 = 95;
const LIKE_A_LATER_STEP: u32 = 20;

/// Dice's coefficient, in percent.
fn likeness(a: &Features, b: &Features) -> u32 {
    let shared: u32 =
        a.iter().map(|(feature, &count)| count.min(*b.get(feature).unwrap_or(&0))).sum();
    (200 * shared).checked_div(a.values().chain(b.values()).sum()).unwrap_or(100)
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

/// A line of a log that is a pass's name, or a sentence that ends in one.
fn pass_name(line: &str) -> Option<&str> {
    let line = line.trim_end_matches(" (finished)").trim_end_matches([':', '.']);
    let line = line
        .split_once(" in ")
        .filter(|_| line.starts_with("NIR validation"))
        .map_or(line, |(before, _)| before);
    let word = line.rsplit(' ').next()?;
    let is_name = word.contains('_') && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_name && (word == line || word.contains("nir_")) && !line.starts_with("skipping"))
        .then_some(word)
}

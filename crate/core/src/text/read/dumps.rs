//! Finds the dumps in a text.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::lines::{self, Line};
use super::shape::{self, SHADER, is_fence, is_mesa_code};
use super::{Parsed, Read, module, shaders};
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
        let mut text = lines::normalize(text);
        let mut lines = lines::split(&text);
        if !text.contains(SHADER) {
            lines::join_wrapped(&mut text, &mut lines);
        }
        let mut document = Self { lines, text, shaders: Vec::new() };
        let whole: Vec<_> =
            document.whole_dumps().into_iter().map(|lines| document.describe(lines)).collect();
        document.shaders = match whole.is_empty() {
            true => document
                .fragments()
                .into_iter()
                .map(|lines| vec![document.describe(lines)])
                .collect(),
            false => shaders::group(&document, whole),
        };
        if document.shaders.is_empty() {
            return Err(Diagnostic::new(
                1,
                1,
                "there is no IR here: paste a NIR dump, or pick an example",
            ));
        }
        Ok(document)
    }

    pub fn parse(&self, dump: &Dump) -> Read<Parsed> {
        let cursor = |index: usize| {
            Cursor::new(self.line(index), index as u32 + 1, self.lines[index].indent)
        };
        module::read_module(dump.lines.clone().map(cursor).collect())
    }

    pub(super) fn line(&self, index: usize) -> &str {
        &self.text[self.lines[index].range.clone()]
    }

    /// A dump starts at its header, or, lacking one, at a function that the last one already had.
    fn whole_dumps(&self) -> Vec<Range<usize>> {
        let (mut dumps, mut is_open) = (Vec::<Range<usize>>::new(), false);
        // Overloads share a name, but each is declared. The value is the bodies that may yet come.
        let (mut functions, mut has_header) = (FxHashMap::<&str, i32>::default(), false);
        for index in 0..self.lines.len() {
            let line = self.line(index);
            let function = shape::function_name(line);
            let start = match function {
                _ if line.starts_with(SHADER) => Some(index),
                Some(name) if !is_open || functions.get(name).is_some_and(|&left| left <= 0) => {
                    Some(self.declarations_before(index))
                }
                _ => None,
            };
            if let Some(start) = start {
                dumps.last_mut().into_iter().for_each(|last| last.end = last.end.min(start));
                dumps.push(start..self.lines.len());
                (functions, is_open, has_header) = (FxHashMap::default(), true, function.is_none());
            }
            let declared =
                line.strip_prefix("decl_function ").and_then(|rest| rest.split(' ').next());
            if let Some(name) = function.or(declared.filter(|_| has_header)) {
                *functions.entry(name).or_default() += if function.is_some() { -1 } else { 1 };
            }
            if let Some(last) = dumps.last_mut().filter(|_| is_open && is_fence(line)) {
                (last.end, is_open) = (index, false);
            }
        }
        dumps
    }

    fn declarations_before(&self, function: usize) -> usize {
        let belongs = |&index: &usize| {
            let line = self.line(index);
            line.is_empty()
                || line.starts_with("//")
                || shape::ELLIPSES.contains(&line)
                || shape::is_declaration(line)
        };
        (0..function).rev().take_while(belongs).last().unwrap_or(function)
    }

    /// What the Markdown fences hold, or else the whole text.
    fn fragments(&self) -> Vec<Range<usize>> {
        let count = self.lines.len();
        let fences: Vec<_> = (0..count).filter(|&index| is_fence(self.line(index))).collect();
        let fenced = fences.chunks(2).map(|pair| pair[0] + 1..*pair.get(1).unwrap_or(&count));
        let mut fragments: Vec<_> = fenced.chain(fences.is_empty().then_some(0..count)).collect();
        let holds = |lines: &Range<usize>, wanted: fn(&str) -> bool| {
            lines.clone().any(|index| wanted(self.line(index)))
        };
        if !(0..count).any(|index| is_mesa_code(self.line(index))) {
            fragments.retain(|lines| holds(lines, |line| !line.is_empty()));
            return fragments;
        }
        if !fragments.iter().any(|lines| holds(lines, is_mesa_code)) {
            fragments = std::iter::once(0..count).collect();
        }
        let listings = fragments.into_iter().flat_map(|lines| self.between_captions(lines));
        listings.filter(|lines| holds(lines, is_mesa_code)).collect()
    }

    /// A message shows its listings one after another, with words between them.
    fn between_captions(&self, lines: Range<usize>) -> Vec<Range<usize>> {
        let (mut listings, mut start, mut depth) = (Vec::new(), lines.start, 0usize);
        let is_caption =
            |index: usize| shape::is_caption(self.line(index)) || is_fence(self.line(index));
        for index in lines.clone() {
            let line = self.line(index);
            // Words inside braces are a remark on the code, unless they stand apart from it.
            let stands_apart = || index == 0 || self.line(index - 1).is_empty() || is_fence(line);
            if is_caption(index) && (depth == 0 || stands_apart()) {
                listings.push(start..index);
                (start, depth) = (index + 1, 0);
            }
            depth = depth.saturating_sub(line.starts_with('}').into())
                + usize::from(line.ends_with('{'));
        }
        listings.push(start..lines.end);
        listings
    }

    fn describe(&self, lines: Range<usize>) -> Dump {
        let stage = self.header_value(&lines, SHADER).map(str::to_lowercase);
        let name = self.header_value(&lines, "name: ").map(|name| format!(" {name}"));
        let (stage, name) = (stage.as_deref().unwrap_or("code"), name.unwrap_or_default());
        let mut dump =
            Dump { pass: None, title: format!("{stage}{name} at line {}", lines.start + 1), lines };
        let pass = self.passes_before(&dump).next().map(str::to_owned);
        dump.pass = pass;
        dump
    }

    /// The passes that are named between the dump before and this one, the latest first.
    pub(super) fn passes_before<'d>(
        &'d self,
        dump: &Dump,
    ) -> impl Iterator<Item = &'d str> + use<'d> {
        /// More lines than this that name no pass are a back end's assembly, or the dump before.
        const GAP: usize = 8;
        let above = (0..dump.lines.start).rev().map(|index| self.line(index));
        let mut gap = 0;
        let names = above.take_while(|line| *line != "}" && !line.starts_with(SHADER)).map_while(
            move |line| {
                let name = shape::pass_name(line);
                gap = if name.is_some() { 0 } else { gap + 1 };
                (gap <= GAP).then_some(name)
            },
        );
        names.flatten()
    }

    pub(super) fn header_value(&self, lines: &Range<usize>, key: &str) -> Option<&str> {
        let header = lines.clone().map(|index| self.line(index));
        header
            .take_while(|line| !line.starts_with("decl_") && !line.starts_with("impl "))
            .find_map(|line| line.strip_prefix(key))
    }
}

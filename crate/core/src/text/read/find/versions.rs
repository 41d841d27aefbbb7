//! Sorts dumps by shader where no pass is named: a driver's dumps before and after its last passes,
//! or listings that someone has pasted one below the other.
//!
//! In doubt a dump is a shader of its own, as two shaders in one timeline would be said to differ.

use super::dumps::Dump;
use super::gist::Gist;
use super::lines::Lines;
use super::log::{Header, caption, workgroup_size};

/// Shaders that a dump is compared with, latest first.
const CANDIDATES: usize = 16;
/// With one of these, a caption says that what follows came from what went before.
const TRANSITIONS: [&str; 8] = ["after", "into", "becomes", "became", "now", "to", "->", "=>"];
/// A longer caption has to end in one.
const SHORT_CAPTION: usize = 6;

/// A dump, and what there is to go by.
struct Version<'a> {
    dump: Dump,
    header: Header<'a>,
    workgroup_size: Option<&'a str>,
    caption: &'a str,
    point: Point<'a>,
    gist: Gist,
}

/// Where in a compiler a dump was printed, as far as that shows. A shader passes each point once.
#[derive(PartialEq)]
struct Point<'a> {
    /// Such as `NIR shader before instruction selection:`.
    banner: Option<&'a str>,
    /// Drivers analyse divergence last. Until then a constant has no mark, or a stale `div`.
    is_analysed: bool,
}

/// Each shader's dumps, in order. They have a header or an `impl`.
pub fn group(lines: &Lines, dumps: Vec<Dump>) -> Vec<Vec<Dump>> {
    if dumps.len() == 1 {
        return vec![dumps];
    }
    let versions: Vec<_> = dumps.into_iter().map(|dump| Version::of(lines, dump)).collect();
    if let [first, second] = &versions[..] {
        let is_pair = are_before_and_after(first, second);
        return one_shader_if(is_pair, versions);
    }
    let mut shaders = Vec::<Vec<Version>>::new();
    for version in versions {
        match continued_shader(&shaders, &version) {
            Some(index) => shaders[index].push(version),
            None => shaders.push(vec![version]),
        }
    }
    shaders.into_iter().map(dumps_of).collect()
}

/// The listings of a message are often of unrelated code, so only two can be versions.
pub fn group_fragments(lines: &Lines, dumps: Vec<Dump>) -> Vec<Vec<Dump>> {
    if dumps.len() != 2 {
        return dumps.into_iter().map(|dump| vec![dump]).collect();
    }
    let versions: Vec<_> = dumps.into_iter().map(|dump| Version::of(lines, dump)).collect();
    let is_pair = versions[1].is_said_to_follow(&versions[0]);
    one_shader_if(is_pair, versions)
}

/// Of the only two dumps in a text. Whoever pastes two most likely wants them compared.
fn are_before_and_after(first: &Version, second: &Version) -> bool {
    if contradict(first.header.stage, second.header.stage) {
        return false;
    }
    let are_bare = first.header.stage.is_none() && second.header.stage.is_none();
    are_bare || second.is_said_to_follow(first) || second.is_of_same_shader(first)
}

/// The nearest of the shaders that the dump can go on from. Of equals, the earliest wins, as a
/// driver takes its shaders in the same order at each point.
fn continued_shader(shaders: &[Vec<Version>], new: &Version) -> Option<usize> {
    let mut nearest = None;
    for (index, shader) in shaders.iter().enumerate().rev().take(CANDIDATES) {
        let last = shader.last()?;
        let is_bare = new.header.stage.is_none() && last.header.stage.is_none();
        let is_further_on = shader.iter().all(|earlier| earlier.point != new.point);
        let is_same_driver = new.header.hash == last.header.hash;
        if (is_bare || is_further_on) && is_same_driver && new.is_of_same_shader(last) {
            let nearness = new.gist.nearness(&last.gist);
            if nearest.is_none_or(|(_, best)| nearness >= best) {
                nearest = Some((index, nearness));
            }
        }
    }
    nearest.map(|(index, _)| index)
}

fn one_shader_if(is_one: bool, versions: Vec<Version>) -> Vec<Vec<Dump>> {
    if is_one {
        return vec![dumps_of(versions)];
    }
    versions.into_iter().map(|version| vec![version.dump]).collect()
}

fn dumps_of(versions: Vec<Version>) -> Vec<Dump> {
    versions.into_iter().map(|version| version.dump).collect()
}

/// What only one of two headers says is no contradiction.
fn contradict(first: Option<&str>, second: Option<&str>) -> bool {
    first.is_some() && second.is_some() && first != second
}

impl<'a> Version<'a> {
    fn of(lines: &'a Lines, dump: Dump) -> Self {
        let header = Header::of(lines, &dump.lines);
        let caption = caption(lines, &dump.lines);
        let point = Point {
            banner: caption.strip_suffix(':'),
            is_analysed: lines.within(&dump.lines).filter(is_constant).all(is_marked_uniform),
        };
        Self {
            header,
            workgroup_size: workgroup_size(lines, &dump.lines),
            caption,
            point,
            gist: Gist::of(lines.within(&dump.lines)),
            dump,
        }
    }

    fn is_of_same_shader(&self, other: &Self) -> bool {
        if contradict(self.header.stage, other.header.stage)
            || contradict(self.header.name, other.header.name)
            || contradict(self.header.label, other.header.label)
            || contradict(self.workgroup_size, other.workgroup_size)
        {
            return false;
        }
        // A driver hashes all of its shaders or none.
        let both_have_entry = self.header.hash.is_some() && other.header.hash.is_some();
        if both_have_entry && self.header.has_hash() != other.header.has_hash() {
            return false;
        }
        if self.header.has_hash() && hash_algorithm(&self.header) == hash_algorithm(&other.header) {
            // Some drivers print one hash for all shaders.
            return self.header.hash == other.header.hash && self.gist.may_be_like(&other.gist);
        }
        self.gist.is_like(&other.gist)
    }

    /// As by `After:`, or by `which the pass turns into`.
    fn is_said_to_follow(&self, other: &Self) -> bool {
        // A driver puts the same banner above each of its shaders.
        if self.caption == other.caption {
            return false;
        }
        let caption = self.caption.to_lowercase();
        let words: Vec<_> = caption.split([' ', ':', '*', '#', ',', '.']).collect();
        let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
        let is_label = caption.ends_with(':') && words.len() <= SHORT_CAPTION;
        let is_transition = |word: &&str| TRANSITIONS.contains(word);
        words.last().is_some_and(is_transition) || (is_label && words.contains(&"after"))
    }
}

fn is_constant(line: &&str) -> bool {
    line.contains(" = load_const ")
}

fn is_marked_uniform(line: &str) -> bool {
    let Some((defined, _)) = line.split_once(" = ") else { return false };
    defined.split(' ').any(|word| word == "con")
}

/// It tells versions of Mesa apart.
fn hash_algorithm<'a>(header: &Header<'a>) -> Option<&'a str> {
    header.hash?.split(':').next()
}

//! Sorts the dumps of a log of passes by shader.
//!
//! The header settles it when its hash can be trusted. But some drivers print one hash for all
//! shaders, and a shader can be compiled twice, so dumps with the same header are also compared by
//! what they hold. In doubt a dump starts a shader of its own: that can miss a step, but cannot
//! blame a pass for the difference between two shaders.

use rustc_hash::FxHashMap;

use super::contents::Contents;
use super::cut_off::is_cut_off;
use super::dumps::Dump;
use super::lines::Lines;
use super::log::{Header, passes_before};

/// Shaders with the same header that a dump is compared with, latest first.
const CANDIDATES: usize = 16;
/// Percentages. Unrolling and inlining change most of a shader, but most passes change little.
const OPERATIONS_KEPT_BY_ANY_PASS: u32 = 20;
const OPERATIONS_KEPT_BY_MOST_PASSES: u32 = 50;
const SHAPES_KEPT_BY_MOST_PASSES: u32 = 85;
/// How many of a log's first passes are remembered.
const OPENING: usize = 32;

// The rest are the heuristics of `Shader::nearness`. They only rank the candidates: whether the
// nearest is near enough is decided by the percentages above.

/// A pass may remove any amount, so what is new in a dump counts for more than what is gone.
/// `known_to` is lowered only by what is new, and `likeness`, which has weight 1, by both.
const WEIGHT_OF_KNOWN: u32 = 4;
/// The longer a shader has been silent, the likelier it is finished.
const PERCENT_LOST_PER_SILENT_TURN: u32 = 5;
/// A shorter silence counts as this, so neither of two shaders that take turns is favoured.
const SHORTEST_SILENCE: u32 = 2;
/// A longer silence counts as this, so contents can outweigh any silence.
const LONGEST_SILENCE: u32 = 6;
/// A pass seldom changes the same shader twice in a row.
const PERCENT_LOST_FOR_SAME_PASS: u32 = 25;

#[derive(Default)]
struct Shader {
    dumps: Vec<Dump>,
    /// Of its last dump.
    contents: Contents,
    turn: u32,
}

/// A dump that has no shader yet, and what there is to go by.
struct UnsortedDump {
    dump: Dump,
    contents: Contents,
    /// Its place among all dumps.
    turn: u32,
    has_trusted_hash: bool,
    /// A driver runs the same passes on each shader, so the first of them may mark a new one.
    follows_opening: bool,
    is_cut_off: bool,
}

pub fn group(lines: &Lines, dumps: Vec<Dump>) -> Vec<Vec<Dump>> {
    let hashes_differ = hashes_differ(lines, &dumps);
    let mut shaders = Vec::<Shader>::new();
    let mut by_header = FxHashMap::<Header, Vec<usize>>::default();
    // The first passes of the first shader.
    let mut opening = Vec::new();
    for (turn, dump) in (0..).zip(dumps) {
        let header = Header::of(lines, &dump.lines);
        let passes = passes_before(lines, dump.lines.start);
        let unsorted = UnsortedDump {
            contents: Contents::of(lines.within(&dump.lines)),
            turn,
            has_trusted_hash: hashes_differ && header.has_hash(),
            follows_opening: (1..=opening.len()).any(|count| passes.ends_with(&opening[..count])),
            is_cut_off: is_cut_off(lines, &dump.lines),
            dump,
        };
        let candidates = by_header.entry(header).or_default();
        let index = continued_shader(&shaders, candidates, &unsorted).unwrap_or(shaders.len());
        if index == shaders.len() {
            candidates.push(index);
            shaders.push(Shader::default());
        }
        shaders[index].add(unsorted);
        if index == 0 {
            opening.extend(passes);
            opening.truncate(OPENING);
        }
    }
    shaders.into_iter().map(|shader| shader.dumps).collect()
}

fn hashes_differ(lines: &Lines, dumps: &[Dump]) -> bool {
    let first = Header::of(lines, &dumps[0].lines).hash;
    dumps.iter().any(|dump| Header::of(lines, &dump.lines).hash != first)
}

/// The nearest of the candidates, if it is near enough. Of equals, the later wins.
fn continued_shader(shaders: &[Shader], candidates: &[usize], new: &UnsortedDump) -> Option<usize> {
    let recent = candidates.iter().rev().take(CANDIDATES);
    let nearest = *recent.max_by_key(|&&index| (shaders[index].nearness(new), index))?;
    // Too little is left of a dump that is cut off to show that it is another shader's.
    (new.is_cut_off || shaders[nearest].goes_on_with(new)).then_some(nearest)
}

impl Shader {
    fn add(&mut self, new: UnsortedDump) {
        self.dumps.push(new.dump);
        self.contents = new.contents;
        self.turn = new.turn;
    }

    /// A score that is higher the likelier the dump is this shader's next.
    fn nearness(&self, new: &UnsortedDump) -> u32 {
        let Contents { operations, shapes, lines } = &new.contents;
        let known =
            operations.known_to(&self.contents.operations) + shapes.known_to(&self.contents.shapes);
        let alike = shapes.likeness(&self.contents.shapes) + lines.likeness(&self.contents.lines);
        let mut score = WEIGHT_OF_KNOWN * known + alike;
        let silence = (new.turn - self.turn).clamp(SHORTEST_SILENCE, LONGEST_SILENCE);
        score = less_percent(score, PERCENT_LOST_PER_SILENT_TURN * silence);
        if self.last_pass_is_that_of(new) {
            score = less_percent(score, PERCENT_LOST_FOR_SAME_PASS);
        }
        score
    }

    fn goes_on_with(&self, new: &UnsortedDump) -> bool {
        let Contents { operations, shapes, .. } = &new.contents;
        let operations_kept = operations.likeness(&self.contents.operations);
        let may_start_shader = new.follows_opening || new.dump.pass == self.dumps[0].pass;
        if !may_start_shader {
            return new.has_trusted_hash || operations_kept >= OPERATIONS_KEPT_BY_ANY_PASS;
        }
        // Any small shader adds nothing to a large one.
        let only_trims = operations.is_part_of(&self.contents.operations)
            && operations_kept >= OPERATIONS_KEPT_BY_MOST_PASSES;
        let changes_little = shapes.likeness(&self.contents.shapes) >= SHAPES_KEPT_BY_MOST_PASSES;
        !self.last_pass_is_that_of(new) && (only_trims || changes_little)
    }

    fn last_pass_is_that_of(&self, new: &UnsortedDump) -> bool {
        self.dumps.last().is_some_and(|last| last.pass == new.dump.pass)
    }
}

fn less_percent(score: u32, percent: u32) -> u32 {
    score * (100 - percent) / 100
}

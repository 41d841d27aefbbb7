//! Sorts the dumps of a log by shader.
//!
//! The header settles it when its hash can be trusted. But some drivers print one hash for all
//! shaders, and a shader can be compiled twice, so dumps with the same header are also compared by
//! what they hold. In doubt a dump starts a shader of its own: that can miss a step, but cannot
//! blame a pass for the difference between two shaders.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::dumps::{Document, Dump};
use super::shape::SHADER;

/// Shaders with the same header that a dump is compared with, latest first.
const CANDIDATES: usize = 16;
/// Percentages. Unrolling and inlining change most of a shader, but most passes change little.
const OPERATIONS_KEPT_BY_ANY_PASS: u32 = 20;
const OPERATIONS_KEPT_BY_MOST_PASSES: u32 = 50;
const LINES_KEPT_BY_MOST_PASSES: u32 = 85;
/// How many of a log's first passes are remembered.
const OPENING: usize = 32;

#[derive(Default)]
struct Shader {
    dumps: Vec<Dump>,
    last: Contents,
    /// The place of its last dump among all dumps.
    turn: u32,
}

#[derive(Default)]
struct Contents {
    /// The operations, constants, variables and loops, apart from what passes churn.
    operations: Bag,
    /// Instructions without the numbers of their values, which Mesa 25.2 changes on each print.
    shapes: Bag,
    lines: Bag,
}

/// How often each thing occurs, by its hash.
type Bag = FxHashMap<u64, u32>;

pub fn group(document: &Document, dumps: Vec<Dump>) -> Vec<Vec<Dump>> {
    // Without the names of passes, these are a driver's results and not the steps towards one.
    if dumps.len() == 1 || dumps.iter().all(|dump| dump.pass.is_none()) {
        return dumps.into_iter().map(|dump| vec![dump]).collect();
    }
    let header = |dump: &Dump| {
        ["source_", SHADER, "name: ", "label: "].map(|key| document.header_value(&dump.lines, key))
    };
    let first_hash = header(&dumps[0])[0];
    let hashes_differ = dumps.iter().any(|dump| header(dump)[0] != first_hash);
    let (mut shaders, mut by_header) =
        (Vec::<Shader>::new(), FxHashMap::<_, Vec<usize>>::default());
    let mut opening = Vec::new();
    for (turn, dump) in (0..).zip(dumps) {
        let digits = header(&dump)[0].and_then(|line| line.split_once(':')).unwrap_or_default().1;
        let is_trusted =
            hashes_differ && digits.contains(|c: char| c.is_ascii_hexdigit() && c != '0');
        let mut passes: Vec<_> = document.passes_before(&dump).collect();
        passes.reverse();
        // A driver runs the same passes on each shader, so the first of them may mark a new one.
        let reopens = (1..=opening.len()).any(|count| passes.ends_with(&opening[..count]));
        let contents = Contents::of(document, &dump);
        let candidates = by_header.entry(header(&dump)).or_default();
        let recent = candidates.iter().rev().take(CANDIDATES).copied();
        let nearest =
            recent.max_by_key(|&index| (shaders[index].nearness(&dump, &contents, turn), index));
        // Too little is left of a dump that is cut off to show that it is another shader's.
        let continued = nearest.filter(|&index| {
            shaders[index].goes_on_with(&dump, &contents, reopens, is_trusted)
                || is_cut_off(document, &dump)
        });
        let index = continued.unwrap_or_else(|| {
            candidates.push(shaders.len());
            shaders.push(Shader::default());
            shaders.len() - 1
        });
        shaders[index].dumps.push(dump);
        (shaders[index].last, shaders[index].turn) = (contents, turn);
        opening.extend(passes.into_iter().filter(|_| index == 0).take(OPENING - opening.len()));
    }
    shaders.into_iter().map(|shader| shader.dumps).collect()
}

fn is_cut_off(document: &Document, dump: &Dump) -> bool {
    let lines = || dump.lines.clone().map(|index| document.line(index));
    let opened = lines().filter(|line| line.ends_with('{')).count();
    let closed = lines().filter(|line| line.starts_with('}')).count();
    dump.lines.end == document.line_count() && opened > closed
}

impl Shader {
    fn repeats(&self, dump: &Dump) -> bool {
        self.dumps.last().is_some_and(|last| last.pass == dump.pass)
    }

    /// A pass may remove any amount, so what is new in the dump counts for more than what is gone.
    fn nearness(&self, dump: &Dump, new: &Contents, turn: u32) -> u32 {
        let old = &self.last;
        let kept = |old: &Bag, new: &Bag| {
            percent(
                new.keys().filter(|kind| old.contains_key(kind)).count() as u64,
                new.len() as u64,
            )
        };
        let near = 4 * kept(&old.operations, &new.operations)
            + 4 * kept(&old.shapes, &new.shapes)
            + likeness(&old.shapes, &new.shapes)
            + likeness(&old.lines, &new.lines);
        // The longer a shader has been silent, the likelier it is finished.
        let near = near * (100 - 5 * (turn - self.turn).clamp(2, 6)) / 100;
        // A pass seldom changes the same shader twice in a row.
        if self.repeats(dump) { near * 3 / 4 } else { near }
    }

    fn goes_on_with(&self, dump: &Dump, new: &Contents, reopens: bool, is_trusted: bool) -> bool {
        let old = &self.last;
        if !reopens && dump.pass != self.dumps[0].pass {
            return is_trusted
                || likeness(&old.operations, &new.operations) >= OPERATIONS_KEPT_BY_ANY_PASS;
        }
        // Any small shader adds nothing to a large one.
        let only_trims = shared(&old.operations, &new.operations) == total(&new.operations)
            && likeness(&old.operations, &new.operations) >= OPERATIONS_KEPT_BY_MOST_PASSES;
        !self.repeats(dump)
            && (only_trims || likeness(&old.shapes, &new.shapes) >= LINES_KEPT_BY_MOST_PASSES)
    }
}

impl Contents {
    fn of(document: &Document, dump: &Dump) -> Self {
        const CHURNED: [&str; 6] = ["mov", "vec", "phi", "deref", "undefined", "_reg"];
        let mut contents = Self::default();
        for line in dump.lines.clone().map(|index| document.line(index)) {
            let is_whole = ["@", "intrinsic ", "decl_var ", "loop {"]
                .iter()
                .any(|start| line.starts_with(start));
            let defined = line.split_once(" = ").map(|(_, rest)| rest);
            let Some(text) = is_whole.then_some(line).or(defined) else { continue };
            let mut words = text.trim_start_matches("intrinsic ").split([' ', ')']);
            match words.next().unwrap_or_default() {
                "decl_var" => add(&mut contents.operations, text),
                "load_const" => add(&mut contents.operations, words.next()),
                word if CHURNED.iter().any(|churned| word.contains(churned)) => {}
                word => add(&mut contents.operations, word),
            }
            let pieces = text
                .split(['%', '_'])
                .map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()));
            add(
                &mut contents.shapes,
                pieces.fold(0, |all, piece| FxBuildHasher.hash_one((all, piece))),
            );
            add(&mut contents.lines, text);
        }
        contents
    }
}

fn add(bag: &mut Bag, thing: impl Hash) {
    *bag.entry(FxBuildHasher.hash_one(thing)).or_default() += 1;
}

fn total(bag: &Bag) -> u64 {
    bag.values().map(|&count| u64::from(count)).sum()
}

fn shared(a: &Bag, b: &Bag) -> u64 {
    a.iter().map(|(thing, &count)| u64::from(count.min(*b.get(thing).unwrap_or(&0)))).sum()
}

/// Dice's coefficient, in percent.
fn likeness(a: &Bag, b: &Bag) -> u32 {
    percent(2 * shared(a, b), total(a) + total(b))
}

fn percent(part: u64, whole: u64) -> u32 {
    (100 * part).checked_div(whole).unwrap_or(100) as u32
}

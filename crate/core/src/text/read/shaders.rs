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
/// Percentages of operations in common. Unrolling and inlining change most of a shader.
const LIKE_A_LATER_STEP: u32 = 20;
const LIKE_THE_NEXT_STEP: u32 = 75;

struct Shader {
    dumps: Vec<Dump>,
    first: Contents,
    last: Contents,
}

#[derive(Clone, Default)]
struct Contents {
    /// The operations and variables, apart from those that passes churn.
    operations: Bag,
    /// Each line as it is, and again without the numbers of its values.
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
    for dump in dumps {
        let digits = header(&dump)[0].and_then(|line| line.split_once(':')).unwrap_or_default().1;
        let is_trusted =
            hashes_differ && digits.contains(|c: char| c.is_ascii_hexdigit() && c != '0');
        let (contents, candidates) =
            (Contents::of(document, &dump), by_header.entry(header(&dump)).or_default());
        let recent = candidates.iter().rev().take(CANDIDATES).copied();
        let nearest =
            recent.max_by_key(|&index| (shaders[index].nearness(&dump, &contents), index));
        match nearest
            .filter(|&index| shaders[index].goes_on_with(document, &dump, &contents, is_trusted))
        {
            Some(index) => {
                shaders[index].dumps.push(dump);
                shaders[index].last = contents;
            }
            None => {
                candidates.push(shaders.len());
                shaders.push(Shader { dumps: vec![dump], first: contents.clone(), last: contents });
            }
        }
    }
    shaders.into_iter().map(|shader| shader.dumps).collect()
}

impl Shader {
    fn nearness(&self, dump: &Dump, contents: &Contents) -> u32 {
        let near = 2 * likeness(&self.last.operations, &contents.operations)
            + likeness(&self.last.lines, &contents.lines);
        // A pass seldom changes the same shader twice in a row.
        if self.dumps.last().is_some_and(|last| last.pass == dump.pass) {
            near * 3 / 4
        } else {
            near
        }
    }

    fn goes_on_with(
        &self,
        document: &Document,
        dump: &Dump,
        contents: &Contents,
        is_trusted: bool,
    ) -> bool {
        let (first, alike) =
            (&self.dumps[0], likeness(&self.last.operations, &contents.operations));
        // A driver runs the same passes on each shader, so the first of them may mark a new one.
        let openers = [first.pass.as_deref(), document.passes_before(first).last()];
        if !document.passes_before(dump).any(|pass| openers.contains(&Some(pass))) {
            return is_trusted || alike >= LIKE_A_LATER_STEP;
        }
        let is_worked_on = match self.dumps.len() {
            1 => dump.pass != first.pass,
            _ => {
                likeness(&self.last.lines, &contents.lines)
                    > likeness(&self.first.lines, &contents.lines)
            }
        };
        is_worked_on && (is_trusted || alike >= LIKE_THE_NEXT_STEP)
    }
}

impl Contents {
    fn of(document: &Document, dump: &Dump) -> Self {
        const CHURNED: [&str; 7] =
            ["mov", "vec", "phi", "deref", "undefined", "_reg", "load_const"];
        let mut contents = Self::default();
        for line in dump.lines.clone().map(|index| document.line(index)) {
            let effect = (line.starts_with('@') || line.starts_with("intrinsic ")).then_some(line);
            let instruction = line.split_once(" = ").map(|(_, rest)| rest).or(effect);
            let operation = instruction
                .and_then(|rest| rest.trim_start_matches("intrinsic ").split(' ').next());
            let kept =
                operation.filter(|word| !CHURNED.iter().any(|churned| word.contains(churned)));
            let variable = line.starts_with("decl_var").then_some(line);
            kept.or(variable)
                .into_iter()
                .for_each(|feature| add(&mut contents.operations, feature));
            if let Some(text) = instruction.or(variable) {
                add(&mut contents.lines, line);
                let unnumbered = text
                    .split(['%', '_'])
                    .map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()));
                add(
                    &mut contents.lines,
                    unnumbered.fold(0, |all, piece| FxBuildHasher.hash_one((all, piece))),
                );
            }
        }
        contents
    }
}

fn add(bag: &mut Bag, thing: impl Hash) {
    *bag.entry(FxBuildHasher.hash_one(thing)).or_default() += 1;
}

/// Dice's coefficient, in percent.
fn likeness(a: &Bag, b: &Bag) -> u32 {
    let shared: u32 = a.iter().map(|(thing, &count)| count.min(*b.get(thing).unwrap_or(&0))).sum();
    let all: u32 = a.values().chain(b.values()).sum();
    (200 * u64::from(shared)).checked_div(all.into()).unwrap_or(100) as u32
}

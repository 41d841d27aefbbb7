//! The words for constant propagation, and the table of what is known.

use phiscope_core::ir::{Swizzle, Value};
use phiscope_core::passes::const_prop::{Components, ConstantEvent, ConstantStep, PASS};
use phiscope_core::recorder::Excerpt;
use phiscope_core::text::literal;
use phiscope_protocol::panel::{Item, Panel, Part, Tone};
use phiscope_protocol::scene::Light::Focus;

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::panel::Events;
use crate::explain::story::{Teller, teller};
use crate::explain::wording::{listed, listed_with_more};

pub static EXPLANATION: Explanation =
    Explanation { panel: Some(panel), ..Explanation::new(&PASS, teller::<Words>) };

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = ConstantEvent;

    fn tell(&mut self, n: &mut Narrator, event: &ConstantEvent) -> String {
        match event.step {
            ConstantStep::Stored { store, ref stored } => {
                format!("{} {}.", n.instruction(store), effect_of_store(stored))
            }
            ConstantStep::Clobbered { by, ref killed } => {
                format!("{} could write {}, so that is killed.", n.instruction(by), names(killed))
            }
            ConstantStep::Replaced { load, ref known } => format!(
                "`{}` is available, so the read in {} becomes {}.",
                name(known),
                block_of_load(n, load),
                constants(known)
            ),
            ConstantStep::Missed { load, ref unknown } => format!(
                "`{}` is not available, so the read in {} stays.",
                name(unknown),
                block_of_load(n, load)
            ),
            ConstantStep::Evaluated { value } => {
                format!("{} comes down to {}.", n.instruction(value), n.result(value))
            }
            ConstantStep::SecondArm { block } => format!(
                "The other way, through {}, starts again from the set before.",
                n.block(block, Focus)
            ),
            ConstantStep::Joined { block, ref killed } if killed.items.is_empty() => format!(
                "Neither arm killed anything that was available, so it all reaches {}.",
                n.block(block, Focus)
            ),
            ConstantStep::Joined { block, ref killed } => format!(
                "In {} the kills of both arms apply: {}.",
                n.block(block, Focus),
                names(killed)
            ),
            ConstantStep::FirstPass { header, ref killed } => {
                let found = if killed.items.is_empty() { "nothing".into() } else { names(killed) };
                format!(
                    "First pass over the loop at {}: of what is available, its body kills {found}.",
                    n.header(header, Focus)
                )
            }
            ConstantStep::SecondPass { header } => format!(
                "Second pass: what is left holds in every iteration, so it enters the loop at {}.",
                n.block(header, Focus)
            ),
            ConstantStep::EnteredEmpty { header } => format!(
                "With a single pass, nothing tells what the body kills, so the loop at {} is \
                 entered with an empty set.",
                n.header(header, Focus)
            ),
            ConstantStep::ContinueConstruct { block } => format!(
                "The continue construct at {} can follow any part of the body, so it starts from \
                 what holds in every iteration.",
                n.block(block, Focus)
            ),
            ConstantStep::LeftLoop { block } => format!(
                "After the loop, {} has what came before it, less what the body kills.",
                n.block(block, Focus)
            ),
        }
    }
}

/// A store of a vector may make some components available, and kill the others.
fn effect_of_store(stored: &Components) -> String {
    let mut known = stored.clone();
    known.values.retain(|(_, bits)| bits.is_some());
    let mut killed = stored.clone();
    killed.values.retain(|(_, bits)| bits.is_none());

    let mut effects = Vec::new();
    if !known.values.is_empty() {
        effects.push(format!("makes `{} = {}` available", name(&known), constants(&known)));
    }
    if !killed.values.is_empty() {
        effects.push(format!("kills `{}`", name(&killed)));
    }
    listed(effects.into_iter())
}

fn block_of_load(n: &mut Narrator, load: Value) -> String {
    n.light(load);
    match n.old_def_blocks[load] {
        Some(block) => n.block(block, Focus),
        None => String::new(),
    }
}

/// `v`, or `v.xz` for some of its components.
fn name(components: &Components) -> String {
    let width = components.size.width;
    if components.values.len() == usize::from(width) {
        return components.name.to_string();
    }
    let swizzle: Swizzle = components.values.iter().map(|&(component, _)| component).collect();
    format!("{}.{}", components.name, swizzle.letters(width))
}

fn names(all: &Excerpt<Components>) -> String {
    let names = all.items.iter().map(|components| format!("`{}`", name(components)));
    listed_with_more(names, all.left_out)
}

fn constants(components: &Components) -> String {
    let mut literals = Vec::new();
    for bits in components.values.iter().filter_map(|&(_, bits)| bits) {
        literals.push(literal(bits, components.size.bits, components.is_float));
    }
    match &literals[..] {
        [only] => only.clone(),
        _ => format!("[{}]", literals.join(", ")),
    }
}

fn panel(n: &mut Narrator, events: &Events) -> Panel {
    use ConstantStep::*;
    let now = events.now::<ConstantEvent>().map(|event| &event.step);
    let mut lines = vec![
        ("go down the text, with a set:", false),
        (
            "  a store kills, and adds a constant",
            matches!(now, Some(Stored { .. } | Clobbered { .. })),
        ),
        ("  a read looks in the set", matches!(now, Some(Replaced { .. } | Missed { .. }))),
        ("  constant operands give a constant", matches!(now, Some(Evaluated { .. }))),
        ("  if: both arms start from one set,", matches!(now, Some(SecondArm { .. }))),
        ("    and then the kills of both apply", matches!(now, Some(Joined { .. }))),
    ];
    if events.all().any(|event: &ConstantEvent| matches!(event.step, EnteredEmpty { .. })) {
        let is_entering = matches!(now, Some(EnteredEmpty { .. } | ContinueConstruct { .. }));
        lines.push(("  loop: enter it with an empty set;", is_entering));
        lines.push(("    after it, its kills apply", matches!(now, Some(LeftLoop { .. }))));
    } else {
        let holds =
            matches!(now, Some(SecondPass { .. } | ContinueConstruct { .. } | LeftLoop { .. }));
        lines.push(("  loop: first find what it kills;", matches!(now, Some(FirstPass { .. }))));
        lines.push(("    the rest holds in it and after", holds));
    }
    Panel::new([Part::pseudocode(lines), table_of_constants(n, events)])
}

/// What the decision has taken out of the set is struck out.
fn table_of_constants(n: &Narrator, events: &Events) -> Part {
    let mut sets = events.so_far::<ConstantEvent>().rev().map(|event| &event.available);
    let empty = Excerpt { items: Vec::new(), left_out: 0 };
    let now = sets.next().unwrap_or(&empty);
    let before = sets.next().unwrap_or(&empty);
    let read = match events.now() {
        Some(ConstantEvent { step: ConstantStep::Replaced { known, .. }, .. }) => Some(&known.name),
        _ => None,
    };
    let row = |known: &Components, tone| {
        vec![Item::new(n.respelled(&name(known)), tone), Item::new(constants(known), tone)]
    };

    let mut rows = Vec::new();
    for known in &now.items {
        let is_same = |old: &Components| old.name == known.name && old.values == known.values;
        let tone = if read == Some(&known.name) {
            Tone::Focus
        } else if before.left_out == 0 && !before.items.iter().any(is_same) {
            Tone::Changed
        } else {
            Tone::Plain
        };
        rows.push(row(known, tone));
    }
    if let Some(note) = Item::more(now.left_out) {
        rows.push(vec![note]);
    } else {
        let is_gone = |old: &&Components| now.items.iter().all(|known| known.name != old.name);
        rows.extend(before.items.iter().filter(is_gone).map(|old| row(old, Tone::Struck)));
    }
    if rows.is_empty() {
        rows.push(vec![Item::new("none", Tone::Faded)]);
    }
    Part::table("Available constants", Vec::new(), rows)
}

//! Constant propagation.

use phiscope_core::event::{Components, ConstantEvent, ConstantStep, Excerpt};
use phiscope_core::ir::Swizzle;
use phiscope_core::text::literal;
use phiscope_protocol::scene::Light::Focus;

use super::Narrator;
use super::wording::{listed, listed_with_more};

pub(super) fn tell(n: &mut Narrator, event: &ConstantEvent) -> String {
    for components in &event.available.items {
        n.state(name(components), constants(components));
    }
    n.state_left_out(event.available.left_out, "constant");
    if event.available.items.is_empty() {
        n.state("available", "nothing");
    }
    match &event.step {
        ConstantStep::Stored { store, stored } => {
            let part = |known: bool| Components {
                values: stored
                    .values
                    .iter()
                    .filter(|(_, bits)| bits.is_some() == known)
                    .copied()
                    .collect(),
                ..stored.clone()
            };
            let (known, killed) = (part(true), part(false));
            let made = (!known.values.is_empty())
                .then(|| format!("makes `{} = {}` available", name(&known), constants(&known)));
            let killed = (!killed.values.is_empty()).then(|| format!("kills `{}`", name(&killed)));
            format!(
                "{} {}.",
                n.instruction(*store),
                listed(made.into_iter().chain(killed).collect::<Vec<_>>().into_iter())
            )
        }
        ConstantStep::Clobbered { by, killed } => {
            format!("{} could write {}, so that is killed.", n.instruction(*by), names(killed))
        }
        ConstantStep::Replaced { load, known } => {
            format!(
                "`{}` is available, so the read in {} becomes {}.",
                name(known),
                home(n, *load),
                constants(known)
            )
        }
        ConstantStep::Missed { load, unknown } => format!(
            "`{}` is not available, so the read in {} stays.",
            name(unknown),
            home(n, *load)
        ),
        ConstantStep::Evaluated { value } => {
            format!("{} comes down to {}.", n.instruction(*value), n.result(*value))
        }
        ConstantStep::SecondArm { block } => format!(
            "The other way, through {}, starts again from the set before.",
            n.block(*block, Focus)
        ),
        ConstantStep::Joined { block, killed } => {
            match (n.block(*block, Focus), killed.items.is_empty()) {
                (block, true) => format!(
                    "Neither arm killed anything that was available, so it all reaches {block}."
                ),
                (block, false) => {
                    format!("In {block} the kills of both arms apply: {}.", names(killed))
                }
            }
        }
        ConstantStep::FirstPass { header, killed } => {
            let found = if killed.items.is_empty() { "nothing".into() } else { names(killed) };
            format!(
                "First pass over the loop at {}: of what is available, its body kills {found}.",
                n.block(*header, Focus)
            )
        }
        ConstantStep::SecondPass { header } => format!(
            "Second pass: what is left holds in every iteration, so it enters the loop at {}.",
            n.block(*header, Focus)
        ),
        ConstantStep::EnteredEmpty { header } => {
            format!(
                "With a single pass, nothing tells what the body kills, so the loop at {} is \
                 entered with an empty set.",
                n.block(*header, Focus)
            )
        }
        ConstantStep::ContinueConstruct { block } => format!(
            "The continue construct at {} can follow any part of the body, so it starts from what \
             holds in every iteration.",
            n.block(*block, Focus)
        ),
        ConstantStep::LeftLoop { block } => format!(
            "After the loop, {} has what came before it, less what the body kills.",
            n.block(*block, Focus)
        ),
    }
}

fn home(n: &mut Narrator, load: phiscope_core::ir::Value) -> String {
    n.light(load);
    n.old_def_blocks[load].map(|block| n.block(block, Focus)).unwrap_or_default()
}

fn name(components: &Components) -> String {
    match components.values.len() == usize::from(components.size.width) {
        true => components.name.to_string(),
        false => format!(
            "{}.{}",
            components.name,
            components
                .values
                .iter()
                .map(|&(at, _)| at)
                .collect::<Swizzle>()
                .letters(components.size.width)
        ),
    }
}

fn names(all: &Excerpt<Components>) -> String {
    let names = all.items.iter().map(|components| format!("`{}`", name(components)));
    listed_with_more(names, all.left_out)
}

fn constants(components: &Components) -> String {
    let shown: Vec<_> = components
        .values
        .iter()
        .filter_map(|&(_, bits)| Some(literal(bits?, components.size.bits, components.is_float)))
        .collect();
    if shown.len() == 1 { shown.concat() } else { format!("[{}]", shown.join(", ")) }
}

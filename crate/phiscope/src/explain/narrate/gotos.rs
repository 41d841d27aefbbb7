//! The structurizer.

use phiscope_core::event::{ForkKind, GotoEvent, Targets};
use phiscope_core::ir::Jump;
use phiscope_protocol::scene::Light::{Context, Focus, Related};

use super::Narrator;
use super::wording::{agreeing, listed};

#[derive(Default)]
pub(super) struct Progress {
    targets: Targets,
}

impl Progress {
    pub fn tell(&mut self, n: &mut Narrator, event: &GotoEvent) -> String {
        let text = match event {
            GotoEvent::Placed { block, targets } => {
                self.targets = targets.clone();
                format!(
                    "Place {}. Then come the blocks that it dominates, except those in the \
                     outside set.",
                    n.block(*block, Focus)
                )
            }
            GotoEvent::PlacedTwice { block } => {
                format!(
                    "{} belongs here, but it was already planted inside the loop, so its real \
                     place stays empty.",
                    n.block(*block, Focus)
                )
            }
            GotoEvent::Loop { heads, inside, outside } => {
                self.targets.outside.extend(outside);
                let start = match &heads[..] {
                    [head] => format!(
                        "{} is in its own frontier, so it heads a loop.",
                        n.block(*head, Focus)
                    ),
                    _ => format!(
                        "{} lead to each other and none comes first, so they head one loop \
                         together.",
                        n.blocks(heads, Focus)
                    ),
                };
                let rest = match outside.is_empty() {
                    true => "No further block is outside it.".into(),
                    false => format!(
                        "{} cannot get back without entering the loop anew, so {} outside, after it.",
                        n.blocks(outside, Related),
                        agreeing(outside, "it goes", "they go")
                    ),
                };
                format!(
                    "{start} Inside {} {}. {rest}",
                    agreeing(inside, "is", "are"),
                    n.blocks(inside, Context)
                )
            }
            GotoEvent::Level { number, blocks, irreducible, conditional } => {
                let why = match irreducible {
                    true => {
                        "a cycle with several entries, planted as a loop that selects among them"
                    }
                    false => "no remaining sibling comes first",
                };
                let skip = if *conditional {
                    " An earlier jump must get past it, so it goes under an `if`."
                } else {
                    ""
                };
                format!("Level {number} is {}: {why}.{skip}", n.blocks(blocks, Focus))
            }
            GotoEvent::Fork { kind, variable, sides } => {
                let selector = variable.map_or("The branch's own condition".into(), |local| {
                    format!("The fork `{}`", n.func.locals[local].name)
                });
                let (yes, no) = (n.blocks(&sides[0], Focus), n.blocks(&sides[1], Related));
                match kind {
                    ForkKind::Select | ForkKind::Conditional => {
                        format!("{selector} chooses: true leads to {yes}, false to {no}.")
                    }
                    ForkKind::Break => format!(
                        "{selector} is tested after the loop: true breaks out of the outer loop \
                         too, towards {yes}."
                    ),
                    ForkKind::Continue => format!(
                        "{selector} is tested after the loop: true continues the outer loop, \
                         towards {yes}."
                    ),
                }
            }
            GotoEvent::Routed { from, to, jump, settings } => {
                let goto = format!("The goto from {} to {}", n.block(*from, Focus), n.target(*to));
                let sets =
                    listed(settings.iter().map(|(local, value)| {
                        format!("`{} = {value}`", n.func.locals[*local].name)
                    }));
                let sets =
                    if settings.is_empty() { String::new() } else { format!(" sets {sets}, and") };
                match jump {
                    None => format!("{goto} takes the regular path: it{sets} falls through."),
                    Some(Jump::Return | Jump::Halt) => {
                        format!("{goto} becomes a `return`, unless the body ends there anyway.")
                    }
                    Some(jump) => format!(
                        "{goto} takes the {0} path: it{sets} becomes a `{0}`.",
                        jump.keyword()
                    ),
                }
            }
            GotoEvent::Lost { from, to } => format!(
                "The goto from {} to {} finds its target on no path, so it falls through, \
                 wherever that leads.",
                n.block(*from, Focus),
                n.target(*to)
            ),
        };
        let Targets { regular, on_continue, on_break, outside } = &self.targets;
        n.state("regular", n.labels(regular));
        n.state("continue", n.labels(on_continue));
        n.state("break", n.labels(on_break));
        n.state("outside", n.labels(outside));
        text
    }
}

//! The words for placing phis and renaming, which several passes share.

use std::collections::VecDeque;

use phiscope_core::edit::{PhiEvent, Subject};
use phiscope_core::ir::{Block, User, Value};
use phiscope_protocol::scene::Light::{Context, Focus, Related};

use crate::explain::narrator::Narrator;
use crate::explain::story::Teller;
use crate::explain::wording::{agreeing, listed};

/// It follows the builder's state for the subject at hand.
#[derive(Default)]
pub struct Words {
    writers: Vec<Block>,
    worklist: VecDeque<Block>,
    phi_blocks: Vec<Block>,
}

impl Teller for Words {
    type Event = PhiEvent;

    fn tell(&mut self, n: &mut Narrator, event: &PhiEvent) -> String {
        self.follow(event);
        let text = match *event {
            PhiEvent::Defined { ref subject, ref blocks } => defined(n, subject, blocks),
            PhiEvent::Visited { from, ref frontier, ref added } => {
                visited(n, from, frontier, added)
            }
            PhiEvent::Placed { ref subject, block, from, from_defines, phi } => {
                n.light(phi);
                let name = name(n, subject);
                let block = n.block(block, Focus);
                let from = n.block(from, Related);
                let does = if from_defines { "writes" } else { "may hold a phi for" };
                format!(
                    "{block} is in the frontier of {from}, which {does} {name}, so it needs a phi \
                     for {name}."
                )
            }
            PhiEvent::Pruned { ref subject, block, never_crosses_blocks } => {
                let name = name(n, subject);
                let reason = if never_crosses_blocks {
                    format!("no block reads {name} without writing it first")
                } else {
                    format!("from there on, {name} is never read before it is written again")
                };
                format!("{} gets no phi for {name}: {reason}.", n.block(block, Focus))
            }
            PhiEvent::Renamed { ref subject, user, block, value } => {
                renamed(n, subject, user, block, value)
            }
        };
        self.show_state(n, event);
        text
    }
}

impl Words {
    fn follow(&mut self, event: &PhiEvent) {
        match event {
            PhiEvent::Defined { blocks, .. } => {
                self.writers = blocks.clone();
                self.worklist = blocks.iter().copied().collect();
                self.phi_blocks.clear();
            }
            PhiEvent::Visited { added, .. } => {
                self.worklist.pop_front();
                self.worklist.extend(added);
            }
            PhiEvent::Placed { block, .. } => self.phi_blocks.push(*block),
            PhiEvent::Pruned { .. } | PhiEvent::Renamed { .. } => {}
        }
    }

    fn show_state(&self, n: &mut Narrator, event: &PhiEvent) {
        let light = if matches!(event, PhiEvent::Defined { .. }) { Focus } else { Context };
        let writers = n.blocks(&self.writers, light);
        n.state("written in", writers);
        if matches!(event, PhiEvent::Defined { .. } | PhiEvent::Visited { .. }) {
            n.state("worklist", listed(self.worklist.iter().map(|&block| n.label(block))));
        }
        n.state("phis in", n.labels(&self.phi_blocks));
    }
}

fn defined(n: &mut Narrator, subject: &Subject, writers: &[Block]) -> String {
    let opening = match *subject {
        Subject::Phi(phi) => format!("The phi {} is built again, from a variable. ", n.value(phi)),
        Subject::Variable(_) | Subject::Value(_) => String::new(),
    };
    let name = name(n, subject);
    if writers.is_empty() {
        return format!(
            "{opening}No block that can be reached writes {name}, so every read of it that runs \
             is undefined."
        );
    }
    let start = agreeing(writers, "starts", "start");
    format!("{opening}{name} is written in {}, which {start} the worklist.", n.labels(writers))
}

fn visited(n: &mut Narrator, from: Block, frontier: &[Block], added: &[Block]) -> String {
    let opening = format!("Take {} from the worklist.", n.block(from, Focus));
    if frontier.is_empty() {
        return format!("{opening} Its dominance frontier is empty.");
    }
    let frontier = n.blocks(frontier, Related);
    if added.is_empty() {
        return format!(
            "{opening} Its frontier is {frontier}, which the worklist has had already."
        );
    }
    format!(
        "{opening} Its frontier is {frontier}. A phi is a write too, so {} {} the worklist.",
        n.labels(added),
        agreeing(added, "joins", "join")
    )
}

fn renamed(n: &mut Narrator, subject: &Subject, user: User, block: Block, value: Value) -> String {
    let reader = match (subject, user) {
        (Subject::Variable(_) | Subject::Phi(_), User::Inst(load)) => {
            n.light(load);
            "a read".into()
        }
        _ => n.user(user),
    };
    let name = name(n, subject);
    let block = n.block(block, Focus);
    let value = n.value(value);
    format!("In {block}, the definition of {name} that reaches {reader} is {value}.")
}

fn name(n: &mut Narrator, subject: &Subject) -> String {
    match subject {
        Subject::Variable(name) => format!("`{name}`"),
        Subject::Value(value) => n.value(*value),
        Subject::Phi(phi) => format!("{}'s variable", n.value(*phi)),
    }
}

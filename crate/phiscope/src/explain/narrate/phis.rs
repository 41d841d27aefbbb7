//! The phi builder, for vars_to_ssa and repair_ssa.

use std::collections::VecDeque;

use phiscope_core::analysis::Obstacle;
use phiscope_core::event::{PhiEvent, Subject};
use phiscope_core::ir::{Block, User};
use phiscope_protocol::scene::Light::{Context, Focus, Related};

use super::Narrator;
use super::wording::{agreeing, listed};

#[derive(Default)]
pub(super) struct Progress {
    defining: Vec<Block>,
    worklist: VecDeque<Block>,
    placed: Vec<Block>,
}

impl Progress {
    pub fn tell(&mut self, n: &mut Narrator, event: &PhiEvent) -> String {
        let text = match *event {
            PhiEvent::StaysInMemory { ref name, obstacle } => {
                return format!("`{name}` stays in memory: {}.", why_in_memory(obstacle));
            }
            PhiEvent::Split { copy } => {
                return format!("{} becomes a load and a store.", n.instruction(copy));
            }
            PhiEvent::Broken { value, home, user, block } => {
                let (value, home, user, block) =
                    (n.value(value), n.block(home, Related), n.user(user), n.block(block, Focus));
                return format!(
                    "{value} is defined in {home}, which does not dominate {block}, where {user} \
                     uses it. Treat it as a variable."
                );
            }
            PhiEvent::Defined { ref subject, ref blocks } => {
                *self = Self {
                    defining: blocks.clone(),
                    worklist: blocks.iter().copied().collect(),
                    placed: Vec::new(),
                };
                let opening = match *subject {
                    Subject::Phi(phi) => {
                        format!("The phi {} is built again, from a variable. ", n.value(phi))
                    }
                    _ => String::new(),
                };
                let name = name(n, subject);
                match blocks.is_empty() {
                    true => format!(
                        "{opening}No block that can be reached writes {name}, so every read of it \
                         that runs is undefined."
                    ),
                    false => format!(
                        "{opening}{name} is written in {}, which {} the worklist.",
                        n.labels(blocks),
                        agreeing(blocks, "starts", "start")
                    ),
                }
            }
            PhiEvent::Visited { from, ref frontier, ref added } => {
                self.worklist.pop_front();
                self.worklist.extend(added);
                let (from, listed) = (n.block(from, Focus), n.blocks(frontier, Related));
                match (frontier.is_empty(), added.is_empty()) {
                    (true, _) => {
                        format!("Take {from} from the worklist. Its dominance frontier is empty.")
                    }
                    (false, true) => format!(
                        "Take {from} from the worklist. Its frontier is {listed}, which the \
                         worklist has had already."
                    ),
                    (false, false) => format!(
                        "Take {from} from the worklist. Its frontier is {listed}. A phi is a \
                         write too, so {} {} the worklist.",
                        n.labels(added),
                        agreeing(added, "joins", "join")
                    ),
                }
            }
            PhiEvent::Placed { ref subject, block, from, from_defines, phi } => {
                self.placed.push(block);
                n.light(phi);
                let (name, block, from) =
                    (name(n, subject), n.block(block, Focus), n.block(from, Related));
                let does = if from_defines { "writes" } else { "may hold a phi for" };
                format!(
                    "{block} is in the frontier of {from}, which {does} {name}, so it needs a phi \
                     for {name}."
                )
            }
            PhiEvent::Pruned { ref subject, block, never_crosses_blocks } => {
                let (name, block) = (name(n, subject), n.block(block, Focus));
                match never_crosses_blocks {
                    true => format!(
                        "{block} gets no phi for {name}: no block reads {name} without writing it \
                         first."
                    ),
                    false => format!(
                        "{block} gets no phi for {name}: from there on, {name} is never read \
                         before it is written again."
                    ),
                }
            }
            PhiEvent::Renamed { ref subject, user, block, value } => {
                let reader = match (subject, user) {
                    (Subject::Variable(_) | Subject::Phi(_), User::Inst(load)) => {
                        n.light(load);
                        "a read".into()
                    }
                    _ => n.user(user),
                };
                let (name, block, value) =
                    (name(n, subject), n.block(block, Focus), n.value(value));
                format!("In {block}, the definition of {name} that reaches {reader} is {value}.")
            }
        };
        let light = if matches!(event, PhiEvent::Defined { .. }) { Focus } else { Context };
        let written = n.blocks(&self.defining, light);
        n.state("written in", written);
        if matches!(event, PhiEvent::Defined { .. } | PhiEvent::Visited { .. }) {
            n.state("worklist", listed(self.worklist.iter().map(|&block| n.label(block))));
        }
        n.state("phis in", n.labels(&self.placed));
        text
    }
}

fn name(n: &mut Narrator, subject: &Subject) -> String {
    match subject {
        Subject::Variable(name) => format!("`{name}`"),
        Subject::Value(value) => n.value(*value),
        Subject::Phi(phi) => format!("{}'s variable", n.value(*phi)),
    }
}

fn why_in_memory(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Escapes => "its address escapes, so not every write to it can be seen",
        Obstacle::Volatile => "it has a volatile load, which must really read it",
        Obstacle::VariableIndex => "it is indexed by a variable, so a load's source cannot be told",
        Obstacle::NoSuchPart => {
            "a path into it names no single part, as with `[*]` or an index past its end"
        }
        Obstacle::MixedSizes => "it is accessed at several sizes, which no one value could serve",
    }
}

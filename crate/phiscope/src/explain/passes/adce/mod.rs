//! The words for aggressive dead code elimination. Every statement is faded until it is marked.

mod panel;

use phiscope_core::ir::{Block, Function, User, Value};
use phiscope_core::passes::adce::{AdceEvent, Ends, Needed, PASS, Statements};
use phiscope_protocol::scene::Light::{Context, Focus, Related};
use phiscope_protocol::scene::Presence;

use crate::explain::RowName;
use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};
use crate::explain::wording::{agreeing, listed};

pub static EXPLANATION: Explanation =
    Explanation { panel: Some(panel::panel), ..Explanation::new(&PASS, teller::<Words>) };

#[derive(Default)]
struct Words {
    statements: Option<Statements>,
}

impl Teller for Words {
    type Event = AdceEvent;

    fn tell(&mut self, n: &mut Narrator, event: &AdceEvent) -> String {
        let is_first = self.statements.is_none();
        let statements = self.statements.get_or_insert_with(|| Statements::new(n.old));
        if is_first {
            fade_all(n);
        }
        for statement in event.marked() {
            show(n, statements, statement);
        }
        match *event {
            AdceEvent::Effect { value } => {
                format!("{} has an effect, so it is marked.", n.instruction(value))
            }
            AdceEvent::Kept { block, reason, ref branches } => kept(n, block, reason, branches),
            AdceEvent::Visited { statement, ref definitions, ref branches, ref choosers } => {
                visited(n, statement, definitions, branches, choosers)
            }
            AdceEvent::UselessLoop { header, reason } => useless_loop(n, header, reason),
            AdceEvent::Removed { value } => {
                n.script.tag_row(value, "goes".into());
                format!("{} has no mark, so it goes.", n.instruction(value))
            }
            AdceEvent::BranchRemoved { block, target } => branch_removed(n, block, target),
            AdceEvent::CutOff { block } => {
                n.script.show_block(block, Presence::Faded);
                format!("No way leads to {} any more, so the block goes.", n.block(block, Focus))
            }
        }
    }

    fn subject(event: &AdceEvent) -> Option<Value> {
        match *event {
            AdceEvent::Removed { value } => Some(value),
            _ => None,
        }
    }
}

fn fade_all(n: &mut Narrator) {
    for (_, value) in n.old.placed() {
        if !n.old_form.is_hidden(value) {
            n.script.show_row(value, Presence::Faded);
        }
    }
    for &block in &n.old.layout {
        if n.old[block].seam.condition().is_some() {
            n.script.show_row(RowName::End(block), Presence::Faded);
        }
    }
}

fn show(n: &mut Narrator, statements: &Statements, statement: User) {
    let mut values = statements.parts(n.old, statement);
    match statement {
        User::Inst(value) => values.push(value),
        User::Condition(block) => n.script.show_row(RowName::End(block), Presence::Shown),
    }
    for value in values {
        if !n.old_form.is_hidden(value) {
            n.script.show_row(value, Presence::Shown);
        }
    }
}

fn visited(
    n: &mut Narrator,
    statement: User,
    definitions: &[Value],
    branches: &[Block],
    choosers: &[Block],
) -> String {
    let (name, block) = match statement {
        User::Inst(value) => (n.instruction(value), n.old_def_blocks[value].unwrap_or_default()),
        User::Condition(block) => (format!("the branch of {}", n.block(block, Focus)), block),
    };
    let mut text = format!("Take {name}.");
    if !definitions.is_empty() {
        let read = listed(definitions.iter().map(|&value| n.instruction(value)));
        text += &format!(" It needs {read}: mark {}.", agreeing(definitions, "that", "those"));
    }
    if !branches.is_empty() {
        text += &dependence(n, block, branches);
    }
    if !choosers.is_empty() {
        text += &format!(
            " Its value depends on the way in, which {} {}: mark {}.",
            n.blocks(choosers, Related),
            agreeing(choosers, "decides", "decide"),
            agreeing(choosers, "that branch", "those branches")
        );
    }
    if definitions.is_empty() && branches.is_empty() && choosers.is_empty() {
        text += " It marks nothing new.";
    }
    text
}

fn dependence(n: &mut Narrator, block: Block, branches: &[Block]) -> String {
    format!(
        " {} is control dependent on {}: mark {}.",
        n.block(block, Context),
        n.blocks(branches, Related),
        agreeing(branches, "that branch", "those branches")
    )
}

fn kept(n: &mut Narrator, block: Block, reason: Needed, branches: &[Block]) -> String {
    let name = match reason {
        Needed::MayNotEnd | Needed::LanesMeet(_) => n.header(block, Focus),
        Needed::Halts | Needed::NeverEnds => n.block(block, Focus),
    };
    let why = match reason {
        Needed::Halts => format!("{name} halts the program, which is an effect."),
        Needed::NeverEnds => {
            format!(
                "{name} is in a loop that nothing leaves. Not to end is an effect, so it stays."
            )
        }
        Needed::MayNotEnd => format!(
            "The loop at {name} cannot be shown to end. Not to end is an effect, so it stays."
        ),
        Needed::LanesMeet(value) => format!(
            "It may matter in which iteration {} runs, so the loop at {name} stays.",
            n.instruction(value)
        ),
    };
    if branches.is_empty() {
        return why;
    }
    let noun = agreeing(branches, "branch", "branches");
    format!("{why} For that, mark the {noun} of {}.", n.blocks(branches, Related))
}

fn useless_loop(n: &mut Narrator, header: Block, reason: Ends) -> String {
    let why = match reason {
        Ends::NeverRepeats => "it never goes round".into(),
        Ends::Counted(exit) => {
            format!("the counter that {} tests makes sure that it ends", n.block(exit, Related))
        }
        Ends::Assumed => "it is taken to end".into(),
    };
    let header = n.header(header, Focus);
    format!("Nothing that is marked needs the loop at {header} to repeat, and {why}. So it can go.")
}

fn branch_removed(n: &mut Narrator, block: Block, target: Block) -> String {
    n.script.tag_row(RowName::End(block), format!("goto {}", n.label(target)));
    let name = n.block(block, Focus);
    let to = n.target(target);
    let fate = if n.old.is_structured() {
        format!(
            "Nothing that is marked depends on its choice, so {name} now always goes on to {to}"
        )
    } else if target == Function::END {
        format!("No block that post-dominates {name} is needed, so it becomes a jump to the end")
    } else {
        format!("It becomes a jump to {to}, the nearest post-dominator of {name} that is needed")
    };
    format!("The branch of {name} has no mark. {fate}.")
}

//! The passes that decide value by value: lcssa, from_ssa, licm, divergence and the clean-ups.

use phiscope_core::analysis::DivergenceCause;
use phiscope_core::event::{Excerpt, Held, ValueEvent};
use phiscope_core::ir::Value;
use phiscope_protocol::scene::Light::{Context, Focus};

use super::{Narrator, counted};

pub(super) fn tell(n: &mut Narrator, event: &ValueEvent) -> String {
    match *event {
        ValueEvent::Closed { value, header, user, phi, block, is_invariant } => {
            let (value, header, user) = (n.value(value), n.block(header, Context), n.user(user));
            let anyway = if is_invariant {
                " It is invariant, but a boolean is a mask that loses the lanes that have left."
            } else {
                ""
            };
            format!(
                "{value} leaves the loop at {header}, for {user}, so {} closes it with the phi \
                 {}.{anyway}",
                n.block(block, Focus),
                n.value(phi)
            )
        }
        ValueEvent::LeftOpen { value, header, never_repeats } => {
            let reason = if never_repeats {
                "the loop never repeats"
            } else {
                "it is the same in every iteration"
            };
            format!(
                "{} leaves the loop at {}, but {reason}, so it is skipped.",
                n.value(value),
                n.block(header, Context)
            )
        }
        ValueEvent::Rebuilt { deref, block } => {
            format!(
                "{} is an address, which a phi would hide, so it is built again in {}.",
                n.instruction(deref),
                n.block(block, Focus)
            )
        }
        ValueEvent::Demoted { phi, block, variable, read_at_uses } => {
            let read = if read_at_uses {
                "Each use reads it afresh, and so may see a later write"
            } else {
                "It is read once, where the phi stood, so no later write can reach a use"
            };
            format!(
                "The phi {} in {} becomes the variable `{}`. {read}.",
                n.value(phi),
                n.block(block, Focus),
                n.func.locals[variable].name
            )
        }
        ValueEvent::Copied { phi, variable, pred, source, ordinal } => {
            n.light(phi);
            format!(
                "Copy {ordinal} at the end of {} is `{} = {}`.",
                n.block(pred, Focus),
                n.func.locals[variable].name,
                n.value(source)
            )
        }
        ValueEvent::Hoisted { value, header, preheader } => {
            let (inst, header, preheader) =
                (n.instruction(value), n.block(header, Context), n.block(preheader, Focus));
            format!(
                "{inst} is pure, and nothing that it reads changes in the loop at {header}, so it \
                 moves to {preheader}."
            )
        }
        ValueEvent::Held { value, header, reason } => {
            let reason = match reason {
                Held::Varies(operand) => {
                    format!("it reads {}, which stays there", n.instruction(operand))
                }
                Held::NotPure => "it reads or writes memory, or has some other effect".into(),
                Held::Irreducible => "the loop has several entries, and so no preheader".into(),
            };
            format!(
                "{} stays in the loop at {}: {reason}.",
                n.instruction(value),
                n.block(header, Context)
            )
        }
        ValueEvent::Divergent { ref chain, source } => divergence(n, chain, source),
        ValueEvent::Uniform { count } => format!(
            "No source of divergence reaches what is left, so that is marked uniform: {}.",
            counted(count, "value")
        ),
        ValueEvent::Replaced { value, with } => format!(
            "{} is only ever {}, so that is used in its place.",
            n.instruction(value),
            n.value(with)
        ),
        ValueEvent::ReplacedWhereDefined { phi, with } => format!(
            "{} is {} whenever it is defined, so that is used in its place.",
            n.instruction(phi),
            n.value(with)
        ),
        ValueEvent::ReadThrough { user, copy, source } => format!(
            "{} is a copy of {}, so {} reads that instead.",
            n.operand(copy),
            n.operand(source),
            n.user(user)
        ),
        ValueEvent::Folded { value } => {
            format!("{} comes down to {}.", n.instruction(value), n.result(value))
        }
        ValueEvent::Removed { value } => {
            format!("No effect and no branch depends on {}, so it goes.", n.instruction(value))
        }
        ValueEvent::Undeclared { variable } => format!(
            "Nothing mentions `{}` any more, so its declaration goes.",
            n.func.locals[variable].name
        ),
    }
}

fn divergence(
    n: &mut Narrator,
    chain: &Excerpt<(Value, DivergenceCause)>,
    source: Value,
) -> String {
    for &(value, cause) in &chain.items {
        let why = why_divergent(n, value, cause);
        n.state(n.func.value_name(value), why);
    }
    n.state_left_out(chain.left_out, "cause");
    let (value, cause) = chain.items[0];
    let inst = n.instruction(value);
    let why = why_divergent(n, value, cause);
    if value == source {
        format!("{inst} {why}, so it is a source of divergence.")
    } else {
        format!("{inst} is divergent: it {why}, which goes back to {}.", n.instruction(source))
    }
}

fn why_divergent(n: &mut Narrator, value: Value, cause: DivergenceCause) -> String {
    let culprit = cause.culprit().map(|culprit| n.value(culprit)).unwrap_or_default();
    match cause {
        DivergenceCause::Source if n.func[value].as_deref().is_some() => {
            "points at memory that can differ between lanes".into()
        }
        DivergenceCause::Source => "can differ between lanes by itself".into(),
        DivergenceCause::Operand(_) => format!("reads {culprit}"),
        DivergenceCause::AfterIf(_) => format!("merges the arms of an `if` on {culprit}"),
        DivergenceCause::AfterContinue(_) => {
            format!("merges back edges that lanes choose between on {culprit}")
        }
        DivergenceCause::AfterBreak(_) => {
            format!("follows a loop that lanes leave at different times, on {culprit}")
        }
    }
}

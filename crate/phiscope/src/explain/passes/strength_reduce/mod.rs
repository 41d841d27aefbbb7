//! The words for strength reduction.

mod exercise;
mod panel;
mod terms;

use phiscope_core::ir::{Block, Value};
use phiscope_core::limits;
use phiscope_core::passes::strength_reduce::{NotBasic, PASS, StrengthEvent, Term, Triple};
use phiscope_protocol::scene::Light::{Focus, Related};
use rustc_hash::FxHashMap;

use crate::explain::exercise::exercise;
use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};
use crate::explain::wording::{agreeing, listed};

pub static EXPLANATION: Explanation = Explanation {
    panel: Some(panel::panel),
    keeps_panel: true,
    exercises: &[exercise::<exercise::SpotReduced>()],
    ..Explanation::new(&PASS, teller::<Words>)
};

#[derive(Default)]
struct Words {
    /// How each derived variable is spoken of.
    subjects: FxHashMap<Value, String>,
}

impl Teller for Words {
    type Event = StrengthEvent;

    fn tell(&mut self, n: &mut Narrator, event: &StrengthEvent) -> String {
        match *event {
            StrengthEvent::Entered { header } => {
                let has_phis = !n.old.phis(header).is_empty();
                let header = n.header(header, Focus);
                if has_phis {
                    format!("Look for induction variables in the loop at {header}, its phis first.")
                } else {
                    format!("The loop at {header} has no phi, and so no induction variable.")
                }
            }
            StrengthEvent::Irreducible { header } => format!(
                "The loop at {} has several entries, so a new variable has no one place to start: \
                 it is left alone.",
                n.header(header, Focus)
            ),
            StrengthEvent::Basic { phi, ref versions } => basic(n, phi, versions),
            StrengthEvent::NotBasic { phi, reason } => not_basic(n, phi, reason),
            StrengthEvent::Derived { value, ref triple, is_reduced, .. } => {
                self.derived(n, value, triple, is_reduced)
            }
            StrengthEvent::Started { value, basic, phi, ref start, preheader, .. } => {
                self.started(n, value, basic, phi, start, preheader)
            }
            StrengthEvent::Merged { phi, original } => format!(
                "Paths meet at the phi {}, so the new variable gets a phi beside it: {}.",
                terms::quoted(n, original),
                terms::quoted(n, phi)
            ),
            StrengthEvent::Stepped { update, original, ref step } => {
                let line = panel::update_line(n, update, step);
                n.script.tag_row(original, format!("then {line}"));
                format!(
                    "After {}, the new variable keeps up by the factor times that step: `{line}`.",
                    n.instruction(original)
                )
            }
            StrengthEvent::Replaced { value, by, is_shared } => {
                self.replaced(n, value, by, is_shared)
            }
            StrengthEvent::NextRound => {
                "What has been added may be a derived induction variable itself, so look again."
                    .into()
            }
            StrengthEvent::OutOfRounds => format!(
                "There is more to reduce, but {} rounds are the limit for one run of the pass.",
                limits::STRENGTH_ROUNDS
            ),
        }
    }
}

impl Words {
    fn derived(
        &mut self,
        n: &mut Narrator,
        value: Value,
        triple: &Triple,
        is_reduced: bool,
    ) -> String {
        let formula = terms::formula(n, triple);
        let written = terms::triple(n, triple);
        n.script.tag_row(value, written.clone());
        // One that the pass has made is a copy by the end, and no text shows it as it was.
        let mut text = if n.is_old(value) {
            self.subjects.insert(value, terms::quoted(n, value));
            format!("{} holds {formula}, so it", n.instruction(value))
        } else {
            self.subjects.insert(value, format!("the added {formula}"));
            format!("The added {formula}")
        };
        text += &format!(" is a derived induction variable, with the triple {written}.");
        if !is_reduced {
            text += match triple.factor {
                Term::Constant(0) => " With a factor of 0, it needs no variable of its own.",
                _ => " It has no multiplication to save, so it stays.",
            };
        }
        text
    }

    fn started(
        &self,
        n: &mut Narrator,
        value: Value,
        basic: Value,
        phi: Value,
        start: &Term,
        preheader: Block,
    ) -> String {
        let start = terms::term(n, start, terms::bits_of(n, phi));
        let is_new = n.old.blocks.get(preheader).is_none();
        let place = if is_new { "a new block, " } else { "" };
        format!(
            "Make a new variable for {}, with the phi {} beside {}. It starts as {start}, in \
             {place}{}.",
            self.subjects[&value],
            terms::quoted(n, phi),
            terms::quoted(n, basic),
            n.block(preheader, Related)
        )
    }

    fn replaced(&self, n: &mut Narrator, value: Value, by: Value, is_shared: bool) -> String {
        let subject = &self.subjects[&value];
        let copy = terms::name(n, by);
        n.light(value);
        n.script.tag_row(value, format!("now {copy}"));
        if is_shared {
            format!(
                "A variable with this factor and offset has been made already, so {subject} \
                 becomes a copy of {copy}."
            )
        } else {
            format!(
                "The new variable always holds that value, so {subject} becomes a copy of {copy}."
            )
        }
    }
}

fn basic(n: &mut Narrator, phi: Value, versions: &[Value]) -> String {
    n.script.tag_row(phi, "basic".into());
    let mut updates = versions.to_vec();
    updates.retain(|&version| !n.func[version].is_phi());
    format!(
        "{} is a basic induction variable: only {} {} it, by an amount that the loop does not \
         change.",
        terms::quoted(n, phi),
        listed(updates.iter().map(|&update| n.instruction(update))),
        agreeing(&updates, "changes", "change")
    )
}

fn not_basic(n: &mut Narrator, phi: Value, reason: NotBasic) -> String {
    let name = terms::quoted(n, phi);
    match reason {
        NotBasic::Gets(value) => {
            let source =
                if n.func[value].is_phi() { terms::quoted(n, value) } else { n.instruction(value) };
            format!(
                "{name} is no basic induction variable: it is set from {source}, which does not \
                 just add an invariant to it, or subtract one."
            )
        }
        NotBasic::NeverUpdated => {
            format!("{name} is no basic induction variable: the loop never changes it.")
        }
        NotBasic::TooManyVersions => format!(
            "{name} is left alone: it has more than {} versions in the loop, which is the limit.",
            limits::INDUCTION_VERSIONS
        ),
    }
}

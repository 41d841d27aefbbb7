//! The words for promoting variables, and the exercise of placing their phis.

use phiscope_core::analysis::{Cfg, Obstacle};
use phiscope_core::edit::{PhiEvent, Subject};
use phiscope_core::ir::Block;
use phiscope_core::passes::vars_to_ssa::{MINIMAL, PASS, PromotionEvent, SEMI_PRUNED};
use phiscope_core::pipeline::Invocation;
use phiscope_protocol::{Error, SettingKind};
use serde::{Deserialize, Serialize};

use super::phi_builder;
use crate::explain::exercise::{Candidate, Decision, Exercise, Offer, decisions, exercise};
use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};
use crate::frame::Frame;

pub static EXPLANATION: Explanation = Explanation {
    pass: &PASS,
    teller: teller::<Words>,
    overlays: &[],
    exercises: &[exercise::<PlacePhis>()],
};

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = PromotionEvent;

    fn tell(&mut self, n: &mut Narrator, event: &PromotionEvent) -> String {
        match *event {
            PromotionEvent::StaysInMemory { ref name, obstacle } => {
                format!("`{name}` stays in memory: {}.", why_in_memory(obstacle))
            }
            PromotionEvent::Split { copy } => {
                format!("{} becomes a load and a store.", n.instruction(copy))
            }
        }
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

#[derive(Serialize, Deserialize)]
struct PlacePhis {
    variable: String,
    flavour: Flavour,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Flavour {
    Pruned,
    SemiPruned,
    Minimal,
}

impl Flavour {
    fn title(self) -> &'static str {
        match self {
            Self::Pruned => "pruned",
            Self::SemiPruned => "semi-pruned",
            Self::Minimal => "minimal",
        }
    }

    fn invocation(self) -> Invocation {
        match self {
            Self::Pruned => Invocation::new(&PASS, &[]),
            Self::SemiPruned => Invocation::new(&PASS, &[SEMI_PRUNED]),
            Self::Minimal => Invocation::new(&PASS, &[MINIMAL]),
        }
    }
}

impl Exercise for PlacePhis {
    const NAME: &str = "phis";
    const TITLE: &str = "Place the phis for a variable";
    const RANK: u8 = 20;
    const SETTINGS: &[(&str, SettingKind)] =
        &[("variable", SettingKind::Text), ("flavour", SettingKind::Text)];

    fn offers(frame: &Frame) -> Result<Vec<Offer<Self>>, Error> {
        // Minimal SSA has the most decisions, so what fits here fits in every flavour.
        let decided = decisions::<phi_builder::Words>(frame, &Flavour::Minimal.invocation())?;
        let variables = promoted_variables(&decided);
        if variables.is_empty() {
            let message = "at this step there is no variable that vars_to_ssa would promote";
            return Err(Error::whole(message));
        }
        let mut offers = Vec::new();
        for flavour in [Flavour::Pruned, Flavour::SemiPruned, Flavour::Minimal] {
            for &variable in &variables {
                offers.push(Offer {
                    heading: Some(flavour.title().into()),
                    label: variable.into(),
                    exercise: Self { variable: variable.into(), flavour },
                });
            }
        }
        Ok(offers)
    }

    fn question(&self) -> String {
        let flavour = self.flavour.title();
        format!("Mark the blocks that get a phi for `{}` in {flavour} SSA.", self.variable)
    }

    fn candidates(&self, frame: &Frame) -> Result<Vec<Candidate>, Error> {
        let variable = &self.variable;
        let decided = decisions::<phi_builder::Words>(frame, &self.flavour.invocation())?;
        if !promoted_variables(&decided).contains(&variable.as_str()) {
            return Err(Error::whole(format!(
                "at this step there is no variable `{variable}` that vars_to_ssa would promote"
            )));
        }
        let func = frame.func();
        let cfg = Cfg::new(func);
        let mut candidates = Vec::new();
        for &block in &func.layout {
            let name = func[block].label.to_string();
            let decision = decided.iter().find(|decision| self.decides(&decision.event, block));
            let reason = match decision {
                Some(decision) => decision.sentence.clone(),
                None if cfg.preds(block).len() > 1 => format!(
                    "Paths meet at {name}, but all bring the same `{variable}`: it is in the \
                     frontier of no write and no phi."
                ),
                None => format!(
                    "No two paths meet at {name}, so there is nothing for a phi to choose between."
                ),
            };
            let is_right =
                decision.is_some_and(|decision| matches!(decision.event, PhiEvent::Placed { .. }));
            candidates.push(Candidate { name, is_right, reason });
        }
        Ok(candidates)
    }
}

impl PlacePhis {
    /// Whether the event gives this block a phi for the variable, or denies it one.
    fn decides(&self, event: &PhiEvent, wanted: Block) -> bool {
        match event {
            PhiEvent::Placed { subject: Subject::Variable(name), block, .. }
            | PhiEvent::Pruned { subject: Subject::Variable(name), block, .. } => {
                **name == *self.variable && *block == wanted
            }
            _ => false,
        }
    }
}

fn promoted_variables(decided: &[Decision<PhiEvent>]) -> Vec<&str> {
    let mut names = Vec::new();
    for decision in decided {
        if let PhiEvent::Defined { subject: Subject::Variable(name), .. } = &decision.event {
            names.push(&**name);
        }
    }
    names.dedup();
    names
}

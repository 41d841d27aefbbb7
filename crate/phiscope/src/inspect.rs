//! What there is to say about a selected block or value.

use phiscope_core::analysis::{Cfg, Dominators, Frontiers};
use phiscope_core::ir::{Block, Id, Value};
use serde::{Deserialize, Serialize};

use crate::frame::Frame;
use crate::narrate::{self, counted, listed};
use crate::scene::{Light, Lights};
use crate::steps::Steps;

/// By key, so that it holds across steps even when the name changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selected {
    Block(u32),
    Value(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub name: String,
    pub facts: Vec<String>,
    pub lights: Lights,
    /// The block to keep under the eye.
    pub block: Option<u32>,
    /// The definition's line first, then the uses'.
    pub source_lines: Vec<u32>,
    /// For a phi: the step and the sentence that made it.
    pub decision: Option<(usize, Option<usize>)>,
}

pub fn find(frame: &Frame, name: &str) -> Option<Selected> {
    let block = frame.block_named(name).map(|block| Selected::Block(frame.keys.block(block)));
    let value = || frame.value_named(&format!("%{}", name.trim_start_matches('%')));
    block.or_else(|| Some(Selected::Value(frame.keys.value(value()?))))
}

pub fn inspect(
    steps: &Steps,
    step: usize,
    frame: &Frame,
    selected: Selected,
    shows_frontier: bool,
) -> Option<Inspection> {
    let func = frame.func();
    Some(match selected {
        Selected::Block(key) => block(
            frame,
            *func.layout.iter().find(|&&block| frame.keys.block(block) == key)?,
            shows_frontier,
        ),
        Selected::Value(key) => {
            let (home, found) = func.placed().find(|&(_, value)| frame.keys.value(value) == key)?;
            value(steps, step, frame, home, found)
        }
    })
}

fn block(frame: &Frame, block: Block, shows_frontier: bool) -> Inspection {
    let (func, key) = (frame.func(), frame.keys.block(block));
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(func, &cfg);
    let labels =
        |blocks: &[Block]| listed(blocks.iter().map(|&block| func[block].label.to_string()));
    let (above, frontiers) = (
        dominators.ancestors(block).skip(1).collect::<Vec<_>>(),
        Frontiers::new(func, &cfg, &dominators),
    );
    let facts = vec![
        format!("Comes from {}; goes to {}.", labels(cfg.preds(block)), labels(cfg.succs(block))),
        format!(
            "Strict dominators: {}. Frontier: {}.",
            labels(&above),
            labels(frontiers.of(block))
        ),
    ];
    let mut lights = Lights { blocks: vec![(key, Light::Focus)], ..Lights::default() };
    for (blocks, light) in [(frontiers.of(block), Light::Frontier), (&above, Light::Dominator)] {
        lights.blocks.extend(
            blocks.iter().filter(|_| shows_frontier).map(|&block| (frame.keys.block(block), light)),
        );
    }
    let source_lines = [func[block].line].into_iter().filter(|&line| line != 0).collect();
    Inspection {
        name: func[block].label.to_string(),
        facts,
        lights,
        block: Some(key),
        source_lines,
        decision: None,
    }
}

fn value(steps: &Steps, step: usize, frame: &Frame, home: Block, value: Value) -> Inspection {
    let func = frame.func();
    let users = func
        .placed()
        .filter(|&(_, user)| func[user].operands.iter().any(|operand| operand.value == value));
    let branches = func.layout.iter().filter(|&&block| func[block].seam.condition() == Some(value));
    let mut source_lines = vec![func[value].line];
    source_lines.extend(
        users.map(|(_, user)| func[user].line).chain(branches.map(|&block| func[block].seam_line)),
    );
    let uses = counted(source_lines.len() - 1, "use");
    source_lines.retain(|&line| line != 0);
    let size = match (func[value].size.bits, func[value].size.width) {
        (1, 1) => "a boolean".into(),
        (bits, 1) => format!("{bits} bits"),
        (bits, components) => format!("{components} × {}", counted(bits, "bit")),
    };
    let mut facts = vec![format!("Defined in {} as {size}, with {uses}.", func[home].label)];
    let why = func[value].is_phi().then(|| why(steps, step, frame, value));
    let decision = why.map(|(reason, decision)| {
        facts.insert(0, format!("Why is this here? {reason}"));
        decision
    });
    let lights = Lights { values: vec![frame.keys.value(value)], ..Lights::default() };
    Inspection {
        name: func.value_name(value).to_string(),
        facts,
        lights,
        block: Some(frame.keys.block(home)),
        source_lines,
        decision,
    }
}

/// Ids only grow, so the first step whose tables hold the phi is the one that made it.
fn why(steps: &Steps, step: usize, frame: &Frame, phi: Value) -> (String, (usize, Option<usize>)) {
    let (func, dump) = (frame.func(), steps.last_dump(step));
    let first = std::iter::successors(Some(phi), |&copy| func[copy].origin).last().unwrap_or(phi);
    let copied = if first == phi {
        String::new()
    } else {
        format!("It is a copy of {}. ", func.value_name(first))
    };
    let maker = (dump..=step)
        .find(|&step| first.index() < steps.list[step].values_made[frame.index])
        .unwrap_or(step);
    if maker == dump {
        let key = frame.keys.value(first);
        let has_it = |&step: &usize| {
            let earlier = Frame::new(steps, step, Some(&func.name));
            earlier.func().placed().any(|(_, value)| earlier.keys.value(value) == key)
        };
        let appeared = (0..dump).rev().take_while(has_it).last().unwrap_or(dump);
        let origin = if appeared == 0 {
            "the input".into()
        } else {
            format!("the dump after {}", steps.list[appeared].title)
        };
        return (format!("{copied}It came with {origin}."), (appeared, None));
    }
    let story = narrate::story(steps, maker, Some(&func.name), Some(first));
    let sentence = story.ghosts.iter().find(|ghost| ghost.phi == first).map(|ghost| ghost.sentence);
    let reason = sentence
        .map_or("an edge brought a second value here.", |sentence| &story.sentences[sentence].text);
    (format!("{copied}In {}: {reason}", steps.list[maker].title), (maker, sentence))
}

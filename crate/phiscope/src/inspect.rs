//! What there is to say about a selected block, value or word.

use phiscope_core::analysis::{Cfg, Dominators, Frontiers};
use phiscope_core::ir::{Block, Function, Id, Value};
use serde::{Deserialize, Serialize};

use crate::find::{self, Selected};
use crate::frame::Frame;
use crate::narrate::{self, counted, listed};
use crate::scene::{self, Light, Lights};
use crate::state::{Overlay, State};
use crate::steps::Steps;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub name: String,
    /// The step that this is about, if the selection is not in the one that was asked for.
    pub other_step: Option<usize>,
    /// The headers of the folded loops that hide it.
    pub hidden_by: Vec<String>,
    pub facts: Vec<String>,
    pub lights: Lights,
    /// The block to keep under the eye.
    pub block: Option<u32>,
    /// The definition's line first, then the uses'.
    pub source_lines: Vec<u32>,
    /// For a phi: the step and the sentence that made it.
    pub decision: Option<(usize, Option<usize>)>,
}

/// `held` is what the name stood for a moment ago. Returns what it stands for now.
pub fn inspect(
    steps: &Steps,
    step: usize,
    state: &State,
    name: &str,
    held: Option<Selected>,
) -> (Option<Selected>, Inspection) {
    // Besides its own, the screen shows rows of the compared step and of the one before.
    let others = [state.selection_step, state.compared, step.checked_sub(1)];
    let others: Vec<_> = others.into_iter().flatten().map(|at| steps.nearest(Some(at))).collect();
    let function = Frame::new(steps, step, state.function.as_deref()).func().name.clone();
    let frame_at = |at| Frame::new(steps, at, Some(&function));
    let describe = |selected| {
        let mut places = [step].into_iter().chain(others.iter().copied());
        places.find_map(|at| Some((at, inspect_at(steps, at, &frame_at(at), state, selected)?)))
    };
    let resolve = || {
        let named_in = steps.nearest(state.selection_step.or(Some(step)));
        let mut places = [named_in, step].into_iter().chain(others.iter().copied());
        places.find_map(|at| find::find(&frame_at(at), name))
    };
    let look = |selected| Some((selected, describe(selected)?));
    let Some((selected, (at, mut inspection))) = held.and_then(look).or_else(|| look(resolve()?))
    else {
        let facts = vec!["It is not in the function at this step.".into()];
        return (None, Inspection { name: name.into(), facts, ..Inspection::default() });
    };
    if at != step {
        let title = &steps.list[at].title;
        inspection.facts.insert(0, format!("Not in this step. In step {at}, `{title}`:"));
        inspection.other_step = Some(at);
    }
    if !state.folded.is_empty() {
        inspection.hidden_by = scene::headers_around(&frame_at(at), &inspection.lights);
    }
    (Some(selected), inspection)
}

fn inspect_at(
    steps: &Steps,
    step: usize,
    frame: &Frame,
    state: &State,
    selected: Selected,
) -> Option<Inspection> {
    let func = frame.func();
    match selected {
        Selected::Block(key) if key == frame.keys.block(Function::END) => Some(end(frame)),
        Selected::Block(key) => {
            let &found = func.layout.iter().find(|&&block| frame.keys.block(block) == key)?;
            Some(block(frame, found, state.overlays.contains(&Overlay::Frontier)))
        }
        Selected::Value(key) => {
            let (home, found) = func.placed().find(|&(_, value)| frame.keys.value(value) == key)?;
            Some(value(steps, step, frame, home, found))
        }
        Selected::Word => word(frame, state.selection.as_deref()?),
    }
}

fn word(frame: &Frame, word: &str) -> Option<Inspection> {
    let func = frame.func();
    let found = find::occurrences(frame, word);
    let first = found.iter().find(|row| row.defines_version).or(found.first())?;
    let mut inspection = Inspection {
        name: word.into(),
        block: Some(frame.keys.block(first.block)),
        ..Inspection::default()
    };
    let mut labels = Vec::new();
    let mut versions = Vec::new();
    for row in &found {
        labels.push(func[row.block].label.to_string());
        inspection.lights.rows.push((frame.keys.value(row.value), Light::Context));
        if func[row.value].line != 0 {
            inspection.source_lines.push(func[row.value].line);
        }
        if row.defines_version {
            versions.push(func.value_name(row.value).to_string());
        }
    }
    labels.dedup();
    let lines = counted(found.len(), "line");
    inspection.facts.push(format!("It is on {lines}, in {}.", listed(labels.into_iter())));
    if !versions.is_empty() {
        inspection.facts.push(format!("In SSA it is {}.", listed(versions.into_iter())));
    }
    Some(inspection)
}

fn end(frame: &Frame) -> Inspection {
    let func = frame.func();
    let key = frame.keys.block(Function::END);
    let cfg = Cfg::new(func);
    let fact = match cfg.preds(Function::END) {
        [] => "No path ends the function.".into(),
        preds => {
            let labels = preds.iter().map(|&pred| func[pred].label.to_string());
            format!("The function ends here, after {}.", listed(labels))
        }
    };
    Inspection {
        name: func[Function::END].label.to_string(),
        facts: vec![fact],
        lights: Lights { blocks: vec![(key, Light::Focus)], ..Lights::default() },
        block: Some(key),
        ..Inspection::default()
    }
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
        ..Inspection::default()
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
        ..Inspection::default()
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

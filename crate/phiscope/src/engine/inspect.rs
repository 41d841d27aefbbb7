//! What there is to say about a selected block, value or word.

use phiscope_core::analysis::{Cfg, Dominators, Frontiers};
use phiscope_core::ir::{Block, Function, Id, Lines, Value};
use phiscope_protocol::scene::{Light, Lights};
use phiscope_protocol::wording::{counted, lines_in_words};
use phiscope_protocol::{Decision, Inspection, Overlay, View};

use super::find::{self, Selected};
use crate::explain::listed;
use crate::frame::{BlockLines, Frame, lines_of_row};
use crate::timeline::Steps;

/// `None` if the frame, which is of this step, does not have it.
pub fn inspect(
    steps: &Steps,
    step: usize,
    frame: &Frame,
    view: &View,
    selected: Selected,
) -> Option<Inspection> {
    let func = frame.func();
    let keys = &frame.keys;
    match selected {
        Selected::Block(key) if key == keys.block(Function::END) => Some(of_end(frame)),
        Selected::Block(key) => {
            let &block = func.layout.iter().find(|&&block| keys.block(block) == key)?;
            Some(of_block(frame, block, view))
        }
        Selected::Value(key) => {
            let (block, value) = func.placed().find(|&(_, value)| keys.value(value) == key)?;
            let mut inspection = of_value(frame, block, value);
            if func[value].is_phi() {
                let origin = origin_of_phi(steps, step, frame, value);
                inspection.facts.insert(0, format!("Why is this here? {}", origin.reason));
                inspection.decision = Some(origin.decision);
            }
            Some(inspection)
        }
        Selected::Word => of_word(frame, view.selection.as_deref()?),
    }
}

fn of_word(frame: &Frame, word: &str) -> Option<Inspection> {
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
    let form = frame.short_form();
    for row in &found {
        labels.push(func[row.block].label.to_string());
        inspection.lights.rows.push((frame.keys.value(row.value), Light::Context));
        inspection.source_lines.extend(func.lines(row.value).own);
        if row.defines_version {
            versions.push(form.name(row.value));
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

/// The frontier overlay follows the selection, and shows nothing until that is a block.
pub fn overlay_hint(view: &View, inspection: Option<&Inspection>) -> Option<String> {
    let has_block = inspection.is_some_and(|selected| !selected.lights.blocks.is_empty());
    if has_block || !view.overlays.contains(&Overlay::FRONTIER) {
        return None;
    }
    Some("Click a block's label to see its dominators and frontier.".into())
}

fn of_end(frame: &Frame) -> Inspection {
    let func = frame.func();
    let key = frame.keys.block(Function::END);
    let cfg = Cfg::new(func);
    let fact = match cfg.preds(Function::END) {
        [] => "No path ends the function.".into(),
        preds => format!("The function ends here, after {}.", labels(func, preds)),
    };
    Inspection {
        name: func[Function::END].label.to_string(),
        facts: vec![fact],
        lights: Lights { blocks: vec![(key, Light::Focus)], ..Lights::default() },
        block: Some(key),
        ..Inspection::default()
    }
}

fn of_block(frame: &Frame, block: Block, view: &View) -> Inspection {
    let func = frame.func();
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(func, &cfg);
    let frontiers = Frontiers::new(func, &cfg, &dominators);
    let strict_dominators: Vec<_> = dominators.ancestors(block).skip(1).collect();
    let frontier = frontiers.of(block);

    let preds = labels(func, cfg.preds(block));
    let succs = labels(func, cfg.succs(block));
    let above = labels(func, &strict_dominators);
    let facts = vec![
        format!("Comes from {preds}; goes to {succs}."),
        format!("Strict dominators: {above}. Frontier: {}.", labels(func, frontier)),
    ];

    let key = frame.keys.block(block);
    let mut lights = Lights { blocks: vec![(key, Light::Focus)], ..Lights::default() };
    if view.overlays.contains(&Overlay::FRONTIER) {
        for &member in frontier {
            lights.blocks.push((frame.keys.block(member), Light::Frontier));
        }
        for &dominator in &strict_dominators {
            lights.blocks.push((frame.keys.block(dominator), Light::Dominator));
        }
    }
    Inspection {
        name: func[block].label.to_string(),
        facts,
        lights,
        block: Some(key),
        source_lines: BlockLines::new(func).of_block(block),
        ..Inspection::default()
    }
}

fn of_value(frame: &Frame, def_block: Block, value: Value) -> Inspection {
    let func = frame.func();
    let form = frame.short_form();
    let lines_of_uses = lines_of_uses(func, value);
    let uses = counted(lines_of_uses.len(), "use");
    let size = match (func[value].size.bits, func[value].size.width) {
        (1, 1) => "a boolean".into(),
        (_, 1) if form.is_textbook() && func[value].as_deref().is_some() => "an address".into(),
        (bits, 1) => format!("{bits} bits"),
        (bits, components) => format!("{components} × {}", counted(bits, "bit")),
    };
    let mut source_lines = lines_of_row(func, &[value]);
    source_lines.extend(lines_of_uses.into_iter().flatten());
    let mut facts = vec![format!("Defined in {} as {size}, with {uses}.", func[def_block].label)];
    facts.extend(place_in_source(func, value));
    Inspection {
        // What has no name in this notation can still be selected by its short one.
        name: if form.is_hidden(value) {
            func.value_name(value).to_string()
        } else {
            form.name(value)
        },
        facts,
        lights: Lights { values: vec![frame.keys.value(value)], ..Lights::default() },
        block: Some(frame.keys.block(def_block)),
        source_lines,
        ..Inspection::default()
    }
}

fn place_in_source(func: &Function, value: Value) -> Option<String> {
    let Lines { own, calls } = func.lines(value);
    let calls = lines_in_words(&Vec::from_iter(calls));
    let Some(own) = lines_in_words(&Vec::from_iter(own)) else {
        return calls.map(|calls| format!("It was inlined at {calls}."));
    };
    let is_made = func[value].span.line().is_none();
    let verb = if func[value].is_phi() && is_made { "merges values from" } else { "comes from" };
    let inlined = calls.map(|calls| format!(", inlined at {calls}")).unwrap_or_default();
    Some(format!("It {verb} {own}{inlined}."))
}

/// One for each instruction and each branch that reads the value.
fn lines_of_uses(func: &Function, value: Value) -> Vec<Option<u32>> {
    let mut lines = Vec::new();
    for (_, user) in func.placed() {
        if func[user].operands.iter().any(|operand| operand.value == value) {
            lines.push(func.line(user));
        }
    }
    for &block in &func.layout {
        if func[block].seam.condition() == Some(value) {
            lines.push(func[block].seam_span.line());
        }
    }
    lines
}

fn labels(func: &Function, blocks: &[Block]) -> String {
    listed(blocks.iter().map(|&block| func[block].label.to_string()))
}

struct PhiOrigin {
    reason: String,
    decision: Decision,
}

fn origin_of_phi(steps: &Steps, step: usize, frame: &Frame, phi: Value) -> PhiOrigin {
    let func = frame.func();
    let mut original = phi;
    while let Some(copied) = func[original].origin {
        original = copied;
    }
    // Ids only grow, so the first step whose tables hold the phi is the one that made it.
    let dump = steps.last_dump(step);
    let holds_it = |&at: &usize| {
        let values_made = &steps.counts[at].values_made;
        // Where functions have been removed since, this one had another index.
        let is_same_list = values_made.len() == frame.module.functions.len();
        let index =
            if is_same_list { frame.index } else { steps.frame(at, Some(&func.name)).index };
        original.index() < values_made[index]
    };
    let maker = (dump..=step).find(holds_it).unwrap_or(step);
    let mut origin = if maker == dump {
        origin_in_dumps(steps, dump, frame, original)
    } else {
        origin_in_pass(steps, maker, func, original)
    };
    if original != phi {
        origin.reason =
            format!("It is a copy of {}. {}", frame.short_form().name(original), origin.reason);
    }
    origin
}

/// The first of the dumps in a row that have the phi.
fn origin_in_dumps(steps: &Steps, last_dump: usize, frame: &Frame, phi: Value) -> PhiOrigin {
    let key = frame.keys.value(phi);
    let mut step = last_dump;
    while step > 0 && has_value(&steps.frame(step - 1, Some(&frame.func().name)), key) {
        step -= 1;
    }
    let reason = match step {
        0 => "It came with the input.".into(),
        _ => format!("It came with the dump after {}.", steps.list[step].title),
    };
    PhiOrigin { reason, decision: Decision { step, event: None } }
}

fn origin_in_pass(steps: &Steps, step: usize, func: &Function, phi: Value) -> PhiOrigin {
    let story = steps.story(step, Some(&func.name), Some(phi));
    let event = story.ghosts.iter().find(|ghost| ghost.phi == phi).map(|ghost| ghost.sentence);
    let sentence = match event {
        Some(event) => &story.sentences[event].text,
        None => "the pass gives no reason for it.",
    };
    let reason = format!("In {}: {sentence}", steps.list[step].title);
    PhiOrigin { reason, decision: Decision { step, event } }
}

fn has_value(frame: &Frame, key: u32) -> bool {
    frame.func().placed().any(|(_, value)| frame.keys.value(value) == key)
}

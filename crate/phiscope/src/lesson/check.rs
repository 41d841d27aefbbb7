//! Runs each page of a lesson, to find the settings that name what is not there.

use std::rc::Rc;

use phiscope_core::analysis::{Cfg, Loops};
use phiscope_core::pipeline::Pipeline;

use super::{Blocks, Page, misspelt, mistake, read};
use crate::frame::Frame;
use crate::inputs::Asked;
use crate::source::Source;
use crate::steps::Steps;
use crate::{Error, exercise, find, narrate};

/// The name of a setting, and what is wrong with it.
type Complaint = (&'static str, String);

/// Every mistake, with its line in the lesson's file.
pub fn check(all: &[Blocks]) -> Vec<Error> {
    let mut mistakes = Vec::new();
    for (page, blocks) in read(all).iter().zip(all) {
        let mut found = page.mistakes.clone();
        match steps_of(page, blocks) {
            Err(mistake) => found.push(mistake),
            // What is missing may well follow from a setting that was not read.
            Ok(_) if !found.is_empty() => {}
            Ok(steps) => {
                for (name, message) in complaints(page, &steps) {
                    found.push(mistake(line_of(name, page, blocks), message));
                }
            }
        }
        // Pages share their program and their lasting settings.
        found.retain(|mistake| !mistakes.contains(mistake));
        mistakes.extend(found);
    }
    mistakes
}

fn line_of(setting: &str, page: &Page, blocks: &Blocks) -> u32 {
    page.setting(setting).map_or(blocks.show.line, |setting| setting.line)
}

fn steps_of(page: &Page, blocks: &Blocks) -> Result<Steps, Error> {
    let Some(program) = &blocks.program else {
        return Err(mistake(blocks.show.line, "no `program` block comes before this page"));
    };
    if let Err(error) = Pipeline::parse(&page.state.pipeline) {
        return Err(mistake(line_of("pipeline", page, blocks), error.message));
    }
    let in_program = |error: Error| Error { line: program.line + error.line, ..error };
    let source = Source::open_text(&page.state.source, page.state.language).map_err(in_program)?;
    Steps::new(Rc::new(source), &page.state, &mut |_| ()).map_err(in_program)
}

fn complaints(page: &Page, steps: &Steps) -> Vec<Complaint> {
    let state = &page.state;
    let mut complaints = Vec::new();
    match Asked::also(&state.inputs, &steps.source) {
        Err(error) => complaints.push(("inputs", error.message)),
        Ok(asked) => {
            let lanes = asked.for_run(&steps.source).lanes;
            complaints.extend(out_of_range("lane", "lane", Some(state.lane), lanes));
        }
    }
    let shaders = steps.source.shader_titles().len();
    complaints.extend(out_of_range("shader", "shader", Some(state.shader), shaders));
    let dumps = steps.source.passes(steps.shader).len();
    complaints.extend(out_of_range("dump", "dump", state.dump, dumps));
    complaints.extend(out_of_range("step", "step", state.step, steps.list.len()));
    complaints.extend(out_of_range("compared", "step", state.compared, steps.list.len()));

    let step = steps.nearest(state.step);
    let frame = Frame::new(steps, step, state.function.as_deref());
    if let Some(name) = state.function.as_ref().filter(|name| **name != frame.func().name) {
        let known: Vec<_> = frame.module.functions.iter().map(|func| &*func.name).collect();
        complaints.push(("function", misspelt("function", name, &known)));
    }
    if let Some(name) = state.selection.as_ref().filter(|name| find::find(&frame, name).is_none()) {
        complaints.push(("selection", format!("there is no `{name}` at step {step}")));
    }
    complaints.extend(unknown_loop(&frame, &state.folded));
    if let Some(exercise) = &state.exercise
        && let Err(error) = exercise::sheet(&frame, exercise, None)
    {
        complaints.push(("exercise", error.message));
    }
    if page.decision.is_some() || state.event.is_some() {
        let sentences = narrate::story(steps, step, state.function.as_deref(), None).sentences;
        complaints.extend(out_of_range("event", "decision", state.event, sentences.len()));
        if let Some(words) = &page.decision
            && !sentences.iter().any(|sentence| sentence.text.contains(words))
        {
            let title = &steps.list[step].title;
            let message = format!("no decision of step {step}, {title}, has the words “{words}”");
            complaints.push(("decision", message));
        }
    }
    complaints
}

fn out_of_range(
    setting: &'static str,
    noun: &str,
    index: Option<usize>,
    count: usize,
) -> Option<Complaint> {
    let index = index.filter(|&index| index >= count)?;
    match count.checked_sub(1) {
        Some(last) => Some((setting, format!("there is no {noun} {index}; the last is {last}"))),
        None => Some((setting, format!("there is no {noun} here"))),
    }
}

fn unknown_loop(frame: &Frame, folded: &[String]) -> Option<Complaint> {
    let func = frame.func();
    let loops = Loops::new(func, &Cfg::new(func));
    let headers: Vec<_> =
        loops.all.iter().map(|(id, _)| func[loops.header(id)].label.to_string()).collect();
    let unknown = folded.iter().find(|label| !headers.contains(label))?;
    Some(("folded", format!("no loop has the header `{unknown}`")))
}

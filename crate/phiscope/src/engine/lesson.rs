//! Runs each page of a lesson, to find the settings that name what is not there.

use std::rc::Rc;

use phiscope_core::analysis::{Cfg, Loops};
use phiscope_protocol::Error;
use phiscope_protocol::lesson::{self, Blocks, Page, SettingName};
use phiscope_protocol::wording::misspelt;

use super::catalogue::catalogue;
use super::find::find;
use crate::check::inputs::InputChoice;
use crate::explain;
use crate::frame::Frame;
use crate::timeline::{FrontEnds, Source, Steps, pipeline};

/// Every mistake, with its line in the lesson's file.
pub fn check(all: &[Blocks], front_ends: &dyn FrontEnds) -> Vec<Error> {
    let mut mistakes = Vec::new();
    for (page, blocks) in lesson::read(all, &catalogue()).iter().zip(all) {
        let mut found = page.mistakes.clone();
        match steps_of(page, blocks, front_ends) {
            Err(mistake) => found.push(mistake),
            Ok(steps) if found.is_empty() => found = PageCheck::run(page, &steps),
            // What is missing may well follow from a setting that was not read.
            Ok(_) => {}
        }
        // Pages share their program and their lasting settings.
        found.retain(|mistake| !mistakes.contains(mistake));
        mistakes.extend(found);
    }
    mistakes
}

fn steps_of(page: &Page, blocks: &Blocks, front_ends: &dyn FrontEnds) -> Result<Steps, Error> {
    let Some(fence) = &blocks.program else {
        return Err(Error::on_line(blocks.show.line, "no `program` block comes before this page"));
    };
    let program = &page.state.program;
    if let Err(error) = pipeline::parse(&program.pipeline) {
        return Err(Error::on_line(page.line_of(SettingName::Pipeline), error.message));
    }
    let in_file = |error: Error| Error::at(fence.line + error.line, error.column, error.message);
    let source = Source::open(&program.source, program.language, front_ends).map_err(in_file)?;
    Steps::new(Rc::new(source), program, &mut |_| ()).map_err(in_file)
}

struct PageCheck<'a> {
    page: &'a Page,
    steps: &'a Steps,
    step: usize,
    frame: Frame,
    mistakes: Vec<Error>,
}

impl<'a> PageCheck<'a> {
    fn run(page: &'a Page, steps: &'a Steps) -> Vec<Error> {
        let step = steps.nearest(page.state.view.step);
        let frame = steps.frame(step, page.state.view.function.as_deref());
        let mut check = Self { page, steps, step, frame, mistakes: Vec::new() };
        check.inputs_and_lane();
        check.numbers();
        check.function();
        check.selection();
        check.folded_loops();
        check.exercise();
        check.decision();
        check.mistakes
    }

    fn inputs_and_lane(&mut self) {
        let state = &self.page.state;
        let source = &self.steps.source;
        match InputChoice::of(&state.running, source, self.steps.shader) {
            Ok(asked) => {
                let lanes = asked.for_run(source, &self.steps.module(0)).lanes;
                self.index(SettingName::Lane, "lane", Some(state.view.lane), lanes);
            }
            Err(error) => self.complain(SettingName::Inputs, error.message),
        }
    }

    fn numbers(&mut self) {
        let state = &self.page.state;
        let steps = self.steps;
        let shaders = steps.source.shader_titles().len();
        self.index(SettingName::Shader, "shader", Some(state.program.shader), shaders);
        self.index(
            SettingName::Dump,
            "dump",
            state.program.dump,
            steps.source.dump_count(steps.shader),
        );
        self.index(SettingName::Step, "step", state.view.step, steps.list.len());
        self.index(SettingName::Compared, "step", state.view.compared, steps.list.len());
    }

    fn function(&mut self) {
        let Some(name) = &self.page.state.view.function else { return };
        if *name != self.frame.func().name {
            let known: Vec<_> =
                self.frame.module.functions.iter().map(|func| &*func.name).collect();
            self.complain(SettingName::Function, misspelt("function", name, &known));
        }
    }

    fn selection(&mut self) {
        let Some(name) = &self.page.state.view.selection else { return };
        if find(&self.frame, name).is_none() {
            self.complain(
                SettingName::Selection,
                format!("there is no `{name}` at step {}", self.step),
            );
        }
    }

    fn folded_loops(&mut self) {
        let func = self.frame.func();
        let loops = Loops::new(func, &Cfg::new(func));
        let headers: Vec<_> =
            loops.all.keys().map(|id| func[loops.header(id)].label.to_string()).collect();
        let folded = &self.page.state.view.folded;
        if let Some(unknown) = folded.iter().find(|label| !headers.contains(label)) {
            self.complain(SettingName::Folded, format!("no loop has the header `{unknown}`"));
        }
    }

    fn exercise(&mut self) {
        let Some(exercise) = &self.page.state.view.exercise else { return };
        if let Err(error) = explain::sheet(&self.frame, exercise, None) {
            self.complain(SettingName::Exercise, error.message);
        }
    }

    fn decision(&mut self) {
        let view = &self.page.state.view;
        if self.page.decision.is_none() && view.event.is_none() {
            return;
        }
        let step = self.step;
        let sentences = self.steps.story(step, view.function.as_deref(), None).sentences;
        self.index(SettingName::Event, "decision", view.event, sentences.len());
        if let Some(words) = &self.page.decision
            && !sentences.iter().any(|sentence| sentence.text.contains(words))
        {
            let title = &self.steps.list[step].title;
            let message = format!("no decision of step {step}, {title}, has the words “{words}”");
            self.complain(SettingName::Decision, message);
        }
    }

    /// A setting that picks one of `count` things, which `noun` names.
    fn index(&mut self, setting: SettingName, noun: &str, index: Option<usize>, count: usize) {
        let Some(index) = index.filter(|&index| index >= count) else { return };
        let message = match count.checked_sub(1) {
            Some(last) => format!("there is no {noun} {index}; the last is {last}"),
            None => format!("there is no {noun} here"),
        };
        self.complain(setting, message);
    }

    fn complain(&mut self, setting: SettingName, message: String) {
        self.mistakes.push(Error::on_line(self.page.line_of(setting), message));
    }
}

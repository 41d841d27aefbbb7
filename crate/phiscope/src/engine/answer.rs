//! From a request to its reply.

use std::rc::Rc;

use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Notation;
use phiscope_core::text::print_short;
use phiscope_protocol::files::{self, File};
use phiscope_protocol::{
    Error, Fault, Language, PrintedStep, Program, Reply, Request, Running, State, Target, Verdict,
    VerdictKind, View, Work,
};

use super::catalogue::catalogue;
use super::lesson;
use super::memo::Memo;
use super::screen::Screen;
use crate::check::inputs::InputChoice;
use crate::check::{reproducer, verdict};
use crate::timeline::{
    FrontEnds, Glsl, Source, Steps, function_index, languages_of, pipeline, print_in,
};

pub struct Engine {
    front_ends: Rc<dyn FrontEnds>,
    /// That of the last request. The next may leave it out.
    last_source: Rc<[u8]>,
    source: Memo<SourceKey, Rc<Source>>,
    steps: Memo<(Program, Notation), Rc<Steps>>,
    screen: Screen,
}

#[derive(PartialEq)]
struct SourceKey {
    bytes: Rc<[u8]>,
    language: Option<Language>,
}

struct Failure {
    fault: Fault,
    error: Error,
}

/// It gets the replies that say more is to come.
type Sender<'a> = &'a mut dyn FnMut(Reply);

impl Engine {
    pub fn new(front_ends: Rc<dyn FrontEnds>) -> Self {
        Self {
            front_ends,
            last_source: Rc::default(),
            source: Memo::default(),
            steps: Memo::default(),
            screen: Screen::default(),
        }
    }

    /// Returns the last reply.
    pub fn answer(&mut self, request: Request, send: Sender) -> Reply {
        let state = request.state(&self.last_source);
        self.last_source = state.program.source.clone();
        match self.work(request.work, &state, send) {
            Ok(reply) => reply,
            Err(Failure { fault, error }) => Reply::Failed(fault, error),
        }
    }

    /// A language whose reader the request needs, and that is not at hand. A lesson may need several.
    pub fn front_end_needed(&self, request: &Request) -> Option<Language> {
        match &request.work {
            Work::Catalogue => None,
            Work::CheckLesson(blocks) => {
                let pages = phiscope_protocol::lesson::read(blocks, &catalogue());
                pages.iter().find_map(|page| self.missing_front_end(&page.state.program))
            }
            Work::Show(_)
            | Work::Check(_)
            | Work::Reduce(_)
            | Work::Print
            | Work::PrintGlsl
            | Work::PrintInput => self.missing_front_end(&request.state(&self.last_source).program),
        }
    }

    fn missing_front_end(&self, program: &Program) -> Option<Language> {
        let is_open = self.source.get(&SourceKey::of(program)).is_some();
        if is_open {
            return None;
        }
        let mut languages = languages_of(&program.source, program.language).into_iter();
        languages.find(|&language| language != Language::Nir && !self.front_ends.has(language))
    }

    fn work(&mut self, work: Work, state: &State, send: Sender) -> Result<Reply, Failure> {
        match work {
            Work::Show(showing) => {
                let steps = self.steps(state, send)?;
                Ok(Reply::Shown(Box::new(self.screen.show(&steps, state, &showing))))
            }
            Work::Check(target) => {
                let steps = self.steps(state, send)?;
                let verdict = check(&steps, &state.running, target).map_err(Failure::of_work)?;
                Ok(Reply::Checked(target, verdict))
            }
            Work::Reduce(target) => {
                let steps = self.steps(state, send)?;
                let smallest =
                    reduce(&steps, &state.running, target, send).map_err(Failure::of_work)?;
                Ok(Reply::Reduced(Box::new(smallest)))
            }
            Work::Print => {
                let steps = self.steps(state, send)?;
                let syntax = state.view.syntax.unwrap_or(steps.source.language.syntax());
                let text = print_in(syntax, &steps.module(steps.nearest(state.view.step)));
                Ok(Reply::Printed(printed(&steps, &state.view, text, "nir")))
            }
            Work::PrintGlsl => {
                let steps = self.steps(state, send)?;
                let module = steps.module(steps.nearest(state.view.step));
                let Glsl { text, stage } =
                    self.front_ends.write_glsl(&module).map_err(Failure::of_export)?;
                Ok(Reply::Printed(printed(&steps, &state.view, text, stage.extension())))
            }
            Work::PrintInput => {
                let source = self.source(&state.program)?;
                let text = print_input(&source, &state.program).map_err(Failure::of_source)?;
                Ok(Reply::PrintedInput(text))
            }
            Work::CheckLesson(blocks) => {
                Ok(Reply::LessonChecked(lesson::check(&blocks, &*self.front_ends)))
            }
            Work::Catalogue => Ok(Reply::Catalogue(Rc::new(catalogue()))),
        }
    }

    fn source(&mut self, program: &Program) -> Result<Rc<Source>, Failure> {
        let open =
            || Source::open(&program.source, program.language, &*self.front_ends).map(Rc::new);
        self.source.get_or_try(SourceKey::of(program), open).map_err(|error| {
            let language = languages_of(&program.source, program.language).first().copied();
            let of_shader =
                language.filter(|found| matches!(found, Language::Glsl(_) | Language::Wgsl));
            Failure { fault: Fault::Source(of_shader), error }
        })
    }

    fn steps(&mut self, state: &State, send: Sender) -> Result<Rc<Steps>, Failure> {
        let program = &state.program;
        let source = self.source(program)?;
        let notation = source.notation(state.view.syntax);
        let make = || make_steps(source, program, notation, send);
        self.steps.get_or_try((program.clone(), notation), make)
    }
}

impl Failure {
    fn of_source(error: Error) -> Self {
        Self { fault: Fault::Source(None), error }
    }

    fn of_work(error: Error) -> Self {
        Self { fault: Fault::Work, error }
    }

    /// The page shows only the message, so that has to say the line.
    fn of_export(Diagnostic { line, message, .. }: Diagnostic) -> Self {
        let place = if line == 0 { String::new() } else { format!("line {line}: ") };
        Self::of_work(Error::whole(format!("Not exported: {place}{message}.")))
    }
}

impl SourceKey {
    fn of(program: &Program) -> Self {
        Self { bytes: program.source.clone(), language: program.language }
    }
}

fn make_steps(
    source: Rc<Source>,
    program: &Program,
    notation: Notation,
    send: Sender,
) -> Result<Rc<Steps>, Failure> {
    if let Err(error) = pipeline::parse(&program.pipeline) {
        return Err(Failure { fault: Fault::Pipeline, error: error.into() });
    }
    let mut progress = |text: &str| send(Reply::Progress(text.into()));
    let steps =
        Steps::in_notation(source, program, notation, &mut progress).map_err(Failure::of_source)?;
    Ok(Rc::new(steps))
}

fn check(steps: &Steps, running: &Running, target: Target) -> Result<Verdict, Error> {
    refuse_missing_step(steps, target)?;
    let read = InputChoice::of(running, &steps.source, steps.shader);
    let asked = &read.clone().unwrap_or_default();
    let mut verdict = match target {
        Target::Step(step) => verdict::of_step(steps, step, asked),
        Target::Machines => verdict::of_machines(steps, asked),
    };
    let has_run = matches!(verdict.kind, VerdictKind::Agrees | VerdictKind::Inconclusive);
    if has_run && read.is_err() {
        verdict.summary += "; the inputs on the Run tab cannot be read, and were not tried";
    }
    Ok(verdict)
}

fn reduce(steps: &Steps, running: &Running, target: Target, send: Sender) -> Result<State, Error> {
    refuse_missing_step(steps, target)?;
    let asked = InputChoice::of(running, &steps.source, steps.shader).unwrap_or_default();
    let mut progress = |smaller: &State| send(Reply::Smaller(Box::new(smaller.clone())));
    reproducer::shrink(steps, running, &asked, target, &mut progress)
}

fn printed(steps: &Steps, view: &View, text: String, extension: &str) -> PrintedStep {
    let step = steps.nearest(view.step);
    let module = steps.module(step);
    let function =
        function_index(&module, view.function.as_deref().or(steps.focus(step).as_deref()));
    PrintedStep {
        step,
        title: steps.list[step].title.clone(),
        function: module.functions[function].name.clone(),
        text,
        extension: extension.into(),
    }
}

/// Of two files, one that is text already stays as it is.
fn print_input(source: &Source, program: &Program) -> Result<String, Error> {
    let shader = source.nearest_shader(program.shader);
    let Some(pair) = files::split(&program.source) else { return print_dump(source, shader, 0) };
    let mut texts = Vec::new();
    for (dump, file) in pair.iter().enumerate() {
        if file.is_binary() {
            texts.push(print_dump(source, shader, dump)?.into_bytes());
        } else {
            texts.push(file.bytes.to_vec());
        }
    }
    let joined =
        files::join(File { bytes: &texts[0], ..pair[0] }, File { bytes: &texts[1], ..pair[1] });
    Ok(String::from_utf8_lossy(&joined).into())
}

fn print_dump(source: &Source, shader: usize, dump: usize) -> Result<String, Error> {
    let input = source.parse(shader, dump)?;
    let mut text = String::new();
    for note in &input.notes {
        text += &format!("// {}\n", note.message.replace('\n', " "));
    }
    Ok(text + &print_short(&input.module))
}

fn refuse_missing_step(steps: &Steps, target: Target) -> Result<(), Error> {
    match target {
        Target::Step(step) if step > steps.last() => {
            Err(Error::whole(format!("there is no step {step}; the last is {}", steps.last())))
        }
        _ => Ok(()),
    }
}

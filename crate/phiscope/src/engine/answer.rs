//! From a request to its reply.

use std::rc::Rc;

use phiscope_core::text::{print_mesa, print_short};
use phiscope_protocol::{
    Error, Language, Program, Reply, Request, Running, State, Syntax, Target, Verdict, VerdictKind,
    View, Work,
};

use super::catalogue::catalogue;
use super::lesson;
use super::memo::Memo;
use super::screen::Screen;
use crate::check::inputs::InputChoice;
use crate::check::{reproducer, verdict};
use crate::timeline::{FrontEnds, Source, Steps, language_of};

pub struct Engine {
    front_ends: Rc<dyn FrontEnds>,
    /// That of the last request. The next may leave it out.
    last_source: Rc<[u8]>,
    source: Memo<SourceKey, Rc<Source>>,
    steps: Memo<Program, Rc<Steps>>,
    screen: Screen,
}

#[derive(PartialEq)]
struct SourceKey {
    bytes: Rc<[u8]>,
    language: Option<Language>,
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
        self.work(request.work, &state, send).unwrap_or_else(Reply::Failed)
    }

    /// A language whose reader the request needs, and that is not at hand. A lesson may need several.
    pub fn front_end_needed(&self, request: &Request) -> Option<Language> {
        match &request.work {
            Work::Catalogue => None,
            Work::CheckLesson(blocks) => {
                let pages = phiscope_protocol::lesson::read(blocks, &catalogue());
                pages.iter().find_map(|page| self.missing_front_end(&page.state.program))
            }
            Work::Show(_) | Work::Check(_) | Work::Reduce(_) | Work::Print => {
                self.missing_front_end(&request.state(&self.last_source).program)
            }
        }
    }

    fn missing_front_end(&self, program: &Program) -> Option<Language> {
        let is_open = self.source.get(&SourceKey::of(program)).is_some();
        if is_open {
            return None;
        }
        let language = language_of(&program.source, program.language).ok()?;
        let is_missing = language != Language::Nir && !self.front_ends.has(language);
        is_missing.then_some(language)
    }

    fn work(&mut self, work: Work, state: &State, send: Sender) -> Result<Reply, Error> {
        match work {
            Work::Show(showing) => {
                let steps = self.steps(&state.program, send)?;
                Ok(Reply::Shown(Box::new(self.screen.show(&steps, state, &showing))))
            }
            Work::Check(target) => {
                let steps = self.steps(&state.program, send)?;
                Ok(Reply::Checked(target, check(&steps, &state.running, target)?))
            }
            Work::Reduce(target) => {
                let steps = self.steps(&state.program, send)?;
                Ok(Reply::Reduced(Box::new(reduce(&steps, &state.running, target, send)?)))
            }
            Work::Print => {
                let steps = self.steps(&state.program, send)?;
                Ok(Reply::Printed(print(&steps, &state.view)))
            }
            Work::CheckLesson(blocks) => {
                Ok(Reply::LessonChecked(lesson::check(&blocks, &*self.front_ends)))
            }
            Work::Catalogue => Ok(Reply::Catalogue(Rc::new(catalogue()))),
        }
    }

    fn steps(&mut self, program: &Program, send: Sender) -> Result<Rc<Steps>, Error> {
        let source = self.source.get_or_try(SourceKey::of(program), || {
            Source::open(&program.source, program.language, &*self.front_ends).map(Rc::new)
        })?;
        let mut progress = |text: &str| send(Reply::Progress(text.into()));
        self.steps
            .get_or_try(program.clone(), || Steps::new(source, program, &mut progress).map(Rc::new))
    }
}

impl SourceKey {
    fn of(program: &Program) -> Self {
        Self { bytes: program.source.clone(), language: program.language }
    }
}

fn check(steps: &Steps, running: &Running, target: Target) -> Result<Verdict, Error> {
    refuse_missing_step(steps, target)?;
    let read = InputChoice::also(&running.inputs, &steps.source);
    let asked = read.as_ref().unwrap_or(&InputChoice::Usual);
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
    let asked = InputChoice::also(&running.inputs, &steps.source).unwrap_or(InputChoice::Usual);
    let mut progress = |smaller: &State| send(Reply::Smaller(Box::new(smaller.clone())));
    reproducer::shrink(steps, running, &asked, target, &mut progress)
}

fn print(steps: &Steps, view: &View) -> String {
    let module = steps.module(steps.nearest(view.step));
    if view.syntax == Syntax::Mesa { print_mesa(&module) } else { print_short(&module) }
}

fn refuse_missing_step(steps: &Steps, target: Target) -> Result<(), Error> {
    match target {
        Target::Step(step) if step > steps.last() => {
            Err(Error::whole(format!("there is no step {step}; the last is {}", steps.last())))
        }
        _ => Ok(()),
    }
}

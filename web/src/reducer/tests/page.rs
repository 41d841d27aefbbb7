//! A model, and a record of what it has asked of the world.

use std::rc::Rc;

use phiscope_protocol::{
    Caption, Catalogue, Error, ExerciseInfo, Fault, Language, OptionInfo, Overlay, OverlayInfo,
    Overview, PassInfo, Preset, PrintedStep, Program, Reply, Request, Sheet, State, StepOrigin,
    StepSummary, Tab, Update, Verdict, VerdictKind, Work, link,
};

use crate::action::{Action, Edit, EditKind, HostEvent};
use crate::effect::{Effect, Timer};
use crate::model::{Model, Origin, Role, Snapshot, WorkerId};
use crate::reducer;

pub const SOURCE: &str = "A: x = 1\n goto B or C\nB: x = 2\nC: use x\n";
/// Each step but the input has this many.
pub const DECISIONS: usize = 2;

pub struct Page {
    pub model: Model,
    /// Those of the last action.
    pub effects: Vec<Effect>,
    pub timers: Vec<Timer>,
    pub ended: Vec<WorkerId>,
    pub snapshots: Vec<Snapshot>,
    /// The source that the browser was last given to keep.
    pub kept: Rc<[u8]>,
    in_flight: Vec<Asked>,
}

/// A request, as its worker sees it.
#[derive(Clone)]
pub struct Asked {
    pub worker: WorkerId,
    pub request: Request,
    pub state: State,
}

impl Page {
    /// It has asked for the catalogue, and has nothing else yet.
    pub fn loading() -> Self {
        let mut page = Self {
            model: Model::default(),
            effects: Vec::new(),
            timers: Vec::new(),
            ended: Vec::new(),
            snapshots: Vec::new(),
            kept: Rc::default(),
            in_flight: Vec::new(),
        };
        let effects = reducer::start(&mut page.model);
        page.record(effects);
        page
    }

    /// The picture is there, and the first step is being checked.
    pub fn drawn(pipeline: &str) -> Self {
        let mut page = Self::loading();
        page.draw();
        page.follow_link(&State::from(Program::new(SOURCE, pipeline)));
        page.draw();
        page
    }

    /// Both workers are idle.
    pub fn settled(pipeline: &str) -> Self {
        let mut page = Self::drawn(pipeline);
        page.settle();
        page
    }

    pub fn act(&mut self, action: Action) {
        let effects = reducer::reduce(&mut self.model, action);
        self.record(effects);
    }

    pub fn act_and_draw(&mut self, action: Action) {
        self.act(action);
        self.draw();
    }

    pub fn follow_link(&mut self, state: &State) {
        let fragment = link::encode(state, &catalogue()).unwrap();
        self.act(Action::Host(HostEvent::Link { fragment, origin: Origin::default() }));
    }

    pub fn type_source(&mut self, text: &str) {
        self.edit(EditKind::Other, text);
    }

    /// `text` is all that the editor holds afterwards.
    pub fn edit(&mut self, kind: EditKind, text: &str) {
        let loaded = self.model.document.loaded;
        self.act(Action::TypeSource(Edit { text: text.into(), kind, loaded }));
    }

    /// Outside any field.
    pub fn paste(&mut self, text: &str) {
        self.act(Action::Host(HostEvent::Paste { source: text.into() }));
    }

    /// What the last action gave the clipboard.
    pub fn copied(&self) -> Option<&str> {
        self.effects.iter().find_map(|effect| match effect {
            Effect::Copy { text, .. } => Some(&**text),
            _ => None,
        })
    }

    /// The name of the file that the last action saved.
    pub fn saved(&self) -> Option<&str> {
        self.effects.iter().find_map(|effect| match effect {
            Effect::Download { name, .. } => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn is_stored_as_refused(&self) -> bool {
        self.snapshots.iter().any(|snapshot| snapshot.is_refused == Some(true))
    }

    pub fn source(&self) -> &[u8] {
        &self.model.state.program.source
    }

    pub fn notice(&self) -> Option<&str> {
        self.model.screen.notice.as_ref().map(|notice| notice.text.as_str())
    }

    pub fn asked(&self, role: Role) -> Option<&Asked> {
        self.in_flight.iter().find(|asked| asked.worker.role == role)
    }

    pub fn work(&self, role: Role) -> Option<Work> {
        self.asked(role).map(|asked| asked.request.work.clone())
    }

    pub fn worker(&self, role: Role) -> WorkerId {
        self.asked(role).expect("a request in flight").worker
    }

    pub fn reply(&mut self, role: Role, reply: Reply) {
        let worker = self.worker(role);
        if reply.is_last() {
            self.in_flight.retain(|asked| asked.worker != worker);
        }
        self.act(Action::Replied { worker, reply });
    }

    pub fn fail_drawing(&mut self, fault: Fault, message: &str) {
        self.reply(Role::Drawing, Reply::Failed(fault, Error::whole(message)));
    }

    /// Answers the request in flight as the engine would.
    pub fn answer(&mut self, role: Role) {
        let reply = usual_reply(self.asked(role).expect("a request in flight"));
        self.reply(role, reply);
    }

    pub fn draw(&mut self) {
        while self.asked(Role::Drawing).is_some() {
            self.answer(Role::Drawing);
        }
    }

    pub fn settle(&mut self) {
        while let Some(asked) = self.in_flight.first() {
            self.answer(asked.worker.role);
        }
    }

    /// Lets the last request become slow.
    pub fn wait_for(&mut self, worker: Role) {
        let mut timers = self.timers.iter().copied();
        let timer =
            timers.rfind(|timer| matches!(timer, Timer::SlowWork { role, .. } if *role == worker));
        self.act(Action::TimeUp(timer.expect("a request")));
    }

    fn record(&mut self, effects: Vec<Effect>) {
        for effect in &effects {
            match effect {
                Effect::Ask { worker, request } => self.record_request(*worker, request),
                Effect::EndWorker(worker) => {
                    self.in_flight.retain(|asked| asked.worker != *worker);
                    self.ended.push(*worker);
                }
                Effect::StartTimer(timer) => self.timers.push(*timer),
                Effect::Remember { snapshot, new_source } => {
                    self.snapshots.push(Snapshot::clone(snapshot));
                    if let Some(source) = new_source {
                        self.kept = source.clone();
                    }
                }
                _ => {}
            }
        }
        self.effects = effects;
    }

    fn record_request(&mut self, worker: WorkerId, request: &Request) {
        assert!(self.asked(worker.role).is_none(), "two requests are in flight");
        assert!(!self.ended.contains(&worker), "a worker that was ended is asked");
        let state = request.state(&UNCHANGED.into());
        self.in_flight.push(Asked { worker, request: request.clone(), state });
    }
}

/// Stands for the source of a request that does not send it.
pub const UNCHANGED: &[u8] = b"unchanged";

fn catalogue() -> Catalogue {
    let mut catalogue = Catalogue::default();
    for name in ["vars_to_ssa", "dce", "loop_unroll"] {
        catalogue.passes.push(PassInfo {
            book_names: vec![format!("Old {name}")],
            group: String::new(),
            name: name.into(),
            aliases: Vec::new(),
            summary: String::new(),
            needs: Vec::new(),
            options: vec![option("max", Some(8)), option("eager", None)],
        });
    }
    catalogue.presets.push(Preset {
        summary: String::new(),
        name: "full".into(),
        pipeline: "repeat(dce)".into(),
    });
    catalogue.overlays.push(OverlayInfo { overlay: Overlay::FRONTIER, title: String::new() });
    catalogue.exercises.push(ExerciseInfo { name: "frontier".into(), settings: Vec::new() });
    catalogue
}

fn option(name: &str, default: Option<u64>) -> OptionInfo {
    OptionInfo {
        name: name.into(),
        summary: String::new(),
        default,
        is_fault: false,
        is_choice: false,
    }
}

fn usual_reply(asked: &Asked) -> Reply {
    match &asked.request.work {
        Work::Catalogue => Reply::Catalogue(Rc::new(catalogue())),
        Work::Show(_) => Reply::Shown(Box::new(update(&asked.state))),
        Work::Check(target) => Reply::Checked(*target, Verdict::new(VerdictKind::Agrees, "agrees")),
        Work::Print | Work::PrintGlsl => Reply::Printed(printed(&asked.state)),
        Work::PrintInput => Reply::PrintedInput("// a guess\nimpl main {}\n".into()),
        Work::CheckLesson(_) => Reply::LessonChecked(Vec::new()),
        Work::Reduce(_) => panic!("a test gives a reduction's replies itself"),
    }
}

fn printed(state: &State) -> PrintedStep {
    let Update { step, function, .. } = update(state);
    let title = overview(&state.program.pipeline).steps[step].title.clone();
    PrintedStep { step, title, function, text: "impl main {}\n".into(), extension: "nir".into() }
}

fn update(state: &State) -> Update {
    let overview = overview(&state.program.pipeline);
    let step = state.view.step.unwrap_or(usize::MAX).min(overview.steps.len() - 1);
    let event_count = Some(if step == 0 { 0 } else { DECISIONS });
    let sheet =
        Sheet { question: "Which?".into(), choices: vec!["B".into(), "C".into()], marks: None };
    Update {
        overview: Some(Rc::new(overview)),
        diff: (state.view.tab == Tab::Diff).then(Rc::default),
        run: (state.view.tab == Tab::Run).then(|| Rc::new(Err(Error::whole("it does not run")))),
        step,
        caption: Caption { event: state.view.event, event_count, ..Caption::default() },
        sheet: state.view.exercise.as_ref().map(|_| Ok(sheet)),
        function: "main".into(),
        ..Update::default()
    }
}

fn overview(pipeline: &str) -> Overview {
    let mut steps = vec![summary("input", StepOrigin::Dump(0))];
    for (item, pass) in pipeline.split_terminator(", ").enumerate() {
        steps.push(summary(pass, StepOrigin::Pass { item, round: None }));
    }
    Overview {
        has_lanes: true,
        language: Language::Nir,
        shaders: Vec::new(),
        shader: 0,
        steps,
        notes: vec![Error::whole("a guess")],
        errors: Vec::new(),
        more_notes: 0,
        more_errors: 0,
        embedded_source: None,
    }
}

fn summary(title: &str, origin: StepOrigin) -> StepSummary {
    StepSummary { title: title.into(), origin, phis: 0, can_reduce: true }
}

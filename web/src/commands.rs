//! What the page does outside itself: fetching, saving and copying; and what comes back from that.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use js_sys::Promise;
use phiscope::studio::report::{self, Findings};
use phiscope::studio::{link, scene};
use yew::Callback;

use crate::model::{Action, Dialog, Lesson, Model, Screen};
use crate::services::{Host, News, when_done};

#[derive(Clone)]
pub enum Command {
    OpenExample(usize),
    OpenLesson(String),
    OpenDraft(String),
    RemoveDraft(String),
    UndeleteDraft(String),
    Copy(Rc<str>),
    CopyBugReport,
    SaveLink,
    SaveSource,
    SaveSvg,
    SavePng,
    ToggleTheme,
}

pub struct Errands {
    host: Rc<Host>,
    act: Callback<Action>,
    /// The last of each that was asked for, so that one that fails is not asked for again.
    lesson: Option<String>,
    binary: Option<Rc<[u8]>>,
}

/// A longer link would not fit in a bug tracker's comment.
const REPORTED_LINK: usize = 8_000;
const POSTABLE_REPORT: usize = 65_000;
const TOO_LONG: &str = "Copied, but most trackers will find it too long. Reduce the failure first.";
const COPIED: &str = "Copied.";
const WITHOUT_LINK: &str =
    "Copied, without the link, which is too long. The report itself opens here.";
const CONFIRMATION_MS: u32 = 4_000;

impl Errands {
    pub fn new(host: Rc<Host>, act: Callback<Action>) -> Self {
        Self { host, act, lesson: None, binary: None }
    }

    pub fn run(&mut self, command: Command, model: &Model) {
        match command {
            Command::OpenExample(index) => {
                let Some(example) = model.catalog.examples.get(index).cloned() else {
                    let mistake = model.catalog.mistake.clone();
                    let text = mistake.unwrap_or("catalog.json lists no example.".into());
                    return self.act.emit(Action::Notice(text));
                };
                let text = self.host.example(&example.file);
                self.after(text, move |text| example.state(&text).map(Action::Open));
            }
            Command::OpenLesson(name) => self.fetch_lesson(name, true),
            Command::OpenDraft(draft) => self.host.open_draft(&draft),
            Command::RemoveDraft(draft) => self.host.remove_draft(&draft),
            Command::UndeleteDraft(draft) => self.host.undelete_draft(&draft),
            Command::Copy(text) => self.copy(text, COPIED),
            Command::CopyBugReport => self.copy_bug_report(model),
            Command::SaveLink => match link::encode(&model.state) {
                Ok(fragment) => {
                    self.host.download("link.phiscope", &(self.host.site() + &fragment))
                }
                Err(error) => self.act.emit(Action::Notice(error.message)),
            },
            Command::SaveSource => {
                self.host.download("source.txt", &String::from_utf8_lossy(&model.state.source));
            }
            Command::SaveSvg => match picture(model) {
                Ok(svg) => self.host.download(&picture_name(model, "svg"), &svg),
                Err(reason) => self.act.emit(Action::Notice(reason)),
            },
            Command::SavePng => match picture(model) {
                Ok(svg) => {
                    let saved = self.host.download_png(&picture_name(model, "png"), &svg);
                    self.after(saved, |_| Ok(Action::Arrange(Box::new(|_| ()))));
                }
                Err(reason) => self.act.emit(Action::Notice(reason)),
            },
            Command::ToggleTheme => self.host.toggle_theme(),
        }
    }

    pub fn save_text(&self, text: &str, model: &Model) {
        self.host.download(&format!("{}.nir", step_name(model)), text);
    }

    pub fn read_news(&mut self, news: &News, model: &Model) -> Option<Action> {
        let restored = match (news.link(), news.source(), news.settings()) {
            (Some(fragment), ..) => link::decode(&fragment),
            (_, Some(source), Some(settings)) => link::from_settings(settings.as_bytes(), &source),
            (_, Some(source), None) => {
                return Some(Action::Bring { source: source.into(), file: news.file() });
            }
            _ => {
                match news.start() {
                    Some(lesson) if lesson.is_empty() => self.run(Command::OpenExample(0), model),
                    Some(lesson) => self.run(Command::OpenLesson(lesson), model),
                    None => {}
                }
                let drafts =
                    news.drafts().and_then(|json| serde_json::from_slice(json.as_bytes()).ok());
                return drafts.map(Action::Drafts).or(news.notice().map(Action::Notice));
            }
        };
        let visit = news.visit().and_then(|json| serde_json::from_slice(json.as_bytes()).ok());
        Some(match restored {
            Ok(state) => Action::Restore { state, visit: visit.unwrap_or_default() },
            Err(error) => Action::Notice(error.message),
        })
    }

    /// The editor and the workers take only text.
    pub fn convert_binary_of(&mut self, model: &Model) {
        let binary = model.is_binary().then(|| model.state.source.clone());
        let is_new = std::mem::replace(&mut self.binary, binary.clone()) != binary;
        if let Some(binary) = binary.filter(|_| is_new) {
            let (act, text) = (self.act.clone(), self.host.spirv_to_text(&binary));
            when_done(text, move |text| act.emit(Action::Converted { binary, text }));
        }
    }

    /// A link names its lesson, but does not hold the text.
    pub fn fetch_lesson_of(&mut self, model: &Model) {
        let Some((name, _)) = &model.state.lesson else { return };
        let is_loaded = model.lesson.as_ref().is_some_and(|lesson| lesson.name == *name);
        if is_loaded {
            self.lesson = None;
        } else if self.lesson.as_ref() != Some(name) {
            self.fetch_lesson(name.clone(), false);
        }
    }

    fn fetch_lesson(&mut self, name: String, starts: bool) {
        self.after(self.host.lesson(&name), move |json| {
            Ok(Action::LessonLoaded { lesson: Lesson::read(&json)?, starts })
        });
        self.lesson = Some(name);
    }

    fn copy(&self, text: Rc<str>, confirmation: &'static str) {
        let act = self.act.clone();
        when_done(self.host.copy(&text), move |result| {
            if result.is_err() {
                let show = |screen: &mut Screen| screen.dialog = Some(Dialog::Copy(text));
                return act.emit(Action::Arrange(Box::new(show)));
            }
            act.emit(Action::Notice(confirmation.into()));
            let withdraw = |screen: &mut Screen| screen.withdraw(COPIED);
            let later = move || act.emit(Action::Arrange(Box::new(withdraw)));
            Timeout::new(CONFIRMATION_MS, later).forget();
        });
    }

    fn after(
        &self,
        promise: Promise,
        then: impl FnOnce(String) -> Result<Action, String> + 'static,
    ) {
        let act = self.act.clone();
        when_done(promise, move |result| {
            act.emit(result.and_then(then).unwrap_or_else(Action::Notice));
        });
    }

    fn copy_bug_report(&self, model: &Model) {
        let fragment = link::encode(&model.state).ok().filter(|link| link.len() <= REPORTED_LINK);
        let address = fragment.map(|fragment| self.host.site() + &fragment);
        let overview = model
            .shown
            .overview
            .as_ref()
            .filter(|_| model.shown.state.source == model.state.source);
        let shaders = overview.map_or(&[][..], |overview| &overview.shaders);
        let report = report::write(&model.state, shaders, &findings(model), address.as_deref());
        let confirmation = match address {
            _ if report.len() > POSTABLE_REPORT => TOO_LONG,
            Some(_) => COPIED,
            None => WITHOUT_LINK,
        };
        self.copy(report.into(), confirmation);
    }
}

fn findings(model: &Model) -> Findings<'_> {
    if let Some(error) = &model.error {
        return Findings::Unread(error);
    }
    if model.steps().is_empty() {
        return Findings::Pending;
    }
    let titles = model.steps().iter().map(|step| &*step.title);
    let checks = titles.chain(model.state.wave.then_some("wave machine")).enumerate();
    Findings::Steps(checks.map(|(step, title)| (title, model.verdict(step))).collect())
}

/// The graphs on the screen, as SVG.
fn picture(model: &Model) -> Result<String, String> {
    let scenes = model.shown.scenes.as_ref().filter(|_| model.has_picture());
    let (scene, beside) = scenes.ok_or("There is no graph to export yet.")?;
    let scenes: Vec<_> = beside.iter().chain([scene]).map(|scene| &**scene).collect();
    Ok(scene::to_lit_svg(&scenes, &model.lights(), model.shown.update.caption.event))
}

fn picture_name(model: &Model, ending: &str) -> String {
    let mut name = step_name(model);
    if let Some(event) = model.shown.update.caption.event {
        name += &format!("-decision-{}", event + 1);
    }
    if let Some((_, Some(beside))) = &model.shown.scenes {
        name += &format!("-beside-{}", beside.step);
    }
    format!("{name}.{ending}")
}

fn step_name(model: &Model) -> String {
    let update = &model.shown.update;
    let title = model.shown_steps().get(update.step).map_or("input", |step| &step.title);
    let words = format!("{} {} {title}", update.function, update.step);
    let words =
        words.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

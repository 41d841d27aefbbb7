//! What the page does outside itself: fetching, saving and copying; and what comes back from that.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use js_sys::Promise;
use phiscope::Error;
use phiscope::studio::{link, reproducer, scene, verdict};
use yew::Callback;

use crate::model::{Action, Model, Screen};
use crate::services::{Host, News, when_done};

#[derive(Clone)]
pub enum Command {
    OpenExample(usize),
    OpenLesson(String),
    OpenDraft(String),
    RemoveDraft(String),
    Copy(Rc<str>),
    CopyBugReport,
    SaveLink,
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
const CONFIRMATION_MS: u32 = 4_000;

impl Errands {
    pub fn new(host: Rc<Host>, act: Callback<Action>) -> Self {
        Self { host, act, lesson: None, binary: None }
    }

    pub fn run(&mut self, command: Command, model: &Model) {
        let svg = || {
            let (shown, _) = model.shown.scenes.as_ref()?;
            Some(scene::to_lit_svg(shown, &model.lights(), model.shown.update.caption.event))
        };
        match command {
            Command::OpenExample(index) => {
                let Some(example) = model.catalog.examples.get(index) else { return };
                let settings = example.settings.to_string();
                self.after(self.host.example(&example.file), move |text| {
                    link::from_settings(settings.as_bytes(), text.as_bytes()).map(Action::Open)
                });
            }
            Command::OpenLesson(name) => self.fetch_lesson(name, true),
            Command::OpenDraft(draft) => self.host.open_draft(&draft),
            Command::RemoveDraft(draft) => self.host.remove_draft(&draft),
            Command::Copy(text) => self.copy(&text),
            Command::CopyBugReport => match self.bug_report(model) {
                report if report.len() <= POSTABLE_REPORT => self.copy(&report),
                report => {
                    self.after(self.host.copy(&report), |_| Ok(Action::Notice(TOO_LONG.into())))
                }
            },
            Command::SaveLink => match link::encode(&model.state) {
                Ok(fragment) => {
                    self.host.download("link.phiscope", &(self.host.site() + &fragment))
                }
                Err(error) => self.act.emit(Action::Notice(error.message)),
            },
            Command::SaveSvg => {
                svg().inspect(|svg| self.host.download(&file_name(model, "svg"), svg));
            }
            Command::SavePng => {
                let Some(svg) = svg() else { return };
                let saved = self.host.download_png(&file_name(model, "png"), &svg);
                self.after(saved, |_| Ok(Action::Arrange(Box::new(|_| ()))));
            }
            Command::ToggleTheme => self.host.toggle_theme(),
        }
    }

    pub fn save_text(&self, text: &str, model: &Model) {
        self.host.download(&file_name(model, "nir"), text);
    }

    pub fn read_news(&mut self, news: &News, model: &Model) -> Option<Action> {
        let restored = match (news.link(), news.source(), news.settings()) {
            (Some(fragment), ..) => link::decode(&fragment),
            (_, Some(source), Some(settings)) => link::from_settings(settings.as_bytes(), &source),
            (_, Some(source), None) => {
                return Some(Action::Bring { source: source.into(), is_in_editor: false });
            }
            _ => {
                match news.start() {
                    Some(lesson) if lesson.is_empty() => self.run(Command::OpenExample(0), model),
                    Some(lesson) => self.run(Command::OpenLesson(lesson), model),
                    None => {}
                }
                let drafts = news.drafts().and_then(|json| serde_json::from_str(&json).ok());
                return drafts.map(Action::Drafts).or(news.notice().map(Action::Notice));
            }
        };
        Some(match restored {
            Ok(state) => Action::Restore { state, draft: news.draft() },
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
            let lesson =
                serde_json::from_str(&json).map_err(|error| Error::whole(error.to_string()))?;
            Ok(Action::LessonLoaded { lesson, starts })
        });
        self.lesson = Some(name);
    }

    fn copy(&self, text: &str) {
        const COPIED: &str = "Copied.";
        let act = self.act.clone();
        self.after(self.host.copy(text), move |_| {
            let withdraw = |screen: &mut Screen| _ = screen.notice.take_if(|text| text == COPIED);
            let later = move || act.emit(Action::Arrange(Box::new(withdraw)));
            Timeout::new(CONFIRMATION_MS, later).forget();
            Ok(Action::Notice(COPIED.into()))
        });
    }

    fn after(
        &self,
        promise: Promise,
        then: impl FnOnce(String) -> Result<Action, Error> + 'static,
    ) {
        let act = self.act.clone();
        when_done(promise, move |result| {
            let action = result.and_then(|text| then(text).map_err(|error| error.message));
            act.emit(action.unwrap_or_else(Action::Notice));
        });
    }

    fn bug_report(&self, model: &Model) -> String {
        let ir = String::from_utf8_lossy(&model.state.source);
        let titles = model.steps().iter().map(|step| &*step.title);
        let checks = titles.chain(model.state.wave.then_some("wave machine")).enumerate();
        let verdict_of = |step| {
            model.verdict(step).cloned().unwrap_or_else(|| verdict::inconclusive("not checked yet"))
        };
        let verdicts = match &model.error {
            Some(error) => vec![("input".into(), verdict::inconclusive(&error.to_string()))],
            None => checks.map(|(step, title)| (title.into(), verdict_of(step))).collect(),
        };
        let fragment = link::encode(&model.state).ok().filter(|link| link.len() <= REPORTED_LINK);
        let address = fragment.map(|fragment| self.host.site() + &fragment);
        reproducer::bug_report(&model.state, &ir, &verdicts, address.as_deref())
    }
}

fn file_name(model: &Model, ending: &str) -> String {
    let step = model.shown_steps().get(model.step()).map_or("input", |step| &step.title);
    let words = format!("{} {} {step}", model.shown.update.function, model.step());
    let words =
        words.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    format!("{}.{ending}", words.collect::<Vec<_>>().join("-"))
}

//! Keeps the address bar, the history and the draft up with the state.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use phiscope::studio::{State, link};

use super::Host;
use crate::model::Document;

pub struct Address {
    writer: Rc<RefCell<Writer>>,
    /// `Document::opened` and `entries`, as last seen.
    seen: (u32, u32),
    _on_leaving: EventListener,
}

struct Writer {
    host: Rc<Host>,
    state: State,
    draft: Option<String>,
    saved_source: Option<Rc<[u8]>>,
    is_behind: bool,
    timer: Option<Timeout>,
}

/// Browsers refuse to rewrite the address more often.
const DELAY_MS: u32 = 320;
/// A longer source lives in a draft, as packing it at every step would make the page stutter.
const SOURCE_IN_ADDRESS: usize = 96 << 10;

impl Address {
    pub fn new(host: Rc<Host>) -> Self {
        let (state, draft, saved_source, timer) = Default::default();
        let writer = Writer { host, state, draft, saved_source, is_behind: false, timer };
        let writer = Rc::new(RefCell::new(writer));
        let leaving = writer.clone();
        let on_leaving =
            EventListener::new(&web_sys::window().expect("a page"), "pagehide", move |_| {
                let writer = &mut *leaving.borrow_mut();
                if writer.state != State::default() {
                    writer.host.keep_for_reload(&writer.fragment());
                    writer.catch_up();
                }
            });
        Self { writer, seen: (0, 0), _on_leaving: on_leaving }
    }

    /// The browser has moved to another entry, which what is pending does not belong to.
    pub fn adopt(&mut self, state: &State, document: &Document) {
        let writer = &mut *self.writer.borrow_mut();
        (writer.state, writer.draft) = (state.clone(), document.draft.clone());
        (writer.is_behind, writer.timer, writer.saved_source) = (false, None, None);
        self.seen = (document.opened, document.entries);
        if document.draft.is_some() {
            writer.write(false);
        }
    }

    /// Whether that is the draft which edits went to.
    pub fn let_go_of(&mut self, draft: &str) -> bool {
        let writer = &mut *self.writer.borrow_mut();
        let was_open = writer.draft.take_if(|open| open == draft).is_some();
        if was_open {
            writer.write(false);
        }
        was_open
    }

    pub fn follow(&mut self, state: &State, document: &Document) {
        let writer = &mut *self.writer.borrow_mut();
        let (opened, entries) =
            std::mem::replace(&mut self.seen, (document.opened, document.entries));
        if writer.state == *state {
            return;
        }
        let is_new_entry = entries != document.entries;
        if is_new_entry && writer.is_behind {
            writer.write(false);
        }
        if opened != document.opened {
            (writer.draft, writer.saved_source) = (None, None);
        }
        let is_first = writer.state == State::default();
        let has_new_source =
            std::mem::replace(&mut writer.state, state.clone()).source != state.source;
        let is_large = state.source.len() > SOURCE_IN_ADDRESS;
        if writer.draft.is_none() && (document.is_own || is_large) {
            writer.draft = Some(format!("{}-{}", js_sys::Date::now() as u64, document.opened));
        }
        if is_new_entry || (is_large && has_new_source) {
            writer.write(is_new_entry && !is_first);
        } else if !std::mem::replace(&mut writer.is_behind, true) {
            let later = self.writer.clone();
            writer.timer = Some(Timeout::new(DELAY_MS, move || later.borrow_mut().catch_up()));
        }
    }
}

impl Writer {
    fn fragment(&self) -> String {
        let fits = self.state.source.len() <= SOURCE_IN_ADDRESS;
        fits.then(|| link::encode(&self.state).ok()).flatten().unwrap_or_default()
    }

    fn catch_up(&mut self) {
        if self.is_behind {
            self.write(false);
        }
    }

    fn write(&mut self, is_new_entry: bool) {
        let (state, draft) = (&self.state, self.draft.as_deref());
        let is_unsaved = draft.is_some() && self.saved_source.as_ref() != Some(&state.source);
        let (settings, source) = (link::settings(state), is_unsaved.then_some(&*state.source));
        self.host.remember(is_new_entry, &self.fragment(), &settings, draft, &title(state), source);
        self.saved_source = draft.map(|_| state.source.clone());
        self.is_behind = false;
    }
}

/// A dump's name, or else its first line.
fn title(state: &State) -> String {
    let start = String::from_utf8_lossy(&state.source[..state.source.len().min(600)]);
    let mut lines = start.lines().map(|line| line.trim_start_matches(['/', '#', ' ']).trim());
    let name = lines.clone().find_map(|line| line.strip_prefix("name: "));
    name.or(lines.find(|line| !line.is_empty())).unwrap_or("Empty").chars().take(40).collect()
}

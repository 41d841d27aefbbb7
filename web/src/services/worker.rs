//! One worker, with at most one request in flight. It is started on demand, and it holds nothing
//! that a request cannot give a new one.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use phiscope::studio::{Reply, Request, State, Work};
use wasm_bindgen::prelude::*;
use yew::Callback;

use super::host::{Host, Line};
use crate::model::{Action, STOPPED};

pub struct Worker {
    host: Rc<Host>,
    signal: Callback<Signal>,
    running: Option<Running>,
    /// The last request, answered or not.
    asked: Option<(State, Work)>,
    /// While a request is in flight.
    patience: Option<Timeout>,
    pub is_slow: bool,
    progress: Option<String>,
}

struct Running {
    line: Line,
    source: Option<Rc<[u8]>>,
    _on_reply: Closure<dyn Fn(Vec<u8>)>,
    _on_crash: Closure<dyn Fn(String)>,
}

pub enum Signal {
    Reply(Reply),
    Crash(String),
    Slow,
    Stop,
}

/// After this, work is shown as in progress, and is given up if it is no longer wanted.
const PATIENCE_MS: u32 = 600;

impl Worker {
    pub fn new(host: Rc<Host>, signal: Callback<Signal>) -> Self {
        let (running, asked, patience, progress) = Default::default();
        Self { host, signal, running, asked, patience, is_slow: false, progress }
    }

    /// The request in flight.
    pub fn busy_with(&self) -> Option<&(State, Work)> {
        self.asked.as_ref().filter(|_| self.patience.is_some())
    }

    pub fn was_asked(&self, state: &State, work: &Work) -> bool {
        self.asked.as_ref().is_some_and(|asked| (&asked.0, &asked.1) == (state, work))
    }

    pub fn start(&mut self) {
        self.running.get_or_insert_with(|| {
            let signal = self.signal.clone();
            let on_reply = Closure::new(move |bytes: Vec<u8>| {
                let reply = postcard::from_bytes(&bytes).expect("the worker is of this release");
                signal.emit(Signal::Reply(reply));
            });
            let signal = self.signal.clone();
            let on_crash = Closure::new(move |message| signal.emit(Signal::Crash(message)));
            let line = self.host.worker(on_reply.as_ref(), on_crash.as_ref());
            Running { line, source: None, _on_reply: on_reply, _on_crash: on_crash }
        });
    }

    pub fn ask(&mut self, state: &State, work: Work) {
        self.start();
        let Some(running) = &mut self.running else { return };
        let is_known = running.source.replace(state.source.clone()).as_ref() == Some(&state.source);
        let source = (!is_known).then(|| state.source.to_vec());
        let request = Request { state: state.clone(), source, work };
        running.line.post(&postcard::to_allocvec(&request).expect("a request is plain data"));
        let signal = self.signal.clone();
        self.patience = Some(Timeout::new(PATIENCE_MS, move || signal.emit(Signal::Slow)));
        (self.asked, self.progress) = (Some((request.state, request.work)), None);
    }

    /// Ends the worker, and with it the request in flight.
    pub fn abandon(&mut self) {
        self.running.take().inspect(|running| running.line.close());
        (self.patience, self.is_slow) = (None, false);
    }

    pub fn forget(&mut self) {
        self.asked = None;
    }

    /// What a signal means for the model.
    pub fn receive(&mut self, signal: Signal) -> Option<Action> {
        let Some((asked, work)) = self.busy_with().cloned() else {
            self.abandon();
            return None;
        };
        let reason = match signal {
            Signal::Slow | Signal::Reply(Reply::Progress(_)) => {
                match signal {
                    Signal::Reply(Reply::Progress(text)) => self.progress = Some(text),
                    _ => self.is_slow = true,
                }
                let text = self.progress.clone().unwrap_or("Working".into());
                let is_news = self.is_slow && matches!(work, Work::Show(_));
                return is_news.then_some(Action::Progress(text));
            }
            Signal::Reply(reply) => {
                if !matches!(reply, Reply::Smaller(..)) {
                    (self.patience, self.is_slow) = (None, false);
                }
                return Some(Action::Replied { asked: asked.into(), work, reply });
            }
            Signal::Crash(message) => format!("phiscope failed, and your text is safe: {message}"),
            Signal::Stop => STOPPED.into(),
        };
        self.abandon();
        Some(Action::Lost { work, reason })
    }
}

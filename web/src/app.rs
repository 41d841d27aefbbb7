//! The root component. It feeds the reducer, and keeps the workers and the address up with the model.

use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use phiscope::studio::{Reply, State, Work, of_steps, of_verdicts};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::commands::{Command, Errands};
use crate::message::Message;
use crate::model::{Action, Model};
use crate::services::{Address, Host, News, Signal, Worker};
use crate::{keys, views};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Rc<Host>,
}

pub struct App {
    model: Model,
    errands: Errands,
    address: Address,
    /// Checking has a worker of its own, so that stepping never waits for a verdict.
    drawing: Worker,
    checking: Worker,
    wants_text: bool,
    beat: Option<Timeout>,
    _keys: EventListener,
}

/// Time to read one sentence.
const BEAT_MS: u32 = 2_200;

impl Component for App {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (host, link) = (&context.props().host, context.link());
        let catalog = serde_json::from_str(&host.catalog()).unwrap_or_default();
        let mut model = Model { catalog, ..Model::default() };
        model.screen.is_embedded = host.is_embedded();
        let on_news = link.callback(Message::News);
        host.watch(&Closure::<dyn Fn(News)>::new(move |news| on_news.emit(news)).into_js_value());
        let mut drawing = Worker::new(host.clone(), link.callback(Message::Drawing));
        drawing.start();
        Self {
            model,
            errands: Errands::new(host.clone(), link.callback(Message::Act)),
            address: Address::new(host.clone()),
            drawing,
            checking: Worker::new(host.clone(), link.callback(Message::Checking)),
            wants_text: false,
            beat: None,
            _keys: keys::listen(link.callback(Message::Act)),
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let action = self.action_for(message);
        let has_changed = action.is_some();
        if let Some(action) = action {
            let is_restored = matches!(action, Action::Restore { .. });
            self.model.apply(action);
            if is_restored {
                self.address.adopt(&self.model.state, &self.model.document);
            }
        }
        self.employ_workers();
        self.address.follow(&self.model.state, &self.model.document);
        self.errands.fetch_lesson_of(&self.model);
        self.errands.convert_binary_of(&self.model);
        if !self.model.screen.is_playing {
            self.beat = None;
        } else if self.beat.is_none() {
            let link = context.link().clone();
            self.beat = Some(Timeout::new(BEAT_MS, move || link.send_message(Message::Beat)));
        }
        has_changed
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (send, host) = (context.link().callback(|message| message), &context.props().host);
        let is_busy = self.drawing.busy_with().is_some()
            || (self.model.is_binary() && self.model.error.is_none());
        views::page(&views::Ui { model: &self.model, host, send }, is_busy)
    }
}

impl App {
    fn action_for(&mut self, message: Message) -> Option<Action> {
        match message {
            Message::Act(action) => return Some(action),
            Message::Run(command) => {
                let is_disowned = matches!(&command, Command::RemoveDraft(draft) if self.address.let_go_of(draft));
                self.errands.run(command, &self.model);
                return is_disowned.then_some(Action::Disown);
            }
            Message::News(news) => return self.errands.read_news(&news, &self.model),
            Message::Drawing(signal) => return self.drawing.receive(signal),
            Message::Checking(signal) => {
                if let Signal::Reply(Reply::Printed(text)) = &signal {
                    self.errands.save_text(text, &self.model);
                }
                return self.checking.receive(signal);
            }
            Message::SaveText => self.wants_text = true,
            Message::Retry => self.drawing.forget(),
            Message::Beat => return self.beat.take().map(|_| Action::Tick),
        }
        None
    }

    fn employ_workers(&mut self) {
        let (state, showing) = (&self.model.state, self.model.showing());
        if self.model.is_binary() || (*state == State::default() && self.model.document.opened == 0)
        {
            return;
        }
        let (drawing, checking) = (&mut self.drawing, &mut self.checking);
        if drawing.busy_with().is_some_and(|(asked, _)| of_steps(asked) != of_steps(state))
            && drawing.is_slow
        {
            drawing.abandon();
        }
        if drawing.busy_with().is_none() && !drawing.was_asked(state, &showing) {
            drawing.ask(state, showing);
        }

        let wanted = if self.wants_text { Some(Work::Print) } else { self.model.checking() };
        let is_unwanted = |(asked, work): &(_, Work)| match (work, &wanted) {
            (Work::Reduce, wanted) => *wanted != Some(Work::Reduce),
            (Work::Check(_), Some(Work::Reduce | Work::Print)) => checking.is_slow,
            _ => checking.is_slow && of_verdicts(asked) != of_verdicts(state),
        };
        if checking.busy_with().is_some_and(is_unwanted) {
            checking.abandon();
        }
        // The picture goes first.
        let is_free = checking.busy_with().is_none() && drawing.busy_with().is_none();
        if let Some(work) = wanted.filter(|_| is_free) {
            self.wants_text = false;
            checking.ask(state, work);
        }
    }
}

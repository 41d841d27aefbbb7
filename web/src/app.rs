//! The root component. It feeds the reducer, and keeps the workers and the address up with the model.

use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use phiscope::studio::{Reply, Work, of_steps};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::commands::Errands;
use crate::message::Message;
use crate::model::{Action, Catalog, Model};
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
        let catalog = Catalog::read(host.catalog().as_deref());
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
            self.model.apply(action);
        }
        self.employ_workers();
        self.address.follow(&self.model);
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
            Message::Run(command) => self.errands.run(command, &self.model),
            Message::News(news) => return self.errands.read_news(&news, &self.model),
            Message::Checking(signal) => return self.checking.receive(signal),
            Message::Drawing(signal) => {
                if let Signal::Reply(Reply::Printed(text)) = &signal {
                    self.errands.save_text(text, &self.model);
                }
                return self.drawing.receive(signal);
            }
            Message::SaveText => self.wants_text = true,
            Message::Retry => self.drawing.forget(),
            Message::Beat => return self.beat.take().map(|_| Action::Tick),
        }
        None
    }

    fn employ_workers(&mut self) {
        if self.model.is_binary() || self.model.has_no_program() {
            return;
        }
        self.employ_drawing();
        self.employ_checking();
    }

    fn employ_drawing(&mut self) {
        let state = &self.model.state;
        let drawing = &mut self.drawing;
        let is_outdated =
            drawing.busy_with().is_some_and(|(asked, _)| of_steps(asked) != of_steps(state));
        if is_outdated && drawing.is_slow {
            drawing.abandon();
        }
        if drawing.busy_with().is_some() {
            return;
        }
        let showing = self.model.showing();
        if !drawing.was_asked(state, &showing) {
            drawing.ask(state, showing);
        } else if std::mem::take(&mut self.wants_text) {
            drawing.ask(state, Work::Print);
        }
    }

    fn employ_checking(&mut self) {
        let checking = &mut self.checking;
        let wanted = self.model.checking();
        if let Some((asked, work)) = checking.busy_with() {
            let is_reducing = matches!(work, Work::Reduce(_));
            let delays_reducing = !is_reducing && matches!(wanted, Some((_, Work::Reduce(_))));
            let is_unwanted = !self.model.awaits(asked, work) || delays_reducing;
            // Starting a worker anew costs more than waiting for a quick answer.
            if is_unwanted && (is_reducing || checking.is_slow) {
                checking.abandon();
            }
        }
        // The picture goes first.
        let is_free = checking.busy_with().is_none() && self.drawing.busy_with().is_none();
        if let Some((state, work)) = wanted.filter(|_| is_free) {
            checking.ask(state, work);
        }
    }
}

//! The root component. It feeds the reducer, and keeps the workers and the address up with the model.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use phiscope::studio::{Reply, Work, of_steps};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::commands::Errands;
use crate::inbox::Inbox;
use crate::message::Message;
use crate::model::{Action, Catalog, Model};
use crate::services::{Address, Host, News, Signal, Worker};
use crate::{keys, views};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Rc<Host>,
}

pub struct App {
    page: Rc<RefCell<Page>>,
    _keys: EventListener,
}

/// It is apart from the component, so that it can catch up without Yew as the tab closes.
struct Page {
    inbox: Inbox,
    model: Model,
    errands: Errands,
    address: Address,
    /// Checking has a worker of its own, so that stepping never waits for a verdict.
    drawing: Worker,
    checking: Worker,
    wants_text: bool,
    beat: Option<Timeout>,
    needs_render: bool,
}

/// Time to read one sentence.
const BEAT_MS: u32 = 2_200;

impl Component for App {
    /// Something has arrived in the inbox.
    type Message = ();
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let host = &context.props().host;
        let inbox = Inbox::new(context.link().callback(|()| ()));
        let send = inbox.sender();
        let page = Rc::new(RefCell::new(Page::new(host, inbox)));

        let news = send.reform(Message::News);
        let on_news = Closure::<dyn Fn(News)>::new(move |item| news.emit(item));
        let leaving = page.clone();
        let on_leaving = Closure::<dyn Fn()>::new(move || leaving.borrow_mut().catch_up());
        host.watch(&on_news.into_js_value(), &on_leaving.into_js_value());
        Self { page, _keys: keys::listen(send.reform(Message::Act)) }
    }

    fn update(&mut self, _: &Context<Self>, (): ()) -> bool {
        let mut page = self.page.borrow_mut();
        page.catch_up();
        std::mem::take(&mut page.needs_render)
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let page = self.page.borrow();
        let Page { inbox, model, drawing, .. } = &*page;
        let is_busy = drawing.busy_with().is_some() || (model.is_binary() && model.error.is_none());
        let ui = views::Ui { model, host: &context.props().host, send: inbox.sender() };
        views::page(&ui, is_busy)
    }
}

impl Page {
    fn new(host: &Rc<Host>, inbox: Inbox) -> Self {
        let send = inbox.sender();
        let catalog = Catalog::read(host.catalog().as_deref());
        let mut model = Model { catalog, ..Model::default() };
        model.screen.is_embedded = host.is_embedded();
        let mut drawing = Worker::new(host.clone(), send.reform(Message::Drawing));
        drawing.start();
        Self {
            inbox,
            model,
            errands: Errands::new(host.clone(), send.reform(Message::Act)),
            address: Address::new(host.clone()),
            drawing,
            checking: Worker::new(host.clone(), send.reform(Message::Checking)),
            wants_text: false,
            beat: None,
            needs_render: false,
        }
    }

    fn catch_up(&mut self) {
        while let Some(message) = self.inbox.take() {
            self.handle(message);
        }
    }

    fn handle(&mut self, message: Message) {
        if let Some(action) = self.action_for(message) {
            self.model.apply(action);
            self.needs_render = true;
        }
        self.employ_workers();
        self.address.follow(&self.model);
        self.errands.fetch_lesson_of(&self.model);
        self.errands.convert_binary_of(&self.model);
        if !self.model.screen.is_playing {
            self.beat = None;
        } else if self.beat.is_none() {
            let send = self.inbox.sender();
            self.beat = Some(Timeout::new(BEAT_MS, move || send.emit(Message::Beat)));
        }
    }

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

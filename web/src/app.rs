//! The root component. It gives each action to the reducer, and each effect to the shell.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use yew::prelude::*;

use crate::browser::Host;
use crate::effect::Effect;
use crate::inbox::Inbox;
use crate::model::{Library, Model};
use crate::shell::Shell;
use crate::views::{self, Ui};
use crate::{keys, reducer};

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
    shell: Shell,
}

impl Component for App {
    /// Something has arrived in the inbox.
    type Message = ();
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let inbox = Inbox::new(context.link().callback(|()| ()));
        let keys = keys::listen(inbox.sender());
        let page = Rc::new(RefCell::new(Page::new(&context.props().host, inbox)));
        let closing = page.clone();
        page.borrow().shell.watch(move || closing.borrow_mut().catch_up());
        Self { page, _keys: keys }
    }

    fn update(&mut self, _: &Context<Self>, (): ()) -> bool {
        let mut page = self.page.borrow_mut();
        page.catch_up();
        std::mem::take(&mut page.shell.needs_render)
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let page = self.page.borrow();
        let ui = Ui { model: &page.model, host: &context.props().host, send: page.inbox.sender() };
        views::page(&ui)
    }
}

impl Page {
    fn new(host: &Rc<Host>, inbox: Inbox) -> Self {
        let library = Library::read(host.library_json().as_deref());
        let mut model = Model { library, site: host.site(), ..Model::default() };
        model.screen.is_embedded = host.is_embedded();
        let effects = reducer::start(&mut model);
        let shell = Shell::new(host.clone(), inbox.sender());
        let mut page = Self { inbox, model, shell };
        page.carry_out(effects);
        page
    }

    fn catch_up(&mut self) {
        while let Some(action) = self.inbox.take() {
            let effects = reducer::reduce(&mut self.model, action);
            self.carry_out(effects);
        }
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            self.shell.carry_out(effect);
        }
    }
}

//! The actions that wait to be handled.
//!
//! Yew has a queue of its own, but after a slow render it leaves that to a timer, which a closing
//! page never runs. This one can be emptied at any time, so the last keys typed are not lost.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use yew::Callback;

use crate::action::Action;

pub struct Inbox {
    waiting: Rc<RefCell<VecDeque<Action>>>,
    on_arrival: Callback<()>,
}

impl Inbox {
    pub fn new(on_arrival: Callback<()>) -> Self {
        Self { waiting: Rc::default(), on_arrival }
    }

    pub fn sender(&self) -> Callback<Action> {
        let waiting = self.waiting.clone();
        let on_arrival = self.on_arrival.clone();
        Callback::from(move |action| {
            waiting.borrow_mut().push_back(action);
            on_arrival.emit(());
        })
    }

    /// The oldest.
    pub fn take(&self) -> Option<Action> {
        self.waiting.borrow_mut().pop_front()
    }
}

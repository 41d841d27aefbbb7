//! The two things that the viewport cannot hear of through Yew: its size, and the wheel.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver, WheelEvent};
use yew::Callback;

/// Listens for as long as it lives.
pub struct Watchers {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _on_wheel: EventListener,
}

impl Watchers {
    pub fn new(frame: &Element, on_resize: Callback<()>, on_wheel: Callback<WheelEvent>) -> Self {
        let on_resize = Closure::<dyn Fn()>::new(move || on_resize.emit(()));
        let observer =
            ResizeObserver::new(on_resize.as_ref().unchecked_ref()).expect("an observer");
        observer.observe(frame);
        // Yew's listeners are passive, and so could not keep the page from zooming.
        let options = EventListenerOptions::enable_prevent_default();
        let on_wheel = EventListener::new_with_options(frame, "wheel", options, move |event| {
            on_wheel.emit(event.clone().unchecked_into());
        });
        Self { observer, _on_resize: on_resize, _on_wheel: on_wheel }
    }
}

impl Drop for Watchers {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

//! Mouse, trackpad, touch and keys, as movements of the camera.

use web_sys::{Element, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::camera::Camera;
use super::geometry::Point;

#[derive(Default)]
pub struct Gestures {
    /// Those that are down.
    pointers: Vec<Pointer>,
    /// The click that ends a drag selects nothing.
    pub has_dragged: bool,
}

struct Pointer {
    id: i32,
    last_place: Point,
}

pub const ZOOM_STEP: f64 = 1.3;
/// In pixels: how far a click may slip, a key pans, and a wheel scrolls for one line.
const SLOP: f64 = 4.0;
const KEY_STRIDE: f64 = 120.0;
const WHEEL_LINE: f64 = 20.0;

impl Gestures {
    pub fn press(&mut self, event: &PointerEvent, frame: &Element) {
        if event.is_primary() {
            *self = Self::default();
        }
        if event.button() == 0 {
            self.pointers.push(Pointer { id: event.pointer_id(), last_place: place(event, frame) });
        }
    }

    pub fn release(&mut self, event: &PointerEvent) {
        self.pointers.retain(|pointer| pointer.id != event.pointer_id());
    }

    /// Returns whether the move is part of a drag.
    pub fn drag(&mut self, event: &PointerEvent, frame: &Element, camera: &mut Camera) -> bool {
        let id = event.pointer_id();
        let Some(pointer) = self.pointers.iter_mut().find(|pointer| pointer.id == id) else {
            return false;
        };
        let from = pointer.last_place;
        let to = place(event, frame);
        if event.buttons() == 0 || (!self.has_dragged && from.distance(to) < SLOP) {
            return false;
        }
        pointer.last_place = to;
        self.has_dragged = true;
        _ = frame.set_pointer_capture(id);

        let count = self.pointers.len() as f64;
        camera.pan((to.x - from.x) / count, (to.y - from.y) / count);
        if let [first, second] = &self.pointers[..] {
            let other = if first.id == id { second.last_place } else { first.last_place };
            let pinch = to.distance(other).max(1.0) / from.distance(other).max(1.0);
            camera.zoom_around(pinch, to.halfway_to(other));
        }
        true
    }
}

/// A trackpad's pinch arrives as a wheel with Ctrl.
pub fn wheel(event: &WheelEvent, frame: &Element, camera: &mut Camera) {
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { WHEEL_LINE };
    let dx = -event.delta_x() * unit;
    let dy = -event.delta_y() * unit;
    if event.ctrl_key() || event.meta_key() {
        camera.zoom_around((dy.clamp(-25.0, 25.0) / 100.0).exp(), place(event, frame));
    } else if event.shift_key() && dx == 0.0 {
        camera.pan(dy, 0.0);
    } else {
        camera.pan(dx, dy);
    }
}

/// Any other key is left to the page.
pub fn key(event: &KeyboardEvent, camera: &mut Camera) {
    if event.ctrl_key() || event.meta_key() {
        return;
    }
    match event.key().as_str() {
        "+" | "=" => camera.zoom(ZOOM_STEP),
        "-" => camera.zoom(1.0 / ZOOM_STEP),
        "ArrowLeft" if event.shift_key() => camera.pan(KEY_STRIDE, 0.0),
        "ArrowRight" if event.shift_key() => camera.pan(-KEY_STRIDE, 0.0),
        "ArrowUp" if event.shift_key() => camera.pan(0.0, KEY_STRIDE),
        "ArrowDown" if event.shift_key() => camera.pan(0.0, -KEY_STRIDE),
        _ => return,
    }
    event.prevent_default();
}

fn place(event: &MouseEvent, frame: &Element) -> Point {
    let corner = frame.get_bounding_client_rect();
    Point {
        x: f64::from(event.client_x()) - corner.left(),
        y: f64::from(event.client_y()) - corner.top(),
    }
}

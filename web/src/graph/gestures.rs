//! Mouse, trackpad, touch and keys, as movements of the camera.

use web_sys::{Element, KeyboardEvent, PointerEvent, WheelEvent};

use super::camera::{Camera, Point};

#[derive(Default)]
pub struct Gestures {
    /// Those that are down, and where each was last.
    pointers: Vec<(i32, Point)>,
    /// The click that ends a drag selects nothing.
    pub has_dragged: bool,
}

/// Pixels that a click may slip.
const SLOP: f64 = 4.0;

impl Gestures {
    pub fn press(&mut self, event: &PointerEvent, frame: &Element) {
        if event.is_primary() {
            *self = Self::default();
        }
        if event.button() == 0 {
            self.pointers.push((event.pointer_id(), place(event, frame)));
        }
    }

    pub fn release(&mut self, event: &PointerEvent) {
        self.pointers.retain(|&(id, _)| id != event.pointer_id());
    }

    /// Returns whether the camera moved.
    pub fn drag(&mut self, event: &PointerEvent, frame: &Element, camera: &mut Camera) -> bool {
        let Some(index) = self.pointers.iter().position(|&(id, _)| id == event.pointer_id()) else {
            return false;
        };
        let (from, to) = (self.pointers[index].1, place(event, frame));
        if event.buttons() == 0 || (!self.has_dragged && distance(from, to) < SLOP) {
            return false;
        }
        (self.pointers[index].1, self.has_dragged) = (to, true);
        _ = frame.set_pointer_capture(event.pointer_id());
        let share = self.pointers.len() as f64;
        camera.pan(((to.0 - from.0) / share, (to.1 - from.1) / share));
        if let [first, second] = self.pointers[..] {
            let other = if index == 0 { second.1 } else { first.1 };
            let between = ((to.0 + other.0) / 2.0, (to.1 + other.1) / 2.0);
            camera.zoom(distance(to, other).max(1.0) / distance(from, other).max(1.0), between);
        }
        true
    }
}

/// A trackpad's pinch arrives as a wheel with Ctrl.
pub fn wheel(event: &WheelEvent, frame: &Element, camera: &mut Camera) {
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 20.0 };
    let (dx, dy) = (-event.delta_x() * unit, -event.delta_y() * unit);
    if event.ctrl_key() || event.meta_key() {
        camera.zoom((dy.clamp(-25.0, 25.0) / 100.0).exp(), place(event, frame));
    } else {
        camera.pan(if event.shift_key() && dx == 0.0 { (dy, 0.0) } else { (dx, dy) });
    }
}

pub const ZOOM_STEP: f64 = 1.3;

/// Returns whether the key is one of the graph's.
pub fn key(event: &KeyboardEvent, camera: &mut Camera) -> bool {
    const STRIDE: f64 = 120.0;
    match (&*event.key(), event.shift_key()) {
        _ if event.ctrl_key() || event.meta_key() => return false,
        ("+" | "=", _) => camera.zoom(ZOOM_STEP, camera.middle()),
        ("-", _) => camera.zoom(1.0 / ZOOM_STEP, camera.middle()),
        ("ArrowLeft", true) => camera.pan((STRIDE, 0.0)),
        ("ArrowRight", true) => camera.pan((-STRIDE, 0.0)),
        ("ArrowUp", true) => camera.pan((0.0, STRIDE)),
        ("ArrowDown", true) => camera.pan((0.0, -STRIDE)),
        _ => return false,
    }
    true
}

fn place(event: &web_sys::MouseEvent, frame: &Element) -> Point {
    let corner = frame.get_bounding_client_rect();
    (f64::from(event.client_x()) - corner.left(), f64::from(event.client_y()) - corner.top())
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

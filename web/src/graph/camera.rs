//! Which part of a scene is on the screen.

use phiscope::studio::scene::{Bounds, Scene};

pub type Point = (f64, f64);

/// A point of the scene is drawn at `point * scale + (x, y)`, in a viewport of this size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub x: f64,
    pub y: f64,
    pub scale: f64,
    pub size: Point,
}

const MARGIN: f64 = 20.0;
/// Text is about 10 px here.
pub const READABLE: f64 = 0.72;
const SCALES: (f64, f64) = (0.0005, 4.0);

impl Default for Camera {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, scale: 1.0, size: (0.0, 0.0) }
    }
}

impl Camera {
    /// All of the scene if it can be had at a scale in this range, and else its entry.
    pub fn frame(&mut self, scene: &Scene, least: f64, most: f64) {
        let (width, height) = (f64::from(scene.width), f64::from(scene.height));
        let room = (self.size.0 - 2.0 * MARGIN, self.size.1 - 2.0 * MARGIN);
        let (across, whole) = (room.0 / width, (room.0 / width).min(room.1 / height));
        // One who has to scroll down anyway may as well read in comfort.
        let scale =
            if whole >= least { whole.min(most) } else { across.clamp(least, 0.9f64.max(least)) };
        self.scale = scale.max(SCALES.0);
        let entry = scene.nodes.first().filter(|_| width * self.scale > self.size.0);
        let middle = entry.map_or(width / 2.0, |entry| centre(entry.bounds).0);
        self.x = self.size.0 / 2.0 - middle * self.scale;
        self.y = MARGIN.max((self.size.1 - height * self.scale) / 2.0);
    }

    pub fn pan(&mut self, (dx, dy): Point) {
        (self.x, self.y) = (self.x + dx, self.y + dy);
    }

    /// What is at `around` on the screen stays there.
    pub fn zoom(&mut self, factor: f64, around: Point) {
        let factor = (self.scale * factor).clamp(SCALES.0, SCALES.1) / self.scale;
        self.x = around.0 - (around.0 - self.x) * factor;
        self.y = around.1 - (around.1 - self.y) * factor;
        self.scale *= factor;
    }

    pub fn middle(&self) -> Point {
        (self.size.0 / 2.0, self.size.1 / 2.0)
    }

    /// Keeps a block where it was on the screen.
    pub fn follow(&mut self, from: Bounds, to: Bounds) {
        let (dx, dy) = (centre(from).0 - centre(to).0, f64::from(from.y - to.y));
        self.pan((dx * self.scale, dy * self.scale));
    }

    /// Centres a block along each axis on which it is not in sight.
    pub fn reveal(&mut self, block: Bounds) {
        if self.scale < READABLE / 2.0 {
            self.zoom(READABLE / self.scale, self.middle());
        }
        let scale = self.scale;
        let along = |offset: &mut f64, start: i32, length: i32, room: f64| {
            let (near, length) = (f64::from(start) * scale + *offset, f64::from(length) * scale);
            if near < 0.0 || near + length.min(room - 2.0 * MARGIN) > room {
                *offset += MARGIN.max((room - length) / 2.0) - near;
            }
        };
        along(&mut self.x, block.x, block.width, self.size.0);
        let top = self.y;
        along(&mut self.y, block.y, block.height, self.size.1);
        // Nothing is above the entry, so room there would be wasted.
        if self.y > top {
            self.y = self.y.min(MARGIN);
        }
    }

    /// The visible part of the scene, and this fraction of it more on each side.
    pub fn area(&self, padding: f64) -> Bounds {
        let (width, height) = (self.size.0 / self.scale, self.size.1 / self.scale);
        Bounds {
            x: (-self.x / self.scale - width * padding) as i32,
            y: (-self.y / self.scale - height * padding) as i32,
            width: (width * (1.0 + 2.0 * padding)) as i32,
            height: (height * (1.0 + 2.0 * padding)) as i32,
        }
    }
}

pub fn centre(bounds: Bounds) -> Point {
    (
        f64::from(bounds.x) + f64::from(bounds.width) / 2.0,
        f64::from(bounds.y) + f64::from(bounds.height) / 2.0,
    )
}

pub fn holds(outer: Bounds, inner: Bounds) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.x + inner.width <= outer.x + outer.width
        && inner.y + inner.height <= outer.y + outer.height
}

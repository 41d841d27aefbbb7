//! Points and sizes, in pixels.

use phiscope_protocol::scene::Bounds;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

impl Point {
    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    pub fn halfway_to(self, other: Self) -> Self {
        Self { x: (self.x + other.x) / 2.0, y: (self.y + other.y) / 2.0 }
    }
}

pub fn centre(bounds: Bounds) -> Point {
    Point {
        x: f64::from(bounds.x) + f64::from(bounds.width) / 2.0,
        y: f64::from(bounds.y) + f64::from(bounds.height) / 2.0,
    }
}

pub fn contains(outer: Bounds, inner: Bounds) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.x + inner.width <= outer.x + outer.width
        && inner.y + inner.height <= outer.y + outer.height
}

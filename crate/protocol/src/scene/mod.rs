//! A laid-out graph as plain data, keyed by what lasts from step to step. The page and the SVG
//! export draw it with the same code.

pub mod draw;
mod element;
mod lights;
pub mod measure;
mod parts;
mod svg;

pub use lights::{Light, Lights};
pub use parts::{
    Bounds, Change, Code, Edge, EdgeKind, Node, Point, Region, Row, Scene, Span, Token,
};
pub use svg::{STYLE, to_lit_svg, to_svg};

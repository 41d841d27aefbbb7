//! What is under the pointer, read from the attributes that the drawing gives its elements.

use std::rc::Rc;

use phiscope_protocol::scene::Scene;
use phiscope_protocol::scene::draw::row_at;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

pub enum Clicked {
    /// A value, its row's value and its block, as far as there are such.
    Names {
        names: Vec<String>,
        is_removed: bool,
    },
    /// The caption of the loop with this header, or the folded loop itself.
    Fold(String),
    Nothing,
}

/// The keys of an edge's blocks.
#[derive(Clone, Copy, PartialEq)]
pub struct EdgeEnds {
    pub from: u32,
    pub to: u32,
}

pub fn clicked(event: &Event) -> Clicked {
    if let Some(header) = attribute(event, "data-fold").or_else(|| folded_header(event)) {
        return Clicked::Fold(header);
    }
    let mut names = Vec::new();
    names.extend(attribute(event, "data-value"));
    names.extend(value_of_row(event));
    names.extend(attribute(event, "data-block"));
    if names.is_empty() {
        return Clicked::Nothing;
    }
    Clicked::Names { names, is_removed: closest(event, ".row.removed").is_some() }
}

/// The edge that the phi source under the pointer comes along.
pub fn pointed_edge(event: &Event) -> Option<EdgeEnds> {
    let from = attribute(event, "data-pred")?.parse().ok()?;
    let to = attribute(event, "data-key")?.parse().ok()?;
    Some(EdgeEnds { from, to })
}

/// The source lines of the row under the pointer, or of the block if that is on its label.
pub fn pointed_lines(event: &MouseEvent, scene: &Scene, is_distant: bool) -> Option<Rc<[u32]>> {
    let key: u32 = attribute(event, "data-key")?.parse().ok()?;
    let node = scene.nodes.iter().find(|node| node.key == key)?;
    // A row has no element where it has no words.
    let drawn = closest(event, ".block")?.query_selector(".box").ok()??.get_bounding_client_rect();
    let fraction = (f64::from(event.client_y()) - drawn.top()) / drawn.height();
    let row = row_at(node, (fraction * f64::from(node.bounds.height)) as i32);
    Some(row.filter(|_| !is_distant).map_or(&node.lines, |row| &row.lines)[..].into())
}

fn folded_header(event: &Event) -> Option<String> {
    closest(event, ".folded")?.get_attribute("data-block")
}

fn value_of_row(event: &Event) -> Option<String> {
    let def = closest(event, ".row")?.query_selector(".def").ok()??;
    def.get_attribute("data-value")
}

/// The attribute's value on the event's target, or on the nearest element around it that has it.
fn attribute(event: &Event, name: &str) -> Option<String> {
    closest(event, &format!("[{name}]"))?.get_attribute(name)
}

fn closest(event: &Event, selector: &str) -> Option<Element> {
    let target: Element = event.target()?.unchecked_into();
    target.closest(selector).ok()?
}

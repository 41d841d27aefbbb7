//! A scene as a self-contained SVG file.

use super::draw::{self, Look};
use super::element::{Child, Element, element, rect};
use super::{Edge, Lights, Scene};

/// The page uses the same rules, and sets the colours for its dark theme itself.
pub const STYLE: &str = include_str!("graph.css");

const MARGIN: i32 = 8;

pub fn to_svg(scene: &Scene) -> String {
    to_lit_svg(scene, &Lights::default(), None)
}

/// With what a selection, a lane or the decision of this number makes stand out.
pub fn to_lit_svg(scene: &Scene, lights: &Lights, sentence: Option<usize>) -> String {
    let is_lit = |edge: &Edge| lights.edges.contains(&(edge.from, edge.to));
    // The dominator tree's brackets may stand out on the left.
    let xs = scene.edges.iter().flat_map(|edge| &edge.points).map(|point| point.0);
    let left = xs.fold(0, i32::min) - MARGIN;
    let (width, height) = (scene.width + MARGIN - left, scene.height + 2 * MARGIN);
    let nodes = scene.nodes.iter().map(|node| {
        element("g")
            .with("transform", format!("translate({} {})", node.bounds.x, node.bounds.y))
            .child(draw::node(node, &Look::of(node, lights, sentence)))
    });
    let root = element("svg")
        .with("xmlns", "http://www.w3.org/2000/svg")
        .with("class", "cfg")
        .with("role", "img")
        .with("width", width)
        .with("height", height)
        // Half a pixel puts thin lines on whole pixels.
        .with("viewBox", format!("{left}.5 -{MARGIN}.5 {width} {height}"))
        .child(element("title").text(&scene.title))
        .child(element("style").text(fixed_style()))
        .child(rect("paper", left - 1, -MARGIN - 1, width + 1, height + 1))
        .children(scene.regions.iter().map(|region| draw::region(region)))
        .children(scene.edges.iter().map(|edge| draw::edge(edge, is_lit(edge))))
        .children(nodes);
    let mut out = String::new();
    write(&mut out, &root);
    out
}

/// [`STYLE`] with each `var(--name, colour)` as its colour, since slide and drawing programs know
/// no variables.
fn fixed_style() -> String {
    let mut parts = STYLE.split("var(--");
    let first = parts.next();
    let later = parts.filter_map(|part| part.split_once(", ")?.1.split_once(')'));
    first.into_iter().chain(later.flat_map(|(colour, rest)| [colour, rest])).collect()
}

fn write(out: &mut String, element: &Element) {
    out.extend(["<", element.tag]);
    for (name, value) in &element.attributes {
        out.extend([" ", name, "=\""]);
        escape(out, value);
        out.push('"');
    }
    out.push('>');
    for child in &element.children {
        match child {
            Child::Element(inner) => write(out, inner),
            Child::Text(text) => escape(out, text),
        }
    }
    out.extend(["</", element.tag, if matches!(element.tag, "g" | "svg") { ">\n" } else { ">" }]);
}

fn escape(out: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '"' => out.push_str("&quot;"),
            // XML has no way to write these.
            '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => out.push('\u{fffd}'),
            _ => out.push(c),
        }
    }
}

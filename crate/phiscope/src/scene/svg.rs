//! A scene as a self-contained SVG file.

use super::draw::{self, Child, Element, Look, element, rect};
use super::{EdgeKind, Scene};

/// The page uses the same rules, and sets the colours for its dark theme itself.
pub const STYLE: &str = include_str!("graph.css");

pub fn to_svg(scene: &Scene) -> String {
    // The dominator tree's arcs swing out to the left.
    let left =
        if scene.edges.iter().any(|edge| edge.kind == EdgeKind::Dominates) { -64 } else { -8 };
    let (width, height) = (scene.width + 8 - left, scene.height + 16);
    let nodes = scene.nodes.iter().map(|node| {
        element("g")
            .with("transform", format!("translate({} {})", node.bounds.x, node.bounds.y))
            .child(draw::node(node, &Look::default()))
    });
    let root = element("svg")
        .with("xmlns", "http://www.w3.org/2000/svg")
        .with("class", "cfg")
        .with("role", "img")
        .with("width", width)
        .with("height", height)
        .with("viewBox", format!("{left} -8 {width} {height}"))
        .child(element("title").text(&scene.title))
        .child(element("style").text(STYLE))
        .child(rect("paper", left, -8, width, height))
        .children(scene.regions.iter().map(|region| draw::region(region)))
        .children(scene.edges.iter().map(|edge| draw::edge(edge, false)))
        .children(nodes);
    let mut out = String::new();
    write(&mut out, &root);
    out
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

//! The SVG elements of a scene's parts. The font is monospaced, so sizes need no browser.

use std::fmt::Write;

pub use super::element::{Child, Element};
use super::element::{element, rect, text};
use super::{Change, Edge, EdgeKind, Light, Lights, Node, Region, Row, Token};

/// How one node is drawn just now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    pub light: Option<Light>,
    pub lit_values: Vec<u32>,
    pub lit_rows: Vec<(u32, Light)>,
    /// Ghosts up to this sentence are shown.
    pub sentence: Option<usize>,
    /// Too small to read, so only the label is drawn.
    pub is_distant: bool,
}

impl Look {
    /// Only what concerns this node, so that the page need not draw the others again.
    pub fn of(node: &Node, lights: &Lights, sentence: Option<usize>) -> Self {
        let is_mentioned = |value: &u32| node.rows.iter().any(|row| row.mentions(*value));
        let is_here =
            |(value, _): &(u32, Light)| node.rows.iter().any(|row| row.values.contains(value));
        Self {
            lit_rows: lights.rows.iter().copied().filter(is_here).collect(),
            light: lights.of_block(node.key),
            lit_values: lights.values.iter().copied().filter(is_mentioned).collect(),
            sentence: sentence.filter(|_| node.rows.iter().any(|row| row.ghost.is_some())),
            is_distant: false,
        }
    }
}

pub const ROW: i32 = 18;
/// Room for a row's `+` or `−`.
const GUTTER: i32 = 18;
const PADDING: i32 = 9;
const PILL_HEIGHT: i32 = 22;
/// Keeps the colour of a row off the block's outline, however thick that is drawn.
const INSET: i32 = 3;
/// Each nested region is a shade darker, up to this many.
const SHADES: usize = 4;
const ARROW: i32 = 8;
/// Edges come in further from a block's corner than this.
const BADGE_INSET: i32 = 5;
pub(super) const BADGE_HEIGHT: i32 = 16;
/// Characters of one row. The rest is in its tooltip.
const COLUMNS: usize = 84;

type Point = (i32, i32);

pub(super) fn text_width(text: &str, font_size: i32) -> i32 {
    let columns: i32 =
        text.chars().take(COLUMNS).map(|c| if c >= '\u{2e80}' { 2 } else { 1 }).sum();
    (columns * font_size * 603 + 999) / 1000
}

pub(super) fn node_size(node: &Node) -> (i32, i32) {
    let remark = if node.remark.is_empty() { 0 } else { text_width(&node.remark, 12) + PADDING };
    let title = text_width(&node.label, 12) + remark + 2 * PADDING + 4;
    let row = |row: &Row| {
        GUTTER
            + text_width(&row.code.text, 14)
            + PADDING
            + if row.tag.is_empty() { 0 } else { text_width(&row.tag, 12) + 2 * PADDING }
    };
    match node.rows.iter().map(row).max() {
        None => (title.max(36), PILL_HEIGHT),
        Some(widest) => (widest.max(title).max(72), ROW * (node.rows.len() as i32 + 1) + 8),
    }
}

pub(super) fn caption_size(caption: &str) -> (i32, i32) {
    (text_width(caption, 12) + 16, ROW)
}

/// Where the word for a node's light ends. It starts above the node's right corner.
pub(super) fn badge_right(node: &Node, lights: &Lights) -> Option<i32> {
    let (_, word) = lights.of_block(node.key)?.class_and_word();
    let start = node.bounds.x + node.bounds.width - BADGE_INSET;
    (!word.is_empty()).then(|| start + text_width(word, 12))
}

pub fn node(node: &Node, look: &Look) -> Element {
    let (width, height, is_pill) = (node.bounds.width, node.bounds.height, node.rows.is_empty());
    let flags = [
        (is_pill, "pill"),
        (node.is_new, "new"),
        (node.is_unreachable, "unreachable"),
        (node.is_folded, "folded"),
        (node.key == 0, "end"),
    ];
    let (class, word) = look.light.map_or(("", ""), Light::class_and_word);
    let mut group = element("g")
        .with("class", classes("block", &flags) + class)
        .with("data-block", &node.label);
    group = group.child(rect("box", 0, 0, width, height).with("rx", if is_pill { 11 } else { 6 }));
    if look.is_distant && !is_pill {
        let phis = node.rows.iter().take_while(|row| row.is_phi).count() as i32;
        let band = (phis > 0).then(|| band("phis", ROW + 3, width, phis));
        return group
            .children(band)
            .child(text("far", width / 2, height / 2 + 10).text(clipped(&node.label)));
    }
    let remark = (!node.remark.is_empty()).then(|| {
        element("tspan").with("class", "remark").with("dx", PADDING).text(clipped(&node.remark))
    });
    let title =
        if is_pill { text("title centred", width / 2, 15) } else { text("title", PADDING, 15) };
    group = group.child(title.text(clipped(&node.label)).children(remark));
    let is_shown =
        |(_, row): &(i32, &Row)| row.ghost.is_none_or(|sentence| Some(sentence) <= look.sentence);
    let rows = (1..)
        .zip(&node.rows)
        .filter(is_shown)
        .map(|(index, shown)| row(shown, ROW * index + 3, width, look));
    let badge = (!word.is_empty()).then(|| text("badge", width - BADGE_INSET, -3).text(word));
    group.children(rows).children(badge)
}

fn row(row: &Row, top: i32, width: i32, look: &Look) -> Element {
    let (change, sign) = match row.change {
        _ if row.is_error => (" error", "!"),
        _ if row.ghost.is_some() => (" ghost", "+"),
        Change::Same => ("", ""),
        Change::Added => (" added", "+"),
        Change::Changed => (" changed", "•"),
        Change::Removed => (" removed", "−"),
    };
    let light = look.lit_rows.iter().find(|(value, _)| row.values.contains(value));
    let (change, sign) = match light {
        Some((_, Light::Right)) => (" marked-right", "✓"),
        Some((_, Light::Wrong)) => (" marked-wrong", "✗"),
        Some((_, Light::Missed)) => (" marked-missed", "○"),
        _ => (change, sign),
    };
    let is_lit = light.is_some() || look.lit_values.iter().any(|&value| row.mentions(value));
    let mut group = element("g")
        .with("class", classes("row", &[(row.is_phi, "phi"), (is_lit, "lit")]) + change);
    group = group
        .children((row.is_phi || is_lit || !sign.is_empty()).then(|| band("band", top, width, 1)));
    group = group.children((!sign.is_empty()).then(|| text("sign", 6, top + 13).text(sign)));
    let (mut line, mut room, mut pred) = (text("code", GUTTER, top + 14), COLUMNS, None);
    for (piece, token) in row.code.pieces() {
        let length = piece.chars().count();
        if length >= room {
            line = line.text(piece.chars().take(room - 1).chain(['…']).collect::<String>());
            group = group.child(element("title").text(&row.code.text));
            break;
        }
        room -= length;
        let Some(token) = token else {
            line = line.text(piece);
            continue;
        };
        let is_selected = token.value().is_some_and(|value| look.lit_values.contains(&value));
        let mut span =
            element("tspan").with("class", classes(token.class(), &[(is_selected, "selected")]));
        pred = if let Token::Block(key) = token { Some(key) } else { pred };
        span.attributes.extend(token.value().map(|_| ("data-value", piece.to_owned())));
        span.attributes.extend(pred.map(|key| ("data-pred", key.to_string())));
        line = line.child(span.text(piece));
    }
    group.child(line).children(
        (!row.tag.is_empty())
            .then(|| text("tag", width - PADDING, top + 13).text(clipped(&row.tag))),
    )
}

/// A pixel short, so that the next band does not paint over its outline.
fn band(class: &str, top: i32, block_width: i32, rows: i32) -> Element {
    rect(class, INSET, top, block_width - 2 * INSET, ROW * rows - 1)
}

pub fn edge(edge: &Edge, is_lit: bool) -> Element {
    let is_tree = edge.kind == EdgeKind::Dominates;
    let flags = [(edge.is_back_edge, "back"), (is_tree, "tree"), (is_lit, "lit")];
    let group = element("g").with("class", classes("edge", &flags));
    let points = &edge.points[..];
    let ([(x, y), ..], &[.., before, tip]) = (points, points) else { return group };
    let label = match edge.kind {
        EdgeKind::True => Some(text("way true", x - 5, y + 12).text("T")),
        EdgeKind::False => Some(text("way false", x + 5, y + 12).text("F")),
        _ => None,
    };
    group
        .child(element("path").with("class", "line").with("d", rounded(points)))
        .child(element("path").with("class", "head").with("d", arrow_head(before, tip)))
        .children(label)
}

fn arrow_head(before: Point, tip: Point) -> String {
    let (x, y) = towards(tip, before, ARROW);
    let (dx, dy) = ((y - tip.1) / 2, (x - tip.0) / 2);
    format!("M{} {}L{} {}L{} {}z", tip.0, tip.1, x + dx, y + dy, x - dx, y - dy)
}

/// For points in one row or one column.
fn towards((x, y): Point, (to_x, to_y): Point, distance: i32) -> Point {
    (x + (to_x - x).signum() * distance, y + (to_y - y).signum() * distance)
}

/// Right angles with rounded corners, stopping short of the arrow's tip.
fn rounded(points: &[Point]) -> String {
    let length = |a: Point, b: Point| (a.0 - b.0).abs() + (a.1 - b.1).abs();
    let mut path = format!("M{} {}", points[0].0, points[0].1);
    for corner in points.windows(3) {
        let radius = 7.min(length(corner[0], corner[1]) / 2).min(length(corner[1], corner[2]) / 2);
        let (enter, leave) =
            (towards(corner[1], corner[0], radius), towards(corner[1], corner[2], radius));
        _ = write!(
            path,
            "L{} {}Q{} {} {} {}",
            enter.0, enter.1, corner[1].0, corner[1].1, leave.0, leave.1
        );
    }
    let (x, y) = towards(points[points.len() - 1], points[points.len() - 2], ARROW / 2);
    format!("{path}L{x} {y}")
}

pub fn region(region: &Region) -> Element {
    let (bounds, (x, y)) = (region.bounds, region.caption_at);
    let caption = text("caption", x + 2, y + 13)
        .with("data-fold", &region.header)
        .text(format!("▾ {}", clipped(&region.caption)));
    let flags = [(region.is_irreducible, "irreducible"), (region.depth >= SHADES, "deep")];
    element("g")
        .with("class", classes("region", &flags))
        .child(rect("area", bounds.x, bounds.y, bounds.width, bounds.height).with("rx", 10))
        .child(caption)
}

impl Light {
    fn class_and_word(self) -> (&'static str, &'static str) {
        match self {
            Self::Focus => (" focus", ""),
            Self::Related => (" related", ""),
            Self::Context => (" context", ""),
            Self::Dominator => (" dominator", "dominator"),
            Self::Frontier => (" frontier", "frontier"),
            Self::Picked => (" picked", "picked"),
            Self::Right => (" right", "✓ right"),
            Self::Wrong => (" wrong", "✗ wrong"),
            Self::Missed => (" missed", "missed"),
        }
    }
}

fn clipped(text: &str) -> String {
    if text.chars().count() <= COLUMNS {
        return text.into();
    }
    text.chars().take(COLUMNS - 1).chain(['…']).collect()
}

fn classes(first: &str, flags: &[(bool, &str)]) -> String {
    flags
        .iter()
        .filter(|(is_set, _)| *is_set)
        .fold(first.into(), |all, (_, class)| all + " " + class)
}

//! The SVG elements of a scene's parts.

pub use super::element::{Child, Element};
use super::element::{element, rect, text};
use super::lights::{Light, Lights};
use super::measure::{COLUMNS, EDGE_COLUMNS, GUTTER, PADDING, ROW, cut, label_width};
use super::parts::{Change, Code, Edge, EdgeKind, Node, Point, Region, Row, Token};
use super::timed::{Presence, Timed};

/// How one node is drawn just now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    pub light: Option<Light>,
    pub lit_values: Vec<u32>,
    pub lit_rows: Vec<(u32, Light)>,
    /// The decision, if the node changes from one to the next.
    pub sentence: Option<usize>,
    /// Too small to read, so only the label is drawn.
    pub is_distant: bool,
    /// The line of the source that is pointed at, if the node shows any of it.
    pub line: Option<u32>,
}

/// Keeps the colour of a row off the block's outline, however thick that is drawn.
const INSET: i32 = 3;
/// Each nested region is a shade darker, up to this many.
const SHADES: usize = 4;
const ARROW: i32 = 8;
const CORNER_RADIUS: i32 = 7;
/// Edges come in further from a block's corner than this.
const BADGE_INSET: i32 = 5;
pub(super) const BADGE_HEIGHT: i32 = 16;

impl Look {
    /// Only what concerns this node, so that the page need not draw the others again.
    pub fn of(node: &Node, lights: &Lights, sentence: Option<usize>) -> Self {
        let mut look = Self { light: lights.of_block(node.key), ..Self::default() };
        for &value in &lights.values {
            if node.rows.iter().any(|row| row.mentions(value)) {
                look.lit_values.push(value);
            }
        }
        for &(value, light) in &lights.rows {
            if node.rows.iter().any(|row| row.values.contains(&value)) {
                look.lit_rows.push((value, light));
            }
        }
        if !node.is_still() {
            look.sentence = sentence;
        }
        look
    }

    fn light_of(&self, row: &Row) -> Option<Light> {
        let lit = self.lit_rows.iter().find(|(value, _)| row.values.contains(value));
        lit.map(|&(_, light)| light)
    }
}

pub fn node(node: &Node, look: &Look) -> Element {
    let width = node.bounds.width;
    let height = node.bounds.height;
    if node.presence.presence(look.sentence) == Presence::Hidden {
        return element("g");
    }
    let mut group = element("g").with("class", node_classes(node, look));
    group = group.with("data-block", &node.label);
    let radius = if node.is_pill() { 11 } else { 6 };
    group.push(rect("box", 0, 0, width, height).with("rx", radius));

    if look.is_distant && !node.is_pill() {
        let phis = node.rows.iter().take_while(|row| row.is_phi).count() as i32;
        if phis > 0 {
            group.push(band("phis", ROW + 3, width, phis));
        }
        group.push(text("far", width / 2, height / 2 + 10).text(clipped(&node.label)));
        return group;
    }

    group = group.children(margins(node, look.sentence));
    group.push(title(node));
    for (index, shown) in (1..).zip(&node.rows) {
        let is_yet_to_come = shown.ghost > look.sentence;
        let is_hidden = shown.script.presence.presence(look.sentence) == Presence::Hidden;
        if !is_yet_to_come && !is_hidden {
            group.push(row(shown, ROW * index + 3, width, look));
        }
    }
    if let Some(word) = look.light.and_then(badge) {
        group.push(text("badge", width - BADGE_INSET, -3).text(word));
    }
    group
}

/// The one that is drawn this far below the node's top.
pub fn row_at(node: &Node, y: i32) -> Option<&Row> {
    // The label takes the first row.
    let index = (y - INSET).div_euclid(ROW) - 1;
    node.rows.get(usize::try_from(index).ok()?)
}

/// `presence` is the edge's just now.
pub fn edge(edge: &Edge, is_lit: bool, presence: Presence) -> Element {
    if presence == Presence::Hidden {
        return element("g");
    }
    let is_faded = presence == Presence::Faded;
    let is_tree = edge.kind == EdgeKind::Dominates;
    let flags =
        [(edge.is_back_edge, "back"), (is_tree, "tree"), (is_lit, "lit"), (is_faded, "faded")];
    let mut group = element("g").with("class", classes("edge", &flags));
    let [.., before, tip] = edge.points[..] else { return group };
    group.push(element("path").with("class", "line").with("d", rounded(&edge.points)));
    group.push(element("path").with("class", "head").with("d", arrow_head(before, tip)));
    let (x, y) = edge.points[0];
    match edge.kind {
        EdgeKind::True => group.push(text("way true", x - 5, y + 12).text("T")),
        EdgeKind::False => group.push(text("way false", x + 5, y + 12).text("F")),
        EdgeKind::Plain | EdgeKind::Dominates => {}
    }
    if edge.label.chars().count() > EDGE_COLUMNS {
        group.push(element("title").text(&edge.label));
        group.push(text("way", x + 5, y + 12).text(cut(&edge.label, EDGE_COLUMNS)));
    } else if !edge.label.is_empty() {
        group.push(text("way", x + 5, y + 12).text(&edge.label));
    }
    group
}

pub fn region(region: &Region) -> Element {
    let bounds = region.bounds;
    let (x, y) = region.caption_at;
    let caption = text("caption", x + 2, y + 13)
        .with("data-fold", &region.header)
        .text(format!("▾ {}", clipped(&region.caption)));
    let flags = [(region.is_irreducible, "irreducible"), (region.depth >= SHADES, "deep")];
    element("g")
        .with("class", classes("region", &flags))
        .child(rect("area", bounds.x, bounds.y, bounds.width, bounds.height).with("rx", 10))
        .child(caption)
}

/// Where the word for a node's light ends. It starts above the node's right corner.
pub(super) fn badge_right(node: &Node, lights: &Lights) -> Option<i32> {
    let word = badge(lights.of_block(node.key)?)?;
    Some(node.bounds.x + node.bounds.width - BADGE_INSET + label_width(word))
}

fn node_classes(node: &Node, look: &Look) -> String {
    let flags = [
        (node.is_pill(), "pill"),
        (node.is_new, "new"),
        (node.is_unreachable, "unreachable"),
        (node.is_folded, "folded"),
        (node.key == 0, "end"),
        (look.line.is_some_and(|line| node.lines.contains(&line)), "has-line"),
        (node.presence.presence(look.sentence) == Presence::Faded, "faded"),
    ];
    let own = classes("block", &flags);
    match look.light {
        Some(light) => format!("{own} {}", light_class(light)),
        None => own,
    }
}

fn title(node: &Node) -> Element {
    let place = if node.is_pill() {
        text("title centred", node.bounds.width / 2, 15)
    } else {
        text("title", PADDING, 15)
    };
    let mut title = place.text(clipped(&node.label));
    if !node.remark.is_empty() {
        let remark = element("tspan").with("class", "remark").with("dx", PADDING);
        title.push(remark.text(clipped(&node.remark)));
    }
    title
}

/// What is written above the code shares the title's line.
fn margins(node: &Node, sentence: Option<usize>) -> Vec<Element> {
    let width = node.bounds.width;
    let mut drawn = Vec::new();
    let mut write = |note: &Timed<String>, class, x, top| {
        let Some(words) = note.at(sentence).filter(|words| !words.is_empty()) else { return };
        let flags = [(note.changes_at(sentence), "fresh")];
        drawn.push(band(&classes("margin-band", &flags), top, width, 1));
        drawn.push(text(&classes(class, &flags), x, top + 13).text(clipped(words)));
    };
    write(&node.above, "margin above", width - PADDING, INSET);
    write(&node.below, "margin", PADDING, node.bounds.height - ROW - INSET + 1);
    drawn
}

fn row(row: &Row, top: i32, width: i32, look: &Look) -> Element {
    let light = look.light_of(row);
    let is_lit = light.is_some() || look.lit_values.iter().any(|&value| row.mentions(value));
    let marker = Marker::of(row, light);
    let is_faded = row.script.presence.presence(look.sentence) == Presence::Faded;
    let shown_code = row.script.code.at(look.sentence).unwrap_or(&row.code);
    let tag = row.script.tag.at(look.sentence).unwrap_or(&row.tag);
    let is_on_line = look.line.is_some_and(|line| row.lines.contains(&line));
    let flags =
        [(row.is_phi, "phi"), (is_lit, "lit"), (is_faded, "faded"), (is_on_line, "on-line")];
    let mut class = classes("row", &flags);
    if let Some(marker) = &marker {
        class = format!("{class} {}", marker.class);
    }

    let mut group = element("g").with("class", class);
    if row.is_phi || is_lit || marker.is_some() {
        group.push(band("band", top, width, 1));
    }
    if is_on_line {
        group.push(band("line-band", top, width, 1));
        group.push(rect("line-mark", 0, top, INSET + 1, ROW));
    }
    if let Some(marker) = marker {
        group.push(text("sign", 6, top + 13).text(marker.sign));
    }
    if shown_code.text.chars().count() >= COLUMNS {
        group.push(element("title").text(&shown_code.text));
    }
    group.push(code(shown_code, top, look));
    if !tag.is_empty() {
        let class = classes("tag", &[(row.script.tag.changes_at(look.sentence), "fresh")]);
        group.push(text(&class, width - PADDING, top + 13).text(clipped(tag)));
    }
    group
}

/// The colour of a row, and the sign in its gutter that says the same.
struct Marker {
    class: &'static str,
    sign: &'static str,
}

impl Marker {
    fn of(row: &Row, light: Option<Light>) -> Option<Self> {
        let marker = |class, sign| Some(Self { class, sign });
        match light {
            Some(Light::Right) => marker("marked-right", "✓"),
            Some(Light::Wrong) => marker("marked-wrong", "✗"),
            Some(Light::Missed) => marker("marked-missed", "○"),
            _ if row.is_error => marker("error", "!"),
            _ if row.ghost.is_some() => marker("ghost", "+"),
            _ => match row.change {
                Change::Same => None,
                Change::Added => marker("added", "+"),
                Change::Changed => marker("changed", "•"),
                Change::Removed => marker("removed", "−"),
            },
        }
    }
}

fn code(code: &Code, top: i32, look: &Look) -> Element {
    let mut line = text("code", GUTTER, top + 14);
    let mut room = COLUMNS;
    // In a phi, each value follows the predecessor that it comes from.
    let mut pred = None;
    for (piece, token) in code.pieces() {
        let length = piece.chars().count();
        if length >= room {
            return line.text(cut(&format!("{piece}…"), room));
        }
        room -= length;
        let Some(token) = token else {
            line = line.text(piece);
            continue;
        };
        if let Token::Block(key) = token {
            pred = Some(key);
        }
        if piece.is_empty() {
            continue;
        }
        let is_selected = token.value().is_some_and(|value| look.lit_values.contains(&value));
        let class = classes(token.class(), &[(is_selected, "selected")]);
        let mut span = element("tspan").with("class", class);
        if token.value().is_some() {
            span = span.with("data-value", piece);
        }
        if let Some(key) = pred {
            span = span.with("data-pred", key);
        }
        line.push(span.text(piece));
    }
    line
}

/// A pixel short, so that the next band does not paint over its outline.
fn band(class: &str, top: i32, block_width: i32, rows: i32) -> Element {
    rect(class, INSET, top, block_width - 2 * INSET, ROW * rows - 1)
}

fn arrow_head(before: Point, tip: Point) -> String {
    let (x, y) = towards(tip, before, ARROW);
    let dx = (y - tip.1) / 2;
    let dy = (x - tip.0) / 2;
    format!("M{} {}L{} {}L{} {}z", tip.0, tip.1, x + dx, y + dy, x - dx, y - dy)
}

/// Right angles with rounded corners, stopping short of the arrow's tip.
fn rounded(points: &[Point]) -> String {
    let mut path = format!("M{} {}", points[0].0, points[0].1);
    for &[before, corner, after] in points.array_windows() {
        let shorter_side = distance(before, corner).min(distance(corner, after));
        let radius = CORNER_RADIUS.min(shorter_side / 2);
        let enter = towards(corner, before, radius);
        let leave = towards(corner, after, radius);
        path += &format!("L{} {}", enter.0, enter.1);
        path += &format!("Q{} {} {} {}", corner.0, corner.1, leave.0, leave.1);
    }
    let (x, y) = towards(points[points.len() - 1], points[points.len() - 2], ARROW / 2);
    format!("{path}L{x} {y}")
}

/// For points in one row or one column.
fn towards((x, y): Point, (to_x, to_y): Point, distance: i32) -> Point {
    (x + (to_x - x).signum() * distance, y + (to_y - y).signum() * distance)
}

/// For points in one row or one column.
fn distance((x, y): Point, (to_x, to_y): Point) -> i32 {
    (to_x - x).abs() + (to_y - y).abs()
}

fn light_class(light: Light) -> &'static str {
    match light {
        Light::Focus => "focus",
        Light::Related => "related",
        Light::Context => "context",
        Light::Dominator => "dominator",
        Light::Frontier => "frontier",
        Light::Picked => "picked",
        Light::Right => "right",
        Light::Wrong => "wrong",
        Light::Missed => "missed",
    }
}

/// The word for a light that means something by itself.
fn badge(light: Light) -> Option<&'static str> {
    match light {
        Light::Focus | Light::Related | Light::Context => None,
        Light::Dominator => Some("dominator"),
        Light::Frontier => Some("frontier"),
        Light::Picked => Some("picked"),
        Light::Right => Some("✓ right"),
        Light::Wrong => Some("✗ wrong"),
        Light::Missed => Some("missed"),
    }
}

fn clipped(text: &str) -> String {
    cut(text, COLUMNS)
}

/// `first`, and each other class whose condition holds.
fn classes(first: &str, others: &[(bool, &str)]) -> String {
    let mut all = first.to_owned();
    for &(holds, class) in others {
        if holds {
            all.push(' ');
            all.push_str(class);
        }
    }
    all
}

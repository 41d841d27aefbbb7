//! The nodes, edges and regions of a scene.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::timed::{Presence, Timed};

/// x, then y.
pub type Point = (i32, i32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub title: String,
    pub step: usize,
    /// The step that changes are marked from, to which the removed rows belong.
    pub base: Option<usize>,
    /// Why an overlay that was asked for shows nothing.
    pub remarks: Vec<String>,
    pub width: i32,
    pub height: i32,
    pub nodes: Vec<Rc<Node>>,
    pub edges: Vec<Rc<Edge>>,
    pub regions: Vec<Rc<Region>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub key: u32,
    /// The block that this one is a copy of, or was made for.
    pub origin: Option<u32>,
    pub label: String,
    /// Beside the label. A node without rows is a pill, and has its jump here.
    pub remark: String,
    pub bounds: Bounds,
    pub rows: Vec<Row>,
    /// The source lines that it has code of. Those of removed rows are not among them.
    pub lines: Vec<u32>,
    pub is_new: bool,
    pub is_unreachable: bool,
    /// It stands for a whole loop.
    pub is_folded: bool,
    /// What an algorithm writes above and below the code, such as IN and OUT.
    pub above: Timed<String>,
    pub below: Timed<String>,
    pub presence: Timed<Presence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub code: Code,
    /// The instruction, and those that are folded into it.
    pub values: Vec<u32>,
    /// Of the source. The first is the one to look at.
    pub lines: Vec<u32>,
    pub change: Change,
    pub is_phi: bool,
    pub is_error: bool,
    /// What an overlay has to say.
    pub tag: String,
    /// For a phi that is yet to come: the sentence that places it.
    pub ghost: Option<usize>,
    pub script: RowScript,
}

/// What the decisions of a step do to a row. Until they do, it is as the row says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowScript {
    pub code: Timed<Code>,
    pub tag: Timed<String>,
    pub presence: Timed<Presence>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Change {
    #[default]
    Same,
    Added,
    Changed,
    Removed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub text: String,
    /// In order.
    pub spans: Vec<Span>,
}

/// A range of bytes in a line of code, and what it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    pub token: Token,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Token {
    Definition(u32),
    Use(u32),
    Block(u32),
    Variable,
    Literal,
    Operation,
    Keyword,
    Detail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub kind: EdgeKind,
    /// The cases of a switch that take it. Empty for any other edge.
    pub label: String,
    pub is_back_edge: bool,
    /// The corners of a right-angled line.
    pub points: Vec<Point>,
    pub presence: Timed<Presence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EdgeKind {
    Plain,
    True,
    False,
    /// From a block to one that it immediately dominates.
    Dominates,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// The key and the label of the loop's header.
    pub key: u32,
    pub header: String,
    pub bounds: Bounds,
    pub caption: String,
    pub caption_at: Point,
    pub is_irreducible: bool,
    /// How many regions are around it.
    pub depth: usize,
    pub presence: Timed<Presence>,
}

impl Node {
    pub fn is_pill(&self) -> bool {
        self.rows.is_empty() && self.above.is_empty() && self.below.is_empty()
    }

    /// Whether any of it stands for this line of the source, if only a row that is struck out.
    pub fn shows_line(&self, line: u32) -> bool {
        self.lines.contains(&line) || self.rows.iter().any(|row| row.lines.contains(&line))
    }

    /// Whether it looks the same at every decision.
    pub fn is_still(&self) -> bool {
        let is_still = |row: &Row| row.ghost.is_none() && row.script == RowScript::default();
        self.above.is_empty()
            && self.below.is_empty()
            && self.presence.is_empty()
            && self.rows.iter().all(is_still)
    }
}

impl Code {
    pub fn plain(text: String) -> Self {
        Self { text, spans: Vec::new() }
    }

    /// The whole text is one token.
    pub fn all(text: String, token: Token) -> Self {
        Self { spans: vec![Span { start: 0, end: text.len(), token }], text }
    }

    /// The whole text, in order.
    pub fn pieces(&self) -> Vec<(&str, Option<Token>)> {
        let mut pieces = Vec::new();
        let mut next = 0;
        for span in &self.spans {
            pieces.push((&self.text[next..span.start], None));
            pieces.push((&self.text[span.start..span.end], Some(span.token)));
            next = span.end;
        }
        pieces.push((&self.text[next..], None));
        // A φ that names no blocks has an empty piece for each.
        pieces.retain(|(text, token)| !text.is_empty() || matches!(token, Some(Token::Block(_))));
        pieces
    }
}

impl Token {
    pub fn class(self) -> &'static str {
        match self {
            Self::Definition(_) => "def",
            Self::Use(_) => "use",
            Self::Block(_) => "label",
            Self::Variable => "var",
            Self::Literal => "lit",
            Self::Operation => "op",
            Self::Keyword => "key",
            Self::Detail => "dim",
        }
    }

    pub fn value(self) -> Option<u32> {
        if let Self::Definition(key) | Self::Use(key) = self { Some(key) } else { None }
    }
}

impl Row {
    pub fn mentions(&self, value: u32) -> bool {
        // A new phi that is filled in bit by bit does not show its final sources yet.
        let is_unfinished = self.ghost.is_some() && !self.script.code.is_empty();
        let mut tokens = self.code.spans.iter().map(|span| span.token.value());
        self.values.contains(&value) || (!is_unfinished && tokens.any(|own| own == Some(value)))
    }
}

impl Bounds {
    pub fn meets(self, other: Self) -> bool {
        self.x <= other.x + other.width
            && other.x <= self.x + self.width
            && self.y <= other.y + other.height
            && other.y <= self.y + self.height
    }
}

impl Edge {
    /// Whether any of its segments does.
    pub fn meets(&self, area: Bounds) -> bool {
        self.segments().any(|segment| segment.meets(area))
    }

    pub fn segments(&self) -> impl Iterator<Item = Bounds> + '_ {
        self.points.array_windows().map(|&[(x1, y1), (x2, y2)]| Bounds {
            x: x1.min(x2),
            y: y1.min(y2),
            width: (x1 - x2).abs(),
            height: (y1 - y2).abs(),
        })
    }
}

//! A laid-out graph as plain data, keyed by what lasts from step to step. The page and the SVG
//! export draw it with the same code.

mod blocks;
mod build;
mod changes;
pub mod draw;
mod element;
mod folds;
mod overlays;
mod svg;
mod tree;

use std::rc::Rc;

pub use build::{Draft, Extras, build};
pub(crate) use folds::headers_around;
use phiscope_core::text::{Role, Text};
use serde::{Deserialize, Serialize};
pub use svg::{STYLE, to_lit_svg, to_svg};

use crate::identity::Keys;
pub use crate::lights::{Light, Lights};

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
    pub is_new: bool,
    pub is_unreachable: bool,
    /// It stands for a whole loop.
    pub is_folded: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub code: Code,
    /// The instruction, and those that are folded into it.
    pub values: Vec<u32>,
    pub change: Change,
    pub is_phi: bool,
    pub is_error: bool,
    /// What an overlay has to say.
    pub tag: String,
    /// For a phi that is yet to come: the sentence that places it.
    pub ghost: Option<usize>,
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
    /// Byte ranges, in order.
    pub marks: Vec<(u32, u32, Token)>,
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
    pub is_back_edge: bool,
    /// The corners of a right-angled line.
    pub points: Vec<(i32, i32)>,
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
    pub caption_at: (i32, i32),
    pub is_irreducible: bool,
    /// How many regions are around it.
    pub depth: usize,
}

impl Code {
    pub(crate) fn new(text: Text, keys: &Keys) -> Self {
        let token = |role| match role {
            Role::Definition(value) => Token::Definition(keys.value(value)),
            Role::Use(value) => Token::Use(keys.value(value)),
            Role::Block(block) => Token::Block(keys.block(block)),
            Role::Variable => Token::Variable,
            Role::Literal => Token::Literal,
            Role::Operation => Token::Operation,
            Role::Keyword => Token::Keyword,
            Role::Detail => Token::Detail,
        };
        let marks = text
            .marks
            .into_iter()
            .map(|mark| (mark.range.start as u32, mark.range.end as u32, token(mark.role)));
        Self { marks: marks.collect(), text: text.string }
    }

    pub(crate) fn all(text: String, token: Token) -> Self {
        Self { marks: vec![(0, text.len() as u32, token)], text }
    }

    /// The whole text, in order.
    pub fn pieces(&self) -> Vec<(&str, Option<Token>)> {
        let (mut pieces, mut next) = (Vec::new(), 0);
        for &(start, end, token) in &self.marks {
            pieces.extend([
                (&self.text[next..start as usize], None),
                (&self.text[start as usize..end as usize], Some(token)),
            ]);
            next = end as usize;
        }
        pieces.push((&self.text[next..], None));
        pieces.retain(|(text, _)| !text.is_empty());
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
        self.values.contains(&value)
            || self.code.marks.iter().any(|mark| mark.2.value() == Some(value))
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

    fn segments(&self) -> impl Iterator<Item = Bounds> + '_ {
        self.points.windows(2).map(|ends| {
            let ((x1, y1), (x2, y2)) = (ends[0], ends[1]);
            Bounds { x: x1.min(x2), y: y1.min(y2), width: (x1 - x2).abs(), height: (y1 - y2).abs() }
        })
    }
}

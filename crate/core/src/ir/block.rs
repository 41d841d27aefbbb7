//! Basic blocks, and the seams between them.
//!
//! A *seam* takes the place of a textbook's terminator instruction. It is the piece of syntax that
//! follows a block in the text, and it says where control goes from there:
//!
//! ```text
//! b0  if %c {       Seam::If(%c)
//! b1  } else {      Seam::Else
//! b2  }             Seam::EndIf
//! b3                Seam::End
//! ```

use serde::{Deserialize, Serialize};

use super::ids::{Block, Value};
use super::label::BlockLabel;
use super::span::Span;
use super::switch::JumpTableId;
use crate::spelling::spelled_enum;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlockData {
    pub label: BlockLabel,
    /// Phis come first.
    pub insts: Vec<Value>,
    /// Where there is a jump, control takes it and never reaches the seam.
    pub jump: Option<Jump>,
    pub seam: Seam,
    /// Of the `if` or `loop` that the seam opens.
    pub hint: Option<Hint>,
    /// Of the loop that the block heads in a goto body, where no seam opens it.
    pub header_hint: Option<Hint>,
    /// Where the block starts in the source, and where its jump stands, or else its seam.
    pub span: Span,
    pub seam_span: Span,
    /// The block that this is a copy of, or was made for.
    pub origin: Option<Block>,
}

/// What stands between a block and the next one in the text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Seam {
    /// `if condition {`
    If(Value),
    /// `} else {`
    Else,
    EndIf,
    /// `loop {`
    Loop,
    /// `} continue {`
    ContinueConstruct,
    EndLoop,
    /// The brace that closes a structured body.
    End,
    Goto(Block),
    /// `goto then if condition else otherwise`
    Branch {
        condition: Value,
        then: Block,
        otherwise: Block,
    },
    /// `switch selector goto 1: A, 2: B, default: C`
    Switch {
        selector: Value,
        table: JumpTableId,
    },
    /// Nothing: the next block goes on from this one. It lasts only until `edit::cleanup_cfg`.
    Join,
}

spelled_enum! {
    Jump {
        Break = "break",
        Continue = "continue",
        Return = "return",
        Halt = "halt",
    }
}

spelled_enum! {
    /// What the shader's author asks of an `if` or a `loop`.
    Hint {
        DontFlatten = "don't flatten",
        Flatten = "flatten",
        DivergentAlwaysTaken = "divergent always taken",
        DontUnroll = "don't unroll",
        Unroll = "unroll",
    }
}

impl Hint {
    /// The hint for a loop that is the whole of a comment's text.
    pub fn of_loop(comment: &str) -> Option<Self> {
        Self::named(comment.trim()).filter(|hint| matches!(hint, Self::Unroll | Self::DontUnroll))
    }
}

impl BlockData {
    pub fn new(label: BlockLabel) -> Self {
        Self {
            label,
            insts: Vec::new(),
            jump: None,
            seam: Seam::End,
            hint: None,
            header_hint: None,
            span: Span::None,
            seam_span: Span::None,
            origin: None,
        }
    }

    /// Takes over all that belongs to the end of `other`.
    pub fn end_like(&mut self, other: &Self) {
        self.jump = other.jump;
        self.seam = other.seam;
        self.hint = other.hint;
        self.seam_span = other.seam_span;
    }
}

impl Seam {
    /// The value that decides where control goes. That of a switch is its selector.
    pub fn condition(mut self) -> Option<Value> {
        self.condition_mut().copied()
    }

    pub fn map_condition(&mut self, map: impl FnOnce(Value) -> Value) {
        if let Some(condition) = self.condition_mut() {
            *condition = map(*condition);
        }
    }

    fn condition_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::If(condition) | Self::Branch { condition, .. } => Some(condition),
            Self::Switch { selector, .. } => Some(selector),
            _ => None,
        }
    }

    /// Whether the block before this seam is the last of its list.
    pub fn closes_list(self) -> bool {
        matches!(
            self,
            Self::Else | Self::EndIf | Self::ContinueConstruct | Self::EndLoop | Self::End
        )
    }

    /// By how much the nesting changes across this seam.
    pub fn depth_change(self) -> isize {
        match self {
            Self::If(_) | Self::Loop => 1,
            Self::EndIf | Self::EndLoop => -1,
            _ => 0,
        }
    }

    /// Whether it names its targets, as all seams of a goto body do.
    pub fn is_goto(self) -> bool {
        matches!(self, Self::Goto(_) | Self::Branch { .. } | Self::Switch { .. })
    }
}

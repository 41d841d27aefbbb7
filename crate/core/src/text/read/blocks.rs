//! Control flow: labels, `if` and `loop`, jumps and gotos.

use rustc_hash::FxHashMap;

use super::Read;
use super::body::Reader;
use super::cursor::{Cursor, is_word_char};
use super::prose::Kind;
use crate::ir::{
    Block, BlockData, BlockLabel, Hint, Inst, Intrinsic, Jump, Seam, Size, Table, Value,
};
use crate::limits;

#[derive(Default)]
pub struct Blocks<'a> {
    pub uses_gotos: bool,
    /// The line of `impl`.
    pub opening: Option<Cursor<'a>>,
    pub is_closed: bool,
    pub open: Vec<Open<'a>>,
    /// A `}` ended a `then` arm, and an `else` may yet follow.
    awaits_else: bool,
    /// The line ended before the `{`, which has to start the next.
    pub awaits_brace: bool,
    /// The last block has its goto.
    pub is_ended: bool,
    pub labelled: FxHashMap<BlockLabel, Block>,
    pub has_label: Table<Block, bool>,
    /// Until the end, phis and gotos name blocks by their index here.
    pub references: Table<Block, (Option<BlockLabel>, Cursor<'a>)>,
}

pub struct Open<'a> {
    pub at: Cursor<'a>,
    pub part: Part,
    /// It follows `else` with no brace, so its end is also the end of that `else`.
    pub is_chained: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Then,
    Else,
    Body,
    Continue,
}

impl<'a> Blocks<'a> {
    pub fn new(uses_gotos: bool, opening: Option<Cursor<'a>>) -> Self {
        Self { uses_gotos, opening, has_label: [true].into_iter().collect(), ..Self::default() }
    }
}

impl<'a> Reader<'_, 'a> {
    /// Reads one piece of control flow, if one stands here.
    pub fn control_flow(&mut self) -> Read<bool> {
        let (start, mut ahead) = (self.at, self.at);
        let mut word = ahead.take_while(is_label_char);
        let is_label = !word.is_empty() && ahead.sees(":") && !ahead.sees(":=");
        if word == "else" && !is_label {
            self.at = ahead;
            return self.read_else(start).map(|()| true);
        }
        self.settle_else();
        if matches!(word, "con" | "div") && !is_label {
            word = ahead.take_while(is_label_char);
        }
        match word {
            _ if is_label => self.read_label()?,
            _ if self.at.eat("}") => self.read_closing_brace(start)?,
            "block" | "if" | "loop" | "goto" | "break" | "continue" | "return" | "halt"
            | "abort"
                if !self.is_assignment() =>
            {
                self.at = ahead;
                self.read_keyword(word, start)?;
            }
            _ => return Ok(self.read_ellipsis()),
        }
        Ok(true)
    }

    fn read_ellipsis(&mut self) -> bool {
        let (start, mut ahead, block) = (self.at, self.at, self.block());
        if !ahead.eat_ellipsis() || ahead.sees("=") || ahead.sees("←") {
            return false;
        }
        // As in `... twenty more like this ...`.
        let next = ahead.rest.split([';', '}']).next().unwrap_or_default();
        if !Kind::of(next).is_code() {
            ahead.take_while(|c| c != '}');
        }
        self.at = ahead;
        self.scope.guess(start, "took `...` for code that does not matter here");
        if let Some(fragment) = &mut self.fragment {
            fragment.successors.pop_if(|(stated_of, ..)| *stated_of == block);
        }
        true
    }

    fn read_keyword(&mut self, word: &str, start: Cursor<'a>) -> Read {
        let jump = match word {
            "block" => return self.read_label(),
            "if" => return self.read_if(start, false),
            "loop" => return self.open(start, Seam::Loop, Part::Body, false),
            "goto" => return self.read_goto(),
            "break" => Jump::Break,
            "continue" => Jump::Continue,
            "return" => Jump::Return,
            _ => Jump::Halt,
        };
        self.require_open_block()?;
        let (block, needs_loop) = (self.block(), matches!(jump, Jump::Break | Jump::Continue));
        if needs_loop && self.blocks.uses_gotos {
            return start.fail(format!("`{word}` cannot stand in a body that uses goto"));
        }
        let is_loop = |open: &Open| matches!(open.part, Part::Body | Part::Continue);
        if let Some(fragment) = &mut self.fragment
            && needs_loop
            && !self.blocks.open.iter().rev().any(is_loop)
        {
            fragment.stray_jump.get_or_insert(start);
        }
        if jump == Jump::Return && !self.at.at_statement_end() {
            self.use_value()?;
        }
        self.func[block].seam_span = start.span();
        self.func[block].jump =
            Some(jump).filter(|_| !self.blocks.uses_gotos || jump == Jump::Halt);
        if self.blocks.uses_gotos {
            let end = self.reference(None, start);
            self.end_with_goto(Seam::Goto(end));
        }
        Ok(())
    }

    fn read_label(&mut self) -> Read {
        let (start, label) = (self.at, self.label()?);
        self.at.expect(":")?;
        let block = self.block();
        let is_fresh = !self.blocks.has_label[block]
            && self.func[block].insts.is_empty()
            && self.func[block].jump.is_none();
        if self.blocks.uses_gotos && (!is_fresh || self.blocks.is_ended) {
            self.start_block();
        } else if !is_fresh {
            // In a structured body this is the end block, which old versions misnumber.
            self.blocks.labelled.entry(label).or_insert(block);
            return Ok(());
        }
        let block = self.block();
        if self.blocks.labelled.insert(label.clone(), block).is_some() {
            return start.fail(format!("there is already a block {label}"));
        }
        (self.blocks.has_label[block], self.func[block].span) = (true, start.span());
        self.func.label_block(block, label);
        Ok(())
    }

    fn label(&mut self) -> Read<BlockLabel> {
        match self.at.take_while(is_label_char) {
            "" => self.at.expected("the name of a block"),
            text => Ok(BlockLabel::parse(text)),
        }
    }

    pub fn block_reference(&mut self) -> Read<Block> {
        let (start, label) = (self.at, self.label()?);
        Ok(self.reference(Some(label), start))
    }

    /// For a source of a phi that names no block: a label that no block has.
    pub fn missing_reference(&mut self) -> Block {
        self.reference(Some(BlockLabel::Name("".into())), self.at)
    }

    /// No label stands for the end block.
    fn reference(&mut self, label: Option<BlockLabel>, at: Cursor<'a>) -> Block {
        self.blocks.references.push((label, at))
    }

    fn read_if(&mut self, start: Cursor<'a>, is_chained: bool) -> Read {
        if self.blocks.uses_gotos {
            self.require_open_block()?;
        }
        let condition = self.condition()?;
        self.at.eat_word("then");
        if !self.at.eat_word("goto") {
            return self.open(start, Seam::If(condition), Part::Then, is_chained);
        }
        let then = self.block_reference()?;
        self.read_false_edge(condition, then)
    }

    fn read_goto(&mut self) -> Read {
        self.require_open_block()?;
        let mut target = self.block_reference()?;
        if self.at.eat_word("if") {
            let condition = self.condition()?;
            return self.read_false_edge(condition, target);
        }
        while self.at.eat_word("or") {
            let condition = self.emit(Inst::intrinsic(Intrinsic::Any, Size::BOOL, &[]));
            let (then, otherwise) = (target, self.block_reference()?);
            if self.at.peek_word() != "or" {
                self.end_with_goto(Seam::Branch { condition, then, otherwise });
                return Ok(());
            }
            // A branch has two ways, so a third needs a block of its own.
            self.end_with_goto(Seam::Branch { condition, then, otherwise: FALLS_THROUGH });
            self.start_block();
            target = otherwise;
        }
        self.end_with_goto(Seam::Goto(target));
        Ok(())
    }

    fn read_false_edge(&mut self, condition: Value, then: Block) -> Read {
        let has_else = self.at.eat_word("else");
        let mut ahead = self.at;
        if ahead.eat_word("goto") && !ahead.at_statement_end() && has_else {
            self.at = ahead;
        }
        let otherwise = if has_else { self.block_reference()? } else { FALLS_THROUGH };
        self.end_with_goto(Seam::Branch { condition, then, otherwise });
        Ok(())
    }

    fn end_with_goto(&mut self, seam: Seam) {
        let block = self.block();
        (self.func[block].seam, self.func[block].seam_span, self.blocks.is_ended) =
            (seam, self.at.span(), true);
    }

    fn open(&mut self, start: Cursor<'a>, seam: Seam, part: Part, is_chained: bool) -> Read {
        if self.blocks.uses_gotos {
            return start.fail("a body that uses goto cannot also hold `if { }` or `loop { }`");
        }
        if self.blocks.open.len() == limits::NESTING {
            return start.fail(format!(
                "this nests more than {} deep, which is the limit",
                limits::NESTING
            ));
        }
        let block = self.block();
        let comment =
            start.rest.split_once('{').and_then(|(head, _)| Some(&head[head.find('/')?..]));
        self.func[block].hint = comment.and_then(hint_in);
        // Mesa prints the brace inside the comment that holds the hint.
        if self.at.sees("//") && self.at.rest.ends_with('{') {
            self.at.advance(self.at.rest.len() - 1);
        }
        self.opening_brace()?;
        self.blocks.open.push(Open { at: start, part, is_chained });
        self.cross(seam);
        self.names.open_scope();
        Ok(())
    }

    fn opening_brace(&mut self) -> Read {
        self.blocks.awaits_brace = self.at.at_end();
        if self.blocks.awaits_brace { Ok(()) } else { self.at.expect("{") }
    }

    fn read_else(&mut self, start: Cursor<'a>) -> Read {
        let Some(open) = self.blocks.open.last_mut().filter(|open| open.part == Part::Then) else {
            return start.fail("this `else` belongs to no `if`");
        };
        open.part = Part::Else;
        if !std::mem::take(&mut self.blocks.awaits_else) {
            let Some(fragment) = &mut self.fragment else {
                return start.fail("expected `}` before `else`");
            };
            fragment.guessed_a_brace = true;
            self.scope.guess(start, "assumed a `}` before this `else`");
        }
        self.switch_part(Seam::Else);
        if self.at.eat_word("if") { self.read_if(start, true) } else { self.opening_brace() }
    }

    fn read_closing_brace(&mut self, start: Cursor<'a>) -> Read {
        if self.blocks.open.is_empty() && self.blocks.opening.is_none() {
            self.enclose(start)?;
        }
        let Some(open) = self.blocks.open.last_mut() else {
            self.blocks.is_closed = true;
            return Ok(());
        };
        match open.part {
            Part::Then => self.blocks.awaits_else = true,
            Part::Body
                if self
                    .at
                    .rest
                    .strip_prefix("continue")
                    .is_some_and(|rest| rest.trim_start().starts_with('{')) =>
            {
                open.part = Part::Continue;
                self.at.word();
                self.at.expect("{")?;
                self.switch_part(Seam::ContinueConstruct);
            }
            _ => self.close_construct(),
        }
        Ok(())
    }

    pub fn settle_else(&mut self) {
        if std::mem::take(&mut self.blocks.awaits_else) {
            self.close_construct();
        }
    }

    pub fn close_construct(&mut self) {
        while let Some(Open { part, is_chained, .. }) = self.blocks.open.pop() {
            if part == Part::Then {
                self.cross(Seam::Else);
            }
            self.cross(if matches!(part, Part::Then | Part::Else) {
                Seam::EndIf
            } else {
                Seam::EndLoop
            });
            self.names.close_scope();
            if !is_chained {
                break;
            }
        }
    }

    fn switch_part(&mut self, seam: Seam) {
        self.cross(seam);
        self.names.close_scope();
        self.names.open_scope();
    }

    fn cross(&mut self, seam: Seam) {
        let block = self.block();
        self.func[block].seam = seam;
        if self.func[block].jump.is_none() {
            self.func[block].seam_span = self.at.span();
        }
        self.start_block();
    }

    pub fn start_block(&mut self) {
        if self.blocks.uses_gotos && !self.func.layout.is_empty() {
            // Only the entry block is sure to dominate what comes later in the text.
            self.names.close_scope();
            self.names.open_scope();
        }
        let seam = if self.blocks.uses_gotos { Seam::Goto(FALLS_THROUGH) } else { Seam::End };
        let block = self.detached_block(seam);
        self.func.layout.push(block);
        self.blocks.is_ended = false;
    }

    /// A block that has no label yet, and no place.
    pub fn detached_block(&mut self, seam: Seam) -> Block {
        self.blocks.has_label.push(false);
        self.func.blocks.push(BlockData {
            seam,
            span: self.at.span(),
            ..BlockData::new(BlockLabel::Number(0))
        })
    }

    pub fn require_open_block(&mut self) -> Read {
        if self.blocks.is_ended {
            self.start_block();
        }
        match self.func[self.block()].jump {
            Some(jump) => {
                self.at.fail(format!("nothing can follow `{}` in its block", jump.name()))
            }
            None => Ok(()),
        }
    }
}

/// In place of a reference: whatever block comes next.
pub const FALLS_THROUGH: Block = Block(u32::MAX);

/// Only a comment that is the hint and nothing else: `// do not unroll` is no `unroll`.
fn hint_in(comment: &str) -> Option<Hint> {
    comment.split(['/', '*']).find_map(|text| Hint::named(text.trim()))
}

fn is_label_char(c: char) -> bool {
    is_word_char(c) || c == '.'
}

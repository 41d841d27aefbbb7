//! The guesses that make a fragment a whole function. Each leaves a note.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Read;
use super::blocks::{Open, Part};
use super::body::Reader;
use super::cursor::Cursor;
use super::literal::Literal;
use super::prose::Kind;
use super::shape::is_mesa_code;
use crate::analysis::Cfg;
use crate::ir::{
    Block, BlockLabel, Indices, Inst, Intrinsic, IntrinsicOp, Jump, Op, Seam, Size, Value,
};
use crate::limits;
use crate::text::infer::{Known, literal_size};

/// What is kept about text that is plainly cut out of something.
#[derive(Default)]
pub struct Fragment<'a> {
    /// The last line that is more than a closing brace.
    last_code_line: u32,
    pub is_from_mesa: bool,
    /// By the line of a `}`, the number of the block whose header comes next.
    block_after_brace: FxHashMap<u32, u32>,
    /// Mesa's `succs` comments, which tell whether a guess at a brace was right.
    pub successors: Vec<(Block, Cursor<'a>, Vec<BlockLabel>)>,
    pub guessed_a_brace: bool,
    /// The first `break` or `continue` that stands in no loop.
    pub stray_jump: Option<Cursor<'a>>,
    enclosures: usize,
}

impl Fragment<'_> {
    /// Typed code needs no header, but Mesa always prints one, and an `impl`.
    pub fn of(lines: &[Cursor], has_opening: bool, has_header: bool) -> Option<Self> {
        let is_cut = |line: &Cursor| line.clone().eat_ellipsis() || line.rest.starts_with("if ...");
        let is_numbered =
            |line: &Cursor| line.rest.contains("block b") || line.rest.contains("ssa_");
        if has_opening
            && !lines.iter().any(|line| is_cut(line) || (!has_header && is_numbered(line)))
        {
            return None;
        }
        let is_from_mesa = lines.iter().any(|line| is_mesa_code(line.rest));
        let is_code = |line: &&Cursor| match is_from_mesa {
            true => Kind::of(line.rest).is_code() && !line.sees("}"),
            false => !line.at_end() && line.rest != "}",
        };
        Some(Self {
            last_code_line: lines.iter().rfind(is_code).map_or(0, |line| line.line),
            is_from_mesa,
            block_after_brace: blocks_after_braces(lines),
            ..Self::default()
        })
    }
}

fn blocks_after_braces(lines: &[Cursor]) -> FxHashMap<u32, u32> {
    let mut numbers = FxHashMap::default();
    let mut brace = None;
    for &(mut line) in lines.iter().filter(|line| !line.at_end()) {
        _ = line.eat_word("con") || line.eat_word("div");
        if let Some(brace) = brace
            && line.eat_word("block")
            && let BlockLabel::Number(number) = BlockLabel::parse(line.word())
        {
            numbers.insert(brace, number);
        }
        brace = line.sees("}").then_some(line.line);
    }
    numbers
}

impl<'a> Reader<'_, 'a> {
    pub fn note_successors(&mut self, line: Cursor<'a>) {
        let block = self.block();
        if let Some(fragment) = &mut self.fragment
            && let Some((_, list)) = line.text.split_once("succs:")
        {
            let names = list.split_ascii_whitespace().take_while(|name| name.starts_with('b'));
            fragment.successors.push((block, line, names.map(BlockLabel::parse).collect()));
        }
    }

    /// For a `}` that closes something from before the fragment: puts all that has been read
    /// inside such a construct. Returns false if the brace may as well end the function.
    pub fn enclose(&mut self, brace: Cursor<'a>) -> Read<bool> {
        let (data, Some(fragment)) = (&self.func[self.block()], &self.fragment) else {
            return Ok(false);
        };
        let stated = fragment.successors.last().filter(|(block, ..)| *block == self.block());
        // Blocks are numbered in text order, so the header below tells what a missing one would.
        let own = match data.label {
            BlockLabel::Number(own) if self.blocks.has_label[self.block()] => Some(own),
            _ => fragment.block_after_brace.get(&brace.line).and_then(|next| next.checked_sub(1)),
        };
        let distance = match (own, stated.map(|(.., names)| &names[..])) {
            (Some(own), Some([BlockLabel::Number(next)])) => {
                Some(i64::from(*next) - i64::from(own))
            }
            _ => None,
        };
        let part = match (self.at.peek_word(), data.jump, distance) {
            ("else", ..) => Part::Then,
            ("continue", ..) | (_, None, Some(..=0)) => Part::Body,
            _ if brace.line >= fragment.last_code_line => return Ok(false),
            (_, Some(Jump::Break), Some(1)) => Part::Body,
            (_, None | Some(Jump::Break), Some(_)) => Part::Else,
            _ => {
                return brace.fail(
                    "this `}` closes nothing; if the text starts inside an `if` or a `loop`, \
                     include the line that opens it",
                );
            }
        };
        if self.blocks.uses_gotos || fragment.enclosures == limits::NESTING {
            return brace.fail("this `}` closes nothing");
        }
        let what = if part == Part::Body { "a loop" } else { "an `if` that can go either way" };
        self.scope.guess(
            brace,
            format!("this closes something from before the fragment; took it for {what}"),
        );
        let before = self.detached_block(Seam::Loop);
        let mut front = vec![before];
        if part != Part::Body {
            let condition = self.make(Inst::intrinsic(Intrinsic::Any, Size::BOOL, &[]));
            self.func[before].insts.push(condition);
            self.func[before].seam = Seam::If(condition);
            front.extend((part == Part::Else).then(|| self.detached_block(Seam::Else)));
        }
        self.func.layout.splice(..0, front);
        self.names.forget_constants();
        self.blocks.open.push(Open { at: brace, part, is_chained: false });
        if let Some(fragment) = &mut self.fragment {
            fragment.enclosures += 1;
            fragment.stray_jump.take_if(|_| part == Part::Body);
        }
        Ok(true)
    }

    /// The `succs` comments whose blocks are all in the text, if a brace had to be guessed.
    pub fn stated_edges(&mut self) -> Vec<(Block, Cursor<'a>, Vec<Block>)> {
        let guessed = self.fragment.as_mut().filter(|fragment| fragment.guessed_a_brace);
        let stated =
            guessed.map(|fragment| std::mem::take(&mut fragment.successors)).unwrap_or_default();
        let found = |(block, at, names): (_, _, Vec<_>)| {
            Some((
                block,
                at,
                names
                    .iter()
                    .map(|name| self.blocks.labelled.get(name).copied())
                    .collect::<Option<_>>()?,
            ))
        };
        stated.into_iter().filter_map(found).collect()
    }

    pub fn check_edges(&self, stated: Vec<(Block, Cursor, Vec<Block>)>, cfg: &Cfg) -> Read {
        let is_wrong = |(block, _, successors): &&(Block, _, Vec<Block>)| {
            let leaves = matches!(self.func[*block].jump, Some(Jump::Return | Jump::Halt))
                || *block == self.block();
            !leaves && successors.iter().any(|next| !cfg.succs(*block).contains(next))
        };
        stated.iter().find(is_wrong).map_or(Ok(()), |(_, at, _)| {
            at.fail(
                "a `}` is missing near here: the braces do not lead where this `succs` comment \
                 says",
            )
        })
    }

    pub fn wrap_stray_jumps(&mut self) {
        let Some(jump) = self.fragment.as_ref().and_then(|fragment| fragment.stray_jump) else {
            return;
        };
        self.scope.guess(jump, "this stands in no loop; took the fragment for the body of one");
        let (last, before, after) =
            (self.block(), self.detached_block(Seam::Loop), self.detached_block(Seam::End));
        self.func[last].seam = Seam::EndLoop;
        self.func.layout.insert(0, before);
        self.func.layout.push(after);
    }

    /// `preds` has the block that each source names, if it is in the text. Returns false if the phi
    /// cannot be kept.
    pub fn fit_phi(&mut self, phi: Value, preds: &mut [Option<Block>], edges: &[Block]) -> bool {
        if !preds.contains(&None) {
            return true;
        }
        let references: Vec<_> = self.func[phi].operands.iter().map(|source| source.pred).collect();
        let at = self.blocks.references[references[0]].1;
        if preds.len() != edges.len() {
            self.scope.guess(
                at,
                "this phi merges blocks that are not in the fragment; took it for an input",
            );
            self.turn_into_input(phi, self.func[phi].size);
            return false;
        }
        self.scope.guess(
            at,
            "the blocks that this phi names are not here; matched its sources to the edges in \
             order",
        );
        let mut unclaimed: FxHashSet<_> = edges.iter().copied().collect();
        let mut strangers: Vec<_> = (0..preds.len())
            .filter(|&index| !preds[index].is_some_and(|pred| unclaimed.remove(&pred)))
            .collect();
        // Before Mesa 25.1 sources are printed in any order, but blocks are numbered in text order.
        strangers.sort_by_key(|&index| self.referenced_number(references[index]));
        for (index, &edge) in
            strangers.into_iter().zip(edges.iter().filter(|edge| unclaimed.contains(edge)))
        {
            preds[index] = Some(edge);
        }
        true
    }

    fn turn_into_input(&mut self, value: Value, size: Size) {
        let name = format!("name={}", &self.func.value_name(value).to_string()[1..]);
        let input = IntrinsicOp::new(Intrinsic::UnknownValue, Indices::parse(&name));
        self.func[value].turn_into(Inst::new(input.into(), size, []));
    }

    /// A value that is defined nowhere is an error, or in a fragment an input.
    pub fn resolve_values(&mut self) -> Read {
        let mut awaited: Vec<_> = self.names.awaited.drain().collect();
        awaited.sort_by_key(|&(value, _)| value);
        if let Some(&(value, (at, _))) = awaited.first().filter(|_| self.fragment.is_none()) {
            return at.fail(format!("{} is never defined", self.func.value_name(value)));
        }
        let sizes = if awaited.is_empty() { FxHashMap::default() } else { self.sizes_from_uses() };
        for &(value, (at, inline)) in &awaited {
            let size = sizes.get(&value).copied().unwrap_or(Size::WORD);
            let constant = inline.and_then(|text| {
                Literal::read_mesa(&mut Cursor::new(text, 0, 0)).ok()?.to_inst(size, false).ok()
            });
            let taken_for = if constant.is_some() { "the constant shown" } else { "an input" };
            self.scope.guess(
                at,
                format!(
                    "{} is defined elsewhere; took it for {taken_for}",
                    self.func.value_name(value)
                ),
            );
            match constant {
                Some(constant) => self.func[value].turn_into(constant),
                None => self.turn_into_input(value, size),
            }
        }
        let entry = self.func.entry();
        self.func[entry].insts.splice(..0, awaited.iter().map(|&(value, _)| value));
        Ok(())
    }

    /// For the values that have no definition, and so no size.
    fn sizes_from_uses(&self) -> FxHashMap<Value, Size> {
        let (func, mut sizes) = (&self.func, FxHashMap::<Value, Size>::default());
        let mut certain = FxHashSet::default();
        for (_, user) in func.placed() {
            let inst = &func[user];
            let known = |value: Value| {
                if func[value].has_result() {
                    Known::Value(func[value].size)
                } else {
                    Known::Nothing
                }
            };
            let operands: Vec<_> =
                inst.operands.iter().map(|operand| known(operand.value)).collect();
            for (index, operand) in
                inst.operands.iter().enumerate().filter(|(_, o)| !func[o.value].has_result())
            {
                let pointee = || func[inst.operands[0].value].as_deref()?.ty.as_vector();
                let (mut size, is_certain) = match inst.op {
                    Op::Store { .. }
                        if index == 1
                            && let Some((_, size)) = pointee() =>
                    {
                        (size, true)
                    }
                    Op::Store { mask, .. } if index == 1 => {
                        (Size { bits: 32, width: mask.max(1).ilog2() as u8 + 1 }, false)
                    }
                    _ => (
                        literal_size(&inst.op, index, inst.size, &operands),
                        inst.is_phi() || inst.opcode().is_some(),
                    ),
                };
                size.width = operand.swizzle.components(size.width).max().unwrap_or(0) + 1;
                let so_far = sizes.entry(operand.value).or_insert(size);
                so_far.width = so_far.width.max(size.width);
                if is_certain && certain.insert(operand.value) {
                    so_far.bits = size.bits;
                }
            }
        }
        for condition in func.layout.iter().filter_map(|&block| func[block].seam.condition()) {
            sizes.entry(condition).or_insert(Size::BOOL);
        }
        sizes
    }
}

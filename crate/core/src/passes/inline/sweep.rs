//! The walk down the caller, which lays its blocks out anew with the copies between them.
//!
//! ```text
//! A: before                A:  before        joined to the copy's first block
//!    call f         =>     F1: ...
//!    after                 F2: ...           the copy's last block ends as A did
//!    goto B                    after
//!                              goto B
//! ```

use rustc_hash::FxHashMap;

use super::body::Body;
use super::copy::{BodyCopy, Names};
use super::events::{InlineEvent, Site};
use super::hoisted::Hoisted;
use super::policy::Policy;
use super::report::{Report, short_name};
use crate::ir::{Block, BlockLabel, Function, Id, Op, Replacements, Seam, TakenNames, Value};
use crate::recorder::Recorder;

/// Returns whether it inlined any. The function then needs `cleanup_cfg`.
pub fn inline_calls(
    func: &mut Function,
    policy: &mut Policy,
    names: Names,
    recorder: &mut Recorder,
) -> bool {
    let mut sweep = Sweep::new(func, names, recorder);
    while let Some(piece) = sweep.worklist.pop() {
        sweep.visit(piece, policy);
    }
    sweep.finish()
}

struct Sweep<'a> {
    func: &'a mut Function,
    names: Names,
    recorder: &'a mut Recorder,
    /// What is yet to be laid out, the next piece last.
    worklist: Vec<Piece>,
    layout: Vec<Block>,
    /// The block that the latest one will be part of, once the joins are gone.
    open_block: Block,
    /// Of the `if`s and loops around it.
    depth: usize,
    /// For each block that was cut, the one that now ends as it did.
    moved_ends: FxHashMap<Block, Block>,
    /// For each call in a copy, the call that the copy was made for.
    parents: FxHashMap<Value, Value>,
    results: Replacements,
    hoisted: Hoisted,
    labels: TakenNames,
}

/// A block, with its instructions taken out.
struct Piece {
    block: Block,
    /// The next one last.
    insts: Vec<Value>,
    /// The block whose end it has, which is what the phis of its successors name.
    end_of: Block,
}

impl Piece {
    fn take(func: &mut Function, block: Block) -> Self {
        let mut insts = std::mem::take(&mut func[block].insts);
        insts.reverse();
        Self { block, insts, end_of: block }
    }
}

impl<'a> Sweep<'a> {
    fn new(func: &'a mut Function, names: Names, recorder: &'a mut Recorder) -> Self {
        let hoisted = Hoisted::new(func);
        let mut worklist = Vec::new();
        let mut labels = TakenNames::default();
        for block in func.layout.clone().into_iter().rev() {
            labels.reserve(&func[block].label.to_string());
            worklist.push(Piece::take(func, block));
        }
        Self {
            open_block: func.entry(),
            func,
            names,
            recorder,
            worklist,
            layout: Vec::new(),
            depth: 0,
            moved_ends: FxHashMap::default(),
            parents: FxHashMap::default(),
            results: Replacements::default(),
            hoisted,
            labels,
        }
    }

    /// Up to its first call that is inlined.
    fn visit(&mut self, mut piece: Piece, policy: &mut Policy) {
        let block = piece.block;
        if self.layout.last().is_none_or(|&last| self.func[last].seam != Seam::Join) {
            self.open_block = block;
        }
        self.layout.push(block);
        while let Some(value) = piece.insts.pop() {
            if let Some(site) = self.site_of(value) {
                match policy.judge(self.func, value, &site.callee, self.depth) {
                    Ok(body) => return self.inline_call(piece, site, &body),
                    Err(reason) => self.recorder.note(|| InlineEvent::Kept { site, reason }),
                }
            }
            self.func[block].insts.push(value);
        }
        self.depth = self.depth.saturating_add_signed(self.func[block].seam.depth_change());
        if piece.end_of != block {
            self.moved_ends.insert(piece.end_of, block);
        }
    }

    fn site_of(&self, call: Value) -> Option<Site> {
        let Op::Call(callee) = &self.func[call].op else { return None };
        let parent = self.parents.get(&call).copied();
        Some(Site { call, callee: callee.clone(), block: self.open_block, parent })
    }

    /// `piece` has what follows the call.
    fn inline_call(&mut self, piece: Piece, site: Site, body: &Body) {
        let call = site.call;
        let mut arguments = Vec::new();
        for operand in &self.func[call].operands {
            arguments.push(self.results.resolve(operand.value));
        }
        let mut given = self.hoisted.for_body(self.func, body);
        for &parameter in &body.parameters {
            given.insert(parameter, arguments[body.index_of(parameter)]);
        }
        let first_new = Value::new(self.func.insts.len());
        let copy = BodyCopy::new(self.func, body, given, self.open_block, self.names);
        let blocks: Vec<_> = body.func.layout.iter().map(|block| copy.blocks[block]).collect();
        self.trace_copies(call, body, &copy, first_new);
        self.label_blocks(body, &blocks);
        self.adopt_calls(call, &blocks);
        let result = self.replace_call(call, body.result.map(|result| copy.values[&result]));
        if let Some(result) = result.filter(|&result| result >= first_new) {
            self.pass_name_on(call, result);
        }
        let report = Report { func: self.func, body, copy: &copy, result };
        report.note(site, arguments, self.recorder);
        self.splice(piece, &blocks);
    }

    /// So the line of a call leads to the body that has taken its place.
    fn trace_copies(&mut self, call: Value, body: &Body, copy: &BodyCopy, first_new: Value) {
        if !self.func.lineage.is_kept {
            return;
        }
        let of_call = self.func.lines(call);
        for (_, original) in body.func.placed() {
            // A parameter or an address may stand for what the caller has made.
            if let Some(&value) = copy.values.get(&original).filter(|&&value| value >= first_new) {
                self.func.set_lines(value, body.func.lines(original).inlined_at(&of_call));
            }
        }
    }

    /// The copy of `L1` in `f` is `f_L1`. The others keep the numbers that they were made with.
    fn label_blocks(&mut self, body: &Body, copies: &[Block]) {
        for (&original, &copy) in body.func.layout.iter().zip(copies) {
            if let BlockLabel::Name(name) = &body.func[original].label {
                let wanted = format!("{}_{name}", short_name(&body.func.name));
                let label = self.labels.take_with_mark(&wanted, '_');
                self.func.label_block(copy, BlockLabel::parse(&label));
            }
        }
    }

    fn adopt_calls(&mut self, parent: Value, copies: &[Block]) {
        for &value in copies.iter().flat_map(|&block| &self.func[block].insts) {
            if matches!(self.func[value].op, Op::Call(_)) {
                self.parents.insert(value, parent);
            }
        }
    }

    /// Returns what the call's users read instead, if it has a value.
    fn replace_call(&mut self, call: Value, result: Option<Value>) -> Option<Value> {
        if !self.func[call].has_result() {
            return None;
        }
        let result = result.unwrap_or_else(|| self.func.undef(self.func[call].size));
        self.results.insert_or_undefine(self.func, call, result);
        Some(self.results.resolve(call))
    }

    /// In `%y = call f`, the value is still called `%y`.
    fn pass_name_on(&mut self, call: Value, result: Value) {
        if self.func[call].label.is_named() && !self.func[result].is_literal() {
            self.func[result].label = self.func[call].label;
        }
    }

    fn splice(&mut self, rest: Piece, copies: &[Block]) {
        let (&last, others) = copies.split_last().expect("a body has a block");
        let [head, tail] = self.func.blocks.pair_mut(rest.block, last);
        tail.end_like(head);
        head.seam = Seam::Join;
        head.jump = None;
        head.hint = None;

        let mut insts = rest.insts;
        insts.extend(Piece::take(self.func, last).insts);
        self.worklist.push(Piece { block: last, insts, end_of: rest.end_of });
        for &block in others.iter().rev() {
            self.worklist.push(Piece::take(self.func, block));
        }
    }

    fn finish(self) -> bool {
        let func = self.func;
        if self.layout == func.layout {
            return false;
        }
        func.layout = self.layout;
        self.hoisted.place(func);

        let phis = func.placed().map(|(_, value)| value).filter(|&value| func[value].is_phi());
        for phi in phis.collect::<Vec<_>>() {
            for source in &mut func[phi].operands {
                source.pred = self.moved_ends.get(&source.pred).copied().unwrap_or(source.pred);
            }
        }
        func.replace_values(self.results);
        true
    }
}

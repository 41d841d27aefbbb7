//! The rules of a valid module.
//!
//! - `break` and `continue` stand in a loop, and `continue` not in its continue construct.
//! - Phis lead their block, and have one source of their own size for each predecessor.
//! - A condition and an array index are scalars. A swizzle reads components that exist.
//! - An ALU instruction's operands have the sizes that its opcode asks for.
//! - A load or store goes through a pointer, and moves the size of what that points at.
//! - A definition dominates its uses. A phi's source is used at the end of its predecessor.
//!
//! Unreachable blocks may hold anything: they never run, and real dumps are full of them.

use crate::analysis::{Cfg, Dominators};
use crate::ir::{
    Block, DerefStep, Function, Inst, Jump, Module, Op, Scalar, Size, Table, User, Value,
};
use crate::opcode::Opcode;

#[derive(Clone, Debug)]
pub struct Violation {
    pub function: usize,
    pub block: Block,
    pub at: User,
    /// The line of the source, or 0.
    pub line: u32,
    pub message: String,
    /// `repair_ssa` mends this kind.
    pub is_dominance: bool,
}

/// More would only repeat the news.
const REPORTED: usize = 100;

pub fn verify(module: &Module) -> Vec<Violation> {
    let mut violations = Vec::new();
    for (function, func) in module.functions.iter().enumerate() {
        let cfg = Cfg::new(func);
        let dominators = Dominators::new(func, &cfg);
        let (def_blocks, defined) = (func.def_blocks(), func.insts.side_table(false));
        let awaited = func.blocks.side_table(false);
        let mut verifier =
            Verifier { func, cfg: &cfg, dominators: &dominators, def_blocks, defined, awaited };
        let mut counts = [0; 2];
        for &block in func.layout.iter().filter(|&&block| dominators.is_reachable(block)) {
            verifier.check_block(block, &mut |at, Fault { message, is_dominance }| {
                let line = match at {
                    User::Inst(value) => func[value].line,
                    User::Condition(block) => func[block].seam_line,
                };
                counts[usize::from(is_dominance)] += 1;
                if counts[usize::from(is_dominance)] <= REPORTED {
                    violations.push(Violation { function, block, at, line, message, is_dominance });
                }
            });
        }
    }
    violations
}

struct Verifier<'a> {
    func: &'a Function,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    def_blocks: Table<Value, Option<Block>>,
    /// The instructions that the sweep has passed.
    defined: Table<Value, bool>,
    awaited: Table<Block, bool>,
}

struct Fault {
    message: String,
    is_dominance: bool,
}

type Checked = Result<(), Fault>;

macro_rules! require {
    ($holds:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(Fault { message: format!($($message)*), is_dominance: false });
        }
    };
}

impl Verifier<'_> {
    fn check_block(&mut self, block: Block, report: &mut dyn FnMut(User, Fault)) {
        let phi_count = self.func.phis(block).len();
        for (index, &value) in self.func[block].insts.iter().enumerate() {
            let inst = &self.func[value];
            let checked = match inst.is_phi() {
                true => self.check_phi(block, inst, index < phi_count),
                false => self.check_inst(block, inst),
            };
            checked.unwrap_or_else(|fault| report(User::Inst(value), fault));
            self.defined[value] = true;
        }
        self.check_end(block).unwrap_or_else(|fault| report(User::Condition(block), fault));
    }

    fn check_end(&self, block: Block) -> Checked {
        let (data, at) = (&self.func[block], self.cfg.position(block));
        if let Some(jump @ (Jump::Break | Jump::Continue)) = data.jump {
            let span = self.cfg.structure.innermost_loop(at).map(|id| self.cfg.structure.loops[id]);
            require!(span.is_some(), "`{}` stands outside any loop", jump.keyword());
            let in_construct = span.is_some_and(|span| at > span.body_last);
            require!(
                jump == Jump::Break || !in_construct,
                "`continue` stands in a continue construct"
            );
        }
        let Some(condition) = data.seam.condition().filter(|_| data.jump.is_none()) else {
            return Ok(());
        };
        let name = self.func.value_name(condition);
        require!(self.func[condition].size.width == 1, "the condition {name} is not a scalar");
        self.check_use(condition, block, true)
    }

    fn check_use(&self, value: Value, block: Block, at_end: bool) -> Checked {
        let name = self.func.value_name(value);
        let Some(home) = self.def_blocks[value] else {
            return Err(Fault {
                message: format!("{name} is defined nowhere"),
                is_dominance: false,
            });
        };
        require!(
            home != block || at_end || self.defined[value],
            "{name} is used before its definition"
        );
        if self.dominators.dominates(home, block) {
            return Ok(());
        }
        let (home, block) = (&self.func[home].label, &self.func[block].label);
        let message =
            format!("{name} is defined in {home}, which does not dominate its use in {block}");
        Err(Fault { message, is_dominance: true })
    }

    fn check_phi(&mut self, block: Block, phi: &Inst, leads: bool) -> Checked {
        require!(leads, "a phi stands after other instructions of its block");
        let (preds, label) = (self.cfg.preds(block), |block: Block| &self.func[block].label);
        preds.iter().for_each(|&pred| self.awaited[pred] = true);
        let stranger = phi.operands.iter().find(|o| !std::mem::take(&mut self.awaited[o.pred]));
        let missing = preds.iter().filter(|&&pred| std::mem::take(&mut self.awaited[pred])).min();
        let stranger = stranger.map(|source| source.pred);
        let (extra, here) = (label(stranger.unwrap_or(block)), label(block));
        require!(
            stranger.is_none(),
            "the phi has a source from {extra} that matches no edge into {here}"
        );
        require!(
            missing.is_none(),
            "the phi has no source from {}",
            label(*missing.unwrap_or(&block))
        );
        let live = || phi.operands.iter().filter(|o| self.dominators.is_reachable(o.pred));
        for source in live() {
            let (name, size) = (self.func.value_name(source.value), self.func[source.value].size);
            require!(
                size == phi.size,
                "the phi has size {}, but its source {name} has {size}",
                phi.size
            );
        }
        live().try_for_each(|source| self.check_use(source.value, source.pred, true))
    }

    fn check_inst(&self, block: Block, inst: &Inst) -> Checked {
        for operand in &inst.operands {
            let (name, size) = (self.func.value_name(operand.value), self.func[operand.value].size);
            let exist = operand.swizzle.components(size.width).all(|c| c < size.width);
            require!(exist, "the swizzle reads past the end of {name}, which has size {size}");
        }
        let operand_size = |index: usize| self.func.operand_size(inst.operands[index]);
        match &inst.op {
            Op::Alu(opcode, _) => self.check_alu(inst, *opcode)?,
            Op::Load { .. } => self.check_access(inst, inst.size)?,
            Op::Store { mask, .. } => {
                self.check_access(inst, operand_size(1))?;
                let fits = mask & !operand_size(1).full_mask() == 0;
                require!(fits, "the write mask names a component that the stored value lacks");
            }
            Op::Deref(deref) if deref.step == DerefStep::Array => {
                require!(operand_size(1).width == 1, "the index is not a scalar");
            }
            _ => {}
        }
        inst.operands.iter().try_for_each(|operand| self.check_use(operand.value, block, false))
    }

    fn check_access(&self, access: &Inst, moved: Size) -> Checked {
        let pointer = access.operands[0].value;
        let (deref, name) = (self.func[pointer].as_deref(), self.func.value_name(pointer));
        require!(self.func[pointer].as_const().is_none(), "{name} is a constant, not a deref");
        let Some((ty, (scalar, held))) = deref.and_then(|d| Some((&d.ty, d.ty.as_vector()?)))
        else {
            return Ok(());
        };
        let fits = held.width == moved.width && (held.bits == moved.bits || scalar == Scalar::Bool);
        require!(fits, "a value of size {moved} does not fit the type {ty}");
        Ok(())
    }

    fn check_alu(&self, inst: &Inst, opcode: Opcode) -> Checked {
        let (name, result) = (opcode.name(), opcode.result());
        // Before Mesa 19 booleans had 32 bits under the same opcodes.
        let bits_fit =
            |slot: crate::opcode::Slot, bits| slot.bits == bits || slot.scalar == Scalar::Bool;
        let result_fits = (result.bits == 0 || bits_fit(result, inst.size.bits))
            && (result.width == 0 || result.width == inst.size.width);
        require!(result_fits, "{name} cannot give a result of size {}", inst.size);
        let mut free_bits = (result.bits == 0).then_some(inst.size.bits);
        for (&operand, &slot) in inst.operands.iter().zip(opcode.inputs()) {
            let size = self.func.operand_size(operand);
            let width = if slot.width == 0 { inst.size.width } else { slot.width };
            let bits = if slot.bits == 0 { *free_bits.get_or_insert(size.bits) } else { slot.bits };
            let fits = size.width == width && (size.bits == bits || bits_fit(slot, size.bits));
            let (operand, wanted) = (self.func.value_name(operand.value), Size { bits, width });
            require!(fits, "{name} needs size {wanted} here, but {operand} has {size}");
        }
        Ok(())
    }
}

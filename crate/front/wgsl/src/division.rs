//! Integer division as WGSL defines it: where it would fail, the divisor is 1.
//!
//! naga would call a function for each, even for `n / 2`. Here the test stands before the division,
//! and only if the divisor is not known to be safe.

use phiscope_core::edit::Insertions;
use phiscope_core::ir::{Function, Inst, Module, Op, Operand, Size, Value};
use phiscope_core::opcode::Family;

pub fn spell_out(module: &mut Module) {
    let remainders: Vec<_> = module.functions.extract_if(.., |func| is_remainder(func)).collect();
    for func in &mut module.functions {
        let mut insertions = Insertions::default();
        for (_, value) in func.placed().collect::<Vec<_>>() {
            let inst = &mut func[value];
            if matches!(&inst.op, Op::Call(name) if remainders.iter().any(|f| f.name == **name)) {
                inst.turn_into(Inst::alu(Family::Irem, inst.size, inst.operands.clone()));
            }
            let is_signed = match inst.family() {
                Some(Family::Idiv | Family::Irem) => true,
                Some(Family::Udiv | Family::Umod) => false,
                _ => continue,
            };
            if !has_safe_divisor(func, value, is_signed) {
                Guard { func, division: value, insertions: &mut insertions }.put(is_signed);
            }
        }
        insertions.finish(func);
    }
}

/// naga writes its function for a signed `%` whatever the options say. The user's have lines.
fn is_remainder(func: &Function) -> bool {
    let has_lines = func.insts.values().any(|inst| inst.span.line().is_some());
    func.name.starts_with("naga_mod") && !has_lines
}

fn has_safe_divisor(func: &Function, division: Value, is_signed: bool) -> bool {
    let divisor = &func[func[division].operands[1].value];
    let minus_one = divisor.size.mask();
    let is_safe = |&bits: &u64| bits != 0 && !(is_signed && bits == minus_one);
    divisor.as_const().is_some_and(|components| components.iter().all(is_safe))
}

struct Guard<'f> {
    func: &'f mut Function,
    division: Value,
    insertions: &'f mut Insertions,
}

impl Guard<'_> {
    fn put(&mut self, is_signed: bool) {
        let Inst { size, ref operands, .. } = self.func[self.division];
        let dividend = operands[0];
        let divisor = operands[1];
        let mut fails = self.equals(divisor, 0);
        if is_signed {
            let is_least = self.equals(dividend, 1 << (size.bits - 1));
            let is_minus_one = self.equals(divisor, size.mask());
            let overflows = self.test(Family::Iand, [is_least, is_minus_one]);
            fails = self.test(Family::Ior, [fails, overflows]);
        }
        let one = self.constant(1);
        let safe = self.insert(Inst::alu(Family::Bcsel, size, [fails, one, divisor]));
        self.func[self.division].operands[1] = safe;
    }

    fn equals(&mut self, operand: Operand, bits: u64) -> Operand {
        let constant = self.constant(bits);
        self.test(Family::Ieq, [operand, constant])
    }

    fn test(&mut self, family: Family, operands: [Operand; 2]) -> Operand {
        let size = Size { bits: 1, ..self.func[self.division].size };
        self.insert(Inst::alu(family, size, operands))
    }

    fn constant(&mut self, bits: u64) -> Operand {
        let size = self.func[self.division].size;
        self.insert(Inst::constant(size, vec![bits; size.width.into()]))
    }

    fn insert(&mut self, inst: Inst) -> Operand {
        let span = self.func[self.division].span;
        let value = self.func.make_inst(Inst { span, ..inst });
        self.insertions.put_before(self.division, value);
        value.into()
    }
}

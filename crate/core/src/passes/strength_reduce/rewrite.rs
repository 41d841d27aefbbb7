//! Makes the new variables. The one for `(i, c, d)` has a version beside each version of `i`:
//!
//! | `i` has | the new variable `s` gets |
//! |---|---|
//! | its first value `i0` | `c * i0 + d`, in the preheader |
//! | a phi | a phi, of the versions of `s` |
//! | `i + step` | `s + c * step`, with that product in the preheader |

use rustc_hash::FxHashMap;

use super::basic::Update;
use super::events::StrengthEvent;
use super::families::{Derived, Families, Triple};
use super::term::{Operator, Term};
use crate::analysis::Loops;
use crate::edit::Insertions;
use crate::ir::{Block, Function, Inst, Loop, Op, Operand, Size, Stem, Table, Value};
use crate::opcode::Family;
use crate::recorder::Recorder;

/// Lasts for one round.
pub struct Rewriter<'a> {
    loops: &'a Loops,
    /// It knows the new versions, but not what goes into preheaders.
    def_blocks: Table<Value, Option<Block>>,
    updates: Insertions,
}

/// For each version of the basic variable, that of the new one.
type Mirror = FxHashMap<Value, Value>;

impl<'a> Rewriter<'a> {
    pub fn new(func: &Function, loops: &'a Loops) -> Self {
        Self { loops, def_blocks: func.def_blocks(), updates: Insertions::default() }
    }

    pub fn reduce(
        &mut self,
        func: &mut Function,
        families: &Families,
        preheader: Block,
        recorder: &mut Recorder,
    ) {
        let mut edit = LoopEdit {
            rewriter: self,
            func,
            families,
            id: families.id,
            preheader,
            recorder,
            computed: FxHashMap::default(),
            copies: FxHashMap::default(),
            phis: FxHashMap::default(),
        };
        // Values with the same factor and offset share a variable.
        let mut mirrors = FxHashMap::default();
        for derived in families.derived.iter().filter(|derived| derived.is_reduced) {
            let Triple { variable, factor, offset } = &derived.member.triple;
            let key = (derived.member.family, factor, offset);
            let is_shared = mirrors.contains_key(&key);
            let mirror = mirrors.entry(key).or_insert_with(|| edit.make_variable(derived));
            edit.replace(derived.value, mirror[variable], is_shared);
        }
        edit.insert_phis();
    }

    pub fn finish(self, func: &mut Function) {
        self.updates.finish(func);
    }
}

struct LoopEdit<'e, 'a> {
    rewriter: &'e mut Rewriter<'a>,
    func: &'e mut Function,
    families: &'e Families,
    id: Loop,
    preheader: Block,
    recorder: &'e mut Recorder,
    /// The terms that the preheader has by now, with their bits.
    computed: FxHashMap<(Term, u8), Value>,
    /// Of the loop's invariant instructions, in the preheader.
    copies: FxHashMap<Value, Value>,
    phis: FxHashMap<Block, Vec<Value>>,
}

impl LoopEdit<'_, '_> {
    fn make_variable(&mut self, derived: &Derived) -> Mirror {
        let families = self.families;
        let (basic, versions) = &families.phis[derived.member.family];
        let versions = versions.as_ref().expect("a family has a basic variable");
        let Derived { value, member, .. } = derived;
        let Inst { size, label, .. } = self.func[*value];

        let start = self.start_of(*basic, &member.triple, size);
        let first = self.compute(&start, size, label.stem);
        let mut mirror = Mirror::default();
        for &(original, update) in versions {
            let version = match update {
                Some(update) => self.make_update(original, update, derived, &mirror),
                None => self.make_phi(original, size, label.stem),
            };
            self.func.inherit_lines(version, *value);
            mirror.insert(original, version);
            if original == *basic {
                self.report_start(derived, original, version, &start, first);
            } else if update.is_none() {
                self.recorder.note(|| StrengthEvent::Merged { phi: version, original });
            }
        }
        for &(original, update) in versions {
            if update.is_none() {
                self.connect_phi(original, first, &mirror);
            }
        }
        mirror
    }

    fn start_of(&self, basic: Value, triple: &Triple, size: Size) -> Term {
        let first = self.func[basic].source_from(self.preheader).expect("it leads to the header");
        let first = Term::of(self.func, first.component(0));
        let scaled = Term::new(&triple.factor, Operator::Multiply, &first, size);
        Term::new(&scaled, Operator::Add, &triple.offset, size)
    }

    fn report_start(
        &mut self,
        derived: &Derived,
        basic: Value,
        phi: Value,
        start: &Term,
        first: Value,
    ) {
        let preheader = self.preheader;
        let value = derived.value;
        self.recorder.note(|| StrengthEvent::Started {
            value,
            basic,
            phi,
            start: start.clone(),
            first,
            preheader,
        });
    }

    fn make_phi(&mut self, original: Value, size: Size, stem: Stem) -> Value {
        let phi = self.func.make_phi(size, stem, &[]);
        let block = self.place_beside(phi, original);
        self.phis.entry(block).or_default().push(phi);
        phi
    }

    fn make_update(
        &mut self,
        original: Value,
        update: Update,
        derived: &Derived,
        mirror: &Mirror,
    ) -> Value {
        let Inst { size, label, .. } = self.func[derived.value];
        let own_step = Term::of(self.func, update.step);
        let step = Term::new(&derived.member.triple.factor, Operator::Multiply, &own_step, size);
        let operands = [mirror[&update.previous], self.compute(&step, size, Stem::default())];
        let inst = Inst::alu(update.family, size, Operand::whole(&operands));
        let version = self.func.make_inst(Inst { label, ..inst });
        self.place_beside(version, original);
        self.rewriter.updates.put_after(original, version);
        self.recorder.note(|| StrengthEvent::Stepped { update: version, original, step });
        version
    }

    /// Returns the block.
    fn place_beside(&mut self, version: Value, original: Value) -> Block {
        let def_blocks = &mut self.rewriter.def_blocks;
        let block = def_blocks[original].expect("a version is in the loop");
        def_blocks.grow_to_hold(version, None);
        def_blocks[version] = Some(block);
        block
    }

    fn connect_phi(&mut self, original: Value, first: Value, mirror: &Mirror) {
        for Operand { value, pred, .. } in self.func[original].operands.clone() {
            let version = self.func.through_copies(value.component(0)).value;
            let source = match mirror.get(&version) {
                _ if pred == self.preheader => first,
                Some(&mirrored) => mirrored,
                // The edge is never taken.
                None => self.func.undef(self.func[original].size),
            };
            self.func[mirror[&original]].operands.push(Operand::phi_source(pred, source));
        }
    }

    fn replace(&mut self, value: Value, by: Value, is_shared: bool) {
        let copy = Inst::alu(Family::Mov, self.func[value].size, [by.into()]);
        self.func[value].turn_into(copy);
        self.recorder.note(|| StrengthEvent::Replaced { value, by, is_shared });
    }

    fn insert_phis(self) {
        for (block, phis) in self.phis {
            let end = self.func.phis(block).len();
            self.func[block].insts.splice(end..end, phis);
        }
    }

    /// Makes the term's value available at the end of the preheader. Terms are small, so this may
    /// recurse. A new instruction for the whole of it is named after `stem`.
    fn compute(&mut self, term: &Term, size: Size, stem: Stem) -> Value {
        let key = (term.clone(), size.bits);
        if let Some(&value) = self.computed.get(&key) {
            return value;
        }
        let mut inst = match term {
            &Term::Constant(bits) => {
                return self.func.append(self.preheader, Inst::constant(size, [bits]));
            }
            Term::Value(component) => {
                let value = self.before_loop(component.value);
                let size = self.func[value].size;
                if size.width == 1 {
                    return value;
                }
                Inst::alu(Family::Mov, size.scalar(), [Operand::component(value, component.index)])
            }
            Term::Binary(operator, sides) => {
                let family = match operator {
                    Operator::Add => Family::Iadd,
                    Operator::Subtract => Family::Isub,
                    Operator::Multiply => Family::Imul,
                    Operator::ShiftLeft => Family::Ishl,
                };
                let sides = sides.each_ref().map(|side| self.compute(side, size, Stem::default()));
                Inst::alu(family, size, Operand::whole(&sides))
            }
        };
        inst.label.stem = stem;
        let value = self.func.append(self.preheader, inst);
        self.computed.insert(key, value);
        value
    }

    /// An invariant value, or if the loop defines it, a copy of it in the preheader.
    fn before_loop(&mut self, wanted: Value) -> Value {
        let mut stack = vec![wanted];
        while let Some(&value) = stack.last() {
            let mut operands = self.func[value].operands.iter().map(|operand| operand.value);
            if !self.needs_copy(value) {
                stack.pop();
            } else if let Some(operand) = operands.find(|&operand| self.needs_copy(operand)) {
                stack.push(operand);
            } else {
                self.copy_to_preheader(value);
            }
        }
        self.copies.get(&wanted).copied().unwrap_or(wanted)
    }

    fn needs_copy(&self, value: Value) -> bool {
        let block = self.rewriter.def_blocks.get(value).copied().flatten();
        block.is_some_and(|block| self.rewriter.loops.contains(self.id, block))
            && !self.copies.contains_key(&value)
    }

    fn copy_to_preheader(&mut self, original: Value) {
        let copy = self.func.make_copy(original);
        for operand in &mut self.func[copy].operands {
            operand.value = self.copies.get(&operand.value).copied().unwrap_or(operand.value);
        }
        // The loop may not have run the original, and so may not have kept its promises.
        if let Op::Alu(_, flags) = &mut self.func[copy].op {
            *flags = flags.without_promises();
        }
        self.func[self.preheader].insts.push(copy);
        self.copies.insert(original, copy);
    }
}

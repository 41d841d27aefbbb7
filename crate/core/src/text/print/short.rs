//! Instructions in the short form.

use std::sync::Arc;

use std::borrow::Cow;

use super::folding::{Fields, Folding, fields, is_any, partial_mask};
use super::mesa::write_deref;
use super::{Role, Text, literal, opcode_with_flags};
use crate::analysis::{float_components, wanted_as_floats};
use crate::ir::{
    Access, Block, DerefStep, Function, Inst, Intrinsic, Module, Op, Operand, Size, Swizzle, Table,
    Value,
};
use crate::opcode::Opcode;
use crate::scalar::float_value;
use crate::text::infer::{Known, literal_size, result_size};
use crate::text::read::{KEYWORDS, is_tex};

pub struct ShortForm<'a> {
    pub(super) module: &'a Module,
    pub(super) func: &'a Function,
    folding: Folding,
    floats: Table<Value, u16>,
    /// A reader knows the size only of a value that is defined further up.
    ranks: Table<Value, u32>,
}

impl<'a> ShortForm<'a> {
    pub fn new(module: &'a Module, func: &'a Function) -> Self {
        Self::with_fields(module, func, &fields(module))
    }

    pub(super) fn with_fields(module: &'a Module, func: &'a Function, fields: &Fields) -> Self {
        let mut ranks = func.insts.side_table(u32::MAX);
        func.placed().zip(0..).for_each(|((_, value), rank)| ranks[value] = rank);
        Self {
            module,
            func,
            folding: Folding::new(module, func, fields),
            floats: float_components(func),
            ranks,
        }
    }

    /// The instructions that have a line of their own.
    pub fn visible(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        self.func[block].insts.iter().copied().filter(|&value| !self.is_hidden(value))
    }

    pub fn is_hidden(&self, value: Value) -> bool {
        self.folding.is_hidden[value]
    }

    pub fn is_float(&self, value: Value, component: u8) -> bool {
        self.floats[value] >> component & 1 == 1
    }

    pub fn instruction(&self, value: Value) -> Text {
        let (inst, mut text) = (&self.func[value], Text::default());
        if inst.has_result() {
            if let Some(is_divergent) = self.func.facts.is_divergent(value) {
                text.marked(Role::Detail, if is_divergent { "div" } else { "con" }).plain(' ');
            }
            if inst.size != self.inferred_size(value) {
                text.marked(Role::Detail, inst.size).plain(' ');
            }
            text.marked(Role::Definition(value), self.func.value_name(value)).plain(" = ");
        }
        self.write_expression(&mut text, value);
        text
    }

    /// As it reads where it is used by itself, such as after `if`.
    pub fn write_use(&self, text: &mut Text, value: Value, expected: Size) {
        self.write_operand(text, value.into(), expected, self.floats[value]);
    }

    fn inferred_size(&self, value: Value) -> Size {
        let inst = &self.func[value];
        match &inst.op {
            Op::Const(_) | Op::Undef => inst.size,
            Op::Load { .. } if self.folding.is_plain_access(self.func, inst) => inst.size,
            Op::Tex(_) => Size { bits: 32, width: 4 },
            op => {
                let by_name = self.known_operands(value);
                let with_suffixes =
                    |(index, (operand, known)): (usize, (&Operand, &Known))| match known {
                        Known::Literal { .. } => {
                            self.literal_form(
                                *operand,
                                literal_size(op, index, inst.size, &by_name),
                            )
                            .known
                        }
                        _ => *known,
                    };
                result_size(
                    op,
                    &inst
                        .operands
                        .iter()
                        .zip(&by_name)
                        .enumerate()
                        .map(with_suffixes)
                        .collect::<Vec<_>>(),
                )
            }
        }
    }

    fn known_operands(&self, user: Value) -> Vec<Known> {
        let known = |&operand: &Operand| match self.is_hidden(operand.value) {
            true if self.func[operand.value].is_literal() => {
                Known::Literal { bits: None, width: 1 }
            }
            false if self.ranks[operand.value] >= self.ranks[user] => Known::Nothing,
            _ => Known::Value(self.func.operand_size(operand)),
        };
        self.func[user].operands.iter().map(known).collect()
    }

    fn write_expression(&self, text: &mut Text, value: Value) {
        let inst = &self.func[value];
        let flags =
            |access: &Option<Arc<Access>>| access.as_ref().map(|flags| format!("access={flags}"));
        match &inst.op {
            Op::Const(_) | Op::Undef => {
                self.write_literal(text, value.into(), Size::WORD, self.floats[value])
            }
            Op::Load { .. } if self.folding.is_plain_access(self.func, inst) => {
                self.write_path(text, inst.operands[0].value)
            }
            Op::Store { .. } if self.folding.is_assignment(self.func, inst) => {
                self.write_assignment(text, inst)
            }
            Op::Load { access } => {
                self.write_intrinsic(text, value, "load_deref", flags(access).into_iter().collect())
            }
            Op::Store { mask, access } => {
                let letters =
                    Swizzle::mask_letters(*mask, self.func[inst.operands[1].value].size.width);
                self.write_intrinsic(
                    text,
                    value,
                    "store_deref",
                    [format!("wrmask={letters}")].into_iter().chain(flags(access)).collect(),
                );
            }
            Op::Intrinsic(_) if is_any(inst) => _ = text.marked(Role::Literal, '?'),
            Op::Intrinsic(used)
                if used.known() == Some(Intrinsic::Use)
                    && used.indices().is_empty()
                    && !inst.has_result() =>
            {
                self.write_operands(text.marked(Role::Keyword, "use"), value, " ");
            }
            Op::Intrinsic(intrinsic) => {
                let stored =
                    inst.operands.first().map_or(Size::NONE, |first| self.func[first.value].size);
                self.write_intrinsic(
                    text,
                    value,
                    intrinsic.name(),
                    intrinsic
                        .indices()
                        .stated(stored.full_mask())
                        .map(|(_, text)| text.to_owned())
                        .collect(),
                );
            }
            Op::Deref(_) if self.folding.is_path[value] => self.write_path(text.plain('&'), value),
            Op::Deref(deref) => write_deref(text, self.module, self.func, deref, |text, index| {
                if let Some(&Operand { value, .. }) = inst.operands.get(index) {
                    text.marked(Role::Use(value), self.func.value_name(value));
                }
            }),
            Op::Phi => self.write_operands(text.marked(Role::Keyword, "phi"), value, " "),
            &Op::Alu(opcode, flags) => self.write_operands(
                text.marked(Role::Operation, opcode_with_flags(opcode, flags)),
                value,
                " ",
            ),
            Op::UnknownAlu(name) => {
                self.write_operands(text.marked(Role::Operation, name), value, " ")
            }
            Op::Call(callee) => self.write_operands(
                text.marked(Role::Keyword, "call").plain(' ').plain(callee),
                value,
                " ",
            ),
            Op::Tex(tex) => {
                self.write_operands(text.marked(Role::Operation, &tex.name), value, " ");
                let mut separator = if inst.operands.is_empty() { " " } else { ", " };
                for detail in &tex.details {
                    text.plain(std::mem::replace(&mut separator, ", "))
                        .marked(Role::Detail, detail);
                }
            }
        }
    }

    fn write_assignment(&self, text: &mut Text, store: &Inst) {
        self.write_path(text, store.operands[0].value);
        let mut stored = store.operands[1];
        if let Some(mask) = partial_mask(self.func, store) {
            let value = &self.func[stored.value];
            text.plain('.').plain(mask.letters(value.size.width));
            let is_folded_copy = self.is_hidden(stored.value) && value.opcode().is_some();
            let source = if is_folded_copy { value.operands[0] } else { stored };
            stored = Operand::swizzled(
                source.value,
                mask.components(0).map(|at| source.swizzle.get(at)).collect(),
            );
        }
        let floats = if wanted_as_floats(self.func, store, 1, 0) == 0 { 0 } else { u16::MAX };
        self.write_operand(text.plain(" = "), stored, self.func.operand_size(stored), floats);
    }

    fn write_intrinsic(&self, text: &mut Text, value: Value, name: &str, indices: Vec<String>) {
        text.marked(Role::Operation, format_args!("@{name}"));
        let starts_with_key =
            |first: &String| first.split_once('=').is_some_and(|(key, _)| is_plain_name(key));
        if !self.func[value].operands.is_empty()
            || indices.first().is_some_and(|first| !starts_with_key(first))
        {
            self.write_operands(text.plain(" ("), value, "");
            text.plain(')');
        }
        if !indices.is_empty() {
            text.plain(' ').marked(Role::Detail, format_args!("({})", indices.join(", ")));
        }
    }

    fn write_operands(&self, text: &mut Text, value: Value, mut separator: &str) {
        let (inst, known) = (&self.func[value], self.known_operands(value));
        for (index, &operand) in inst.operands.iter().enumerate() {
            text.plain(std::mem::replace(&mut separator, ", "));
            if inst.is_phi() {
                text.marked(Role::Block(operand.pred), &self.func[operand.pred].label).plain(": ");
            }
            let mut floats = wanted_as_floats(self.func, inst, index, self.floats[value]);
            if inst.opcode().is_none_or(Opcode::only_moves_bits)
                && looks_like_floats(self.func, operand)
            {
                floats = u16::MAX;
            }
            self.write_operand(
                text,
                operand,
                literal_size(&inst.op, index, inst.size, &known),
                floats,
            );
            if let Op::Tex(tex) = &inst.op {
                text.plain(' ').marked(Role::Detail, format_args!("({})", tex.roles[index]));
            }
        }
    }

    fn write_operand(&self, text: &mut Text, operand: Operand, expected: Size, floats: u16) {
        let inst = &self.func[operand.value];
        match self.is_hidden(operand.value) {
            true if inst.is_literal() => {
                return self.write_literal(text, operand, expected, floats);
            }
            true => self.write_expression(text, operand.value),
            false => _ = text.marked(Role::Use(operand.value), self.func.value_name(operand.value)),
        }
        if !operand.swizzle.is_identity(inst.size.width) {
            text.plain('.').plain(operand.swizzle.letters(inst.size.width));
        }
    }

    fn write_path(&self, text: &mut Text, pointer: Value) {
        let inst = &self.func[pointer];
        match inst.as_deref().map(|deref| &deref.step) {
            Some(&DerefStep::Var(var)) => {
                _ = text.marked(Role::Variable, quoted(&self.module.variable(self.func, var).name))
            }
            Some(DerefStep::Field(field)) => {
                self.write_path(text, inst.operands[0].value);
                text.plain('.').marked(Role::Variable, quoted(field));
            }
            _ => {
                self.write_path(text, inst.operands[0].value);
                self.write_operand(text.plain('['), inst.operands[1], Size::WORD, 0);
                text.plain(']');
            }
        }
    }

    fn write_literal(&self, text: &mut Text, operand: Operand, expected: Size, floats: u16) {
        let LiteralForm { components, suffix, .. } = self.literal_form(operand, expected);
        let bits = self.func[operand.value].size.bits;
        let shown: Vec<_> = components
            .iter()
            .enumerate()
            .map(|(at, &c)| literal(c, bits, floats >> at & 1 == 1))
            .collect();
        let suffix = suffix.map(|size| format!(":{size}")).unwrap_or_default();
        match &shown[..] {
            [] => text.marked(Role::Literal, format_args!("undefined{suffix}")),
            [lone] => text.marked(Role::Literal, format_args!("{lone}{suffix}")),
            _ => text.marked(Role::Literal, format_args!("[{}]{suffix}", shown.join(", "))),
        };
    }

    fn literal_form(&self, operand: Operand, expected: Size) -> LiteralForm {
        let (size, constant) =
            (self.func.operand_size(operand), self.func[operand.value].as_const());
        let component = |at: u8| constant?.get(usize::from(at)).copied().or(Some(0));
        let mut components: Vec<_> =
            operand.swizzle.components(size.width).filter_map(component).collect();
        if size == expected && components.iter().all(|&other| other == components[0]) {
            components.truncate(1);
        }
        let is_boolean = size.bits == 1 && !components.is_empty();
        let states_width = components.len() > 1 || size.width == expected.width;
        let suffix = match states_width {
            true if size.bits == expected.bits || is_boolean => None,
            _ => Some(if components.len() > 1 { size.scalar() } else { size }),
        };
        let width = (components.len() as u8).max(suffix.map_or(1, |size| size.width));
        let known =
            Known::Literal { bits: (suffix.is_some() || is_boolean).then_some(size.bits), width };
        LiteralForm { components, suffix, known }
    }
}

struct LiteralForm {
    /// One stands for all, and none for undefined.
    components: Vec<u64>,
    suffix: Option<Size>,
    known: Known,
}

/// For a constant whose use says nothing: bits such as `0x3fc00000` are hardly meant as an integer.
fn looks_like_floats(func: &Function, operand: Operand) -> bool {
    let is_round = |&bits: &u64| {
        (1e-3..1e6).contains(&float_value(bits, 32).abs()) && literal(bits, 32, true).len() <= 7
    };
    let (size, constant) =
        (func[operand.value].size, func[operand.value].as_const().unwrap_or_default());
    size.bits == 32
        && operand
            .swizzle
            .components(size.width)
            .all(|at| constant.get(usize::from(at)).is_some_and(is_round))
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_#@".contains(c))
}

pub(super) fn quoted(name: &str) -> Cow<'_, str> {
    let word = name.split(['#', '@']).next().unwrap_or_default();
    let is_taken = KEYWORDS.contains(&word) || Opcode::named(word).is_some() || is_tex(word);
    let is_taken = is_taken
        || ["ssa_", "deref_", "decl_", "cmat_call_", "vec"]
            .iter()
            .any(|start| word.starts_with(start));
    if is_plain_name(name) && !is_taken { name.into() } else { format!("\"{name}\"").into() }
}

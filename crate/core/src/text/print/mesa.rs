//! Mesa 24's syntax, with values and blocks numbered in text order.

use std::sync::Arc;

use std::fmt::{self, Write};

use super::{Text, opcode_with_flags};
use crate::analysis::{Cfg, float_components};
use crate::ir::{
    Access, Block, Deref, DerefStep, Function, Index, Inst, Intrinsic, Module, Op, Operand, Seam,
    Swizzle, Table, Value, Variable,
};
use crate::scalar::{float_value, signed_value};

/// Deeper nesting is not indented further, or the text would grow with the square of the depth.
pub(super) const INDENTED_LEVELS: usize = 40;

pub fn print_mesa(module: &Module) -> String {
    let mut out = String::new();
    _ = write_module(&mut out, module);
    out
}

fn write_module(out: &mut String, module: &Module) -> fmt::Result {
    module.header.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    module.globals.iter().try_for_each(|variable| writeln!(out, "{}", declaration(variable)))?;
    module
        .declarations
        .iter()
        .try_for_each(|d| writeln!(out, "decl_function {} {}\n", d.name, d.signature))?;
    for func in &module.functions {
        writeln!(out, "decl_function {} {}\n\nimpl {} {{", func.name, func.signature, func.name)?;
        func.preamble.iter().try_for_each(|name| writeln!(out, "    preamble {name}"))?;
        func.declared
            .iter()
            .try_for_each(|&local| writeln!(out, "    {}", declaration(&func.locals[local])))?;
        Printer::new(module, func).write_body(out)?;
        writeln!(out, "}}\n")?;
    }
    Ok(())
}

pub(super) fn declaration(variable: &Variable) -> String {
    let Variable { name, ty, mode, qualifiers, location, initializer } = variable;
    let mode = if mode.is_temporary() { String::new() } else { mode.to_string() };
    let qualifiers = qualifiers.clone().unwrap_or_else(|| format!("{mode} INTERP_MODE_NONE none"));
    let gap = if qualifiers.starts_with("INTERP") { " " } else { "" };
    let location = location.as_ref().map(|location| format!(" {location}")).unwrap_or_default();
    let initializer = initializer.as_ref().map(|value| format!(" = {value}")).unwrap_or_default();
    format!("decl_var {gap}{qualifiers} {ty} {name}{location}{initializer}")
}

/// Everything after a deref's `=`. The callback writes the operand with a given index.
pub(super) fn write_deref(
    text: &mut Text,
    module: &Module,
    func: &Function,
    deref: &Deref,
    write_operand: impl Fn(&mut Text, usize),
) {
    let Deref { step, mode, ty } = deref;
    match step {
        &DerefStep::Var(var) => {
            text.plain("deref_var &").plain(&module.variable(func, var).name);
        }
        DerefStep::Array | DerefStep::PointerAsArray => {
            let name = if *step == DerefStep::Array { "deref_array" } else { "deref_ptr_as_array" };
            write_operand(text.plain(name).plain(" &(*"), 0);
            write_operand(text.plain(")["), 1);
            text.plain(']');
        }
        DerefStep::Wildcard => {
            write_operand(text.plain("deref_array_wildcard &(*"), 0);
            text.plain(")[*]");
        }
        DerefStep::Field(field) => {
            write_operand(text.plain("deref_struct &"), 0);
            text.plain("->").plain(field);
        }
        DerefStep::Cast(_) => write_operand(text.plain(format_args!("deref_cast ({ty} *)")), 0),
    }
    text.plain(format_args!(" ({mode} {ty})"));
    if let DerefStep::Cast(properties) = step
        && !properties.is_empty()
    {
        text.plain(format_args!("  ({properties})"));
    }
}

struct Printer<'a> {
    module: &'a Module,
    func: &'a Function,
    cfg: Cfg,
    numbers: Table<Value, u32>,
    def_blocks: Table<Value, Option<Block>>,
    floats: Table<Value, u16>,
    digits: usize,
    has_marks: bool,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, func: &'a Function) -> Self {
        let (mut numbers, mut count) = (func.insts.side_table(0), 0u32);
        for (_, value) in func.placed().filter(|&(_, value)| func[value].has_result()) {
            (numbers[value], count) = (count, count + 1);
        }
        let has_marks = func.placed().any(|(_, value)| func.facts.is_divergent(value).is_some());
        let (cfg, def_blocks, floats) = (Cfg::new(func), func.def_blocks(), float_components(func));
        Self {
            module,
            func,
            cfg,
            numbers,
            def_blocks,
            floats,
            digits: count.max(1).to_string().len(),
            has_marks,
        }
    }

    fn write_body(&self, out: &mut String) -> fmt::Result {
        let mut depth = 1;
        for &block in &self.func.layout {
            let (data, indent) =
                (&self.func[block], |depth: usize| "    ".repeat(depth.min(INDENTED_LEVELS)));
            self.write_block(out, block, &indent(depth))?;
            let hint = data.hint.map(|hint| format!("  // {hint}")).unwrap_or_default();
            match data.seam {
                Seam::If(condition) => writeln!(
                    out,
                    "{}if {}{hint} {{",
                    indent(depth),
                    self.operand(condition.into())
                )?,
                Seam::Loop => writeln!(out, "{}loop{hint} {{", indent(depth))?,
                Seam::Else => writeln!(out, "{}}} else {{", indent(depth - 1))?,
                Seam::ContinueConstruct => writeln!(out, "{}}} continue {{", indent(depth - 1))?,
                Seam::EndIf | Seam::EndLoop => writeln!(out, "{}}}", indent(depth - 1))?,
                _ => {}
            }
            depth = depth.saturating_add_signed(data.seam.depth_change());
        }
        writeln!(out, "    block b{}:", self.func.layout.len())
    }

    fn write_block(&self, out: &mut String, block: Block, indent: &str) -> fmt::Result {
        let (data, name) =
            (&self.func[block], |block: &Block| format!("b{}", self.cfg.position(*block)));
        let preds = self.cfg.preds(block).iter().map(name).collect::<Vec<_>>().join(" ");
        let mut succs: Vec<_> = self.cfg.succs(block).iter().map(name).collect();
        let jump = match (data.jump, data.seam) {
            (Some(jump), _) => Some(jump.name().to_owned()),
            (_, Seam::Goto(target)) => Some(format!("goto {}", name(&target))),
            (_, Seam::Branch { condition, then, otherwise }) => {
                succs.reverse();
                Some(format!(
                    "goto {} if {} else {}",
                    name(&then),
                    self.operand(condition.into()),
                    name(&otherwise)
                ))
            }
            _ => None,
        };
        let (header, succs) = (format!("block {}:", name(&block)), succs.join(" "));
        if data.insts.is_empty() && jump.is_none() {
            return writeln!(out, "{indent}{header}  // preds: {preds}, succs: {succs} ");
        }
        let defines = data.insts.iter().any(|&value| self.func[value].has_result());
        let column = if defines { 10 + self.digits + 4 * usize::from(self.has_marks) } else { 0 };
        writeln!(out, "{indent}{header:column$}// preds: {preds}")?;
        for &value in &data.insts {
            let inst = &self.func[value];
            let defined = inst.has_result().then(|| {
                let mark = self
                    .func
                    .facts
                    .is_divergent(value)
                    .map_or("", |is_divergent| if is_divergent { "div " } else { "con " });
                format!(
                    "{mark}{:5} {:>2$} = ",
                    inst.size.to_string(),
                    format!("%{}", self.numbers[value]),
                    self.digits + 1
                )
            });
            let mut text = self.instruction(value, inst);
            // Mesa's calls give nothing back, so the result has a line of its own.
            if inst.has_result() && matches!(inst.op, Op::Call(_)) {
                writeln!(out, "{indent}{:column$}{text}", "")?;
                text = format!("@{} () ()", Intrinsic::Result.name());
            }
            writeln!(out, "{indent}{:column$}{text}", defined.unwrap_or_default())?;
        }
        jump.iter().try_for_each(|jump| writeln!(out, "{indent}{:column$}{jump}", ""))?;
        writeln!(out, "{indent}{:column$}// succs: {succs} ", "")
    }

    fn instruction(&self, value: Value, inst: &Inst) -> String {
        let operands = || inst.operands.iter().map(|&operand| self.operand(operand));
        let list = || operands().collect::<Vec<_>>().join(", ");
        let flags = |access: &Option<Arc<Access>>| Index::Access(access.clone());
        match &inst.op {
            Op::Const(components) => format!("load_const {}", self.constant(value, components)),
            Op::Undef => "undefined".into(),
            Op::Phi => {
                let sources = inst
                    .operands
                    .iter()
                    .map(|&o| format!("b{}: {}", self.cfg.position(o.pred), self.operand(o)));
                format!("phi {}", sources.collect::<Vec<_>>().join(", "))
            }
            &Op::Alu(opcode, flags) => format!("{} {}", opcode_with_flags(opcode, flags), list()),
            Op::UnknownAlu(name) => format!("{name} {}", list()),
            Op::Deref(deref) => {
                let mut text = Text::default();
                write_deref(&mut text, self.module, self.func, deref, |text, index| {
                    if let Some(operand) = inst.operands.get(index) {
                        text.plain(self.deref_operand(value, operand.value, index == 1));
                    }
                });
                text.string
            }
            Op::Load { access } => format!("@load_deref ({}) ({})", list(), flags(access)),
            Op::Store { mask, access } => {
                let letters =
                    Swizzle::mask_letters(*mask, self.func[inst.operands[1].value].size.width);
                format!("@store_deref ({}) (wrmask={letters}, {})", list(), flags(access))
            }
            Op::Intrinsic(intrinsic) => {
                format!("@{} ({}) ({})", intrinsic.name(), list(), intrinsic.indices())
            }
            Op::Tex(tex) => {
                let sources =
                    operands().zip(&tex.roles).map(|(operand, role)| format!("{operand} ({role})"));
                format!(
                    "{} {}",
                    tex.name,
                    sources.chain(tex.details.iter().cloned()).collect::<Vec<_>>().join(", ")
                )
            }
            Op::Call(callee) => format!("call {callee} {}", list()),
        }
    }

    /// A constant index is a bare number, where a reader can be sure to find the constant again.
    fn deref_operand(&self, deref: Value, operand: Value, is_index: bool) -> String {
        let is_near = self.def_blocks[operand] == self.def_blocks[deref]
            || self.def_blocks[operand] == Some(self.func.entry());
        match self.func[operand].as_const() {
            Some(&[bits]) if is_index && is_near && self.numbers[operand] < self.numbers[deref] => {
                signed_value(bits, self.func[operand].size.bits).to_string()
            }
            _ => format!("%{}", self.numbers[operand]),
        }
    }

    fn operand(&self, Operand { value, swizzle, .. }: Operand) -> String {
        let (inst, mut text) = (&self.func[value], format!("%{}", self.numbers[value]));
        if let Some(components) = inst.as_const() {
            let shown = |&bits: &u64| match self.as_float(value, bits) {
                _ if inst.size.bits == 1 => (bits != 0).to_string(),
                Some(float) => float,
                None => format!("{bits:#x}"),
            };
            text += &format!(" ({})", components.iter().map(shown).collect::<Vec<_>>().join(", "));
        }
        if !swizzle.is_identity(inst.size.width) {
            text += &format!(".{}", swizzle.letters(inst.size.width));
        }
        text
    }

    fn constant(&self, value: Value, components: &[u64]) -> String {
        let size = self.func[value].size.bits;
        let exact = |&bits: &u64| {
            if size == 1 {
                (bits != 0).to_string()
            } else {
                format!("{bits:#0$x}", usize::from(size) / 4 + 2)
            }
        };
        let rendered = |&bits: &u64| {
            self.as_float(value, bits)
                .or_else(|| (bits > 9).then(|| signed_value(bits, size).to_string()))
        };
        let exact = components.iter().map(exact).collect::<Vec<_>>().join(", ");
        match components.iter().map(rendered).collect::<Option<Vec<_>>>().as_deref() {
            Some([scalar]) => format!("({exact} = {scalar})"),
            Some(vector) => format!("({exact}) = ({})", vector.join(", ")),
            None => format!("({exact})"),
        }
    }

    fn as_float(&self, value: Value, bits: u64) -> Option<String> {
        let size = self.func[value].size.bits;
        (self.floats[value] != 0 && size >= 16)
            .then(|| format!("{:.6}", float_value(bits, size)).to_lowercase())
    }
}

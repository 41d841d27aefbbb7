//! Whole functions and modules in the short form.

use super::folding::{fields, is_any};
use super::mesa::{INDENTED_LEVELS, declaration};
use super::short::quoted;
use super::{Role, ShortForm, Text};
use crate::ir::{Block, BlockLabel, Function, Module, Seam, Size, Table, Value, Variable};

#[derive(Clone, Debug)]
pub struct Line {
    pub depth: usize,
    pub text: Text,
    pub block: Option<Block>,
    pub value: Option<Value>,
}

pub fn print_short(module: &Module) -> String {
    let mut lines = module.header.clone();
    let fields = fields(module);
    let mut structs: Vec<_> =
        fields.iter().map(|((owner, field), ty)| (owner.name(), field, ty)).collect();
    structs.sort_by_key(|&(owner, field, _)| (owner, field));
    for members in structs.chunk_by(|a, b| a.0 == b.0) {
        let list: Vec<_> =
            members.iter().map(|(_, field, ty)| format!("{}: {ty}", quoted(field))).collect();
        lines.push(format!("struct {} {{ {} }}", members[0].0, list.join(", ")));
    }
    lines.extend(module.globals.iter().map(|variable| variable_line(variable).string));
    lines.extend(
        module.declarations.iter().map(|d| format!("decl_function {} {}", d.name, d.signature)),
    );
    for func in &module.functions {
        lines.extend((!lines.is_empty()).then(String::new));
        if func.signature != Function::new("").signature {
            lines.push(format!("decl_function {} {}", func.name, func.signature));
        }
        let indented =
            |line: Line| "  ".repeat(line.depth.min(INDENTED_LEVELS)) + &line.text.string;
        lines.extend(
            ShortForm::with_fields(module, func, &fields).lines(false).into_iter().map(indented),
        );
    }
    lines.join("\n") + "\n"
}

fn variable_line(variable: &Variable) -> Text {
    let mut text = Text::default();
    if !variable.mode.ends_with("_temp")
        || variable.location.is_some()
        || variable.name.contains('"')
    {
        text.plain(declaration(variable));
        return text;
    }
    text.marked(Role::Keyword, "var").plain(' ').marked(Role::Variable, quoted(&variable.name));
    text.plain(": ").marked(Role::Detail, &variable.ty);
    variable
        .initializer
        .iter()
        .for_each(|value| _ = text.plain(" = ").marked(Role::Literal, value));
    text
}

impl ShortForm<'_> {
    /// With `all_labels`, every block that holds an instruction shows its label.
    pub fn lines(&self, all_labels: bool) -> Vec<Line> {
        let (func, labelled, mut lines) = (self.func, self.labelled_blocks(all_labels), Vec::new());
        let mut add = |depth, block, value, text: &mut Text| {
            lines.push(Line { depth, text: std::mem::take(text), block, value })
        };
        let text = &mut Text::default();
        add(
            0,
            None,
            None,
            text.marked(Role::Keyword, "impl").plain(format_args!(" {} {{", func.name)),
        );
        func.preamble
            .iter()
            .for_each(|name| add(1, None, None, text.plain(format_args!("preamble {name}"))));
        func.declared
            .iter()
            .for_each(|&local| add(1, None, None, &mut variable_line(&func.locals[local])));
        let is_bare = |at: usize| {
            !labelled[func.layout[at]] && self.visible(func.layout[at]).next().is_none()
        };
        let is_empty_else = |at: usize| {
            is_bare(at)
                && func[func.layout[at]].jump.is_none()
                && func[func.layout[at]].seam == Seam::EndIf
        };
        let (mut depth, mut at, end) = (1, 0, self.end_label());
        while let Some(&block) = func.layout.get(at) {
            let (data, inner) = (&func[block], depth + usize::from(labelled[block]));
            if labelled[block] {
                add(
                    depth,
                    Some(block),
                    None,
                    text.marked(Role::Block(block), &data.label).plain(':'),
                );
            }
            self.visible(block).for_each(|value| {
                add(inner, Some(block), Some(value), &mut self.instruction(value))
            });
            data.jump.into_iter().for_each(|jump| {
                add(inner, Some(block), None, text.marked(Role::Keyword, jump.keyword()))
            });
            let hint = data.hint.map(|hint| format!(" /* {hint} */")).unwrap_or_default();
            let mut seam = data.seam;
            match seam {
                Seam::If(_) => {
                    *text = self.branch(block);
                    text.plain(hint).plain(" {");
                    let then = &func[func.layout[at + 1]];
                    if is_bare(at + 1) && then.seam == Seam::Else {
                        then.jump.into_iter().for_each(|jump| {
                            _ = text.plain(' ').marked(Role::Keyword, jump.keyword())
                        });
                        text.plain(" }");
                        at += 1;
                        if is_empty_else(at + 1) {
                            (at, seam) = (at + 1, Seam::Join);
                        } else {
                            text.plain(' ').marked(Role::Keyword, "else").plain(" {");
                        }
                    }
                    add(depth, Some(block), None, text);
                }
                Seam::Loop => add(
                    depth,
                    Some(block),
                    None,
                    text.marked(Role::Keyword, "loop").plain(hint).plain(" {"),
                ),
                Seam::Else if is_empty_else(at + 1) => {}
                Seam::Else => add(
                    depth - 1,
                    None,
                    None,
                    text.plain("} ").marked(Role::Keyword, "else").plain(" {"),
                ),
                Seam::ContinueConstruct => add(
                    depth - 1,
                    None,
                    None,
                    text.plain("} ").marked(Role::Keyword, "continue").plain(" {"),
                ),
                Seam::EndIf | Seam::EndLoop => add(depth - 1, None, None, text.plain('}')),
                Seam::Goto(_) | Seam::Branch { .. } if data.jump.is_none() => {
                    add(inner, Some(block), None, &mut self.goto(seam, &end))
                }
                _ => {}
            }
            (depth, at) = (depth.saturating_add_signed(seam.depth_change()), at + 1);
        }
        if end != func[Function::END].label && !func.is_structured() {
            add(1, None, None, text.plain(format_args!("{end}:")));
        }
        add(0, None, None, text.plain('}'));
        lines
    }

    /// `if` and the condition of a block that branches, in either form.
    pub fn branch(&self, block: Block) -> Text {
        let mut text = Text::default();
        if let Some(condition) = self.func[block].seam.condition() {
            self.write_use(text.marked(Role::Keyword, "if").plain(' '), condition, Size::BOOL);
        }
        text
    }

    fn goto(&self, seam: Seam, end: &BlockLabel) -> Text {
        let mut text = Text::default();
        let target = |text: &mut Text, keyword: &str, block: Block| {
            let label = if block == Function::END { end } else { &self.func[block].label };
            text.marked(Role::Keyword, keyword).marked(Role::Block(block), label);
        };
        match seam {
            Seam::Branch { condition, then, otherwise } => {
                target(&mut text, "goto ", then);
                let is_free_choice = self.is_hidden(condition) && is_any(&self.func[condition]);
                if !is_free_choice {
                    self.write_use(text.marked(Role::Keyword, " if "), condition, Size::BOOL);
                }
                target(&mut text, if is_free_choice { " or " } else { " else " }, otherwise);
            }
            Seam::Goto(block) => target(&mut text, "goto ", block),
            _ => {}
        }
        text
    }

    /// `end`, unless a block of the body has that name.
    fn end_label(&self) -> BlockLabel {
        let (labels, end) = (
            self.func.layout.iter().map(|&block| &self.func[block].label),
            &self.func[Function::END].label,
        );
        let numbers = labels.clone().filter_map(|label| {
            if let BlockLabel::Number(number) = label { Some(number + 1) } else { None }
        });
        if labels.clone().any(|label| label == end) {
            BlockLabel::Number(numbers.max().unwrap_or(0))
        } else {
            end.clone()
        }
    }

    fn labelled_blocks(&self, all: bool) -> Table<Block, bool> {
        let func = self.func;
        let mut labelled = func.blocks.side_table(!func.is_structured());
        for &block in &func.layout {
            let has_name = matches!(func[block].label, BlockLabel::Name(_));
            labelled[block] |= has_name
                || !func.phis(block).is_empty()
                || (all && self.visible(block).next().is_some());
            func.phis(block)
                .iter()
                .flat_map(|&phi| &func[phi].operands)
                .for_each(|source| labelled[source.pred] = true);
        }
        labelled
    }
}

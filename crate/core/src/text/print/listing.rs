//! Whole functions and modules in the short form.

use super::folding::{fields, is_any};
use super::mesa::{INDENTED_LEVELS, declaration};
use super::short::quoted;
use super::{Role, ShortForm, Text};
use crate::ir::{
    Block, BlockLabel, Function, Module, Seam, Signature, Size, Table, Value, Variable,
};

#[derive(Clone, Debug)]
pub struct Line {
    pub depth: usize,
    pub text: Text,
    pub block: Option<Block>,
    pub value: Option<Value>,
}

pub fn print_short(module: &Module) -> String {
    let names_shader =
        |line: &&String| ["shader:", "name:", "label:"].iter().any(|key| line.starts_with(key));
    let mut lines: Vec<_> = module.header.iter().filter(names_shader).cloned().collect();
    let fields = fields(module);
    let mut structs: Vec<_> =
        fields.iter().map(|((owner, field), ty)| (owner.to_string(), field, ty)).collect();
    structs.sort_by_key(|(owner, field, _)| (owner.clone(), *field));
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
        if func.signature != Signature::default() {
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
    if !variable.mode.is_temporary() || variable.location.is_some() || variable.name.contains('"') {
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

/// The lines of one function, as they are written.
struct Listing<'f> {
    form: &'f ShortForm<'f>,
    labelled: Table<Block, bool>,
    end_label: BlockLabel,
    /// `return` will not do: a branch goes to the end, or no other goto shows the body's form.
    names_end: bool,
    depth: usize,
    lines: Vec<Line>,
}

impl Listing<'_> {
    fn add(&mut self, depth: usize, block: Option<Block>, text: &mut Text) {
        self.lines.push(Line { depth, text: std::mem::take(text), block, value: None });
    }

    /// Returns how many blocks it wrote, since a small `if` takes a single line.
    fn add_blocks(&mut self, blocks: &[Block]) -> usize {
        let (block, text) = (blocks[0], &mut Text::default());
        let (data, depth) = (&self.form.func[block], self.depth);
        let inner = depth + usize::from(self.labelled[block]);
        if self.labelled[block] {
            self.add(depth, Some(block), text.marked(Role::Block(block), &data.label).plain(':'));
        }
        for value in self.form.visible(block) {
            let text = self.form.instruction(value);
            self.lines.push(Line { depth: inner, text, block: Some(block), value: Some(value) });
        }
        if let Some(jump) = data.jump {
            self.add(inner, Some(block), text.marked(Role::Keyword, jump.name()));
        }
        self.depth = depth.saturating_add_signed(data.seam.depth_change());
        let hint = data.hint.map(|hint| format!(" /* {hint} */")).unwrap_or_default();
        match data.seam {
            Seam::If(_) => {
                return self.add_if(blocks, self.form.branch(block).plain(hint).plain(" {"));
            }
            Seam::Loop => self.add(
                depth,
                Some(block),
                text.marked(Role::Keyword, "loop").plain(hint).plain(" {"),
            ),
            Seam::Else if self.is_empty_else(blocks[1]) => {}
            Seam::Else | Seam::ContinueConstruct => {
                let keyword = if data.seam == Seam::Else { "else" } else { "continue" };
                self.add(
                    depth - 1,
                    None,
                    text.plain("} ").marked(Role::Keyword, keyword).plain(" {"),
                );
            }
            Seam::EndIf | Seam::EndLoop => self.add(depth - 1, None, text.plain('}')),
            Seam::Goto(Function::END) if data.jump.is_none() && !self.names_end => {
                let ends_anyway = blocks.len() == 1 && self.form.visible(block).next().is_some();
                if !ends_anyway {
                    self.add(inner, Some(block), text.marked(Role::Keyword, "return"));
                }
            }
            Seam::Goto(_) | Seam::Branch { .. } if data.jump.is_none() => {
                self.add(inner, Some(block), &mut self.form.goto(data.seam, &self.end_label));
            }
            _ => {}
        }
        1
    }

    fn add_if(&mut self, blocks: &[Block], text: &mut Text) -> usize {
        let (depth, then, mut written) = (self.depth - 1, &self.form.func[blocks[1]], 1);
        if then.seam == Seam::Else && self.form.visible(blocks[1]).next().is_none() {
            if self.labelled[blocks[1]] {
                text.plain(' ').marked(Role::Block(blocks[1]), &then.label).plain(':');
            }
            if let Some(jump) = then.jump {
                text.plain(' ').marked(Role::Keyword, jump.name());
            }
            text.plain(" }");
            written = 2;
            if self.is_empty_else(blocks[2]) {
                (written, self.depth) = (3, depth);
            } else {
                text.plain(' ').marked(Role::Keyword, "else").plain(" {");
            }
        }
        self.add(depth, Some(blocks[0]), text);
        written
    }

    fn is_empty_else(&self, block: Block) -> bool {
        let data = &self.form.func[block];
        let is_bare = !self.labelled[block] && self.form.visible(block).next().is_none();
        is_bare && data.jump.is_none() && data.seam == Seam::EndIf
    }
}

impl ShortForm<'_> {
    /// With `all_labels`, every block that holds an instruction shows its label.
    pub fn lines(&self, all_labels: bool) -> Vec<Line> {
        let (func, text) = (self.func, &mut Text::default());
        let (labelled, end_label) = (self.labelled_blocks(all_labels), self.end_label());
        let seams = || {
            func.layout
                .iter()
                .filter(|&&block| func[block].jump.is_none())
                .map(|&block| func[block].seam)
        };
        let leaves = |mut seam: Seam| seam.targets_mut().any(|target| *target == Function::END);
        let names_end = !func.is_structured()
            && (seams().all(|seam| seam == Seam::Goto(Function::END))
                || seams().any(|seam| seam.condition().is_some() && leaves(seam)));
        let mut listing =
            Listing { form: self, labelled, end_label, names_end, depth: 1, lines: Vec::new() };
        listing.add(
            0,
            None,
            text.marked(Role::Keyword, "impl").plain(format_args!(" {} {{", func.name)),
        );
        if let Some(name) = &func.preamble {
            listing.add(1, None, text.plain(format_args!("preamble {name}")));
        }
        for &local in &func.declared {
            listing.add(1, None, &mut variable_line(&func.locals[local]));
        }
        let mut rest = &func.layout[..];
        while !rest.is_empty() {
            rest = &rest[listing.add_blocks(rest)..];
        }
        if names_end && listing.end_label != func[Function::END].label {
            listing.add(1, None, text.plain(&listing.end_label).plain(':'));
        }
        listing.add(0, None, text.plain('}'));
        listing.lines
    }

    /// `if` and the condition of a block that branches, in either form.
    pub fn branch(&self, block: Block) -> Text {
        let mut text = Text::default();
        if let Some(condition) = self.func[block].seam.condition() {
            self.write_use(text.marked(Role::Keyword, "if").plain(' '), condition, Size::BOOL);
        }
        text
    }

    /// Whether it is written `goto A or B`.
    pub fn is_free_choice(&self, seam: Seam) -> bool {
        let Seam::Branch { condition, .. } = seam else { return false };
        self.is_hidden(condition) && is_any(&self.func[condition])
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
                let is_free_choice = self.is_free_choice(seam);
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

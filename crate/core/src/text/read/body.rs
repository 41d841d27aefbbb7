//! One function: its lines, and the statements that are not control flow.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Read;
use super::blocks::Blocks;
use super::cursor::Cursor;
use super::declarations::{Scope, function_name, is_declaration, looks_like_nir, read_variable};
use super::literal::Literal;
use super::names::Names;
use crate::error::Diagnostic;
use crate::ir::{
    Block, Function, Inst, Local, Operand, Scalar, Size, Swizzle, Type, Value, Var, Variable,
};

pub struct Reader<'s, 'a> {
    pub scope: &'s mut Scope,
    pub func: Function,
    pub at: Cursor<'a>,
    /// Text that is plainly cut out of something gets guesses where other text gets errors.
    pub is_fragment: bool,
    pub blocks: Blocks<'a>,
    pub names: Names<'a>,
    pub variables: FxHashMap<&'a str, Local>,
    /// Variables that were read without a declaration, and not assigned so far.
    pub unassigned: FxHashMap<Local, Cursor<'a>>,
    /// The variables that stand for `@decl_reg` handles.
    pub registers: FxHashMap<Value, Local>,
    /// Phi sources that are literals. They go at the end of the predecessor, once that is known.
    pub phi_literals: Vec<Value>,
    /// Each gets one note.
    pub unknown_opcodes: FxHashSet<&'a str>,
    /// The stores of a parallel copy wait here for the end of the line.
    held_stores: Option<Vec<Inst>>,
    pub brackets: usize,
}

impl<'s, 'a> Reader<'s, 'a> {
    /// `opening` is the name and the line of `impl`, which a fragment lacks. Returns the lines after it.
    pub fn read_function<'l>(
        scope: &'s mut Scope,
        opening: Option<(&str, Cursor<'a>)>,
        lines: &'l [Cursor<'a>],
    ) -> Read<&'l [Cursor<'a>]> {
        let (name, mut first) = opening.unwrap_or_else(|| ("main", lines[0]));
        let code =
            lines.iter().map(|line| line.rest).take_while(|line| function_name(line).is_none());
        let code = code.map(|line| line.split_once("//").map_or(line, |(code, _)| code));
        let has_goto = |line: &str| line.split([' ', ';', ':']).any(|word| word == "goto");
        let uses_gotos =
            code.clone().chain([first.rest]).any(|line| line.contains("goto") && has_goto(line));
        let is_fragment = opening.is_none()
            || code.clone().any(|line| line.contains("...") || line.contains('…'));
        let (func, blocks) =
            (Function::new(name), Blocks::new(uses_gotos, opening.map(|(_, line)| line)));
        let (names, variables, unassigned, registers, phi_literals, unknown_opcodes) =
            Default::default();
        let mut reader = Self {
            scope,
            func,
            at: first,
            is_fragment,
            blocks,
            names,
            variables,
            unassigned,
            registers,
            phi_literals,
            unknown_opcodes,
            held_stores: None,
            brackets: 0,
        };
        reader.start_block();
        if opening.is_some() {
            first.take_while(|c| c != '{');
            first.eat("{");
            reader.read_line(first, first.line)?;
        }
        let (mut rest, mut last_item) = (lines, first.line);
        while let Some((&line, after)) = rest.split_first().filter(|_| !reader.blocks.is_closed) {
            reader.read_line(line, last_item)?;
            if !line.at_end() && !line.sees("error: ") {
                last_item = line.line;
            }
            rest = after;
        }
        reader.finish()?;
        Ok(rest)
    }

    fn read_line(&mut self, mut line: Cursor<'a>, last_item: u32) -> Read {
        let stands_alone = line.sees("error: ");
        if let Some(error) = line
            .cut_at(if stands_alone { "error: " } else { " error: " })
            .filter(|_| !line.sees("//"))
        {
            let message = error.trim_start().trim_start_matches("error: ");
            self.scope.parsed.mesa_errors.push(Diagnostic::new(
                if stands_alone { last_item } else { line.line },
                1,
                message,
            ));
        }
        if line.at_end() {
            return Ok(());
        }
        self.at = line;
        if self.blocks.opening.is_none() && is_prose(line.rest) {
            return Ok(self.guess(line, "skipped this line, which reads as prose"));
        }
        let copies_registers =
            line.rest.contains("; ") && ["ssa_", "*%"].iter().any(|mark| line.rest.contains(mark));
        self.held_stores = copies_registers.then(Vec::new);
        while !self.at.at_end() && !self.blocks.is_closed {
            if !self.at.eat(";") && !self.control_flow()? {
                self.statement()?;
                if self.at.sees("(pass_flags") {
                    self.at.group()?;
                }
                if !self.at.at_statement_end() {
                    return self.at.expected("the end of the instruction");
                }
            }
        }
        self.held_stores.take().into_iter().flatten().for_each(|store| _ = self.emit(store));
        Ok(())
    }

    fn statement(&mut self) -> Read {
        let start = self.at;
        if is_declaration(start.rest) && !start.sees("decl_function") && !start.sees("struct") {
            let variable = read_variable(&mut self.at, Variable::LOCAL)?;
            return Ok(self.declare(start, variable));
        }
        if self.at.eat_word("preamble") {
            self.func.preamble = Some(self.at.until_space().to_owned());
            return Ok(());
        }
        self.require_open_block()?;
        let mut divergent = self.divergence_mark();
        let is_old_size =
            self.at.peek_word().strip_prefix("vec").is_some_and(|n| n.parse::<u8>().is_ok())
                && !self.is_assignment();
        let size = (is_old_size || self.at.rest.starts_with(|c: char| c.is_ascii_digit()))
            .then(|| self.at.size())
            .transpose()?;
        divergent = divergent.or_else(|| self.divergence_mark());
        if self.sees_value() {
            let name = self.definition_name()?;
            self.at.expect("=")?;
            let inst = self.expression(size, Some(name))?;
            return inst
                .map_or(Ok(()), |inst| self.define(start, name, Inst { divergent, ..inst }));
        }
        match self.at.peek_word() {
            _ if size.is_some() => self.at.expected("the name of a value, such as `%1`"),
            "call" | "use" | "intrinsic" if !self.is_assignment() => self.effect(),
            _ if self.at.sees("@") => self.effect(),
            _ => self.assignment(),
        }
    }

    fn is_assignment(&self) -> bool {
        let mut ahead = self.at;
        ahead.word();
        ahead.sees("=")
    }

    pub fn divergence_mark(&mut self) -> Option<bool> {
        let word = Some(self.at.peek_word())
            .filter(|word| matches!(*word, "con" | "div") && !self.is_assignment())?;
        self.at.word();
        Some(word == "div")
    }

    fn effect(&mut self) -> Read {
        let inst = match self.at.peek_word() {
            "call" | "use" => Some(self.call()?),
            _ => self.intrinsic(Size::NONE, None)?,
        };
        inst.into_iter().for_each(|inst| _ = self.emit(inst));
        Ok(())
    }

    /// `x = ...`, `table[i].low = ...`, `r0.xz = ...`
    fn assignment(&mut self) -> Read {
        let start = self.at;
        let mut ahead = start;
        let is_new = ahead.name().is_ok_and(|name| self.variable(name).is_none());
        if !start.sees("*") && !ahead.rest.starts_with(['=', '[', '.', ':', '←']) {
            return start.expected("an instruction");
        }
        let target = if is_new && !ahead.sees("[") { None } else { Some(self.place()?) };
        let name = if target.is_none() { self.at.name()? } else { "" };
        let mask = self.swizzle()?;
        if !(self.at.eat("=") || self.at.eat(":=") || self.at.eat("←")) {
            return self.at.expected("`=`");
        }
        let held = target.as_ref().and_then(|place| place.ty.as_vector());
        let size = held
            .map(|(_, size)| Size { width: mask.map_or(size.width, |mask| mask.len(0)), ..size });
        let (mut value, is_float) =
            self.stored_value(size, matches!(held, Some((Scalar::Float, _))))?;
        let stored = self.func[value].size;
        let target = match target {
            Some(target) => target,
            None => {
                let size = if mask.is_some() { Size { width: 4, ..stored } } else { stored };
                let ty = Type::vector(if is_float { Scalar::Float } else { Scalar::Int }, size);
                let var = self.variable(name).unwrap_or_else(|| self.declare_implicitly(name, ty));
                self.variable_place(var)
            }
        };
        if let Var::Local(local) = target.var {
            self.unassigned.remove(&local);
        }
        let whole = target.ty.as_vector().map_or(stored, |(_, size)| size);
        if let Some(mask) = mask {
            let source =
                |at| mask.components(0).position(|written| written == at).unwrap_or(0) as u8;
            let spread: Swizzle = (0..whole.width).map(source).collect();
            value = self.emit(Inst::alu("mov", whole, [Operand::swizzled(value, spread)]));
        }
        let store =
            Inst::store(target.address, value, mask.map_or(whole.full_mask(), |mask| mask.mask(0)));
        match &mut self.held_stores {
            Some(held) => held.push(store),
            None => _ = self.emit(store),
        }
        Ok(())
    }

    fn declare(&mut self, start: Cursor<'a>, variable: Variable) {
        if variable.mode != Variable::LOCAL {
            self.scope.declare_global(variable);
            return;
        }
        let name = start
            .rest
            .rfind(&variable.name)
            .map_or("", |at| &start.rest[at..at + variable.name.len()]);
        self.variables.insert(name, self.func.declare(variable));
    }

    pub fn declare_implicitly(&mut self, name: &'a str, ty: Type) -> Var {
        let local = self.func.declare(Variable::new(name, ty, Variable::LOCAL));
        self.variables.insert(name, local);
        Var::Local(local)
    }

    pub fn variable(&self, name: &str) -> Option<Var> {
        self.variables
            .get(name)
            .map(|&local| Var::Local(local))
            .or_else(|| self.scope.globals.get(name).copied())
    }

    pub fn block(&self) -> Block {
        self.func.layout[self.func.layout.len() - 1]
    }

    /// Makes an instruction that the text does not name.
    pub fn make(&mut self, inst: Inst) -> Value {
        let value = self.func.insts.push(Inst { line: self.at.line, ..inst });
        self.names.unlabelled.push(value);
        value
    }

    pub fn emit(&mut self, inst: Inst) -> Value {
        let (value, block) = (self.make(inst), self.block());
        self.func[block].insts.push(value);
        value
    }

    pub fn emit_literal(&mut self, literal: &Literal, size: Size, is_float: bool) -> Read<Value> {
        Ok(self.emit(literal.to_inst(size, is_float)?))
    }

    pub fn guess(&mut self, at: Cursor, message: impl Into<String>) {
        self.scope.parsed.notes.push(at.note(message));
    }
}

fn is_prose(line: &str) -> bool {
    let is_wordy = line.split(' ').count() >= 3
        && !line.contains(['=', '%', '{', '}', '@'])
        && !line.contains("ssa_");
    let is_code = looks_like_nir(line)
        || ["use ", "goto ", "call ", "var ", "decl_", "if ", "con block", "div block"]
            .iter()
            .any(|start| line.contains(start));
    is_wordy
        && !is_code
        && line.starts_with(char::is_alphabetic)
        && (line.ends_with([':', '.']) || line.starts_with(char::is_uppercase))
}

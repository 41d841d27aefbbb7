//! One function: its lines, and the statements that are not control flow.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Read;
use super::blocks::Blocks;
use super::cursor::Cursor;
use super::declarations::read_variable;
use super::fragment::Fragment;
use super::intrinsic::is_call;
use super::literal::Literal;
use super::module::Scope;
use super::names::Names;
use super::prose::{Kind, is_sentence, without_comments};
use super::scalars::Scalars;
use super::shape::{function_name, has_goto, is_declaration, is_message, is_prose};
use crate::ir::{
    Block, Function, Inst, Intrinsic, Local, Mode, Op, Size, Type, Value, Var, Variable,
};

pub struct Reader<'s, 'a> {
    pub scope: &'s mut Scope,
    pub func: Function,
    pub at: Cursor<'a>,
    /// A fragment gets guesses where other text gets errors.
    pub fragment: Option<Fragment<'a>>,
    pub blocks: Blocks<'a>,
    pub names: Names<'a>,
    pub scalars: Scalars,
    pub variables: FxHashMap<String, Local>,
    /// Variables that were read without a declaration, and not assigned so far.
    pub unassigned: FxHashMap<Local, Cursor<'a>>,
    /// The variables that stand for `@decl_reg` handles.
    pub registers: FxHashMap<Value, Local>,
    /// Phi sources that are literals. They go at the end of the predecessor, once that is known.
    pub phi_literals: Vec<Value>,
    /// Each gets one note.
    pub unknown_opcodes: FxHashSet<&'a str>,
    /// The stores of a parallel copy wait here for the end of the line.
    pub held_stores: Option<Vec<Inst>>,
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
        let own =
            &lines[..lines.iter().take_while(|line| function_name(line.rest).is_none()).count()];
        let uses_gotos = own.iter().chain([&first]).any(|line| has_goto(line.rest));
        let mut reader = Self {
            fragment: Fragment::of(own, opening.is_some(), scope.has_header),
            scope,
            func: Function::new(name),
            at: first,
            blocks: Blocks::new(uses_gotos, opening.map(|(_, line)| line)),
            names: Names::default(),
            scalars: Scalars::default(),
            variables: FxHashMap::default(),
            unassigned: FxHashMap::default(),
            registers: FxHashMap::default(),
            phi_literals: Vec::new(),
            unknown_opcodes: FxHashSet::default(),
            held_stores: None,
            brackets: 0,
        };
        reader.start_block();
        if opening.is_some() {
            first.take_while(|c| c != '{');
            first.eat("{");
            reader.read_line(first)?;
        }
        let mut rest = own.iter();
        while !reader.blocks.is_closed
            && let Some(&line) = rest.next()
        {
            reader.read_line(line)?;
            reader.note_successors(line);
        }
        let last = own.iter().rfind(|line| !line.text.is_empty()).unwrap_or(&first);
        reader.finish(*last)?;
        Ok(&lines[own.len() - rest.len()..])
    }

    fn read_line(&mut self, line: Cursor<'a>) -> Read {
        if line.at_end() {
            return Ok(());
        }
        self.at = line;
        if self.is_remark(line.rest) {
            self.scope.guess(line, "skipped this line, which reads as prose");
            return Ok(());
        }
        if std::mem::take(&mut self.blocks.awaits_brace) {
            self.at.expect("{")?;
        }
        let is_register =
            |name: &str| name.starts_with(|c: char| c.is_ascii_digit()) && self.scope.has_header;
        let copies_registers = line.rest.contains(';')
            && (line.rest.contains("ssa_")
                || line.rest.contains("*%")
                || line.rest.strip_prefix('r').is_some_and(is_register));
        self.held_stores = copies_registers.then(Vec::new);
        while !self.at.at_end() && !self.blocks.is_closed {
            if !self.at.eat(";") && !self.control_flow()? {
                self.statement()?;
                self.skip_trailing_ellipsis();
                if !self.at.at_statement_end() {
                    return self.at.expected("the end of the instruction");
                }
            }
        }
        self.held_stores.take().into_iter().flatten().for_each(|store| _ = self.emit(store));
        // The end of a string in C may follow the function's `}`, as in `})";`.
        let after_end = self.at.rest.trim_start_matches([';', ' ']);
        if !self.at.at_end() && Kind::of(after_end).is_code() {
            return self.at.fail("this stands outside any function; is there a `}` too many?");
        }
        Ok(())
    }

    fn is_remark(&self, line: &str) -> bool {
        let Some(fragment) = &self.fragment else { return is_message(line) };
        // In a goto body, `Head: print x` is a label and a statement.
        let may_have_words = fragment.is_from_mesa && !self.blocks.uses_gotos;
        let is_words = || Kind::of(line) == Kind::Words && is_sentence(&without_comments(line));
        // In typed code, what looks like a sentence is more likely a slip, as `go to B` is.
        is_message(line)
            || (fragment.is_from_mesa && is_prose(line))
            || (may_have_words && is_words())
    }

    fn statement(&mut self) -> Read {
        let start = self.at;
        if is_declaration(start.rest) && !start.sees("decl_function") && !start.sees("struct") {
            let variable = read_variable(&mut self.at, Mode::FunctionTemp)?;
            self.declare(variable);
            return Ok(());
        }
        if !self.is_assignment() && self.at.eat_word("preamble") {
            self.func.preamble = Some(self.at.until_space().to_owned());
            return Ok(());
        }
        if start.rest.starts_with(['+', '-']) && Kind::of(start.rest).is_code() {
            return start.fail("this reads as a diff; keep one side of it, without `+` and `-`");
        }
        self.require_open_block()?;
        if self.at.eat_ellipsis() {
            // `... = x` is how a textbook uses a value.
            self.at.advance_one_character();
            return self.use_value();
        }
        let (size, divergent) = self.size_and_mark()?;
        if self.sees_value() {
            let name = self.definition_name()?;
            self.at.expect("=")?;
            let right_side = self.at;
            let inst = match self.expression(size, Some(name)) {
                Ok(inst) => inst,
                Err(error) => Some(self.elided_value(right_side, size, error)?),
            };
            if let Some(inst) = inst {
                let inst = self.join_with_call(inst);
                let value = self.define(start, name, inst)?;
                self.func.facts.mark_divergence(value, divergent);
            }
            return Ok(());
        }
        match self.at.peek_word() {
            _ if size.is_some() => self.at.expected("the name of a value, such as `%1`"),
            _ if self.at.sees("@") || self.at.sees_application() => self.effect(),
            word if (is_call(word) || word == "intrinsic") && !self.is_assignment() => {
                self.effect()
            }
            _ => self.assignment(),
        }
    }

    /// In Mesa's syntax a call's result has a line of its own, `%v = @result`, right after it.
    fn join_with_call(&mut self, inst: Inst) -> Inst {
        if !inst.is_intrinsic(Intrinsic::Result) || !inst.operands.is_empty() {
            return inst;
        }
        let block = self.block();
        let Some(&last) = self.func[block].insts.last() else { return inst };
        if !matches!(self.func[last].op, Op::Call(_)) || self.func[last].has_result() {
            return inst;
        }
        self.func[block].insts.pop();
        Inst { size: inst.size, ..self.func[last].clone() }
    }

    pub fn use_value(&mut self) -> Read {
        let (used, _) = self.stored_value(None, false)?;
        self.emit(Inst::intrinsic(Intrinsic::Use, Size::NONE, &[used]));
        Ok(())
    }

    /// What stands before the name of a value. The mark came after the size until Mesa 23.2.
    pub fn size_and_mark(&mut self) -> Read<(Option<Size>, Option<bool>)> {
        let divergent = self.divergence_mark();
        let old_width = self.at.peek_word().strip_prefix("vec");
        let is_old_size =
            old_width.is_some_and(|width| width.parse::<u8>().is_ok()) && !self.is_assignment();
        let has_size = is_old_size || self.at.rest.starts_with(|c: char| c.is_ascii_digit());
        let size = has_size.then(|| self.at.size()).transpose()?;
        Ok((size, divergent.or_else(|| self.divergence_mark())))
    }

    fn divergence_mark(&mut self) -> Option<bool> {
        let word = Some(self.at.peek_word())
            .filter(|word| matches!(*word, "con" | "div") && !self.is_assignment())?;
        self.at.word();
        Some(word == "div")
    }

    fn effect(&mut self) -> Read {
        let start = self.at;
        let inst = match self.at.peek_word() {
            "" | "intrinsic" => self.intrinsic(Size::NONE, None),
            _ => self.call().map(Some),
        };
        let inst = match inst {
            Ok(inst) => inst,
            Err(error) => self.elided_effect(start, error)?,
        };
        if let Some(inst) = inst {
            self.emit(inst);
        }
        Ok(())
    }

    fn declare(&mut self, variable: Variable) -> Var {
        if variable.mode != Mode::FunctionTemp {
            return self.scope.declare_global(variable);
        }
        let (name, local) = (variable.name.clone(), self.func.declare(variable));
        self.variables.insert(name, local);
        Var::Local(local)
    }

    pub fn declare_implicitly(&mut self, name: &str, ty: Type, mode: Mode) -> Var {
        self.declare(Variable::new(name, ty, mode))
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
        let value = self.func.insts.push(Inst { span: self.at.span(), ..inst });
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
}

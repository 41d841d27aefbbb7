//! Statements, and `if`. `loops.rs` and `switch.rs` have the rest of the control flow.

use glsl_lang::ast::{
    Expr, ExprData, JumpStatementData, SelectionRestStatementData, SelectionStatement, Statement,
    StatementData,
};
use phiscope_core::ir::{Hint, Intrinsic, Seam, Size};
use phiscope_core::limits;
use phiscope_front_shader::Read;

use super::Lowering;
use super::scopes::Scope;
use super::value::Value;
use crate::Stage;
use crate::parse::position_of;

impl<'a> Lowering<'a> {
    pub fn statements(&mut self, statements: &'a [Statement]) -> Read {
        for statement in statements {
            self.unless_after_jump(|this| this.statement(statement))?;
        }
        Ok(())
    }

    /// Code that follows a jump is only checked.
    pub fn unless_after_jump(&mut self, walk: impl FnOnce(&mut Self) -> Read) -> Read {
        let block = self.builder.current_block();
        match self.builder.func[block].jump {
            Some(_) => self.discarding(walk),
            None => walk(self),
        }
    }

    pub fn scoped(&mut self, walk: impl FnOnce(&mut Self) -> Read) -> Read {
        self.scopes.local.push(Scope::default());
        self.nested(walk)?;
        self.scopes.local.pop();
        Ok(())
    }

    /// The body of an `if` or a loop, which is one scope with or without braces.
    pub fn body_statement(&mut self, body: &'a Statement) -> Read {
        self.scoped(|this| match &body.content {
            StatementData::Compound(compound) => this.statements(&compound.statement_list),
            _ => this.statement(body),
        })
    }

    fn statement(&mut self, statement: &'a Statement) -> Read {
        self.at(statement);
        match &statement.content {
            StatementData::Declaration(declaration) => self.declaration(declaration),
            StatementData::Expression(expression) => match &expression.0 {
                Some(expr) if is_word(expr, "demote") => {
                    self.end_fragment("demote", Intrinsic::Demote)
                }
                Some(expr) if is_word(expr, "terminateInvocation") => {
                    self.end_fragment("terminateInvocation", Intrinsic::Terminate)
                }
                Some(expr) => self.expression(expr).map(drop),
                None => Ok(()),
            },
            StatementData::Compound(_) => self.body_statement(statement),
            StatementData::Selection(selection) => self.selection(selection),
            StatementData::Iteration(iteration) => self.iteration(iteration),
            StatementData::Switch(switch) => self.switch(switch),
            StatementData::CaseLabel(_) => Err("a label must stand directly in a `switch`".into()),
            StatementData::Jump(jump) => match &jump.content {
                JumpStatementData::Break => self.break_statement(position_of(statement)),
                JumpStatementData::Continue => self.continue_statement(),
                JumpStatementData::Return(expr) => self.return_statement(expr.as_deref()),
                JumpStatementData::Discard => self.end_fragment("discard", Intrinsic::Terminate),
            },
        }
    }

    fn end_fragment(&mut self, keyword: &str, intrinsic: Intrinsic) -> Read {
        if self.stage() != Stage::Fragment {
            let stage = self.stage().name();
            return Err(format!(
                "`{keyword}` is for fragment shaders, and this is a {stage} shader"
            ));
        }
        self.builder.intrinsic(intrinsic, Size::NONE, &[]);
        Ok(())
    }

    /// A chain of `else if` may be too long to recurse over.
    fn selection(&mut self, first: &'a SelectionStatement) -> Read {
        let mut opened = Vec::new();
        let mut next = Some(first);
        while let Some(selection) = next.take() {
            let condition = self.condition(&selection.cond)?;
            self.set_hint(position_of(selection), [Hint::Flatten, Hint::DontFlatten]);
            self.open_if(&condition)?;
            opened.push(selection);
            let (then, otherwise) = match &selection.rest.content {
                SelectionRestStatementData::Statement(then) => (then, None),
                SelectionRestStatementData::Else(then, otherwise) => (then, Some(&**otherwise)),
            };
            self.body_statement(then)?;
            match otherwise {
                Some(otherwise) => self.at(otherwise),
                None => self.at(&selection.cond),
            }
            self.builder.end_block(Seam::Else);
            match otherwise {
                Some(otherwise) if let StatementData::Selection(chained) = &otherwise.content => {
                    next = Some(chained);
                }
                Some(otherwise) => self.body_statement(otherwise)?,
                None => {}
            }
        }
        for selection in opened.into_iter().rev() {
            self.at(&selection.cond);
            self.close_if();
        }
        Ok(())
    }

    /// Gives the current block the attribute that stood before this token, if it is one of `fitting`.
    pub fn set_hint(&mut self, position: usize, fitting: [Hint; 2]) {
        let hint = self.syntax.extras.hints.get(&position).copied();
        let block = self.builder.current_block();
        self.builder.func[block].hint = hint.filter(|hint| fitting.contains(hint));
    }

    pub fn open_if(&mut self, condition: &Value) -> Read {
        let condition = condition.emit(&mut self.builder)[0];
        self.open(Seam::If(condition))
    }

    pub fn close_if(&mut self) {
        self.close(Seam::EndIf);
    }

    pub fn open(&mut self, seam: Seam) -> Read {
        if self.body.nesting >= limits::NESTING {
            return Err(format!("`if`s, cases and loops may nest {} deep", limits::NESTING));
        }
        self.body.nesting += 1;
        self.builder.end_block(seam);
        Ok(())
    }

    pub fn close(&mut self, seam: Seam) {
        self.body.nesting -= 1;
        self.builder.end_block(seam);
    }
}

/// The parser takes an extension's keyword for a variable.
fn is_word(expr: &Expr, word: &str) -> bool {
    matches!(&expr.content, ExprData::Variable(name) if name.as_str() == word)
}

//! Loops, `break` and `continue`. As in Mesa, each kind becomes a `loop` that a `break` leaves:
//!
//! ```text
//! for (init; test; step) body     init; loop { if test {} else { break }; body; step }
//! do body while (test);           loop { body; if test {} else { break } }
//! ```
//!
//! A `continue` gets its own copy of what follows the body.

use glsl_lang::ast::{
    Condition, ConditionData, Expr, ForInitStatementData, IterationStatement,
    IterationStatementData, Statement,
};
use phiscope_core::ir::{Hint, Jump, Seam};
use phiscope_front_shader::Read;

use super::Lowering;
use super::expressions::must_be_bool;
use super::scopes::{Symbol, Variable};
use super::value::Value;
use crate::parse::position_of;
use crate::types::Component;

/// What a `break` or a `continue` may stand in.
pub enum Enclosing<'a> {
    Loop { latch: Latch<'a>, scope_count: usize },
    Switch(EnclosingSwitch),
}

pub struct EnclosingSwitch {
    /// The positions of the `break`s that end a case, and so need no jump.
    pub final_breaks: Vec<usize>,
    /// Where the switch is a loop, this tells the code after it to go on with a `continue`.
    pub continue_flag: Option<Variable>,
}

/// What runs between one pass of a loop's body and the next.
#[derive(Clone, Copy)]
pub enum Latch<'a> {
    Nothing,
    Step(&'a Expr),
    Test(&'a Expr),
}

impl<'a> Lowering<'a> {
    pub fn iteration(&mut self, iteration: &'a IterationStatement) -> Read {
        self.scoped(|this| match &iteration.content {
            IterationStatementData::While(test, body) => {
                this.repeat(iteration, Some(test), body, Latch::Nothing)
            }
            IterationStatementData::DoWhile(body, test) => {
                this.repeat(iteration, None, body, Latch::Test(test))
            }
            IterationStatementData::For(init, rest, body) => {
                match &init.content {
                    ForInitStatementData::Declaration(declaration) => {
                        this.declaration(declaration)?
                    }
                    ForInitStatementData::Expression(Some(expr)) => drop(this.expression(expr)?),
                    ForInitStatementData::Expression(None) => {}
                }
                let latch = rest.post_expr.as_deref().map_or(Latch::Nothing, Latch::Step);
                this.repeat(iteration, rest.condition.as_ref(), body, latch)
            }
        })
    }

    fn repeat(
        &mut self,
        iteration: &IterationStatement,
        test: Option<&Condition>,
        body: &'a Statement,
        latch: Latch<'a>,
    ) -> Read {
        self.at(iteration);
        self.set_hint(position_of(iteration), [Hint::Unroll, Hint::DontUnroll]);
        self.open(Seam::Loop)?;
        if let Some(test) = test {
            let holds = self.loop_condition(test)?;
            self.break_unless(&holds)?;
        }
        self.body.enclosing.push(Enclosing::Loop { latch, scope_count: self.scopes.local.len() });
        self.body_statement(body)?;
        self.body.enclosing.pop();
        self.unless_after_jump(|this| this.run_latch(latch))?;
        self.at(iteration);
        self.close(Seam::EndLoop);
        Ok(())
    }

    fn loop_condition(&mut self, test: &Condition) -> Read<Value> {
        match &test.content {
            ConditionData::Expr(expr) => self.condition(expr),
            ConditionData::Assignment(ty, name, initializer) => {
                let ty = self.type_of(&ty.ty)?;
                let value = self.initial_value(initializer, &ty, "the condition")?;
                must_be_bool(&value, "a condition")?;
                let local = self.declare_local(name.as_str(), ty);
                self.write(&local, &value)?;
                self.scopes.declare(name.as_str(), Symbol::Variable(local))?;
                Ok(value)
            }
        }
    }

    fn break_unless(&mut self, holds: &Value) -> Read {
        if holds.as_number() == Some(1) {
            return Ok(());
        }
        self.open_if(holds)?;
        self.builder.end_block(Seam::Else);
        self.builder.jump(Jump::Break);
        self.close_if();
        Ok(())
    }

    fn run_latch(&mut self, latch: Latch) -> Read {
        match latch {
            Latch::Nothing => Ok(()),
            Latch::Step(step) => self.expression(step).map(drop),
            Latch::Test(test) => {
                let holds = self.condition(test)?;
                self.break_unless(&holds)
            }
        }
    }

    /// `position` is that of its keyword.
    pub fn break_statement(&mut self, position: usize) -> Read {
        match self.body.enclosing.last() {
            None => return Err("`break` must stand in a loop or a `switch`".into()),
            Some(Enclosing::Switch(switch)) if switch.final_breaks.contains(&position) => {}
            Some(_) => self.builder.jump(Jump::Break),
        }
        Ok(())
    }

    pub fn continue_statement(&mut self) -> Read {
        for enclosing in self.body.enclosing.iter().rev() {
            match enclosing {
                &Enclosing::Loop { latch, scope_count } => {
                    return self.continue_loop(latch, scope_count);
                }
                Enclosing::Switch(EnclosingSwitch { continue_flag: Some(flag), .. }) => {
                    self.write(&flag.clone(), &Value::scalar(Component::BOOL, 1))?;
                    self.builder.jump(Jump::Break);
                    return Ok(());
                }
                Enclosing::Switch(_) => {}
            }
        }
        Err("`continue` must stand in a loop".into())
    }

    fn continue_loop(&mut self, latch: Latch, scope_count: usize) -> Read {
        // The latch does not see the names that the body declares.
        let inner_scopes = self.scopes.local.split_off(scope_count);
        self.run_latch(latch)?;
        self.scopes.local.extend(inner_scopes);
        self.builder.jump(Jump::Continue);
        Ok(())
    }
}

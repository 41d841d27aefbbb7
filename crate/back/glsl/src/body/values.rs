//! Which values get a name, and which are written where they are used.
//!
//! A value with one use, later in its block, is *pending* until then. A write that could change it
//! in the meantime makes it take a name after all:
//!
//! ```text
//! %1 = x                 int t1 = x + 1;
//! %2 = iadd %1, 1   =>   x = 0;
//! x = 0                  y = t1;
//! y = %2
//! ```

use phiscope_core::ir::{Block, Inst, Op, Operand, Scalar, User, Value};

use super::Writer;
use super::arithmetic::is_precise;
use crate::expression::Expression;
use crate::inference::Node;
use crate::literal::{literal, zero};
use crate::refusal::{Refusal, Remedy, Written};
use crate::statement::{Kind, Statement, Variable};
use crate::types::Vector;

/// A longer expression gets a name, unless it is all that a statement needs.
const LONGEST_NESTED: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct Uses {
    /// In the second walk, those that are still to come.
    pub count: u32,
    /// The block that has all of them, if one has.
    block: Option<Block>,
    first: Option<User>,
}

impl Writer<'_> {
    pub fn type_of(&self, value: Value) -> Vector {
        Vector::new(self.types.of(Node::Value(self.function, value)), self.func[value].size)
    }

    /// As a value of this type. One bit is a `bool` whatever is asked for.
    pub fn operand(&mut self, operand: Operand, scalar: Scalar) -> Written<Expression> {
        let inst = &self.func[operand.value];
        let ty = Vector::new(scalar, self.func.operand_size(operand));
        if ty.size.width > 4 {
            return Err(Refusal::no_form("a vector of more than 4 components"));
        }
        Ok(match &inst.op {
            Op::Const(all) => {
                let read = operand.swizzle.components(inst.size.width);
                literal(ty, &read.map(|index| all[usize::from(index)]).collect::<Vec<_>>())
            }
            Op::Undef => zero(ty),
            Op::Deref(_) => {
                return Err(
                    Refusal::no_form("a pointer that is used as a value").unless(Remedy::Inline)
                );
            }
            _ => self.take(operand.value).swizzled(operand.swizzle).cast(scalar),
        })
    }

    /// In the type that it has, if that is an integer's.
    pub fn integer(&mut self, operand: Operand) -> Written<Expression> {
        self.operand(operand, self.integer_type([operand]))
    }

    /// That of the first operand which has one.
    pub fn integer_type(&self, operands: impl IntoIterator<Item = Operand>) -> Scalar {
        let computed =
            operands.into_iter().filter(|operand| !self.func[operand.value].is_literal());
        let mut scalars = computed.map(|operand| self.type_of(operand.value).scalar);
        scalars.find(|&scalar| scalar != Scalar::Float).unwrap_or(Scalar::Int)
    }

    fn take(&mut self, value: Value) -> Expression {
        let uses = &mut self.uses[value];
        if let Some((block, user)) = self.counted_user {
            uses.block = (uses.count == 0 || uses.block == Some(block)).then_some(block);
            uses.first = Some(user);
            uses.count += 1;
            return Expression::word("", self.type_of(value));
        }
        uses.count -= 1;
        self.expressions[value].clone().expect("a definition comes before its uses in the text")
    }

    pub fn define(&mut self, value: Value, block: Block, expression: Expression) {
        let inst = &self.func[value];
        let expression = expression.cast(self.type_of(value).scalar);
        let uses = self.uses[value];
        let user = match uses.first {
            Some(User::Inst(user)) => Some(&self.func[user]),
            _ => None,
        };
        let is_repeatable = expression.is_simple && !expression.is_volatile;
        let mut mentions = expression.mentions.iter();
        let is_constant = mentions.all(|&variable| self.variables[variable].kind == Kind::Constant);
        let fits = expression.text.len() <= LONGEST_NESTED || user.is_none_or(is_statement);
        // `precise` reaches all that goes into a variable, but it takes a variable.
        let keeps_precision = !is_precise(inst) || user.is_some_and(is_precise);
        let may_wait = uses.block == Some(block)
            && (is_repeatable || (uses.count == 1 && fits && keeps_precision));

        self.expressions[value] = Some(expression);
        if inst.is_parameter() {
            return;
        }
        if self.users_name(value).is_some() {
            self.give_name(value);
        } else if is_repeatable && is_constant {
            // It is the same wherever it stands.
        } else if may_wait {
            self.pending.push(value);
        } else {
            self.give_name(value);
        }
    }

    /// `next` is what follows it.
    pub fn define_with_effect(&mut self, value: Value, next: User, expression: Expression) {
        let mut written = expression.mentions.clone();
        written.retain(|&variable| self.variables[variable].kind != Kind::Constant);
        self.name_values_that_read(&written, true);

        let uses = self.uses[value];
        if uses.count == 0 {
            self.list.push(Statement::Do(expression));
            return;
        }
        self.expressions[value] = Some(expression.convergent().cast(self.type_of(value).scalar));
        let ends_statement = match next {
            User::Inst(next) => is_statement(&self.func[next]),
            User::Condition(_) => true,
        };
        let is_used_at_once = uses.count == 1 && uses.first == Some(next) && ends_statement;
        if !is_used_at_once || self.users_name(value).is_some() {
            self.give_name(value);
        }
    }

    /// Before a write to these variables, or to memory.
    pub fn name_values_that_read(&mut self, variables: &[Variable], memory: bool) {
        for value in std::mem::take(&mut self.pending) {
            let Some(expression) = self.expressions[value].as_ref() else { continue };
            if self.uses[value].count == 0 {
                continue;
            }
            let reads_variable = expression.mentions.iter().any(|it| variables.contains(it));
            if reads_variable || (memory && expression.is_volatile) {
                self.give_name(value);
            } else {
                self.pending.push(value);
            }
        }
    }

    /// glslang copies each argument to a variable `param`, which is no name of the user's.
    fn users_name(&self, value: Value) -> Option<&str> {
        let label = self.func[value].label;
        let stem = self.func.labels.stem_text(label.stem);
        let is_glslangs =
            stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_') == "param";
        (label.is_named() && !is_glslangs).then_some(stem)
    }

    fn give_name(&mut self, value: Value) {
        let Some(expression) = self.expressions[value].take() else { return };
        let name = match self.users_name(value).map(String::from) {
            Some(name) => self.names.take(&name, "value"),
            None => self.names.take_temporary(),
        };
        let variable = self.add_variable(name, expression.ty.to_type(), Kind::Constant);
        self.variables[variable].is_precise = is_precise(&self.func[value]);
        self.list.push(self.assignment(variable, expression));
        self.expressions[value] = Some(self.mention(variable));
    }
}

/// Whether it is a store or the like, around which no larger expression can grow.
fn is_statement(inst: &Inst) -> bool {
    !inst.has_result()
}

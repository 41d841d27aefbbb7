//! Writes one function.
//!
//! Each instruction is translated twice. The first walk goes backwards and keeps nothing but a count
//! of the values that the GLSL mentions, which are not the IR's operands: `o[i]` mentions `i`, and
//! not `i * 4`. The second walk then knows which values need a name.

mod arithmetic;
mod atomics;
mod barriers;
mod calls;
mod heading;
mod images;
mod intrinsics;
mod memory;
mod special;
mod subgroups;
mod textures;
mod values;

use phiscope_core::analysis::Cfg;
use phiscope_core::ir::{
    Block, Effect, Function, Jump, Local, Op, Operand, Scalar, Seam, Table, Type, User, Value,
};

pub use atomics::type_of_atomic;
pub use intrinsics::result_of_intrinsic;
pub use subgroups::keeps_type_of_operand;

use crate::Shader;
use crate::expression::Expression;
use crate::helpers::Helpers;
use crate::inference::Types;
use crate::literal::initial_value;
use crate::names::Names;
use crate::refusal::{Refusal, Remedy, Written};
use crate::statement::{self, Assignment, If, Kind, Loop, Statement, Variable, VariableData};
use crate::types::{Vector, is_unsized};
use values::Uses;

struct Writer<'a> {
    shader: &'a Shader<'a>,
    types: &'a Types,
    helpers: &'a mut Helpers,
    function: usize,
    func: &'a Function,
    names: Names,
    /// The parameters come first.
    variables: Vec<VariableData>,
    locals: Table<Local, Option<Variable>>,
    /// Stores of a parameter to the local that it has been merged with.
    needless_copies: Vec<Value>,
    /// What `@result` writes, and `return` reads.
    result: Option<Variable>,
    uses: Table<Value, Uses>,
    /// In the first walk, whose uses are being counted.
    counted_user: Option<(Block, User)>,
    expressions: Table<Value, Option<Expression>>,
    /// The values whose expressions are to be written where they are used, later in this block.
    pending: Vec<Value>,
    /// The statements so far of the innermost open list.
    list: Vec<Statement>,
}

/// What an instruction becomes.
enum Translated {
    Value(Expression),
    /// It also writes memory, or the variables that it is given.
    Effect(Expression),
    /// `variable` is what they write, unless that is memory.
    Statements {
        list: Vec<Statement>,
        variable: Option<Variable>,
    },
}

/// An `if` or a loop whose end has not been reached.
struct Open {
    opener: Block,
    before: Vec<Statement>,
    condition: Option<Expression>,
    /// Once the `else` or the continue construct has begun.
    first_list: Option<Vec<Statement>>,
}

pub fn write(
    shader: &Shader,
    types: &Types,
    function: usize,
    first_added: Local,
    helpers: &mut Helpers,
) -> Written<String> {
    let func = &shader.module.functions[function];
    let mut writer = Writer {
        shader,
        types,
        helpers,
        function,
        func,
        names: shader.interface.names.clone(),
        variables: Vec::new(),
        locals: func.locals.side_table(None),
        needless_copies: Vec::new(),
        result: None,
        uses: func.insts.side_table(Uses::default()),
        counted_user: None,
        expressions: func.insts.side_table(None),
        pending: Vec::new(),
        list: Vec::new(),
    };
    let heading = writer.heading()?;
    let parameter_count = shader.signatures[function].parameters.len();
    writer.add_locals(first_added)?;
    let is_reachable = Cfg::new(func).reachable(func);
    writer.count_uses(&is_reachable)?;
    writer.write_blocks(&is_reachable)?;

    let Writer { list, mut variables, mut names, .. } = writer;
    let mut body = statement::tidy(list, &mut variables, &mut names);
    statement::declare(&mut body, &variables, parameter_count);
    let mut declarators = Vec::new();
    for VariableData { name, ty, is_precise, .. } in &variables {
        let qualifier = if *is_precise { "precise " } else { "" };
        declarators.push(qualifier.to_owned() + &shader.interface.structs.declarator(ty, name)?);
    }
    Ok(format!("{heading} {{\n{}}}\n", statement::print(&body, &declarators)))
}

impl Writer<'_> {
    fn add_variable(&mut self, name: String, ty: Type, kind: Kind) -> Variable {
        self.variables.push(VariableData { name, ty, kind, is_precise: false });
        self.variables.len() - 1
    }

    fn mention(&self, variable: Variable) -> Expression {
        let VariableData { name, ty, .. } = &self.variables[variable];
        let mut expression = Expression::word(name, Vector::of(ty));
        expression.mentions.push(variable);
        expression
    }

    fn assignment(&self, variable: Variable, value: Expression) -> Statement {
        Statement::Assign(Assignment {
            target: self.mention(variable),
            whole: Some(variable),
            value,
        })
    }

    /// Those that are used. The program's own have the first choice of names.
    fn add_locals(&mut self, first_added: Local) -> Written {
        let func = self.func;
        let mut used: Vec<_> =
            func.placed().filter_map(|(_, it)| func.addressed_local(it)).collect();
        used.sort();
        used.dedup();
        used.retain(|&local| self.locals[local].is_none());
        for local in used {
            let declared = &func.locals[local];
            if is_unsized(&declared.ty) {
                return Err(Refusal::no_form(format_args!(
                    "the unsized array `{}`",
                    declared.name
                )));
            }
            let name = self.names.take(&declared.name, "temporary");
            let ty = self.types.of_local(self.function, local, &declared.ty);
            let kind = if local < first_added { Kind::Local } else { Kind::Added };
            let variable = self.add_variable(name, ty, kind);
            self.locals[local] = Some(variable);
            if let Some(initializer) = &declared.initializer {
                let structs = &self.shader.interface.structs;
                let text =
                    initial_value(&declared.name, &declared.ty, initializer.constant(), structs)?;
                self.list.push(self.assignment(variable, Expression::word(text, Vector::NONE)));
            }
        }
        Ok(())
    }

    fn count_uses(&mut self, is_reachable: &Table<Block, bool>) -> Written {
        let func = self.func;
        let mut first_refusal = Ok(());
        for &block in func.layout.iter().rev().filter(|&&block| is_reachable[block]) {
            if let (Seam::If(condition), None) = (func[block].seam, func[block].jump) {
                self.counted_user = Some((block, User::Condition(block)));
                self.truth(condition.into())?;
            }
            for &value in func[block].insts.iter().rev() {
                self.counted_user = Some((block, User::Inst(value)));
                if self.is_needed(value)
                    && let Err(refusal) = self.translate(value)
                {
                    first_refusal = Err(refusal);
                }
            }
        }
        self.counted_user = None;
        first_refusal
    }

    fn is_needed(&self, value: Value) -> bool {
        let has_effect = self.func[value].effect() == Effect::Writes;
        self.uses[value].count > 0 || (has_effect && !self.needless_copies.contains(&value))
    }

    fn write_blocks(&mut self, is_reachable: &Table<Block, bool>) -> Written {
        let func = self.func;
        let mut open = Vec::new();
        for &block in &func.layout {
            let data = &func[block];
            if is_reachable[block] {
                self.write_instructions(block)?;
                let jump = data.jump.or((data.seam == Seam::End).then_some(Jump::Return));
                if let Some(jump) = jump {
                    self.write_jump(jump).map_err(|refusal| refusal.at(data.seam_span))?;
                }
            }
            let reaches_seam = is_reachable[block] && data.jump.is_none();
            match data.seam {
                Seam::If(_) | Seam::Loop => {
                    let condition = data.seam.condition().filter(|_| reaches_seam);
                    let condition = condition.map(|it| self.truth(it.into())).transpose()?;
                    let before = std::mem::take(&mut self.list);
                    open.push(Open { opener: block, before, condition, first_list: None });
                }
                Seam::Else | Seam::ContinueConstruct if let Some(innermost) = open.last_mut() => {
                    innermost.first_list = Some(std::mem::take(&mut self.list));
                }
                Seam::EndIf | Seam::EndLoop if let Some(innermost) = open.pop() => {
                    let opener = innermost.opener;
                    self.close(innermost, is_reachable[opener] && func[opener].jump.is_none());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn close(&mut self, open: Open, is_reachable: bool) {
        let last_list = std::mem::replace(&mut self.list, open.before);
        let (first, second) = match open.first_list {
            Some(first) => (first, last_list),
            None => (last_list, Vec::new()),
        };
        let hint = self.func[open.opener].hint;
        if let Some(condition) = open.condition {
            self.list.push(Statement::If(If { condition, then: first, otherwise: second, hint }));
        } else if is_reachable {
            self.list.push(Statement::Loop(Loop {
                body: first,
                step: second,
                hint,
                ..Loop::default()
            }));
        }
    }

    fn write_instructions(&mut self, block: Block) -> Written {
        let insts = self.func[block].insts.iter().copied();
        let needed: Vec<_> = insts.filter(|&value| self.is_needed(value)).collect();
        for (position, &value) in needed.iter().enumerate() {
            let next =
                needed.get(position + 1).map_or(User::Condition(block), |&it| User::Inst(it));
            match self.translate(value)? {
                Translated::Value(expression) => self.define(value, block, expression),
                Translated::Effect(expression) => self.define_with_effect(value, next, expression),
                Translated::Statements { list, .. } if list.is_empty() => {}
                Translated::Statements { list, variable } => {
                    self.name_values_that_read(variable.as_slice(), variable.is_none());
                    self.list.extend(list);
                }
            }
        }
        Ok(())
    }

    fn write_jump(&mut self, jump: Jump) -> Written {
        let is_main = self.shader.signatures[self.function].name == "main";
        self.list.push(match jump {
            Jump::Break => Statement::Break,
            Jump::Continue => Statement::Continue,
            Jump::Halt if !is_main && !self.list.last().is_some_and(Statement::is_jump) => {
                return Err(Refusal::no_form("`halt` outside `main`").unless(Remedy::Inline));
            }
            Jump::Return | Jump::Halt => Statement::Return(self.result.map(|it| self.mention(it))),
        });
        Ok(())
    }

    fn translate(&mut self, value: Value) -> Written<Translated> {
        let inst = &self.func[value];
        let translated = match &inst.op {
            Op::Tex(tex) if tex.details.iter().any(|detail| detail == "sparse") => {
                Err(Refusal::of_variant(inst, "with a sparse result"))
            }
            _ if inst.size.width > 4 => Err(Refusal::of_variant(inst, "of more than 4 components")),
            &Op::Alu(opcode, flags) => self.arithmetic(value, opcode, flags).map(Translated::Value),
            Op::Load { .. } => self.load(inst).map(Translated::Value),
            &Op::Store { mask, .. } => self.store(inst, mask),
            Op::Call(_) => self.call(value),
            Op::Tex(tex) => self.texture(inst, tex).map(Translated::Value),
            Op::Intrinsic(_) | Op::UnknownAlu(_) => self.intrinsic(value),
            Op::Const(_) | Op::Undef | Op::Phi | Op::Deref(_) => Err(Refusal::of_operation(inst)),
        };
        translated.map_err(|refusal| refusal.at(inst.span))
    }

    /// Any value may be a condition, which holds unless it is 0.
    fn truth(&mut self, operand: Operand) -> Written<Expression> {
        let value = self.operand(operand, Scalar::Int)?;
        Ok(Expression::construct(Vector::of_bools(value.ty.size.width), &[value]))
    }
}

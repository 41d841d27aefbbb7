//! Structured IR has no `switch`, so it becomes `if`s.
//!
//! They form an `else` chain where no case falls through. Otherwise they follow one another, and a
//! case also runs if the one before it ran. Only a `break` that does not end its case needs a loop
//! around them all, to have something to leave.

use glsl_lang::ast::{
    BinaryOpData, CaseLabel, CaseLabelData, JumpStatementData, SelectionRestStatementData,
    Statement, StatementData, SwitchStatement, UnaryOpData,
};
use phiscope_core::ir::{Jump, Seam};
use phiscope_front_shader::Read;
use rustc_hash::FxHashSet;

use super::Lowering;
use super::loops::{Enclosing, EnclosingSwitch};
use super::value::Value;
use crate::parse::position_of;
use crate::types::{Component, Numeric};

/// Labels that follow one another, and the statements after them.
struct Case<'a> {
    first_label: &'a CaseLabel,
    values: Vec<Value>,
    is_default: bool,
    statements: &'a [Statement],
}

impl<'a> Lowering<'a> {
    pub fn switch(&mut self, switch: &'a SwitchStatement) -> Read {
        let selector = self.integer(&switch.head, "what a `switch` tests")?;
        let cases = self.cases(&switch.body, &selector)?;
        self.at(&*switch.head);

        let last_statements = cases.iter().filter_map(|case| last_of(case.statements));
        let final_breaks: Vec<_> =
            last_statements.filter(|last| is_break(last)).map(position_of).collect();
        let jumps = jumps_out_of(&switch.body);
        let needs_loop = jumps.iter().filter(|jump| is_break(jump)).count() > final_breaks.len();
        let mut continue_flag = None;
        if needs_loop && jumps.iter().any(|jump| !is_break(jump)) {
            let flag = self.declare_local("continue_inside", Component::BOOL.ty());
            self.write(&flag, &Value::scalar(Component::BOOL, 0))?;
            continue_flag = Some(flag);
        }

        if needs_loop {
            self.open(Seam::Loop)?;
        }
        let enclosing = EnclosingSwitch { final_breaks, continue_flag: continue_flag.clone() };
        self.body.enclosing.push(Enclosing::Switch(enclosing));
        let falls_through = cases.iter().rev().skip(1).any(Case::falls_through);
        self.scoped(|this| match falls_through {
            true => this.cases_in_sequence(&cases, &selector),
            false => this.cases_in_chain(&cases, &selector),
        })?;
        self.body.enclosing.pop();
        self.at(&*switch.head);
        if needs_loop {
            self.builder.jump(Jump::Break);
            self.close(Seam::EndLoop);
        }

        if let Some(flag) = continue_flag {
            let continues = self.read(&flag)?;
            self.open_if(&continues)?;
            self.continue_statement()?;
            self.builder.end_block(Seam::Else);
            self.close_if();
        }
        Ok(())
    }

    fn cases(&mut self, body: &'a [Statement], selector: &Value) -> Read<Vec<Case<'a>>> {
        let component = Numeric::of(&selector.ty).map_or(Component::INT, |ty| ty.component);
        let mut cases: Vec<Case> = Vec::new();
        // `None` stands for `default`.
        let mut seen = FxHashSet::default();
        let mut start = 0;
        for (index, statement) in body.iter().enumerate() {
            self.at(statement);
            let StatementData::CaseLabel(label) = &statement.content else {
                let case = cases.last_mut().ok_or("a `switch` must start with a label")?;
                case.statements = &body[start..=index];
                continue;
            };
            start = index + 1;
            let mut case = match cases.pop_if(|case| case.statements.is_empty()) {
                Some(case) => case,
                None => {
                    Case { first_label: label, values: vec![], is_default: false, statements: &[] }
                }
            };
            let mut bits = None;
            match &label.content {
                CaseLabelData::Def => case.is_default = true,
                CaseLabelData::Case(expr) => {
                    let number = self.constant_integer(expr, "a case's label")?;
                    bits = Some(number as u64 & component.size(1).mask());
                    case.values.extend(bits.map(|bits| Value::scalar(component, bits)));
                }
            }
            if !seen.insert(bits) {
                return Err("the `switch` already has this label".into());
            }
            cases.push(case);
        }
        Ok(cases)
    }

    fn cases_in_chain(&mut self, cases: &[Case<'a>], selector: &Value) -> Read {
        let mut open_count = 0;
        for (index, case) in cases.iter().enumerate() {
            self.at(case.first_label);
            if case.is_default && index + 1 == cases.len() {
                self.statements(case.statements)?;
                break;
            }
            let is_chosen = self.is_chosen(case, cases, selector)?;
            self.open_if(&is_chosen)?;
            open_count += 1;
            self.statements(case.statements)?;
            self.at(cases.get(index + 1).unwrap_or(case).first_label);
            self.builder.end_block(Seam::Else);
        }
        for case in cases[..open_count].iter().rev() {
            self.at(case.first_label);
            self.close_if();
        }
        Ok(())
    }

    fn cases_in_sequence(&mut self, cases: &[Case<'a>], selector: &Value) -> Read {
        let mut falls_in = None;
        for case in cases {
            self.at(case.first_label);
            let mut runs = self.is_chosen(case, cases, selector)?;
            if let Some(earlier_ran) = falls_in {
                runs = self.binary(&BinaryOpData::Or, earlier_ran, runs)?;
            }
            self.open_if(&runs)?;
            self.statements(case.statements)?;
            self.at(case.first_label);
            self.builder.end_block(Seam::Else);
            self.close_if();
            falls_in = case.falls_through().then_some(runs);
        }
        Ok(())
    }

    /// `default` is chosen where no other case is.
    fn is_chosen(&mut self, case: &Case, cases: &[Case], selector: &Value) -> Read<Value> {
        if !case.is_default {
            return self.is_among(selector, case.values.iter());
        }
        let others = cases.iter().filter(|other| !other.is_default);
        let is_other = self.is_among(selector, others.flat_map(|other| &other.values))?;
        self.unary(&UnaryOpData::Not, is_other)
    }

    fn is_among<'v>(
        &mut self,
        selector: &Value,
        values: impl Iterator<Item = &'v Value>,
    ) -> Read<Value> {
        let mut so_far = None;
        for value in values {
            let mut holds = self.binary(&BinaryOpData::Equal, selector.clone(), value.clone())?;
            if let Some(earlier) = so_far {
                holds = self.binary(&BinaryOpData::Or, earlier, holds)?;
            }
            so_far = Some(holds);
        }
        Ok(so_far.unwrap_or_else(|| Value::scalar(Component::BOOL, 0)))
    }
}

impl Case<'_> {
    fn falls_through(&self) -> bool {
        !last_of(self.statements).is_some_and(|last| matches!(last.content, StatementData::Jump(_)))
    }
}

/// It looks into braces.
fn last_of(statements: &[Statement]) -> Option<&Statement> {
    let mut last = statements.last()?;
    while let StatementData::Compound(compound) = &last.content {
        last = compound.statement_list.last()?;
    }
    Some(last)
}

fn is_break(statement: &Statement) -> bool {
    matches!(&statement.content, StatementData::Jump(jump) if jump.content == JumpStatementData::Break)
}

/// The `break`s and `continue`s that leave the switch with this body.
fn jumps_out_of(body: &[Statement]) -> Vec<&Statement> {
    let mut jumps = Vec::new();
    // Each with whether it stands in an inner switch, which keeps the `break`s to itself.
    let mut worklist: Vec<_> = body.iter().map(|statement| (statement, false)).collect();
    while let Some((statement, is_inner)) = worklist.pop() {
        match &statement.content {
            StatementData::Jump(jump) => match jump.content {
                JumpStatementData::Continue => jumps.push(statement),
                JumpStatementData::Break if !is_inner => jumps.push(statement),
                _ => {}
            },
            StatementData::Compound(compound) => {
                worklist.extend(compound.statement_list.iter().map(|part| (part, is_inner)));
            }
            StatementData::Switch(inner) => {
                worklist.extend(inner.body.iter().map(|part| (part, true)))
            }
            StatementData::Selection(selection) => match &selection.rest.content {
                SelectionRestStatementData::Statement(then) => worklist.push((then, is_inner)),
                SelectionRestStatementData::Else(then, otherwise) => {
                    worklist.push((then, is_inner));
                    worklist.push((otherwise, is_inner));
                }
            },
            // A loop keeps both kinds to itself.
            _ => {}
        }
    }
    jumps
}

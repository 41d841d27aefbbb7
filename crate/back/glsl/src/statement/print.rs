//! Prints statements.

use phiscope_core::ir::Hint;

use super::{Assignment, If, Loop, Statement};
use crate::types::is_integer;

/// `declarators` has, for each variable, what declares it: `vec3 normal`.
pub fn print(body: &[Statement], declarators: &[String]) -> String {
    let mut printer = Printer { declarators, text: String::new(), depth: 0 };
    printer.list(body);
    printer.text
}

struct Printer<'a> {
    declarators: &'a [String],
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.text += &"    ".repeat(self.depth);
        self.text += line;
        self.text += "\n";
    }

    fn list(&mut self, list: &[Statement]) {
        self.depth += 1;
        for statement in list {
            match statement {
                Statement::If(branch) => self.branch(branch),
                Statement::Loop(repeat) => self.repeat(repeat),
                simple => self.line(&(self.simple(simple) + ";")),
            }
        }
        self.depth -= 1;
    }

    fn branch(&mut self, mut branch: &If) {
        let heading = format!("{}if ({})", attribute(branch.hint), branch.condition.text);
        if let ([jump], []) = (&branch.then[..], &branch.otherwise[..])
            && jump.is_jump()
        {
            return self.line(&format!("{heading} {};", self.simple(jump)));
        }
        self.line(&format!("{heading} {{"));
        self.list(&branch.then);
        while let [Statement::If(next @ If { hint: None, .. })] = &branch.otherwise[..] {
            self.line(&format!("}} else if ({}) {{", next.condition.text));
            self.list(&next.then);
            branch = next;
        }
        if !branch.otherwise.is_empty() {
            self.line("} else {");
            self.list(&branch.otherwise);
        }
        self.line("}");
    }

    fn repeat(&mut self, repeat: &Loop) {
        let condition = repeat.condition.as_ref().map_or("true", |condition| &condition.text);
        let heading = if repeat.tests_last {
            "do".into()
        } else if repeat.step.is_empty() {
            format!("while ({condition})")
        } else {
            let start = repeat.start.as_ref().map_or(String::new(), |start| self.simple(start));
            let steps: Vec<_> = repeat.step.iter().map(|step| self.simple(step)).collect();
            format!("for ({start}; {condition}; {})", steps.join(", "))
        };
        self.line(&format!("{}{heading} {{", attribute(repeat.hint)));
        self.list(&repeat.body);
        self.line(&if repeat.tests_last { format!("}} while ({condition});") } else { "}".into() });
    }

    /// Without its semicolon.
    fn simple(&self, statement: &Statement) -> String {
        match statement {
            Statement::Assign(assignment) => assignment_text(assignment),
            Statement::Define(variable, value) => {
                format!("{} = {}", self.declarators[*variable], value.text)
            }
            Statement::Declare(variable) => self.declarators[*variable].clone(),
            Statement::Do(call) => call.text.clone(),
            Statement::Break => "break".into(),
            Statement::Continue => "continue".into(),
            Statement::Return(Some(result)) => format!("return {}", result.text),
            Statement::Return(None) => "return".into(),
            Statement::If(_) | Statement::Loop(_) => unreachable!("it has lines of its own"),
        }
    }
}

fn assignment_text(Assignment { target, value, .. }: &Assignment) -> String {
    const COMPOUND: [&str; 10] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
    let name = &target.text;
    match &value.sides {
        Some((left, operator, right)) if left == name && COMPOUND.contains(operator) => {
            let is_one = is_integer(value.ty.scalar) && matches!(right.as_str(), "1" | "1u");
            match *operator {
                "+" | "-" if is_one => format!("{name}{operator}{operator}"),
                _ => format!("{name} {operator}= {right}"),
            }
        }
        _ => format!("{name} = {}", value.text),
    }
}

fn attribute(hint: Option<Hint>) -> &'static str {
    match hint {
        Some(Hint::Unroll) => "[[unroll]] ",
        Some(Hint::DontUnroll) => "[[dont_unroll]] ",
        Some(Hint::Flatten) => "[[flatten]] ",
        Some(Hint::DontFlatten) => "[[dont_flatten]] ",
        Some(Hint::DivergentAlwaysTaken) | None => "",
    }
}

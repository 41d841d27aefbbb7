//! Bril's canonical form, as `bril2json` and students' own passes write it.

mod spans;

use phiscope_core::error::Diagnostic;
use serde_json::Value;

use crate::Read;
use crate::position::Position;
use crate::program::{Function, Instruction, Item, Label, Literal, Parameter};
use crate::types::Type;
use spans::Spans;

/// Owns the names that the functions borrow.
pub struct Document {
    root: Value,
    spans: Spans,
}

impl Document {
    pub fn parse(text: &str) -> Read<Self> {
        let root = serde_json::from_str(text).map_err(syntax_error)?;
        Ok(Self { root, spans: Spans::find(text) })
    }

    pub fn functions(&self) -> Read<Vec<Function<'_>>> {
        let Some(list) = self.root["functions"].as_array() else {
            let message = "this JSON is not a Bril program: it has no list `functions`";
            return Err(Diagnostic::whole(message));
        };
        let mut functions = Vec::new();
        for (index, json) in list.iter().enumerate() {
            functions.push(self.function(json, index)?);
        }
        Ok(functions)
    }

    fn function<'a>(&self, json: &'a Value, index: usize) -> Read<Function<'a>> {
        let span = self.spans.function(index);
        let at = Position::Json { span, function: index + 1, instruction: None };
        let object = Object { json, at };
        let parameters = object.parameters()?;
        let items = object.list("instrs")?;
        let name = object.string("name")?;
        let result = object.ty()?;
        let mut body = Vec::new();
        for (item, json) in items.iter().enumerate() {
            let span = self.spans.instruction(index, item);
            let at = Position::Json { span, function: index + 1, instruction: Some(item + 1) };
            body.push(Object { json, at }.item()?);
        }
        Ok(Function { name, parameters, result, body, at })
    }
}

fn syntax_error(error: serde_json::Error) -> Diagnostic {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    Diagnostic::new(error.line() as u32, error.column().max(1) as u32, format!("bad JSON: {cause}"))
}

/// A function, a parameter, a label or an instruction.
struct Object<'a> {
    json: &'a Value,
    at: Position,
}

impl<'a> Object<'a> {
    fn parameters(&self) -> Read<Vec<Parameter<'a>>> {
        let at = self.at;
        let mut parameters = Vec::new();
        for json in self.list("args")? {
            let parameter = Object { json, at };
            let ty = parameter.ty()?.ok_or_else(|| at.error("a parameter has no `type`"))?;
            parameters.push(Parameter { name: parameter.string("name")?, ty, at });
        }
        Ok(parameters)
    }

    fn item(&self) -> Read<Item<'a>> {
        if let Some(name) = self.json["label"].as_str() {
            return Ok(Item::Label(Label { name, at: self.at }));
        }
        let bare = Instruction::new(self.string("op")?, self.at);
        Ok(Item::Instruction(Instruction {
            destination: self.json["dest"].as_str(),
            ty: self.ty()?,
            arguments: self.names("args")?,
            labels: self.names("labels")?,
            functions: self.names("funcs")?,
            literal: self.literal()?,
            ..bare
        }))
    }

    fn literal(&self) -> Read<Option<Literal>> {
        let value = &self.json["value"];
        Ok(match value {
            Value::Bool(truth) => Some(Literal::Bool(*truth)),
            Value::String(text) if let Ok(character) = text.parse() => {
                Some(Literal::Char(character))
            }
            Value::String(_) => {
                return Err(self.at.error(format!("a char is one character, not {value}")));
            }
            _ if let Some(integer) = value.as_i64() => Some(Literal::Int(integer)),
            _ => value.as_f64().map(Literal::Float),
        })
    }

    fn ty(&self) -> Read<Option<Type>> {
        let mut ty = &self.json["type"];
        let mut pointers = 0;
        while let Some(pointee) = ty.get("ptr") {
            ty = pointee;
            pointers += 1;
        }
        match ty {
            Value::Null => Ok(None),
            Value::String(name) => Type::named(name, pointers, self.at).map(Some),
            _ => Err(self.at.error("a type is a name, or {\"ptr\": TYPE}")),
        }
    }

    fn string(&self, key: &str) -> Read<&'a str> {
        self.json[key].as_str().ok_or_else(|| self.at.error(format!("`{key}` must be a string")))
    }

    fn names(&self, key: &str) -> Read<Vec<&'a str>> {
        let names: Option<Vec<_>> = self.list(key)?.iter().map(Value::as_str).collect();
        names.ok_or_else(|| self.at.error(format!("`{key}` must hold names")))
    }

    /// A list that is left out is empty.
    fn list(&self, key: &str) -> Read<&'a [Value]> {
        match &self.json[key] {
            Value::Null => Ok(&[]),
            Value::Array(items) => Ok(items),
            _ => Err(self.at.error(format!("`{key}` must be a list"))),
        }
    }
}

//! Bril's canonical form, as `bril2json` and students' own passes write it.

use phiscope_core::error::Diagnostic;
use serde_json::Value;

use super::Read;
use super::program::{Function, Instruction, Literal, Position, Type};

pub fn parse(program: &Value) -> Read<Vec<Function<'_>>> {
    let Some(functions) = program["functions"].as_array() else {
        return Err(Diagnostic::whole(
            "this JSON is not a Bril program: it has no list `functions`",
        ));
    };
    functions.iter().zip(1..).map(|(json, number)| function(json, number)).collect()
}

pub fn syntax_error(error: serde_json::Error) -> Diagnostic {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    Diagnostic::new(error.line() as u32, error.column().max(1) as u32, format!("bad JSON: {cause}"))
}

fn function(json: &Value, function: usize) -> Read<Function<'_>> {
    let at = Position::Json { function, instruction: 0 };
    let mut parameters = Vec::new();
    for parameter in list(json, "args", at)? {
        let Some(ty) = ty(parameter, at)? else { return at.fail("a parameter has no `type`") };
        parameters.push((string(parameter, "name", at)?, ty));
    }
    let body = list(json, "instrs", at)?
        .iter()
        .zip(1..)
        .map(|(json, number)| instruction(json, Position::Json { function, instruction: number }));
    let (name, result) = (string(json, "name", at)?, ty(json, at)?);
    Ok(Function { name, parameters, result, body: body.collect::<Read<_>>()?, at })
}

fn instruction(json: &Value, at: Position) -> Read<Instruction<'_>> {
    if let Some(label) = json["label"].as_str() {
        return Ok(Instruction::label(label, at));
    }
    let names = |key| match list(json, key, at)?.iter().map(Value::as_str).collect() {
        Some(names) => Ok(names),
        None => at.fail(format!("`{key}` must hold names")),
    };
    Ok(Instruction {
        op: string(json, "op", at)?,
        destination: json["dest"].as_str(),
        ty: ty(json, at)?,
        arguments: names("args")?,
        labels: names("labels")?,
        functions: names("funcs")?,
        literal: literal(&json["value"], at)?,
        at,
    })
}

fn literal(json: &Value, at: Position) -> Read<Option<Literal>> {
    Ok(match json {
        Value::Bool(truth) => Some(Literal::Bool(*truth)),
        Value::String(text) => match text.parse() {
            Ok(character) => Some(Literal::Char(character)),
            Err(_) => return at.fail(format!("a char is one character, not {json}")),
        },
        _ => json.as_i64().map(Literal::Int).or(json.as_f64().map(Literal::Float)),
    })
}

fn ty(owner: &Value, at: Position) -> Read<Option<Type>> {
    let (mut json, mut pointers) = (&owner["type"], 0);
    while let Some(pointee) = json.get("ptr") {
        (json, pointers) = (pointee, pointers + 1);
    }
    match json {
        Value::Null => Ok(None),
        Value::String(name) => Type::named(name, pointers, at).map(Some),
        _ => at.fail("a type is a name, or {\"ptr\": TYPE}"),
    }
}

fn string<'a>(owner: &'a Value, key: &str, at: Position) -> Read<&'a str> {
    owner[key].as_str().map_or_else(|| at.fail(format!("`{key}` must be a string")), Ok)
}

/// A list that is left out is empty.
fn list<'a>(owner: &'a Value, key: &str, at: Position) -> Read<&'a [Value]> {
    match &owner[key] {
        Value::Null => Ok(&[]),
        Value::Array(items) => Ok(items),
        _ => at.fail(format!("`{key}` must be a list")),
    }
}

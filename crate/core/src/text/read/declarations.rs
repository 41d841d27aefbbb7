//! Declarations of variables, registers and structs.

use super::Read;
use super::cursor::Cursor;
use super::module::Scope;
use crate::ir::{Scalar, Type, Variable};

/// `struct Pair { low: int, high: int }`. Mesa's own form spans lines, and its derefs need none of it.
pub fn read_struct<'l, 'a>(
    scope: &mut Scope,
    mut line: Cursor,
    after: &'l [Cursor<'a>],
) -> Read<&'l [Cursor<'a>]> {
    line.word();
    let ty = Type::named(line.until_space());
    line.expect("{")?;
    if line.at_end() {
        return Ok(
            &after[after.iter().position(|line| line.sees("}")).map_or(0, |last| last + 1)..]
        );
    }
    while !line.eat("}") {
        let field = line.name()?.to_owned();
        line.expect(":")?;
        scope.fields.insert((ty.clone(), field), read_type(&mut line)?);
        line.eat(",");
    }
    Ok(after)
}

fn read_type(line: &mut Cursor) -> Read<Type> {
    match line.take_while(|c| !c.is_whitespace() && !matches!(c, ',' | ';' | '}' | '=')) {
        "" => line.expected("a type"),
        name => Ok(Type::named(name)),
    }
}

/// `decl_var`, `decl_reg` or `var`. Temporaries print no mode, so their place decides it.
pub fn read_variable(line: &mut Cursor, default_mode: &str) -> Read<Variable> {
    match line.word() {
        "var" => {
            let name = line.name()?;
            line.expect(":")?;
            let mut variable = Variable::new(name, read_type(line)?, default_mode);
            if line.eat("=") {
                line.cut_at("//");
                variable.initializer = Some(line.advance(line.rest.len()).trim_end().to_owned());
            }
            Ok(variable)
        }
        "decl_reg" => {
            _ = line.eat_word("con") || line.eat_word("div");
            let ty = Type::vector(Scalar::Int, line.size()?);
            _ = line.eat_word("con") || line.eat_word("div");
            let name = line.name()?;
            let length =
                line.eat("[").then(|| line.word().parse().ok()).inspect(|_| _ = line.eat("]"));
            Ok(Variable::new(
                name,
                length.map_or(ty.clone(), |length| ty.array(length)),
                default_mode,
            ))
        }
        _ => read_mesa_variable(line, default_mode),
    }
}

fn read_mesa_variable(line: &mut Cursor, default_mode: &str) -> Read<Variable> {
    const FLAGS: [&str; 9] = [
        "bindless",
        "centroid",
        "sample",
        "patch",
        "invariant",
        "per_view",
        "per_primitive",
        "ray_query",
        "fb_fetch_output",
    ];
    const BEFORE_TYPE: [&str; 11] = [
        "none",
        "coherent",
        "volatile",
        "restrict",
        "readonly",
        "writeonly",
        "reorderable",
        "non-temporal",
        "highp",
        "mediump",
        "lowp",
    ];
    let start = *line;
    line.cut_at(" //");
    let text = line.advance(line.rest.len()).trim_end();
    let (text, initializer) = text
        .split_once(" = ")
        .map_or((text, None), |(text, value)| (text, Some(value.trim_start())));
    let (text, location) = text
        .rsplit_once(" (")
        .map_or((text, None), |(text, place)| (text, Some(format!("({place}"))));
    let words: Vec<_> = text.split_ascii_whitespace().collect();
    let interpolation = words.iter().position(|word| word.starts_with("INTERP_"));
    let is_type = |index: usize| {
        interpolation.is_none_or(|at| index > at) && !BEFORE_TYPE.contains(&words[index])
    };
    // A name can hold spaces, and can be missing. New qualifiers come with each release.
    let is_built_in =
        |word: &str| Type::named(word.split('[').next().unwrap_or(word)).as_vector().is_some();
    let built_in = (0..words.len()).find(|&index| is_type(index) && is_built_in(words[index]));
    let by_place = (words.len().saturating_sub(2)..words.len()).find(|&index| is_type(index));
    let Some(at) = built_in.into_iter().chain(by_place).min() else {
        return start.expected("the variable's type and name");
    };
    let (qualifiers, ty, name) = (&words[..at], words[at], words[at + 1..].join("_"));
    let mode = qualifiers[..interpolation.unwrap_or(qualifiers.len())]
        .last()
        .filter(|word| !FLAGS.contains(word));
    let mode =
        mode.map_or(default_mode, |&mode| if mode == "shader_storage" { "ssbo" } else { mode });
    let variable = Variable::new(name, Type::named(ty), mode);
    Ok(Variable {
        qualifiers: Some(qualifiers.join(" ")),
        location,
        initializer: initializer.map(str::to_owned),
        ..variable
    })
}

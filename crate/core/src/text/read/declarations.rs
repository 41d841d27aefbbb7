//! Declarations of variables, registers and structs.

use super::Read;
use super::cursor::Cursor;
use super::module::Scope;
use super::prose::without_comments;
use crate::ir::{Mode, Scalar, Type, Variable};

/// `struct Pair { low: int, high: int }`. Mesa's own form spans lines, and its derefs need none of it.
pub fn read_struct<'l, 'a>(
    scope: &mut Scope,
    mut line: Cursor,
    after: &'l [Cursor<'a>],
) -> Read<&'l [Cursor<'a>]> {
    line.word();
    let ty = read_type(&mut line)?;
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
    line.expect_end()?;
    Ok(after)
}

fn read_type(line: &mut Cursor) -> Read<Type> {
    let ends_type = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '}' | '=');
    match line.advance(word_length(line.rest, ends_type)) {
        "" => line.expected("a type"),
        name => Ok(Type::parse(name)),
    }
}

/// The words of a text, where a type such as `coopmat<float, 8, 8>` counts as one.
pub fn words_and_types(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_length(rest, char::is_whitespace));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// In bytes. Nothing ends a word between `<` and its `>`.
fn word_length(text: &str, ends_word: fn(char) -> bool) -> usize {
    let plain = text.find(ends_word).unwrap_or(text.len());
    if !text[..plain].contains('<') {
        return plain;
    }
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        match c {
            '<' => depth += 1,
            '>' => depth -= 1,
            _ if depth <= 0 && ends_word(c) => return at,
            _ => {}
        }
    }
    if depth == 0 { text.len() } else { plain }
}

/// Up to a comment, or the end of the statement.
fn read_initializer<'a>(line: &mut Cursor<'a>) -> &'a str {
    let mut ahead = *line;
    let mut depth = 0;
    while !ahead.at_end() && !ahead.sees(";") {
        match ahead.advance_one_character() {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 && ahead.sees("}") {
            break;
        }
    }
    line.advance(line.rest.len() - ahead.rest.len())
}

/// `decl_var`, `decl_reg` or `var`. Temporaries print no mode, so their place decides it.
pub fn read_variable(line: &mut Cursor, default_mode: Mode) -> Read<Variable> {
    match line.word() {
        "var" => {
            let name = line.name()?;
            line.expect(":")?;
            let mut variable = Variable::new(name, read_type(line)?, default_mode);
            if line.eat("=") {
                let start = *line;
                let initializer = without_comments(read_initializer(line));
                variable.initializer = Some(initializer.trim_end().to_owned());
                // Mesa's own forms are kept as they are, known or not.
                let is_checked =
                    variable.ty.as_vector().is_some() && !start.sees("{") && !start.sees("&");
                if is_checked && variable.initial_value(&[]).is_none() {
                    let ty = &variable.ty;
                    return start.fail(format!("a declaration takes only a constant of type {ty}"));
                }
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

fn read_mesa_variable(line: &mut Cursor, default_mode: Mode) -> Read<Variable> {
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
    let words = words_and_types(text);
    let interpolation = words.iter().position(|word| word.starts_with("INTERP_"));
    let is_type = |index: usize| {
        interpolation.is_none_or(|at| index > at) && !BEFORE_TYPE.contains(&words[index])
    };
    // A name can hold spaces, and can be missing. New qualifiers come with each release.
    let is_built_in =
        |word: &str| Type::parse(word.split('[').next().unwrap_or(word)).as_vector().is_some();
    let built_in = (0..words.len()).find(|&index| is_type(index) && is_built_in(words[index]));
    let by_place = (words.len().saturating_sub(2)..words.len()).find(|&index| is_type(index));
    let Some(at) = built_in.into_iter().chain(by_place).min() else {
        return start.expected("the variable's type and name");
    };
    let qualifiers = &words[..at];
    let ty = words[at];
    let name = words[at + 1..].join("_").replace(' ', "_");
    let mode = qualifiers[..interpolation.unwrap_or(qualifiers.len())]
        .last()
        .filter(|word| !FLAGS.contains(word));
    let mode = mode.map_or(default_mode, |&mode| {
        if mode == "shader_storage" { Mode::Ssbo } else { Mode::parse(mode) }
    });
    let variable = Variable::new(name, Type::parse(ty), mode);
    Ok(Variable {
        qualifiers: Some(qualifiers.join(" ")),
        location,
        initializer: initializer.map(str::to_owned),
        ..variable
    })
}

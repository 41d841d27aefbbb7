//! Declarations of variables, registers, structs and functions.

use super::types::{mode_named, read_type, words_and_types};
use crate::brackets::Brackets;
use crate::ir::{
    Declaration, Initializer, Mode, Scalar, Signature, Type, Variable, VariableLocation,
};
use crate::text::read::lexical::prose::without_comments;
use crate::text::read::lexical::shape::VariableSyntax;
use crate::text::read::lexical::{Cursor, Read};
use crate::text::read::state::Scope;

/// The qualifiers that Mesa prints before a variable's mode.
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

/// Those that it prints between the interpolation and the type.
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

/// `decl_function main (0 params)`
pub fn read_function_declaration(scope: &mut Scope, mut line: Cursor) {
    line.word();
    let name = line.until_space().to_owned();
    let signature = Signature::parse(line.rest);
    scope.parsed.module.declarations.push(Declaration { name, signature });
}

/// `struct Pair { low: int, high: int }`. Returns the lines after it.
pub fn read_struct<'l, 'a>(
    scope: &mut Scope,
    mut line: Cursor,
    after: &'l [Cursor<'a>],
) -> Read<&'l [Cursor<'a>]> {
    line.word();
    let owner = read_type(&mut line)?;
    line.expect("{")?;
    if line.at_end() {
        // Mesa's own form spans lines, and its derefs need none of it.
        let length = after.iter().position(|line| line.sees("}")).map_or(0, |last| last + 1);
        return Ok(&after[length..]);
    }
    while !line.eat("}") {
        let field = line.name()?.to_owned();
        line.expect(":")?;
        let ty = read_type(&mut line)?;
        scope.fields.insert((owner.clone(), field), ty);
        line.eat(",");
    }
    line.expect_end()?;
    Ok(after)
}

/// Temporaries print no mode, so their place decides it.
pub fn read_variable_declaration(
    line: &mut Cursor,
    syntax: VariableSyntax,
    default_mode: Mode,
) -> Read<Variable> {
    line.word();
    match syntax {
        VariableSyntax::Short => read_short_variable(line, default_mode),
        VariableSyntax::Mesa => read_mesa_variable(line, default_mode),
        VariableSyntax::Register => read_register_declaration(line, default_mode),
    }
}

/// `x: int = 1`
fn read_short_variable(line: &mut Cursor, mode: Mode) -> Read<Variable> {
    let name = line.name()?;
    line.expect(":")?;
    let mut variable = Variable::new(name, read_type(line)?, mode);
    if !line.eat("=") {
        return Ok(variable);
    }
    let start = *line;
    let initializer = without_comments(read_initializer(line));
    variable.initializer = Some(Initializer::parse(initializer.trim_end(), &variable.ty));
    // Mesa's own forms are kept as they are, known or not.
    let is_checked = variable.ty.as_vector().is_some() && !start.sees("{") && !start.sees("&");
    if is_checked && variable.initial_value(&[]).is_none() {
        return start.fail(format!("a declaration takes only a constant of type {}", variable.ty));
    }
    Ok(variable)
}

/// Up to the end of the statement. The cursor leads, so that braces in comments do not count.
fn read_initializer<'a>(line: &mut Cursor<'a>) -> &'a str {
    let mut ahead = *line;
    let mut still_open = 0;
    while !ahead.at_end() && !ahead.sees(";") {
        still_open += Brackets::CURLY.balance(ahead.advance_one_character());
        if still_open == 0 && ahead.sees("}") {
            break;
        }
    }
    line.advance(ahead.offset() - line.offset())
}

/// `vec4 32 r0[8]`
fn read_register_declaration(line: &mut Cursor, mode: Mode) -> Read<Variable> {
    line.divergence_mark();
    let mut ty = Type::vector(Scalar::Int, line.size()?);
    line.divergence_mark();
    let name = line.name()?;
    if line.eat("[") {
        ty = ty.array(line.word().parse().ok());
        line.eat("]");
    }
    Ok(Variable::new(name, ty, mode))
}

/// `QUALIFIERS TYPE NAME (LOCATION) = INITIALIZER`, where only the type is sure to be there.
fn read_mesa_variable(line: &mut Cursor, default_mode: Mode) -> Read<Variable> {
    let start = *line;
    if let Some(comment) = line.rest.find(" //") {
        line.cut(comment);
    }
    let mut text = line.advance(line.rest.len()).trim_end();
    let mut initializer = None;
    if let Some((before, value)) = text.split_once(" = ") {
        text = before;
        initializer = Some(value.trim_start());
    }
    let mut location = None;
    if let Some((before, place)) = text.rsplit_once(" (") {
        text = before;
        location = Some(VariableLocation::parse(&format!("({place}")));
    }
    let words = words_and_types(text);
    let Some(position) = type_position(&words) else {
        return start.expected("the variable's type and name");
    };
    let qualifiers = &words[..position];
    let ty = Type::parse(words[position]);
    let initializer = initializer.map(|text| Initializer::parse(text, &ty));
    Ok(Variable {
        name: words[position + 1..].join("_").replace(' ', "_"),
        ty,
        mode: stated_mode(qualifiers).unwrap_or(default_mode),
        qualifiers: Some(qualifiers.join(" ")),
        location,
        initializer,
        layout: None,
    })
}

/// A name can hold spaces, and can be missing. New qualifiers come with each release. So the type
/// is the first word that is a built-in one, or else one of the last two.
fn type_position(words: &[&str]) -> Option<usize> {
    let first = interpolation_position(words).map_or(0, |position| position + 1);
    (first..words.len()).find(|&position| {
        let word = words[position];
        !BEFORE_TYPE.contains(&word) && (position + 2 >= words.len() || is_built_in(word))
    })
}

fn interpolation_position(words: &[&str]) -> Option<usize> {
    words.iter().position(|word| word.starts_with("INTERP_"))
}

/// A scalar or a vector, or an array of them.
fn is_built_in(ty: &str) -> bool {
    let element = ty.split('[').next().unwrap_or(ty);
    Type::parse(element).as_vector().is_some()
}

fn stated_mode(qualifiers: &[&str]) -> Option<Mode> {
    let end = interpolation_position(qualifiers).unwrap_or(qualifiers.len());
    match *qualifiers[..end].last()? {
        flag if FLAGS.contains(&flag) => None,
        mode => Some(mode_named(mode)),
    }
}

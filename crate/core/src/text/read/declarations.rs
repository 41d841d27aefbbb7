//! The outer level of a dump: its header, variables, structs and functions.

use rustc_hash::FxHashMap;

use super::body::Reader;
use super::cursor::Cursor;
use super::lines::SHADER;
use super::{Parsed, Read};
use crate::error::Diagnostic;
use crate::ir::{Declaration, Type, Var, Variable};

/// What all functions of a dump share.
#[derive(Default)]
pub struct Scope {
    pub parsed: Parsed,
    pub globals: FxHashMap<String, Var>,
    pub fields: FxHashMap<(Type, String), Type>,
}

pub fn read_module(lines: &[Cursor]) -> Read<Parsed> {
    let mut scope = Scope::default();
    let mut rest = lines;
    let mut in_header = lines.first().is_some_and(|first| first.sees(SHADER));
    let has_functions = lines.iter().any(|line| function_name(line.rest).is_some());
    while let Some((&(mut line), after)) = rest.split_first() {
        in_header &= !is_declaration(line.rest) && !looks_like_nir(line.rest);
        rest = match (function_name(line.rest), line.peek_word()) {
            _ if line.at_end() => after,
            (Some(name), _) => {
                in_header = false;
                Reader::read_function(&mut scope, Some((name, line)), after)?
            }
            _ if in_header => {
                scope
                    .parsed
                    .module
                    .header
                    .extend(line.rest.contains(':').then(|| line.rest.to_owned()));
                after
            }
            (_, "decl_function") => {
                line.word();
                let (name, signature) = (line.until_space().to_owned(), line.rest.to_owned());
                scope.parsed.module.declarations.push(Declaration { name, signature });
                after
            }
            (_, "struct") => read_struct(&mut scope, line, after)?,
            (_, "decl_var" | "decl_reg" | "var") if is_declaration(line.rest) => {
                match read_variable(&mut line, Variable::PRIVATE)? {
                    variable if !has_functions && variable.mode == Variable::PRIVATE => {
                        Reader::read_function(&mut scope, None, rest)?
                    }
                    variable => {
                        scope.declare_global(variable);
                        after
                    }
                }
            }
            _ if !has_functions && scope.parsed.module.functions.is_empty() => {
                Reader::read_function(&mut scope, None, rest)?
            }
            _ if looks_like_nir(line.rest) => {
                return line
                    .fail("this stands outside any function; is there a `}` too many above?");
            }
            _ => {
                let unplaced =
                    line.sees("error: ").then(|| Diagnostic::whole(&line.rest["error: ".len()..]));
                scope.parsed.mesa_errors.extend(unplaced);
                after
            }
        };
    }
    let module = &mut scope.parsed.module;
    if module.functions.is_empty() {
        let last = lines.iter().rfind(|line| !line.at_end()).map_or(1, |line| line.line);
        return Err(Diagnostic::new(last, 1, "the text ends before any code"));
    }
    let bodies: FxHashMap<_, _> =
        module.functions.iter().enumerate().map(|(index, f)| (f.name.clone(), index)).collect();
    for defined in
        module.declarations.extract_if(.., |declaration| bodies.contains_key(&declaration.name))
    {
        module.functions[bodies[&defined.name]].signature = defined.signature;
    }
    Ok(scope.parsed)
}

impl Scope {
    pub fn declare_global(&mut self, variable: Variable) -> Var {
        let var = Var::Global(self.parsed.module.globals.len() as u32);
        self.globals.insert(variable.name.clone(), var);
        self.parsed.module.globals.push(variable);
        var
    }
}

pub fn function_name(line: &str) -> Option<&str> {
    let name = line.strip_prefix("impl ")?.split_ascii_whitespace().next()?;
    line.contains('{').then(|| name.trim_end_matches(['{', '}']))
}

pub fn is_declaration(line: &str) -> bool {
    let is_short = line.starts_with("var ") && line.contains(':');
    is_short
        || ["decl_var ", "decl_reg ", "decl_function ", "struct "]
            .iter()
            .any(|start| line.starts_with(start))
}

/// Tells a line of a body from the banners and assembly around a dump.
pub fn looks_like_nir(line: &str) -> bool {
    let defined = line
        .split_once(" = ")
        .and_then(|(before, _)| before.rsplit(' ').next().filter(|_| !before.contains(':')));
    let defines_value = defined.is_some_and(|name| {
        name.starts_with("ssa_") || (name.starts_with('%') && !line.starts_with('%'))
    });
    defines_value
        || ["block b", "intrinsic ", "loop {", "if %", "if ssa_"]
            .iter()
            .any(|start| line.starts_with(start))
}

/// `struct Pair { low: int, high: int }`. Mesa's own form spans lines, and its derefs need none of it.
fn read_struct<'l, 'a>(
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
            let ty = Type::vector(crate::ir::Scalar::Int, line.size()?);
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
    let (text, initializer) =
        text.split_once(" = ").map_or((text, None), |(text, value)| (text, Some(value)));
    let (text, location) = text
        .rsplit_once(" (")
        .map_or((text, None), |(text, place)| (text, Some(format!("({place}"))));
    let words: Vec<_> = text.split_ascii_whitespace().collect();
    let interpolation = words.iter().position(|word| word.starts_with("INTERP_"));
    let is_type = |index: usize| {
        interpolation.is_none_or(|at| index > at) && !BEFORE_TYPE.contains(&words[index])
    };
    let (qualifiers, ty, name) = match words[..] {
        [.., ty, name] if is_type(words.len() - 2) => (&words[..words.len() - 2], ty, name),
        [.., ty] if is_type(words.len() - 1) => (&words[..words.len() - 1], ty, ""),
        _ => return start.expected("the variable's type and name"),
    };
    let mode = qualifiers[..interpolation.unwrap_or(qualifiers.len())]
        .last()
        .filter(|word| !FLAGS.contains(word));
    let variable = Variable::new(name, Type::named(ty), mode.unwrap_or(&default_mode));
    Ok(Variable {
        qualifiers: Some(qualifiers.join(" ")),
        location,
        initializer: initializer.map(str::to_owned),
        ..variable
    })
}

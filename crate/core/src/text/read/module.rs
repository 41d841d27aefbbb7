//! The outer level of a dump: its header, variables, structs and functions.

use rustc_hash::FxHashMap;

use super::body::Reader;
use super::cursor::Cursor;
use super::declarations::{read_struct, read_variable};
use super::prose::Kind;
use super::shape::{self, SHADER, function_name, is_declaration, is_mesa_code};
use super::{Parsed, Read};
use crate::error::Diagnostic;
use crate::ir::{Declaration, Mode, Signature, Type, Var, Variable};

/// Far more than anyone reads, but a list that is cut short can then say how much it leaves out.
const NOTES: usize = 10_000;

/// What all functions of a dump share.
#[derive(Default)]
pub struct Scope {
    pub parsed: Parsed,
    pub globals: FxHashMap<String, Var>,
    pub fields: FxHashMap<(Type, String), Type>,
    pub has_header: bool,
}

pub fn read_module(mut lines: Vec<Cursor>) -> Read<Parsed> {
    let mut scope = Scope::default();
    scope.parsed.mesa_errors = take_mesa_errors(&mut lines);
    scope.has_header = lines.first().is_some_and(|first| first.sees(SHADER));
    let is_header = |line: &&Cursor| {
        scope.has_header
            && (is_header_entry(line.rest) || !Kind::of(line.rest).is_code())
            && function_name(line.rest).is_none()
    };
    let (header, mut rest) = lines.split_at(lines.iter().take_while(is_header).count());
    let header = header.iter().filter(|line| !line.at_end() && line.rest.contains(':'));
    scope.parsed.module.header = header.map(|line| line.rest.to_owned()).collect();
    let has_functions = rest.iter().any(|line| function_name(line.rest).is_some());
    let is_from_mesa = scope.has_header || rest.iter().any(|line| line.rest.contains("block b"));
    let is_instruction =
        |line: &Cursor| !is_declaration(line.rest) && Kind::of(line.rest).is_code();
    // Whatever follows a dump that is only a header and declarations is not its body.
    let is_fragment = !has_functions && (!scope.has_header || rest.iter().any(is_instruction));
    let mut first_skipped = None;
    while let Some((&(mut line), after)) = rest.split_first() {
        let awaits_fragment = is_fragment && scope.parsed.module.functions.is_empty();
        rest = match (function_name(line.rest), line.peek_word()) {
            _ if line.at_end() => after,
            (Some(name), _) => {
                let rest = Reader::read_function(&mut scope, Some((name, line)), after)?;
                refuse_stray_code(rest, is_from_mesa)?;
                rest
            }
            (_, "decl_function") => {
                line.word();
                let (name, signature) =
                    (line.until_space().to_owned(), Signature::parse(line.rest));
                scope.parsed.module.declarations.push(Declaration { name, signature });
                after
            }
            (_, "struct") if line.rest.contains('{') => read_struct(&mut scope, line, after)?,
            (_, "decl_var" | "decl_reg" | "var") if is_declaration(line.rest) => {
                match read_variable(&mut line, Mode::ShaderTemp)? {
                    variable if awaits_fragment && variable.mode == Mode::ShaderTemp => {
                        Reader::read_function(&mut scope, None, rest)?
                    }
                    variable => {
                        line.expect_end()?;
                        scope.declare_global(variable);
                        after
                    }
                }
            }
            _ if awaits_fragment => Reader::read_function(&mut scope, None, rest)?,
            _ => {
                if first_skipped.is_none() && is_stray_code(line.rest, is_from_mesa) {
                    first_skipped = Some(line);
                }
                after
            }
        };
    }
    if let Some(line) = first_skipped {
        scope.guess(line, "skipped the code from here on that stands outside any function");
    }
    if scope.parsed.module.functions.is_empty() {
        let last = lines.iter().rfind(|line| !line.at_end()).map_or(1, |line| line.line);
        return Err(Diagnostic::new(last, 1, "the text ends before any code"));
    }
    scope.match_declarations();
    Ok(scope.parsed)
}

/// `key: value`, where the value may be any text.
fn is_header_entry(line: &str) -> bool {
    line.split(' ').next().is_some_and(|key| key.ends_with(':'))
}

/// A note belongs to its own line, or, when it stands alone, to the item right above it.
fn take_mesa_errors(lines: &mut [Cursor]) -> Vec<Diagnostic> {
    let (mut errors, mut item) = (Vec::new(), 0);
    for line in lines {
        let note = shape::validation_error(line.rest).map(|at| line.cut(at));
        if !line.at_end() {
            item = if line.rest.ends_with(" errors:") { 0 } else { line.line };
        }
        errors.extend(note.map(|note| Diagnostic::new(item, 1, &note["error: ".len()..])));
    }
    errors
}

/// Banners and assembly may follow a function. Code may not, or a `}` too many would drop it.
fn refuse_stray_code(after: &[Cursor], is_from_mesa: bool) -> Read {
    let next = after.iter().filter(|line| !line.at_end()).take(2);
    let is_item = |line: &str| {
        is_declaration(line)
            || function_name(line).is_some()
            || Kind::of(line) == Kind::Words
            || shape::pass_name(line).is_some()
    };
    let is_code = |line: &str| !is_from_mesa || is_stray_code(line, is_from_mesa);
    let stray = next.take_while(|line| !is_item(line.rest)).find(|line| is_code(line.rest));
    stray.map_or(Ok(()), |line| {
        line.fail("this stands outside any function; is there a `}` too many above?")
    })
}

/// A back end's assembly has statements and numbered values too, so after Mesa's code few lines count.
fn is_stray_code(line: &str, is_from_mesa: bool) -> bool {
    if !is_from_mesa {
        return Kind::of(line).is_code();
    }
    let has_nir_mark = line.starts_with('@') || line.contains("ssa_");
    is_mesa_code(line)
        || line.starts_with("} else")
        || (has_nir_mark && Kind::of(line) == Kind::Nir)
}

impl Scope {
    pub fn declare_global(&mut self, variable: Variable) -> Var {
        let var = Var::Global(self.parsed.module.globals.len() as u32);
        self.globals.insert(variable.name.clone(), var);
        self.parsed.module.globals.push(variable);
        var
    }

    pub fn guess(&mut self, at: Cursor, message: impl Into<String>) {
        match self.parsed.notes.len() {
            ..NOTES => self.parsed.notes.push(at.note(message)),
            NOTES => self.parsed.notes.push(at.note("further guesses are not listed")),
            _ => {}
        }
    }

    /// Gives each body its signature. A call does not say which overload it means, so those are
    /// renamed, and their calls stay opaque.
    fn match_declarations(&mut self) {
        let module = &mut self.parsed.module;
        let mut bodies = FxHashMap::<String, Vec<usize>>::default();
        for (index, func) in module.functions.iter().enumerate().rev() {
            bodies.entry(func.name.clone()).or_default().push(index);
        }
        for overloads in bodies.values().filter(|indices| indices.len() > 1) {
            overloads
                .iter()
                .for_each(|&index| module.functions[index].name += &format!("#{index}"));
        }
        module.declarations.retain_mut(|declaration| {
            let body = bodies.get_mut(&declaration.name).and_then(Vec::pop);
            body.map(|body| {
                module.functions[body].signature = std::mem::take(&mut declaration.signature)
            })
            .is_none()
        });
    }
}

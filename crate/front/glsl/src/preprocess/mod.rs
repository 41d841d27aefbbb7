//! The preprocessor: it carries out the directives, and expands the macros.
//!
//! glsl-lang cuts the text into tokens. Its own expansion is not used, as it leaves the inner macro
//! of `SQUARE(SQUARE(x))` unexpanded, and cannot be given a limit.

mod condition;
mod macros;
mod tokens;
mod version;

use phiscope_core::error::Diagnostic;

use macros::Macros;
pub use tokens::Token;
pub use version::Version;

pub struct Preprocessed {
    pub tokens: Vec<Token>,
    pub version: Version,
    pub notes: Vec<Diagnostic>,
}

pub fn preprocess(text: &str) -> Result<Preprocessed, Diagnostic> {
    let lines = tokens::lines_of(text)?;
    let (version, lines) = match &lines[..] {
        [first, others @ ..]
            if let [hash, name, rest @ ..] = &first[..]
                && hash.is("#")
                && name.is("version") =>
        {
            (Version::parse(name, rest)?, others)
        }
        all => (Version::Unstated, all),
    };
    let mut preprocessor = Preprocessor::default();
    let is_shadertoy = lines.iter().flatten().any(|token| token.is("mainImage"));
    for (name, value) in version.predefined_macros(is_shadertoy) {
        preprocessor.macros.predefine(name, value);
    }
    let mut notes = Vec::new();
    if let Some(token) = lines.iter().flatten().find(|token| token.is("VULKAN")) {
        let state = if preprocessor.macros.is_defined("VULKAN") { "defined" } else { "undefined" };
        notes.push(
            token.error(format!("`VULKAN` starts out {state}: it is defined from version 450")),
        );
    }
    for line in lines {
        preprocessor.read_line(line)?;
    }
    Ok(Preprocessed { tokens: preprocessor.finish()?, version, notes })
}

#[derive(Default)]
struct Preprocessor {
    macros: Macros,
    /// Each `#if` that is open, the outermost first.
    conditionals: Vec<Conditional>,
    /// Code since the macros last changed. A macro's arguments may stand on several lines of it.
    unexpanded: Vec<Token>,
    output: Vec<Token>,
}

struct Conditional {
    directive: Token,
    branch: Branch,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// A later one may still be taken.
    Waiting,
    /// An earlier one was taken, or the whole `#if` is skipped.
    Passed,
}

impl Preprocessor {
    fn read_line(&mut self, line: &[Token]) -> Result<(), Diagnostic> {
        match line {
            [hash] if hash.is("#") => {}
            [hash, name, rest @ ..] if hash.is("#") => match &*name.text {
                "if" | "ifdef" | "ifndef" => self.open_conditional(name, rest)?,
                "elif" | "else" | "endif" => self.continue_conditional(name, rest)?,
                _ if self.is_active() => self.carry_out(name, rest)?,
                _ => {}
            },
            _ if self.is_active() => self.unexpanded.extend_from_slice(line),
            _ => {}
        }
        Ok(())
    }

    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.branch == Branch::Taken)
    }

    fn open_conditional(&mut self, directive: &Token, rest: &[Token]) -> Result<(), Diagnostic> {
        let branch = if self.is_active() { self.test(directive, rest)? } else { Branch::Passed };
        self.conditionals.push(Conditional {
            directive: directive.clone(),
            branch,
            has_else: false,
        });
        Ok(())
    }

    fn continue_conditional(
        &mut self,
        directive: &Token,
        rest: &[Token],
    ) -> Result<(), Diagnostic> {
        let name = &directive.text;
        let Some(mut conditional) = self.conditionals.pop() else {
            return Err(directive.error(format!("this `#{name}` has no `#if`")));
        };
        if directive.is("endif") {
            return Ok(());
        }
        if conditional.has_else {
            return Err(directive.error(format!("`#{name}` cannot follow `#else`")));
        }
        conditional.has_else = directive.is("else");
        conditional.branch = match conditional.branch {
            Branch::Waiting => self.test(directive, rest)?,
            Branch::Taken | Branch::Passed => Branch::Passed,
        };
        self.conditionals.push(conditional);
        Ok(())
    }

    fn test(&mut self, directive: &Token, rest: &[Token]) -> Result<Branch, Diagnostic> {
        let holds = match &*directive.text {
            "else" => true,
            "ifdef" => self.macros.is_defined(&macro_name(directive, rest)?.text),
            "ifndef" => !self.macros.is_defined(&macro_name(directive, rest)?.text),
            _ => condition::holds(directive, rest, &mut self.macros)?,
        };
        Ok(if holds { Branch::Taken } else { Branch::Waiting })
    }

    fn carry_out(&mut self, directive: &Token, rest: &[Token]) -> Result<(), Diagnostic> {
        match &*directive.text {
            "define" => {
                self.expand()?;
                self.macros.define(macro_name(directive, rest)?, &rest[1..])?;
            }
            "undef" => {
                self.expand()?;
                self.macros.undefine(&macro_name(directive, rest)?.text);
            }
            // Messages and lights keep to the lines that the user sees.
            "line" => {
                self.expand()?;
                let stated = rest.first().and_then(|number| number.text.parse::<u32>().ok());
                if let (Some(stated), Some(line)) = (stated, directive.span.line()) {
                    self.macros.line_offset = i64::from(stated) - i64::from(line) - 1;
                }
            }
            // What an extension brings is refused where it is used, if it is not known.
            "extension" | "pragma" => {}
            "error" => {
                let words: Vec<_> = rest.iter().map(|token| &*token.text).collect();
                return Err(directive.error(format!("#error {}", words.join(" "))));
            }
            "include" => {
                let message = "`#include` is not supported: paste the file's text in its place";
                return Err(directive.error(message));
            }
            "version" => return Err(directive.error("`#version` must come first, and only once")),
            name => return Err(directive.error(format!("there is no directive `#{name}`"))),
        }
        Ok(())
    }

    fn expand(&mut self) -> Result<(), Diagnostic> {
        let expanded = self.macros.expand(std::mem::take(&mut self.unexpanded))?;
        self.output.extend(expanded);
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<Token>, Diagnostic> {
        if let Some(Conditional { directive, .. }) = self.conditionals.last() {
            return Err(directive.error(format!("this `#{}` has no `#endif`", directive.text)));
        }
        self.expand()?;
        Ok(self.output)
    }
}

fn macro_name<'a>(directive: &Token, rest: &'a [Token]) -> Result<&'a Token, Diagnostic> {
    let name = rest.first().filter(|name| name.is_word());
    name.ok_or_else(|| directive.error(format!("expected a name after `#{}`", directive.text)))
}

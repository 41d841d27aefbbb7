//! Tells the parser what each token is.
//!
//! Which words are types and qualifiers depends on the version, and a variable may hide a struct's
//! name. So a word's neighbours decide, and a shader may call its texture `sampler`.

use glsl_lang::lexer::min::str::Lexer;
use glsl_lang::lexer::{LangLexer, ParseContext, ParseOptions, Token as Terminal};
use phiscope_core::error::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::preprocess::Token;
use crate::types::built_in_type;
use crate::words::is_among;

const KEYWORDS: &str = "break case const continue default discard do else false for highp if in \
    inout lowp mediump out precision return struct switch true uniform void while";

/// Each is a name too, in some version.
const QUALIFIERS: &str = "attribute buffer centroid coherent flat layout noperspective patch \
    readonly restrict sample shared smooth subroutine varying volatile writeonly";

/// Each belongs to an extension whose syntax the parser would stumble over.
const UNSUPPORTED: &str = "buffer_reference debugPrintfEXT fcoopmatNV icoopmatNV ucoopmatNV \
    pervertexEXT pervertexNV perprimitiveEXT perprimitiveNV perviewNV __explicitInterpAMD \
    devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent nonprivate \
    spirv_decorate spirv_execution_mode spirv_instruction spirv_type";

pub fn terminals(tokens: &[Token]) -> Result<Vec<Terminal>, Diagnostic> {
    let mut classifier = Classifier::default();
    let mut terminals = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let terminal = if token.is_word() {
            classifier.word(token, terminals.last(), tokens.get(index + 1))?
        } else if token.is_number() {
            // Its value is read from its text, as glsl-lang knows only some of the literals.
            Terminal::IntConstant(0)
        } else {
            classifier.fixed(token)?
        };
        match &*token.text {
            "(" | "{" => classifier.open_brackets.push(&token.text),
            ")" | "}" => _ = classifier.open_brackets.pop(),
            _ => {}
        }
        terminals.push(terminal);
    }
    Ok(terminals)
}

#[derive(Default)]
struct Classifier<'a> {
    structs: FxHashSet<&'a str>,
    /// Types whose names something else was declared with.
    hidden: FxHashSet<&'a str>,
    fixed: FxHashMap<&'a str, Terminal>,
    open_brackets: Vec<&'a str>,
}

impl<'a> Classifier<'a> {
    fn word(
        &mut self,
        token: &'a Token,
        previous: Option<&Terminal>,
        next: Option<&Token>,
    ) -> Result<Terminal, Diagnostic> {
        let word = &*token.text;
        let name = Terminal::Identifier(word.into());
        let precedes_word = next.is_some_and(Token::is_word);
        let next = next.map_or("", |next| &next.text);
        if is_among(word, KEYWORDS) {
            return self.fixed(token);
        }
        if is_among(word, UNSUPPORTED) {
            return Err(token.error(format!("phiscope does not support `{word}`")));
        }
        if is_among(word, QUALIFIERS) {
            let is_qualifier = match (previous, word) {
                (Some(Terminal::TypeName(_)), _) => false,
                (_, "layout" | "subroutine") => next == "(" || precedes_word,
                (Some(Terminal::RightParen), "buffer") => next == ";" || precedes_word,
                _ => precedes_word,
            };
            return if is_qualifier { self.fixed(token) } else { Ok(name) };
        }
        let is_known = self.structs.contains(word) || built_in_type(word).is_some();
        let is_type = match previous {
            Some(Terminal::Struct) => {
                self.structs.insert(word);
                false
            }
            Some(Terminal::TypeName(_) | Terminal::Void) => {
                self.hidden.insert(word);
                false
            }
            Some(Terminal::Dot) => false,
            Some(Terminal::HighPrecision | Terminal::MediumPrecision | Terminal::LowPrecision) => {
                true
            }
            // Only a type can, so one that is not known gets a better message than the parser's.
            _ if precedes_word && starts_declaration(previous) => true,
            // A constructor is parsed as a call.
            _ if next == "[" => is_known && !self.hidden.contains(word),
            // A parameter with no name.
            _ => is_known && matches!(next, "," | ")") && self.open_brackets == ["("],
        };
        Ok(if is_type { Terminal::TypeName(word.into()) } else { name })
    }

    /// A keyword or an operator.
    fn fixed(&mut self, token: &'a Token) -> Result<Terminal, Diagnostic> {
        if let Some(terminal) = self.fixed.get(&*token.text) {
            return Ok(terminal.clone());
        }
        let is_directive = token.text.starts_with('#');
        let lexer = <Lexer as LangLexer>::new(&token.text, &ParseOptions::default());
        let mut lexed = lexer.run(ParseContext::default()).filter(|_| !is_directive);
        let (Some(Ok((_, terminal, _))), None) = (lexed.next(), lexed.next()) else {
            let shown: String = token.text.chars().take_while(|&c| c != '\n').take(40).collect();
            return Err(token.error(format!("`{shown}` has no meaning in GLSL")));
        };
        self.fixed.insert(&token.text, terminal.clone());
        Ok(terminal)
    }
}

/// Not after `=` or an operator, where two words in a row mean that a `;` is missing.
fn starts_declaration(previous: Option<&Terminal>) -> bool {
    use Terminal::*;
    matches!(
        previous,
        None | Some(
            Semicolon
                | LeftBrace
                | RightBrace
                | LeftParen
                | RightParen
                | Comma
                | Colon
                | Else
                | Do
                | Const
                | In
                | Out
                | InOut
                | Uniform
                | Buffer
                | Shared
                | Attribute
                | Varying
                | Centroid
                | Patch
                | Sample
                | Flat
                | Smooth
                | NoPerspective
                | Coherent
                | Volatile
                | Restrict
                | ReadOnly
                | WriteOnly
                | Subroutine
        )
    )
}

//! Writes a shader as Vulkan GLSL. What has no GLSL form is refused by name.
//!
//! ```text
//! loop {
//!   %i.1 = phi b0: 0, b4: %i.2
//!   %5 = ige %i.1, 6                  for (int i = 0; i < 6; i++) {
//!   if %5 { break }             =>        o[i] = 1.0;
//!   %7 = imul %i.1, 4                 }
//!   @store_ssbo (1.0, 1, %7)
//!   %i.2 = iadd %i.1, 1
//! }
//! ```
//!
//! In reading order:
//!
//! | file | job |
//! |---|---|
//! | `prepare`, `samplers` | structurize a copy of the module, and take it out of SSA |
//! | `interface` | declares all that is global: inputs, outputs, buffers, textures and structs |
//! | `signatures` | tells parameters that are values from those that are variables |
//! | `address`, `place` | turn byte offsets and derefs into members and elements |
//! | `inference` | gives each value a type |
//! | `body` | turns instructions into expressions and statements |
//! | `statement` | finds `for` and `while`, places declarations, and prints |
//! | `extensions` | names those that the text needs |

mod address;
mod body;
mod expression;
mod extensions;
mod forms;
mod helpers;
mod inference;
mod interface;
mod literal;
mod names;
mod place;
mod prepare;
mod refusal;
mod samplers;
mod signatures;
mod statement;
mod types;

use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Module;
use serde::{Deserialize, Serialize};

pub use interface::Stage;

use helpers::Helpers;
use inference::Types;
use interface::Interface;
use refusal::{Remedy, Written};
use signatures::Signatures;

/// How deep `if`s and loops may nest. Statements are a tree, which is walked by recursion.
pub const NESTING: usize = 200;

/// What every part of the writer knows.
struct Shader<'a> {
    module: &'a Module,
    interface: Interface,
    signatures: Signatures,
}

/// A shader's text. Nothing in that says its stage, so a compiler has to be told.
#[derive(Serialize, Deserialize)]
pub struct Glsl {
    pub text: String,
    pub stage: Stage,
}

pub fn write(module: &Module) -> Result<Glsl, Diagnostic> {
    let mut remedies = Vec::new();
    loop {
        let refusal = match write_with(module, &remedies) {
            Ok(glsl) => return Ok(glsl),
            Err(refusal) => refusal,
        };
        match refusal.remedy {
            Some(remedy) if !remedies.contains(&remedy) => remedies.push(remedy),
            _ => return Err(Diagnostic::at(refusal.span, refusal.message)),
        }
    }
}

fn write_with(original: &Module, remedies: &[Remedy]) -> Written<Glsl> {
    let stage = Stage::of(original)?;
    let prepared = prepare::prepare(original, remedies.contains(&Remedy::Inline))?;
    let module = &prepared.module;
    let mut interface = Interface::of(module, stage, remedies)?;
    let signatures = Signatures::of(module, &mut interface.names)?;
    let mut shader = Shader { module, interface, signatures };
    let types = Types::infer(&shader, &prepared.first_added);
    shader.interface.buffers.choose_types_of_words(module, &types);

    let mut helpers = Helpers::default();
    let mut functions = Vec::new();
    for &index in &shader.signatures.callees_first {
        let first_added = prepared.first_added[index];
        functions.push(body::write(&shader, &types, index, first_added, &mut helpers)?);
    }
    if !shader.signatures.has_main {
        functions.push("// Vulkan needs one, and the source has none.\nvoid main() {\n}\n".into());
    }

    let mut parts = shader.interface.declarations(module)?;
    parts.extend(helpers.definitions);
    parts.extend(functions);
    let code = parts.join("\n");
    let extensions = extensions::directives(&code, &shader.interface.extensions());
    Ok(Glsl { text: format!("#version 450\n{extensions}\n{code}"), stage })
}

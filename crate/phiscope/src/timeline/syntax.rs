//! The three syntaxes, as the user chooses among them.

use phiscope_back_glsl::Glsl;
use phiscope_core::ir::{Module, Notation};
use phiscope_core::text::{ShortForm, print_mesa, print_short, print_textbook};
use phiscope_core::verify::Violation;
use phiscope_protocol::{Error, Syntax};
use rustc_hash::FxHashMap;

use super::source::error_of;

pub fn print_in(syntax: Syntax, module: &Module) -> String {
    match syntax {
        Syntax::Mesa => print_mesa(module),
        Syntax::Textbook => print_textbook(module),
        _ => print_short(module),
    }
}

/// GLSL is no syntax of the IR's: it does not read back the same, and not every module has it.
pub fn write_glsl(module: &Module) -> Result<Glsl, Error> {
    phiscope_back_glsl::write(module).map_err(error_of)
}

/// Mesa's syntax is too wide for a graph or a sentence, so there the short form stands in.
pub fn notation_for(syntax: Syntax) -> Notation {
    if syntax == Syntax::Textbook { Notation::Textbook } else { Notation::Short }
}

/// The verifier calls values by their short names. This puts in those that the reader is shown.
pub fn reword(violations: &mut [Violation], module: &Module) {
    if module.notation == Notation::Short {
        return;
    }
    for group in violations.chunk_by_mut(|first, second| first.function == second.function) {
        let func = &module.functions[group[0].function];
        let form = ShortForm::new(module, func);
        let mut names = FxHashMap::default();
        for (value, _) in func.insts.iter().filter(|(_, inst)| inst.has_result()) {
            names.insert(func.value_name(value).to_string(), value);
        }
        for violation in group {
            let words = violation.message.split(' ').map(|word| {
                let name = word.trim_end_matches([',', ';', ':', '.', ')']);
                match names.get(name) {
                    Some(&value) => word.replacen(name, &form.name(value), 1),
                    None => word.to_owned(),
                }
            });
            violation.message = words.collect::<Vec<_>>().join(" ");
        }
    }
}

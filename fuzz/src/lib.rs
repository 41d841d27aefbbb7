//! What every fuzz target does with a module that was read.

use phiscope_core::ir::Module;
use phiscope_core::text::{print_mesa, print_short, read};
use phiscope_core::verify::verify;

/// The page verifies and prints whatever was read, valid or not, and people paste that text back.
pub fn verify_and_print(module: &Module) {
    verify(module);
    for text in [print_mesa(module), print_short(module)] {
        _ = read(&text);
    }
}

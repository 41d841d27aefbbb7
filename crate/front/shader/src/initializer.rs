//! A constant as the initializer of a variable.

use phiscope_core::ir::Initializer;

use crate::types::{Shape, Type};

/// `leaves` has the bits of each component. `None` for a struct, for which NIR's text has no form.
pub fn initializer(ty: &Type, leaves: &[&[u64]]) -> Option<Initializer> {
    Some(Initializer::parse(&text_of(ty, leaves)?, &ty.name))
}

fn text_of(ty: &Type, leaves: &[&[u64]]) -> Option<String> {
    let mut items = Vec::new();
    match (&ty.shape, leaves) {
        (Shape::Vector(_, size), &[components]) => {
            for &bits in components {
                // Floats too, as a decimal would be taken for a rounded one.
                items.push(if size.bits == 1 {
                    (bits != 0).to_string()
                } else {
                    format!("{bits:#x}")
                });
            }
        }
        (Shape::Array { element, .. }, _) => {
            for part in leaves.chunks(element.leaf_count.max(1)) {
                items.push(text_of(element, part)?);
            }
        }
        _ => return None,
    }
    Some(format!("{{ {} }}", items.join(", ")))
}

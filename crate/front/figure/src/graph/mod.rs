//! Bare graphs: nodes and edges, with no code. `docs/graphs.md` shows what is read.
//!
//! | file | job |
//! |---|---|
//! | `dot_grammar`, `list_grammar` | the syntax of Graphviz, and of lists of edges |
//! | `dot`, `list` | what each means, as a `digraph` |
//! | `dumps` | the names and functions in the Graphviz that LLVM and gcc write |
//! | `lower` | picks the entry, and makes a block of each node |
//! | `source` | lines and columns |

mod digraph;
mod dot;
mod dot_grammar;
mod dumps;
mod list;
mod list_grammar;
mod lower;
mod source;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::{RunConventions, Translation};
use phiscope_core::ir::Module;

use source::Source;

/// Also for a graph with a mistake in it, so that [`read`] can point at that.
pub fn is_graph(text: &str) -> bool {
    dot::is_dot(text) || list::is_list(text)
}

pub fn read(text: &str) -> Result<Translation, Diagnostic> {
    let mut source = Source::new(text);
    let graphs =
        if dot::is_dot(text) { dot::read(&mut source)? } else { vec![list::read(&mut source)?] };
    let functions = lower::functions(&graphs, &mut source)?;
    let translation = Translation {
        module: Module { functions, ..Module::default() },
        notes: source.into_notes(),
        conventions: RunConventions::figure(),
        ..Translation::default()
    };
    translation.checked()
}

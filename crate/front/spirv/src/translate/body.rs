//! What is kept while one function is translated.

use std::rc::Rc;

use phiscope_core::front::Names;
use phiscope_core::ir::{Block, Span, Value};
use phiscope_front_shader::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::meaning::Meaning;
use crate::{Id, Leaves};

#[derive(Default)]
pub struct Body {
    pub is_entry_point: bool,
    pub parameter_count: usize,
    /// Where the caller wants a result that has several leaves.
    pub result_pointer: Option<Value>,
    pub definitions: FxHashMap<Id, Definition>,
    pub variable_names: Names,
    pub block_names: Names,
    /// The block of each label that has been mentioned.
    pub blocks: FxHashMap<Id, Block>,
    pub started_labels: FxHashSet<Id>,
    pub current_label: Id,
    /// The block that each edge leaves from. A switch is a chain of blocks under one label.
    pub edges: FxHashMap<Edge, Block>,
    pub pending_phis: Vec<PendingPhi>,
}

#[derive(Clone)]
pub struct Definition {
    pub ty: Rc<Type>,
    pub meaning: Meaning,
}

/// Between two labels.
#[derive(PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: Id,
    pub to: Id,
}

/// A phi gets its sources last, as they may be defined below it.
pub struct PendingPhi {
    pub label: Id,
    pub leaves: Leaves,
    /// Each value, and the label that it comes from.
    pub sources: Vec<[Id; 2]>,
    pub span: Span,
}

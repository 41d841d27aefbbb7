//! One walk over the tree, which checks types and writes IR.
//!
//! An error is only a cause until it reaches [`lower`], which adds the place where the walk stood.
//! To read on, start with `statements.rs` and `expressions.rs`.

mod access;
mod blocks;
mod built_in_variables;
mod calls;
mod constants;
mod constructors;
mod declarations;
mod entry;
mod expressions;
mod finish;
mod function_table;
mod functions;
mod globals;
mod interface;
mod loops;
mod operators;
mod overloads;
mod qualifiers;
mod reference;
mod scopes;
mod shadertoy;
mod specifiers;
mod statements;
mod switch;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use glsl_lang::ast::{ExternalDeclarationData, Node, NodeContent};
use phiscope_core::error::Diagnostic;
use phiscope_core::front::{Names, Translation};
use phiscope_core::ir::{Builder, Module, Span};
use phiscope_core::limits;
use phiscope_front_shader::Read;

use crate::Stage;
use crate::parse::{Syntax, too_deep};
use crate::preprocess::Version;
use entry::{Entry, WaitingEntry};
use function_table::FunctionTable;
use functions::Body;
use globals::Globals;
use scopes::Scopes;

pub fn lower(
    syntax: &Syntax,
    version: Version,
    stage: Option<Stage>,
) -> Result<Translation, Diagnostic> {
    let entry = Entry::of(syntax)?;
    let mut known = Hindsight::default();
    loop {
        let mut lowering = Lowering::new(syntax, version, stage, entry, &known);
        let result = lowering.unit().map_err(|cause| Diagnostic::at(lowering.span, cause));
        let found = lowering.hindsight();
        if found == known {
            return result.map(|()| lowering.finish());
        }
        known = found;
    }
}

/// What is known only at the end of a shader, but decides earlier code. Where a shader has any of
/// it, it is lowered again.
#[derive(Default, PartialEq)]
struct Hindsight {
    /// The specialization constants that keep their defaults, as one that sizes an array must.
    frozen: BTreeSet<u32>,
    /// The numbers of buffers, textures and images, where they are not the usual ones.
    resource_numbers: BTreeMap<usize, u64>,
    /// Those of Shadertoy's channels that are used as only a cube map can be.
    cube_channels: BTreeSet<String>,
}

struct Lowering<'a> {
    syntax: &'a Syntax,
    version: Version,
    stage: Option<Stage>,
    entry: Entry<'a>,
    known: &'a Hindsight,

    module: Module,
    notes: Vec<Diagnostic>,
    /// Outside a function it is the entry's, whose first code gives the globals their values.
    builder: Builder,
    body: Body<'a>,
    waiting_entry: Option<WaitingEntry<'a>>,
    scopes: Scopes,
    functions: FunctionTable,
    globals: Globals,
    type_names: Names,

    /// Where the walk stands.
    span: Span,
    depth: usize,
    /// What is left of [`limits::GLSL_WORK`].
    budget: usize,
}

impl<'a> Lowering<'a> {
    fn new(
        syntax: &'a Syntax,
        version: Version,
        stage: Option<Stage>,
        entry: Entry<'a>,
        known: &'a Hindsight,
    ) -> Self {
        let mut builder = Builder::new("");
        builder.set_span(syntax.span_of(&entry.definition.prototype.name));
        builder.current_block();
        Self {
            syntax,
            version,
            stage,
            entry,
            known,
            module: Module::default(),
            notes: Vec::new(),
            builder,
            body: Body::default(),
            waiting_entry: None,
            scopes: Scopes::default(),
            functions: FunctionTable::default(),
            globals: Globals::default(),
            type_names: Names::default(),
            span: Span::None,
            depth: 0,
            budget: limits::GLSL_WORK,
        }
    }

    fn unit(&mut self) -> Read {
        for declaration in &self.syntax.unit.0 {
            match &declaration.content {
                ExternalDeclarationData::Declaration(declaration) => {
                    self.declaration(declaration)?
                }
                ExternalDeclarationData::FunctionDefinition(function) => self.function(function)?,
                // The preprocessor has left none.
                ExternalDeclarationData::Preprocessor(_) => {}
            }
        }
        self.entry_body()?;
        self.check_calls()?;
        self.assign_locations();
        Ok(())
    }

    fn hindsight(&self) -> Hindsight {
        let frozen = self.known.frozen.union(&self.globals.frozen).copied().collect();
        let cube_channels =
            self.known.cube_channels.union(&self.globals.cube_channels).cloned().collect();
        Hindsight {
            frozen,
            resource_numbers: self.globals.unusual_resource_numbers(),
            cube_channels,
        }
    }

    /// A shader that shows no sign of its stage is most likely a fragment shader.
    fn stage(&self) -> Stage {
        self.stage.unwrap_or(Stage::Fragment)
    }

    /// Errors and instructions are this node's from now on.
    fn at<T: NodeContent>(&mut self, node: &Node<T>) {
        self.move_to(self.syntax.span_of(node));
    }

    fn move_to(&mut self, span: Span) {
        self.span = span;
        self.builder.set_span(span);
    }

    /// The walk recurses, so each level is counted.
    fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth >= limits::GLSL_NESTING {
            return Err(too_deep());
        }
        self.depth += 1;
        let result = walk(self);
        self.depth -= 1;
        result
    }

    /// A few words can move an array of a billion elements, so each part is paid for.
    fn spend(&mut self, parts: usize) -> Read {
        self.budget = self.budget.checked_sub(parts).ok_or_else(|| {
            format!("a shader may load, store and pass {} values in all", limits::GLSL_WORK)
        })?;
        Ok(())
    }

    /// Checks code that never runs, and keeps none of its instructions.
    fn discarding<T>(&mut self, walk: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let block = self.builder.current_block();
        let block_count = self.builder.func.layout.len();
        let insts = std::mem::take(&mut self.builder.func[block].insts);
        let before = self.builder.func[block].clone();
        self.builder.func[block].jump = None;
        let result = walk(self);
        self.builder.func.layout.truncate(block_count);
        self.builder.func[block] = before;
        self.builder.func[block].insts = insts;
        self.builder.reopen(Some(block));
        result
    }

    fn note(&mut self, message: impl Into<String>) {
        self.notes.push(Diagnostic::at(self.span, message));
    }
}

//! The shader's own functions, and which calls which.

use phiscope_core::front::Names;
use phiscope_core::ir::{self, Span};
use phiscope_front_shader::Read;
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::built_ins::{Direction, Signature};
use crate::types::is_opaque;

/// By name, the positions of functions in the table.
pub type Overloads = FxHashMap<String, Vec<usize>>;

#[derive(Default)]
pub struct FunctionTable {
    all: Vec<Declared>,
    pub visible: Overloads,
    ir_names: Names,
    pub entry: usize,
    /// Those that the globals' initializers make.
    global_calls: Vec<Call>,
}

struct Declared {
    name: String,
    /// Overloads are numbered.
    ir_name: String,
    signature: Signature,
    is_defined: bool,
    calls: Vec<Call>,
}

#[derive(Clone, Copy)]
struct Call {
    callee: usize,
    span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    InProgress,
    Done,
}

impl FunctionTable {
    pub fn has(&self, name: &str) -> bool {
        self.visible.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.visible.keys().map(String::as_str)
    }

    pub fn overloads(&self, name: &str) -> Vec<usize> {
        self.visible.get(name).cloned().unwrap_or_default()
    }

    pub fn signature(&self, id: usize) -> Signature {
        self.all[id].signature.clone()
    }

    /// The same parameter types declare the same function again.
    pub fn declare(&mut self, name: &str, signature: Signature) -> Read<usize> {
        for id in self.overloads(name) {
            let earlier = &self.all[id].signature;
            let mut pairs = earlier.parameters.iter().zip(&signature.parameters);
            if earlier.parameters.len() != signature.parameters.len()
                || pairs.clone().any(|(old, new)| old.ty.name != new.ty.name)
            {
                continue;
            }
            if earlier.result.name != signature.result.name {
                return Err(format!("`{name}` was declared with another result type"));
            }
            if pairs.any(|(old, new)| old.direction != new.direction) {
                return Err(format!("`{name}` was declared with other `in` and `out` parameters"));
            }
            return Ok(id);
        }
        let id = self.all.len();
        let ir_name = self.ir_names.unique(name);
        self.all.push(Declared {
            name: name.into(),
            ir_name,
            signature,
            is_defined: false,
            calls: vec![],
        });
        self.visible.entry(name.into()).or_default().push(id);
        Ok(id)
    }

    /// Returns its name in the IR.
    pub fn define(&mut self, id: usize) -> Read<String> {
        let function = &mut self.all[id];
        if function.is_defined {
            return Err(format!("`{}` already has a body", function.name));
        }
        function.is_defined = true;
        Ok(function.ir_name.clone())
    }

    /// The first call that `root` leads to whose callee has no body, or is already running.
    fn first_wrong_call(&self, root: usize) -> Option<Call> {
        let mut visits = vec![Visit::NotYet; self.all.len()];
        visits[root] = Visit::InProgress;
        let mut stack = vec![(root, self.all[root].calls.iter())];
        while let Some((function, calls)) = stack.last_mut() {
            let Some(&call) = calls.next() else {
                visits[*function] = Visit::Done;
                stack.pop();
                continue;
            };
            if visits[call.callee] == Visit::InProgress || !self.all[call.callee].is_defined {
                return Some(call);
            }
            if visits[call.callee] == Visit::NotYet {
                visits[call.callee] = Visit::InProgress;
                stack.push((call.callee, self.all[call.callee].calls.iter()));
            }
        }
        None
    }
}

impl Lowering<'_> {
    /// Returns the callee's name in the IR.
    pub fn note_call(&mut self, callee: usize) -> String {
        let calls = match self.body.id {
            Some(caller) => &mut self.functions.all[caller].calls,
            None => &mut self.functions.global_calls,
        };
        calls.push(Call { callee, span: self.span });
        self.functions.all[callee].ir_name.clone()
    }

    /// What the entry can reach must have a body, and must not call itself.
    pub fn check_calls(&mut self) -> Read {
        let table = &mut self.functions;
        let entry = table.entry;
        table.all[entry].calls.append(&mut table.global_calls);

        if let Some(call) = table.first_wrong_call(entry) {
            self.span = call.span;
            let Declared { name, is_defined, .. } = &table.all[call.callee];
            return Err(match is_defined {
                true => format!("`{name}` comes to call itself, and GLSL allows no recursion"),
                false => format!("`{name}` is declared, but has no body"),
            });
        }
        let mut calls = table.all.iter().flat_map(|function| &function.calls);
        if let Some(call) = calls.find(|call| call.callee == entry) {
            self.span = call.span;
            return Err(format!(
                "`{}` is where a run starts, so it cannot be called",
                table.all[entry].name
            ));
        }
        for function in table.all.iter().filter(|function| !function.is_defined) {
            let signature = ir::Signature::new(parameter_count(&function.signature));
            self.module
                .declarations
                .push(ir::Declaration { name: function.ir_name.clone(), signature });
        }
        Ok(())
    }
}

fn parameter_count(signature: &Signature) -> usize {
    let mut count = usize::from(signature.result.leaf_count > 1);
    for parameter in &signature.parameters {
        let is_by_value = parameter.direction == Direction::In && !is_opaque(&parameter.ty);
        count = count.saturating_add(if is_by_value { parameter.ty.leaf_count } else { 1 });
    }
    count
}

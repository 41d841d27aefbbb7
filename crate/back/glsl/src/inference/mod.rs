//! Gives a type to each value, which in the IR is only bits. So do the variables of phis, and the
//! parameters and results of functions.
//!
//! Any answer is right, as a cast is written wherever two types differ. A good one needs few.
//! First the known types flow forward, from a value to those that copy it. Then what is left takes
//! the type that its first user wants, and passes that on both ways.

mod constraints;

use phiscope_core::ir::{Function, Local, Scalar, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Shader;
use crate::types::is_integer;
use constraints::Constraints;

/// Each but a parameter's is of the function with this index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Value(usize, Value),
    Local(usize, Local),
    Parameter { function: usize, number: usize },
    Result(usize),
}

#[derive(Default)]
pub struct Types {
    known: FxHashMap<Node, Scalar>,
    /// The variables whose declared types do not count.
    retyped: FxHashSet<Node>,
}

impl Types {
    /// `first_added` has, for each function, the first local that was made for the export.
    pub fn infer(shader: &Shader, first_added: &[Local]) -> Self {
        let mut open = FxHashSet::default();
        for (function, func) in shader.module.functions.iter().enumerate() {
            open.extend(open_locals(func).into_iter().map(|local| Node::Local(function, local)));
        }
        let constraints = Constraints::of(shader, &open);
        let first_guess = Self::solve(&constraints);

        // The program's own variables keep their types, unless they hold nothing but floats.
        let used_as_integers = constraints.used_as_integers();
        open.retain(|&node| {
            let is_added =
                matches!(node, Node::Local(function, local) if local >= first_added[function]);
            let mut loads = constraints.forward.get(&node).into_iter().flatten();
            let is_float = first_guess.of(node) == Scalar::Float;
            is_added || (is_float && !loads.any(|load| used_as_integers.contains(load)))
        });
        let types = Self::solve(&Constraints::of(shader, &open));
        Self { retyped: open, ..types }
    }

    fn solve(constraints: &Constraints) -> Self {
        let mut types = Self::default();
        for &(node, scalar) in &constraints.given {
            types.known.insert(node, scalar);
        }
        for &(node, _) in &constraints.given {
            types.spread(node, constraints, &[&constraints.forward]);
        }
        let both_ways = [&constraints.forward, &constraints.backward];
        for &(node, scalar) in &constraints.wanted {
            types.settle(node, scalar, constraints);
            types.spread(node, constraints, &both_ways);
        }
        for &(node, _) in &constraints.given {
            types.spread(node, constraints, &both_ways);
        }
        types
    }

    pub fn of(&self, node: Node) -> Scalar {
        self.known.get(&node).copied().unwrap_or(Scalar::Int)
    }

    pub fn of_local(&self, function: usize, local: Local, declared: &Type) -> Type {
        let node = Node::Local(function, local);
        match declared.as_vector() {
            Some((_, size)) if self.retyped.contains(&node) => Type::vector(self.of(node), size),
            _ => declared.clone(),
        }
    }

    /// Returns whether it had no type, and can have this one.
    fn settle(&mut self, node: Node, scalar: Scalar, constraints: &Constraints) -> bool {
        let fits = is_integer(scalar) || !constraints.integers.contains(&node);
        if !fits || self.known.contains_key(&node) {
            return false;
        }
        self.known.insert(node, scalar);
        true
    }

    fn spread(&mut self, start: Node, all: &Constraints, edges: &[&FxHashMap<Node, Vec<Node>>]) {
        let Some(&scalar) = self.known.get(&start) else { return };
        let mut worklist = vec![start];
        while let Some(node) = worklist.pop() {
            for &next in edges.iter().filter_map(|edges| edges.get(&node)).flatten() {
                if self.settle(next, scalar, all) {
                    worklist.push(next);
                }
            }
        }
    }
}

/// A pass declares each variable that it makes as `int`, whatever that holds. These are the ones
/// whose type can change, as they are only loaded and stored whole.
fn open_locals(func: &Function) -> FxHashSet<Local> {
    let is_plain_int = |&local: &Local| {
        let variable = &func.locals[local];
        matches!(variable.ty, Type::Vector(Scalar::Int, _)) && variable.initializer.is_none()
    };
    let mut open: FxHashSet<_> = func.locals.keys().filter(is_plain_int).collect();
    for (_, value) in func.placed() {
        let first = usize::from(func.accessed_local(value).is_some());
        for operand in &func[value].operands[first..] {
            if let Some(local) = func.addressed_local(operand.value) {
                open.remove(&local);
            }
        }
    }
    open
}

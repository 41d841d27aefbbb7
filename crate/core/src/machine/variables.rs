//! Memory that is reached through derefs. Dumps give no layouts, so a variable is a tree that
//! grows a node for each field or element that is touched, and a pointer is a node's number.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::buffers::Sharing;
use super::oracle::{key_of, mix};
use super::plan::SystemValue;
use super::{Location, Observation, Oracle, Outcome, Site};
use crate::ir::{Mode, Size, Table, Variable};
use crate::opcode::Cell;

crate::id!(Node);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    Private,
    Input,
    Output,
    System(SystemValue),
    /// The same for all lanes, and not observed.
    Common,
    Storage,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pointer {
    pub node: Node,
    pub component: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Field(Arc<str>),
    Element(u64),
}

#[derive(Default)]
pub(super) struct Variables<'a> {
    nodes: Table<Node, NodeData<'a>>,
    roots: FxHashMap<u64, Node>,
    children: FxHashMap<(Node, Part), Node>,
}

struct NodeData<'a> {
    class: Class,
    lane: usize,
    /// A root's part is its name.
    part: Part,
    parent: Option<Node>,
    children: Vec<Node>,
    /// The same for the same path in another module.
    key: u64,
    source: Source<'a>,
    written: SmallVec<[Option<Written>; 1]>,
    sharing: Sharing,
}

#[derive(Clone, Copy)]
struct Written {
    cell: Cell,
    bits: u8,
    site: Site,
    order: u64,
}

/// What a node holds before it is written.
#[derive(Clone)]
enum Source<'a> {
    Undefined,
    Seeded(u64),
    Initializer(&'a Variable, Vec<u64>),
}

impl Class {
    pub fn of_mode(mode: &Mode) -> Self {
        match mode {
            Mode::ShaderIn | Mode::System => Self::Input,
            Mode::ShaderOut => Self::Output,
            _ if mode.is_temporary() => Self::Private,
            _ if mode.may_be_storage() => Self::Storage,
            _ => Self::Common,
        }
    }

    pub fn is_per_lane(self) -> bool {
        !matches!(self, Self::Common | Self::Storage)
    }
}

impl Pointer {
    /// No address that a shader computes has these top bits.
    const TAG: u64 = 0xfff5 << 48;

    pub fn to_bits(self) -> u64 {
        Self::TAG | u64::from(self.component) << 32 | u64::from(self.node.0)
    }
}

impl From<Node> for Pointer {
    fn from(node: Node) -> Self {
        Self { node, component: 0 }
    }
}

/// What tells a variable from others, leaving out the number that Mesa gives a clashing name.
pub(super) fn identity(variable: &Variable) -> String {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let numbered = variable.name.rsplit_once(['#', '@']).filter(|(_, number)| is_number(number));
    let name = numbered.map_or(&*variable.name, |(name, _)| name);
    format!("{} {name} {}", variable.ty, variable.location.as_deref().unwrap_or_default())
        .trim_end()
        .to_owned()
}

impl<'a> Variables<'a> {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn pointer(&self, bits: u64) -> Option<Pointer> {
        let pointer = Pointer { node: Node(bits as u32), component: (bits >> 32) as u8 & 15 };
        (pointer.to_bits() == bits && self.nodes.get(pointer.node).is_some()).then_some(pointer)
    }

    pub fn key(&self, pointer: Pointer) -> u64 {
        mix(self.nodes[pointer.node].key, pointer.component.into())
    }

    /// Storing an undefined value assigns too.
    pub fn is_assigned(&self, pointer: Pointer) -> bool {
        !self.nodes[pointer.node].written.is_empty()
    }

    /// `instance` tells apart the copies of one variable. With `is_fresh` it loses what it held.
    pub fn root(
        &mut self,
        instance: u64,
        variable: &'a Variable,
        class: Class,
        lane: usize,
        is_fresh: bool,
    ) -> Node {
        let source = |key| match class {
            _ if variable.initializer.is_some()
                && class != Class::Storage
                && variable.mode != Mode::Uniform =>
            {
                Source::Initializer(variable, Vec::new())
            }
            Class::Private | Class::Output => Source::Undefined,
            Class::Input => Source::Seeded(mix(key, lane as u64)),
            _ => Source::Seeded(key),
        };
        if let Some(&known) = self.roots.get(&instance) {
            if is_fresh {
                self.reset(known, source(0));
            }
            return known;
        }
        let key = if class == Class::Private { 0 } else { key_of(&identity(variable)) };
        let name = if class == Class::Private {
            variable.name.as_str().into()
        } else {
            identity(variable).into()
        };
        self.add_root(instance, NodeData::new(class, lane, Part::Field(name), key, source(key)))
    }

    /// The memory behind a descriptor or an address.
    pub fn behind(&mut self, address: u64, class: Class) -> Node {
        let key = mix(address, 0);
        self.roots.get(&key).copied().unwrap_or_else(|| {
            let name = Part::Field(format!("the memory at {:#x}", address as u32).into());
            self.add_root(key, NodeData::new(class, 0, name, key, Source::Seeded(key)))
        })
    }

    fn add_root(&mut self, instance: u64, data: NodeData<'a>) -> Node {
        let node = self.nodes.push(data);
        self.roots.insert(instance, node);
        node
    }

    pub fn child(&mut self, parent: Node, part: Part) -> Node {
        *self.children.entry((parent, part)).or_insert_with_key(|(_, part)| {
            let above = &self.nodes[parent];
            let data = NodeData::new(
                above.class,
                above.lane,
                part.clone(),
                mix(above.key, part.key()),
                above.source.child(part),
            );
            let node = self.nodes.push(NodeData { parent: Some(parent), ..data });
            self.nodes[parent].children.push(node);
            node
        })
    }

    /// A step along the array that `node` is an element of.
    pub fn sibling(&mut self, node: Node, distance: u64) -> Node {
        match (&self.nodes[node].part, self.nodes[node].parent) {
            _ if distance == 0 => node,
            (&Part::Element(index), Some(parent)) => {
                self.child(parent, Part::Element(index.wrapping_add(distance)))
            }
            _ => self.child(node, Part::Element(distance)),
        }
    }

    pub fn load(
        &mut self,
        pointer: Pointer,
        at: u8,
        bits: u8,
        is_float: bool,
        lane: usize,
        oracle: &mut Oracle,
    ) -> Result<Cell, SystemValue> {
        let (node, at) = (&mut self.nodes[pointer.node], pointer.component + at);
        node.sharing.touch(lane, false);
        match (node.written.get(usize::from(at)), node.class) {
            (Some(Some(written)), _) => Ok(written.cell),
            (_, Class::System(value)) => Err(value),
            _ => Ok(node.source.cell(at, bits, is_float, oracle)),
        }
    }

    pub fn store(
        &mut self,
        pointer: Pointer,
        at: u8,
        cell: Cell,
        bits: u8,
        site: Site,
        order: u64,
    ) {
        let (node, at) = (&mut self.nodes[pointer.node], usize::from(pointer.component + at));
        node.sharing.touch(site.lane, true);
        while node.written.len() <= at {
            node.written.push(None);
        }
        node.written[at] = Some(Written { cell, bits, site, order });
    }

    /// Copies a whole array or struct.
    pub fn copy(&mut self, to: Node, from: Node, site: Site, order: u64) {
        let is_within = |inner: Node, outer| {
            std::iter::successors(Some(inner), |&node| self.nodes[node].parent)
                .any(|node| node == outer)
        };
        if is_within(to, from) || is_within(from, to) {
            return;
        }
        self.reset(to, self.nodes[from].source.clone());
        let mut pending = vec![(to, from)];
        while let Some((to, from)) = pending.pop() {
            let copied = |old: &Option<Written>| old.map(|old| Written { site, order, ..old });
            self.nodes[to].written = self.nodes[from].written.iter().map(copied).collect();
            self.nodes[to].source = self.nodes[from].source.clone();
            for child in self.nodes[from].children.clone() {
                pending.push((self.child(to, self.nodes[child].part.clone()), child));
            }
        }
    }

    fn reset(&mut self, node: Node, source: Source<'a>) {
        let mut pending: SmallVec<[_; 1]> = [(node, source)].into();
        while let Some((node, source)) = pending.pop() {
            pending.extend(
                self.nodes[node]
                    .children
                    .iter()
                    .map(|&child| (child, source.child(&self.nodes[child].part))),
            );
            self.nodes[node].written.clear();
            self.nodes[node].source = source;
        }
    }

    pub fn report(&self, outcome: &mut Outcome, oracle: &mut Oracle) {
        for (node, data) in self.nodes.iter() {
            outcome.lanes_talked |= !data.class.is_per_lane() && data.sharing.lanes_talked();
            let observed = data
                .written
                .iter()
                .zip(0..)
                .filter(|_| matches!(data.class, Class::Output | Class::Storage));
            for (Written { cell, bits, site, order }, component) in
                observed.filter_map(|(written, at)| Some(((*written)?, at)))
            {
                let lane = (data.class == Class::Output).then_some(data.lane);
                let initial = data.source.cell(component, bits, false, oracle);
                let observation = Observation::new(cell, bits, initial, site, order);
                outcome.written.insert(
                    Location::Variable { lane, path: self.path(node), component },
                    observation,
                );
            }
        }
    }

    pub fn path(&self, node: Node) -> String {
        let nodes =
            std::iter::successors(Some(&self.nodes[node]), |data| Some(&self.nodes[data.parent?]));
        nodes.take(64).fold(String::new(), |rest, data| match (&data.part, data.parent) {
            (Part::Field(name), None) => format!("{name}{rest}"),
            (Part::Field(name), _) => format!(".{name}{rest}"),
            (Part::Element(index), _) => format!("[{index}]{rest}"),
        })
    }
}

impl Observation {
    pub(super) fn new(cell: Cell, size: u8, initial: Cell, writer: Site, order: u64) -> Self {
        let defined = cell.map_or(0, |_| Size { bits: size, width: 1 }.mask());
        Self { bits: cell.unwrap_or(0) & defined, defined, size, initial, writer, order }
    }
}

impl<'a> NodeData<'a> {
    fn new(class: Class, lane: usize, part: Part, key: u64, source: Source<'a>) -> Self {
        let (parent, children, written, sharing) = Default::default();
        Self { class, lane, part, parent, children, key, source, written, sharing }
    }
}

impl Part {
    fn key(&self) -> u64 {
        match self {
            Self::Field(name) => key_of(name),
            Self::Element(index) => *index,
        }
    }
}

impl Source<'_> {
    fn child(&self, part: &Part) -> Self {
        match (self, part) {
            (&Self::Seeded(key), _) => Self::Seeded(mix(key, part.key())),
            (Self::Initializer(variable, path), Part::Element(index)) => {
                Self::Initializer(variable, [path, &[*index][..]].concat())
            }
            _ => Self::Undefined,
        }
    }

    fn cell(&self, component: u8, bits: u8, is_float: bool, oracle: &mut Oracle) -> Cell {
        match self {
            Self::Undefined => None,
            Self::Seeded(key) => Some(oracle.value(mix(*key, component.into()), bits, is_float)),
            Self::Initializer(variable, path) => {
                variable.initial_value(path)?.get(usize::from(component)).copied()
            }
        }
    }
}

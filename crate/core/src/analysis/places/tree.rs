//! The places of a function, and what can be asked about them.

use std::sync::Arc;

use crate::ir::{Block, Size, Table, Type, Value, Var, Variable};

crate::id!(Place);

#[derive(Debug)]
pub struct Places {
    pub all: Table<Place, PlaceData>,
    /// The loads and stores of a whole place or of one component, in text order.
    pub accesses: Vec<PlaceAccess>,
    /// What each pointer points at, once that has been worked out.
    pub(super) addresses: Table<Value, Option<Address>>,
}

#[derive(Debug)]
pub struct PlaceData {
    pub var: Var,
    /// The place that is the whole variable.
    pub root: Place,
    pub ty: Type,
    /// What the loads and stores move. `None` if there are none.
    pub size: Option<Size>,
    /// What keeps this place in memory, and with it all places inside.
    pub obstacle: Option<Obstacle>,
    /// Set on the root: the address is used by something other than a load, a store or a deref.
    pub escapes: bool,
    /// `None` for a root.
    part_of: Option<PartOf>,
}

#[derive(Clone, Copy, Debug)]
pub struct PlaceAccess {
    pub place: Place,
    pub block: Block,
    /// The load or the store.
    pub inst: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Escapes,
    Volatile,
    VariableIndex,
    /// A wildcard, or a part that its type does not have.
    NoSuchPart,
    MixedSizes,
}

/// What a pointer points at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Address {
    Whole(Place),
    Component(Place, u8),
    /// Somewhere in this place.
    Within(Place),
    /// Memory that is not the lane's own.
    Elsewhere,
    /// Perhaps a variable whose address escapes.
    Unknown,
}

/// An edge of the tree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct PartOf {
    pub parent: Place,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Field(Arc<str>),
    Element(u64),
}

impl Places {
    pub fn address(&self, pointer: Value) -> Address {
        match self.addresses.get(pointer) {
            Some(&Some(address)) => address,
            _ => Address::Unknown,
        }
    }

    pub fn escapes(&self, place: Place) -> bool {
        let root = self.all[place].root;
        self.all[root].escapes
    }

    pub fn stays_in_memory(&self, place: Place) -> bool {
        let mut outwards = std::iter::successors(Some(place), |&place| self.parent(place));
        outwards.any(|place| self.all[place].obstacle.is_some())
    }

    /// How the source would write it: `table[2].low`.
    pub fn name(&self, place: Place, variable: &Variable) -> String {
        let mut name = variable.name.clone();
        for part in self.path(place) {
            match part {
                Part::Field(field) => name += &format!(".{field}"),
                Part::Element(index) => name += &format!("[{index}]"),
            }
        }
        name
    }

    /// What the variable's initializer puts here, if that can be told.
    pub fn initial_value(&self, place: Place, variable: &Variable) -> Option<Vec<u64>> {
        let mut indices = Vec::new();
        for part in self.path(place) {
            match part {
                Part::Element(index) => indices.push(*index),
                // Dumps do not define their structs, so the order of the fields is unknown.
                Part::Field(_) => return None,
            }
        }
        variable.initial_value(&indices)
    }

    pub(super) fn parent(&self, place: Place) -> Option<Place> {
        self.all[place].part_of.as_ref().map(|part_of| part_of.parent)
    }

    /// The parts that lead from the variable to the place.
    fn path(&self, mut place: Place) -> Vec<&Part> {
        let mut path = Vec::new();
        while let Some(PartOf { parent, part }) = &self.all[place].part_of {
            path.push(part);
            place = *parent;
        }
        path.reverse();
        path
    }
}

impl PlaceData {
    pub(super) fn new(var: Var, root: Place, part_of: Option<PartOf>, ty: &Type) -> Self {
        Self { var, root, ty: ty.clone(), size: None, obstacle: None, escapes: false, part_of }
    }
}

impl Address {
    pub fn place(self) -> Option<Place> {
        match self {
            Self::Whole(place) | Self::Component(place, _) | Self::Within(place) => Some(place),
            Self::Elsewhere | Self::Unknown => None,
        }
    }
}

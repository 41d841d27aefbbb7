//! What each deref points at, for the variables that only this lane can see.
//!
//! A *place* is a variable, or a field or constant-indexed element of a place. A vector is one
//! place; its components are not.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::{Block, DerefStep, Effect, Function, Op, Size, Table, Type, Value, Var, Variable};

crate::id!(Place);

#[derive(Debug)]
pub struct Places {
    pub all: Table<Place, PlaceData>,
    /// The loads and stores of a whole place or of one component, in text order.
    pub accesses: Vec<(Place, Block, Value)>,
    addresses: Table<Value, Option<Address>>,
    roots: FxHashMap<Var, Place>,
    parts: FxHashMap<(Place, Part), Place>,
}

#[derive(Debug)]
pub struct PlaceData {
    pub var: Var,
    pub root: Place,
    /// What the loads and stores move. `None` if there are none.
    pub size: Option<Size>,
    /// What keeps this place in memory, and with it all places inside.
    pub obstacle: Option<Obstacle>,
    /// Set on the root: the address is used by something other than a load, a store or a deref.
    pub escapes: bool,
    parent: Option<(Place, Part)>,
    pub ty: Type,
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Part {
    Field(Arc<str>),
    Element(u64),
}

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

impl Address {
    pub fn place(self) -> Option<Place> {
        match self {
            Self::Whole(place) | Self::Component(place, _) | Self::Within(place) => Some(place),
            Self::Elsewhere | Self::Unknown => None,
        }
    }
}

impl Places {
    pub fn new(func: &Function) -> Self {
        let addresses = func.insts.side_table(None);
        let (all, accesses, roots, parts) = Default::default();
        let mut places = Self { all, accesses, addresses, roots, parts };
        for &block in &func.layout {
            for &value in &func[block].insts {
                places.visit(func, block, value);
            }
            if let Some(condition) = func[block].seam.condition() {
                places.escape(func, condition, Obstacle::Escapes);
            }
        }
        // A place that is accessed both whole and in parts can change without its parts knowing.
        for place in places.all.keys() {
            if places.parent(place).is_some_and(|parent| places.all[parent].size.is_some()) {
                places.lose_track(place, Obstacle::MixedSizes);
            }
        }
        places
    }

    pub fn address(&self, pointer: Value) -> Address {
        self.addresses.get(pointer).copied().flatten().unwrap_or(Address::Unknown)
    }

    pub fn escapes(&self, place: Place) -> bool {
        self.all[self.all[place].root].escapes
    }

    pub fn stays_in_memory(&self, place: Place) -> bool {
        let mut around = std::iter::successors(Some(place), |&place| self.parent(place));
        around.any(|place| self.all[place].obstacle.is_some())
    }

    /// How the source would write it: `table[2].low`.
    pub fn name(&self, place: Place, variable: &Variable) -> String {
        self.path(place).into_iter().fold(variable.name.clone(), |name, part| match part {
            Part::Field(field) => format!("{name}.{field}"),
            Part::Element(index) => format!("{name}[{index}]"),
        })
    }

    /// What the variable's initializer puts here, if that can be told.
    pub fn initial_value(&self, place: Place, variable: &Variable) -> Option<Vec<u64>> {
        let index = |part: &Part| if let Part::Element(index) = part { Some(*index) } else { None };
        variable
            .initial_value(&self.path(place).into_iter().map(index).collect::<Option<Vec<_>>>()?)
    }

    fn parent(&self, place: Place) -> Option<Place> {
        self.all[place].parent.as_ref().map(|(parent, _)| *parent)
    }

    fn path(&self, place: Place) -> Vec<&Part> {
        let first = self.all[place].parent.as_ref();
        let steps = std::iter::successors(first, |(parent, _)| self.all[*parent].parent.as_ref());
        let mut path: Vec<_> = steps.map(|(_, part)| part).collect();
        path.reverse();
        path
    }

    fn visit(&mut self, func: &Function, block: Block, value: Value) {
        let inst = &func[value];
        let followed = match &inst.op {
            Op::Load { .. } => {
                self.access(func, block, value, inst.size);
                true
            }
            Op::Store { .. } => {
                self.access(func, block, value, func[inst.operands[1].value].size);
                true
            }
            Op::Deref(deref) => {
                self.resolve(func, value);
                !matches!(deref.step, DerefStep::Cast(_) | DerefStep::PointerAsArray)
            }
            _ => false,
        };
        for operand in inst.operands.iter().skip(followed.into()) {
            self.escape(func, operand.value, Obstacle::Escapes);
        }
    }

    fn access(&mut self, func: &Function, block: Block, access: Value, size: Size) {
        let pointer = func[access].operands[0].value;
        let (place, whole) = match self.resolve(func, pointer) {
            Address::Whole(place) => (place, size),
            Address::Component(place, _) => {
                let width = self.all[place].ty.as_vector().map_or(1, |(_, size)| size.width);
                if size.width != 1 {
                    self.pin(place, Obstacle::MixedSizes);
                }
                (place, Size { width, ..size })
            }
            _ => return,
        };
        self.accesses.push((place, block, access));
        if *self.all[place].size.get_or_insert(whole) != whole {
            self.pin(place, Obstacle::MixedSizes);
        }
        if matches!(func[access].op, Op::Load { .. }) && func[access].effect() == Effect::Writes {
            self.escape(func, pointer, Obstacle::Volatile);
        }
    }

    fn escape(&mut self, func: &Function, value: Value, obstacle: Obstacle) {
        if func[value].as_deref().is_some()
            && let Some(place) = self.resolve(func, value).place()
        {
            self.lose_track(place, obstacle);
        }
    }

    /// Not every write to the variable of this place can be seen.
    fn lose_track(&mut self, place: Place, obstacle: Obstacle) {
        let root = self.all[place].root;
        self.all[root].escapes = true;
        self.pin(root, obstacle);
    }

    fn resolve(&mut self, func: &Function, pointer: Value) -> Address {
        if let Some(known) = self.addresses[pointer] {
            return known;
        }
        if func[pointer].operands.is_empty() {
            let root = self.step(func, pointer);
            return *self.addresses[pointer].insert(root);
        }
        // A parent may stand later in the text, or be part of a cycle in unreachable code.
        let mut chain = smallvec::SmallVec::<[Value; 4]>::new();
        let mut next = Some(pointer);
        while let Some(link) = next.filter(|&link| self.addresses[link].is_none()) {
            self.addresses[link] = Some(Address::Unknown);
            chain.push(link);
            next = func[link].as_deref().and(func[link].operands.first()).map(|o| o.value);
        }
        for link in chain.into_iter().rev() {
            self.addresses[link] = Some(self.step(func, link));
        }
        self.address(pointer)
    }

    fn step(&mut self, func: &Function, pointer: Value) -> Address {
        let inst = &func[pointer];
        let Some(deref) = inst.as_deref() else { return Address::Unknown };
        let is_private = || deref.mode.may_be_temporary();
        let parent = match (&deref.step, inst.operands.first().map(|o| self.address(o.value))) {
            (&DerefStep::Var(var), _) => {
                if matches!(var, Var::Global(_)) && !is_private() {
                    return Address::Elsewhere;
                }
                let root = *self.roots.entry(var).or_insert_with(|| {
                    let root = Place(self.all.len() as u32);
                    self.all.push(PlaceData::new(var, root, None, &deref.ty))
                });
                return Address::Whole(root);
            }
            (DerefStep::Cast(_) | DerefStep::PointerAsArray, _) => {
                return if is_private() { Address::Unknown } else { Address::Elsewhere };
            }
            (_, Some(Address::Whole(parent))) => parent,
            (_, Some(Address::Component(parent, _))) => {
                return self.pin(parent, Obstacle::NoSuchPart);
            }
            (_, other) => return other.unwrap_or(Address::Unknown),
        };
        let index = inst.operands.get(1).and_then(|index| func.constant((index.value, 0)));
        let part = match (&deref.step, index, self.all[parent].ty.as_vector()) {
            (DerefStep::Field(name), _, None) => Part::Field(name.clone()),
            (DerefStep::Array, Some(index), None) => Part::Element(index),
            (DerefStep::Array, Some(index), Some((_, size))) if index < size.width.into() => {
                return Address::Component(parent, index as u8);
            }
            (DerefStep::Array, None, _) => return self.pin(parent, Obstacle::VariableIndex),
            _ => return self.pin(parent, Obstacle::NoSuchPart),
        };
        let (var, root) = (self.all[parent].var, self.all[parent].root);
        let place = self.parts.entry((parent, part)).or_insert_with_key(|key| {
            self.all.push(PlaceData::new(var, root, Some(key.clone()), &deref.ty))
        });
        Address::Whole(*place)
    }

    fn pin(&mut self, place: Place, obstacle: Obstacle) -> Address {
        self.all[place].obstacle.get_or_insert(obstacle);
        Address::Within(place)
    }
}

impl PlaceData {
    fn new(var: Var, root: Place, parent: Option<(Place, Part)>, ty: &Type) -> Self {
        Self { var, root, size: None, obstacle: None, escapes: false, parent, ty: ty.clone() }
    }
}

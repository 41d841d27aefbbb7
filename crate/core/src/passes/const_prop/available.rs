//! The set of available constants, with a trail of its changes so that an arm can be undone.

use rustc_hash::FxHashMap;

use super::events::Components;
use super::kills::{Kill, components_in};
use crate::analysis::{Place, Places};
use crate::ir::{Function, Scalar, Table, Var, Variable};
use crate::recorder::Excerpt;

pub struct Available<'a> {
    places: &'a Places,
    globals: &'a [Variable],
    /// By place, and then by component.
    constants: Table<Place, Vec<Option<u64>>>,
    trail: Vec<Change>,
    /// By root: the places of a variable that are loaded or stored.
    parts: Table<Place, Vec<Place>>,
    /// The places that [`Kill::Escaped`] kills.
    escaped: Vec<Place>,
}

#[derive(Clone, Copy)]
struct Change {
    place: Place,
    component: u8,
    old: Option<u64>,
}

/// A moment to go back to, as the length that the trail had.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl<'a> Available<'a> {
    /// The empty set.
    pub fn new(places: &'a Places, globals: &'a [Variable]) -> Self {
        let mut constants = places.all.side_table(Vec::new());
        let mut parts = places.all.side_table(Vec::new());
        let mut escaped = Vec::new();
        for (place, data) in places.all.iter() {
            let Some(size) = data.size else { continue };
            constants[place] = vec![None; size.width.into()];
            parts[data.root].push(place);
            if places.escapes(place) || matches!(data.var, Var::Global(_)) {
                escaped.push(place);
            }
        }
        Self { places, globals, constants, trail: Vec::new(), parts, escaped }
    }

    pub fn get(&self, place: Place, component: u8) -> Option<u64> {
        *self.constants[place].get(usize::from(component))?
    }

    pub fn set(&mut self, place: Place, component: u8, constant: Option<u64>) {
        let old = std::mem::replace(&mut self.constants[place][usize::from(component)], constant);
        if old != constant {
            self.trail.push(Change { place, component, old });
        }
    }

    pub fn kill(&mut self, kill: Kill) {
        match kill {
            Kill::Components { place, mask } => self.kill_components(place, mask),
            Kill::Variable(place) => {
                let root = self.places.all[place].root;
                self.kill_places(self.parts[root].clone());
            }
            Kill::Escaped => self.kill_places(self.escaped.clone()),
        }
    }

    pub fn kill_everything(&mut self) {
        self.kill_places(self.places.all.keys());
    }

    fn kill_places(&mut self, places: impl IntoIterator<Item = Place>) {
        for place in places {
            self.kill_components(place, u16::MAX);
        }
    }

    fn kill_components(&mut self, place: Place, mask: u16) {
        let width = self.constants[place].len() as u8;
        for component in components_in(mask, width) {
            self.set(place, component, None);
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    pub fn has_changed_since(&self, mark: Mark) -> bool {
        self.trail.len() > mark.0
    }

    /// Undoes all changes since the mark, and returns them as kills.
    pub fn go_back(&mut self, mark: Mark) -> Vec<Kill> {
        let mut kills = Vec::with_capacity(self.trail.len() - mark.0);
        for Change { place, component, old } in self.trail.drain(mark.0..).rev() {
            self.constants[place][usize::from(component)] = old;
            kills.push(Kill::Components { place, mask: 1 << component });
        }
        kills
    }
}

/// Some components of a place.
struct Selection {
    place: Place,
    mask: u16,
}

/// The set as the events show it.
impl Available<'_> {
    pub fn describe(&self, func: &Function, place: Place, mask: u16) -> Components {
        let data = &self.places.all[place];
        let variable = match data.var {
            Var::Local(local) => &func.locals[local],
            Var::Global(index) => &self.globals[index as usize],
        };
        let size = data.size.unwrap_or_default();
        let mut values = Vec::new();
        for component in components_in(mask, size.width) {
            values.push((component, self.get(place, component)));
        }
        let is_float = matches!(data.ty.as_vector(), Some((Scalar::Float, _)));
        Components { name: self.places.name(place, variable).into(), size, is_float, values }
    }

    /// Each place once, in the order in which they first changed.
    pub fn describe_changes(&self, func: &Function, since: Mark) -> Excerpt<Components> {
        let mut changed = Vec::new();
        let mut index_of = FxHashMap::default();
        for &Change { place, component, .. } in &self.trail[since.0..] {
            let index = *index_of.entry(place).or_insert(changed.len());
            if index == changed.len() {
                changed.push(Selection { place, mask: 0 });
            }
            changed[index].mask |= 1 << component;
        }
        self.excerpt(func, &changed)
    }

    pub fn describe_all(&self, func: &Function) -> Excerpt<Components> {
        let mut known = Vec::new();
        for (place, constants) in self.constants.iter() {
            let mut mask = 0;
            for (component, constant) in constants.iter().enumerate() {
                mask |= u16::from(constant.is_some()) << component;
            }
            if mask != 0 {
                known.push(Selection { place, mask });
            }
        }
        self.excerpt(func, &known)
    }

    fn excerpt(&self, func: &Function, selections: &[Selection]) -> Excerpt<Components> {
        let described = selections.iter().map(|it| self.describe(func, it.place, it.mask));
        Excerpt::new(selections.len(), described)
    }
}

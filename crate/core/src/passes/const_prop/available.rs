//! The set of available constants, with a trail of its changes so that an arm can be undone.

use rustc_hash::FxHashMap;

use super::Kill;
use super::events::Components;
use crate::analysis::{Place, Places};
use crate::ir::{Function, Scalar, Table, Var, Variable};
use crate::recorder::Excerpt;

pub(super) struct Available<'a> {
    places: &'a Places,
    globals: &'a [Variable],
    constants: Table<Place, Vec<Option<u64>>>,
    trail: Vec<(Place, u8, Option<u64>)>,
    /// By root: the places of a variable that are loaded or stored.
    parts: Table<Place, Vec<Place>>,
    reachable: Vec<Place>,
}

impl<'a> Available<'a> {
    pub fn new(places: &'a Places, globals: &'a [Variable]) -> Self {
        let (mut parts, mut reachable) = (places.all.side_table(Vec::new()), Vec::new());
        for (place, data) in places.all.iter().filter(|(_, data)| data.size.is_some()) {
            parts[data.root].push(place);
            if places.escapes(place) || matches!(data.var, Var::Global(_)) {
                reachable.push(place);
            }
        }
        let constants =
            places.all.values().map(|data| vec![None; data.size.unwrap_or_default().width.into()]);
        Self {
            places,
            globals,
            constants: constants.collect(),
            trail: Vec::new(),
            parts,
            reachable,
        }
    }

    pub fn get(&self, place: Place, component: u8) -> Option<u64> {
        *self.constants[place].get(usize::from(component))?
    }

    pub fn set(&mut self, place: Place, component: u8, constant: Option<u64>) {
        let old = std::mem::replace(&mut self.constants[place][usize::from(component)], constant);
        if old != constant {
            self.trail.push((place, component, old));
        }
    }

    pub fn kill(&mut self, kill: Kill) {
        let victims = match kill {
            Kill::Components(place, mask) => {
                let components =
                    (0..self.constants[place].len() as u8).filter(|at| mask >> at & 1 == 1);
                return components.for_each(|at| self.set(place, at, None));
            }
            Kill::Variable(place) => self.parts[self.places.all[place].root].clone(),
            Kill::Reachable => self.reachable.clone(),
        };
        victims.into_iter().for_each(|place| self.kill(Kill::Components(place, u16::MAX)));
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Undoes all changes since the mark, and returns them as kills.
    pub fn go_back(&mut self, mark: usize) -> Vec<Kill> {
        let undo = |(place, component, old): (Place, u8, _)| {
            self.constants[place][usize::from(component)] = old;
            Kill::Components(place, 1 << component)
        };
        self.trail.drain(mark..).rev().map(undo).collect()
    }

    pub fn describe(&self, func: &Function, place: Place, mask: u16) -> Components {
        let data = &self.places.all[place];
        let variable = match data.var {
            Var::Local(local) => &func.locals[local],
            Var::Global(index) => &self.globals[index as usize],
        };
        let size = data.size.unwrap_or_default();
        let values =
            (0..size.width).filter(|at| mask >> at & 1 == 1).map(|at| (at, self.get(place, at)));
        let is_float = matches!(data.ty.as_vector(), Some((Scalar::Float, _)));
        Components {
            name: self.places.name(place, variable).into(),
            size,
            is_float,
            values: values.collect(),
        }
    }

    /// Each place once, in the order in which they were first killed.
    pub fn lost_since(&self, func: &Function, mark: usize) -> Excerpt<Components> {
        let mut masks = Vec::new();
        let mut index_of = FxHashMap::default();
        for &(place, component, _) in &self.trail[mark..] {
            let index = *index_of.entry(place).or_insert(masks.len());
            if index == masks.len() {
                masks.push((place, 0));
            }
            masks[index].1 |= 1 << component;
        }
        self.excerpt(func, &masks)
    }

    pub fn all(&self, func: &Function) -> Excerpt<Components> {
        let mut masks = Vec::new();
        for (place, constants) in self.constants.iter() {
            let known = constants.iter().rfold(0, |mask, c| mask << 1 | u16::from(c.is_some()));
            if known != 0 {
                masks.push((place, known));
            }
        }
        self.excerpt(func, &masks)
    }

    fn excerpt(&self, func: &Function, masks: &[(Place, u16)]) -> Excerpt<Components> {
        let described = masks.iter().map(|&(place, mask)| self.describe(func, place, mask));
        Excerpt::new(masks.len(), described)
    }
}

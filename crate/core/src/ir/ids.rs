//! Typed handles, and the tables that they index. A handle is never reused, so the same one names
//! the same thing in every step of a pipeline.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

#[macro_export]
#[doc(hidden)]
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $crate::ir::Id for $name {
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id! {
    /// An instruction, and the one value that it may define.
    Value
}
id!(Block);
id!(Local);
id!(Loop);

/// A vector that is indexed by one kind of handle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table<K, V>(Vec<V>, PhantomData<K>);

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K: Id, V> Table<K, V> {
    pub fn push(&mut self, value: V) -> K {
        self.0.push(value);
        K::new(self.0.len() - 1)
    }

    /// Takes back the newest keys. Nothing may still hold one of them.
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn get(&self, key: K) -> Option<&V> {
        self.0.get(key.index())
    }

    pub fn pair_mut(&mut self, a: K, b: K) -> [&mut V; 2] {
        self.0.get_disjoint_mut([a.index(), b.index()]).expect("two different keys")
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + use<K, V> {
        (0..self.0.len()).map(K::new)
    }

    pub fn values(&self) -> std::slice::Iter<'_, V> {
        self.0.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, V> {
        self.0.iter_mut()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &V)> {
        self.0.iter().enumerate().map(|(index, value)| (K::new(index), value))
    }

    pub fn grow_to_hold(&mut self, key: K, fill: V)
    where
        V: Clone,
    {
        if self.0.len() <= key.index() {
            self.0.resize(key.index() + 1, fill);
        }
    }

    /// A side table with the same keys, holding `fill` for each.
    pub fn side_table<T: Clone>(&self, fill: T) -> Table<K, T> {
        Table(vec![fill; self.0.len()], PhantomData)
    }

    /// A side table with the same keys, holding what `make` returns for each.
    pub fn side_table_with<T>(&self, make: impl Fn() -> T) -> Table<K, T> {
        self.0.iter().map(|_| make()).collect()
    }
}

impl<K, V> FromIterator<V> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

impl<K: Id, V> Index<K> for Table<K, V> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        &self.0[key.index()]
    }
}

impl<K: Id, V> IndexMut<K> for Table<K, V> {
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.0[key.index()]
    }
}

/// Where a value is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum User {
    Inst(Value),
    Condition(Block),
}

/// An instruction of a module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstId {
    /// Its index in the module.
    pub function: usize,
    pub value: Value,
}

/// One component of a value: `%v.y`. A scalar has only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Component {
    pub value: Value,
    pub index: u8,
}

impl Value {
    pub fn component(self, index: u8) -> Component {
        Component { value: self, index }
    }
}

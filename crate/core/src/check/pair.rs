//! The two sides of a comparison.

/// How the second module came from the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// One of our passes, which get no excuses.
    OwnPass,
    /// Two dumps from elsewhere.
    Foreign,
    /// One module, on the lane machine and then on the wave machine.
    Machines,
}

/// One thing for each of the two runs. Between machines, `before` is the lane machine's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pair<T> {
    pub before: T,
    pub after: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    Before,
    After,
}

pub(super) const SIDES: Pair<Side> = Pair { before: Side::Before, after: Side::After };

impl Side {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Before => Self::After,
            Self::After => Self::Before,
        }
    }
}

impl<T> Pair<T> {
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Pair<U> {
        Pair { before: convert(self.before), after: convert(self.after) }
    }

    pub fn on(self, side: Side) -> T {
        match side {
            Side::Before => self.before,
            Side::After => self.after,
        }
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair { before: &self.before, after: &self.after }
    }

    pub(super) fn both(self) -> [T; 2] {
        [self.before, self.after]
    }
}

impl<T> Pair<Option<T>> {
    /// The side to point at: the second, unless the thing is missing there.
    pub(super) fn latest_side(&self) -> Side {
        if self.after.is_some() { Side::After } else { Side::Before }
    }
}

//! What can be known about an intrinsic.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// May be moved and removed.
    Pure,
    /// May be removed, but not moved.
    Reads,
    Writes,
}

/// Whether all lanes get the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uniformity {
    Uniform,
    LikeOperands,
    Divergent,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub name: &'static str,
    pub effect: Effect,
    pub uniformity: Uniformity,
    pub is_cross_lane: bool,
    pub goes_through_deref: bool,
}

pub(super) const fn pure(name: &'static str) -> Row {
    Row { effect: Effect::Pure, ..writes(name) }
}

pub(super) const fn reads(name: &'static str) -> Row {
    Row { effect: Effect::Reads, ..writes(name) }
}

pub(super) const fn writes(name: &'static str) -> Row {
    Row {
        name,
        effect: Effect::Writes,
        uniformity: Uniformity::Divergent,
        is_cross_lane: false,
        goes_through_deref: false,
    }
}

impl Row {
    /// All lanes get one result, whatever the operands.
    pub const fn uniform(self) -> Self {
        Self { uniformity: Uniformity::Uniform, ..self }
    }

    /// Lanes that give the same operands get the same result.
    pub const fn like_operands(self) -> Self {
        Self { uniformity: Uniformity::LikeOperands, ..self }
    }

    /// The result depends on what other lanes hold, or on when they get here.
    ///
    /// Derivatives are left out on purpose, as are the texture reads that imply one. The mark excuses
    /// every difference in a run, and so would blind the checker to most fragment shaders.
    pub const fn cross_lane(self) -> Self {
        Self { is_cross_lane: true, ..self }
    }

    /// It reaches a variable through a pointer.
    pub const fn through_deref(self) -> Self {
        Self { goes_through_deref: true, ..self }
    }
}

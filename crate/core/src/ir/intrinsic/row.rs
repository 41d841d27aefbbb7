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
    /// It reads the lane that its second operand names, so only that operand counts.
    LikeLaneIndex,
    /// It is enough that one operand is uniform: the value, or the lane that it is read from.
    LikeBestOperand,
    Divergent,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub name: &'static str,
    pub effect: Effect,
    pub uniformity: Uniformity,
    pub is_cross_lane: bool,
    pub goes_through_deref: bool,
    pub may_fault: bool,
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
        may_fault: false,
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

    pub const fn like_lane_index(self) -> Self {
        Self { uniformity: Uniformity::LikeLaneIndex, ..self }
    }

    pub const fn like_best_operand(self) -> Self {
        Self { uniformity: Uniformity::LikeBestOperand, ..self }
    }

    /// It is pure, but reads memory at an address or through a descriptor that may be invalid.
    pub const fn may_fault(self) -> Self {
        Self { may_fault: true, ..self }
    }

    /// The result depends on what other lanes hold, or on when they get here.
    pub const fn cross_lane(self) -> Self {
        Self { is_cross_lane: true, ..self }
    }

    /// It reaches a variable through a pointer.
    pub const fn through_deref(self) -> Self {
        Self { goes_through_deref: true, ..self }
    }
}

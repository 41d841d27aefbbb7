//! What an id that is a value has come to stand for.

use std::rc::Rc;

use phiscope_core::ir::{Builder, Inst, Mode, Size, Value, Var};

use crate::Leaves;
use crate::place::Place;
use crate::types::{Shape, Type};

#[derive(Clone)]
pub enum Meaning {
    Leaves(Leaves),
    /// A constant or an undef for each leaf. Made again at each use, where the short form can
    /// fold it.
    Constant(Rc<[Inst]>),
    /// Its deref is made again at each use. `ty` is what it holds.
    Variable {
        var: Var,
        mode: Mode,
        ty: Rc<Type>,
    },
    Place(Place),
    SampledImage {
        image: Value,
        sampler: Value,
    },
}

impl Meaning {
    /// Makes it into values of the IR, for an instruction that is about to use them.
    pub fn into_leaves(self, builder: &mut Builder) -> Leaves {
        match self {
            Self::Leaves(leaves) => leaves,
            Self::Constant(literals) => {
                let mut leaves = Leaves::new();
                for literal in literals.iter() {
                    leaves.push(builder.emit(literal.clone()));
                }
                leaves
            }
            Self::Variable { var, mode, ty } => {
                let place = Place::of_variable(builder, var, mode, ty);
                [place.to_pointer(builder)].into()
            }
            Self::Place(place) => [place.to_pointer(builder)].into(),
            Self::SampledImage { image, .. } => [image].into(),
        }
    }

    /// Whether it can be a value of this type, whose leaves have these sizes.
    pub fn fits(&self, builder: &Builder, ty: &Type, sizes: &[Size]) -> bool {
        let sizes = sizes.iter().copied();
        match self {
            Self::Leaves(leaves) => leaves.iter().map(|&leaf| builder.size_of(leaf)).eq(sizes),
            Self::Constant(literals) => literals.iter().map(|literal| literal.size).eq(sizes),
            Self::Variable { .. } | Self::Place(_) => ty.is_pointer(),
            Self::SampledImage { .. } => matches!(ty.shape, Shape::Handle),
        }
    }
}

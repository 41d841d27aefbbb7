//! What an id that is a value has come to stand for.

use std::rc::Rc;

use phiscope_core::ir::{Builder, Indices, Inst, IntrinsicOp, Mode, Size, Value, Var};
use phiscope_front_shader::place::Place;
use phiscope_front_shader::texels::Texel;
use phiscope_front_shader::types::{Shape, Type};
use rustc_hash::FxHashMap;

use crate::Leaves;

#[derive(Clone)]
pub enum Meaning {
    Leaves(Leaves),
    /// A constant or an undef for each leaf. Made again at each use, where the short form can
    /// fold it.
    Constant(Rc<[Inst]>),
    /// What depends on specialization constants. Its leaves are values of the scratch pad.
    Specialized(Leaves),
    /// The same, made ready for one use in a function.
    Recipe(Recipe),
    /// Its deref is made again at each use. `ty` is what it holds.
    Variable {
        var: Var,
        mode: Mode,
        ty: Rc<Type>,
    },
    Place(Place),
    /// A pointer into a buffer, of a type whose other pointers are derefs: a generic one, or a
    /// kernel's `constant` one. It can be followed, but as a value it is opaque.
    BufferAsDeref(Place),
    Texel(Texel),
    SampledImage {
        image: Value,
        sampler: Value,
    },
}

/// Instructions to copy from another function, each with the value that it has there.
#[derive(Clone)]
pub struct Recipe {
    pub steps: Vec<(Value, Inst)>,
    pub results: Leaves,
}

impl Recipe {
    fn follow(self, builder: &mut Builder) -> Leaves {
        let mut copies = FxHashMap::default();
        for (original, mut inst) in self.steps {
            for operand in &mut inst.operands {
                operand.value = copies[&operand.value];
            }
            copies.insert(original, builder.emit(inst));
        }
        self.results.iter().map(|result| copies[result]).collect()
    }
}

pub const BUFFER_AS_DEREF: &str = "spv_buffer_pointer";

impl Meaning {
    /// Makes it into values of the IR, for an instruction that is about to use them.
    pub fn into_leaves(self, builder: &mut Builder) -> Leaves {
        match self {
            Self::Leaves(leaves) | Self::Specialized(leaves) => leaves,
            Self::Recipe(recipe) => recipe.follow(builder),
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
            Self::BufferAsDeref(place) => {
                let pointer = place.to_pointer(builder);
                let cast = IntrinsicOp::named(BUFFER_AS_DEREF, Indices::default());
                [builder.intrinsic_op(cast, Size::WORD, &[pointer])].into()
            }
            Self::Texel(texel) => texel.address[..].into(),
            Self::SampledImage { image, .. } => [image].into(),
        }
    }

    /// Whether it can be a value of this type, whose leaves have these sizes.
    pub fn fits(&self, builder: &Builder, ty: &Type, sizes: &[Size]) -> bool {
        let sizes = sizes.iter().copied();
        match self {
            Self::Leaves(leaves) | Self::Specialized(leaves) => {
                leaves.iter().map(|&leaf| builder.size_of(leaf)).eq(sizes)
            }
            Self::Constant(literals) => literals.iter().map(|literal| literal.size).eq(sizes),
            Self::Variable { .. } | Self::Place(_) | Self::BufferAsDeref(_) | Self::Texel(_) => {
                ty.is_pointer()
            }
            Self::Recipe(_) => false,
            Self::SampledImage { .. } => matches!(ty.shape, Shape::Handle),
        }
    }
}

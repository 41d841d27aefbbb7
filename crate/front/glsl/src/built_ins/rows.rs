//! The tables of generic functions. A row stands for one overload for each of its types `T`, as a
//! line with `genFType` does in the specification.

use std::rc::Rc;

use phiscope_core::ir::Scalar::{self, Bool, Float, Int, Uint};
use phiscope_core::ir::Size;
use phiscope_front_shader::types::Type;

use super::{Action, Direction, Overload, Signature};

/// The name, what `T` may be, the parameters, the result, and what a call does.
pub struct Row<A>(pub &'static str, pub Types, pub &'static [Pattern], pub Pattern, pub A);

#[derive(Clone, Copy)]
pub struct Types {
    scalars: &'static [Scalar],
    bits: &'static [u8],
    widths: &'static [u8],
}

pub const ALL: Types =
    Types { scalars: &[Float, Int, Uint, Bool], bits: &[8, 16, 32, 64], widths: &[1, 2, 3, 4] };
pub const NUMBERS: Types = ALL.of(&[Float, Int, Uint]);
pub const SIGNED: Types = ALL.of(&[Float, Int]);
pub const INTEGERS: Types = ALL.of(&[Int, Uint]);
pub const FLOATS: Types = ALL.of(&[Float]);
/// Many functions take no doubles.
pub const SINGLES: Types = FLOATS.bits(&[16, 32]);
/// For a row that has no `T`.
pub const PLAIN: Types = FLOATS.bits(&[32]).widths(&[1]);

impl Types {
    pub const fn of(self, scalars: &'static [Scalar]) -> Self {
        Self { scalars, ..self }
    }

    pub const fn bits(self, bits: &'static [u8]) -> Self {
        Self { bits, ..self }
    }

    pub const fn widths(self, widths: &'static [u8]) -> Self {
        Self { widths, ..self }
    }

    pub const fn vectors(self) -> Self {
        self.widths(&[2, 3, 4])
    }

    /// No conversion changes a width, and none is wanted to a bit size that no argument has,
    /// other than 32. So few of the types can matter to a call.
    fn relevant_to(self, arguments: &[Rc<Type>]) -> Vec<(Scalar, Size)> {
        let sizes: Vec<_> = arguments.iter().filter_map(|ty| ty.size()).collect();
        let widest = sizes.iter().map(|size| size.width).max().unwrap_or(1);
        let first = sizes.first().map_or(1, |size| size.width);
        let widths = narrowed(self.widths, |width| width == widest || width == first);
        let all_bits =
            narrowed(self.bits, |bits| bits == 32 || sizes.iter().any(|size| size.bits == bits));
        let mut types = Vec::new();
        for &scalar in self.scalars {
            for &bits in if scalar == Bool { &[1][..] } else { &all_bits } {
                if (scalar, bits) != (Float, 8) {
                    types.extend(widths.iter().map(|&width| (scalar, Size { bits, width })));
                }
            }
        }
        types
    }
}

/// All of them, if none is wanted.
fn narrowed(choices: &[u8], is_wanted: impl Fn(u8) -> bool) -> Vec<u8> {
    let wanted: Vec<_> = choices.iter().copied().filter(|&choice| is_wanted(choice)).collect();
    if wanted.is_empty() { choices.to_vec() } else { wanted }
}

#[derive(Clone, Copy)]
pub enum Pattern {
    T,
    /// One component of `T`.
    S,
    /// As wide as `T`, and of as many bits unless it is boolean.
    Like(Scalar),
    /// As wide as `T`, and of 32 bits.
    Words(Scalar),
    /// The bits of `T`, in components of this many.
    Regrouped(u8),
    /// With its bits and its width.
    Fixed(Scalar, u8, u8),
    Void,
    Out(&'static Pattern),
    /// A variable of type `T`.
    Variable,
}

pub const BOOL: Pattern = Pattern::Fixed(Bool, 1, 1);
pub const INT: Pattern = Pattern::Fixed(Int, 32, 1);
pub const UINT: Pattern = Pattern::Fixed(Uint, 32, 1);
pub const VEC2: Pattern = Pattern::Fixed(Float, 32, 2);
pub const VEC4: Pattern = Pattern::Fixed(Float, 32, 4);

impl Pattern {
    fn ty(self, scalar: Scalar, size: Size) -> Rc<Type> {
        Rc::new(match self {
            Self::T | Self::Variable => Type::vector(scalar, size),
            Self::S => Type::vector(scalar, size.scalar()),
            Self::Like(Bool) => Type::vector(Bool, Size { bits: 1, ..size }),
            Self::Like(other) => Type::vector(other, size),
            Self::Words(other) => Type::vector(other, Size { bits: 32, ..size }),
            Self::Regrouped(bits) => {
                Type::vector(scalar, Size { bits, width: size.bits * size.width / bits })
            }
            Self::Fixed(scalar, bits, width) => Type::vector(scalar, Size { bits, width }),
            Self::Void => Type::void(),
            Self::Out(pattern) => return pattern.ty(scalar, size),
        })
    }

    fn direction(self) -> Direction {
        match self {
            Self::Out(_) => Direction::Out,
            Self::Variable => Direction::Memory,
            _ => Direction::In,
        }
    }
}

/// `None` if no row has the name.
pub fn look_up<A: Copy>(
    table: &[Row<A>],
    name: &str,
    arguments: &[Rc<Type>],
    action: fn(A) -> Action,
) -> Option<Vec<Overload>> {
    let mut found = None;
    for row in table.iter().filter(|row| row.0 == name) {
        let overloads = found.get_or_insert_with(Vec::new);
        overloads.extend(row.overloads(arguments, action));
    }
    found
}

impl<A: Copy> Row<A> {
    pub fn overloads(&self, arguments: &[Rc<Type>], wrap: fn(A) -> Action) -> Vec<Overload> {
        let &Row(_, types, parameters, result, action) = self;
        let mut overloads = Vec::new();
        for (scalar, size) in types.relevant_to(arguments) {
            let mut signature = Signature::new([], result.ty(scalar, size));
            for pattern in parameters {
                signature.add(pattern.ty(scalar, size), pattern.direction());
            }
            overloads.push((signature, wrap(action)));
        }
        overloads
    }
}

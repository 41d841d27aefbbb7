//! The memories that are addressed by a number. Inputs, outputs and images are among them, so that
//! every way of reaching one finds the same words.

use super::oracle::mix;
use crate::ir::Slot;

/// From here on, the number of a buffer or an image is a hash, such as that of a descriptor.
pub const NUMBERED_BUFFERS: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    Storage(u64),
    Global,
    Uniform(u64),
    PushConstants,
    /// Of this workgroup.
    Shared(usize),
    /// Of this lane.
    Scratch(usize),
    /// Its words are [`Varying`]s.
    Input {
        lane: usize,
    },
    /// Its words are [`Varying`]s. Where the lanes of a workgroup share their outputs, these are
    /// the first lane's. Each vertex that a geometry shader emits has its own.
    Output {
        lane: usize,
        emitted: u32,
    },
    /// Its words are [`Texel`]s.
    Image(u64),
    /// One that is known only by a hash of the name of its loads and stores.
    Other {
        key: u64,
        is_observed: bool,
    },
}

/// One word of an input or an output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Varying {
    pub slot: Slot,
    pub component: u8,
    /// Of a primitive or a patch, in the stages that see several.
    pub vertex: u32,
}

/// One channel of one texel of an image. Coordinates wrap at the sizes in [`Texel::BITS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texel {
    /// After x, y and z comes the sample or the level.
    pub coordinates: [u64; 4],
    pub channel: u8,
}

impl Space {
    /// The buffer in which a GL driver keeps the uniforms that are in no block.
    pub const PLAIN_UNIFORMS: Self = Self::Uniform(u64::MAX);

    /// Whether what is left in it counts as the program's result.
    pub fn is_observed(self) -> bool {
        match self {
            Self::Storage(_) | Self::Global | Self::Output { .. } | Self::Image(_) => true,
            Self::Other { is_observed, .. } => is_observed,
            _ => false,
        }
    }

    pub(super) fn is_shared(self) -> bool {
        matches!(self, Self::Shared(_))
    }

    pub(super) fn is_read_only(self) -> bool {
        matches!(self, Self::Uniform(_) | Self::PushConstants | Self::Input { .. })
    }

    pub(super) fn starts_undefined(self) -> bool {
        matches!(self, Self::Scratch(_) | Self::Output { .. })
    }

    pub(super) fn key(self) -> u64 {
        match self {
            Self::Storage(buffer) => mix(1, buffer),
            Self::Uniform(buffer) => mix(2, buffer),
            Self::Global => 3,
            Self::PushConstants => 4,
            Self::Shared(_) | Self::Scratch(_) | Self::Output { .. } => 5,
            Self::Input { lane } => mix(7, lane as u64),
            Self::Image(image) => mix(8, image),
            Self::Other { key, .. } => key,
        }
    }
}

impl Varying {
    pub(super) const WORDS_OF_VERTEX: u64 = 4 * 1_024;

    pub fn of_word(index: u64) -> Self {
        Self {
            slot: Slot((index % Self::WORDS_OF_VERTEX / 4) as u32),
            component: (index % 4) as u8,
            vertex: (index / Self::WORDS_OF_VERTEX) as u32,
        }
    }

    pub fn word(self) -> u64 {
        let within_vertex = 4 * u64::from(self.slot.0) + u64::from(self.component);
        u64::from(self.vertex) * Self::WORDS_OF_VERTEX + within_vertex
    }
}

impl Texel {
    /// With two for the channel, they leave room for the four bytes of a word in an address.
    const BITS: [u32; 4] = [22, 22, 11, 5];

    pub fn of_word(index: u64) -> Self {
        let mut rest = index / 4;
        let mut coordinates = [0; 4];
        for (coordinate, bits) in coordinates.iter_mut().zip(Self::BITS) {
            *coordinate = rest % (1 << bits);
            rest >>= bits;
        }
        Self { coordinates, channel: (index % 4) as u8 }
    }

    pub fn word(self) -> u64 {
        let mut index = 0;
        for (coordinate, bits) in self.coordinates.into_iter().zip(Self::BITS).rev() {
            index = (index << bits) | (coordinate % (1 << bits));
        }
        4 * index + u64::from(self.channel)
    }
}

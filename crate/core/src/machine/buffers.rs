//! Memory that is addressed by the byte. A word gets its first contents when it is first touched.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::oracle::mix;
use super::sharing::Sharing;
use super::{BufferWord, Inputs, Location, Observation, Oracle, Outcome, Site, Space};
use crate::opcode::Cell;

pub(super) struct Buffers<'a> {
    inputs: &'a Inputs,
    words: FxHashMap<(Space, u64), Word>,
}

/// Of one component.
#[derive(Clone, Copy)]
pub(super) struct ByteAddress {
    pub space: Space,
    pub byte: u64,
    pub bits: u8,
    /// Whether memory that has no contents yet should get a float.
    pub is_float: bool,
}

struct Word {
    bytes: [Option<u8>; 4],
    initial: u32,
    last_write: Option<LastWrite>,
    sharing: Sharing,
}

#[derive(Clone, Copy)]
struct LastWrite {
    site: Site,
    order: u64,
}

impl<'a> Buffers<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        Self { inputs, words: FxHashMap::default() }
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    /// In bytes. A buffer that is not given has no end, but claims a small size.
    pub fn size(&self, buffer: u64, oracle: &mut Oracle) -> u64 {
        match self.inputs.buffers.get(&buffer) {
            Some(words) => 4 * words.len() as u64,
            None => 4 * (16 + oracle.value(mix(6, buffer), 8, false) % 16),
        }
    }

    pub fn load(&mut self, address: ByteAddress, lane: usize, oracle: &mut Oracle) -> Cell {
        let mut bits = 0;
        for at in (0..address.length()).rev() {
            let byte = address.byte.wrapping_add(at);
            bits <<= 8;
            if let Some(word) = self.word(address, byte / 4, oracle) {
                word.sharing.note_read(lane);
                bits |= u64::from(word.bytes[(byte % 4) as usize]?);
            }
        }
        Some(if address.bits == 1 { u64::from(bits != 0) } else { bits })
    }

    pub fn store(
        &mut self,
        address: ByteAddress,
        cell: Cell,
        site: Site,
        order: u64,
        oracle: &mut Oracle,
    ) {
        for at in 0..address.length() {
            let byte = address.byte.wrapping_add(at);
            if let Some(word) = self.word(address, byte / 4, oracle) {
                word.sharing.note_write(site.lane);
                word.bytes[(byte % 4) as usize] = cell.map(|bits| (bits >> (8 * at)) as u8);
                word.last_write = Some(LastWrite { site, order });
            }
        }
    }

    /// One of the words that an access to `address` touches. `None` past the end of a given buffer.
    fn word(&mut self, address: ByteAddress, index: u64, oracle: &mut Oracle) -> Option<&mut Word> {
        let vacancy = match self.words.entry((address.space, index)) {
            Entry::Occupied(known) => return Some(known.into_mut()),
            Entry::Vacant(vacancy) => vacancy,
        };
        let initial = match address.space {
            Space::Storage(buffer) if let Some(given) = self.inputs.buffers.get(&buffer) => {
                *given.get(usize::try_from(index).ok()?)?
            }
            _ => seeded_word(address, index, oracle),
        };
        let bytes = match address.space {
            Space::Scratch(_) => [None; 4],
            _ => initial.to_le_bytes().map(Some),
        };
        Some(vacancy.insert(Word { bytes, initial, last_write: None, sharing: Sharing::default() }))
    }

    pub fn report(&self, outcome: &mut Outcome) {
        for (&(space, index), word) in &self.words {
            outcome.lanes_interact |= word.sharing.lanes_interact();
            if let Space::Storage(buffer) = space {
                outcome.touched_words.insert(BufferWord { buffer, index }, word.initial);
            }
            if matches!(space, Space::Storage(_) | Space::Global)
                && let Some(observation) = word.observation()
            {
                outcome.written.insert(Location::Word(space, index), observation);
            }
        }
    }
}

impl ByteAddress {
    /// In bytes. A boolean takes a word.
    fn length(self) -> u64 {
        if self.bits == 1 { 4 } else { u64::from(self.bits / 8) }
    }

    /// A later component of the vector that starts here.
    pub fn advanced(self, components: u8) -> Self {
        Self { byte: self.byte.wrapping_add(self.length() * u64::from(components)), ..self }
    }
}

impl Word {
    /// `None` if it was never written.
    fn observation(&self) -> Option<Observation> {
        let LastWrite { site, order } = self.last_write?;
        let bits = self.bytes.map(|byte| byte.unwrap_or(0));
        let defined = self.bytes.map(|byte| if byte.is_some() { 0xff } else { 0 });
        Some(Observation {
            bits: u32::from_le_bytes(bits).into(),
            defined: u32::from_le_bytes(defined).into(),
            size: 32,
            initial: Some(self.initial.into()),
            writer: site,
            order,
        })
    }
}

/// Makes the component that is being touched a suitable value, whatever its size.
fn seeded_word(address: ByteAddress, index: u64, oracle: &mut Oracle) -> u32 {
    let space_key = match address.space {
        Space::Storage(buffer) => mix(1, buffer),
        Space::Uniform(buffer) => mix(2, buffer),
        Space::Global => 3,
        Space::PushConstants => 4,
        Space::Shared | Space::Scratch(_) => 5,
    };
    let first_index = address.byte / 4;
    let key = mix(space_key, first_index);
    let draw = |part: u64| oracle.draw(mix(key, part), address.bits, address.is_float);
    let proposed = match address.bits {
        64 if index != first_index => draw(0) >> 32,
        8 | 16 => {
            let mut word = 0;
            for part in 0..32 / address.bits {
                word = word << address.bits | draw(part.into());
            }
            word
        }
        _ => draw(0),
    };
    oracle.remember(mix(space_key, index), proposed) as u32
}

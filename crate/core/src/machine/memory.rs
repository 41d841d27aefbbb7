//! Memory that is addressed by the byte. A word gets its first contents when it is first touched.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::oracle::{Usage, mix};
use super::sharing::{Sharing, Visit};
use super::{
    BufferWord, Inputs, Location, Observation, Oracle, Origin, Outcome, Race, Site, Space,
};
use crate::opcode::Cell;

pub(super) struct Memory<'a> {
    inputs: &'a Inputs,
    words: FxHashMap<(Space, u64), Word>,
    race: Option<Race>,
    /// Shared memory is undefined until it is written. Unless that counts, it is seeded.
    shared_starts_undefined: bool,
}

/// Of one component.
#[derive(Clone, Copy)]
pub(super) struct ByteAddress {
    pub space: Space,
    pub byte: u64,
    pub bits: u8,
    /// What memory that has no contents yet should get.
    pub usage: Usage,
}

struct Word {
    bits: u32,
    /// Which of those bits are defined.
    defined: u32,
    initial: u32,
    last_write: Option<(Site, u64)>,
    sharing: Sharing,
}

/// The part of a component that lies in one word.
struct Piece {
    index: u64,
    /// The word's bits that it takes.
    mask: u32,
    /// Of its lowest bit.
    place_in_word: u32,
    place_in_component: u32,
}

impl<'a> Memory<'a> {
    pub fn new(inputs: &'a Inputs, shared_starts_undefined: bool) -> Self {
        Self { inputs, words: FxHashMap::default(), race: None, shared_starts_undefined }
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    /// In bytes. A buffer that is not given has no end, but claims a small size.
    pub fn size(&self, buffer: u64, oracle: &mut Oracle) -> u64 {
        match self.inputs.buffers.get(&buffer) {
            Some(words) => 4 * words.len() as u64,
            None => 16 * (4 + oracle.value(mix(6, buffer), 8, Usage::Integer) % 64),
        }
    }

    pub fn load(&mut self, address: ByteAddress, visit: Visit, oracle: &mut Oracle) -> Cell {
        let mut component = 0;
        for piece in address.pieces() {
            let word = self.load_word(address, &piece, visit, oracle)?;
            let bits = (word & piece.mask) >> piece.place_in_word;
            component |= u64::from(bits) << piece.place_in_component;
        }
        Some(if address.bits == 1 { u64::from(component != 0) } else { component })
    }

    pub fn store(&mut self, address: ByteAddress, cell: Cell, visit: Visit, oracle: &mut Oracle) {
        for piece in address.pieces() {
            let Some(word) = self.word(address, piece.index, oracle) else { continue };
            let part = (cell.unwrap_or(0) >> piece.place_in_component) as u32;
            let bits = (word.bits & !piece.mask) | (part << piece.place_in_word & piece.mask);
            let races = word.sharing.note_write(visit, piece.mask, bits != word.bits);
            word.bits = bits;
            word.defined &= !piece.mask;
            if cell.is_some() {
                word.defined |= piece.mask;
            }
            word.last_write = Some((visit.site, visit.order));
            if races {
                self.note_race(address.space, piece.index, visit);
            }
        }
    }

    fn load_word(
        &mut self,
        address: ByteAddress,
        piece: &Piece,
        visit: Visit,
        oracle: &mut Oracle,
    ) -> Option<u32> {
        if address.space.is_read_only() {
            return Some(seeded_word(address, piece.index, oracle));
        }
        let Some(word) = self.word(address, piece.index, oracle) else { return Some(0) };
        let mut is_defined = word.defined & piece.mask == piece.mask;
        let bits = word.bits;
        if word.sharing.note_read(visit, piece.mask) {
            self.note_race(address.space, piece.index, visit);
            is_defined &= !visit.loses_races;
        }
        is_defined.then_some(bits)
    }

    /// One of the words that an access to `address` touches. `None` past the end of a given buffer.
    fn word(&mut self, address: ByteAddress, index: u64, oracle: &mut Oracle) -> Option<&mut Word> {
        let vacancy = match self.words.entry((address.space, index)) {
            Entry::Occupied(known) => return Some(known.into_mut()),
            Entry::Vacant(vacancy) => vacancy,
        };
        let is_undefined = address.space.starts_undefined()
            || (address.space.is_shared() && self.shared_starts_undefined);
        let initial = match address.space {
            Space::Storage(buffer) if let Some(given) = self.inputs.buffers.get(&buffer) => {
                *given.get(usize::try_from(index).ok()?)?
            }
            _ if is_undefined => 0,
            _ => seeded_word(address, index, oracle),
        };
        let defined = if is_undefined { 0 } else { u32::MAX };
        let sharing = Sharing::default();
        Some(vacancy.insert(Word { bits: initial, defined, initial, last_write: None, sharing }))
    }

    fn note_race(&mut self, space: Space, index: u64, visit: Visit) {
        self.race.get_or_insert(Race { location: Location::Word(space, index), site: visit.site });
    }

    pub fn report(self, outcome: &mut Outcome) {
        for ((space, index), word) in self.words {
            if let Space::Storage(buffer) = space {
                outcome.touched_words.insert(BufferWord { buffer, index }, word.initial);
            }
            let Some((writer, order)) = word.last_write else { continue };
            if space.is_observed() {
                let initial = (!space.starts_undefined()).then_some(word.initial.into());
                let bits = word.bits.into();
                let defined = word.defined.into();
                let seen = Observation { bits, defined, size: 32, initial, writer, order };
                outcome.written.insert(Location::Word(space, index), seen);
            }
        }
        outcome.race = outcome.race.take().or(self.race);
    }
}

impl ByteAddress {
    pub fn new(space: Space, byte: u64, bits: u8) -> Self {
        Self { space, byte, bits, usage: Usage::Integer }
    }

    /// In bytes. A boolean takes a word.
    pub fn length(self) -> u64 {
        if self.bits == 1 { 4 } else { u64::from(self.bits / 8) }
    }

    pub fn further(self, bytes: u64) -> Self {
        Self { byte: self.byte.wrapping_add(bytes), ..self }
    }

    fn pieces(self) -> impl Iterator<Item = Piece> {
        let mut done = 0;
        std::iter::from_fn(move || {
            if done >= self.length() {
                return None;
            }
            let byte = self.byte.wrapping_add(done);
            let length = (4 - byte % 4).min(self.length() - done);
            let place_in_word = 8 * (byte % 4) as u32;
            let mask = u32::MAX >> (32 - 8 * length) << place_in_word;
            let place_in_component = 8 * done as u32;
            done += length;
            Some(Piece { index: byte / 4, mask, place_in_word, place_in_component })
        })
    }
}

/// Makes the component that is being touched a suitable value, whatever its size.
fn seeded_word(address: ByteAddress, index: u64, oracle: &mut Oracle) -> u32 {
    let origin = Origin::of_word(address.space, index);
    if let Some(known) = oracle.known(origin) {
        return known as u32;
    }
    let first_index = address.byte / 4;
    let key = mix(address.space.key(), first_index);
    let draw = |part: u64| oracle.draw(mix(key, part), address.bits, address.usage);
    let word = match address.bits {
        32 => return oracle.answer(origin, mix(key, 0), 32, address.usage) as u32,
        64 if index != first_index => draw(0) >> 32,
        8 | 16 => {
            let mut word = 0;
            for part in 0..32 / address.bits {
                word = word << address.bits | draw(part.into());
            }
            word
        }
        _ => draw(0) & u64::from(u32::MAX),
    };
    oracle.settle(origin, 32, Usage::Integer, word) as u32
}

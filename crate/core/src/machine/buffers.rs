//! Memory that is addressed by the byte. A word gets its first contents when it is first touched.

use rustc_hash::FxHashMap;

use super::oracle::mix;
use super::{Inputs, Location, Observation, Oracle, Outcome, Site, Space};
use crate::opcode::Cell;

pub(super) struct Buffers<'a> {
    inputs: &'a Inputs,
    words: FxHashMap<(Space, u64), Word>,
}

struct Word {
    bytes: [Option<u8>; 4],
    initial: u32,
    last_write: Option<(Site, u64)>,
    sharing: Sharing,
}

/// The lanes that have touched a location, as a mask, and whether any wrote it.
#[derive(Clone, Copy, Default)]
pub(super) struct Sharing {
    lanes: u64,
    is_written: bool,
}

impl Sharing {
    pub fn touch(&mut self, lane: usize, writes: bool) {
        self.lanes |= 1 << lane;
        self.is_written |= writes;
    }

    pub fn lanes_talked(self) -> bool {
        self.is_written && self.lanes.count_ones() > 1
    }
}

/// One component in memory.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub space: Space,
    pub address: u64,
    pub bits: u8,
    pub is_float: bool,
}

impl Spot {
    /// A boolean takes a word.
    pub fn bytes(self) -> u64 {
        if self.bits == 1 { 4 } else { u64::from(self.bits / 8) }
    }

    /// Of a vector that starts here.
    pub fn component(self, at: u8) -> Self {
        Self { address: self.address.wrapping_add(self.bytes() * u64::from(at)), ..self }
    }
}

impl<'a> Buffers<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        Self { inputs, words: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// In bytes. A buffer that is not given has no end, but claims a small size.
    pub fn size(&self, buffer: u64, oracle: &mut Oracle) -> u64 {
        let given = self.inputs.buffers.get(&buffer).map(|words| words.len() as u64);
        4 * given.unwrap_or_else(|| 16 + oracle.value(mix(6, buffer), 8, false) % 16)
    }

    pub fn load(&mut self, spot: Spot, lane: usize, oracle: &mut Oracle) -> Cell {
        let bits = (0..spot.bytes()).rev().try_fold(0, |all, at| {
            let Some((word, byte)) = self.byte(spot, at, oracle) else { return Some(all << 8) };
            word.sharing.touch(lane, false);
            Some(all << 8 | u64::from(word.bytes[byte]?))
        })?;
        Some(if spot.bits == 1 { u64::from(bits != 0) } else { bits })
    }

    pub fn store(&mut self, spot: Spot, cell: Cell, site: Site, order: u64, oracle: &mut Oracle) {
        for at in 0..spot.bytes() {
            if let Some((word, byte)) = self.byte(spot, at, oracle) {
                word.sharing.touch(site.lane, true);
                (word.bytes[byte], word.last_write) =
                    (cell.map(|bits| (bits >> (8 * at)) as u8), Some((site, order)));
            }
        }
    }

    /// `None` past the end of a given buffer.
    fn byte(&mut self, spot: Spot, at: u64, oracle: &mut Oracle) -> Option<(&mut Word, usize)> {
        let address = spot.address.wrapping_add(at);
        let (index, byte) = (address / 4, (address % 4) as usize);
        let given = match spot.space {
            Space::Storage(buffer) if let Some(words) = self.inputs.buffers.get(&buffer) => {
                Some(*words.get(usize::try_from(index).ok()?)?)
            }
            _ => None,
        };
        let word = self.words.entry((spot.space, index)).or_insert_with(|| {
            let initial = given.unwrap_or_else(|| seeded_word(spot, index, oracle));
            let is_blank = matches!(spot.space, Space::Scratch(_));
            let bytes = initial.to_le_bytes().map(|byte| (!is_blank).then_some(byte));
            Word { bytes, initial, last_write: None, sharing: Sharing::default() }
        });
        Some((word, byte))
    }

    pub fn report(&self, outcome: &mut Outcome) {
        for (&(space, index), word) in &self.words {
            outcome.lanes_talked |= word.sharing.lanes_talked();
            if let Space::Storage(buffer) = space {
                outcome.touched_words.insert((buffer, index), word.initial);
            }
            if let (Space::Storage(_) | Space::Global, Some((writer, order))) =
                (space, word.last_write)
            {
                let bits = u32::from_le_bytes(word.bytes.map(|byte| byte.unwrap_or(0))).into();
                let defined =
                    u32::from_le_bytes(word.bytes.map(|byte| byte.map_or(0, |_| 0xff))).into();
                let observation = Observation {
                    bits,
                    defined,
                    size: 32,
                    initial: Some(word.initial.into()),
                    writer,
                    order,
                };
                outcome.written.insert(Location::Word(space, index), observation);
            }
        }
    }
}

/// Makes the component that is being touched a suitable value, whatever its size.
fn seeded_word(spot: Spot, index: u64, oracle: &mut Oracle) -> u32 {
    let space = match spot.space {
        Space::Storage(buffer) => mix(1, buffer),
        Space::Uniform(buffer) => mix(2, buffer),
        Space::Global => 3,
        Space::PushConstants => 4,
        Space::Shared | Space::Scratch(_) => 5,
    };
    let draw =
        |part: u64| oracle.draw(mix(mix(space, spot.address / 4), part), spot.bits, spot.is_float);
    let proposed = match spot.bits {
        64 => draw(0) >> (32 * u32::from(index != spot.address / 4)),
        8 | 16 => {
            (0..32 / u64::from(spot.bits)).fold(0, |word, part| word << spot.bits | draw(part))
        }
        _ => draw(0),
    };
    oracle.remember(mix(space, index), proposed) as u32
}

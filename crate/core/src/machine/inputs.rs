//! What a run is given.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Inputs {
    pub lanes: usize,
    /// Storage buffers by index. Past its end a buffer reads 0 and drops writes.
    pub buffers: BTreeMap<u64, Vec<u32>>,
    /// For the parameters of the entry function.
    pub arguments: Vec<String>,
    /// Decides all that is not given.
    pub seed: u64,
}

impl Inputs {
    /// The buffer grows to hold the word.
    pub fn set_word(&mut self, buffer: u64, index: u64, word: u32) {
        let words = self.buffers.entry(buffer).or_default();
        words.resize(words.len().max(index as usize + 1), 0);
        words[index as usize] = word;
    }
}

impl Default for Inputs {
    fn default() -> Self {
        Self { lanes: 8, buffers: BTreeMap::new(), arguments: Vec::new(), seed: 0 }
    }
}

//! What a sentence, a selection or an exercise makes stand out in a scene.

use serde::{Deserialize, Serialize};

/// By key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lights {
    /// Where a block is listed twice, the first counts.
    pub blocks: Vec<(u32, Light)>,
    /// Each stands out wherever it is defined or used.
    pub values: Vec<u32>,
    /// Only the row that holds each of these values stands out.
    pub rows: Vec<(u32, Light)>,
    pub edges: Vec<(u32, u32)>,
}

impl Lights {
    pub fn of_block(&self, key: u32) -> Option<Light> {
        self.blocks.iter().find(|(block, _)| *block == key).map(|&(_, light)| light)
    }

    pub fn add(&mut self, more: &Self) {
        self.blocks.extend(&more.blocks);
        self.values.extend(&more.values);
        self.rows.extend(&more.rows);
        self.edges.extend(&more.edges);
    }
}

/// Each has a colour, a kind of line and, where it means something by itself, a word.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Light {
    Focus,
    Related,
    Context,
    Dominator,
    Frontier,
    Picked,
    Right,
    Wrong,
    Missed,
}

//! Texture instructions. No pass or machine looks inside one, so it keeps Mesa's own words.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tex {
    /// With its type prefix: `(float32)txl`.
    pub name: String,
    /// What each operand is for: `coord`, `lod`.
    pub roles: Vec<String>,
    /// The items that name no value: `0 (texture)`, `2D`.
    pub details: Vec<String>,
}

impl Tex {
    pub fn gives_floats(&self) -> bool {
        self.name.contains("float")
    }

    pub fn reads_floats(&self, operand: usize) -> bool {
        let counts_in_texels = self.name.contains("txf") || self.name.contains("txs");
        !counts_in_texels
            && matches!(&*self.roles[operand], "coord" | "lod" | "bias" | "comparator")
    }
}

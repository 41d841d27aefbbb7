//! Keeps phis right when a pass removes control flow.
//!
//! A pass edits the layout freely: it drops blocks, and turns the seams that it no longer wants
//! into [`Seam::Join`]. Then it calls [`Function::mend`].

use super::{Block, Function, Operand, Replacements, Seam, Table};
use crate::analysis::Cfg;

impl Function {
    /// Fuses joined blocks, drops what follows a jump across a join, gives each phi one source
    /// for each predecessor, and makes undefined whatever was defined in a dropped block.
    pub fn mend(&mut self) {
        let mut replacements = Replacements::default();
        let fused_into = self.fuse_joined_blocks(&mut replacements);
        self.fit_phis_to_edges(&fused_into);
        self.replace_values(replacements);
        self.undefine_dropped_values();
    }

    fn fuse_joined_blocks(&mut self, replacements: &mut Replacements) -> Table<Block, Block> {
        let mut fused_into: Table<Block, Block> = self.blocks.keys().collect();
        let mut rest = std::mem::take(&mut self.layout).into_iter();
        while let Some(host) = rest.next() {
            self.layout.push(host);
            let mut previous = host;
            while self[host].seam == Seam::Join {
                if self[host].jump.is_some() {
                    self[host].seam = self.skip_rest_of_list(&mut rest);
                    break;
                }
                let Some(guest) = rest.next() else { break };
                // A phi that has no source from here is left behind, and so becomes undefined.
                for &phi in self.phis(guest) {
                    if let Some(source) = self[phi].source_from(previous) {
                        replacements.insert(phi, source);
                    }
                }
                let phi_count = self.phis(guest).len();
                let [kept, gone] = self.blocks.pair_mut(host, guest);
                kept.insts.extend(&gone.insts[phi_count..]);
                kept.end_like(gone);
                (fused_into[guest], previous) = (host, guest);
            }
        }
        fused_into
    }

    /// Returns the seam that closes the list.
    fn skip_rest_of_list(&self, rest: &mut impl Iterator<Item = Block>) -> Seam {
        let mut depth = 0;
        for seam in rest.map(|block| self[block].seam) {
            if depth == 0 && seam.closes_list() {
                return seam;
            }
            depth += seam.depth_change();
        }
        Seam::End
    }

    fn fit_phis_to_edges(&mut self, fused_into: &Table<Block, Block>) {
        if self.layout.iter().all(|&block| self.phis(block).is_empty()) {
            return;
        }
        let cfg = Cfg::new(self);
        let mut awaited = self.blocks.side_table(false);
        for block in self.layout.clone() {
            for phi in self.phis(block).to_vec() {
                cfg.preds(block).iter().for_each(|&pred| awaited[pred] = true);
                self[phi].operands.retain(|source| {
                    source.pred = fused_into[source.pred];
                    std::mem::take(&mut awaited[source.pred])
                });
                for &pred in cfg.preds(block) {
                    if std::mem::take(&mut awaited[pred]) {
                        let undef = self.undef(self[phi].size);
                        self[phi].operands.push(Operand::phi_source(pred, undef));
                    }
                }
            }
        }
    }

    fn undefine_dropped_values(&mut self) {
        let def_blocks = self.def_blocks();
        let mut dropped = Vec::new();
        self.rewrite_uses(|value| {
            if def_blocks[value].is_none() {
                dropped.push(value);
            }
            value
        });
        let mut replacements = Replacements::default();
        for value in dropped {
            replacements.insert(value, self.undef(self[value].size));
        }
        self.replace_values(replacements);
    }
}

//! How a shader's lanes are laid out, as far as its header says.

use super::inputs::Inputs;
use super::palette::Palette;
use crate::ir::{Intrinsic, Module};
use crate::limits;

#[derive(Clone, Copy, Debug, Default)]
pub struct Launch {
    pub(super) stage: Stage,
    workgroup_size: Option<[usize; 3]>,
    subgroup_size: Option<usize>,
    /// A ballot has a bit for each lane, so the narrowest bounds the subgroup.
    ballot_bits: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stage {
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    Mesh,
    /// One that needs no care of its own.
    Other,
    #[default]
    Unstated,
}

/// The layout of one run.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub workgroup_size: [usize; 3],
    pub subgroup_size: usize,
    /// Those that run, which lie along x.
    pub workgroups: usize,
}

/// That of Mesa's software renderer.
const USUAL_SUBGROUP: usize = 8;
/// One bit for each lane must fit in a mask.
const LARGEST_SUBGROUP: usize = 64;

impl Launch {
    pub fn of(module: &Module) -> Self {
        Self {
            stage: Stage::of(module),
            workgroup_size: workgroup_size(module),
            subgroup_size: subgroup_size(module),
            ballot_bits: narrowest_ballot(module),
        }
    }

    /// A later dump may have settled what an earlier one left open.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            stage: if self.stage == Stage::Unstated { other.stage } else { self.stage },
            workgroup_size: self.workgroup_size.or(other.workgroup_size),
            subgroup_size: self.subgroup_size.or(other.subgroup_size),
            ballot_bits: self.ballot_bits.into_iter().chain(other.ballot_bits).min(),
        }
    }

    /// The lanes of one workgroup, if the header says.
    pub fn lanes(self) -> Option<usize> {
        Some(self.workgroup_size?.iter().product())
    }

    pub(super) fn may_be_one_subgroup(self) -> bool {
        self.lanes().is_none_or(|lanes| lanes <= self.largest_subgroup())
    }

    fn largest_subgroup(self) -> usize {
        let by_ballots = self.ballot_bits.unwrap_or(LARGEST_SUBGROUP);
        self.subgroup_size.unwrap_or(by_ballots.clamp(USUAL_SUBGROUP, LARGEST_SUBGROUP))
    }

    pub(super) fn grid(self, inputs: &Inputs) -> Grid {
        let turn = inputs.seed.checked_sub(Palette::PLAIN_SEEDS);
        let workgroup_size = self.workgroup_size.unwrap_or(match (inputs.lanes, turn) {
            (8, Some(turn)) => [[4, 2, 1], [2, 2, 2], [8, 1, 1]][(turn % 3) as usize],
            (lanes, _) => [lanes, 1, 1],
        });
        let chosen = match (self.workgroup_size, turn) {
            (None, _) => inputs.lanes.clamp(USUAL_SUBGROUP, LARGEST_SUBGROUP),
            (Some(_), None) => USUAL_SUBGROUP,
            (Some(_), Some(turn)) => [USUAL_SUBGROUP, 32, LARGEST_SUBGROUP][(turn % 3) as usize],
        };
        let subgroup_size = self.subgroup_size.unwrap_or(chosen.min(self.largest_subgroup()));
        let workgroups = inputs.lanes.div_ceil(workgroup_size.iter().product());
        Grid { workgroup_size, subgroup_size, workgroups }
    }
}

impl Stage {
    pub fn of(module: &Module) -> Self {
        let Some(name) = module.header_value("shader") else { return Self::Unstated };
        match name.trim_start_matches("MESA_SHADER_") {
            "TESS_CTRL" => Self::TessellationControl,
            "TESS_EVAL" => Self::TessellationEvaluation,
            "GEOMETRY" => Self::Geometry,
            "FRAGMENT" => Self::Fragment,
            "MESH" => Self::Mesh,
            _ => Self::Other,
        }
    }

    pub fn shares_outputs(self) -> bool {
        matches!(self, Self::TessellationControl | Self::Mesh)
    }

    pub fn has_implicit_derivatives(self) -> bool {
        matches!(self, Self::Fragment | Self::Unstated)
    }
}

impl Grid {
    pub fn lanes_of_workgroup(self) -> usize {
        self.workgroup_size.iter().product()
    }

    pub fn workgroup_of(self, lane: usize) -> usize {
        lane / self.lanes_of_workgroup()
    }

    pub fn index_in_workgroup(self, lane: usize) -> usize {
        lane % self.lanes_of_workgroup()
    }

    /// Within its workgroup.
    pub fn subgroup_of(self, lane: usize) -> usize {
        self.index_in_workgroup(lane) / self.subgroup_size
    }

    pub fn index_in_subgroup(self, lane: usize) -> usize {
        self.index_in_workgroup(lane) % self.subgroup_size
    }

    pub fn local_id(self, lane: usize) -> [usize; 3] {
        let [width, height, _] = self.workgroup_size;
        let index = self.index_in_workgroup(lane);
        [index % width, index / width % height, index / (width * height)]
    }
}

fn workgroup_size(module: &Module) -> Option<[usize; 3]> {
    let keys = ["workgroup_size", "workgroup-size", "local-size"];
    let text = keys.into_iter().find_map(|key| module.header_value(key))?;
    let mut size = [1usize; 3];
    for (side, number) in size.iter_mut().zip(text.split(',')) {
        // A size that is left open is followed by "(variable)", or is zero.
        *side = usize::from(number.trim().parse::<u16>().ok()?);
    }
    let lanes = size.iter().fold(1, |lanes: usize, &side| lanes.saturating_mul(side));
    (1..=limits::LANES).contains(&lanes).then_some(size)
}

fn narrowest_ballot(module: &Module) -> Option<usize> {
    let insts = module.functions.iter().flat_map(|func| func.insts.values());
    let ballots = insts.filter(|inst| inst.is_intrinsic(Intrinsic::Ballot));
    ballots.map(|ballot| usize::from(ballot.size.bits) * usize::from(ballot.size.width)).min()
}

fn subgroup_size(module: &Module) -> Option<usize> {
    let number = |key| module.header_value(key)?.parse::<usize>().ok();
    let smallest = number("min_subgroup_size");
    let is_fixed = smallest.is_some() && smallest == number("max_subgroup_size");
    // In `subgroup_size`, the numbers below 4 stand for ways of leaving it open.
    let size = if is_fixed { smallest? } else { number("subgroup_size")? };
    (size.is_power_of_two() && (4..=LARGEST_SUBGROUP).contains(&size)).then_some(size)
}

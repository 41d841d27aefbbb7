//! Stats in the shape that `types.d.ts` promises.

use phiscope::timeline;
use serde::Serialize;

#[derive(Serialize)]
pub struct Stats {
    functions: Vec<FunctionStats>,
}

#[derive(Serialize)]
struct FunctionStats {
    name: String,
    structured: bool,
    blocks: usize,
    instructions: usize,
    phis: usize,
    loops: Vec<LoopStats>,
}

#[derive(Serialize)]
struct LoopStats {
    header: String,
    complex: bool,
    terminators: usize,
    /// serde-wasm-bindgen refuses an integer past 2^53, so such a count is rounded.
    max_trip_count: Option<f64>,
    exact: bool,
}

impl From<timeline::ModuleStats> for Stats {
    fn from(stats: timeline::ModuleStats) -> Self {
        Self { functions: stats.functions.into_iter().map(FunctionStats::from).collect() }
    }
}

impl From<timeline::FunctionStats> for FunctionStats {
    fn from(stats: timeline::FunctionStats) -> Self {
        let timeline::FunctionStats { name, structured, blocks, instructions, phis, loops } = stats;
        let loops = loops.into_iter().map(LoopStats::from).collect();
        Self { name, structured, blocks, instructions, phis, loops }
    }
}

impl From<timeline::LoopStats> for LoopStats {
    fn from(stats: timeline::LoopStats) -> Self {
        let timeline::LoopStats { header, complex, terminators, max_trip_count, exact } = stats;
        let max_trip_count = max_trip_count.map(|count| count as f64);
        Self { header, complex, terminators, max_trip_count, exact }
    }
}

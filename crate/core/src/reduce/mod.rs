//! Shrinks a program and its pipeline while some test still holds.
//!
//! Each kind of cut has a list of sites. It is tried on all of them, then on halves, and so on down
//! to single sites, as in delta debugging; and the kinds take turns until none makes progress.

mod failure;

pub use failure::{Failure, Symptom};

use phiscope_sort::Sort;
use rustc_hash::FxHashSet;

use crate::analysis::Cfg;
use crate::ir::{Block, Effect, Function, Inst, Module, Op, Replacements, Seam, Value};
use crate::pipeline::{Item, Pipeline};
use crate::verify::verify;

#[derive(Clone, Debug)]
pub struct Case {
    pub module: Module,
    pub pipeline: Pipeline,
}

/// What a test says of a smaller case.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    StillFails,
    Passes,
    Stop,
}

#[derive(Clone, Copy)]
enum Cut {
    Passes,
    /// Runs the first pass for good.
    FirstPass,
    Functions,
    Loops,
    Branches(bool),
    Unreachable,
    Effects,
    Jumps,
    /// Replaces a value by this one of its operands.
    Bypass(usize),
    Constants(u64),
    Blocks,
    Tidy(&'static str),
    Header,
}

const CUTS: [Cut; 22] = [
    Cut::Passes,
    Cut::Functions,
    Cut::Branches(false),
    Cut::Branches(true),
    Cut::Unreachable,
    Cut::Effects,
    Cut::Loops,
    Cut::Tidy("dce"),
    Cut::FirstPass,
    Cut::Bypass(0),
    Cut::Bypass(1),
    Cut::Bypass(2),
    Cut::Constants(1),
    Cut::Constants(0),
    Cut::Jumps,
    Cut::Blocks,
    Cut::Tidy("vars_to_ssa"),
    Cut::Tidy("remove_phis"),
    Cut::Tidy("copy_prop"),
    Cut::Tidy("const_fold"),
    Cut::Tidy("dead_cf"),
    Cut::Header,
];

/// A case that the test accepts always replaces the current one, so the test can show progress.
pub fn reduce(mut case: Case, test: &mut dyn FnMut(&Case) -> Answer) -> Case {
    let must_stay_valid = verify(&case.module).is_empty();
    loop {
        let before = case.weight();
        for cut in CUTS {
            let mut chunk = cut.sites(&case).len();
            while chunk > 0 {
                let (mut sites, mut start) = (cut.sites(&case), 0);
                while start < sites.len() {
                    let mut smaller = case.clone();
                    cut.apply(&mut smaller, &sites[start..sites.len().min(start + chunk)]);
                    let is_candidate = smaller.weight() < case.weight()
                        && !(must_stay_valid && !verify(&smaller.module).is_empty());
                    match if is_candidate { test(&smaller) } else { Answer::Passes } {
                        Answer::StillFails => {
                            case = smaller;
                            sites = cut.sites(&case);
                        }
                        Answer::Passes => start += chunk,
                        Answer::Stop => return case,
                    }
                }
                chunk /= 2;
            }
        }
        if case.weight() == before {
            return case;
        }
    }
}

impl Case {
    /// Every accepted cut lowers this, so reduction ends.
    fn weight(&self) -> (usize, usize) {
        let of_function = |func: &Function| {
            let insts: usize =
                func.placed().map(|(_, value)| if func[value].is_literal() { 1 } else { 4 }).sum();
            let ends = func.layout.iter().map(|&block| {
                4 + usize::from(func[block].jump.is_some())
                    + func[block].seam.condition().map_or(0, |_| 4)
            });
            insts + ends.sum::<usize>() + func.declared.len()
        };
        let module =
            self.module.header.len() + self.module.globals.len() + self.module.declarations.len();
        (
            self.pipeline.items.len(),
            module + self.module.functions.iter().map(of_function).sum::<usize>(),
        )
    }
}

/// A function, and a block, a value or an item of the pipeline.
type Site = (usize, u32);

impl Cut {
    fn sites(self, case: &Case) -> Vec<Site> {
        let in_functions = |sites: &dyn Fn(&Function) -> Vec<u32>| {
            let functions = case.module.functions.iter().enumerate();
            functions
                .flat_map(|(index, func)| sites(func).into_iter().map(move |site| (index, site)))
                .collect()
        };
        let blocks = |wanted: &dyn Fn(&Function, Block) -> bool| {
            in_functions(&|func| {
                func.layout
                    .iter()
                    .filter(|&&block| wanted(func, block))
                    .map(|block| block.0)
                    .collect()
            })
        };
        let values = |wanted: &dyn Fn(&Function, &Inst) -> bool| {
            in_functions(&|func| {
                func.placed()
                    .rev()
                    .filter(|&(_, value)| wanted(func, &func[value]))
                    .map(|(_, value)| value.0)
                    .collect()
            })
        };
        match self {
            Self::Passes => {
                (0..case.pipeline.items.len() as u32).rev().map(|item| (0, item)).collect()
            }
            Self::Functions => (0..case.module.functions.len())
                .filter(|&index| index != case.module.entry())
                .map(|index| (index, 0))
                .collect(),
            Self::FirstPass | Self::Tidy(_) | Self::Header => vec![(0, 0)],
            Self::Loops => blocks(&|func, block| func[block].seam == Seam::Loop),
            Self::Branches(_) => blocks(&|func, block| func[block].seam.condition().is_some()),
            Self::Unreachable => in_functions(&|func| {
                let reachable = Cfg::new(func).reachable(func);
                let dead = func.layout.iter().filter(|&&b| !reachable[b] && !func.is_structured());
                dead.map(|block| block.0).collect()
            }),
            Self::Jumps => blocks(&|func, block| func[block].jump.is_some()),
            Self::Blocks => blocks(&|func, block| {
                matches!(func[block].seam, Seam::Goto(to) if to != block) && block != func.entry()
            }),
            Self::Effects => {
                values(&|_, inst| inst.effect() == Effect::Writes && !inst.has_result())
            }
            Self::Bypass(operand) => values(&|func, inst| {
                let fits = |operand: &crate::ir::Operand| {
                    func[operand.value].size == inst.size
                        && func[operand.value].as_deref().is_none()
                };
                inst.as_deref().is_none() && inst.operands.get(operand).is_some_and(fits)
            }),
            Self::Constants(_) => values(&|_, inst| {
                inst.has_result() && !inst.is_literal() && inst.as_deref().is_none()
            }),
        }
    }

    fn apply(self, case: &mut Case, sites: &[Site]) {
        let run = |module: &mut Module, passes: &str| {
            Pipeline::parse(passes).into_iter().for_each(|pipeline| _ = pipeline.run(module))
        };
        match self {
            Self::Passes => sites
                .iter()
                .for_each(|&(_, item)| case.pipeline = case.pipeline.without(item as usize)),
            Self::FirstPass => {
                if let Some(first @ Item::Pass(_)) = case.pipeline.items.first().cloned() {
                    Pipeline { items: vec![first] }.run(&mut case.module);
                    case.pipeline.items.remove(0);
                }
            }
            Self::Functions => {
                sites.iter().rev().for_each(|&(index, _)| _ = case.module.functions.remove(index))
            }
            Self::Tidy(pass) => run(&mut case.module, &format!("{pass}, dce")),
            Self::Header => drop_header(&mut case.module),
            _ => {
                for group in sites.chunk_by(|a, b| a.0 == b.0) {
                    self.edit(
                        &mut case.module.functions[group[0].0],
                        &group.iter().map(|site| site.1).collect(),
                    );
                }
                run(&mut case.module, "dce");
            }
        }
    }

    fn edit(self, func: &mut Function, sites: &FxHashSet<u32>) {
        let (cfg, layout) = (Cfg::new(func), func.layout.clone());
        let (mut dropped, mut replacements) = (vec![false; layout.len()], Replacements::default());
        let chosen_values: Vec<Value> = func
            .placed()
            .map(|(_, value)| value)
            .filter(|value| sites.contains(&value.0))
            .collect();
        match self {
            Self::Effects => _ = func.retain_insts(|value| !sites.contains(&value.0)),
            Self::Bypass(operand) => chosen_values.iter().for_each(|&value| {
                _ = replacements.insert(value, func[value].operands[operand].value)
            }),
            Self::Constants(bits) => {
                for value in chosen_values {
                    let size = func[value].size;
                    func[value].turn_into(Inst::constant(size, (0..size.width).map(|_| bits)));
                }
                layout.iter().for_each(|&block| {
                    func.blocks[block]
                        .insts
                        .order_by(|&value| !matches!(func.insts[value].op, Op::Phi))
                });
            }
            _ => {
                for (at, &block) in
                    layout.iter().enumerate().filter(|(_, block)| sites.contains(&block.0))
                {
                    self.edit_block(func, &cfg, block, at, &mut dropped);
                }
            }
        }
        func.replace_values(replacements);
        func.layout.retain(|&block| !dropped[cfg.position(block)]);
        func.mend();
    }

    fn edit_block(
        self,
        func: &mut Function,
        cfg: &Cfg,
        block: Block,
        at: usize,
        dropped: &mut [bool],
    ) {
        match (self, func[block].seam) {
            (Self::Jumps, _) => func[block].jump = None,
            (Self::Unreachable, _) => {
                dropped[at] = true;
                retarget(func, block, Function::END);
            }
            (Self::Loops, _) => {
                dropped[cfg.structure.loops[cfg.structure.loop_at(at)].positions()].fill(true);
                func[block].seam = Seam::Join;
            }
            (Self::Branches(taken), Seam::If(_)) => {
                let span = cfg.structure.if_at(at);
                dropped[span.arm(!taken)].fill(true);
                let last = func.layout[*span.arm(taken).end()];
                (func[block].seam, func[last].seam) = (Seam::Join, Seam::Join);
            }
            (Self::Branches(taken), Seam::Branch { then, otherwise, .. }) => {
                func[block].seam = Seam::Goto(if taken { then } else { otherwise })
            }
            (Self::Blocks, Seam::Goto(next)) if next != block => {
                dropped[at] = true;
                retarget(func, block, next);
            }
            _ => {}
        }
    }
}

fn retarget(func: &mut Function, old: Block, new: Block) {
    let targets = func.blocks.values_mut().flat_map(|data| data.seam.targets_mut());
    targets.filter(|target| **target == old).for_each(|target| *target = new);
}

fn drop_header(module: &mut Module) {
    module.header.clear();
    module.declarations.clear();
    let mut derefs = module
        .functions
        .iter()
        .flat_map(|func| func.placed().filter_map(|(_, value)| func[value].as_deref()));
    if !derefs
        .any(|deref| matches!(deref.step, crate::ir::DerefStep::Var(crate::ir::Var::Global(_))))
    {
        module.globals.clear();
    }
}

//! The ways to make a case smaller. None needs to keep its behaviour: the test is the judge.

use super::Case;
use crate::analysis::{Cfg, Dominators};
use crate::edit::cleanup_cfg;
use crate::ir::{
    Block, DerefStep, Effect, Function, Inst, Intrinsic, Jump, Module, Operand, Replacements, Seam,
    Size, Value, Var,
};
use crate::pass::{GivenOption, Options, Pass};
use crate::pipeline::{Invocation, Item, Pipeline};
use crate::{passes, presets};

#[derive(Clone, Copy)]
pub(super) enum Cut {
    Passes,
    /// Runs the first pass for good.
    FirstPass,
    Functions,
    Header,
    Tidy(&'static [&'static Pass]),
    Unroll {
        max_trips: u64,
    },
    Blocks(BlockCut),
    Values(ValueCut),
}

#[derive(Clone, Copy)]
pub(super) enum BlockCut {
    Branch(bool),
    Loop,
    /// Keeps the loop's body, to run once.
    Repetition,
    Jump,
    Unreachable,
    /// Of a block that ends in a plain goto, which its predecessors now take.
    Detour,
}

#[derive(Clone, Copy)]
pub(super) enum ValueCut {
    Effect,
    /// Replaces a value by this one of its operands.
    Bypass(usize),
    Constant(u64),
    /// Replaces a word by the lane's number: the shortest way to a divergent value.
    Lane,
    /// Replaces a value by the nearest of its size that dominates it.
    Reuse,
}

/// Those that remove most come first.
pub(super) const CUTS: [Cut; 29] = [
    Cut::Passes,
    Cut::Functions,
    Cut::Blocks(BlockCut::Branch(false)),
    Cut::Blocks(BlockCut::Branch(true)),
    Cut::Blocks(BlockCut::Unreachable),
    Cut::Values(ValueCut::Effect),
    Cut::Blocks(BlockCut::Loop),
    Cut::Blocks(BlockCut::Repetition),
    Cut::Tidy(&[&passes::dce::PASS]),
    Cut::FirstPass,
    Cut::Values(ValueCut::Bypass(0)),
    Cut::Values(ValueCut::Bypass(1)),
    Cut::Values(ValueCut::Bypass(2)),
    Cut::Values(ValueCut::Constant(1)),
    Cut::Values(ValueCut::Constant(0)),
    Cut::Values(ValueCut::Lane),
    Cut::Values(ValueCut::Reuse),
    Cut::Blocks(BlockCut::Jump),
    Cut::Blocks(BlockCut::Detour),
    Cut::Tidy(&[&passes::vars_to_ssa::PASS]),
    Cut::Tidy(&[&passes::remove_phis::PASS]),
    Cut::Tidy(&[&passes::copy_prop::PASS]),
    Cut::Tidy(&[&passes::const_fold::PASS]),
    Cut::Tidy(&[&passes::dead_cf::PASS]),
    Cut::Tidy(&[&passes::continue_constructs::PASS]),
    Cut::Tidy(&[&passes::simplify_loops::PASS, &passes::dead_cf::PASS]),
    Cut::Unroll { max_trips: 0 },
    Cut::Unroll { max_trips: 2 },
    Cut::Header,
];

/// The index of a function, and of a block or a value in it; or of an item of the pipeline.
pub(super) type Site = (usize, u32);

impl Cut {
    pub fn sites(self, case: &Case) -> Vec<Site> {
        let functions = case.module.functions.iter().enumerate();
        let in_each = |sites: &dyn Fn(&Function) -> Vec<u32>| {
            let of = |(index, func)| sites(func).into_iter().map(move |site| (index, site));
            functions.clone().flat_map(of).collect()
        };
        match self {
            Self::Passes => (0..case.pipeline.items.len()).rev().map(|item| (item, 0)).collect(),
            Self::Functions => {
                let all = (0..functions.len()).rev();
                all.filter(|&index| index != case.module.entry()).map(|index| (index, 0)).collect()
            }
            Self::FirstPass | Self::Tidy(_) | Self::Unroll { .. } | Self::Header => vec![(0, 0)],
            Self::Blocks(cut) => in_each(&|func| cut.sites(func).map(|block| block.0).collect()),
            Self::Values(cut) => in_each(&|func| {
                let values = func.placed().rev().map(|(_, value)| value);
                values.filter(|&value| cut.fits(func, &func[value])).map(|value| value.0).collect()
            }),
        }
    }

    pub fn apply(self, Case { module, pipeline }: &mut Case, sites: &[Site]) {
        match self {
            Self::Passes => sites.iter().for_each(|&(item, _)| *pipeline = pipeline.without(item)),
            Self::FirstPass => {
                if let Some(Item::Pass(_)) = pipeline.items.first() {
                    Pipeline { items: vec![pipeline.items.remove(0)] }.run(module);
                }
            }
            Self::Functions => sites.iter().for_each(|&(at, _)| _ = module.functions.remove(at)),
            Self::Header => drop_header(module),
            Self::Tidy(passes) => tidy(module, Pipeline::of(passes)),
            Self::Unroll { max_trips } => tidy(module, unrolling(max_trips)),
            Self::Blocks(cut) => edit(module, sites, Block, |func, blocks| cut.apply(func, blocks)),
            Self::Values(cut) => edit(module, sites, Value, |func, values| cut.apply(func, values)),
        }
    }
}

fn edit<T>(
    module: &mut Module,
    sites: &[Site],
    id: fn(u32) -> T,
    cut: impl Fn(&mut Function, &[T]),
) {
    for group in sites.chunk_by(|a, b| a.0 == b.0) {
        let func = &mut module.functions[group[0].0];
        cut(func, &group.iter().map(|site| id(site.1)).collect::<Vec<_>>());
        cleanup_cfg(func);
    }
    tidy(module, Pipeline::default());
}

fn tidy(module: &mut Module, first: Pipeline) {
    first.then(Pipeline::of(&[&passes::dce::PASS])).run(module);
}

fn unrolling(max_trips: u64) -> Pipeline {
    let limit = GivenOption { option: passes::loop_unroll::MAX_TRIPS, number: Some(max_trips) };
    let unroll = Invocation { pass: &passes::loop_unroll::PASS, options: Options(vec![limit]) };
    Pipeline { items: vec![Item::Pass(unroll)] }.then(presets::cleanup())
}

fn drop_header(module: &mut Module) {
    module.header.clear();
    module.declarations.clear();
    let names_global = |func: &Function| {
        let mut derefs = func.placed().filter_map(|(_, value)| func[value].as_deref());
        derefs.any(|deref| matches!(deref.step, DerefStep::Var(Var::Global(_))))
    };
    if !module.functions.iter().any(names_global) {
        module.globals.clear();
    }
}

impl BlockCut {
    fn sites(self, func: &Function) -> impl Iterator<Item = Block> {
        let reachable = Cfg::new(func).reachable(func);
        func.layout.iter().copied().filter(move |&block| match self {
            Self::Branch(_) => func[block].seam.condition().is_some(),
            Self::Loop | Self::Repetition => func[block].seam == Seam::Loop,
            Self::Jump => func[block].jump.is_some(),
            Self::Unreachable => !reachable[block] && !func.is_structured(),
            Self::Detour => matches!(func[block].seam, Seam::Goto(_)) && block != func.entry(),
        })
    }

    fn apply(self, func: &mut Function, blocks: &[Block]) {
        let cfg = Cfg::new(func);
        let (structure, mut dropped) = (&cfg.structure, vec![false; func.layout.len()]);
        for &block in blocks {
            let at = cfg.position(block);
            match (self, func[block].seam) {
                (Self::Branch(taken), Seam::If(_)) => {
                    dropped[structure.if_at(at).arm(!taken)].fill(true);
                    let last = func.layout[*structure.if_at(at).arm(taken).end()];
                    (func[block].seam, func[last].seam) = (Seam::Join, Seam::Join);
                }
                (Self::Branch(taken), Seam::Branch { then, otherwise, .. }) => {
                    func[block].seam = Seam::Goto(if taken { then } else { otherwise });
                }
                (Self::Loop, _) => {
                    dropped[structure.loops[structure.loop_at(at)].positions()].fill(true);
                    func[block].seam = Seam::Join;
                }
                (Self::Repetition, _) => unwrap_loop(func, &cfg, at),
                (Self::Jump, _) => func[block].jump = None,
                (Self::Unreachable, _) => dropped[at] = retarget(func, block, Function::END),
                (Self::Detour, Seam::Goto(next)) => dropped[at] = retarget(func, block, next),
                _ => {}
            }
        }
        func.layout.retain(|&block| !dropped[cfg.position(block)]);
    }
}

fn unwrap_loop(func: &mut Function, cfg: &Cfg, before: usize) {
    let id = cfg.structure.loop_at(before);
    let span = cfg.structure.loops[id];
    for at in [before, span.body_last, span.last] {
        func.blocks[func.layout[at]].seam = Seam::Join;
    }
    for at in span.positions().filter(|&at| cfg.structure.innermost_loop(at) == Some(id)) {
        let jump = &mut func.blocks[func.layout[at]].jump;
        jump.take_if(|jump| matches!(jump, Jump::Break | Jump::Continue));
    }
}

/// Returns whether no goto leads to `old` any more.
fn retarget(func: &mut Function, old: Block, new: Block) -> bool {
    let targets = func.blocks.values_mut().flat_map(|data| data.seam.targets_mut());
    targets.filter(|target| **target == old).for_each(|target| *target = new);
    old != new
}

impl ValueCut {
    fn fits(self, func: &Function, inst: &Inst) -> bool {
        match self {
            Self::Effect => inst.effect() == Effect::Writes && !inst.has_result(),
            _ if !inst.has_result() || inst.is_literal() || inst.as_deref().is_some() => false,
            Self::Bypass(index) => {
                let stands_in = |operand: &Operand| can_stand_in(&func[operand.value], inst);
                inst.operands.get(index).is_some_and(stands_in)
            }
            Self::Lane => inst.size == Size::WORD,
            Self::Constant(_) | Self::Reuse => true,
        }
    }

    fn apply(self, func: &mut Function, values: &[Value]) {
        let (mut replacements, mut chosen) =
            (Replacements::default(), func.insts.side_table(false));
        values.iter().for_each(|&value| chosen[value] = true);
        match self {
            Self::Effect => _ = func.retain_insts(|value| !chosen[value]),
            Self::Bypass(index) => {
                for &value in values {
                    replacements.insert(value, func[value].operands[index].value);
                }
            }
            Self::Constant(bits) => {
                overwrite(func, values, |size| Inst::constant(size, (0..size.width).map(|_| bits)));
            }
            Self::Lane => {
                overwrite(func, values, |size| {
                    Inst::intrinsic(Intrinsic::LoadLocalInvocationIndex, size, &[])
                });
            }
            Self::Reuse => {
                let dominators = Dominators::new(func, &Cfg::new(func));
                for (block, value) in func.placed().filter(|&(_, value)| chosen[value]) {
                    let upwards =
                        dominators.ancestors(block).flat_map(|b| func[b].insts.iter().rev());
                    let mut earlier = upwards.skip_while(|&&other| other != value).skip(1);
                    let fits =
                        |other: &Inst| can_stand_in(other, &func[value]) && !other.is_literal();
                    if let Some(&nearest) = earlier.find(|&&other| fits(&func[other])) {
                        replacements.insert(value, nearest);
                    }
                }
            }
        }
        func.replace_values(replacements);
    }
}

fn overwrite(func: &mut Function, values: &[Value], with: impl Fn(Size) -> Inst) {
    for &value in values {
        let inst = with(func[value].size);
        func[value].turn_into(inst);
    }
    func.layout.clone().into_iter().for_each(|block| func.bring_phis_to_front(block));
}

fn can_stand_in(other: &Inst, inst: &Inst) -> bool {
    other.size == inst.size && other.as_deref().is_none()
}

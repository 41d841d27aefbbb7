//! Finds the definition that reaches each read of a variable, placing phis on the way.
//!
//! Phis belong on the iterated dominance frontier of the defining blocks (Cytron et al., 1991).
//! A place there is only a *candidate*: its phi is made when a read, or another phi, asks for it,
//! which gives pruned SSA with no liveness analysis. The other flavours ask for every candidate.
//! The work for one variable depends on its own accesses and frontiers, not on the function's size.

use std::sync::Arc;

use super::insert_phis;
use crate::analysis::{Cfg, Dominators, Frontiers};
use crate::ir::{Block, Function, Inst, Op, Operand, Size, Stem, Table, User, Value};
use crate::recorder::{Event, Recorder};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    Pruned,
    SemiPruned,
    Minimal,
}

/// A read, a write, or a read and then a write.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub block: Block,
    pub reader: Option<User>,
    pub written: Option<Value>,
    /// Whether the written value takes its name from the variable.
    pub renames: bool,
    /// The builder's answer to a read.
    pub reaching: Value,
}

pub struct Request<'a> {
    pub size: Size,
    pub stem: Stem,
    pub flavour: Flavour,
    pub subject: &'a dyn Fn(&Function) -> Subject,
}

pub struct PhiBuilder<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    frontiers: Frontiers,
    made: Vec<(Block, Value)>,
    // The rest is about the current variable.
    sites: Vec<Site>,
    site_of: Table<Block, Option<u32>>,
    /// From each of these preorder numbers up to the next, this site is the nearest that dominates.
    nearest: Vec<(u32, Option<u32>)>,
    without_sources: Vec<(Block, Value)>,
}

/// A block that defines the variable, or is a candidate for a phi, or both.
struct Site {
    block: Block,
    last_written: Option<Value>,
    /// The site in whose frontier this one lies.
    candidate_from: Option<u32>,
    phi: Option<Value>,
}

impl<'a> PhiBuilder<'a> {
    pub fn new(func: &Function, cfg: &'a Cfg, dominators: &'a Dominators) -> Self {
        let (frontiers, site_of) =
            (Frontiers::new(func, cfg, dominators), func.blocks.side_table(None));
        let (made, sites, nearest, without_sources) = Default::default();
        Self { cfg, dominators, frontiers, made, sites, site_of, nearest, without_sources }
    }

    /// Fills in `reaching`. The accesses of a block that writes must be adjacent and in order.
    pub fn build(
        &mut self,
        func: &mut Function,
        request: &Request,
        accesses: &mut [Access],
        recorder: &mut Recorder,
    ) {
        let exposed = self.resolve_within_blocks(accesses);
        let crosses_blocks = !exposed.is_empty();
        let (subject, blocks) = (request.subject, self.sites.iter().map(|site| site.block));
        recorder.note(|| PhiEvent::Defined { subject: subject(func), blocks: blocks.collect() });
        if crosses_blocks || request.flavour == Flavour::Minimal || recorder.is_on() {
            self.find_candidates(recorder);
            self.index_sites();
        }
        for index in exposed {
            accesses[index].reaching = self.at_start(func, request, accesses[index].block);
        }
        if request.flavour == Flavour::Minimal
            || (request.flavour == Flavour::SemiPruned && crosses_blocks)
        {
            (0..self.sites.len()).for_each(|site| _ = self.phi_at(func, request, site));
        }
        while let Some((block, phi)) = self.without_sources.pop() {
            for &pred in self.cfg.preds(block) {
                let source = self.at_end(func, request, pred);
                func[phi].operands.push(Operand::phi_source(pred, source));
            }
        }
        self.name_in_text_order(func, request.stem, accesses);
        if recorder.is_on() {
            self.report(func, request, accesses, crosses_blocks, recorder);
        }
        self.sites.drain(..).for_each(|site| self.site_of[site.block] = None);
    }

    /// Puts the phis into their blocks.
    pub fn finish(self, func: &mut Function) {
        insert_phis(func, &self.made);
    }

    /// Returns the indices of the reads that no write of their own block precedes.
    fn resolve_within_blocks(&mut self, accesses: &mut [Access]) -> Vec<usize> {
        let (mut exposed, mut latest) = (Vec::new(), None);
        for (index, access) in accesses.iter_mut().enumerate() {
            match latest {
                Some((block, value)) if block == access.block => access.reaching = value,
                _ => exposed.extend(access.reader.map(|_| index)),
            }
            if let Some(value) = access.written {
                latest = Some((access.block, value));
                if self.dominators.is_reachable(access.block) {
                    let site = self.site(access.block);
                    self.sites[site].last_written = Some(value);
                }
            }
        }
        exposed
    }

    fn site(&mut self, block: Block) -> usize {
        *self.site_of[block].get_or_insert_with(|| {
            self.sites.push(Site { block, last_written: None, candidate_from: None, phi: None });
            self.sites.len() as u32 - 1
        }) as usize
    }

    /// The sites are the worklist: each is visited once, and new ones join at the end.
    fn find_candidates(&mut self, recorder: &mut Recorder) {
        let mut visited = 0;
        while let Some(&Site { block: from, .. }) = self.sites.get(visited) {
            let known = self.sites.len();
            for index in 0..self.frontiers.of(from).len() {
                let site = self.site(self.frontiers.of(from)[index]);
                self.sites[site].candidate_from.get_or_insert(visited as u32);
            }
            recorder.note(|| {
                let added = self.sites[known..].iter().map(|site| site.block).collect();
                PhiEvent::Visited { from, frontier: self.frontiers.of(from).to_vec(), added }
            });
            visited += 1;
        }
    }

    fn index_sites(&mut self) {
        let span = |(index, site): (usize, &Site)| (self.dominators.span(site.block), index as u32);
        let mut spans: Vec<_> = self.sites.iter().enumerate().map(span).collect();
        spans.sort_by_key(|&((start, _), _)| start);
        self.nearest.clear();
        self.nearest.push((0, None));
        let mut open: Vec<(u32, u32)> = Vec::new();
        for ((start, end), site) in spans.into_iter().chain([((u32::MAX, 0), 0)]) {
            while let Some((closed, _)) = open.pop_if(|(end, _)| *end <= start) {
                self.nearest.push((closed, open.last().map(|&(_, site)| site)));
            }
            open.push((end, site));
            // Unreachable blocks have the last number, and no site dominates them.
            self.nearest.push((start, (start != u32::MAX).then_some(site)));
        }
    }

    fn at_start(&mut self, func: &mut Function, request: &Request, block: Block) -> Value {
        let phi = self.site_of[block].and_then(|site| self.phi_at(func, request, site as usize));
        phi.unwrap_or_else(|| {
            self.at_end(func, request, self.dominators.parent(block).unwrap_or(Function::END))
        })
    }

    fn at_end(&mut self, func: &mut Function, request: &Request, block: Block) -> Value {
        let number = self.dominators.span(block).0;
        let (_, site) =
            self.nearest[self.nearest.partition_point(|&(start, _)| start <= number) - 1];
        let defined = site.and_then(|site| {
            self.sites[site as usize]
                .last_written
                .or_else(|| self.phi_at(func, request, site as usize))
        });
        defined.unwrap_or_else(|| func.undef(request.size))
    }

    fn phi_at(&mut self, func: &mut Function, request: &Request, site: usize) -> Option<Value> {
        let site = &mut self.sites[site];
        site.candidate_from?;
        Some(*site.phi.get_or_insert_with(|| {
            let phi = func.insts.push(Inst::new(Op::Phi, request.size, []));
            self.without_sources.push((site.block, phi));
            self.made.push((site.block, phi));
            phi
        }))
    }

    fn name_in_text_order(&self, func: &mut Function, stem: Stem, accesses: &[Access]) {
        let phis = self.sites.iter().filter_map(|site| Some((site.block, site.phi?)));
        let renamed = accesses.iter().filter(|access| access.renames);
        let mut named: Vec<_> =
            phis.chain(renamed.filter_map(|a| Some((a.block, a.written?)))).collect();
        named.sort_by_key(|&(block, _)| self.cfg.position(block));
        for (_, value) in named {
            if !func[value].label.is_named() {
                func[value].label = func.labels.fresh(stem);
            }
        }
    }

    fn report(
        &self,
        func: &Function,
        request: &Request,
        accesses: &[Access],
        crosses_blocks: bool,
        recorder: &mut Recorder,
    ) {
        let subject = || (request.subject)(func);
        for &Site { block, candidate_from, phi, .. } in &self.sites {
            let Some(from) = candidate_from.map(|site| &self.sites[site as usize]) else {
                continue;
            };
            let (from, from_defines) = (from.block, from.last_written.is_some());
            recorder.note(|| match phi {
                Some(phi) => {
                    PhiEvent::Placed { subject: subject(), block, from, from_defines, phi }
                }
                None => PhiEvent::Pruned {
                    subject: subject(),
                    block,
                    never_crosses_blocks: !crosses_blocks,
                },
            });
        }
        for &Access { block, reader, reaching: value, .. } in accesses {
            let Some(user) = reader else { continue };
            recorder.note(|| PhiEvent::Renamed { subject: subject(), user, block, value });
        }
    }
}

impl Access {
    pub fn read(block: Block, reader: User) -> Self {
        Self {
            block,
            reader: Some(reader),
            written: None,
            renames: false,
            reaching: Value::default(),
        }
    }

    pub fn write(block: Block, value: Value, renames: bool) -> Self {
        Self { block, reader: None, written: Some(value), renames, reaching: Value::default() }
    }
}

#[derive(Clone, Debug)]
pub enum PhiEvent {
    Defined {
        subject: Subject,
        blocks: Vec<Block>,
    },
    /// `from` leaves the worklist, and `added` join it.
    Visited {
        from: Block,
        frontier: Vec<Block>,
        added: Vec<Block>,
    },
    /// `from` defines the subject, or holds a phi for it.
    Placed {
        subject: Subject,
        block: Block,
        from: Block,
        from_defines: bool,
        phi: Value,
    },
    Pruned {
        subject: Subject,
        block: Block,
        never_crosses_blocks: bool,
    },
    Renamed {
        subject: Subject,
        user: User,
        block: Block,
        value: Value,
    },
}

impl Event for PhiEvent {
    fn placed_phi(&self) -> Option<Value> {
        match self {
            Self::Placed { phi, .. } => Some(*phi),
            _ => None,
        }
    }
}

/// What the phi builder is working on.
#[derive(Clone, Debug)]
pub enum Subject {
    Variable(Arc<str>),
    Value(Value),
    /// The variable that stands in for this phi while a pass changes the edges into its block.
    Phi(Value),
}

//! The decisions that passes report. They are plain data: the words for them live elsewhere.

use std::sync::Arc;

use crate::analysis::{DivergenceCause, LoopFacts, Obstacle, TripCount};
use crate::ir::{Block, Jump, Local, Operand, Size, User, Value};
use crate::limits;

/// Collects events. When it is off, an event is not even built.
#[derive(Debug, Default)]
pub struct Recorder {
    on: bool,
    pub events: Vec<Event>,
    /// How many came after the first [`limits::EVENTS`].
    pub dropped: usize,
    /// The event that places this phi is kept even past the limit.
    wanted_phi: Option<Value>,
}

impl Recorder {
    pub fn off() -> Self {
        Self::default()
    }

    pub fn on(wanted_phi: Option<Value>) -> Self {
        Self { on: true, wanted_phi, ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.on
    }

    #[inline]
    pub fn note<E: Into<Event>>(&mut self, event: impl FnOnce() -> E) {
        if !self.on {
            return;
        }
        if self.events.len() < limits::EVENTS {
            return self.events.push(event().into());
        }
        self.dropped += 1;
        if self.wanted_phi.is_some() {
            let event = event().into();
            if event.placed_phi() == self.wanted_phi {
                self.events.push(event);
            }
        }
    }
}

macro_rules! families {
    ($($variant:ident($family:ident)),*) => {
        #[derive(Clone, Debug)]
        pub enum Event {
            $($variant($family)),*
        }

        $(impl From<$family> for Event {
            fn from(event: $family) -> Self {
                Self::$variant(event)
            }
        })*
    };
}

families! {
    Dominance(DominanceEvent), Phi(PhiEvent), Goto(GotoEvent), Loop(LoopEvent),
    Constant(ConstantEvent), Value(ValueEvent), Flow(FlowEvent)
}

impl Event {
    pub fn placed_phi(&self) -> Option<Value> {
        match self {
            Self::Phi(PhiEvent::Placed { phi, .. })
            | Self::Loop(LoopEvent::Merged { phi, .. })
            | Self::Value(ValueEvent::Closed { phi, .. }) => Some(*phi),
            _ => None,
        }
    }
}

/// The start of a list that could be too long to keep in every event.
#[derive(Clone, Debug)]
pub struct Excerpt<T> {
    pub items: Vec<T>,
    pub left_out: usize,
}

impl<T> Excerpt<T> {
    const ITEMS: usize = 32;

    /// Builds no more items than it keeps.
    pub fn new(count: usize, all: impl Iterator<Item = T>) -> Self {
        let items: Vec<_> = all.take(Self::ITEMS).collect();
        Self { left_out: count - items.len(), items }
    }
}

#[derive(Clone, Debug)]
pub enum DominanceEvent {
    Round { round: u32 },
    Met { block: Block, preds: Vec<Block>, dominator: Block, is_news: bool },
    Settled { rounds: u32 },
    Join { join: Block, dominator: Block },
    Walked { join: Block, pred: Block, runner: Block },
    Stopped { join: Block, pred: Block, runner: Block, dominator: Block },
}

/// What the phi builder is working on.
#[derive(Clone, Debug)]
pub enum Subject {
    Variable(Arc<str>),
    Value(Value),
    /// The variable that stands in for this phi while a pass changes the edges into its block.
    Phi(Value),
}

#[derive(Clone, Debug)]
pub enum PhiEvent {
    StaysInMemory {
        name: Arc<str>,
        obstacle: Obstacle,
    },
    /// A `copy_deref` becomes a load and a store.
    Split {
        copy: Value,
    },
    Broken {
        value: Value,
        home: Block,
        user: User,
        block: Block,
    },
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ForkKind {
    Select,
    Conditional,
    Break,
    Continue,
}

/// Where each of the structurizer's paths leads, and its outside set.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    pub regular: Vec<Block>,
    pub on_continue: Vec<Block>,
    pub on_break: Vec<Block>,
    pub outside: Vec<Block>,
}

#[derive(Clone, Debug)]
pub enum GotoEvent {
    Placed {
        block: Block,
        targets: Targets,
    },
    PlacedTwice {
        block: Block,
    },
    Loop {
        heads: Vec<Block>,
        inside: Vec<Block>,
        outside: Vec<Block>,
    },
    Level {
        number: usize,
        blocks: Vec<Block>,
        irreducible: bool,
        conditional: bool,
    },
    /// `variable` is `None` where the branch's own condition serves.
    Fork {
        kind: ForkKind,
        variable: Option<Local>,
        sides: [Vec<Block>; 2],
    },
    Routed {
        from: Block,
        to: Block,
        jump: Option<Jump>,
        settings: Vec<(Local, bool)>,
    },
    /// No path holds the goto's target. Only `no_outside_set` brings that about.
    Lost {
        from: Block,
        to: Block,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Kept {
    Complex,
    NoCount,
    TooManyTrips { trips: u64, allowed: u64 },
    HoldsLoops,
    TooLarge { instructions: u64 },
    TooDeep,
}

#[derive(Clone, Debug)]
pub enum LoopEvent {
    Entered {
        header: Block,
    },
    PlainIf {
        block: Block,
    },
    Terminator {
        block: Block,
        exit: Block,
    },
    Counted {
        block: Block,
        count: Option<TripCount>,
    },
    Concluded {
        header: Block,
        facts: LoopFacts,
    },
    /// Some loops have been unrolled, and the others are judged again.
    NextRound,
    Kept {
        header: Block,
        reason: Kept,
    },
    Unrolled {
        header: Block,
        trips: u64,
        tests_kept: usize,
    },
    Unwrapped {
        header: Block,
        is_complex: bool,
    },
    /// Two ways out of a loop, or back to its start, now meet before they get there.
    Merged {
        phi: Value,
        block: Block,
    },
}

/// Some components of a variable, and the constants that they hold, if any.
#[derive(Clone, Debug)]
pub struct Components {
    pub name: Arc<str>,
    pub size: Size,
    pub is_float: bool,
    pub values: Vec<(u8, Option<u64>)>,
}

#[derive(Clone, Debug)]
pub enum ConstantStep {
    Stored { store: Value, stored: Components },
    Clobbered { by: Value, killed: Excerpt<Components> },
    Replaced { load: Value, known: Components },
    Missed { load: Value, unknown: Components },
    Evaluated { value: Value },
    SecondArm { block: Block },
    Joined { block: Block, killed: Excerpt<Components> },
    FirstPass { header: Block, killed: Excerpt<Components> },
    SecondPass { header: Block },
    EnteredEmpty { header: Block },
    ContinueConstruct { block: Block },
    LeftLoop { block: Block },
}

#[derive(Clone, Debug)]
pub struct ConstantEvent {
    pub step: ConstantStep,
    /// The set after this step.
    pub available: Excerpt<Components>,
}

#[derive(Clone, Copy, Debug)]
pub enum Held {
    Varies(Value),
    NotPure,
    Irreducible,
}

#[derive(Clone, Debug)]
pub enum ValueEvent {
    Closed {
        value: Value,
        header: Block,
        user: User,
        phi: Value,
        block: Block,
        is_invariant: bool,
    },
    LeftOpen {
        value: Value,
        header: Block,
        never_repeats: bool,
    },
    Rebuilt {
        deref: Value,
        block: Block,
    },
    Demoted {
        phi: Value,
        block: Block,
        variable: Local,
        read_at_uses: bool,
    },
    Copied {
        phi: Value,
        variable: Local,
        pred: Block,
        source: Value,
        ordinal: usize,
    },
    Hoisted {
        value: Value,
        header: Block,
        preheader: Block,
    },
    Held {
        value: Value,
        header: Block,
        reason: Held,
    },
    /// The chain starts with the value itself, and goes from cause to cause towards the source.
    Divergent {
        chain: Excerpt<(Value, DivergenceCause)>,
        source: Value,
    },
    Uniform {
        count: usize,
    },
    Replaced {
        value: Value,
        with: Value,
    },
    /// The phi's other sources are undefined.
    ReplacedWhereDefined {
        phi: Value,
        with: Value,
    },
    ReadThrough {
        user: User,
        copy: Operand,
        source: Operand,
    },
    Folded {
        value: Value,
    },
    Removed {
        value: Value,
    },
    Undeclared {
        variable: Local,
    },
}

/// Why a branch needs only one of its ways.
#[derive(Clone, Copy, Debug)]
pub enum OneWay {
    Constant(Value),
    Undefined(Value),
    SameTarget,
}

/// An `if` or a branch is named by the block that ended in it before the pass.
#[derive(Clone, Debug)]
pub enum FlowEvent {
    Decided { block: Block, taken: bool, reason: OneWay },
    Pointless { block: Block },
    Unreachable { block: Block },
    UseUndefined { value: Value, user: User, block: Block },
    SpelledOut { block: Block },
    ConstructDropped { header: Block },
    ConstructInlined { header: Block, host: Block },
    ConstructMovedToTop { header: Block },
    ContinueDropped { header: Block },
    ArmMoved { block: Block, stays_when: bool },
    JumpsSunk { block: Block, jump: Jump },
}

//! What the page knows of its two workers. Each has at most one request in flight, and holds
//! nothing that a request cannot give a new one.

use std::rc::Rc;

use phiscope_protocol::{State, Work};

/// Checking has a worker of its own, so that stepping never waits for a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Drawing,
    Checking,
}

/// A worker that takes the place of another has the next generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WorkerId {
    pub role: Role,
    pub generation: u32,
}

pub struct Workers {
    pub drawing: Worker,
    pub checking: Worker,
    /// It waits for the drawing worker.
    pub wanted_print: Option<Job>,
}

pub struct Worker {
    pub id: WorkerId,
    /// Counts the requests.
    pub requests: u32,
    /// The source that this generation holds.
    pub source: Option<Rc<[u8]>>,
    /// The last job, answered or not.
    pub job: Option<Job>,
    pub in_flight: Option<InFlight>,
}

#[derive(Clone, PartialEq)]
pub struct Job {
    pub state: State,
    /// The count of `Document::opened` for that state's program.
    pub opened: u32,
    pub work: Work,
    /// Only `Work::PrintInput` has one.
    pub purpose: Option<ListingPurpose>,
}

#[derive(Default)]
pub struct InFlight {
    /// It has outlasted `Timer::SlowWork`.
    pub is_slow: bool,
    /// What the worker last said that it is doing.
    pub progress: Option<String>,
}

/// What the listing of a binary source is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum ListingPurpose {
    OpenAsText,
    BugReport,
}

impl Default for Workers {
    fn default() -> Self {
        Self {
            drawing: Worker::new(Role::Drawing),
            checking: Worker::new(Role::Checking),
            wanted_print: None,
        }
    }
}

impl Workers {
    pub fn get(&self, role: Role) -> &Worker {
        match role {
            Role::Drawing => &self.drawing,
            Role::Checking => &self.checking,
        }
    }

    pub fn get_mut(&mut self, role: Role) -> &mut Worker {
        match role {
            Role::Drawing => &mut self.drawing,
            Role::Checking => &mut self.checking,
        }
    }
}

impl Worker {
    fn new(role: Role) -> Self {
        let id = WorkerId { role, generation: 0 };
        Self { id, requests: 0, source: None, job: None, in_flight: None }
    }

    pub fn is_busy(&self) -> bool {
        self.in_flight.is_some()
    }

    pub fn is_slow(&self) -> bool {
        self.in_flight.as_ref().is_some_and(|in_flight| in_flight.is_slow)
    }

    pub fn job_in_flight(&self) -> Option<&Job> {
        if !self.is_busy() {
            return None;
        }
        self.job.as_ref()
    }
}

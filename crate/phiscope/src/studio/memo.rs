//! Results that are kept for as long as the part of the state that they depend on stays the same.

use crate::Error;
use crate::state::State;

/// A result, and the part of the state that it depends on.
pub struct Memo<T>(Option<(State, T)>);

pub fn of_source(state: &State) -> State {
    State { source: state.source.clone(), language: state.language, ..State::default() }
}

/// The part of a state that the list of steps depends on.
pub fn of_steps(state: &State) -> State {
    State {
        pipeline: state.pipeline.clone(),
        shader: state.shader,
        dump: state.dump,
        ..of_source(state)
    }
}

/// The part of a state that the verdicts depend on.
pub fn of_verdicts(state: &State) -> State {
    State { inputs: state.inputs.clone(), ..of_steps(state) }
}

pub fn of_function(state: &State) -> State {
    State { step: state.step, function: state.function.clone(), ..of_steps(state) }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(
        &mut self,
        key: State,
        compute: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        // The old result goes first, as two of them may not fit in memory.
        self.0.take_if(|(known, _)| *known != key);
        match &self.0 {
            Some((_, value)) => Ok(value.clone()),
            None => Ok(self.0.insert((key, compute()?)).1.clone()),
        }
    }
}

impl Memo<()> {
    pub fn is_stale(&mut self, key: State) -> bool {
        self.0.replace((key.clone(), ())).is_none_or(|(known, ())| known != key)
    }
}

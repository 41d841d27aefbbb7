//! The engine, as the page asks it.

use phiscope::studio::{Engine, Reply, Request, Showing, State, Update, Work};

pub fn state(source: &str, pipeline: &str) -> State {
    State { source: source.as_bytes().into(), pipeline: pipeline.into(), ..State::default() }
}

pub fn ask(state: &State, work: Work) -> Reply {
    let request = Request { state: state.clone(), source: Some(state.source.to_vec()), work };
    Engine::default().answer(request, &mut |_| {})
}

pub fn show(state: &State) -> Update {
    match ask(state, Work::Show(Showing { wants_offers: true, ..Showing::default() })) {
        Reply::Shown(update) => *update,
        Reply::Failed(error) => panic!("{error}"),
        _ => panic!("another reply"),
    }
}

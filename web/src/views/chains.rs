//! Under a difference: how each of the two programs comes to its result.

use phiscope_protocol::{Chain, ChainLink, Tab, Target};
use yew::prelude::*;

use super::ui::Ui;
use crate::action::Action;

pub fn chains(ui: &Ui, target: Target, chains: &[Chain]) -> Html {
    let steps = match target {
        Target::Step(step) => [step.saturating_sub(1), step],
        Target::Machines => [ui.model.last_step(); 2],
    };
    let has_marks = chains.iter().flat_map(|chain| &chain.links).any(|link| link.is_unmatched);
    // A run and a lesson need the room for the graph.
    let view = &ui.model.state.view;
    let open = view.tab != Tab::Run && view.lesson.is_none();
    html! {
        <details class="detail" {open}>
            <summary>
                {"The instructions that feed it"}
                if has_marks { {"; ≠ marks a value that only one side has"} }
            </summary>
            <div class="chains">
                for (shown, step) in chains.iter().zip(steps) { {chain(ui, shown, step)} }
            </div>
        </details>
    }
}

fn chain(ui: &Ui, chain: &Chain, step: usize) -> Html {
    html! {
        <div class="chain" role="group" aria-label={chain.title.clone()}>
            <p>{&chain.title}</p>
            <ol>
                for shown in &chain.links { {link(ui, shown, step)} }
                if chain.links.is_empty() { <li>{"Nothing here does this."}</li> }
            </ol>
        </div>
    }
}

fn link(ui: &Ui, link: &ChainLink, step: usize) -> Html {
    let ChainLink { code, values, is_unmatched, function, selection, line } = link.clone();
    let place = line.map(|line| html!(<span class="place">{format!("line {line}")}</span>));
    let onclick = ui.on_click(Action::ShowInGraph { step, function, selection });
    html! {
        <li class={is_unmatched.then_some("unmatched")}>
            <button class="link" title={code.clone()} {onclick}>{code}</button>
            {place}
            <span class="values">if is_unmatched { {"≠\u{a0}"} }{values}</span>
        </li>
    }
}

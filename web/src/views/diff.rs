//! A step's text against another's. Only the lines in sight are in the DOM.

use std::rc::Rc;

use phiscope::studio::DiffLine;
use phiscope::studio::scene::{Change, Lights, Token};
use web_sys::Element;
use yew::prelude::*;

/// Compared by address, as there can be many.
#[derive(Clone)]
pub struct Lines(pub Rc<Vec<DiffLine>>);

impl PartialEq for Lines {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub lines: Lines,
    pub lights: Rc<Lights>,
    /// A value's name, and whether its line is a removed one.
    pub on_pick: Callback<(String, bool)>,
}

/// In pixels, as in `stage.css`.
const LINE: usize = 20;
/// A text of up to this many lines is all there, for the browser to search and copy.
const WHOLE: usize = 600;
const STRIDE: usize = 40;

#[component]
pub fn Diff(Props { lines, lights, on_pick }: &Props) -> Html {
    let (frame, stride) = (use_node_ref(), use_state_eq(|| 0usize));
    let scrolled = frame.clone();
    use_effect_with(lines.clone(), move |lines| {
        let first = lines.0.iter().position(|line| line.change != Change::Same);
        if let Some((frame, first)) = scrolled.cast::<Element>().zip(first) {
            let (top, place) = (frame.scroll_top(), (first * LINE) as i32);
            if !(top..top + frame.client_height() - LINE as i32).contains(&place) {
                frame.set_scroll_top(place - 4 * LINE as i32);
            }
        }
    });
    let (all, set_stride) = (&*lines.0, stride.setter());
    let (first, count) = if all.len() <= WHOLE {
        (0, WHOLE)
    } else {
        (stride.saturating_sub(1) * STRIDE, 4 * STRIDE)
    };
    let shown = all
        .iter()
        .enumerate()
        .skip(first)
        .take(count)
        .map(|(index, shown)| line(index, shown, lights));
    let onscroll = Callback::from(move |event: Event| {
        set_stride
            .set(event.target_unchecked_into::<Element>().scroll_top() as usize / (LINE * STRIDE));
    });
    let onclick = on_pick.filter_reform(|event: MouseEvent| {
        let target = event.target_unchecked_into::<Element>();
        let is_removed = target.closest(".removed").ok()?.is_some();
        Some((target.get_attribute("data-value")?, is_removed))
    });
    let onclick = move |event| _ = onclick.emit(event);
    let (height, above) = (all.len() * LINE, first.min(all.len()) * LINE);
    html! {
        <div class="diff scrolls" ref={frame} tabindex="0" role="group"
            aria-label="This step as text, with its changes" {onscroll} {onclick}
        >
            <div style={format!("height:{height}px;padding-top:{above}px")}>
                {shown.collect::<Html>()}
            </div>
        </div>
    }
}

fn line(index: usize, line: &DiffLine, lights: &Lights) -> Html {
    let (class, sign) = match line.change {
        Change::Same => ("same", " "),
        Change::Added | Change::Changed => ("added", "+"),
        Change::Removed => ("removed", "−"),
    };
    let pieces = line.code.pieces().into_iter().map(|(text, token)| {
        let Some(token) = token else { return text.into() };
        let is_found = |value| lights.rows.iter().any(|&(row, _)| row == value);
        let is_lit = token.value().is_some_and(|value| lights.values.contains(&value))
            || matches!(token, Token::Definition(value) if is_found(value));
        let name = token.value().map(|_| text.to_owned());
        html!(<span class={classes!(token.class(), is_lit.then_some("selected"))} data-value={name}>{text}</span>)
    });
    let indent = "  ".repeat(line.depth.min(60));
    html! {
        <div key={index} {class}>
            <span class="sign">{sign}</span>{indent}{pieces.collect::<Html>()}
        </div>
    }
}

//! A step's text against another's. Only the lines in sight are in the DOM.

use std::ops::Range;
use std::rc::Rc;

use phiscope_protocol::DiffLine;
use phiscope_protocol::scene::{Change, Lights, Token};
use web_sys::Element;
use yew::prelude::*;

use crate::shared::Shared;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub lines: Shared<Vec<DiffLine>>,
    pub lights: Rc<Lights>,
    /// A failure's verdict arrives late, and may take the room in which the change was.
    pub has_failed: bool,
    pub on_click: Callback<ClickedValue>,
}

pub struct ClickedValue {
    pub name: String,
    pub is_on_removed_line: bool,
}

/// In pixels, as in `stage.css`.
const LINE_HEIGHT: usize = 20;
/// A text of up to this many lines is all there, for the browser to search and copy.
const WHOLE: usize = 600;
/// A longer one is rendered anew each time that it has scrolled by this many lines.
const STRIDE: usize = 40;
const MOST_INDENTS: usize = 60;

#[component]
pub fn Diff(Props { lines, lights, has_failed, on_click }: &Props) -> Html {
    let frame = use_node_ref();
    let strides = use_state_eq(|| 0);
    let scrolled = frame.clone();
    use_effect_with((lines.clone(), *has_failed), move |(lines, _)| {
        reveal_first_change(&scrolled, lines)
    });

    let rendered = rendered_range(lines.len(), *strides);
    let height = lines.len() * LINE_HEIGHT;
    let above = rendered.start * LINE_HEIGHT;
    let onscroll = Callback::from(move |event: Event| {
        let top = event.target_unchecked_into::<Element>().scroll_top() as usize;
        strides.set(top / (LINE_HEIGHT * STRIDE));
    });
    let on_click = on_click.clone();
    let onclick = move |event: MouseEvent| {
        if let Some(value) = clicked_value(&event.target_unchecked_into()) {
            on_click.emit(value);
        }
    };
    html! {
        <div class="diff scrolls" ref={frame} tabindex="0" role="group"
            aria-label="This step as text, with its changes" {onscroll} {onclick}
        >
            <div style={format!("height:{height}px;padding-top:{above}px")}>
                {rendered.map(|index| line(index, &lines[index], lights)).collect::<Html>()}
            </div>
        </div>
    }
}

fn reveal_first_change(frame: &NodeRef, lines: &[DiffLine]) {
    let Some(frame) = frame.cast::<Element>() else { return };
    let Some(first) = lines.iter().position(|line| line.change != Change::Same) else { return };
    let line_height = LINE_HEIGHT as i32;
    let place = first as i32 * line_height;
    let top = frame.scroll_top();
    let in_sight = top..top + frame.client_height() - line_height;
    if !in_sight.contains(&place) {
        frame.set_scroll_top(place - 4 * line_height);
    }
}

fn rendered_range(line_count: usize, strides: usize) -> Range<usize> {
    if line_count <= WHOLE {
        return 0..line_count;
    }
    let start = strides.saturating_sub(1) * STRIDE;
    start.min(line_count)..(start + 4 * STRIDE).min(line_count)
}

fn clicked_value(target: &Element) -> Option<ClickedValue> {
    let name = target.get_attribute("data-value")?;
    let is_on_removed_line = target.closest(".removed").ok()?.is_some();
    Some(ClickedValue { name, is_on_removed_line })
}

fn line(index: usize, line: &DiffLine, lights: &Lights) -> Html {
    let (class, sign) = match line.change {
        Change::Same => ("same", " "),
        Change::Added | Change::Changed => ("added", "+"),
        Change::Removed => ("removed", "−"),
    };
    let indent = "  ".repeat(line.depth.min(MOST_INDENTS));
    let pieces = line.code.pieces().into_iter().map(|(text, token)| piece(text, token, lights));
    html! {
        <div key={index} {class}>
            <span class="sign">{sign}</span>{indent}{pieces.collect::<Html>()}
        </div>
    }
}

fn piece(text: &str, token: Option<Token>, lights: &Lights) -> Html {
    let Some(token) = token else { return text.into() };
    let class = classes!(token.class(), is_lit(token, lights).then_some("selected"));
    let name = token.value().map(|_| text.to_owned());
    html!(<span {class} data-value={name}>{text}</span>)
}

fn is_lit(token: Token, lights: &Lights) -> bool {
    let Some(value) = token.value() else { return false };
    let is_row_lit = lights.rows.iter().any(|&(row, _)| row == value);
    lights.values.contains(&value) || (is_row_lit && token == Token::Definition(value))
}

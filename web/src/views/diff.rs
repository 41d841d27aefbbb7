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
    /// Of the source. The followed one is kept in sight.
    pub pointed_line: Option<u32>,
    pub followed_line: Option<u32>,
    /// A failure's verdict arrives late, and may take the room in which the change was.
    pub has_failed: bool,
    pub on_click: Callback<ClickedValue>,
    /// It gets the source lines of what is under the pointer.
    pub on_point: Callback<Option<Rc<[u32]>>>,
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
pub fn Diff(props: &Props) -> Html {
    let Props { lines, lights, pointed_line, followed_line, has_failed, on_click, .. } = props;
    let frame = use_node_ref();
    let strides = use_state_eq(|| 0);
    let scrolled = frame.clone();
    use_effect_with((lines.clone(), *has_failed), move |(lines, _)| {
        reveal_first_change(&scrolled, lines)
    });
    let scrolled = frame.clone();
    use_effect_with((lines.clone(), *followed_line), move |(lines, followed)| {
        if let Some(followed) = followed {
            reveal_source_line(&scrolled, lines, *followed);
        }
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
    let all = lines.clone();
    let point = props.on_point.reform(move |event: PointerEvent| {
        let index = pointed_index(&event.target_unchecked_into())?;
        Some(all.get(index)?.lines[..].into())
    });
    let on_point = props.on_point.clone();
    let onpointerleave = move |event: PointerEvent| {
        // What a finger has touched stays pointed at.
        if event.pointer_type() != "touch" {
            on_point.emit(None);
        }
    };
    let drawn = rendered.map(|index| line(index, &lines[index], lights, *pointed_line));
    html! {
        <div class="diff scrolls" ref={frame} tabindex="0" role="group"
            aria-label="This step as text, with its changes" {onscroll} {onclick}
            onpointermove={point.clone()} onpointerdown={point} {onpointerleave}
        >
            <div style={format!("height:{height}px;padding-top:{above}px")}>
                {drawn.collect::<Html>()}
            </div>
        </div>
    }
}

fn reveal_first_change(frame: &NodeRef, lines: &[DiffLine]) {
    let first = lines.iter().position(|line| line.change != Change::Same);
    reveal_any(frame, first.as_slice());
}

fn reveal_source_line(frame: &NodeRef, lines: &[DiffLine], wanted: u32) {
    let indices = (0..lines.len()).filter(|&index| lines[index].lines.contains(&wanted));
    reveal_any(frame, &indices.collect::<Vec<_>>());
}

/// Scrolls to the first of these lines, unless one is in sight.
fn reveal_any(frame: &NodeRef, indices: &[usize]) {
    let Some(frame) = frame.cast::<Element>() else { return };
    let Some(&first) = indices.first() else { return };
    let line_height = LINE_HEIGHT as i32;
    let place = |index: usize| index as i32 * line_height;
    let top = frame.scroll_top();
    let in_sight = top..top + frame.client_height() - line_height;
    if !indices.iter().any(|&index| in_sight.contains(&place(index))) {
        frame.set_scroll_top(place(first) - 4 * line_height);
    }
}

fn pointed_index(target: &Element) -> Option<usize> {
    target.closest("[data-index]").ok()??.get_attribute("data-index")?.parse().ok()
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

fn line(index: usize, line: &DiffLine, lights: &Lights, pointed: Option<u32>) -> Html {
    let (class, sign) = match line.change {
        Change::Same => ("same", " "),
        Change::Added | Change::Changed => ("added", "+"),
        Change::Removed => ("removed", "−"),
    };
    let is_pointed_at = pointed.is_some_and(|pointed| line.lines.contains(&pointed));
    let class = classes!(class, is_pointed_at.then_some("on-line"));
    let indent = "  ".repeat(line.depth.min(MOST_INDENTS));
    let pieces = line.code.pieces().into_iter().map(|(text, token)| piece(text, token, lights));
    html! {
        <div key={index} {class} data-index={index.to_string()}>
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

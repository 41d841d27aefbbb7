//! Which dialog is open, and those for sharing, copying and help.

use std::rc::Rc;

use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::modal::Modal;
use super::ui::Ui;
use super::widgets::button;
use super::{course, exercise, pass_menu};
use crate::action::Action;
use crate::keys::KEYS;
use crate::model::Dialog;

/// Many chat programs cut a message here.
const POSTABLE: usize = 2_000;
/// Browsers refuse an address of a few megabytes, and slow down long before.
const OPENABLE: usize = 500_000;

/// Signs, and what they mean.
const LEGEND: [(&str, &str); 3] = [
    ("+ • −", "A row that this step added, changed or removed"),
    ("T F", "Where a branch goes when true, and when false"),
    ("✓ ≠ ! ?", "The step agrees with the one before, differs, is invalid, or cannot be judged"),
];

pub fn dialog(ui: &Ui) -> Option<Html> {
    let dialog = match ui.model.screen.dialog.as_ref()? {
        Dialog::Copy(text) => modal(ui, "Copy this text", html!(<Selected text={text.clone()} />)),
        Dialog::Share => modal(ui, "Share", share(ui)),
        Dialog::Passes(query) => modal(ui, "Add a pass", pass_menu::pass_menu(ui, query)),
        Dialog::Course => modal(ui, "The course", course::contents(ui)),
        Dialog::Exercise => modal(ui, "Set an exercise", exercise::setter(ui)),
        Dialog::Help => modal(ui, "How to use phiscope", help()),
    };
    Some(dialog)
}

fn modal(ui: &Ui, title: &'static str, content: Html) -> Html {
    let onclose = ui.send.reform(|_| Action::CloseDialog);
    let notice = ui.model.screen.notice.as_ref().filter(|notice| notice.remedy.is_none());
    html! {
        <Modal {title} {onclose}>
            {content}
            <p class="said" role="status">{notice.map(|notice| notice.text.clone())}</p>
        </Modal>
    }
}

fn share(ui: &Ui) -> Html {
    let site = &ui.model.site;
    let fragment = match ui.model.link_fragment() {
        Ok(fragment) => fragment,
        Err(error) => {
            let problem = format!("{}. Send the source itself, and the pipeline.", error.message);
            return html!(<p class="problem">{problem}</p>);
        }
    };
    let length = site.len() + fragment.len();
    let snippet = format!(
        r#"<iframe src="{site}?embed{fragment}" title="phiscope" width="100%" height="560"></iframe>"#
    );
    html! {
        <>
            <p>{"The link holds the program, the pipeline and this very step. It reaches no server."}</p>
            if length <= OPENABLE {
                {copyable(ui, "Link", format!("{site}{fragment}"), "Copy link")}
            }
            if length > POSTABLE {
                <p>
                    {format!("This link has {length} characters, and a chat program may cut it off. ")}
                    {button("link", "Save it as a file", ui.on_click(Action::SaveLink))}
                    {", which opens to the same state."}
                </p>
            }
            if length <= OPENABLE {
                <h3>{"Embed in a course page"}</h3>
                {copyable(ui, "Embedding snippet", snippet, "Copy snippet")}
            }
            <h3>{"Report a bug"}</h3>
            <p>
                {button("link", "Copy as bug report", ui.on_click(Action::CopyBugReport))}
                {": Markdown with the IR, the pipeline, the verdict and the link."}
            </p>
        </>
    }
}

fn copyable(ui: &Ui, label: &'static str, text: String, button_label: &'static str) -> Html {
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let copy = ui.on_click(Action::Copy(text.as_str().into()));
    html! {
        <div class="copyable">
            <input aria-label={label} readonly=true value={text} {onfocus} />
            {button("primary", button_label, copy)}
        </div>
    }
}

fn help() -> Html {
    html! {
        <>
            <p>
                {"Paste a figure, C, GLSL, WGSL, LLVM IR, Bril, NIR or a log, or drop a file. "}
                {"Point at a line to see its code, and click in it to follow it through the steps. "}
                {"Click a phi to ask why it is there, and a loop's caption to fold it. "}
                {"Drag or scroll to pan; pinch or Ctrl + scroll to zoom."}
            </p>
            <dl class="keys">
                for (key, meaning) in KEYS {
                    <div><dt><kbd>{key}</kbd></dt><dd>{meaning}</dd></div>
                }
                for (sign, meaning) in LEGEND {
                    <div><dt><code>{sign}</code></dt><dd>{meaning}</dd></div>
                }
            </dl>
            <p class="version">{concat!("phiscope ", env!("CARGO_PKG_VERSION"))}</p>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct SelectedProps {
    text: Rc<str>,
}

/// A text that is ready for Ctrl+C.
#[component]
fn Selected(SelectedProps { text }: &SelectedProps) -> Html {
    let field = use_node_ref();
    let shown = field.clone();
    use_effect_with(text.clone(), move |_| {
        if let Some(field) = shown.cast::<HtmlTextAreaElement>() {
            _ = field.focus();
            field.select();
        }
    });
    html! {
        <>
            <p>{"This browser does not let the page copy. The text is selected: press Ctrl+C, or ⌘C."}</p>
            <textarea ref={field} aria-label="Text to copy" rows="10" readonly=true autofocus=true
                value={text.to_string()}
            />
        </>
    }
}

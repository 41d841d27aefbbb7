//! Share, help, and the frame that they and the exercise setter stand in.

use std::rc::Rc;

use phiscope::studio::link;
use web_sys::{HtmlDialogElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::widgets::{button, icon_button};
use super::{Click, Ui, exercise};
use crate::commands::Command;
use crate::keys::KEYS;
use crate::model::Dialog;

/// Many chat programs cut a message here.
const POSTABLE: usize = 2_000;
/// Browsers refuse an address of a few megabytes, and slow down long before.
const OPENABLE: usize = 500_000;

pub fn dialog(ui: &Ui) -> Option<Html> {
    let (title, content) = match ui.model.screen.dialog.as_ref()? {
        Dialog::Copy(text) => ("Copy this text", html!(<Selected text={text.clone()} />)),
        Dialog::Share => ("Share", share(ui)),
        Dialog::Exercise => ("Set an exercise", exercise::setter(ui)),
        Dialog::Help => ("How to use phiscope", help()),
    };
    let close = ui.arrange(|screen| (screen.dialog, screen.notice) = (None, None));
    let notice = ui.model.screen.notice.as_ref().filter(|notice| notice.remedy.is_none());
    let notice = notice.map(|notice| notice.text.clone());
    Some(html!(<Modal {title} {close}>{content}<p class="said" role="status">{notice}</p></Modal>))
}

fn share(ui: &Ui) -> Html {
    let copyable = |label: &'static str, text: String, action: &'static str| {
        let onfocus =
            |event: FocusEvent| event.target_unchecked_into::<web_sys::HtmlInputElement>().select();
        let copy = button("primary", action, ui.run(Command::Copy(text.as_str().into())));
        html!(<div class="copyable"><input aria-label={label} readonly=true value={text} {onfocus} />{copy}</div>)
    };
    let (site, fragment) = match link::encode(&ui.model.state) {
        Ok(fragment) => (ui.host.site(), fragment),
        Err(error) => {
            return html!(<p class="problem">{error.message}{". Send the source itself, and the pipeline."}</p>);
        }
    };
    let length = site.len() + fragment.len();
    let file = (length > POSTABLE).then(|| {
        html! {
            <p>
                {format!("This link has {length} characters, and a chat program may cut it off. ")}
                {button("link", "Save it as a file", ui.run(Command::SaveLink))}
                {", which opens to the same state."}
            </p>
        }
    });
    let frame = format!(
        r#"<iframe src="{site}?embed{fragment}" title="phiscope" width="100%" height="560"></iframe>"#
    );
    html! {
        <>
            <p>{"The link holds the program, the pipeline and this very step. It reaches no server."}</p>
            {(length <= OPENABLE).then(|| copyable("Link", site + &fragment, "Copy link"))}
            {file}
            if length <= OPENABLE {
                <h3>{"Embed in a course page"}</h3>
                {copyable("Embedding snippet", frame, "Copy snippet")}
            }
            <h3>{"Report a bug"}</h3>
            <p>
                {button("link", "Copy as bug report", ui.run(Command::CopyBugReport))}
                {": Markdown with the IR, the pipeline, the verdict and the link."}
            </p>
        </>
    }
}

fn help() -> Html {
    let keys =
        KEYS.map(|(key, meaning)| html!(<div><dt><kbd>{key}</kbd></dt><dd>{meaning}</dd></div>));
    let legend = [
        ("+ • −", "A row that this step added, changed or removed"),
        ("T F", "Where a branch goes when true, and when false"),
        (
            "✓ ≠ ! ?",
            "The step agrees with the one before, differs, is invalid, or cannot be judged",
        ),
    ];
    let legend = legend
        .map(|(sign, meaning)| html!(<div><dt><code>{sign}</code></dt><dd>{meaning}</dd></div>));
    html! {
        <>
            <p>
                {"Paste NIR from any Mesa version, a whole log or Bril, or drop a SPIR-V file. "}
                {"Click a phi to ask why it is there, and a loop's caption to fold it. "}
                {"Drag or scroll to pan; pinch or Ctrl + scroll to zoom."}
            </p>
            <dl class="keys">{for keys}{for legend}</dl>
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

#[derive(PartialEq, Properties)]
struct ModalProps {
    title: &'static str,
    close: Click,
    children: Html,
}

#[component]
fn Modal(ModalProps { title, close, children }: &ModalProps) -> Html {
    let frame = use_node_ref();
    let (opened, closed) = (frame.clone(), frame.clone());
    use_effect_with((), move |()| {
        _ = opened.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal())
    });
    // Closing the element, rather than removing it, gives the focus back.
    let shut = Callback::from(move |_| {
        _ = closed.cast::<HtmlDialogElement>().inspect(|dialog| dialog.close())
    });
    let on_backdrop = shut.clone();
    let on_backdrop = move |event: MouseEvent| {
        if event.target_unchecked_into::<web_sys::Element>().tag_name() == "DIALOG" {
            on_backdrop.emit(event);
        }
    };
    let onclose = close.reform(|event: Event| wasm_bindgen::JsCast::unchecked_into(event));
    html! {
        <dialog ref={frame} aria-label={*title} {onclose} onclick={on_backdrop}>
            <div class="bar"><h2>{*title}</h2>{icon_button("×", "Close", Some(shut))}</div>
            <div class="content">{children}</div>
        </dialog>
    }
}

//! CodeMirror as a component. The text flows out at every edit, and in only when it is loaded.

use std::rc::Rc;

use yew::prelude::*;

use crate::action::Edit;
use crate::browser::{CodeMirror, Host, Marks, Point};
use crate::model::Caret;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Rc<Host>,
    pub text: Rc<[u8]>,
    /// The text is taken when this count changes.
    pub loaded: u32,
    /// Ctrl+Z then goes back to the text from before.
    pub is_undoable: bool,
    pub marks: Marks,
    pub caret: Caret,
    /// Without it, the text can only be read.
    pub on_change: Option<Callback<Edit>>,
    pub on_point: Callback<Point>,
}

#[derive(Default)]
pub struct Editor {
    parent: NodeRef,
    editor: Option<CodeMirror>,
}

impl Component for Editor {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        self.refresh(context.props(), Some(old));
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let is_read_only = context.props().on_change.is_none();
        html!(<div class={classes!("editor", is_read_only.then_some("read-only"))} ref={&self.parent} />)
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if !is_first {
            return;
        }
        let props = context.props();
        let Some(parent) = self.parent.cast() else { return };
        let on_change = props.on_change.clone();
        self.editor =
            Some(CodeMirror::new(&props.host, &parent, on_change, props.on_point.clone()));
        self.refresh(props, None);
    }
}

impl Editor {
    fn refresh(&self, props: &Props, old: Option<&Props>) {
        let Some(editor) = &self.editor else { return };
        let is_loaded = old.is_none_or(|old| old.loaded != props.loaded);
        if is_loaded {
            editor.set_text(&props.text, props.loaded, props.is_undoable);
        }
        if is_loaded || old.is_some_and(|old| old.marks != props.marks) {
            editor.set_marks(&props.marks);
        }
        if old.is_some_and(|old| old.caret != props.caret) {
            editor.go_to(props.caret.line, props.caret.column);
        }
    }
}

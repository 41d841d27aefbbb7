//! Tells `web/ts/storage` of each change, for the address bar, the history and the draft.

use std::rc::Rc;

use phiscope::studio::{State, link};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::Host;
use crate::model::{Model, Visit};

pub struct Address {
    host: Rc<Host>,
    /// What was last told.
    moment: String,
    source: Rc<[u8]>,
}

/// `web/ts/storage/keeper.ts` says what each field means.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Moment<'a> {
    settings: String,
    title: String,
    visit: &'a Visit,
    is_kept: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    is_refused: Option<bool>,
    fits_address: bool,
    entry_turn: u32,
    draft_turn: u32,
}

/// A longer source lives in a draft, as packing it at every step would make the page stutter.
const SOURCE_IN_ADDRESS: usize = 96 << 10;

impl Address {
    pub fn new(host: Rc<Host>) -> Self {
        Self { host, moment: String::new(), source: Rc::default() }
    }

    pub fn follow(&mut self, model: &Model) {
        let Model { state, document, .. } = model;
        // SPIR-V is kept once it has become text.
        if model.has_no_program() || model.is_binary() {
            return;
        }
        let fits_address = state.source.len() <= SOURCE_IN_ADDRESS;
        let moment = Moment {
            settings: link::settings(state),
            title: title(state),
            visit: &document.visit,
            is_kept: document.is_own || !fits_address,
            is_refused: model.is_refused(),
            fits_address,
            entry_turn: document.entries,
            draft_turn: document.drafts,
        };
        let moment = serde_json::to_string(&moment).expect("a moment is plain data");
        let has_new_text = self.source != state.source;
        if !has_new_text && self.moment == moment {
            return;
        }
        let new_text = has_new_text.then(|| String::from_utf8_lossy(&state.source));
        self.host.remember(&moment, new_text.as_deref());
        self.moment = moment;
        self.source = state.source.clone();
    }
}

/// Empty if no link can hold it.
#[wasm_bindgen]
pub fn link_fragment(settings: &str, source: &str) -> String {
    let state = link::from_settings(settings.as_bytes(), source.as_bytes());
    state.and_then(|state| link::encode(&state)).unwrap_or_default()
}

/// A dump's name, or else its first line.
fn title(state: &State) -> String {
    let start = String::from_utf8_lossy(&state.source[..state.source.len().min(600)]);
    let mut lines = start.lines().map(|line| line.trim_start_matches(['/', '#', ' ']).trim());
    let name = lines.clone().find_map(|line| line.strip_prefix("name: "));
    name.or(lines.find(|line| !line.is_empty())).unwrap_or("Empty").chars().take(40).collect()
}

//! One line of a `show` block: `name: value`. Most names are the fields of a link.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::catalogue::Catalogue;
use crate::link::v1;
use crate::state::State;
use crate::wording::misspelt;

#[derive(Clone, Debug)]
pub struct Setting {
    pub line: u32,
    pub name: String,
    pub text: String,
    /// As a link holds it. `None` for the settings that only a lesson has.
    field: Option<Value>,
}

#[derive(Clone, Copy)]
enum Form {
    Text,
    Number,
    Switch,
    OneOf(&'static [&'static str]),
    Labels,
    Overlays,
    Json,
    /// Words of a sentence, which are no field of a link.
    Words,
}

const SETTINGS: [(&str, Form); 21] = [
    ("pipeline", Form::Text),
    ("inputs", Form::Text),
    ("wave", Form::Switch),
    ("run_on", Form::OneOf(&["lane", "wave"])),
    ("language", Form::OneOf(&["nir", "bril", "bril-json"])),
    ("shader", Form::Number),
    ("dump", Form::Number),
    ("function", Form::Text),
    ("step", Form::Number),
    ("event", Form::Number),
    ("selection", Form::Text),
    ("tab", Form::OneOf(&["graph", "diff", "run"])),
    ("overlays", Form::Overlays),
    ("folded", Form::Labels),
    ("compared", Form::Number),
    ("mesa_syntax", Form::Switch),
    ("lane", Form::Number),
    ("exercise", Form::Json),
    ("decision", Form::Words),
    ("shows", Form::Words),
    ("lacks", Form::Words),
];

impl Setting {
    pub fn read(line: u32, text: &str, catalogue: &Catalogue) -> Result<Self, String> {
        let Some((name, value)) = text.split_once(':') else {
            return Err(format!("expected `name: value`, not `{}`", text.trim()));
        };
        let name = name.trim();
        let value = value.trim();
        let Some(&(_, form)) = SETTINGS.iter().find(|(known, _)| *known == name) else {
            return Err(misspelt("setting", name, &SETTINGS.map(|(known, _)| known)));
        };
        let field = field(name, value, form, catalogue)?;
        let setting = Self { line, name: name.into(), text: value.into(), field };
        setting.check(catalogue).map_err(|cause| format!("in `{name}`: {cause}"))?;
        Ok(setting)
    }

    pub fn may_repeat(&self) -> bool {
        matches!(&*self.name, "shows" | "lacks")
    }

    fn check(&self, catalogue: &Catalogue) -> Result<(), String> {
        let state = try_state(std::slice::from_ref(self)).map_err(|error| error.to_string())?;
        match &state.view.exercise {
            Some(exercise) => catalogue.check_exercise(exercise),
            None => Ok(()),
        }
    }
}

pub fn state(settings: &[Setting]) -> State {
    try_state(settings).expect("each setting was tried when it was read")
}

fn try_state(settings: &[Setting]) -> Result<State, serde_json::Error> {
    let mut fields = Map::new();
    for setting in settings {
        if let Some(field) = &setting.field {
            fields.insert(setting.name.clone(), field.clone());
        }
    }
    let stored = v1::Settings::deserialize(Value::Object(fields))?;
    Ok(stored.into_state(Rc::default()))
}

fn field(
    name: &str,
    text: &str,
    form: Form,
    catalogue: &Catalogue,
) -> Result<Option<Value>, String> {
    let listed = || text.split(',').map(str::trim).filter(|word| !word.is_empty());
    let value = match form {
        Form::Words => return Ok(None),
        Form::Text => Value::from(text),
        Form::Number => match text.parse::<u32>() {
            Ok(number) => Value::from(number),
            Err(_) => return Err(format!("`{name}` is a whole number, not `{text}`")),
        },
        Form::Switch => match text.parse::<bool>() {
            Ok(is_on) => Value::from(is_on),
            Err(_) => return Err(format!("`{name}` is true or false, not `{text}`")),
        },
        Form::OneOf(known) if known.contains(&text) => Value::from(text),
        Form::OneOf(known) => return Err(misspelt(name, text, known)),
        Form::Labels => listed().collect(),
        Form::Overlays => {
            let known = catalogue.overlay_names();
            if let Some(word) = listed().find(|word| !known.contains(word)) {
                return Err(misspelt("overlay", word, &known));
            }
            listed().collect()
        }
        Form::Json => text.parse().map_err(|_| format!("`{name}` is JSON, and `{text}` is not"))?,
    };
    Ok(Some(value))
}

//! One line of a `show` block: `name: value`. Most names are the fields of a link.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::names::{Form, SettingName};
use crate::catalogue::Catalogue;
use crate::language::Language;
use crate::link::v1;
use crate::state::State;
use crate::wording::misspelt;

#[derive(Clone, Debug)]
pub struct Setting {
    pub line: u32,
    pub name: SettingName,
    pub text: String,
    /// As a link holds it. `None` for the settings that only a lesson has.
    field: Option<Value>,
}

impl Setting {
    pub fn read(line: u32, text: &str, catalogue: &Catalogue) -> Result<Self, String> {
        let Some((name, value)) = text.split_once(':') else {
            return Err(format!("expected `name: value`, not `{}`", text.trim()));
        };
        let name = SettingName::read(name.trim())?;
        let value = value.trim();
        let field = field(name, value, catalogue)?;
        let setting = Self { line, name, text: value.into(), field };
        setting.check(catalogue).map_err(|cause| format!("in `{}`: {cause}", name.word()))?;
        Ok(setting)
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
            fields.insert(setting.name.word().into(), field.clone());
        }
    }
    let stored = v1::Settings::deserialize(Value::Object(fields))?;
    Ok(stored.into_state(Rc::default()))
}

fn field(setting: SettingName, text: &str, catalogue: &Catalogue) -> Result<Option<Value>, String> {
    let name = setting.word();
    let listed = || text.split(',').map(str::trim).filter(|word| !word.is_empty());
    let value = match setting.form() {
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
        Form::OneOf(known) => one_of(name, text, known)?,
        Form::Language => {
            let texts = Language::ALL.into_iter().filter(|language| language.is_text());
            let known: Vec<_> = texts.map(Language::name).collect();
            one_of(name, text, &known)?
        }
        Form::Labels => listed().collect(),
        Form::Overlays => {
            for word in listed() {
                catalogue.check_overlay(word)?;
            }
            listed().collect()
        }
        Form::Json => text.parse().map_err(|_| format!("`{name}` is JSON, and `{text}` is not"))?,
    };
    Ok(Some(value))
}

fn one_of(name: &str, text: &str, known: &[&str]) -> Result<Value, String> {
    if !known.contains(&text) {
        return Err(misspelt(name, text, known));
    }
    Ok(Value::from(text))
}

//! Self-check exercises: how one is named, offered, asked and marked.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::Error;
use crate::scene::Light;

/// Stored as `{"phis": {"variable": "x", "flavour": "pruned"}}`. Only the engine reads the settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct Exercise {
    pub name: String,
    pub settings: Map<String, Value>,
}

/// The ways to set one kind of exercise at a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    pub title: String,
    /// Or why it cannot be set here.
    pub fields: Result<Vec<Field>, Error>,
}

/// A row of choices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub label: Option<String>,
    pub choices: Vec<Choice>,
}

/// Choosing it sets the exercise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub exercise: Exercise,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub question: String,
    /// The names to choose among.
    pub choices: Vec<String>,
    /// Once an answer is given: one for each choice that was picked, or should have been.
    pub marks: Option<Vec<Mark>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub choice: String,
    /// `Right`, `Wrong` or `Missed`.
    pub light: Light,
    pub reason: String,
}

impl TryFrom<Value> for Exercise {
    type Error = &'static str;

    fn try_from(json: Value) -> Result<Self, Self::Error> {
        if let Value::Object(entries) = json
            && entries.len() == 1
            && let Some((name, Value::Object(settings))) = entries.into_iter().next()
        {
            return Ok(Self { name, settings });
        }
        Err(r#"expected a name and its settings, as in {"frontier": {"block": "B"}}"#)
    }
}

impl From<Exercise> for Value {
    fn from(exercise: Exercise) -> Self {
        let mut entries = Map::new();
        entries.insert(exercise.name, Value::Object(exercise.settings));
        Value::Object(entries)
    }
}

//! `catalog.json`: the examples and lessons in the menus. Teachers edit it, so it is read strictly.

use phiscope::studio::lesson::{misspelt, without_place};
use phiscope::studio::{State, link};
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalog {
    pub examples: Vec<Example>,
    pub lessons: Vec<LessonEntry>,
    /// What is wrong with the file.
    #[serde(skip)]
    pub mistake: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub title: String,
    pub file: String,
    /// The fields of a link.
    #[serde(default)]
    settings: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonEntry {
    pub title: String,
    pub name: String,
}

impl Catalog {
    /// `text` is `None` if the file could not be loaded.
    pub fn read(text: Option<&str>) -> Self {
        let empty = |mistake| Self { mistake: Some(mistake), ..Self::default() };
        let Some(text) = text else { return empty("catalog.json cannot be loaded".into()) };
        let mut catalog: Self = match serde_json::from_slice(text.as_bytes()) {
            Ok(catalog) => catalog,
            Err(error) => {
                return empty(format!(
                    "catalog.json, line {}: {}",
                    error.line(),
                    without_place(&error.to_string())
                ));
            }
        };
        catalog.mistake = catalog.examples.iter().find_map(|example| example.state("").err());
        catalog
    }
}

impl Example {
    pub fn state(&self, source: &str) -> Result<State, String> {
        let placed = |message: &str| format!("catalog.json, in “{}”: {message}", self.title);
        let defaults = serde_json::to_value(State::default()).unwrap_or_default();
        let fields = defaults.as_object().into_iter().flat_map(Map::keys);
        let known: Vec<&str> = fields.map(String::as_str).collect();
        if let Some(name) = self.settings.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(placed(&misspelt("setting", name, &known)));
        }
        let settings = Value::Object(self.settings.clone()).to_string();
        link::from_settings(settings.as_bytes(), source.as_bytes())
            .map_err(|error| placed(without_place(&error.message)))
    }
}

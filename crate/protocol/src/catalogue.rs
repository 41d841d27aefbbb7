//! What the engine can do, as data: its passes, presets, overlays and exercises.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Error;
use crate::exercise::Exercise;
use crate::state::{Overlay, View};

/// Each list is in the order in which it is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub passes: Vec<PassInfo>,
    pub presets: Vec<Preset>,
    pub overlays: Vec<OverlayInfo>,
    pub exercises: Vec<ExerciseInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassInfo {
    pub name: String,
    /// Mesa's names for it.
    pub aliases: Vec<String>,
    pub summary: String,
    /// In words, such as "valid SSA".
    pub needs: Vec<String>,
    pub options: Vec<OptionInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OptionInfo {
    pub name: String,
    pub summary: String,
    /// The default of an option that takes a number.
    pub default: Option<u64>,
    /// It makes the pass wrong or worse, to show why the pass is as it is.
    pub is_fault: bool,
    /// A pass takes at most one of the options that are its choices.
    pub is_choice: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preset {
    pub name: String,
    /// What it stands for, which has one `repeat`.
    pub pipeline: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OverlayInfo {
    pub overlay: Overlay,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExerciseInfo {
    pub name: String,
    /// All of them must be given.
    pub settings: Vec<SettingInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SettingInfo {
    pub name: String,
    pub kind: SettingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SettingKind {
    Text,
    Switch,
    Number,
}

impl Catalogue {
    /// By its name, or by one of Mesa's.
    pub fn pass(&self, name: &str) -> Option<&PassInfo> {
        let has_alias = |pass: &PassInfo| pass.aliases.iter().any(|alias| alias == name);
        self.passes.iter().find(|pass| pass.name == name || has_alias(pass))
    }

    pub fn preset(&self, name: &str) -> Option<&Preset> {
        self.presets.iter().find(|preset| preset.name == name)
    }

    pub fn overlay_names(&self) -> Vec<&str> {
        self.overlays.iter().map(|info| info.overlay.name()).collect()
    }

    /// Refuses stored settings that name an overlay or an exercise that there is not.
    pub fn check_view(&self, view: &View) -> Result<(), Error> {
        let unreadable = |cause| Error::whole(format!("the settings cannot be read: {cause}"));
        if let Some(exercise) = &view.exercise {
            self.check_exercise(exercise).map_err(unreadable)?;
        }
        let known = self.overlay_names();
        for overlay in &view.overlays {
            if !known.contains(&overlay.name()) {
                return Err(unreadable(unknown_variant(overlay.name(), &known)));
            }
        }
        Ok(())
    }

    /// The error is worded as the JSON reader words those of the other settings.
    pub fn check_exercise(&self, exercise: &Exercise) -> Result<(), String> {
        let Some(info) = self.exercises.iter().find(|info| info.name == exercise.name) else {
            let known: Vec<_> = self.exercises.iter().map(|info| &*info.name).collect();
            return Err(unknown_variant(&exercise.name, &known));
        };
        for setting in &info.settings {
            let Some(value) = exercise.settings.get(&setting.name) else {
                return Err(format!("missing field `{}`", setting.name));
            };
            setting.kind.check(value).map_err(|error| error.to_string())?;
        }
        Ok(())
    }
}

impl PassInfo {
    pub fn option(&self, name: &str) -> Option<&OptionInfo> {
        self.options.iter().find(|option| option.name == name)
    }
}

impl OptionInfo {
    /// For two options of one pass: whether they cannot be given together.
    pub fn excludes(&self, other: &Self) -> bool {
        self.is_choice && other.is_choice && self.name != other.name
    }
}

impl SettingKind {
    fn check(self, value: &Value) -> Result<(), serde_json::Error> {
        match self {
            Self::Text => String::deserialize(value).map(drop),
            Self::Switch => bool::deserialize(value).map(drop),
            Self::Number => u32::deserialize(value).map(drop),
        }
    }
}

fn unknown_variant(name: &str, known: &[&str]) -> String {
    format!("unknown variant `{name}`, expected one of `{}`", known.join("`, `"))
}

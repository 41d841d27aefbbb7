//! A run's inputs as JSON: `{"lanes": 8, "buffers": {"0": [1, -2, 0.5]}, "arguments": [], "seed": 0}`.

use std::collections::BTreeMap;

use phiscope_core::check::Trials;
use phiscope_core::ir::Module;
use phiscope_core::limits;
use phiscope_core::machine::Inputs;
use phiscope_protocol::Error;
use serde::Deserialize;
use serde_json::Value;

use crate::timeline::Source;

/// What the user asks the checker to try.
#[derive(Clone, Debug)]
pub enum InputChoice {
    Usual,
    /// As well as the usual inputs.
    Also(Inputs),
    /// In place of the usual inputs.
    Only(Inputs),
}

impl InputChoice {
    /// The inputs of a link, of the Run tab or of a listing's comment add to the usual ones.
    pub fn also(json: &str, source: &Source) -> Result<Self, Error> {
        if json.trim().is_empty() {
            return Ok(Self::Usual);
        }
        Ok(Self::Also(read(json, source)?))
    }

    /// The one input for a single run.
    pub fn for_run(&self, source: &Source) -> Inputs {
        match self {
            Self::Usual => defaults(source),
            Self::Also(inputs) | Self::Only(inputs) => inputs.clone(),
        }
    }

    pub fn trials(&self, source: &Source, module: &Module) -> Trials {
        let mut trials = usual_trials(source, module);
        match self {
            Self::Usual => {}
            Self::Also(inputs) => trials.given.insert(0, inputs.clone()),
            Self::Only(inputs) => trials = Trials::only(inputs),
        }
        trials
    }
}

/// Seeded ones, except for a program that names its arguments, or has no input at all.
fn usual_trials(source: &Source, module: &Module) -> Trials {
    let parameters = module.functions[module.entry()].signature.parameter_count();
    let has_one_run = source.conventions.reads_only_arguments && parameters == Some(0);
    if has_one_run || !source.conventions.arguments.is_empty() {
        return Trials::only(&defaults(source));
    }
    Trials::seeded()
}

fn defaults(source: &Source) -> Inputs {
    let lanes = if source.conventions.has_one_lane { 1 } else { Inputs::default().lanes };
    Inputs { lanes, arguments: source.conventions.arguments.clone(), ..Inputs::default() }
}

/// What the JSON leaves out is as usual for the source.
fn read(json: &str, source: &Source) -> Result<Inputs, Error> {
    // Mail and editors add these.
    let json = json.trim_start_matches('\u{feff}').replace('\u{a0}', " ");
    let given: Given = serde_json::from_str(&json)
        .map_err(|error| Error::whole(format!("in the inputs: {error}")))?;
    let mut inputs = defaults(source);
    if let Some(Lanes(lanes)) = given.lanes {
        inputs.lanes = lanes;
    }
    if let Some(Seed(seed)) = given.seed {
        inputs.seed = seed;
    }
    if let Some(arguments) = given.arguments {
        inputs.arguments = arguments.into_iter().map(|Argument(text)| text).collect();
    }
    for (BufferNumber(number), words) in given.buffers.unwrap_or_default() {
        inputs.buffers.insert(number, words.into_iter().map(|Word(bits)| bits).collect());
    }
    Ok(inputs)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object, such as {"lanes": 8}"#)]
struct Given {
    lanes: Option<Lanes>,
    buffers: Option<BTreeMap<BufferNumber, Vec<Word>>>,
    arguments: Option<Vec<Argument>>,
    seed: Option<Seed>,
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Lanes(usize);

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Seed(u64);

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct BufferNumber(u64);

/// The bits of a signed or an unsigned integer, or of a float.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Word(u32);

/// As it would stand on a command line: `5`, `true` and `"5"` all do.
#[derive(Deserialize)]
#[serde(from = "Value")]
struct Argument(String);

impl TryFrom<Value> for Lanes {
    type Error = String;

    fn try_from(json: Value) -> Result<Self, String> {
        match usize::deserialize(json) {
            Ok(lanes @ 1..=limits::LANES) => Ok(Self(lanes)),
            _ => Err(format!("`lanes` is a number from 1 to {}", limits::LANES)),
        }
    }
}

impl TryFrom<Value> for Seed {
    type Error = &'static str;

    fn try_from(json: Value) -> Result<Self, Self::Error> {
        json.as_u64().map(Self).ok_or("`seed` is a whole number")
    }
}

impl TryFrom<String> for BufferNumber {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        key.parse().map(Self).map_err(|_| format!("`{key}` is not the number of a buffer"))
    }
}

impl TryFrom<Value> for Word {
    type Error = String;

    fn try_from(json: Value) -> Result<Self, String> {
        if let Ok(unsigned) = u32::deserialize(&json) {
            return Ok(Self(unsigned));
        }
        if let Ok(signed) = i32::deserialize(&json) {
            return Ok(Self(signed.cast_unsigned()));
        }
        match json.as_f64() {
            Some(float) if json.is_f64() => Ok(Self((float as f32).to_bits())),
            _ => Err(format!("{json} is not a 32-bit number")),
        }
    }
}

impl From<Value> for Argument {
    fn from(json: Value) -> Self {
        match json {
            Value::String(text) => Self(text),
            other => Self(other.to_string()),
        }
    }
}

/// On one line, spaced for people to read and edit.
pub fn to_json(inputs: &Inputs) -> String {
    let mut fields = vec![format!("\"lanes\": {}", inputs.lanes)];
    if inputs.seed != 0 {
        fields.push(format!("\"seed\": {}", inputs.seed));
    }
    if !inputs.arguments.is_empty() {
        fields.push(format!("\"arguments\": {}", Value::from(inputs.arguments.clone())));
    }
    if !inputs.buffers.is_empty() {
        fields.push(buffers_json(inputs));
    }
    format!("{{{}}}", fields.join(", "))
}

/// The field `"buffers": {...}`, with signed words.
pub(super) fn buffers_json(inputs: &Inputs) -> String {
    let mut buffers = Vec::new();
    for (number, words) in &inputs.buffers {
        let signed: Vec<_> = words.iter().map(|word| word.cast_signed()).collect();
        buffers.push(format!("\"{number}\": {signed:?}"));
    }
    format!("\"buffers\": {{{}}}", buffers.join(", "))
}

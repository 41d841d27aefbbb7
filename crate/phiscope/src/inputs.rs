//! A run's inputs as JSON: `{"lanes": 8, "buffers": {"0": [1, -2, 0.5]}, "arguments": [], "seed": 0}`.

use phiscope_core::check::Trials;
use phiscope_core::ir::Module;
use phiscope_core::limits;
use phiscope_core::machine::Inputs;
use serde_json::Value;

use crate::Error;
use crate::source::Source;

/// What the user asks the checker to try.
#[derive(Clone, Debug)]
pub enum Asked {
    Usual,
    /// As well as the usual inputs.
    Also(Inputs),
    /// In place of the usual inputs.
    Only(Inputs),
}

impl Asked {
    /// The inputs of a link, of the Run tab or of a listing's comment add to the usual ones.
    pub fn also(json: &str, source: &Source) -> Result<Self, Error> {
        Ok(given(json, source)?.map_or(Self::Usual, Self::Also))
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

/// Seeded ones, except for a Bril program that names its arguments or takes none.
fn usual_trials(source: &Source, module: &Module) -> Trials {
    let parameters = module.functions[module.entry()].parameter_count();
    let has_one_run = source.is_bril() && parameters == Some(0);
    if has_one_run || !source.arguments.is_empty() {
        return Trials::only(&defaults(source));
    }
    Trials::seeded()
}

/// `None` for a blank text.
fn given(json: &str, source: &Source) -> Result<Option<Inputs>, Error> {
    if json.trim().is_empty() {
        return Ok(None);
    }
    match parse(json, defaults(source)) {
        Ok(inputs) => Ok(Some(inputs)),
        Err(message) => Err(Error::whole(format!("in the inputs: {message}"))),
    }
}

pub fn defaults(source: &Source) -> Inputs {
    let lanes = if source.is_bril() { 1 } else { Inputs::default().lanes };
    Inputs { lanes, arguments: source.arguments.clone(), ..Inputs::default() }
}

fn parse(json: &str, mut inputs: Inputs) -> Result<Inputs, String> {
    let json = json.replace('\u{a0}', " ");
    let parsed: Value = serde_json::from_str(json.trim_start_matches('\u{feff}'))
        .map_err(|error| error.to_string())?;
    for (key, value) in parsed.as_object().ok_or("expected an object, such as {\"lanes\": 8}")? {
        match &**key {
            "lanes" => {
                let lanes =
                    value.as_u64().filter(|lanes| (1..=limits::LANES as u64).contains(lanes));
                inputs.lanes = lanes
                    .ok_or(format!("`lanes` is a number from 1 to {}", limits::LANES))?
                    as usize;
            }
            "seed" => inputs.seed = value.as_u64().ok_or("`seed` is a whole number")?,
            "arguments" => {
                let text = |argument: &Value| {
                    argument.as_str().map_or_else(|| argument.to_string(), str::to_owned)
                };
                inputs.arguments =
                    value.as_array().ok_or("`arguments` is a list")?.iter().map(text).collect();
            }
            "buffers" => {
                for (index, words) in
                    value.as_object().ok_or("`buffers` maps each buffer's number to its words")?
                {
                    let words = words
                        .as_array()
                        .ok_or(format!("buffer {index} must be a list of numbers"))?
                        .iter()
                        .enumerate();
                    let words = words.map(|(at, value)| {
                        word(value).ok_or(format!(
                            "word {at} of buffer {index}, {value}, is not a 32-bit number"
                        ))
                    });
                    let index = index
                        .parse()
                        .map_err(|_| format!("`{index}` is not the number of a buffer"))?;
                    inputs.buffers.insert(index, words.collect::<Result<_, _>>()?);
                }
            }
            _ => {
                return Err(format!(
                    "there is no key `{key}`; there are lanes, buffers, arguments and seed"
                ));
            }
        }
    }
    Ok(inputs)
}

fn word(value: &Value) -> Option<u32> {
    match value.as_i64() {
        Some(integer) => {
            (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&integer).then_some(integer as u32)
        }
        None => value.as_f64().filter(|_| value.is_f64()).map(|float| (float as f32).to_bits()),
    }
}

pub fn to_json(inputs: &Inputs) -> String {
    let mut fields = vec![format!("\"lanes\": {}", inputs.lanes)];
    fields.extend((inputs.seed != 0).then(|| format!("\"seed\": {}", inputs.seed)));
    fields.extend(
        (!inputs.arguments.is_empty())
            .then(|| format!("\"arguments\": {}", Value::from(inputs.arguments.clone()))),
    );
    fields.extend((!inputs.buffers.is_empty()).then(|| buffers_json(inputs)));
    format!("{{{}}}", fields.join(", "))
}

/// The field `"buffers": {...}`, with signed words.
pub fn buffers_json(inputs: &Inputs) -> String {
    let buffer = |(index, words): (_, &Vec<u32>)| {
        format!("\"{index}\": {:?}", words.iter().map(|&word| word as i32).collect::<Vec<_>>())
    };
    format!("\"buffers\": {{{}}}", inputs.buffers.iter().map(buffer).collect::<Vec<_>>().join(", "))
}

//! A run's inputs as JSON: `{"lanes": 8, "buffers": {"0": [1, -2, 0.5]}, "arguments": [], "seed": 0}`.

use phiscope_core::ir::Module;
use phiscope_core::limits;
use phiscope_core::machine::Inputs;
use serde_json::Value;

use crate::Error;
use crate::source::Source;

/// The inputs that the user gave, or that the source itself does. `None` asks for seeded ones.
pub fn given(json: &str, source: &Source) -> Result<Option<Inputs>, Error> {
    let defaults = defaults(source);
    if json.trim().is_empty() {
        return Ok((!source.arguments.is_empty()).then_some(defaults));
    }
    parse(json, defaults)
        .map(Some)
        .map_err(|message| Error::whole(format!("in the inputs: {message}")))
}

/// What the checker gets. A Bril program without parameters has exactly one run, so none is seeded.
pub fn checked(given: Option<&Inputs>, source: &Source, module: &Module) -> Option<Inputs> {
    let parameters = module.functions[module.entry()].parameter_count();
    given.cloned().or_else(|| (source.is_bril() && parameters == Some(0)).then(|| defaults(source)))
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

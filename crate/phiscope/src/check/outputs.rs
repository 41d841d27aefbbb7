//! A shader's outputs by name, as a run left them.

use std::collections::BTreeMap;

use phiscope_core::ir::{Inst, Mode, Module, Op, Scalar, Size, Slot, Type, without_number};
use phiscope_core::machine::{Location, Observation, Outcome, Space, Varying, identity};
use phiscope_core::scalar::{float_value, signed_value};
use phiscope_core::text::{ShortForm, literal};

/// One component of an output.
pub struct OutputPart {
    pub name: String,
    pub lane: usize,
    pub component: usize,
    /// As it is declared, if it is.
    scalar: Option<Scalar>,
}

#[derive(Clone, Copy)]
pub struct Number {
    /// `None` is undefined.
    bits: Option<u64>,
    size: u8,
    scalar: Scalar,
}

/// By name, then lane, then component. What is not written is `None`.
pub type Outputs = BTreeMap<String, Vec<Vec<Option<Number>>>>;

pub fn outputs(module: &Module, outcome: &Outcome) -> Outputs {
    let forms: Vec<_> = module.functions.iter().map(|func| ShortForm::new(module, func)).collect();
    let mut outputs = Outputs::new();
    for (location, seen) in &outcome.written {
        let Some(part) = output_part(module, location, module.inst(seen.writer.id())) else {
            continue;
        };
        let mut number = Number::of(module, &forms, seen);
        number.scalar = part.scalar.unwrap_or(number.scalar);
        let mut component = part.component;
        // A double takes two words.
        if let (64, &Location::Word(space, index)) = (number.size, location) {
            if index % 2 == 1 {
                continue;
            }
            let high = outcome.written.get(&Location::Word(space, index + 1));
            number.bits = number.bits.zip(high).map(|(low, high)| low | high.bits << 32);
            component /= 2;
        }
        let lanes = outputs.entry(part.name).or_insert(vec![Vec::new(); outcome.traces.len()]);
        let components = &mut lanes[part.lane];
        components.resize(components.len().max(component + 1), None);
        components[component] = Some(number);
    }
    outputs
}

/// `None` for a location that is no output. `writer` is the instruction that wrote it.
pub fn output_part(module: &Module, location: &Location, writer: &Inst) -> Option<OutputPart> {
    match *location {
        Location::Word(Space::Output { lane, emitted }, index) => {
            let varying = Varying::of_word(index);
            let is_located = writer
                .as_intrinsic()
                .is_none_or(|store| store.indices().value_of("io location").is_some());
            let declared = declared_part(module, varying, lane).filter(|_| is_located);
            let mut part = declared.unwrap_or_else(|| OutputPart {
                name: slot_name(module, varying.slot)
                    .filter(|_| is_located)
                    .unwrap_or(format!("output {}", varying.slot.0)),
                lane,
                component: varying.component.into(),
                scalar: None,
            });
            let has_vertices = matches!(stage(module), "GEOMETRY" | "TESS_CTRL" | "MESH");
            if has_vertices {
                part.name +=
                    &format!(" of vertex {}", u64::from(emitted) + u64::from(varying.vertex));
            }
            Some(part)
        }
        Location::Variable { lane: Some(lane), ref path, component } => {
            let mut variables =
                module.globals.iter().filter(|variable| variable.mode == Mode::ShaderOut);
            let name = variables.find_map(|variable| {
                let rest = path.strip_prefix(&identity(variable))?;
                (rest.is_empty() || rest.starts_with(['.', '[']))
                    .then(|| format!("{}{rest}", without_number(&variable.name)))
            });
            Some(OutputPart {
                name: name.unwrap_or(path.clone()),
                lane,
                component: component.into(),
                scalar: None,
            })
        }
        _ => None,
    }
}

/// Linking splits a vector into scalars of one name, which are one output again here.
fn declared_part(module: &Module, varying: Varying, lane: usize) -> Option<OutputPart> {
    let word = Varying { vertex: 0, ..varying }.word();
    let mut starts = Vec::new();
    for variable in module.globals.iter().filter(|variable| variable.mode == Mode::ShaderOut) {
        if let Some((slot, component)) = variable.slot() {
            starts.push((Varying { slot, component, vertex: 0 }.word(), variable));
        }
    }
    let &(_, holder) =
        starts.iter().filter(|(start, _)| *start <= word).max_by_key(|(start, _)| start)?;
    let name = without_number(&holder.name);
    let namesakes = starts.iter().filter(|(_, other)| without_number(&other.name) == name);
    let first = namesakes.map(|&(start, _)| start).min()?;

    let is_arrayed = matches!(stage(module), "TESS_CTRL" | "MESH") && !varying.slot.is_compact();
    let ty = holder
        .ty
        .element()
        .filter(|_| is_arrayed && matches!(holder.ty, Type::Array(_)))
        .unwrap_or(holder.ty.clone());
    let (scalar, _) = ty.innermost_vector()?;
    let offset = (word - first) as usize;
    let is_flat = ty.as_vector().is_some() || varying.slot.is_compact();
    if name.is_empty() || (is_flat && offset >= 8) {
        return None;
    }
    let name = if is_flat { name.into() } else { format!("{name}[{}]", offset / 4) };
    Some(OutputPart {
        name,
        lane,
        component: if is_flat { offset } else { offset % 4 },
        scalar: Some(scalar),
    })
}

fn slot_name(module: &Module, slot: Slot) -> Option<String> {
    slot.name_of_output(stage(module) == "FRAGMENT")
}

fn stage(module: &Module) -> &str {
    module.header_value("shader").unwrap_or_default().trim_start_matches("MESA_SHADER_")
}

impl Number {
    pub fn new(bits: Option<u64>, size: u8, scalar: Scalar) -> Self {
        Self { bits, size, scalar }
    }

    pub fn is_defined(self) -> bool {
        self.bits.is_some()
    }

    /// In decimal, however large, as a program would print it.
    pub fn decimal(self) -> String {
        match self.bits {
            Some(_) => self.json().trim_matches('"').into(),
            None => "undefined".into(),
        }
    }

    /// Its type is guessed from the instruction that wrote it.
    pub fn of(module: &Module, forms: &[ShortForm], seen: &Observation) -> Self {
        let func = &module.functions[seen.writer.function];
        let writer = &func[seen.writer.value];
        let form = &forms[seen.writer.function];
        let is_float = writer.operands.iter().any(|operand| form.is_float(operand.value, 0));
        let stored = writer.operands.get(usize::from(matches!(writer.op, Op::Store { .. })));
        let stored_size = stored.map_or(seen.size, |stored| func[stored.value].size.bits);
        let is_output = writer.as_intrinsic().is_none_or(|store| store.name().ends_with("_output"));
        let size = if is_output && stored_size >= 16 { stored_size } else { seen.size };
        // A 16-bit value may be in the upper half of its word.
        let bits = (seen.defined != 0).then(|| seen.bits >> seen.defined.trailing_zeros());
        Self { bits, size, scalar: if is_float { Scalar::Float } else { Scalar::Int } }
    }

    pub fn text(self) -> String {
        match self.bits {
            Some(bits) if self.scalar == Scalar::Uint => bits.to_string(),
            Some(bits) => literal(bits, self.size, self.scalar == Scalar::Float),
            None => "undefined".into(),
        }
    }

    /// JSON has no numbers for NaN and the infinities, so those are strings.
    pub fn json(self) -> String {
        let Some(bits) = self.bits else { return "null".into() };
        let float = float_value(bits, self.size);
        match self.scalar {
            Scalar::Float if !float.is_finite() => format!("\"{float}\""),
            Scalar::Float if self.size == 64 => format!("{float:?}"),
            Scalar::Float => format!("{:?}", float as f32),
            Scalar::Int => signed_value(bits, self.size).to_string(),
            Scalar::Uint => (bits & Size { bits: self.size, width: 1 }.mask()).to_string(),
            Scalar::Bool => (bits != 0).to_string(),
        }
    }
}

/// The fields of a JSON object, for one lane.
pub fn output_fields(outputs: &Outputs, lane: usize) -> Vec<String> {
    let mut fields = Vec::new();
    for (name, lanes) in outputs {
        let numbers: Vec<_> =
            lanes[lane].iter().map(|number| number.map_or("null".into(), Number::json)).collect();
        let name = serde_json::Value::from(name.as_str());
        match &numbers[..] {
            [] => {}
            [scalar] => fields.push(format!("{name}: {scalar}")),
            _ => fields.push(format!("{name}: [{}]", numbers.join(", "))),
        }
    }
    fields
}

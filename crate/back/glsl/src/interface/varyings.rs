//! Inputs and outputs. Where a driver has lowered them to intrinsics, each slot gets a variable.

use phiscope_core::ir::{
    Format, Function, Inst, Intrinsic, Mode, Module, Scalar, Size, Slot, Type, Variable,
};

use super::built_ins::{at_slot, location_of, system_value};
use super::{Stage, has_qualifier};
use crate::names::Names;
use crate::place::{Place, Sharing};
use crate::refusal::{Refusal, Written};
use crate::types::{Structs, is_unsized, without_arrays};

#[derive(Default)]
pub struct Varyings(Vec<Varying>);

struct Varying {
    origin: Origin,
    is_output: bool,
    name: String,
    ty: Type,
    /// All that stands before `in` or `out`. `None` for a built-in that needs no declaration.
    qualifiers: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Global(u32),
    Lowered(Slot),
}

/// An intrinsic that loads an input, or stores or loads an output.
struct Lowered {
    slot: Slot,
    is_output: bool,
    component: u8,
    scalar: Scalar,
    size: Size,
    interpolation: String,
}

impl Varyings {
    pub fn of(
        module: &Module,
        stage: Stage,
        global_names: &[String],
        is_used: &[bool],
        names: &mut Names,
    ) -> Written<Self> {
        let mut varyings = Self::default();
        for func in &module.functions {
            for (_, value) in func.placed() {
                let inst = &func[value];
                if let Some(access) = Lowered::of(func, inst, stage) {
                    let added =
                        access.and_then(|it| varyings.add_lowered(&it, module, stage, names));
                    added.map_err(|refusal| refusal.at(inst.span))?;
                }
            }
        }
        let is_lowered = [false, true].map(|side| varyings.0.iter().any(|it| it.is_output == side));
        for (index, global) in module.globals.iter().enumerate() {
            let is_output = match global.mode {
                Mode::ShaderIn => false,
                Mode::ShaderOut => true,
                _ => continue,
            };
            if is_lowered[usize::from(is_output)] && !is_used[index] {
                continue;
            }
            let origin = Origin::Global(index as u32);
            match varyings.of_variable(global, &global_names[index], origin, stage) {
                Some(varying) if is_used[index] || !varying.name.starts_with("gl_") => {
                    varyings.0.push(varying);
                }
                _ => {}
            }
        }
        Ok(varyings)
    }

    /// `None` if GLSL cannot declare it.
    fn of_variable(
        &self,
        variable: &Variable,
        name: &str,
        origin: Origin,
        stage: Stage,
    ) -> Option<Varying> {
        let is_output = variable.mode == Mode::ShaderOut;
        let is_second_colour = variable.location.as_ref()?.text().contains("DUAL_SRC_BLEND");
        let (slot, component) = match is_second_colour {
            true => (Slot::named("FRAG_RESULT_DATA0")?, 0),
            false => variable.slot()?,
        };
        if let Some((name, ty)) = at_slot(slot, stage, is_output) {
            let qualifiers = is_unsized(&ty).then(String::new);
            let ty = if is_unsized(&ty) { variable.ty.clone() } else { ty };
            return Some(Varying { origin, is_output, name: name.into(), ty, qualifiers });
        }
        // The order of a struct's fields is lost, and with it their locations.
        let (scalar, size) = variable.ty.innermost_vector()?;
        let mut qualifiers = format!("layout(location = {}", location_of(slot, stage, is_output)?);
        if component != 0 && without_arrays(&variable.ty).as_vector().is_some() {
            qualifiers += &format!(", component = {component}");
        }
        qualifiers += ") ";
        let has_twin =
            |other: &Varying| other.is_output && other.qualifiers.as_ref() == Some(&qualifiers);
        if is_second_colour
            || (stage == Stage::Fragment && is_output && self.0.iter().any(has_twin))
        {
            qualifiers = qualifiers.replace(')', ", index = 1)");
        }
        if is_output && has_qualifier(variable, "invariant") {
            qualifiers += "invariant ";
        }
        if is_output == (stage == Stage::Vertex) {
            let must_be_flat = !is_output && (scalar != Scalar::Float || size.bits == 64);
            qualifiers += &interpolation(|word| has_qualifier(variable, word), must_be_flat);
        }
        let ty = variable.ty.clone();
        Some(Varying { origin, is_output, name: name.into(), ty, qualifiers: Some(qualifiers) })
    }

    fn add_lowered(
        &mut self,
        access: &Lowered,
        module: &Module,
        stage: Stage,
        names: &mut Names,
    ) -> Written {
        let &Lowered { slot, is_output, .. } = access;
        let origin = Origin::Lowered(slot);
        let unknown = || Refusal::no_form(format_args!("the input or output in slot {}", slot.0));
        let known = self.0.iter().position(|it| it.origin == origin && it.is_output == is_output);
        if let Some((name, ty)) = at_slot(slot, stage, is_output) {
            ty.as_vector().ok_or_else(unknown)?;
            if known.is_none() {
                self.0.push(Varying { origin, is_output, name: name.into(), ty, qualifiers: None });
            }
            return Ok(());
        }
        let location = location_of(slot, stage, is_output).ok_or_else(unknown)?;
        let qualifiers = Some(format!("layout(location = {location}) {}", access.interpolation));
        let size = Size { width: access.component + access.size.width, ..access.size };
        let Some(known) = known else {
            let mode = if is_output { Mode::ShaderOut } else { Mode::ShaderIn };
            let mut declared = module.globals.iter().filter(|global| global.mode == mode);
            let namesake = declared.find(|global| global.slot() == Some((slot, 0)));
            let side = if is_output { "output" } else { "input" };
            let name = match namesake {
                Some(namesake) => format!("{side}_{}", namesake.name),
                None => format!("{side}{location}"),
            };
            let ty = Type::vector(access.scalar, size);
            self.0.push(Varying {
                origin,
                is_output,
                name: names.take(&name, side),
                ty,
                qualifiers,
            });
            return Ok(());
        };
        let varying = &mut self.0[known];
        if varying.qualifiers != qualifiers {
            return Err(Refusal::no_form("an input that is interpolated in two ways"));
        }
        if let Type::Vector(_, so_far) = &mut varying.ty {
            so_far.width = so_far.width.max(size.width);
        }
        Ok(())
    }

    pub fn place_of_global(&self, variable: &Variable, index: u32, stage: Stage) -> Written<Place> {
        let load = variable.location.as_ref().and_then(|location| location.loading_intrinsic());
        if let Some(place) = load.and_then(|load| system_value(&load, stage)) {
            return place;
        }
        let found = self.0.iter().find(|varying| varying.origin == Origin::Global(index));
        found.map(Varying::place).ok_or_else(|| {
            let Variable { mode, ty, name, .. } = variable;
            let location = variable.location.as_ref().map_or("with no location", |it| it.text());
            Refusal::no_form(format_args!("the `{mode}` variable `{ty} {name}` {location}"))
        })
    }

    /// The whole slot, and the first component that is meant. `None` for other instructions.
    pub fn place_of_intrinsic(
        &self,
        func: &Function,
        inst: &Inst,
        stage: Stage,
    ) -> Option<(Place, u8)> {
        let Lowered { slot, is_output, component, .. } = Lowered::of(func, inst, stage)?.ok()?;
        let origin = Origin::Lowered(slot);
        let varying = self.0.iter().find(|it| it.origin == origin && it.is_output == is_output)?;
        Some((varying.place(), component))
    }

    pub fn declarations(&self, structs: &Structs) -> Written<String> {
        let mut in_order: Vec<_> = self.0.iter().collect();
        // By location: of two numbers, the shorter is the lower.
        let location =
            |text: &str| text.split([',', ')']).next().map(|it| (it.len(), it.to_owned()));
        in_order.sort_by_key(|it| (it.is_output, it.qualifiers.as_deref().and_then(location)));
        let mut lines = String::new();
        for Varying { is_output, name, ty, qualifiers, .. } in in_order {
            let Some(qualifiers) = qualifiers else { continue };
            let side = if *is_output { "out" } else { "in" };
            lines += &format!("{qualifiers}{side} {};\n", structs.declarator(ty, name)?);
        }
        Ok(lines)
    }
}

impl Varying {
    fn place(&self) -> Place {
        let sharing = if self.is_output { Sharing::Private } else { Sharing::ReadOnly };
        Place::global(&self.name, sharing, self.ty.clone())
    }
}

impl Lowered {
    fn of(func: &Function, inst: &Inst, stage: Stage) -> Option<Written<Self>> {
        use Intrinsic::{LoadInput, LoadInterpolatedInput, LoadOutput, StoreOutput};
        let intrinsic = inst.as_intrinsic()?;
        let first = &func[inst.operands.first()?.value];
        let is_fragment = stage == Stage::Fragment;
        let (is_output, size, interpolation) = match (intrinsic.known()?, inst.operands.len()) {
            (LoadInput, 1) => (false, inst.size, interpolation(|_| false, is_fragment)),
            (LoadInterpolatedInput, 2) if first.is_usual_point() => {
                (false, inst.size, interpolation_at(first)?)
            }
            (LoadOutput, 1) if !is_fragment => (true, inst.size, String::new()),
            (StoreOutput, 2) => (true, first.size, String::new()),
            _ => return None,
        };
        let indices = intrinsic.indices();
        let mut semantics = indices.value_of("io location").unwrap_or_default().split_whitespace();
        let slot = semantics.next().and_then(Slot::parse);
        let offset = func.constant(inst.operands.last()?.reads(0)).filter(|&offset| offset < 64);
        let component = indices.component();
        let is_plain = size.bits == 32
            && component + size.width <= 4
            && !semantics.any(|flag| flag.starts_with("dualsrc"));
        let (Some(slot), Some(offset), true) = (slot, offset, is_plain) else {
            return Some(Err(Refusal::of_variant(inst, "of other than words in one known slot")));
        };
        let scalar = match indices.result_format().or(indices.source_format()) {
            Some(Format::Integer) => Scalar::Int,
            Some(Format::Unsigned) => Scalar::Uint,
            _ => Scalar::Float,
        };
        let slot = Slot(slot.0 + offset as u32);
        Some(Ok(Self { slot, is_output, component, scalar, size, interpolation }))
    }
}

/// `has` says whether Mesa printed a word.
fn interpolation(has: impl Fn(&str) -> bool, must_be_flat: bool) -> String {
    if must_be_flat || has("INTERP_MODE_FLAT") {
        return "flat ".into();
    }
    let words = [
        ("INTERP_MODE_NOPERSPECTIVE", "noperspective "),
        ("centroid", "centroid "),
        ("sample", "sample "),
    ];
    words.iter().filter(|(word, _)| has(word)).map(|&(_, qualifier)| qualifier).collect()
}

/// `point` is such as `@load_barycentric_centroid`.
fn interpolation_at(point: &Inst) -> Option<String> {
    let point = point.as_intrinsic()?;
    // Older releases of Mesa print the mode as a number.
    let mode = match point.indices().value_of("interp_mode").unwrap_or_default() {
        "2" => "INTERP_MODE_FLAT",
        "3" => "INTERP_MODE_NOPERSPECTIVE",
        name => name,
    };
    Some(interpolation(|word| word == mode || point.name().ends_with(word), false))
}

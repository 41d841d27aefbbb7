//! WGSL, by way of naga and SPIR-V.
//!
//! naga parses and validates the text. Then, for each entry point, `overrides` settles the
//! pipeline's constants, `statements` puts each statement where it was written, and `spirv_out` has
//! naga write SPIR-V, which the reader of that translates. `tidy` and `division` then take away
//! what only a driver needs, so that what is left can be read beside the source.

mod division;
mod errors;
mod markers;
mod nesting;
mod overrides;
mod recognise;
mod spirv_out;
mod statements;
mod text;
mod tidy;

use naga::valid::{ModuleInfo, ValidationFlags, Validator};
use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use phiscope_core::limits;

use markers::Markers;
pub use recognise::is_wgsl;
use text::Text;

/// Each entry point is a shader of its own. The first is returned, and holds the others.
pub fn read(source: &[u8]) -> Result<Translation, Diagnostic> {
    if source.len() > limits::WGSL_BYTES {
        let megabytes = limits::WGSL_BYTES >> 20;
        return Err(Diagnostic::whole(format!("a WGSL shader may have at most {megabytes} MB")));
    }
    let mut text = Text::of(source);
    nesting::check_text(&text)?;
    let mut module = parse(&text)?;
    if module.entry_points.is_empty() && !module.overrides.is_empty() {
        overrides::make_constant(&module, &mut text)?;
        module = parse(&text)?;
    }
    let info = validate(&module, ValidationFlags::all(), &text)?;
    if module.entry_points.len() > limits::WGSL_ENTRY_POINTS {
        let limit = limits::WGSL_ENTRY_POINTS;
        return Err(Diagnostic::whole(format!("a module may have at most {limit} entry points")));
    }
    if module.entry_points.is_empty() && module.functions.is_empty() {
        return Err(Diagnostic::whole("this shader has no function"));
    }

    let mut entry_points: Vec<_> = module.entry_points.iter().collect();
    entry_points.sort_by_cached_key(|entry| {
        text.span_of_function(&entry.name)?.to_range().map(|range| range.start)
    });
    let mut first = translate(&module, &info, entry_points.first().copied(), &text)?;
    for &entry in entry_points.iter().skip(1) {
        first.other_shaders.push(translate(&module, &info, Some(entry), &text)?);
    }
    Ok(first)
}

fn parse(text: &Text) -> Result<naga::Module, Diagnostic> {
    let module = naga::front::wgsl::parse_str(&text.code)
        .map_err(|error| errors::of_parser(&error, text))?;
    nesting::check_types(&module, text)?;
    Ok(module)
}

fn validate(
    module: &naga::Module,
    flags: ValidationFlags,
    text: &Text,
) -> Result<ModuleInfo, Diagnostic> {
    let capabilities = naga::back::spv::supported_capabilities();
    let validated = Validator::new(flags, capabilities).validate(module);
    validated.map_err(|error| errors::of_validator(&error, module, text))
}

/// With no entry point, the module is bare functions.
fn translate(
    whole: &naga::Module,
    info: &ModuleInfo,
    entry: Option<&naga::EntryPoint>,
    text: &Text,
) -> Result<Translation, Diagnostic> {
    let mut notes = Vec::new();
    let mut module = overrides::resolve(whole, info, entry, text, &mut notes)?;
    let mut markers = Markers::default();
    statements::arrange(&mut module, &mut markers);
    // naga's writer needs the types of the new expressions. All else has been checked.
    let info = validate(&module, ValidationFlags::empty(), text)?;
    let binary = spirv_out::write(&module, &info, &markers)?;

    let mut translation = phiscope_front_spirv::read(&binary).map_err(errors::of_reader)?;
    division::spell_out(&mut translation.module);
    tidy::tidy(&mut translation.module, &module);
    markers.place_in_text(&mut translation, text);
    translation.notes.extend(notes);
    translation.checked()
}

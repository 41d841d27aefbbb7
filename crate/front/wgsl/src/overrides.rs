//! Gives each `override` its default, as making a pipeline does when the program names no value.

use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::compact::{KeepUnused, compact};
use naga::valid::ModuleInfo;
use naga::{EntryPoint, Module};
use phiscope_core::error::Diagnostic;

use crate::errors;
use crate::text::Text;

/// The module of one entry point, without overrides. If it had either, what is not used is gone.
pub fn resolve(
    module: &Module,
    info: &ModuleInfo,
    entry: Option<&EntryPoint>,
    text: &Text,
    notes: &mut Vec<Diagnostic>,
) -> Result<Module, Diagnostic> {
    let Some(entry) = entry else { return Ok(module.clone()) };
    let mut values = PipelineConstants::default();
    for (_, constant) in module.overrides.iter() {
        if let (Some(name), None) = (&constant.name, constant.init) {
            // Unlike 0, it can be the size of a workgroup or of an array.
            values.insert(constant.id.map_or(name.clone(), |id| id.to_string()), 1.0);
        }
    }
    let resolved = process_overrides(module, info, Some((entry.stage, &entry.name)), &values);
    let (resolved, _) = resolved.map_err(|error| match error {
        PipelineConstantError::ValidationError(error) => errors::of_resolved(&error, text),
        _ => errors::of_cause(&error),
    })?;

    let mut resolved = resolved.into_owned();
    for (handle, constant) in resolved.overrides.iter() {
        let Some(name) = &constant.name else { continue };
        let has_default =
            module.overrides.iter().any(|(_, own)| own.name == constant.name && own.init.is_some());
        let note = match has_default {
            true => format!("took the default for the override `{name}`"),
            false => format!("the override `{name}` has no default; took 1"),
        };
        notes.push(text.diagnostic(resolved.overrides.get_span(handle), note));
    }
    if !resolved.overrides.is_empty() {
        compact(&mut resolved, KeepUnused::No);
    }
    Ok(resolved)
}

/// For bare functions. naga would resolve their overrides only after dropping them all as unused.
pub fn make_constant(module: &Module, text: &mut Text) -> Result<(), Diagnostic> {
    const KEYWORD: &str = "override";
    for (handle, constant) in module.overrides.iter() {
        let span = module.overrides.get_span(handle);
        let Some(name) = &constant.name else { continue };
        if constant.init.is_none() {
            let cause = format!("without an entry point, the override `{name}` needs a default");
            return Err(text.diagnostic(span, cause));
        }
        if let Some(range) = span.to_range()
            && let Some(offset) = text.at(span).find(KEYWORD)
        {
            let start = range.start + offset;
            text.code.replace_range(start..start + KEYWORD.len(), "const   ");
        }
    }
    Ok(())
}

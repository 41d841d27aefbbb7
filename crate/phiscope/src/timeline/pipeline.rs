//! Between a pipeline as people write it, and the passes that it stands for.

use std::sync::LazyLock;

use phiscope_core::passes::{PASSES, PRESETS, Pass, PassOption};
use phiscope_core::pipeline::{Invocation, Item, Pipeline};
use phiscope_protocol::pipeline::{self as written, GivenOption, PipelineError};
use phiscope_protocol::{Catalogue, OptionInfo, PassInfo, Preset};

/// The part of the catalogue that a pipeline can name.
pub static PASSES_AND_PRESETS: LazyLock<Catalogue> = LazyLock::new(|| {
    let presets = PRESETS.map(|(name, text)| Preset { name: name.into(), pipeline: text.into() });
    Catalogue {
        passes: PASSES.iter().map(pass_info).collect(),
        presets: presets.into(),
        ..Catalogue::default()
    }
});

pub fn parse(text: &str) -> Result<Pipeline, PipelineError> {
    let mut items = Vec::new();
    for item in written::Pipeline::parse(text, &PASSES_AND_PRESETS)?.items {
        items.push(match item {
            written::Item::Pass(invocation) => Item::Pass(resolve(&invocation)),
            written::Item::Repeat => Item::Repeat,
            written::Item::EndRepeat => Item::EndRepeat,
        });
    }
    Ok(Pipeline { items })
}

pub fn write(pipeline: &Pipeline) -> written::Pipeline {
    let mut items = Vec::new();
    for item in &pipeline.items {
        items.push(match item {
            Item::Pass(invocation) => written::Item::Pass(write_invocation(invocation)),
            Item::Repeat => written::Item::Repeat,
            Item::EndRepeat => written::Item::EndRepeat,
        });
    }
    written::Pipeline { items }
}

pub fn write_invocation(invocation: &Invocation) -> written::Invocation {
    let mut options = Vec::new();
    for &(option, number) in &invocation.options {
        options.push(GivenOption { name: option.name.into(), number });
    }
    written::Invocation { pass: invocation.pass.name.into(), options }
}

fn resolve(invocation: &written::Invocation) -> Invocation {
    let pass = Pass::named(&invocation.pass).expect("the catalogue lists only our passes");
    let mut options = Vec::new();
    for given in &invocation.options {
        let option = pass.options.iter().find(|option| option.name == given.name);
        options.push((option.expect("the catalogue lists only its options"), given.number));
    }
    Invocation { pass, options }
}

fn pass_info(pass: &Pass) -> PassInfo {
    PassInfo {
        name: pass.name.into(),
        aliases: pass.aliases.iter().map(|&alias| alias.into()).collect(),
        summary: pass.summary.into(),
        needs: pass.needs.iter().map(|need| need.description().into()).collect(),
        options: pass.options.iter().map(option_info).collect(),
    }
}

fn option_info(option: &PassOption) -> OptionInfo {
    OptionInfo {
        name: option.name.into(),
        summary: option.summary.into(),
        default: option.default,
        is_fault: option.is_fault,
        is_choice: option.is_choice,
    }
}

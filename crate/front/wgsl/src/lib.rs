//! WGSL.

mod recognise;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;

pub use recognise::is_wgsl;

pub fn read(source: &[u8]) -> Result<Translation, Diagnostic> {
    let text = phiscope_front_shader::source::code_of(&String::from_utf8_lossy(source));
    let refusal = |error: &dyn std::error::Error| Diagnostic::whole(error.to_string());
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| refusal(&error))?;
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
    let info = validator.validate(&module).map_err(|error| refusal(&error))?;
    let words = naga::back::spv::write_vec(&module, &info, &Default::default(), None)
        .map_err(|error| refusal(&error))?;
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    phiscope_front_spirv::read(&bytes)
}

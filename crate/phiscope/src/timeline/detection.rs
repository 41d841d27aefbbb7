//! Which language a source is in, told without a reader.

use phiscope_core::text::code_in;
use phiscope_front_glsl::is_glsl;
use phiscope_front_shader::source::without_comments;
use phiscope_front_wgsl::is_wgsl;
use phiscope_protocol::{Error, Language, files, holds_nir, refuse_all_but_text};

/// For a language that people paste and phiscope does not read, the error says what to do.
pub fn language_of(bytes: &[u8], chosen: Option<Language>) -> Result<Language, Error> {
    if Language::is_binary(chosen, bytes) {
        return Ok(Language::Spirv);
    }
    refuse_all_but_text(bytes)?;
    let text = String::from_utf8_lossy(bytes);
    if let Some(language) = chosen {
        // HLSL's files end in `.vs` too.
        if matches!(language, Language::Glsl(_)) && !is_glsl(&text) {
            HLSL_AND_KIN.refuse(&without_comments(&text))?;
        }
        return Ok(language);
    }
    // A driver may log what LLVM does after its NIR.
    if phiscope_front_llvm::log::is_log(&text) && !text.contains("shader: MESA_SHADER_") {
        return Ok(Language::Llvm);
    }
    // Logs and bug reports quote the source beside the dump, so NIR goes first.
    if holds_nir(&text) && !is_shader_that_speaks_of_nir(&text) {
        return Ok(Language::Nir);
    }
    if phiscope_front_llvm::is_llvm(&text) {
        return Ok(Language::Llvm);
    }
    if is_wgsl(&text) {
        return Ok(Language::Wgsl);
    }
    if phiscope_front_bril::is_text(&text) {
        return Ok(Language::Bril);
    }
    if phiscope_front_bril::is_json(&text) {
        return Ok(Language::BrilJson);
    }
    // It may quote the source that it was compiled from.
    SPIRV_ASSEMBLY.refuse(&text)?;
    if is_glsl(&text) {
        return Ok(Language::Glsl(None));
    }
    HLSL_AND_KIN.refuse(&text)?;
    Ok(if phiscope_front_figure::is_figure(&text) { Language::Figure } else { Language::Nir })
}

/// A comment such as `// one block by lane:` looks like a line of NIR.
fn is_shader_that_speaks_of_nir(text: &str) -> bool {
    !text.contains("shader: MESA_SHADER_")
        && !holds_nir(&without_comments(text))
        && (is_glsl(text) || is_wgsl(text))
}

/// One for each file of the source, as far as they are known.
pub fn languages_of(bytes: &[u8], chosen: Option<Language>) -> Vec<Language> {
    let Some(pair) = files::split(bytes) else {
        return language_of(bytes, chosen).into_iter().collect();
    };
    pair.iter().flat_map(|file| language_of(file.bytes, file.language(chosen))).collect()
}

/// It is known by a line that has one of the `starts`, or holds one of the `parts`.
struct OtherLanguage {
    starts: &'static [&'static str],
    parts: &'static [&'static str],
    advice: &'static str,
}

const SPIRV_ASSEMBLY: OtherLanguage = OtherLanguage {
    starts: &["; SPIR-V", "OpCapability", "OpMemoryModel", "OpEntryPoint", "OpStore %", "OpBranch"],
    parts: &[" = OpType", " = OpLabel", " = OpLoad", " = OpFunction", ": TypeVoid"],
    advice: "this is SPIR-V assembly. Assemble it with `spirv-as shader.spvasm -o shader.spv`, and \
                 open the .spv file",
};

const HLSL_AND_KIN: OtherLanguage = OtherLanguage {
    starts: &["[numthreads", "cbuffer ", "RWStructuredBuffer", "Texture2D", "[shader("],
    parts: &[": SV_", "__kernel ", "kernel void ", "float2(", "float3(", "float4(", "float4 "],
    advice: "this looks like HLSL, Slang or OpenCL C. Compile it with `dxc -spirv`, `slangc -target \
                 spirv` or `clang --target=spirv64`, and open the .spv file",
};

impl OtherLanguage {
    fn refuse(&self, text: &str) -> Result<(), Error> {
        for line in code_in(text).lines() {
            let line = line.split("//").next().unwrap_or_default().trim_start();
            // A textbook's variable may be called `cbuffer`.
            let assigns_variable = !line.starts_with('%') && line.split(' ').nth(1) == Some("=");
            if !assigns_variable && self.has(line) {
                return Err(Error::whole(self.advice));
            }
        }
        Ok(())
    }

    fn has(&self, line: &str) -> bool {
        self.starts.iter().any(|start| line.starts_with(start))
            || self.parts.iter().any(|part| line.contains(part))
    }
}

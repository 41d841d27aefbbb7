#![no_main]

use phiscope_core::text::Document;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(document) = Document::scan(&String::from_utf8_lossy(bytes)) else { return };
    for parsed in document.shaders.iter().flatten().flat_map(|dump| document.parse(dump)) {
        phiscope_fuzz::verify_and_print(&parsed.module);
    }
});

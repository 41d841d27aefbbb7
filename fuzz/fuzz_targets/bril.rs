#![no_main]

use phiscope_import::{bril_arguments, is_bril, is_bril_json, read_bril, read_bril_json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    _ = (is_bril(&text), bril_arguments(&text));
    if let Ok(parsed) = if is_bril_json(&text) { read_bril_json(&text) } else { read_bril(&text) } {
        phiscope_fuzz::verify_and_print(&parsed.module);
    }
});

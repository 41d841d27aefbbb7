#![no_main]

use phiscope_front_bril::{is_json, is_text, read_json, read_text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    is_text(&text);
    let read = if is_json(&text) { read_json } else { read_text };
    if let Ok(translation) = read(bytes) {
        phiscope_fuzz::verify_and_print(&translation.module);
    }
});

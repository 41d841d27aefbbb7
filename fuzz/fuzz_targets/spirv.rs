#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(parsed) = phiscope_import::read_spirv(bytes) {
        phiscope_fuzz::verify_and_print(&parsed.module);
    }
});

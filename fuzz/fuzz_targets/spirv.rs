#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(translation) = phiscope_front_spirv::read(bytes) {
        phiscope_fuzz::verify_and_print(&translation.module);
    }
});

#![no_main]

use phiscope_core::verify::verify;
use phiscope_front_glsl::{is_glsl, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    is_glsl(&String::from_utf8_lossy(bytes));
    match read(bytes, None) {
        Ok(translation) => {
            // Unlike a dump, a shader that is read must give valid IR.
            let violations = verify(&translation.module);
            assert!(violations.is_empty(), "{violations:?}");
            phiscope_fuzz::verify_and_print(&translation.module);
        }
        Err(error) => assert!(!error.message.starts_with("phiscope made a mistake"), "{error:?}"),
    }
});

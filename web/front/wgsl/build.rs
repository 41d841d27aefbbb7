//! naga recurses with large frames, so at the limit of nesting it needs more than wasm's usual
//! megabyte of stack. Pages that are never touched cost no memory.

const STACK_BYTES: usize = 16 << 20;

pub fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg=-zstack-size={STACK_BYTES}");
    }
}

//! The package holds the reader of WGSL, and so needs the stack that its module has.

#[path = "../../web/front/wgsl/build.rs"]
mod wgsl;

fn main() {
    wgsl::main();
}

//! The bounds on what a user brings. `docs/links-and-limits.md` lists them.

/// Bytes of text or binary in one input.
pub const SOURCE_BYTES: usize = 64 << 20;
/// Bytes that a link unpacks to.
pub const LINK_BYTES: usize = 16 << 20;
/// Depth of `repeat` inside `repeat`.
pub const REPEAT_NESTING: usize = 4;

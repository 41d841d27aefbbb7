//! One binary for all, as each one costs a link.

mod built_ins;
mod glslang;
mod limits;
mod mistakes;
mod shapes;

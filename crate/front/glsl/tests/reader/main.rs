//! One binary for all, as each one costs a link.

mod glslang;
mod limits;
mod mistakes;
mod shapes;

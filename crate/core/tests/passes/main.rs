//! The tests of the analyses, passes, machines, checker and reducer: one binary, to link once.

mod corpus;
mod dominators;
mod gotos;
mod properties;
mod support;
mod trip_counts;

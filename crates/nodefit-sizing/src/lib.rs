//! Which nodes to buy for an install.

pub mod packing;
